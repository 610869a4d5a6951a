"""A new night of play."""

from typing import Any, Literal

from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Exposure
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.register import Register, RegisterEvent


class NewNight(Command):
    """Begin a new night of play, which resets whatever the system resets then."""

    key = "newNight"
    needs = "between_fights"


class NightBegan(RegisterEvent):
    """A new night of play began."""

    exposure = Exposure.OPEN
    needs = "between_fights"
    type: Literal["nightBegan"] = "nightBegan"

    def mark(self, register: Register) -> Register:
        return register.but(finds=())


def new_night(play: Play[Any], _: NewNight) -> None:
    play.record(NightBegan())
    play.ruleset.night_began(play)
