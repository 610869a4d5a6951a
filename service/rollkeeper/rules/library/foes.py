"""Foes by name. `add` is always spelt out as `join`, so no ledger holds it."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from rollkeeper.base import limits
from rollkeeper.base.model import NOT_BOOL, Model, ThingName
from rollkeeper.base.names import unique
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.play import Play

_Several = Annotated[int, Field(ge=1, le=limits.COMBATANTS), NOT_BOOL]


class Member(Model):
    name: ThingName
    count: _Several = 1


class Group(Model):
    """Foes who come in together, each by the name of a sheet in the same library."""

    name: ThingName
    foes: Annotated[
        tuple[Member, ...], Field(min_length=1, max_length=limits.LIST_ITEMS), AfterValidator(unique)
    ]


class Add(Command):
    """Add a combatant, or a group of foes, from the campaign's library."""

    key = "add"
    needs = "library"
    reveals_no_sheet = True

    name: ThingName
    """The sheet or the group, by its name."""
    count: _Several = 1
    """How many."""
    side: ThingName | None = None
    """Their side, if not the one on the sheet."""
    hidden_sheet: bool = False
    """Show players a health band in place of their numbers."""
    hidden: bool = False
    """Keep them out of sight, and out of the fight, until they are revealed."""


def add(_: Play[Any], command: Add) -> None:
    message = f'No foe or group is called "{command.name}". Add it to the campaign\'s library, or use `join`.'
    raise Refusal(Code.UNKNOWN_NAME, message, "name")
