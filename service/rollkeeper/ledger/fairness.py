"""Face counts against expectation, and how often fair dice would stray as far."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from rollkeeper.base.model import Json, Model
from rollkeeper.ledger.bending import Bending
from rollkeeper.ledger.entry import deal_of
from rollkeeper.rules.commands.hosting import ResealCause
from rollkeeper.rules.engine.bends import Bend

_MOST_FACES = 20
_BANDS = 10
_MOST_SIZES = 20
_MOST_RULINGS = 20
# Below these, the approximations behind the two tests cannot be trusted.
_FEWEST_FOR_A_MEAN = 10
_FEWEST_IN_A_BAND = 5
_UNUSUAL, _VERY_UNUSUAL = 0.01, 0.0001


class Luck(StrEnum):
    """How the dice compare with fair ones: unusual is rarer than 1 in 100, and very unusual 1 in 10,000."""

    TOO_FEW = "tooFew"
    ORDINARY = "ordinary"
    UNUSUAL = "unusual"
    VERY_UNUSUAL = "veryUnusual"


class FaceCount(Model):
    """How often one face came up, or one band of a large die's faces."""

    lowest: int
    """The first face counted."""
    highest: int
    """The last."""
    count: int
    """How often they came up."""
    expected: float
    """How often they would on average."""


class DieCount(Model):
    """All the dice of one size."""

    sides: int
    """The size."""
    count: int
    """How many were rolled."""
    mean: float
    """Their average face."""
    expected_mean: float
    """A fair die's average."""
    faces: tuple[FaceCount, ...]
    """How the faces fell."""


class BendCount(Model):
    """How often the GM did one kind of thing that can bend a fight."""

    kind: Bend
    """What."""
    count: int
    """In how many entries."""


class Fairness(Model):
    """How the dice have fallen, beside everything else that can bend a fight."""

    dice: tuple[DieCount, ...]
    """The dice by size, undone rolls included: the 20 sizes rolled most."""
    luck: Luck
    """How they compare with fair dice."""
    chance: float | None
    """Roughly how often fair dice stray at least this far, in any of the ways looked at, from 0 to 1."""
    undone_rolls: int
    """How many of these rolls the GM undid."""
    secret_rolls: int
    """How many rolls in the encounter are not counted, because the reader may not see them."""
    undone_entries: int
    """How many entries the GM undid in the whole encounter."""
    overrides: int
    """How many times the GM stepped in, in the whole encounter."""
    reseals: int
    """How many times the host replaced the cards."""
    restores: int
    """How many of those reseals followed the restoring of a backup."""
    gm_modifiers: int
    """How many of the GM's commands carried typed modifiers, in the whole encounter."""
    unseen_gm_entries: int
    """How many more could have, but are sealed from the reader. From version 3 there are none."""
    bends: tuple[BendCount, ...]
    """What else the GM did that can bend a fight, in the whole encounter. A count of 0 is left out."""
    unrevealed_rulings: tuple[int, ...]
    """The entries that ruled on a dispute about a roll which is still hidden: the latest 20."""


class Whose(NamedTuple):
    """Which dice count: those that a seat's own commands rolled for nobody, and those of some combatants."""

    seat: str | None
    combatants: Collection[str]


