"""What a sheet carries, in any system: taking a thing off one sheet, and putting it on another."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from itertools import count as numbers
from typing import TYPE_CHECKING, Any, TypeVar, get_origin

from rollkeeper.base import limits
from rollkeeper.base.model import Model, Text
from rollkeeper.base.names import fold, unknown
from rollkeeper.base.reading import models_in, read
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.slots import slots, squash
from rollkeeper.rules.commands.roster import require_short
from rollkeeper.rules.state.game import Combatant, Sheet

if TYPE_CHECKING:
    from rollkeeper.rules.engine.ruleset import Ruleset

C = TypeVar("C", bound=Combatant)

# The lists of things that a system's sheet may have. Whatever has a `count` stacks.
APPAREL = "apparel"
LISTS = ("weapons", "armor", APPAREL, "items", "ammo")
CAPS = "caps"
# Two stacks that differ only in these are one.
_DESCRIPTIVE = ("price", "weight", "pack", "note")
_COUNTED = re.compile(r"(.+?) [x×] ?([1-9][0-9]{0,15})")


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

    @property
    def pack(self) -> int:
        """How many its price and its weight are for."""
        return getattr(self.thing, "pack", None) or 1

    @property
    def price(self) -> int | None:
        """Of all of it, rounded up."""
        each = 1 if self.field == CAPS else getattr(self.weapon or self.thing, "price", None)
        return None if each is None else -(-each * self.count // self.pack)

    @property
    def weight(self) -> Decimal:
        return Decimal(getattr(self.weapon or self.thing, "weight", None) or 0) * self.count / self.pack

    def only(self, count: int) -> "Lot":
        return replace(self, thing=self.thing.but(count=count)) if self.stacks else self


def called(thing: Any) -> str:
    return str(thing.name or thing.kind)


def told(lots: Iterable[Lot]) -> tuple[Thing, ...]:
    counts = Counter[str]()
    for lot in lots:
        counts[lot.name] += lot.count
    return tuple(Thing(name=name, count=count) for name, count in counts.items())


def name_and_count(typed: str) -> tuple[str, int | None]:
    """Of `Stimpak x2`."""
    counted = _COUNTED.fullmatch(typed)
    return (counted[1], int(counted[2])) if counted else (typed, None)


def several(lot: Lot, count: int | None, field: str) -> list[Lot]:
    """That many of a new thing: one stack, or so many copies. With no count, it is as it was described."""
    if count is None:
        return [lot]
    if lot.stacks:
        return [lot.only(count)] if count else []
    if count > limits.LIST_ITEMS:
        raise Refusal(Code.LIMIT_EXCEEDED, f"A sheet is limited to {limits.LIST_ITEMS} {lot.field}.", field)
    return [lot] * count


def loose(thing: Any) -> Any:
    """As it is once it leaves its owner."""
    return thing.but(worn=False) if getattr(thing, "worn", False) else thing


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


def lists_in(ruleset: "Ruleset") -> list[str]:
    """Those that this version has."""
    return [field for field in lists_of(ruleset.sheet) if field in slots(ruleset.sheet, ruleset.has)]


def weapons_of(sheet: Sheet) -> tuple[Any, ...]:
    return tuple(vars(sheet)["weapons"]) if "weapons" in lists_of(type(sheet)) else ()


def carried(owner: Combatant) -> Iterator[Lot]:
    """All that could leave them, and the stacks that they have used up."""
    sheet = owner.sheet.as_written()
    for field in lists_of(type(sheet)):
        own = filter(sheet.can_part_with, getattr(sheet, field))
        yield from (Lot(field, loose(thing), sheet.weapon_that_is(thing)) for thing in own)
    yield caps(sheet.caps or 0)


def matching(lots: list[Lot], typed: str) -> list[Lot]:
    """By name, or else by kind: "super stimpak" finds `superStimpak`."""
    return [lot for lot in lots if fold(lot.name) == fold(typed)] or [
        lot for lot in lots if lot.stacks and squash(getattr(lot.thing, "kind", "")) == squash(typed) != ""
    ]


def pick(owner: Combatant, typed: str, count: int, field: str | None = None) -> Lot:
    lots = list(carried(owner))
    if not (found := matching(lots, typed)):
        raise unknown(
            typed, [lot.name for lot in lots if lot.count], f"thing of {owner.name}'s", field or "item"
        )
    most = max(found, key=lambda lot: lot.count)
    if most.count < count:
        raise Refusal(
            Code.NOT_ENOUGH,
            f"{owner.name} has {most.count} {'of ' * (most.field != CAPS)}{most.name}, not {count}.",
            field or "count",
        )
    return next(lot for lot in found if lot.count >= count).only(count)


def without(owner: C, lot: Lot) -> C:
    sheet = owner.sheet.as_written()
    if lot.field == CAPS:
        return _carrying(owner, sheet.but(caps=(sheet.caps or 0) - lot.count or None))
    held = [replace(lot, thing=thing) for thing in getattr(sheet, lot.field)]
    place = next(
        n
        for n, own in enumerate(held)
        if loose(own.only(lot.count).thing) == lot.thing and own.count >= lot.count
    )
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
            held = added(loose(lot.thing), getattr(sheet, lot.field))
            if len(held) > limits.LIST_ITEMS:
                message = f"{owner.name}'s sheet is at the limit of {limits.LIST_ITEMS} items in {lot.field}."
                raise Refusal(Code.LIMIT_EXCEEDED, message)
            sheet = sheet.but(**{lot.field: held})
            sheet = sheet.wearing(held[-1].name, on=True) if getattr(lot.thing, "worn", False) else sheet
        if lot.weapon and not sheet.weapon_that_is(lot.thing):
            sheet = sheet.but(weapons=added(lot.weapon, vars(sheet)["weapons"]))
    read(type(sheet), sheet.as_json(), f"{owner.name}'s sheet")
    owner = _carrying(owner, sheet)
    require_short(owner.sheet)
    return owner


def _carrying(owner: C, sheet: Sheet) -> C:
    return owner.but(sheet=sheet).readied()


def _description(thing: Any) -> dict[str, object]:
    return {key: value for key in _DESCRIPTIVE if (value := getattr(thing, key, None)) is not None}


def alike(own: Any, thing: Any) -> bool:
    """Whether two namesakes can be one stack."""
    same = {key: getattr(thing, key) for key in ("name", "count", *_DESCRIPTIVE) if key in vars(thing)}
    return bool(own.but(**same) == thing)


def added(thing: Any, held: tuple[Any, ...]) -> tuple[Any, ...]:
    """Like things stack. A second Pistol becomes Pistol 2, so that each can be told apart."""
    namesakes = [own for own in held if fold(called(own)) == fold(called(thing))]
    for own in namesakes if hasattr(thing, "count") else ():
        fits = own.count + thing.count <= getattr(thing, "largest_stack", limits.STACK)
        if fits and alike(own, thing):
            stack = own.but(count=own.count + thing.count, **{} if _description(own) else _description(thing))
            return tuple(stack if other is own else other for other in held)
    if namesakes and thing.name:
        taken = {fold(called(own)) for own in held}
        names = (f"{thing.name[: limits.NAME - 4].rstrip()} {number}" for number in numbers(2))
        thing = thing.but(name=next(name for name in names if fold(name) not in taken))
    return (*held, thing)
