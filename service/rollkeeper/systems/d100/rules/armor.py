"""Armor takes damage in its wearer's place, wears out, and is repaired."""

from typing import Literal

from rollkeeper.base.model import Model, Name, PositivePoints, Text, ThingName
from rollkeeper.base.names import find
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import health
from rollkeeper.rules.engine.command import Override
from rollkeeper.rules.engine.event import GlimpsedByName
from rollkeeper.rules.engine.play import Play
from rollkeeper.systems.d100.rules.fight import Fight
from rollkeeper.systems.d100.rules.sheet import Armor


class RepairArmor(Override):
    """Repair a combatant's armor, never above what it started with."""

    key = "repairArmor"

    target: Name
    """Whose."""
    armor: ThingName | None = None
    """Which piece. Without this, each in listed order."""
    amount: PositivePoints | None = None
    """The durability to restore in all. Without this, all that is lost."""


class Dent(Model):
    """What one piece of armor did with a hit."""

    name: Text
    """The piece."""
    absorbed: int
    """The damage that it shrugged off."""
    worn: int
    """The durability that it lost."""
    durability: int
    """What it has now."""


class ArmorStruck(GlimpsedByName):
    """A combatant's armor took damage in their place."""

    type: Literal["armorStruck"] = "armorStruck"
    name: str
    """Whose."""
    dents: tuple[Dent, ...]
    """Each piece that took some, in order."""

    def apply(self, game: Fight) -> Fight:
        return _with_durability(game, self.name, {dent.name: dent.durability for dent in self.dents})


class ArmorRepaired(GlimpsedByName):
    """A piece of armor regained durability."""

    type: Literal["armorRepaired"] = "armorRepaired"
    name: str
    """Whose."""
    piece: Text
    """The piece."""
    amount: int
    """The durability that it regained."""
    durability: int
    """What it has now."""

    def apply(self, game: Fight) -> Fight:
        return _with_durability(game, self.name, {self.piece: self.durability})


def _with_durability(game: Fight, name: str, changed: dict[str, int]) -> Fight:
    armor = (p.but(durability=changed.get(p.name, p.durability)) for p in game[name].sheet.armor)
    return game.changing_sheet(name, armor=tuple(armor))


def soak(
    armor: tuple[Armor, ...], damage: int, absorbs: bool = True, wears: bool = True
) -> tuple[tuple[Dent, ...], int]:
    """What each working piece does with a hit, and the damage that gets through them all."""
    dents = []
    for piece in armor:
        if damage and piece.durability:
            absorbed = min(damage, piece.absorb) if absorbs else 0
            worn = min(damage - absorbed, piece.durability) if wears else 0
            damage -= absorbed + worn
            if absorbed or worn:
                left = piece.durability - worn
                dents.append(Dent(name=piece.name, absorbed=absorbed, worn=worn, durability=left))
    return tuple(dents), damage


def strike(play: Play[Fight], name: str, damage: int, absorbs: bool = True, wears: bool = True) -> int:
    """Put damage on a combatant's armor, and return what gets through."""
    dents, through = soak(play.game[name].sheet.armor, damage, absorbs, wears)
    if dents:
        play.record(ArmorStruck(name=name, dents=dents))
    return through


def repair(play: Play[Fight], name: str, pieces: tuple[Armor, ...], amount: int) -> None:
    for piece in pieces:
        if regained := min(amount, piece.wear):
            amount -= regained
            durability = piece.durability + regained
            play.record(ArmorRepaired(name=name, piece=piece.name, amount=regained, durability=durability))


def repair_armor(play: Play[Fight], command: RepairArmor) -> None:
    target = play.game.find(command.target, "target")
    health.require_present(target)
    pieces = target.sheet.armor
    if command.armor is not None:
        pieces = (find(pieces, command.armor, f"armor of {target.name}'s", "armor"),)
    if not (wear := sum(piece.wear for piece in pieces)):
        message = f"That would repair nothing of {target.name}'s. To improve armor, use `correct`."
        raise Refusal(Code.NOTHING_TO_DO, message)
    repair(play, target.name, pieces, command.amount or wear)
