"""Slow questions, answered so that they never stall a fight."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing.connection import wait
from typing import TypeVar

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.sharing import Places
from rollkeeper.referee.waiting import WaitingList

T = TypeVar("T")

_PROCESSES = 2


class Workers:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._waiting, self._places = WaitingList(), Places(_PROCESSES)

    async def run(self, work: Callable[..., T], *arguments: object) -> T:
        """In another process, for pure work that is bounded but cannot pause. Visitors take turns."""
        with self._waiting.joined():
            async with self._places.taken():
                answer = asyncio.create_task(self._in_a_process(work, *arguments))
                try:
                    return await asyncio.shield(answer)
                finally:
                    # A process cannot be stopped, so one who hangs up keeps their place until it is done.
                    await asyncio.gather(answer, return_exceptions=True)

    async def _in_a_process(self, work: Callable[..., T], *arguments: object) -> T:
        pool = self._pool = self._pool or ProcessPoolExecutor(
            _PROCESSES, multiprocessing.get_context("spawn"), initializer=_start_worker
        )
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, work, *arguments)
        except BrokenExecutor:
            self._pool = None
            raise Refusal(Code.UNAVAILABLE, "The worker for that question stopped. Try again.") from None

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
