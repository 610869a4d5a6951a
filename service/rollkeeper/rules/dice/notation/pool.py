"""What a pool such as `4d6ro1kh3` asks for. Its modifiers apply in the order of its fields."""

import operator
from collections.abc import Callable
from typing import NamedTuple

from rollkeeper.rules.dice import combat
from rollkeeper.rules.dice.notation.rolled import DieKind

# A die stops after this many explosions, or this many re-rolls.
REPEATS = 100

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_LETTERS = {DieKind.FATE: "F", DieKind.COMBAT: "c"}


class Condition(NamedTuple):
    """The `<3` of `ro<3`."""

    comparison: str
    number: int

    def matches(self, value: int) -> bool:
        return _COMPARISONS[self.comparison](value, self.number)

    @property
    def inclusive(self) -> "Condition | None":
        """What Roll20 means by it, where that differs: its `<` and `>` include the number."""
        return self._replace(comparison=f"{self.comparison}=") if self.comparison in ("<", ">") else None

    def __str__(self) -> str:
        plain = self.comparison == "=" and self.number >= 0
        return str(self.number) if plain else f"{self.comparison}{self.number}"


class Pick(NamedTuple):
    """A keep or a drop: `kh`, `kl`, `dh` or `dl`, and how many."""

    name: str
    number: int


class Pool(NamedTuple):
    size: int
    sides: int
    kind: DieKind = DieKind.NUMBERED
    reroll: Condition | None = None
    most_rerolls: int = 0
    explodes: bool = False
    compounds: bool = False
    minimum: int | None = None
    maximum: int | None = None
    picks: tuple[Pick, ...] = ()
    success: Condition | None = None

    @property
    def plain(self) -> bool:
        """Whether these are numbered dice with no modifier, as most are."""
        return self[2:] == _PLAIN

    def value_of(self, face: int) -> int:
        if self.kind is DieKind.NUMBERED:
            return face
        return face - 2 if self.kind is DieKind.FATE else combat.value_of(face)

    def clamp(self, value: int) -> int:
        if self.minimum is not None and value < self.minimum:
            return self.minimum
        if self.maximum is not None and value > self.maximum:
            return self.maximum
        return value

    def kept(self, rolled: int) -> range:
        """The places that stay in the total, among `rolled` dice sorted from the lowest."""
        places = range(rolled)
        for name, number in self.picks:
            cut = max(len(places) - number, 0) if name in ("kh", "dh") else number
            places = places[cut:] if name in ("kh", "dl") else places[:cut]
        return places

    @property
    def face_values(self) -> tuple[int, int]:
        """The least and the most that one face is worth."""
        return (0, 2) if self.kind is DieKind.COMBAT else (self.value_of(1), self.value_of(self.sides))

    @property
    def most_dice(self) -> int:
        return self.size * (1 + self.most_rerolls + (REPEATS if self.explodes or self.compounds else 0))

    @property
    def bounds(self) -> tuple[int, int]:
        """Two numbers between which the total is sure to lie."""
        if self.plain:
            return self.size, self.size * self.sides
        fewest = len(self.kept(self.size))
        most = len(self.kept(self.size * (1 + REPEATS))) if self.explodes else fewest
        if self.success:
            return 0, most
        low, high = self.face_values
        low, high = self.clamp(low), self.clamp(high * (1 + REPEATS) if self.compounds else high)
        return min(low * fewest, low * most), max(high * fewest, high * most)

    def __str__(self) -> str:
        text = f"{self.size}d{_LETTERS.get(self.kind, self.sides)}"
        if self.reroll:
            text += f"{'ro' if self.most_rerolls == 1 else 'rr'}{self.reroll}"
        if self.explodes or self.compounds:
            text += "!!" if self.compounds else "!"
        if self.minimum is not None:
            text += f"min{self.minimum}"
        if self.maximum is not None:
            text += f"max{self.maximum}"
        for name, number in self.picks:
            text += f"{name}{number}"
        if self.success:
            text += f"cs{self.success.comparison}{self.success.number}"
        return text


_PLAIN = Pool(1, 6)[2:]
