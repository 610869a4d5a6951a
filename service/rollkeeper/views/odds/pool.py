"""The exact odds of one pool, down to the die that stops after its last explosion or re-roll."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from math import comb

from rollkeeper.rules.dice.notation.pool import REPEATS, Pool
from rollkeeper.views.odds.weights import Weights, add_into, total_kept, total_of


def weights_of(pool: Pool) -> Weights:
    if pool.size == 0:
        return {0: 1}
    score = partial(_score, pool)
    die = _rerolled(pool)
    if pool.explodes and pool.picks:
        return _kept_after_exploding(pool, die)
    if pool.explodes:
        return total_of(_with_explosions(pool, die, score), pool.size)
    if pool.compounds:
        die = _with_explosions(pool, die, lambda value: value)
    if pool.picks:
        return total_kept([die], (pool.size,), pool.kept(pool.size), score)
    scores: Weights = defaultdict(int)
    for value, weight in die.items():
        scores[score(value)] += weight
    return total_of(scores, pool.size)


def _score(pool: Pool, value: int) -> int:
    """What a kept die adds to the total."""
    clamped = pool.clamp(value)
    return int(pool.success.matches(clamped)) if pool.success else clamped


def _values(pool: Pool) -> list[int]:
    return [pool.value_of(face) for face in range(1, pool.sides + 1)]


def _rerolled(pool: Pool) -> Weights:
    """One die's value once its re-rolls are over."""
    values, most = _values(pool), pool.most_rerolls
    matching = set(filter(pool.reroll.matches, values)) if pool.reroll else set()
    # A matching face stands only on the last roll. Any other stands whenever it comes.
    stuck = len(matching) ** most
    free = sum(len(matching) ** rerolls * pool.sides ** (most - rerolls) for rerolls in range(most + 1))
    die: Weights = defaultdict(int)
    for value in values:
        die[value] += stuck if value in matching else free
    return die


def _with_explosions(pool: Pool, first: Weights, score: Callable[[int], int]) -> Weights:
    """The score of one die and of all the dice that it sets off."""
    *lower, top = _values(pool)
    chain: Weights = defaultdict(int)
    for value in lower:
        chain[score(value)] += first[value] * pool.sides**REPEATS
    scores = [score(value) for value in lower]
    for tops, ways in _runs(pool, first[top]).items():
        run = tops * score(top)
        for last in scores:
            chain[run + last] += ways
    chain[(REPEATS + 1) * score(top)] += first[top]
    return chain


def _runs(pool: Pool, first_top: int) -> Weights:
    """The ways to roll so many top faces and then one given lower face."""
    return {tops: first_top * pool.sides ** (REPEATS - tops) for tops in range(1, REPEATS + 1)}


def _kept_after_exploding(pool: Pool, first: Weights) -> Weights:
    """Each die leaves some top faces and, unless it was stopped, one lower face, which sorts below them all.

    So the pool is split by how its dice ended: quiet (no explosion), after a run of top faces, or stopped.
    """
    *lower, top = _values(pool)
    runs = _runs(pool, first[top])
    lower_dice = [{value: first[value] * pool.sides**REPEATS for value in lower}, dict.fromkeys(lower, 1)]
    if not pool.reroll:
        # A quiet die is then no different from a run of no top faces, which saves most of the cases.
        runs[0] = pool.sides**REPEATS
    weights: Weights = {}
    for ran in range(pool.size + 1):
        run_tops = total_of(runs, ran)
        for quiet in range(pool.size - ran + 1) if pool.reroll else (0,):
            stopped = pool.size - ran - quiet
            ways = comb(pool.size, ran) * comb(pool.size - ran, quiet) * first[top] ** stopped
            tops = {count + stopped * (REPEATS + 1): weight * ways for count, weight in run_tops.items()}
            for places, top_scores in _split_kept(pool, quiet + ran, tops).items():
                kept = total_kept(lower_dice, (quiet, ran), places, partial(_score, pool))
                for score, weight in kept.items():
                    add_into(weights, top_scores, score, weight)
    return weights


def _split_kept(pool: Pool, lower: int, tops: Weights) -> dict[range, Weights]:
    """For each choice of places kept among `lower` dice, the scores of the top faces that are kept too."""
    top_score = _score(pool, pool.value_of(pool.sides))
    split: dict[range, Weights] = defaultdict(lambda: defaultdict(int))
    for count, weight in tops.items():
        kept = pool.kept(lower + count)
        places = range(kept.start, min(kept.stop, lower))
        split[places][(len(kept) - len(places)) * top_score] += weight
    return split
