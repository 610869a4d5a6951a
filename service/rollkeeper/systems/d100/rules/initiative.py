"""Rolled initiative."""

from typing import Literal

from rollkeeper.rules.commands import turns
from rollkeeper.rules.engine.event import GlimpsedByName
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.situation import situation
from rollkeeper.rules.state.game import Status
from rollkeeper.rules.state.modifiers import Term, Working, bonuses, working
from rollkeeper.systems.d100.rules.fight import Fight, Fighter


class InitiativeRolled(GlimpsedByName):
    """A combatant rolled for their place in the order."""

    type: Literal["initiativeRolled"] = "initiativeRolled"
    initiative_roll: Working
    """A d100, the higher of DEX and WIS, and bonuses."""

    def apply(self, game: Fight) -> Fight:
        return game.changing(self.name, initiative=self.initiative_roll.total, rolled_in=game.fight)


def start(play: Play[Fight], initiator: str | None) -> None:
    """The dice set the order, whoever began the fight. The down roll too, as first aid may wake them."""
    names = [f.name for f in play.game.combatants if f.status not in (Status.DEAD, Status.OUT)]
    for name in names:
        _roll(play, play.game[name])
    play.record(turns.OrderSet(order=tuple(sorted(names, key=lambda name: _rank(play.game[name])))))
    play.record(turns.RoundStarted(round=1))


def place(play: Play[Fight], name: str) -> None:
    # Undo keeps a revealed combatant but not their place, and must not roll for it again.
    if play.game[name].rolled_in != play.game.fight:
        _roll(play, play.game[name])
    game = play.game
    rank = _rank(game[name])
    ahead = next((n for n, other in enumerate(game.order) if _rank(game[other]) > rank), len(game.order))
    behind = game.order[ahead:]
    gone_by = game.turn in behind if game.turn else any(other in game.acted for other in behind)
    play.record(turns.Placed(name=name, place=ahead + 1, waits=gone_by))


def _roll(play: Play[Fight], fighter: Fighter) -> None:
    perks = situation(play.game, fighter)
    stat = max(map(perks.attribute, ("dex", "wis")), key=lambda terms: working(*terms).total)
    d100 = Term(code="d100", value=play.roll(100, fighter.name))
    initiative = working(d100, *perks.extend("initiative", *stat, *bonuses(fighter.modifiers, "initiative")))
    play.record(InitiativeRolled(name=fighter.name, initiative_roll=initiative))


def _rank(fighter: Fighter) -> tuple[int, int, int]:
    """Lowest first. Ties go to the higher DEX, then to whoever joined first."""
    return -fighter.initiative, -fighter.sheet.dex, fighter.id
