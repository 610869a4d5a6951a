"""Being told to stop while there is a child process to clear away."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self


class StopSignals:
    """Within the block, a signal to stop raises `SystemExit`, so that every `finally` runs."""

    def __init__(self) -> None:
        self._before: dict[int, Any] = {}
        self._holding = False
        self._received: int | None = None

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                # One that is ignored, as under nohup, stays so.
                if signal.getsignal(stop) is not signal.SIG_IGN:
                    self._before[stop] = signal.signal(stop, self._receive)
        return self

    def __exit__(self, *_: object) -> None:
        for stop, handler in self._before.items():
            signal.signal(stop, handler)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Put signals off until the block ends. A signal mask would pass to the child."""
        self._holding = True
        try:
            yield
        finally:
            self._holding = False
        if self._received:
            raise SystemExit(128 + self._received)

    def _receive(self, number: int, _: object) -> None:
        if number == signal.SIGHUP:
            # A closed terminal. By now the web server may have taken over SIGTERM, to stop in its own way.
            signal.raise_signal(signal.SIGTERM)
            return
        # A second signal must not break into the clearing away that the first began.
        first, self._received = self._received is None, number
        if first and not self._holding:
            raise SystemExit(128 + number)
