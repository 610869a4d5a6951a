from dataclasses import dataclass
from typing import Annotated, Literal

from rollkeeper.base.model import Count, Name
from rollkeeper.rules.commands import health, turns
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.ruleset import Ruleset, lazy
from rollkeeper.rules.engine.switches import ADDED, SHARED_V2, needs
from rollkeeper.rules.secrecy import views
from rollkeeper.rules.state import game


@dataclass(frozen=True)
class Switches:
    boots: bool


class Sheet(game.Sheet):
    """A puller."""

    grip: Count
    """Their hit points."""
    boots: Annotated[bool, needs("boots"), ADDED] = False
    """Whether they wear any."""


class Puller(game.Combatant):
    sheet: Sheet

    @property
    def max_hp(self):
        return self.sheet.grip


class CombatantView(views.CombatantView):
    """Someone on the rope."""

    sheet: Sheet | None = None
    """Their sheet."""

    @classmethod
    def details(cls, game, combatant):
        return {"sheet": combatant.sheet}


class StateView(views.StateView):
    """The rope as it lies."""

    combatants: tuple[CombatantView, ...]
    """Everyone on it."""


class Pull(ActorCommand):
    """Pull, which takes the turn."""

    key = "pull"

    target: Name
    """Against whom."""


class DigIn(ActorCommand):
    """Stand fast, which takes the turn."""

    key = "digIn"
    needs = "boots"


class Pulled(Event):
    """Someone pulled."""

    type: Literal["pulled"] = "pulled"
    actor: str
    """Who."""
    margin: str
    """By how much, in words. In Nukaloha this name is a number's."""


def pull(play, command):
    actor, target = turns.acting(play.game, command.actor), play.game.find(command.target)
    face = play.roll(6, actor.name)
    play.record(Pulled(actor=actor.name, margin="a yard" if face > 3 else "an inch"))
    health.hurt(play, target.name, face)
    turns.finish_turn(play)


def start(play, _):
    play.record(turns.OrderSet(order=tuple(puller.name for puller in play.game.combatants)))


TUG = Ruleset(
    name="tug",
    title="Tug of war",
    prefix="Tug",
    package="tug",
    shared_switches=SHARED_V2,
    switches=Switches(boots=False),
    sheet=Sheet,
    options=game.Options,
    combatant=Puller,
    game=game.Game[Puller],
    combatant_view=CombatantView,
    state_view=StateView,
    stats=(),
    commands={Pull: pull, DigIn: turns.end_turn},
    events=(Pulled,),
    start=start,
    words=lazy("tug.words"),
)
