"""Sharing Redis's memory: as it fills, the heaviest writers are refused first.

A write's weight is all that its visitor has stored lately, plus the size of its encounter. It is allowed
while that is less than the memory which is free. Neither depends on the write itself, so no die can cause a
refusal.
"""

from collections import Counter

from cachetools import TTLCache

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.sharing import visitor
from rollkeeper.store.hints import Hints
from rollkeeper.store.memory import Memory

_VISITORS = 50_000
# How long a replica goes without asking what the others have counted.
_TRUSTED_SECONDS = 60


class OverBudget(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__(Code.RATE_LIMITED, message)


class Budget:
    """It counts here and tells Redis later, so that a command stays one round trip."""

    def __init__(self, hints: Hints, enforced: bool) -> None:
        self._hints, self._enforced = hints, enforced
        self._memory = Memory()
        self._since_measured = 0
        self._counted: TTLCache[str, int] = TTLCache(_VISITORS, _TRUSTED_SECONDS)
        self._untold: Counter[str] = Counter()

    async def update(self, memory: Memory) -> None:
        self._memory, self._since_measured = memory, 0
        for account, size in list(self._untold.items()):
            self._counted[account] = await self._hints.count_stored(account, size)
            self._untold[account] -= size
        self._untold = +self._untold

    async def require_room(self, beside: int) -> None:
        """For the current visitor to add to something that already takes `beside` bytes."""
        if self._enforced:
            self._require_light(await self._stored(current_account()) + beside)

    async def has_room(self, account: str, beside: int) -> bool:
        try:
            self._require_light(await self._stored(account) + beside)
        except OverBudget:
            return not self._enforced
        return True

    async def require_room_to_open(self) -> None:
        if not self._enforced:
            return
        limit, free = self._memory
        if 0 < free < limit * (100 - limits.FULL_PERCENT_FOR_NEW_TABLES) / 100 and not visitor.get().client:
            raise OverBudget(
                "This server is nearly full, and opens no new tables for now. "
                "Ask its host to make room, or for a client key."
            )
        # Doubled, or a visitor who is too heavy for their own table would only have to open another.
        self._require_light(2 * await self._stored(current_account()))

    def charge(self, size: int) -> None:
        if self._enforced and size > 0:
            self._since_measured += size
            if account := current_account():
                self._untold[account] += size

    async def _stored(self, account: str | None) -> int:
        if account is None:
            return 0
        if (counted := self._counted.get(account)) is None:
            counted = self._counted[account] = await self._hints.stored_by(account)
        stored = counted + self._untold[account]
        if stored > limits.VISITOR_BYTES:
            raise OverBudget(
                f"A visitor is limited to storing {limits.VISITOR_BYTES >> 20} MiB in "
                f"{limits.VISITOR_DAYS} days. Ask the host for a client key."
            )
        return stored

    def _require_light(self, weight: int) -> None:
        # A Redis that is quite full refuses for itself, and says so.
        if self._memory.free > 0 and weight > self._memory.free - self._since_measured:
            raise OverBudget(
                "This server is short of memory, so those who have stored the most must wait. "
                "Nothing was rolled. Ask its host to make room."
            )


def current_account() -> str | None:
    """The host, and a client key that names no user, answer only for the size of each encounter."""
    who = visitor.get()
    return who.digest if who.user or who.address else None
