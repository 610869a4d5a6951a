"""Exact chances as they are published: a fraction for checking, beside a float for showing."""

from decimal import Decimal
from fractions import Fraction

import icepool

from rollkeeper.base.model import BigInt, Model


class Chance(Model):
    """How likely something is."""

    fraction: str
    """The exact chance in lowest terms, such as `1/6`. Never is `0`, and always is `1`."""
    percent: float
    """The same chance from 0 to 100, to the precision of a float."""


class Mean(Model):
    """The average of a result over all the ways in which the dice can fall."""

    fraction: str
    """The exact mean in lowest terms, such as `7/2` or `7`."""
    decimal: float
    """The same mean, to the precision of a float."""


class ValueChance(Model):
    """One value that a result can take."""

    value: BigInt
    """The value."""
    chance: Chance
    """The chance of exactly this value."""
    percent_at_least: float
    """The chance of this value or a higher one, from 0 to 100."""


class Distribution(Model):
    """The chances of every value that a result can take."""

    lowest: BigInt
    """The lowest value that can come up."""
    highest: BigInt
    """The highest value that can come up."""
    mean: Mean
    """The average value."""
    values: tuple[ValueChance, ...]
    """Every value that can come up, lowest first."""


def chance_of(probability: Fraction) -> Chance:
    return Chance(fraction=_text(probability), percent=100 * probability.numerator / probability.denominator)


def distribution_of(die: icepool.Die[int]) -> Distribution:
    ways = ways_left = die.denominator()
    values = []
    for value, weight in die.items():
        chance = chance_of(Fraction(weight, ways))
        values.append(ValueChance(value=value, chance=chance, percent_at_least=100 * ways_left / ways))
        ways_left -= weight
    mean = Fraction(sum(value * weight for value, weight in die.items()), ways)
    return Distribution(
        lowest=values[0].value,
        highest=values[-1].value,
        mean=Mean(fraction=_text(mean), decimal=float(mean)),
        values=tuple(values),
    )


def _text(fraction: Fraction) -> str:
    # `str` refuses an int of more than 4,300 digits, but not a Decimal.
    numerator = str(Decimal(fraction.numerator))
    return numerator if fraction.denominator == 1 else f"{numerator}/{Decimal(fraction.denominator)}"
