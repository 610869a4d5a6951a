"""How far this process has read each ledger, so that the next question goes on from there.

A checkpoint is fed only entries that have passed a reader's `Sight`, and serves only a reader to whom the
same entries are open. It is in memory, so nothing in Redis can make it claim a check that was never made.
"""

import asyncio
import time
from collections.abc import Callable, Hashable
from hashlib import sha256
from operator import attrgetter
from typing import Any, Generic, Protocol, TypeVar
from weakref import WeakValueDictionary

import orjson
from cachetools import LRUCache

from rollkeeper.base.model import Json
from rollkeeper.base.sharing import Places
from rollkeeper.referee.pace import Pace
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.waiting import WaitingList

_TRUSTED_SECONDS = 24 * 3600
_PAGES_AT_ONCE = 2
# In bytes of memory, roughly.
_BUDGET = 256 << 20
_OVERHEAD = 50_000
_MARK_BYTES = 16


class Scan(Protocol):
    def add(self, entry: Json) -> None:
        """Take in the next entry."""

    def weight(self, reader: Reader) -> int:
        """The memory that it holds, roughly."""


S = TypeVar("S", bound=Scan)


class _Checkpoint(Generic[S]):
    def __init__(self, scan: S, reader: Reader) -> None:
        self.scan = scan
        self.passed = 0
        self.weight = 0
        self._marks = bytearray()
        self._withheld = _withheld(reader)
        self._store = reader.record.header.identity
        self._began = time.monotonic()

    async def holds_for(self, reader: Reader, seq: int) -> bool:
        """Whether, up to `seq`, it read this history as this reader sees it.

        An entry's hash covers all those before it, so one entry tells one history from another.
        """
        upto = min(seq, self.passed)
        return (
            upto > 0
            and time.monotonic() - self._began < _TRUSTED_SECONDS
            and self._store == reader.record.header.identity
            and all(secret > upto for secret in self._withheld ^ _withheld(reader))
            and self._marks[(upto - 1) * _MARK_BYTES : upto * _MARK_BYTES] == _mark(await reader.entry(upto))
            and await reader.is_whole()
        )

    async def read_a_page(self, reader: Reader, last: int) -> None:
        self._withheld, pace = _withheld(reader), Pace()
        for entry in await reader.some_entries(self.passed + 1, last):
            await pace.pause()
            try:
                self.scan.add(entry)
            except Exception:
                # It may have taken in half of the entry.
                self.passed = 0
                raise
            self._marks += _mark(entry)
            self.passed += 1
        await pace.pause()


class Checkpoints:
    def __init__(self) -> None:
        self._held: LRUCache[Hashable, _Checkpoint[Any]] = LRUCache(_BUDGET, attrgetter("weight"))
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._waiting = WaitingList()
        # Taken a page at a time, so that a short ledger never waits for the whole of a long one.
        self._turns = Places(_PAGES_AT_ONCE)

    async def read_to(
        self, reader: Reader, seq: int, kind: Hashable, begin: Callable[[], S], exactly: bool = False
    ) -> S:
        """A scan that has read at least to `seq`, or else `exactly` to it. Use it before any `await`.

        Whoever is cancelled leaves what they have read to the next.
        """
        key = (reader.id, kind, bool(_withheld(reader)))
        point: _Checkpoint[S] | None = self._held.get(key)
        if point and point.passed >= seq and await self._serves(point, reader, seq, exactly):
            return point.scan
        with self._waiting.joined():
            async with self._locks.setdefault(reader.id, asyncio.Lock()):
                point = self._held.get(key)
                if not (point and await self._serves(point, reader, seq, exactly)):
                    point = _Checkpoint(begin(), reader)
                try:
                    while point.passed < seq:
                        async with self._turns.taken():
                            await point.read_a_page(reader, seq)
                        self._keep(key, point, reader)
                finally:
                    self._keep(key, point, reader)
                return point.scan

    @staticmethod
    async def _serves(point: _Checkpoint[S], reader: Reader, seq: int, exactly: bool) -> bool:
        held = await point.holds_for(reader, seq)
        # Looked at last, because it may have read on, or failed, meanwhile.
        return held and point.passed > 0 and not (exactly and point.passed > seq)

    def _keep(self, key: Hashable, point: _Checkpoint[S], reader: Reader) -> None:
        self._held.pop(key, None)
        point.weight = _OVERHEAD + point.passed * _MARK_BYTES + point.scan.weight(reader)
        if point.passed and point.weight <= _BUDGET:
            self._held[key] = point


def _withheld(reader: Reader) -> frozenset[int]:
    """The secrets that keep entries from this reader, each by the seq of its own entry."""
    secrets = () if reader.sight.gm else reader.record.encounter.register.secrets
    return frozenset(secret.seq for secret in secrets)


def _mark(entry: Json) -> bytes:
    """Of all of it: its hash covers neither its body nor its signature."""
    return sha256(orjson.dumps(entry)).digest()[:_MARK_BYTES]
