"""Fire, falls and traps: one roll of damage, on one combatant or many."""

from typing import Annotated, Any, Literal

from pydantic import Field

from rollkeeper.base import limits
from rollkeeper.base.model import Label, Name, Note, Text
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import health
from rollkeeper.rules.dice.notation import Roll, parse_field
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.game import Combatant

Targets = Annotated[tuple[Name, ...], Field(min_length=1, max_length=limits.LIST_ITEMS)]

_LARGEST_TOTAL = 1_000_000


class Hazard(Command):
    """Roll a hazard's damage once, and deal it to each target through any armor."""

    key = "hazard"
    needs = "party"

    dice: Name
    """Its damage, in dice notation."""
    targets: Targets
    """Whom it falls on."""
    reason: Note | None = None
    """What it is."""


class HazardRolled(OpenEvent):
    """The damage of a hazard was rolled."""

    needs = "party"

    type: Literal["hazardRolled"] = "hazardRolled"
    roll: Roll
    """The dice and their total."""
    reason: Text | None = None
    """What it is."""


def victims(play: Play[Any], typed: tuple[Label, ...]) -> list[Any]:
    found: dict[int, Combatant] = {c.id: c for c in (play.game.find(name, "targets") for name in typed)}
    for victim in found.values():
        health.require_present(victim, "targets")
    return list(found.values())


def hazard(play: Play[Any], command: Hazard) -> None:
    struck, notation = victims(play, command.targets), parse_field(command.dice, "dice", strict=True)
    if notation.highest > _LARGEST_TOTAL:
        raise Refusal(Code.LIMIT_EXCEEDED, f"A hazard is limited to {_LARGEST_TOTAL:,} damage.", "dice")
    roll = notation.roll(play.dice(None))
    play.record(HazardRolled(roll=roll, reason=command.reason))
    for victim in struck:
        play.ruleset.suffer(play, victim.name, max(0, roll.total))
