"""What comes with a command, and how a repeated request is known for one."""

import re
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated

from pydantic import Field, StringConstraints

from rollkeeper.base.model import NOT_BOOL, Json, Label, Model, Name
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.entry import ENTROPY, Hash, canonical
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.lines import read_line
from rollkeeper.rules.lines.shorthand import assumed

# A string of RFC 9651.
_QUOTED = re.compile(r'"((?:[^"\\]|\\["\\])+)"')
_ESCAPE = re.compile(r"\\(.)")


class CommandParams(Model):
    """What may come beside a command."""

    request_id: Label | None = None
    """Makes a retry safe: the same id from the same seat returns the first reply, and rolls nothing."""
    expected_seq: Annotated[int, Field(ge=0), NOT_BOOL] | None = None
    """Refuse the command if the game has changed since this entry. Free rolls and the like do not count."""
    entropy: Annotated[str, StringConstraints(pattern=ENTROPY)] | None = None
    """A player's own randomness, stirred into the dice: up to 128 ASCII characters, without spaces."""
    saw: Hash | None = None
    """With `entropy`: the hash of the last entry that the player saw."""
    as_seat: Name | None = None
    """For a client key: the seat to act as, by name."""
    as_user: Label | None = None
    """For a client key: the seat to act as, by its external id."""
    external_id: Label | None = None
    """With `addSeat`: a private id for the seat, such as a chat user's. The same id returns the same seat."""


class CreationParams(Model):
    """What may come beside an encounter file."""

    request_id: Label | None = None
    """Makes a retry safe: the same id returns the same encounter. Without a client key, make it a UUID."""
    external_id: Label | None = None
    """For a client key: a private id, such as a chat channel's. The same id returns the same encounter."""
    campaign_id: Label | None = None
    """For a client key: a campaign of its own, to open it in. A GM's link opens it in theirs."""


@dataclass(frozen=True, slots=True)
class RawCommand:
    """A command as it arrived, which only its encounter's ruleset can read: JSON, or else one line."""

    sent: object = None
    line: str | None = None
    # The ruleset that the sender took it to be for.
    ruleset: Ruleset | None = None

    def read(self, ruleset: Ruleset, unsaid: Json | None = None) -> Command:
        if self.ruleset is not None and self.ruleset.name != ruleset.name:
            message = f"This encounter plays {ruleset.name}, so use send{ruleset.prefix}Command."
            raise Refusal(Code.UNKNOWN_COMMAND, message)
        if self.line is not None:
            return read_line(ruleset, self.line, unsaid)
        known, sent = catalogue(ruleset), self.sent
        if unsaid and isinstance(sent, dict) and len(sent) == 1:
            ((key, fields),) = sent.items()
            if key in known.for_seats and isinstance(fields, dict):
                sent = {key: assumed(known.for_seats[key], unsaid) | fields}
        return known.read_command(sent)


def unquoted(request_id: str) -> str:
    """An `Idempotency-Key` is a quoted string by its standard, and bare as most clients send it."""
    quoted = _QUOTED.fullmatch(request_id)
    return _ESCAPE.sub(r"\1", quoted[1]) if quoted else request_id


def short_digest(*parts: object) -> str:
    return sha256(canonical(parts)).hexdigest()[:24]


def seat_request(external_id: str) -> str:
    """Where the answer is kept to the `addSeat` with this external id."""
    return short_digest("seat", external_id)


def id_reused() -> Refusal:
    message = "That request id was used for something else. Give each new request an id of its own."
    return Refusal(Code.REQUEST_ID_REUSED, message, "requestId")
