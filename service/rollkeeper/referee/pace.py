"""Long work, cut into slices so that other tables are served meanwhile."""

import asyncio
import math
import time
from weakref import WeakValueDictionary

from rollkeeper.base.sharing import Places, Visitor, visitor
from rollkeeper.store.games import LARGE
from rollkeeper.store.record import Record

# Combatants, beyond which one command can take long.
CROWD = 50

_SLICE_SECONDS = 0.005
# Longer, because requests that are taken together share their writes to Redis.
_VISITORS_SLICE_SECONDS = 0.025
_REST_SECONDS = 0.02
_TURNS: WeakValueDictionary[asyncio.AbstractEventLoop, Places] = WeakValueDictionary()


class OutOfTime(Exception):
    """It is no `Refusal`, which work that tries commands would take for a no."""


class Pace:
    """One for each piece of work. Work that is short, or that mostly waits, never pauses."""

    def __init__(self, most_seconds: float = math.inf, slice_seconds: float | None = None) -> None:
        self._slice = slice_seconds or _SLICE_SECONDS
        self._ends: float | None = None
        self._left = most_seconds
        self._waiting = asyncio.Lock()

    def due(self) -> bool:
        """Whether it has had its slice of this turn of the loop."""
        if self._ends is None:
            self._ends = time.monotonic() + self._slice
            asyncio.get_running_loop().call_soon(self._rested)
            return False
        return time.monotonic() > self._ends

    async def pause(self) -> None:
        """Returns at once unless a pause is due."""
        if self.due():
            assert self._ends is not None
            over = time.monotonic() - self._ends
            self._left -= self._slice + over
            if self._left < 0:
                raise OutOfTime
            # Another request needs several passes of the event loop. After a slice that ran long, rest, so
            # that it can finish without waiting for such a slice at every pass.
            rest = _REST_SECONDS if over > _REST_SECONDS else 0
            # Its own branches go one at a time, and then all long work does, with visitors taking turns.
            async with self._waiting:
                while self.due():
                    async with _TURNS.setdefault(asyncio.get_running_loop(), Places(1)).taken():
                        await asyncio.sleep(rest)

    def _rested(self) -> None:
        self._ends = None


# Each lasts as long as its slice does, or as long as someone waits in it.
_PACES: WeakValueDictionary[Visitor, Pace] = WeakValueDictionary()


def visitors_pace() -> Pace:
    """One for all of the current visitor's short work, since enough of that is long."""
    who = visitor.get()
    return _PACES.get(who) or _PACES.setdefault(who, Pace(slice_seconds=_VISITORS_SLICE_SECONDS))


def is_heavy(record: Record) -> bool:
    return record.packed.size > LARGE or len(record.encounter.game.combatants) > CROWD
