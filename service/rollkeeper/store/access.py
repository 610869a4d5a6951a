"""Who may act in an encounter, and on what terms. It is private, so it is no part of the ledger."""

from enum import StrEnum
from typing import Annotated

from rollkeeper.base import limits
from rollkeeper.base.model import Json, Model
from rollkeeper.ledger.report import Problem
from rollkeeper.rules.engine.switches import ADDED


class Grant(Model):
    seat: int
    # The seat's token is derived from this and the server's secret, so Redis holds no token.
    nonce: str
    reissued: bool = False
    external_id: str | None = None
    # The SHA-256 of a token that a lost secret made, which goes on opening a closed encounter.
    old_token: Annotated[str | None, ADDED] = None
    # The id of the campaign's person whose link opens the seat.
    person: Annotated[int | None, ADDED] = None


class ClosedBecause(StrEnum):
    """Why a server cannot write to an encounter: it was deleted, restored without its keys, or is a copy."""

    DELETED = "deleted"
    KEYS_LOST = "keysLost"
    WITNESSED = "witnessed"


class Closure(Model):
    # The first cause. One that is closed for good can be deleted as well.
    cause: ClosedBecause
    # Of its closing line, since this server may not hold its key. Release 1.1 put none in its backups.
    signature: str | None
    deleted_at: int | None = None


class Witness(Model):
    """The server that answers before each of this encounter's rolls."""

    url: str
    # One of that server's client keys, encrypted.
    client_key: str | None = None
    # The public key with which it answers, and the id of its seat.
    key: str = ""
    seat: int = 0
    # Why the last request to it failed, in words that follow "The witness".
    trouble: str | None = None
    # Of a former one: whether it has been sent the history that lacks it.
    told: bool = False


class SavedRoll(Model):
    """A command that has passed every refusal, and awaits the witness. Nothing may come before it."""

    seat: int | None
    by_client: bool
    entropy: str | None
    saw: str | None
    # Where its request's answer goes, what that request asked, and the entries that it has written so far.
    requests: tuple[str, ...]
    asked: str
    first: int | None = None
    last: int = 0
    # Those that are still to be written. The first rolls.
    parts: tuple[Json, ...] = ()
    # For its body, and whether the intent holds that too.
    salt: str = ""
    salted: bool = False
    # A second attempt has begun, or a part has been written, so it can no longer be dropped.
    irrevocable: bool = False


class Watch(Model):
    """What this server knows as an encounter's witness. `Testimony` explains the public fields."""

    key: str
    answers: int = 0
    # The entry after which it gave its last answer, and the intent for which it gave it.
    asked_at: int = 0
    intent: str = ""
    since: int | None = None
    removed_at: int | None = None
    # The same, even if it has a seat again.
    last_removed_at: int = 0
    used: int = 0
    sealed: int = 0
    missed: int = 0
    replayed: int = 0
    # How often the copy has been built again, with more bodies.
    edition: int = 0
    problems: tuple[Problem, ...] = ()
    evidence: tuple[str, ...] = ()


class Access(Model):
    # The name of the client key that created the encounter.
    owner: str | None = None
    external_id: str | None = None
    grants: tuple[Grant, ...] = ()
    # The id of the seat to which the founder has handed it over.
    founder: Annotated[int | None, ADDED] = None
    closed: Annotated[Closure | None, ADDED] = None
    campaign: Annotated[str | None, ADDED] = None
    # The encounters from which, and to which, its party was carried.
    follows: Annotated[str | None, ADDED] = None
    next: Annotated[str | None, ADDED] = None
    witness: Annotated[Witness | None, ADDED] = None
    saved_roll: Annotated[SavedRoll | None, ADDED] = None
    # The last one that was removed, or that a restored backup lacked.
    former_witness: Annotated[Witness | None, ADDED] = None
    # Only in a witness's copy.
    watch: Annotated[Watch | None, ADDED] = None

    @property
    def closed_for_good(self) -> bool:
        return self.closed is not None and self.closed.cause is not ClosedBecause.DELETED

    @property
    def witness_to_tell(self) -> Witness | None:
        return self.former_witness if self.former_witness and not self.former_witness.told else None

    @property
    def deleted_at(self) -> int | None:
        return self.closed.deleted_at if self.closed else None

    @property
    def erased_at(self) -> int | None:
        return self.deleted_at and self.deleted_at + limits.DELETED_DAYS * 86_400_000
