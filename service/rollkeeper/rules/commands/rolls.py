"""Free rolls, which any seat may make at any time."""

from typing import Any, Literal

from rollkeeper.base.model import Label, Name
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.roster import keep_secret
from rollkeeper.rules.dice.notation import Roll as Result
from rollkeeper.rules.dice.notation import parse_field
from rollkeeper.rules.engine.command import Command, Sender
from rollkeeper.rules.engine.event import Event, Exposure
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.register import SecretKind


class Roll(Command):
    """Roll dice notation. The label lands in the same entry as the dice, so it cannot be chosen after."""

    key = "roll"
    sender = Sender.ANY_SEAT
    undoable = False
    reveals_no_sheet = True

    notation: Label
    """What to roll, such as `4d6kh3` or `1d20+5 stealth`."""
    label: Label | None = None
    """What it is for."""
    actor: Name | None = None
    """The combatant whose roll it is."""
    secret: bool = False
    """For the GM's eyes only, until it is revealed."""


class Rolled(Event):
    """Dice were rolled outside the rules."""

    exposure = Exposure.WITH_COMMAND

    type: Literal["rolled"] = "rolled"
    roll: Result
    """The notation, the label, every die and the total."""
    rolled_for: str | None = None
    """The combatant whose roll it was."""


def roll(play: Play[Any], command: Roll) -> None:
    actor = None
    if command.actor is not None:
        actor = play.game.find(command.actor, "actor").name
        play.require_control(actor, "actor")
    notation = parse_field(command.notation, "notation", strict=play.ruleset.shared_switches.strict_notation)
    if command.label and notation.label:
        message = f'That has two labels: "{notation.label}" in the notation, and "{command.label}". Keep one.'
        raise Refusal(Code.INVALID_INPUT, message, "label")
    if command.secret:
        keep_secret(play, SecretKind.ROLL)
    result = notation.roll(play.dice(actor))
    play.record(Rolled(roll=result.but(label=command.label or notation.label), rolled_for=actor))
