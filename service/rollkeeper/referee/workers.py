"""Slow questions, answered so that they never stall a fight."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing.connection import wait
from typing import TypeVar

from rollkeeper.base.refusal import Code, Refusal

T = TypeVar("T")

_PROCESSES = 2
_MOST_WAITING = 32
# So that no one address can keep the rest out.
_MOST_FROM_ONE = 16


class Workers:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._waiting: Counter[str] = Counter()

    async def run(self, address: str, work: Callable[..., T], *arguments: object) -> T:
        """In another process, for pure work that is bounded but cannot pause."""
        if self._waiting.total() >= _MOST_WAITING or self._waiting[address] >= _MOST_FROM_ONE:
            raise Refusal(Code.RATE_LIMITED, "Too many slow questions are waiting. Try again shortly.")
        pool = self._pool = self._pool or ProcessPoolExecutor(
            _PROCESSES, multiprocessing.get_context("spawn"), initializer=_start_worker
        )
        self._waiting[address] += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, work, *arguments)
        except BrokenExecutor:
            self._pool = None
            raise Refusal(Code.UNAVAILABLE, "The worker for that question stopped. Try again.") from None
        finally:
            self._waiting -= Counter([address])

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Yield to the service, leave Ctrl-C to it, and end with it however it ends."""
    os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def end_with_it() -> None:
        wait([parent.sentinel])
        os._exit(0)

    threading.Thread(target=end_with_it, daemon=True).start()
