"""Apparel, and the DR that follows from what is worn."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Self

from pydantic import model_validator

from rollkeeper.base import limits
from rollkeeper.base.model import SHORT_LIST, Count, Label, Model, Name, Positive, Signed
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.state.goods import Price, Weight
from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS, Anatomy, Location
from rollkeeper.systems.fallout2d20.rules.character.power_armor import ArmorPiece
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType

Locations = Annotated[tuple[Location, ...], SHORT_LIST]


class Resistance(Model):
    """Damage resistance from one source. Rows add up."""

    locations: Locations | None = None
    """What it covers. Without this, everywhere."""
    physical: Count = 0
    """Physical DR."""
    energy: Count = 0
    """Energy DR."""
    radiation: Count = 0
    """Radiation DR."""
    poison: Count = 0
    """Poison DR."""
    of_apparel: Annotated[bool, needs("apparel"), ADDED] = False
    """Whether it is what the sheet's `apparel` comes to. Such rows are worked out afresh, never written."""


Resistances = Annotated[tuple[Resistance, ...], SHORT_LIST]


def dr_in(rows: Iterable[Resistance], kind: DamageType, location: Location) -> int:
    return sum(getattr(row, kind) for row in rows if not row.locations or location in row.locations)


def with_loss(
    rows: tuple[Resistance, ...], kind: DamageType, location: Location, amount: int
) -> tuple[Resistance, ...]:
    old = next((row for row in rows if row.locations == (location,)), Resistance(locations=(location,)))
    new = old.but(**{kind.value: min(limits.COUNT, getattr(old, kind) + amount)})
    return (*(row for row in rows if row is not old), new)[-limits.LIST_ITEMS :]


class Layer(StrEnum):
    """How apparel is worn. Clothing goes under armor, and an outfit in place of both."""

    CLOTHING = "clothing"
    OUTFIT = "outfit"
    ARMOR = "armor"
    HEADGEAR = "headgear"
    FRAME = "frame"
    POWER_ARMOR = "powerArmor"
    PLATING = "plating"
    ROBOT_ARMOR = "robotArmor"


ROBOT_LAYERS = (Layer.PLATING, Layer.ROBOT_ARMOR)
_OUTER = {Layer.OUTFIT, Layer.ARMOR, Layer.HEADGEAR, Layer.POWER_ARMOR}
# The best piece of each group counts, and the groups add up. Power armor counts by its own rules.
_GROUPS = ({Layer.CLOTHING, Layer.OUTFIT, Layer.ARMOR, Layer.HEADGEAR}, {Layer.PLATING}, {Layer.ROBOT_ARMOR})
_BELOW_THE_HEAD = LOCATIONS[Anatomy.HUMANOID][1:]
_USUALLY_COVERED = {
    Layer.CLOTHING: _BELOW_THE_HEAD,
    Layer.OUTFIT: _BELOW_THE_HEAD,
    Layer.HEADGEAR: (Location.HEAD,),
    Layer.FRAME: (),
}


class Apparel(Model):
    """Something to wear, which gives DR while it is worn."""

    name: Name
    """What it is called."""
    layer: Layer
    """How it is worn."""
    locations: Locations | None = None
    """What it covers. By default headgear covers the head, clothing and outfits the rest, and others all."""
    physical: Count = 0
    """Physical DR."""
    energy: Count = 0
    """Energy DR."""
    radiation: Count = 0
    """Radiation DR."""
    poison: Count = 0
    """Poison DR."""
    worn: bool = False
    """Whether it is worn, and not only carried."""
    hp: Count | None = None
    """For a piece of power armor: the damage that it can still take, if not `maxHp`."""
    max_hp: Positive | None = None
    """For a piece of power armor: how far it can be repaired."""
    unpowered: bool = False
    """For a frame: whether it has no power."""
    carry: Signed = 0
    """The pounds that it adds to what its wearer can carry."""
    dr_lost: Resistances = ()
    """The DR that Breaking has destroyed."""
    price: Price = None
    """What it is worth, in caps."""
    weight: Weight = None
    """What it weighs, in pounds."""
    note: Label | None = None
    """Anything else that it does, which is left to the GM."""

    @model_validator(mode="after")
    def _is_one_piece(self) -> Self:
        if self.layer is Layer.POWER_ARMOR and len(self.locations or ()) != 1:
            raise ValueError("is a piece of power armor, so it needs exactly one location")
        return self

    @property
    def covers(self) -> tuple[Location, ...]:
        return _USUALLY_COVERED.get(self.layer, tuple(Location)) if self.locations is None else self.locations

    @property
    def is_a_worn_plate(self) -> bool:
        return self.worn and self.layer is Layer.POWER_ARMOR

    @property
    def plate(self) -> ArmorPiece:
        (location,) = self.covers
        dr = {kind.value: self.dr(kind, location) for kind in DamageType if kind is not DamageType.POISON}
        hp = (self.max_hp or 0) if self.hp is None else self.hp
        return ArmorPiece(location=location, hp=hp, max_hp=self.max_hp, **dr)

    def dr(self, kind: DamageType, location: Location) -> int:
        whole: int = getattr(self, kind) if location in self.covers else 0
        return max(0, whole - dr_in(self.dr_lost, kind, location))

    def clashes_with(self, other: "Apparel") -> bool:
        layers = {self.layer, other.layer}
        alike = len(layers) == 1 or layers <= _OUTER or layers == {Layer.OUTFIT, Layer.CLOTHING}
        return layers == {Layer.FRAME} or (alike and not set(self.covers).isdisjoint(other.covers))


def counting(apparel: Sequence[Apparel], kind: DamageType, location: Location) -> list[Apparel]:
    """The worn pieces whose DR counts there."""
    groups = ([piece for piece in apparel if piece.worn and piece.layer in group] for group in _GROUPS)
    return [max(group, key=lambda piece: piece.dr(kind, location)) for group in groups if group]


@lru_cache(maxsize=256)
def worn_dr(apparel: tuple[Apparel, ...], anatomy: Anatomy) -> tuple[Resistance, ...]:
    """One row for the locations that are alike. Every change to what a sheet carries asks for it again."""
    alike: dict[tuple[int, ...], list[Location]] = {}
    for place in LOCATIONS[anatomy]:
        each = (sum(piece.dr(kind, place) for piece in counting(apparel, kind, place)) for kind in DamageType)
        if any(values := tuple(min(limits.COUNT, value) for value in each)):
            alike.setdefault(values, []).append(place)
    return tuple(
        Resistance(
            locations=None if len(places) == len(LOCATIONS[anatomy]) else tuple(places),
            of_apparel=True,
            **{kind.value: value for kind, value in zip(DamageType, values, strict=True)},
        )
        for values, places in alike.items()
    )
