"""Luck comes back when the GM says so: at a new quest, or a milestone."""

from typing import Literal

from rollkeeper.base.model import Name
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Event, Glimpsed
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party.members import one_or_all, party_of
from rollkeeper.systems.fallout2d20.rules.fight import Fight


class RefillLuck(Command):
    """Give back all spent Luck points."""

    key = "refillLuck"
    needs = "party"

    name: Name | None = None
    """Whose. Without this, every player character's."""


class LuckRefilled(Event):
    """A combatant has all their Luck points again."""

    needs = "party"

    type: Literal["luckRefilled"] = "luckRefilled"
    name: str
    """Who."""
    left: int
    """How many they have now."""

    def apply(self, game: Fight) -> Fight:
        return game.changing_sheet(self.name, luck_points=None)

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.name)


def refill_luck(play: Play[Fight], command: RefillLuck) -> None:
    chosen = one_or_all(play, command.name, "name") if command.name else party_of(play.game)
    if not (spent := [fighter for fighter in chosen if fighter.luck_points < fighter.most_luck]):
        raise Refusal(Code.NOTHING_TO_DO, "There is no spent Luck to give back.")
    for fighter in spent:
        play.record(LuckRefilled(name=fighter.name, left=fighter.most_luck))
