"""Ammo, for the tables and the weapons that count it."""

from collections.abc import Iterable
from typing import Literal

from rollkeeper.base.model import Text
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.perk import Perk
from rollkeeper.rules.perks.using import used_in
from rollkeeper.systems.d100.rules.fight import Fight
from rollkeeper.systems.d100.rules.sheet import Weapon


class AmmoSpent(Event):
    """An attack used ammo."""

    needs = "ammo"

    type: Literal["ammoSpent"] = "ammoSpent"
    name: str
    """Whose."""
    weapon: Text
    """From which weapon."""
    left: int
    """What it still has."""

    def apply(self, game: Fight) -> Fight:
        held = game[self.name].sheet.weapons
        weapons = (weapon.but(ammo=self.left) if weapon.name == self.weapon else weapon for weapon in held)
        return game.changing_sheet(self.name, weapons=tuple(weapons))


def _shots(use: Iterable[Perk]) -> int:
    return 1 + sum(perk.cost.ammo for perk in use if perk.cost)


def require(game: Fight, name: str, weapon: Weapon, use: Iterable[Perk]) -> None:
    left, shots = game.ammo_in(weapon), _shots(use)
    if left is None and shots > 1:
        raise Refusal(Code.NOT_ENOUGH, f"{name}'s {weapon.name} has no `ammo` to pay for a perk with.", "use")
    if left is not None and left < shots:
        message = f"That takes {shots} ammo, and {name}'s {weapon.name} has {left}."
        raise Refusal(Code.NOT_ENOUGH, message, "use" if left else "weapon")


def spend(play: Play[Fight], name: str, weapon: Weapon, use: Iterable[Perk]) -> None:
    """One for the attack, and the cost of each perk that took effect."""
    if (left := play.game.ammo_in(weapon)) is not None:
        shots = _shots(perk for perk in use if perk.name in used_in(play, name))
        play.record(AmmoSpent(name=name, weapon=weapon.name, left=left - shots))
