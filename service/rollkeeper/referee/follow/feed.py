"""One encounter's latest state and entries, read once for all its followers in this process."""

import asyncio
from collections import deque
from itertools import takewhile

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.read.reader import Reader
from rollkeeper.store.damage import intact
from rollkeeper.store.record import Record

_RECENT = 2 * limits.PAGE


class Feed:
    def __init__(self, deps: Dependencies, encounter: str) -> None:
        self._deps, self._encounter = deps, encounter
        self._record: Record | None = None
        self._recent: deque[Json] = deque(maxlen=_RECENT)
        self._sizes: deque[int] = deque(maxlen=_RECENT)
        self._reading = asyncio.Lock()
        self.stale = True

    async def record(self) -> Record:
        async with self._reading:
            if self.stale or self._record is None:
                # Cleared first, so that news which comes during the read is not lost.
                self.stale = False
                try:
                    self._record = await self._caught_up()
                except BaseException:
                    self.stale = True
                    raise
            return self._record

    async def after(self, reader: Reader, seq: int) -> list[Json]:
        """Up to a page of entries, as `reader` may see them."""
        last = min(reader.seq, seq + limits.PAGE)
        if self._recent and self._recent[0]["seq"] <= seq + 1 and last <= self._recent[-1]["seq"]:
            return [reader.sight.entry(entry) for entry in self._recent if seq < entry["seq"] <= last]
        return await reader.some_entries(seq + 1, last)

    async def _caught_up(self) -> Record:
        record = await self._deps.load(self._encounter)
        last, recent = record.head.seq, self._recent
        if self._record and record.head.hash != self._record.head.hash:
            first = max(self._record.head.seq + 1, last - _RECENT + 1)
            stored = await self._deps.encounters.page(self._encounter, range(first, last + 1))
            # A follower reads for itself, and so is told of, an entry that is missing or damaged.
            read = (
                intact(self._encounter, seq, entry, record.is_copy) for seq, entry in enumerate(stored, first)
            )
            fresh = [*filter(None, takewhile(bool, read))]
            if not (recent and fresh and fresh[0]["prev"] == recent[-1]["hash"]):
                recent.clear()
                self._sizes.clear()
            recent.extend(fresh)
            self._sizes.extend(map(len, stored[: len(fresh)]))
            while len(recent) > 1 and sum(self._sizes) > limits.PAGE_BYTES:
                recent.popleft()
                self._sizes.popleft()
        return record
