"""Noting each second that commands can be written, so that a turn gets back any time in which none could."""

import time

from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.store.failures import StoreFull
from rollkeeper.store.hints import Outage
from rollkeeper.store.memory import memory_of

BEAT_SECONDS = 1
_SHORTEST_OUTAGE_MS = 1_500


class Pulse:
    def __init__(self, deps: Dependencies) -> None:
        self._deps = deps
        self._outages: list[Outage] = []
        # By the wall clock, which counts the time for which the machine was asleep.
        self._well_at = 0.0

    async def beat(self) -> None:
        """Refuses while any part of Redis is away or full."""
        deps, memory = self._deps, await memory_of(self._deps.connection)
        await deps.budget.update(memory)
        if memory.free <= 0:
            raise StoreFull
        # With no clock running there is nothing to give back, and an idle server leaves the disk alone.
        if await deps.hints.any_deadline():
            missed = abs(time.time() - self._well_at) * 1000 > _SHORTEST_OUTAGE_MS
            self._outages = await deps.hints.beat(deps.now(), _SHORTEST_OUTAGE_MS if missed else None)
        self._well_at = time.time()

    def postponed(self, due: int, turn: int) -> int:
        """A deadline, once the outages within its turn are made up for."""
        began = due - turn
        for start, end in self._outages:
            if start < due and end > began:
                due += end - max(start, began)
        return due
