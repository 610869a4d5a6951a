"""What a host and its witness say to each other. docs/players/witness.md is the specification."""

from typing import Annotated, Any

from pydantic import Field, StringConstraints

from rollkeeper.base.model import Model, Seq
from rollkeeper.ledger.entry import Hash, Signature


class Question(Model):
    """A host asks for the answer that will cut the deck for its next roll."""

    seq: Seq
    """The number of its last entry."""
    saw: Hash
    """That entry's hash."""
    intent: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{56}$")]
    """The digest of the command that will roll."""
    signature: Signature
    """By the ledger's key, so that nobody else can use an answer up."""

    @staticmethod
    def statement(encounter: str, witness: str, seq: int, saw: str, intent: str) -> bytes:
        return f"rollkeeper/1 question {encounter} {witness} {seq} {saw} {intent}".encode()


class Update(Model):
    """What a host sends to its witness."""

    entries: Annotated[tuple[dict[str, Any], ...], Field(max_length=1_000)] = ()
    """The next entries, as a spectator sees them."""
    bodies: dict[Seq, dict[str, Any]] = Field(default_factory=dict)
    """By `seq`, the bodies of earlier entries that have since been revealed."""
    closing: Signature | None = None
    """The signature of the closing line, if the entries reach the host's last."""
    question: Question | None = None
    """Given if the host is about to roll."""


class Acknowledgement(Model):
    """How far the witness's copy has got."""

    key: Hash
    """The public key with which it answers."""
    entries: Annotated[int, Field(ge=0)]
    """How many entries it holds."""
    lacks: tuple[Seq, ...] = ()
    """The entries whose bodies it needs before it can take a reveal."""
    answer: str | None = None
    """The `entropy` of its cut, if the question was about its own last entry."""
