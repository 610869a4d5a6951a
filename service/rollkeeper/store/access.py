"""Who may act in an encounter. It is private, so it is no part of the ledger."""

from enum import StrEnum
from typing import Annotated

from rollkeeper.base.model import Model
from rollkeeper.rules.engine.switches import ADDED


class Grant(Model):
    seat: int
    # The seat's token is derived from this and the server's secret, so Redis holds no token.
    nonce: str
    reissued: bool = False
    external_id: str | None = None
    # The SHA-256 of a token that a lost secret made, which goes on opening a closed encounter.
    old_token: Annotated[str | None, ADDED] = None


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


class Access(Model):
    # The name of the client key that created the encounter.
    owner: str | None = None
    external_id: str | None = None
    grants: tuple[Grant, ...] = ()
    # The id of the seat to which the founder has handed it over.
    founder: Annotated[int | None, ADDED] = None
    closed: Annotated[Closure | None, ADDED] = None

    @property
    def deleted_at(self) -> int | None:
        return self.closed.deleted_at if self.closed else None
