"""What a system works out about one attack."""

from dataclasses import dataclass
from fractions import Fraction

import icepool

from rollkeeper.base.model import Model
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.state.game import Combatant
from rollkeeper.views.odds.distribution import Chance, chance_of


class Omission(Model):
    """Something that bears on an attack, and that its odds leave out."""

    code: str
    """What it is, such as `burst`."""
    text: str
    """The same in a sentence."""


class PartialOdds(Model):
    """What can be told of an attack whose full odds cannot."""

    hit: Chance | None = None
    """The exact chance that it hits, if that can be told."""
    critical: Chance | None = None
    """The exact chance of a critical hit, out of all attempts, if that can be told."""
    reason: str
    """Why there are no other figures, in a sentence or two."""


class Inexact(Refusal):
    """Some of an attack's figures cannot be worked out exactly, and none is ever estimated."""

    odds: PartialOdds

    @classmethod
    def because(cls, reason: str, hit: Fraction | None = None, critical: Fraction | None = None) -> "Inexact":
        known = {"hit": hit, "critical": critical}
        chances = {name: chance_of(chance) for name, chance in known.items() if chance is not None}
        told = "".join(f" The {name} chance is {c.percent:.2f}%." for name, c in chances.items())
        refusal = cls(Code.LIMIT_EXCEEDED, reason + told)
        refusal.odds = PartialOdds(reason=reason, **chances)
        return refusal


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
