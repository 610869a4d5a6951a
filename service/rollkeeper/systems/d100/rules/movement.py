"""Moving about the map, and what is within reach."""

from typing import Literal

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import OpenEvent, OutOfRange
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.situation import situation
from rollkeeper.rules.perks.using import counted
from rollkeeper.systems.d100.rules import actions
from rollkeeper.systems.d100.rules.fight import Fight, Fighter
from rollkeeper.systems.d100.rules.sheet import Position


class Move(ActorCommand):
    """Move in a straight line, as far as the actor's speed. It takes one action."""

    key = "move"
    reveals_no_sheet = True

    to: Position
    """Where to."""


class Walked(OpenEvent):
    """A combatant moved."""

    type: Literal["walked"] = "walked"
    actor: str
    """Who."""
    position: Position
    """Where they stand now."""
    metres: int | None = None
    """How far they went. Null if they had no position to start from."""

    def apply(self, game: Fight) -> Fight:
        return game.changing_sheet(self.actor, position=self.position)


def move(play: Play[Fight], command: Move) -> None:
    actor = actions.spend(play, command.actor)
    if actor.sheet.position is None:
        # As with any distance that is not known, it is taken to be near enough.
        play.record(Walked(actor=actor.name, position=command.to))
        return
    metres, speed = actor.sheet.position.metres_to(command.to), play.game.speed_of(actor)
    if not metres:
        raise Refusal(Code.NOTHING_TO_DO, f"{actor.name} is already there.", "to")
    if metres > speed:
        message = f"That is {metres} m away, and {actor.name} moves {speed} m an action. Go part of the way."
        raise Refusal(Code.OUT_OF_RANGE, message, "to")
    if metres > (plain := play.game.plain_speed_of(actor)):
        counted(play, situation(play.game, actor), "speed", plain)
    play.record(Walked(actor=actor.name, position=command.to, metres=metres))


def require_reach(game: Fight, name: str, metres: int | None) -> None:
    """Whoever is at no known distance is taken to be in reach."""
    if metres is not None and metres > game.options.reach:
        raise OutOfRange.of(f"{name} is {metres} m away", f"reach is {game.options.reach} m. Move closer.")


def step_towards(game: Fight, actor: Fighter, other: Fighter) -> Position | None:
    """Where one move takes `actor` on the way to within reach of `other`, if it takes them anywhere."""
    here, there, reach = actor.sheet.position, other.sheet.position, game.options.reach
    if here is None or there is None or (apart := here.metres_to(there)) <= reach:
        return None
    speed = game.speed_of(actor)
    # Rounding to whole metres can add one, so aim a metre inside the reach, and fall back if it is too far.
    for stride in range(min(speed, apart - max(0, reach - 1)), 0, -1):
        east, north = (there.x - here.x) * stride / apart, (there.y - here.y) * stride / apart
        step = Position(x=here.x + round(east), y=here.y + round(north))
        if 0 < here.metres_to(step) <= speed:
            return step
    if not speed:
        return None
    # On a diagonal, the slowest can only go along one axis at a time.
    if abs(there.x - here.x) >= abs(there.y - here.y):
        return here.but(x=here.x + (1 if there.x > here.x else -1))
    return here.but(y=here.y + (1 if there.y > here.y else -1))
