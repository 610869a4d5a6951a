"""What a sheet carries, in any system: taking a thing off one sheet, and putting it on another."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import count as numbers
from typing import Any, TypeVar, get_origin

from rollkeeper.base import limits
from rollkeeper.base.model import Model, Text
from rollkeeper.base.names import fold, unknown
from rollkeeper.base.reading import models_in, read
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.slots import squash
from rollkeeper.rules.commands.roster import require_short
from rollkeeper.rules.state.game import Combatant, Sheet

C = TypeVar("C", bound=Combatant)

# The lists of things that a system's sheet may have. Whatever has a `count` stacks.
LISTS = ("weapons", "armor", "items", "ammo")
CAPS = "caps"


class Thing(Model):
    """Some of one thing."""

    name: Text
    """What it is called."""
    count: int
    """How many."""


@dataclass(frozen=True, slots=True)
class Lot:
    """A thing as its sheet holds it, with the field that it belongs in."""

    field: str
    thing: Any
    # The weapon that it is, if it is ammo such as grenades.
    weapon: Any = None

    @property
    def name(self) -> str:
        return called(self.thing)

    @property
    def count(self) -> int:
        return getattr(self.thing, "count", 1)

    @property
    def stacks(self) -> bool:
        return hasattr(self.thing, "count")

    @property
    def told(self) -> Thing:
        return Thing(name=self.name, count=self.count)

    def only(self, count: int) -> "Lot":
        return replace(self, thing=self.thing.but(count=count)) if self.stacks else self


def called(thing: Any) -> str:
    return str(thing.name or thing.kind)


def caps(count: int) -> Lot:
    return Lot(CAPS, Thing(name=CAPS, count=count))


@cache
def lists_of(sheet: type[Model]) -> tuple[str, ...]:
    """Someone else's system may mean a number by `armor`."""
    kinds = {name: field.annotation for name, field in sheet.model_fields.items()}
    return tuple(
        name
        for name in LISTS
        if get_origin(kinds.get(name)) is tuple
        and any("name" in m.model_fields for m in models_in(kinds[name]))
    )


def weapons_of(sheet: Sheet) -> tuple[Any, ...]:
    return tuple(vars(sheet)["weapons"]) if "weapons" in lists_of(type(sheet)) else ()


def carried(owner: Combatant) -> Iterator[Lot]:
    """All that could leave them, and the stacks that they have used up."""
    sheet = owner.sheet.as_written()
    for field in lists_of(type(sheet)):
        loose = filter(sheet.can_part_with, getattr(sheet, field))
        yield from (Lot(field, thing, sheet.weapon_that_is(thing)) for thing in loose)
    yield caps(sheet.caps or 0)


def matching(lots: list[Lot], typed: str) -> list[Lot]:
    """By name, or else by kind: "super stimpak" finds `superStimpak`."""
    return [lot for lot in lots if fold(lot.name) == fold(typed)] or [
        lot for lot in lots if lot.stacks and squash(getattr(lot.thing, "kind", "")) == squash(typed) != ""
    ]


def pick(owner: Combatant, typed: str, count: int) -> Lot:
    lots = list(carried(owner))
    if not (found := matching(lots, typed)):
        raise unknown(typed, [lot.name for lot in lots if lot.count], f"thing of {owner.name}'s", "item")
    most = max(found, key=lambda lot: lot.count)
    if most.count < count:
        raise Refusal(Code.NOT_ENOUGH, f"{owner.name} has {most.count} of {most.name}, not {count}.", "count")
    return next(lot for lot in found if lot.count >= count).only(count)


def without(owner: C, lot: Lot) -> C:
    sheet = owner.sheet.as_written()
    if lot.field == CAPS:
        return _carrying(owner, sheet.but(caps=(sheet.caps or 0) - lot.count or None))
    held = [replace(lot, thing=thing) for thing in getattr(sheet, lot.field)]
    place = next(n for n, own in enumerate(held) if own.only(lot.count) == lot and own.count >= lot.count)
    left = held[place].count - lot.count
    held[place : place + 1] = [held[place].only(left)] if left else []
    return _carrying(owner, sheet.but(**{lot.field: tuple(own.thing for own in held)}))


def holding(owner: C, *lots: Lot) -> C:
    """Refused unless the sheet can hold them, so that it would always open a new encounter."""
    sheet = owner.sheet.as_written()
    for lot in lots:
        if lot.field == CAPS:
            sheet = sheet.but(caps=(sheet.caps or 0) + lot.count)
        else:
            sheet = sheet.but(**{lot.field: added(lot.thing, getattr(sheet, lot.field))})
        if lot.weapon and not sheet.weapon_that_is(lot.thing):
            sheet = sheet.but(weapons=added(lot.weapon, vars(sheet)["weapons"]))
    read(type(sheet), sheet.as_json(), f"{owner.name}'s sheet")
    owner = _carrying(owner, sheet)
    require_short(owner.sheet)
    return owner


def _carrying(owner: C, sheet: Sheet) -> C:
    return owner.but(sheet=sheet).readied()


def added(thing: Any, held: tuple[Any, ...]) -> tuple[Any, ...]:
    """Like things stack. A second Pistol becomes Pistol 2, so that each can be told apart."""
    namesakes = [own for own in held if fold(called(own)) == fold(called(thing))]
    for own in namesakes if hasattr(thing, "count") else ():
        fits = own.count + thing.count <= getattr(thing, "largest_stack", limits.STACK)
        if fits and own.but(name=thing.name, count=thing.count) == thing:
            return tuple(
                other.but(count=own.count + thing.count) if other is own else other for other in held
            )
    if namesakes and thing.name:
        taken = {fold(called(own)) for own in held}
        names = (f"{thing.name[: limits.NAME - 4].rstrip()} {number}" for number in numbers(2))
        thing = thing.but(name=next(name for name in names if fold(name) not in taken))
    return (*held, thing)
