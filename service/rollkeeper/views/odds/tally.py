"""Counting how fights ended, and what the counts show."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate
from math import sqrt
from statistics import NormalDist
from typing import Any

from rollkeeper.base.model import Model
from rollkeeper.rules.state.game import Combatant, Game, Phase, Status, allied

CONFIDENCE = 95

_Z = NormalDist().inv_cdf(0.5 + CONFIDENCE / 200)


class Rate(Model):
    """How often something happened."""

    count: int
    """In how many fights."""
    percent: float
    """The same as a share of all, from 0 to 100."""
    low: float
    """The low end of the 95% Wilson interval for the true share."""
    high: float
    """Its high end."""


class SideResult(Model):
    """How one side fared."""

    side: str
    """The side."""
    wins: Rate
    """The fights in which it alone was left standing."""
    mean_deaths: float
    """How many of it died in a fight, on average."""


class CombatantResult(Model):
    """How one combatant fared."""

    name: str
    """Who."""
    side: str
    """Their side."""
    dropped: Rate
    """The fights that left them down, dying or dead."""
    died: Rate
    """The fights that left them dead."""


class Length(Model):
    """How many rounds the fights took. A draw counts as the round cap."""

    mean: float
    """On average."""
    median: int
    """Half took no more than this."""
    nine_in_ten: int
    """Nine in ten took no more than this."""
    longest: int
    """The most."""


class Results(Model):
    """What came of one encounter, fought many times."""

    sides: tuple[SideResult, ...]
    """Each side, in listed order."""
    draws: Rate
    """The fights that were still going at the round cap."""
    no_survivors: Rate
    """The fights that ended with nobody standing."""
    rounds: Length
    """How long they took."""
    combatants: tuple[CombatantResult, ...]
    """Each combatant, in listed order."""


@dataclass
class Tally:
    rounds: Counter[int] = field(default_factory=Counter)
    # Each fight counts for its winner's first active combatant, or for None if nobody was left.
    victors: Counter[str | None] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    died: Counter[str] = field(default_factory=Counter)

    def count(self, game: Game[Any], round_cap: int) -> None:
        self.rounds[min(game.round, round_cap)] += 1
        if game.phase is Phase.ENDED:
            self.victors[next((c.name for c in game.combatants if c.active), None)] += 1
        self.dropped.update(c.name for c in game.combatants if not c.active)
        self.died.update(c.name for c in game.combatants if c.status is Status.DEAD)

    def add(self, other: "Tally") -> None:
        self.rounds += other.rounds
        self.victors += other.victors
        self.dropped += other.dropped
        self.died += other.died

    def results(self, cast: tuple[Combatant, ...]) -> Results:
        fights = self.rounds.total()
        sides = {
            next(c.side for c in cast if allied(c, one)): [c.name for c in cast if allied(c, one)]
            for one in cast
        }
        return Results(
            sides=tuple(
                SideResult(
                    side=side,
                    wins=rate(sum(self.victors[name] for name in names), fights),
                    mean_deaths=sum(self.died[name] for name in names) / fights,
                )
                for side, names in sides.items()
            ),
            draws=rate(fights - self.victors.total(), fights),
            no_survivors=rate(self.victors[None], fights),
            rounds=Length(
                mean=sum(length * count for length, count in self.rounds.items()) / fights,
                median=self._rounds_within(tenths=5),
                nine_in_ten=self._rounds_within(tenths=9),
                longest=max(self.rounds),
            ),
            combatants=tuple(
                CombatantResult(
                    name=c.name,
                    side=c.side,
                    dropped=rate(self.dropped[c.name], fights),
                    died=rate(self.died[c.name], fights),
                )
                for c in cast
            ),
        )

    def _rounds_within(self, tenths: int) -> int:
        lengths = sorted(self.rounds)
        so_far = accumulate(self.rounds[length] for length in lengths)
        return next(r for r, n in zip(lengths, so_far, strict=True) if 10 * n >= tenths * self.rounds.total())


def rate(count: int, fights: int) -> Rate:
    """Wilson's interval, which stays honest near 0% and 100%."""
    centre = (count + _Z**2 / 2) / (fights + _Z**2)
    half = _Z * sqrt(count * (fights - count) / fights + _Z**2 / 4) / (fights + _Z**2)
    return Rate(
        count=count,
        percent=100 * count / fights,
        low=100 * (centre - half) if count else 0,
        high=100 * (centre + half) if count < fights else 100,
    )
