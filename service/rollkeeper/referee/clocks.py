"""Keeping time when a machine's clock is wrong.

A ledger's time never runs backwards, so one entry written by a fast clock leaves it ahead of every right one.
`SteadyClock` keeps most such entries from being written, and `ledger_lead` keeps turns lapsing after one.
"""

import logging
import time
from collections.abc import Callable

from rollkeeper.rules.commands.clock import due_at
from rollkeeper.store.encounters import Encounters
from rollkeeper.store.record import Record

# Clocks that differ by less than this agree.
TOLERANCE_MS = 5_000
DOUBT_MS = 60_000

log = logging.getLogger(__name__)


def _wall() -> int:
    return time.time_ns() // 1_000_000


def _uptime() -> int:
    """It counts the time for which the machine was asleep."""
    return time.clock_gettime_ns(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)) // 1_000_000


class SteadyClock:
    """The time in milliseconds. It follows a jump of the system's clock only once that has lasted."""

    def __init__(self, wall: Callable[[], int] = _wall, uptime: Callable[[], int] = _uptime) -> None:
        self._wall, self._uptime = wall, uptime
        self._booted = wall() - uptime()
        self._jumped_at: int | None = None

    def __call__(self) -> int:
        wall, uptime = self._wall(), self._uptime()
        jump = wall - uptime - self._booted
        if abs(jump) > TOLERANCE_MS:
            if self._jumped_at is None:
                self._jumped_at = uptime
                log.warning("The system's clock jumped by %d s. It is believed if it stays so.", jump // 1000)
            if uptime - self._jumped_at < DOUBT_MS:
                return wall - jump
        self._booted, self._jumped_at = wall - uptime, None
        return wall


def is_ahead(ledger_time: int, now: int) -> bool:
    return ledger_time > now + TOLERANCE_MS


async def ledger_lead(encounters: Encounters, record: Record, now: int) -> int:
    """What to add to `now` to get an encounter's own time.

    A ledger that is ahead runs on at the true rate while a turn is being timed. Otherwise it stands still,
    so that the true time catches up with it.
    """
    head = record.head
    if not is_ahead(head.time, now) or due_at(record.encounter.game) is None:
        return 0
    return head.time - min(now, await encounters.anchor(record, now))
