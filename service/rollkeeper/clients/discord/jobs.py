"""Work in the background, tried again for as long as its failure may pass."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable

import discord

from rollkeeper.base.refusal import Code, Refusal

log = logging.getLogger(__name__)

Job = Callable[[], Awaitable[object]]

_LONGEST_PAUSE = 60


class Jobs:
    """For each key, one job runs at a time, and only the latest of those that wait is kept."""

    def __init__(self, purpose: str) -> None:
        self._purpose = purpose
        self._waiting: dict[Hashable, Job] = {}
        self._tasks: dict[Hashable, asyncio.Task[None]] = {}

    def add(self, key: Hashable, job: Job) -> None:
        self._waiting[key] = job
        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(self._work(key))

    async def _work(self, key: Hashable) -> None:
        pause = 1
        while job := self._waiting.pop(key, None):
            try:
                await job()
            except Exception as error:
                expected = isinstance(error, Refusal | discord.HTTPException | OSError)
                log.warning("Could not %s %s: %s", self._purpose, key, error, exc_info=not expected)
                if _may_pass(error):
                    self._waiting.setdefault(key, job)
                    await asyncio.sleep(pause)
                    pause = min(2 * pause, _LONGEST_PAUSE)
        del self._tasks[key]


def _may_pass(error: Exception) -> bool:
    """Otherwise it is tried again only when something next happens there."""
    if isinstance(error, Refusal):
        return error.code not in (Code.ARCHIVED, Code.CLOSED, Code.UNKNOWN_ENCOUNTER)
    return not isinstance(error, discord.Forbidden | discord.NotFound)
