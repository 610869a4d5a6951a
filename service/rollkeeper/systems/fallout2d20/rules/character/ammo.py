"""Ammo of one kind, which all the weapons that take it share."""

from typing import Annotated, ClassVar

from rollkeeper.base.model import Model, Name, Points, Positive
from rollkeeper.base.names import lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.state.goods import Price, Weight
from rollkeeper.systems.fallout2d20.rules.character.weapons import Weapon


class Ammo(Model):
    """Ammo of one kind."""

    # It never splits into two stacks, of which a weapon would find only one.
    largest_stack: ClassVar[int] = 2**31

    name: Name
    """Its kind, such as `10mm`."""
    count: Points
    """The shots left."""
    price: Price = None
    """What one shot is worth, in caps."""
    weight: Weight = None
    """What one shot weighs, in pounds."""
    pack: Annotated[Positive | None, needs("trading"), ADDED] = None
    """How many shots that price and weight are for, if not one."""


def loaded(weapons: tuple[Weapon, ...], ammo: tuple[Ammo, ...]) -> dict[str, object]:
    """A sheet's `weapons` and `ammo`, with each weapon showing all the shots of its kind."""
    for weapon in sorted(weapons, key=lambda weapon: weapon.ammo is None):
        if weapon.ammo_kind is None:
            continue
        if (stock := lookup(ammo, weapon.ammo_kind)) is None:
            ammo = (*ammo, Ammo(name=weapon.ammo_kind, count=weapon.ammo or 0))
        elif weapon.ammo not in (None, stock.count):
            message = (
                f"{weapon.name} shares the {stock.name}, so it cannot have another number of shots. "
                "Leave out its `ammo`, and count them in the sheet's `ammo`."
            )
            raise Refusal(Code.INVALID_INPUT, message, "sheet.weapons")
    stocks = ((weapon, lookup(ammo, weapon.ammo_kind or "")) for weapon in weapons)
    return {"weapons": tuple(w.but(ammo=stock.count) if stock else w for w, stock in stocks), "ammo": ammo}