class Tally:
    def __init__(self, whose: Whose | None) -> None:
        self._whose = whose
        self._bands: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._sums: Counter[int] = Counter()
        self._rolls: set[int] = set()
        self._events: Counter[str] = Counter()
        self._undone_rolls = self._secret_rolls = self._restores = 0
        self._bending: Bending | None = None

    def add(self, entry: Json) -> None:
        """The first is the ledger's opening."""
        self._bending = self._bending or Bending(entry)
        self._bending.add(entry)
        dealt = deal_of(entry)
        self._secret_rolls += "card" in entry and dealt is None
        for draw in dealt["draws"] if dealt else ():
            if self._counts(entry, draw):
                sides = draw["sides"]
                self._bands[sides][(draw["face"] - 1) * _bands_of(sides) // sides] += 1
                self._sums[sides] += draw["face"]
                self._rolls.add(entry["seq"])
        for event in entry["events"]:
            self._events[event["type"]] += 1
            self._undone_rolls += event["type"] == "undone" and event["entry"] in self._rolls
            self._restores += event.get("resealCause") == ResealCause.RESTORED

    def report(self) -> Fairness:
        assert self._bending is not None
        most = sorted(self._bands, key=lambda sides: -self._bands[sides].total())[:_MOST_SIZES]
        dice = tuple(_counted(sides, self._bands[sides], self._sums[sides]) for sides in sorted(most))
        chances = [chance for die in dice for chance in _chances(die)]
        # The more ways there are to look, the sooner one of them looks odd.
        chance = 1 - (1 - min(chances)) ** len(chances) if chances else None
        return Fairness(
            dice=dice,
            luck=_luck(chance),
            chance=chance,
            undone_rolls=self._undone_rolls,
            secret_rolls=self._secret_rolls,
            undone_entries=self._events["undone"],
            overrides=self._events["overridden"],
            reseals=self._events["resealed"],
            restores=self._restores,
            gm_modifiers=self._bending.modifiers,
            unseen_gm_entries=self._bending.unseen,
            bends=tuple(BendCount(kind=kind, count=count) for kind, count in self._bending.counts().items()),
            unrevealed_rulings=tuple(self._bending.unrevealed_rulings()[-_MOST_RULINGS:]),
        )

    def _counts(self, entry: Json, draw: Json) -> bool:
        if self._whose is None:
            return True
        if "by" in draw:
            return draw["by"] in self._whose.combatants
        return self._whose.seat is not None and self._is_from(self._whose.seat, entry)

    def _is_from(self, seat: str, entry: Json) -> bool:
        return bool(entry["seat"] == seat)


def _bands_of(sides: int) -> int:
    return sides if sides <= _MOST_FACES else _BANDS


def _counted(sides: int, counts: Counter[int], total: int) -> DieCount:
    rolled, bands = counts.total(), _bands_of(sides)
    edges = [-(-band * sides // bands) for band in range(bands + 1)]
    faces = tuple(
        FaceCount(lowest=low + 1, highest=high, count=counts[band], expected=rolled * (high - low) / sides)
        for band, (low, high) in enumerate(pairwise(edges))
    )
    return DieCount(
        sides=sides, count=rolled, mean=total / rolled, expected_mean=(sides + 1) / 2, faces=faces
    )


def _chances(die: DieCount) -> list[float]:
    """Of a mean this far off, and of faces this uneven."""
    if die.sides == 1 or die.count < _FEWEST_FOR_A_MEAN:
        return []
    spread = math.sqrt(die.count * (die.sides**2 - 1) / 12)
    # Less a half, because a sum of dice moves in whole steps.
    off = max(0.0, abs(die.mean - die.expected_mean) * die.count - 0.5)
    chances = [math.erfc(off / spread / math.sqrt(2))]
    if die.sides > 2 and min(face.expected for face in die.faces) >= _FEWEST_IN_A_BAND:
        uneven = sum((face.count - face.expected) ** 2 / face.expected for face in die.faces)
        chances.append(chi_square_tail(uneven, len(die.faces) - 1))
    return chances


def chi_square_tail(value: float, freedom: int) -> float:
    """In closed form, which a whole number of degrees of freedom allows."""
    if value <= 0:
        return 1.0
    half = value / 2
    powers = [n + freedom % 2 / 2 for n in range(freedom // 2)]
    terms = (math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, sum(terms) + (math.erfc(math.sqrt(half)) if freedom % 2 else 0))


def _luck(chance: float | None) -> Luck:
    if chance is None:
        return Luck.TOO_FEW
    return (
        Luck.VERY_UNUSUAL if chance < _VERY_UNUSUAL else Luck.UNUSUAL if chance < _UNUSUAL else Luck.ORDINARY
    )
