"""Clearing the fallen away between fights, so that an encounter can last a campaign."""

from typing import Any, Literal

from rollkeeper.base.model import Name
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.effects import EffectEnded
from rollkeeper.rules.commands.seats import SeatAssigned
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.game import Game, Phase, Status


class Dismiss(Command):
    """Between fights, let someone leave the encounter with all that they carry, and free their name."""

    key = "dismiss"
    needs = "party"
    reveals_no_sheet = True

    name: Name | None = None
    """Who. Without this, every NPC who is dead or out."""


class Dismissed(OpenEvent):
    """Combatants left the encounter."""

    needs = "party"

    type: Literal["dismissed"] = "dismissed"
    names: tuple[str, ...]
    """Who."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.without(self.names)


def dismiss(play: Play[Any], command: Dismiss) -> None:
    game = play.game
    if game.phase is Phase.FIGHTING:
        raise Refusal(Code.WRONG_PHASE, "Dismissing waits until the fight is over. Use `remove` for now.")
    fallen = tuple(c.name for c in game.combatants if c.npc and c.status in (Status.DEAD, Status.OUT))
    names = (game.find(command.name, "name").name,) if command.name else fallen
    if not names:
        raise Refusal(Code.NOTHING_TO_DO, "No NPC is dead or out. Name whom to dismiss.")
    play.record(Dismissed(names=names))
    for combatant in play.game.combatants:
        for effect in combatant.effects:
            if effect.countdown and effect.countdown.turns_of in names:
                play.record(EffectEnded(target=combatant.name, effect_name=effect.name))
    # Or the seat would play whoever next took the name.
    for seat in play.register.seats:
        if (kept := tuple(name for name in seat.combatants if name not in names)) != seat.combatants:
            play.record(SeatAssigned(seat=seat.name, combatants=kept))
