"""Dice notation. `parse` makes every refusal there is, so that `Notation.roll` makes none."""

from rollkeeper.dice.notation.expression import Notation
from rollkeeper.dice.notation.parser import parse, parse_field
from rollkeeper.dice.notation.rolled import DieKind, Roll, RolledDie, RolledPool

__all__ = ["DieKind", "Notation", "Roll", "RolledDie", "RolledPool", "parse", "parse_field"]
