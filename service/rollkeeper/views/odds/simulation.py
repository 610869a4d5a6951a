"""Many seeded fights, on several cores. The results depend on the seed, never on the cores."""

import signal
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing import Pool

from rollkeeper.base.model import Model
from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.views.odds.analysis import analysis_of
from rollkeeper.views.odds.playout import SeededDice, play_out, ready
from rollkeeper.views.odds.tally import Results, Tally
from rollkeeper.views.odds.vary import Variant, Varied

_BATCH = 50


class Trial(Results):
    """What came of one variant of the encounter."""

    varied: tuple[Varied, ...]
    """How it differs from the file."""

    @property
    def label(self) -> str:
        return ", ".join(varied.value for varied in self.varied)


class Simulation(Model):
    """An encounter fought many times, in each of its variants."""

    title: str
    """The encounter's title."""
    ruleset: str
    """Its rules."""
    tactic: str
    """How everyone fought."""
    fights: int
    """How many fights each variant had."""
    seed: int
    """The seed of their dice."""
    round_cap: int
    """The round after which a fight is a draw."""
    variants: tuple[Trial, ...]
    """The results of each variant."""


@dataclass(frozen=True)
class _Batch:
    variant: int
    document: object
    fights: range
    seed: int
    round_cap: int


def simulate(
    variants: Sequence[Variant],
    *,
    fights: int,
    seed: int,
    round_cap: int,
    workers: int = 1,
    progress: Callable[[int], object] = lambda _: None,
) -> Simulation:
    """`progress` is told each time how many more fights are done."""
    encounters = [_ready(variant) for variant in variants]
    batches = [
        _Batch(index, variant.document, range(first, min(fights, first + _BATCH)), seed, round_cap)
        for index, variant in enumerate(variants)
        for first in range(0, fights, _BATCH)
    ]
    tallies = [Tally() for _ in variants]
    for index, tally in _played(batches, min(workers, len(batches))):
        tallies[index].add(tally)
        progress(tally.rounds.total())
    first = encounters[0]
    return Simulation(
        title=first.register.title,
        ruleset=first.ruleset.id,
        tactic=analysis_of(first.ruleset).tactic,
        fights=fights,
        seed=seed,
        round_cap=round_cap,
        variants=tuple(
            Trial(varied=variant.varied, **dict(tally.results(encounter.game.combatants)))
            for variant, encounter, tally in zip(variants, encounters, tallies, strict=True)
        ),
    )


def _ready(variant: Variant) -> Encounter:
    try:
        return ready(variant.document)
    except Refusal as refusal:
        if not variant.varied:
            raise
        which = " and ".join(f"{varied.path}={varied.value}" for varied in variant.varied)
        raise Refusal(refusal.code, f"With {which}: {refusal.message}", refusal.field) from None


def _played(batches: list[_Batch], workers: int) -> Iterator[tuple[int, Tally]]:
    if workers == 1:
        yield from map(_play, batches)
        return
    # Ctrl-C is for the parent, which then ends the workers as it leaves the pool.
    with Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield from pool.imap_unordered(_play, batches)


def _play(batch: _Batch) -> tuple[int, Tally]:
    encounter, tally = ready(batch.document), Tally()
    for fight in batch.fights:
        # Fight n has the same dice in every variant, so less of a difference between them is luck.
        dice = SeededDice(f"{batch.seed}/{fight}")
        tally.count(play_out(encounter, dice, batch.round_cap), batch.round_cap)
    return batch.variant, tally
