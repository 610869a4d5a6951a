"""Parsed notation: terms joined by arithmetic. Each part knows its canonical text and its bounds."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from rollkeeper.rules.dice.notation.pool import Pool
from rollkeeper.rules.dice.notation.rolled import Roll, RolledPool
from rollkeeper.rules.dice.notation.rolling import roll_pool
from rollkeeper.rules.dice.source import Dice

OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class Chain(NamedTuple):
    """Terms of one precedence, worked from left to right. It is flat, so only parentheses add depth."""

    first: "Operand"
    rest: tuple[tuple[str, "Operand"], ...]


class Operand(NamedTuple):
    """A number, a pool or a chain, which may be negated and tagged."""

    body: int | Pool | Chain
    text: str
    lowest: int
    highest: int
    negated: bool = False
    tag: str | None = None


def bounds_of(lowest: int, highest: int, sign: str, operand: Operand) -> tuple[int, int]:
    """The bounds after one more operation. A divisor's own bounds must not take in 0."""
    ends = (operand.lowest, operand.highest)
    corners = [OPERATIONS[sign](left, right) for left in (lowest, highest) for right in ends]
    return min(corners), max(corners)


@dataclass(frozen=True, slots=True)
class Notation:
    """Notation that is safe to roll. `canonical` leaves out the label, and parses back to itself."""

    canonical: str
    label: str | None
    most_dice: int
    term: Operand

    @property
    def lowest(self) -> int:
        """No total is lower, though this one may be out of reach."""
        return self.term.lowest

    @property
    def highest(self) -> int:
        """No total is higher, though this one may be out of reach."""
        return self.term.highest

    def roll(self, dice: Dice) -> Roll:
        pools: list[RolledPool] = []
        total = _total(self.term, dice, pools)
        effects = [pool.effects for pool in pools if pool.effects is not None]
        return Roll(
            notation=self.canonical,
            label=self.label,
            total=total,
            effects=sum(effects) if effects else None,
            pools=tuple(pools),
        )


def _total(term: Operand, dice: Dice, pools: list[RolledPool]) -> int:
    body = term.body
    if isinstance(body, int):
        total = body
    elif isinstance(body, Pool):
        pools.append(roll_pool(body, term.tag, dice))
        total = pools[-1].total
    else:
        total = _total(body.first, dice, pools)
        for sign, operand in body.rest:
            total = OPERATIONS[sign](total, _total(operand, dice, pools))
    return -total if term.negated else total
