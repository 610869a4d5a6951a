"""Resolving a stranger's encounter file in a worker, for a bounded time."""

import signal

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.referee.read.questions import parse_file
from rollkeeper.views.resolving import resolve, too_long


class _OutOfTime(BaseException):
    """It is no `Exception`, so that nothing on the way up can take it for a refused step."""


def _stop(*_: object) -> None:
    raise _OutOfTime


def resolve_in_a_worker(file: bytes | str, now: int) -> Json:
    """A timer stops it, because a single step can be long. It counts CPU time, so a busy host is no cause."""
    signal.signal(signal.SIGPROF, _stop)
    try:
        signal.setitimer(signal.ITIMER_PROF, limits.RESOLVED_SECONDS)
        try:
            return resolve(parse_file(file), now, bounded=True).as_json()
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except _OutOfTime:
        raise too_long(f"{limits.RESOLVED_SECONDS} seconds of work") from None
