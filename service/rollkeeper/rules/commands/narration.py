"""Narration and notes, which any seat may put in the log at any time."""

from typing import Any, Literal

from rollkeeper.base.model import Name, Note, Text
from rollkeeper.rules.commands.roster import keep_secret
from rollkeeper.rules.engine.command import Command, Sender
from rollkeeper.rules.engine.event import Event, Exposure
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.register import SecretKind


class Say(Command):
    """Put narration or a note in the log."""

    key = "say"
    needs = "between_fights"
    sender = Sender.ANY_SEAT
    undoable = False
    reveals_no_sheet = True

    text: Note
    """What to say."""
    actor: Name | None = None
    """The combatant who says it."""
    secret: bool = False
    """For the GM's eyes only, until it is revealed."""


class Said(Event):
    """Narration or a note was put in the log."""

    exposure = Exposure.WITH_COMMAND
    needs = "between_fights"
    type: Literal["said"] = "said"
    seat: str
    """The seat that sent it."""
    narration: Text
    """What was said."""
    speaker: str | None = None
    """The combatant who said it."""


def say(play: Play[Any], command: Say) -> None:
    assert play.seat is not None
    speaker = None
    if command.actor is not None:
        speaker = play.game.find(command.actor, "actor").name
        play.require_control(speaker, "actor")
    if command.secret:
        # Like a secret roll, it leaves the game as it was, so a verifier goes on without opening it.
        keep_secret(play, SecretKind.ROLL)
    play.record(Said(seat=play.seat.name, narration=command.text, speaker=speaker))
