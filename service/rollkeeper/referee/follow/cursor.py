"""How far a follower has read in one ledger."""

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal, without_tokens
from rollkeeper.store.record import Record


class CursorRefused(Refusal):
    """One encounter cannot be followed from where its reader is."""

    def __init__(self, encounter: str, code: Code, message: str, field: str | None = "after") -> None:
        super().__init__(code, message, field)
        self.encounter = without_tokens(encounter)

    def as_json(self) -> dict[str, str]:
        return super().as_json() | {"encounterId": self.encounter}


class Cursor:
    """It holds the entry's hash too, so that a ledger that was rolled back is noticed."""

    def __init__(self, encounter: str, seq: int) -> None:
        self.encounter, self.seq = encounter, seq
        self._hash: str | None = None
        self._caught_up = False

    def require_within(self, record: Record) -> None:
        head = record.head
        if self.seq < 0:
            message = "A seq is never negative. Follow after 0 to get all."
            raise CursorRefused(self.encounter, Code.INVALID_INPUT, message)
        if self.seq > head.seq or (self.seq == head.seq and self._hash not in (None, head.hash)):
            raise self._lost()
        if self._caught_up and head.seq - self.seq > limits.ENTRIES_BEHIND:
            message = (
                f"This reader fell over {limits.ENTRIES_BEHIND:,} entries behind in {self.encounter}. "
                f"Subscribe again after entry {self.seq}."
            )
            raise CursorRefused(self.encounter, Code.TOO_SLOW, message, None)

    def move_to(self, entry: Json) -> None:
        if self._hash not in (None, entry["prev"]):
            raise self._lost()
        self.seq, self._hash = entry["seq"], entry["hash"]

    def catch_up(self, record: Record) -> bool:
        """Whether it is at the head. From the first time that it is, it may not fall far behind."""
        if self.seq != record.head.seq:
            return False
        self._caught_up, self._hash = True, self._hash or record.head.hash
        return True

    def _lost(self) -> Refusal:
        message = (
            f"The ledger of {self.encounter} does not hold entry {self.seq} as this reader had it. "
            "Read the encounter afresh."
        )
        return CursorRefused(self.encounter, Code.STATE_CHANGED, message)
