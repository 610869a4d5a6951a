"""A roll and its working, as a ledger holds them. Whatever did not happen to a die is null."""

from enum import StrEnum

from rollkeeper.base.model import BigInt, Model, Text


class DieKind(StrEnum):
    """How a die's face is read: as its number, as a Fate die (a d3 less 2) or as a Fallout combat die."""

    NUMBERED = "numbered"
    FATE = "fate"
    COMBAT = "combat"


class RolledDie(Model):
    """One die of a pool, and all that happened to it."""

    face: int
    """The face that it showed, after any re-rolls."""
    value: int | None = None
    """What it is worth, where that is not its face."""
    rerolled: tuple[int, ...] | None = None
    """The faces that it showed before, and that were rolled again."""
    exploded: bool | None = None
    """True if it exploded, which rolled the next die in the pool."""
    added: tuple[int, ...] | None = None
    """The faces that its explosions added into it."""
    clamped_from: int | None = None
    """What it was worth before a minimum or a maximum changed that."""
    dropped: bool | None = None
    """True if it was left out of the total."""
    success: bool | None = None
    """Whether it matched, if it was kept in a pool that counts matches."""
    effect: bool | None = None
    """True if it is a combat die that shows an Effect."""


class RolledPool(Model):
    """Dice of one kind that were rolled together, such as `4d6kh3`."""

    notation: Text
    """The pool in canonical form, without its tag."""
    tag: Text | None = None
    """The text in square brackets after it."""
    kind: DieKind
    """How its faces are read."""
    sides: int
    """The sides of each die, as drawn."""
    dice: tuple[RolledDie, ...]
    """Every die, kept or dropped. A die that an explosion rolled follows its parent."""
    total: BigInt
    """The sum of the kept dice, or the number that matched."""
    effects: int | None = None
    """The Effects shown, if these are combat dice."""


class Roll(Model):
    """A roll of dice notation, with its working."""

    notation: Text
    """What was rolled, in canonical form and without the label."""
    label: Text | None = None
    """What the roll was for."""
    total: BigInt
    """The result."""
    effects: int | None = None
    """The Effects shown, if any combat dice were rolled."""
    pools: tuple[RolledPool, ...]
    """Each pool, in the order in which it is written and drawn."""
