"""What a verifier found."""

from enum import StrEnum

from rollkeeper.base.model import Model


class Flaw(StrEnum):
    """Why a ledger, or a receipt, fails its check."""

    NOT_A_LEDGER = "NOT_A_LEDGER"
    MALFORMED = "MALFORMED"
    TORN = "TORN"
    BROKEN_CHAIN = "BROKEN_CHAIN"
    BAD_HASH = "BAD_HASH"
    BAD_SIGNATURE = "BAD_SIGNATURE"
    WRONG_KEY = "WRONG_KEY"
    BAD_CARD = "BAD_CARD"
    BAD_DICE = "BAD_DICE"
    BAD_SECRET = "BAD_SECRET"
    UNKNOWN_RULESET = "UNKNOWN_RULESET"
    RULES_BROKEN = "RULES_BROKEN"
    FOREIGN_RECEIPT = "FOREIGN_RECEIPT"
    FORGED_RECEIPT = "FORGED_RECEIPT"
    FORKED = "FORKED"
    CUT_SHORT = "CUT_SHORT"
    UNWITNESSED = "UNWITNESSED"


class Flawed(Exception):
    def __init__(self, flaw: Flaw, message: str, seq: int | None = None) -> None:
        super().__init__(message)
        self.flaw = flaw
        self.message = message
        self.seq = seq


class Problem(Model):
    """Something wrong with a ledger or a receipt."""

    seq: int | None
    """The entry at fault, if one is."""
    code: Flaw
    """What kind of fault it is."""
    message: str
    """The reason, in words."""


class Verdict(StrEnum):
    """`pending` means that nothing is wrong so far, and that unrevealed secrets keep the rest unchecked."""

    VERIFIED = "verified"
    PENDING = "pending"
    FAILED = "failed"


class Grade(StrEnum):
    """How far a roll is proof against the host, who alone could have foreseen or chosen it."""

    WITNESSED = "witnessed"
    WITNESSED_SEALED = "witnessedSealed"
    CUT_BY_SENDER = "cutBySender"
    CUT_BY_TABLE = "cutByTable"
    UNCUT = "uncut"


class WitnessSeen(Model):
    """A witness that a ledger names. The ledger cannot show who held its key."""

    key: str
    """The public key with which it answered."""
    since: int
    """The entry in which it took its seat."""
    removed_at: int | None
    """The entry in which the GM removed it, unless it came back."""
    rolls: int
    """How many rolls it answered."""
    sound: bool
    """Whether it answered every roll while it had a seat, with no answer missing."""


class Report(Model):
    """The result of verifying a ledger."""

    ok: bool
    """Whether nothing was found wrong. Some checks may still be pending."""
    verdict: Verdict
    """Whether everything was checked."""
    entries: int
    """How many entries passed."""
    problems: tuple[Problem, ...]
    """The first bad entry. Or else whatever is wrong with the key and the receipts, and a missing system."""
    encounter: str | None
    """The encounter's id."""
    title: str | None
    """Its title."""
    ruleset: str | None
    """The rules under which it was replayed."""
    keys: tuple[str, ...]
    """The public keys that signed it, oldest first. Anyone can make a ledger under a key of their own."""
    replayed: int
    """The entry up to which the rules were replayed."""
    unopened: tuple[int, ...]
    """The entries whose bodies are still secret."""
    grades: dict[Grade, int]
    """How many rolls earned each grade. `witnessed` is left out if none did."""
    rolls: dict[Grade, tuple[int, ...]]
    """Which entries earned each grade."""
    cut_by: tuple[str, ...]
    """The seats that cut. The ledger cannot show who held them."""
    receipts: int
    """How many of the receipts given are in this history."""
    witnesses: tuple[WitnessSeen, ...] = ()
    """The witnesses that it names."""

    @property
    def lacks_only_rules(self) -> bool:
        return [problem.code for problem in self.problems] == [Flaw.UNKNOWN_RULESET]
