"""An encounter as it is stored. The ledger is the truth, and all here but `Access` can be rebuilt from it."""

from dataclasses import dataclass
from secrets import token_hex
from typing import NoReturn, cast

from pydantic import TypeAdapter

from rollkeeper.base.model import Model
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.writer import Head
from rollkeeper.rules.commands.clock import due_at
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.rules.state.register import Register, Secret, SecretKind
from rollkeeper.store.access import Access
from rollkeeper.store.games import NOTHING_PACKED, Packed, unpack_game

STORAGE_FORMAT = 1
# The register's secrets have a field of their own, so that hidden combatants are not written with every roll.
# A release that did not look there would take them all for revealed, so it must refuse the encounter.
SECRETS_APART = 2

_SECRETS = TypeAdapter(tuple[Secret, ...])


class Header(Model):
    format: int = STORAGE_FORMAT
    ruleset: str
    head: Head = Head()
    # The Redis under which the cards were last known to be unseen.
    identity: str = ""
    # The entries whose resulting games are kept: those that undo can return to, and last the current one.
    games: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Record:
    header: Header
    access: Access
    encounter: Encounter
    # Its game as it was last stored, which for a changeset's record may be an earlier one.
    packed: Packed = NOTHING_PACKED
    # In bytes. The first release kept no count, so what it wrote is not in this.
    ledger_size: int = 0
    # Of the secrets as they were last stored apart.
    secrets_size: int = 0
    # It changes whenever `access` does without an entry.
    revision: str = ""

    @property
    def id(self) -> str:
        return self.encounter.register.id

    @property
    def head(self) -> Head:
        return self.header.head

    @property
    def is_copy(self) -> bool:
        return self.access.watch is not None

    @property
    def due(self) -> int | None:
        """When its turn lapses. The clock of a closed one stands still."""
        return None if self.access.closed else due_at(self.encounter.game)


@dataclass(frozen=True)
class _Unplayable:
    """An encounter whose system is not installed. Its register says who may read its ledger."""

    system: str
    register: Register

    def __getattr__(self, name: str) -> NoReturn:
        if name not in ("ruleset", "game", "waiting_for"):
            raise AttributeError(name)
        message = (
            f"This encounter is played under {shown(self.system)}, which this server does not have. "
            "Its ledger can still be exported, over REST or with `--own-view`. "
            "Ask the host to install that system."
        )
        raise Refusal(Code.UNKNOWN_RULESET, message)


def new_revision() -> str:
    return token_hex(8)


def as_bytes(model: Model) -> bytes:
    return model.__pydantic_serializer__.to_json(model)


def format_for(register: Register) -> int:
    hiding = any(secret.kind is SecretKind.COMBATANT for secret in register.secrets)
    return SECRETS_APART if hiding else STORAGE_FORMAT


def register_fields(record: Record, base: Record) -> dict[str, bytes]:
    """What to store of a register, over that of `base`."""
    register, was_apart = record.encounter.register, base.header.format == SECRETS_APART
    if record.header.format != SECRETS_APART:
        return {"table": as_bytes(register)} | ({"secrets": b""} if was_apart else {})
    fields = {"table": as_bytes(register.but(secrets=()))}
    if not was_apart or register.secrets is not base.encounter.register.secrets:
        fields["secrets"] = _SECRETS.dump_json(register.secrets)
    return fields


def read_record(
    header_json: bytes,
    register_json: bytes,
    access: bytes,
    packed_game: bytes,
    ledger_size: bytes = b"0",
    secrets: bytes = b"",
    revision: bytes = b"",
    *,
    earlier: Packed = NOTHING_PACKED,
) -> Record:
    header = Header.model_validate_json(header_json)
    if header.format not in (STORAGE_FORMAT, SECRETS_APART):
        message = (
            f"This encounter is stored in format {header.format}, by a newer Rollkeeper. Upgrade this one."
        )
        raise Refusal(Code.MISCONFIGURED, message)
    register = Register.model_validate_json(register_json)
    if header.format == SECRETS_APART:
        register = register.but(secrets=_SECRETS.validate_json(secrets))
    try:
        ruleset = find_ruleset(header.ruleset)
    except Refusal:
        encounter, packed = cast(Encounter, _Unplayable(header.ruleset, register)), NOTHING_PACKED
    else:
        game, packed = unpack_game(ruleset, packed_game, earlier)
        encounter = Encounter(ruleset, register, game)
    return Record(
        header,
        Access.model_validate_json(access),
        encounter,
        packed,
        int(ledger_size),
        len(secrets),
        revision.decode(),
    )
