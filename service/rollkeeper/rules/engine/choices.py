"""Whether a command is allowed right now, found by trying it up to its first die."""

from contextlib import suppress
from typing import NoReturn

from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.decide import begin, carry_out
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.rules.state.register import Seat


class _Allowed(Exception):
    """Every refusal comes before the first die, and before undo reaches into the past."""


def _allowed(_: int) -> NoReturn:
    raise _Allowed


class _NoDice:
    def roll(self, sides: int) -> int:
        _allowed(sides)


def check(encounter: Encounter, command: Command, seat: Seat | None, now: int = 0) -> list[Event]:
    """Raise the refusal that the command would get, or else return what it does before any die."""
    play = begin(encounter, command, seat, _NoDice(), now, _allowed)
    with suppress(_Allowed):
        carry_out(play, command)
    return play.events
