"""The form of an entry, and how it is hashed. docs/players/ledger.md is the specification."""

from hashlib import sha256
from typing import Annotated, Any, Literal, NotRequired

import orjson
from pydantic import ConfigDict, Field, StringConstraints, with_config
from typing_extensions import TypedDict

from rollkeeper.base import limits
from rollkeeper.base.model import Json

FORMAT = 1
NO_HASH = "0" * 64

ENCOUNTER_ID = r"[a-z2-7]{24}"
ENTROPY = r"^[!-~]{1,128}$"

Hash = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
Signature = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{128}$")]
EncounterId = Annotated[str, StringConstraints(pattern=f"^{ENCOUNTER_ID}$")]
Whole = Annotated[int, Field(ge=0, le=limits.SAFE_INTEGER)]

_exact = with_config(ConfigDict(strict=True, extra="forbid"))


@_exact
class Drawn(TypedDict):
    sides: Annotated[int, Field(ge=1, le=limits.SIDES)]
    face: Whole
    by: NotRequired[str]


@_exact
class Deal(TypedDict):
    card: Hash
    draws: Annotated[list[Drawn], Field(min_length=1)]


@_exact
class Sealed(TypedDict):
    kind: str
    needs: Annotated[list[Whole], Field(min_length=1)]
    commitment: Hash


@_exact
class Body(TypedDict):
    salt: Hash
    command: dict[str, Any]
    events: list[dict[str, Any]]
    deal: NotRequired[Deal]


@_exact
class Entry(TypedDict):
    """One line of a ledger."""

    format: Literal[1]
    encounter: EncounterId
    seq: Whole
    prev: Hash
    time: Whole
    seat: str | None
    client: NotRequired[Literal[True]]
    entropy: NotRequired[Annotated[str, StringConstraints(pattern=ENTROPY)]]
    saw: NotRequired[Hash]
    key: NotRequired[Hash]
    card: NotRequired[Whole]
    seals: NotRequired[list[Hash]]
    round: NotRequired[Whole]
    command: NotRequired[dict[str, Any]]
    events: list[dict[str, Any]]
    deal: NotRequired[Deal]
    secret: NotRequired[Sealed]
    hash: Hash
    signature: Signature
    body: NotRequired[Body]


@_exact
class Closing(TypedDict):
    """The last line of an export, which names its head."""

    format: Literal[1]
    encounter: EncounterId
    closes: Whole
    hash: Hash
    signature: Signature


def canonical(value: object) -> bytes:
    """RFC 8785, for JSON that holds only integers and ASCII keys."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER)


def digest(value: object) -> str:
    return sha256(canonical(value)).hexdigest()


def hash_of(entry: Json) -> str:
    """The body is left out, so that an entry has one hash whether or not it has been opened."""
    return digest({key: value for key, value in entry.items() if key not in ("hash", "signature", "body")})


def kind_of(entry: Json) -> str:
    """The key of its command, which is public even when the command is not."""
    kind: str = entry["secret"]["kind"] if "secret" in entry else next(iter(entry["command"]))
    return kind


def deal_of(entry: Json) -> Json | None:
    deal: Json | None = entry.get("deal") or entry.get("body", {}).get("deal")
    return deal
