"""What the odds of some notation would cost, worked out from its shape before any of the work is done.

A step is one multiplication and addition of small numbers. The other figures are multiples of it, set by
timing. Each estimate follows the loops of the function that it names, and errs on the high side.
"""

from math import log2, log10
from typing import NamedTuple

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.dice.notation import Notation
from rollkeeper.rules.dice.notation.expression import Operand, bounds_of
from rollkeeper.rules.dice.notation.pool import REPEATS, Pool
from rollkeeper.views.odds.weights import from_nearer_end

_STEPS_A_FACE = 8
_STEPS_A_CHOICE = 40
_STEPS_TO_BUILD_A_VALUE = 12
_STEPS_TO_PUBLISH_A_VALUE = 70


class Cost(NamedTuple):
    steps: float
    values: int
    """The most totals that can come up."""
    bits: float
    """The size of the common denominator."""


def check_cost(notation: Notation) -> None:
    cost = cost_of(notation)
    digits = cost.bits * log10(2)
    if cost.values > limits.ODDS_VALUES:
        problem = f"could list {cost.values:,} totals, and the limit is {limits.ODDS_VALUES:,}"
    elif digits > limits.ODDS_DIGITS:
        problem = f"could need numbers of {digits:,.0f} digits, and the limit is {limits.ODDS_DIGITS:,}"
    elif (length := 2 * digits * cost.values) > limits.ODDS_ANSWER_DIGITS:
        problem = f"could run to {length:,.0f} digits, and the limit is {limits.ODDS_ANSWER_DIGITS:,}"
    elif cost.steps > limits.ODDS_STEPS:
        problem = f"could take {cost.steps:,.0f} steps, and the limit is {limits.ODDS_STEPS:,}"
    else:
        return
    raise Refusal(
        Code.LIMIT_EXCEEDED,
        f"The exact odds {problem}. Ask about fewer or smaller dice, or fewer that explode.",
    )


def cost_of(notation: Notation) -> Cost:
    steps, values, bits = _term(notation.term)
    # Reducing a fraction and writing out its two halves each take about as long as a multiplication or two.
    return Cost(steps + values * (_STEPS_TO_PUBLISH_A_VALUE + 6 * _product(bits, bits)), values, bits)


def _product(bits: float, other_bits: float) -> float:
    """The steps in multiplying two numbers of these sizes."""
    return 1 + (bits + other_bits) / 2_000 + bits * other_bits / 100_000


def _term(term: Operand) -> Cost:
    body = term.body
    if isinstance(body, int):
        steps, values, bits = 0.0, 1, 0.0
    elif isinstance(body, Pool):
        steps, values, bits = _pool(body)
    else:
        steps, values, bits = _term(body.first)
        lowest, highest = body.first.lowest, body.first.highest
        for sign, operand in body.rest:
            other = _term(operand)
            pairs = values * other.values
            lowest, highest = bounds_of(lowest, highest, sign, operand)
            values = min(pairs, highest - lowest + 1)
            steps += other.steps + pairs * (1 + _product(bits, other.bits)) + values * _STEPS_TO_BUILD_A_VALUE
            bits += other.bits
    return Cost(steps + values * _STEPS_TO_BUILD_A_VALUE * (1 + term.negated), values, bits)


def _pool(pool: Pool) -> Cost:
    if pool.size == 0:
        return Cost(0, 1, 0)
    bits = pool.most_dice * log2(pool.sides)
    lowest, highest = pool.bounds
    values = highest - lowest + 1
    faces = pool.sides * (1 + REPEATS if pool.explodes or pool.compounds else 1)
    steps = faces * _STEPS_A_FACE + pool.most_rerolls * _STEPS_A_CHOICE
    alone = pool._replace(size=1, picks=())
    if pool.explodes and pool.picks:
        return Cost(steps + _kept_after_exploding(pool, bits), values, bits)
    if pool.picks:
        places = from_nearer_end(pool.kept(pool.size), pool.size)
        return Cost(steps + _total_kept(faces, _spread(alone), places, bits, pool.size), values, bits)
    if pool.size == 1:
        return Cost(steps, min(values, faces), bits)
    return Cost(steps + _total_of(min(faces, _spread(alone) + 1), values, bits, pool.size), values, bits)


def _spread(pool: Pool) -> int:
    lowest, highest = pool.bounds
    return highest - lowest


def _total_of(faces: int, totals: int, bits: float, size: int) -> float:
    # On average a die's weights, and the total's, have half the bits of their denominators.
    return totals * (_STEPS_A_FACE + (faces + 2) * (0.3 + _product(bits / size, bits / 2)))


def _total_kept(faces: int, spread: int, places: range, bits: float, size: int) -> float:
    """`places` are counted from the nearer end."""
    steps = 0.0
    for placed in range(places.stop if places else 0):
        # The totals so far spread as the faces go by, so on average they are half way there.
        totals = 1 + max(placed - places.start, 0) * spread / 2
        choice = (
            _STEPS_A_CHOICE + _product(bits / 2, bits / 2) + totals * _product(bits * placed / size, bits / 3)
        )
        steps += faces * (places.stop - placed + 1) * choice
    return steps


def _kept_after_exploding(pool: Pool, bits: float) -> float:
    size = pool.size
    spread = _spread(pool._replace(size=1, picks=(), explodes=False))
    # More top faces move the kept places only while a keep or a drop counts down from the top.
    from_top = sum(number for name, number in pool.picks if name in ("kh", "dh"))
    steps = 0.0
    for lower in range(size + 1):
        tops = lower * REPEATS + 1
        windows = min(from_top, lower) + 1
        places = range(min(from_top, lower) if pool.picks[0].name == "kh" else lower)
        # With a re-roll there are two kinds of lower die, which multiplies the cases and the choices in each.
        cases, mixes = (lower + 1, 1 + len(places) ** 2 / 10) if pool.reroll else (1, 1)
        kept = _total_kept(pool.sides, spread, places, bits if pool.reroll else 0, size) * mixes
        top_scores = windows if pool.picks[0].name[0] == "k" else tops + windows
        joining = (
            (len(places) * spread + 1) * top_scores * _product(bits / 2, bits / 2 if pool.reroll else 64)
        )
        splitting = tops * (_STEPS_A_FACE + 3 * len(pool.picks) + _product(bits / 2, bits / 2))
        steps += _total_of(REPEATS, tops, bits, size) + cases * (splitting + windows * kept + joining)
    return steps
