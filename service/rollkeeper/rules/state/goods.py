"""What any system's things may say of themselves: a price, a weight, and being part of a body."""

import re
from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator, Field

from rollkeeper.base.model import NO_COMBATANT, Points
from rollkeeper.base.names import fold
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.state.game import Sheet

_WEIGHT = re.compile(r"[0-9]{1,5}(\.[0-9]{1,3})?|\.[0-9]{1,3}")
_BODY_PARTS = re.compile(
    r"(?:.* )?(?:claw|bite|fang|talon|sting|stinger|pincer|tusk|tail|tentacle|mandible|beak|jaw|spit|slam)s?"
    r"|(?:.* )?(?:teeth|horns|hooves|breath|headbutt|proboscis)|fists|unarmed(?: .*)?"
)


def weight_in(text: str) -> str | None:
    """A weight is kept as text, because a ledger holds no fractions."""
    return f"{Decimal(text).normalize():f}" if _WEIGHT.fullmatch(text) else None


def _as_decimal(given: object) -> str:
    if (weight := weight_in(str(given).strip() if isinstance(given, str | int | float) else "")) is None:
        raise ValueError("should be a number under 100000 with at most three decimals, such as 0.5")
    return weight


_Decimal = Annotated[str, BeforeValidator(_as_decimal, str | float), NO_COMBATANT]

Price = Annotated[Points | None, needs("trading"), ADDED]
Weight = Annotated[_Decimal | None, needs("trading"), ADDED]
# Unlike other added flags, it keeps a false, which overrules its weapon's name.
Natural = Annotated[bool | None, needs("natural_weapons"), Field(exclude_if=lambda value: value is None)]


def with_natural_weapons(sheet: Sheet) -> Sheet:
    """Stat blocks seldom say that claws are part of the creature, so their names are taken to."""
    weapons = getattr(sheet, "weapons", None)
    if not isinstance(weapons, tuple):
        return sheet
    unsaid = [w for w in weapons if getattr(w, "natural", False) is None and sheet.can_part_with(w)]
    natural = {weapon.name for weapon in unsaid if _BODY_PARTS.fullmatch(fold(weapon.name))}
    return sheet.but(
        weapons=tuple(w.but(natural=True) if natural and w.name in natural else w for w in weapons)
    )
