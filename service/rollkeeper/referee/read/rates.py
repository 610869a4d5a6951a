"""The rate of costly reads. Each replica counts for itself, since it is its own time that they take."""

import math
import time
from dataclasses import dataclass

from cachetools import TTLCache

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.sharing import Visitor, visitor

# The price of a question that reads a whole ledger or keeps a worker busy.
SLOW_QUESTION = 10_000

_VISITORS = 50_000
_WINDOW_SECONDS = 60


@dataclass
class _Window:
    ends: float
    cost: int = 0


class CostlyReads:
    def __init__(self, limited: bool) -> None:
        self._limited = limited
        # Changed in place, so that a window starts with its first read and is not renewed.
        self._windows: TTLCache[Visitor, _Window] = TTLCache(_VISITORS, _WINDOW_SECONDS)

    def charge(self, cost: int) -> None:
        if not self._limited:
            return
        now = time.monotonic()
        window = self._windows.setdefault(visitor.get(), _Window(now + _WINDOW_SECONDS))
        if window.cost >= limits.READ_COST_A_MINUTE:
            message = f"A visitor's costly reads are limited to {limits.READ_COST_A_MINUTE:,} a minute."
            wait = max(1, math.ceil(window.ends - now))
            raise Refusal(Code.RATE_LIMITED, f"{message} Wait, or ask for less.", retry_after=wait)
        window.cost += cost
