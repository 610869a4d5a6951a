"""What a system works out about one attack."""

from dataclasses import dataclass
from fractions import Fraction

import icepool

from rollkeeper.base.model import Model
from rollkeeper.rules.perks.situation import Situation
from rollkeeper.rules.state.game import Combatant


class Omission(Model):
    """Something that bears on an attack, and that its odds leave out."""

    code: str
    """What it is, such as `burst`."""
    text: str
    """The same in a sentence."""


@dataclass(frozen=True, kw_only=True)
class Prospect:
    actor: str
    target: str
    weapon: str
    hit: Fraction
    critical: Fraction
    drop: Fraction
    damage: icepool.Die[int]
    left_out: tuple[Omission, ...] = ()


def chance_to_drop(target: Combatant, damage: icepool.Die[int]) -> Fraction:
    return damage.probability(">=", target.hp) if target.active else Fraction(0)


def triggers_left_out(perks: Situation, *moments: str) -> tuple[Omission, ...]:
    """The perks that these moments could set off, whatever their conditions."""
    sources = (ranked.source for ranked in perks.waiting_for(*moments))
    return tuple(
        Omission(code="perk", text=f"What {source} sets off is not counted.")
        for source in dict.fromkeys(sources)
    )
