"""Counting the ways in which many like dice reach each total.

icepool can do both of these sums, but it recurses once for each die or face and keeps what it has worked out,
which does not suit a server that is asked about any pool. The tests hold these to its answers.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import comb, prod

# The number of ways in which each value comes up.
Weights = dict[int, int]


def add_into(target: Weights, source: Weights, shift: int, ways: int) -> None:
    """Count each way in `source` another `ways` times, at a value that is higher by `shift`."""
    if ways:
        for value, weight in source.items():
            target[value + shift] = target.get(value + shift, 0) + weight * ways


def total_of(die: Weights, size: int) -> Weights:
    """The sum of `size` dice, by J. C. P. Miller's recurrence for the power of a polynomial."""
    if size == 1:
        return die
    (low, low_weight), *higher = sorted(die.items())
    steps = [(value - low, weight) for value, weight in higher]
    totals = [low_weight**size]
    for above in range(1, size * (max(die) - low) + 1):
        ways = sum(
            [
                ((size + 1) * step - above) * weight * totals[above - step]
                for step, weight in steps
                if step <= above
            ]
        )
        totals.append(ways // (above * low_weight))
    return {size * low + above: ways for above, ways in enumerate(totals) if ways}


def from_nearer_end(places: range, size: int) -> range:
    """The same places among `size` sorted dice, counted from whichever end passes them sooner."""
    return min(places, range(size - places.stop, size - places.start), key=lambda counted: counted.stop)


def total_kept(
    dice: Sequence[Weights], sizes: tuple[int, ...], places: range, score: Callable[[int], int]
) -> Weights:
    """The score of the dice at `places`, when `sizes[i]` of `dice[i]` are rolled and sorted from the lowest.

    It takes the values in order and asks how many of the dice that are left show each. Once the last kept
    place is filled, the other dice only add to the number of ways.
    """
    later = [sum(die.values()) for die in dice]
    if not places:
        return {0: _ways(later, sizes)}
    kept = from_nearer_end(places, sum(sizes))
    finished: Weights = {}
    unfinished: dict[tuple[int, ...], Weights] = {sizes: {0: 1}}
    for value in sorted(set().union(*dice), reverse=kept != places):
        points = score(value)
        showing = [die.get(value, 0) for die in dice]
        from_here, later = later, [ways - shown for ways, shown in zip(later, showing, strict=True)]
        before, unfinished = unfinished, defaultdict(dict)
        for left, totals in before.items():
            placed = sum(sizes) - sum(left)
            first = max(placed, kept.start)
            finishing = _ways(from_here, left)
            for taken, still_left, ways in _choices(left, showing, fewer_than=kept.stop - placed):
                finishing -= ways * _ways(later, still_left)
                add_into(unfinished[still_left], totals, points * max(placed + taken - first, 0), ways)
            add_into(finished, totals, points * (kept.stop - first), finishing)
    return finished


def _ways(weights: Sequence[int], sizes: Sequence[int]) -> int:
    ways: int = prod(map(pow, weights, sizes))
    return ways


def _choices(
    left: tuple[int, ...], showing: Sequence[int], fewer_than: int
) -> Iterator[tuple[int, tuple[int, ...], int]]:
    """How many of the dice show a value, how many of each kind that leaves, and in how many ways."""
    for taken in product(*[range(min(size + 1, fewer_than)) for size in left]):
        if sum(taken) < fewer_than:
            still_left = tuple([size - some for size, some in zip(left, taken, strict=True)])
            yield sum(taken), still_left, prod(map(comb, left, taken)) * _ways(showing, taken)
