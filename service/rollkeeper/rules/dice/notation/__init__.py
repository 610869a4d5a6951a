"""Dice notation. `parse` makes every refusal there is, so that `Notation.roll` makes none."""

from rollkeeper.rules.dice.notation.expression import Notation
from rollkeeper.rules.dice.notation.parser import parse, parse_field
from rollkeeper.rules.dice.notation.rolled import DieKind, Roll, RolledDie, RolledPool

__all__ = ["DieKind", "Notation", "Roll", "RolledDie", "RolledPool", "parse", "parse_field"]
