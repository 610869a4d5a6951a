"""The exact odds of dice notation."""

import icepool

from rollkeeper.rules.dice.notation import Notation, parse
from rollkeeper.rules.dice.notation.expression import OPERATIONS, Operand
from rollkeeper.rules.dice.notation.pool import Pool
from rollkeeper.views.odds.cost import check_cost
from rollkeeper.views.odds.distribution import Distribution, distribution_of
from rollkeeper.views.odds.pool import weights_of


class NotationOdds(Distribution):
    """The chances of every total that some dice notation can roll."""

    notation: str
    """What was asked about, in canonical form and without the label."""
    label: str | None = None
    """The label that came with it."""


def notation_odds(text: str) -> NotationOdds:
    notation = parse(text)
    totals = distribution_of(die_of(notation))
    return NotationOdds(notation=notation.canonical, label=notation.label, **dict(totals))


def die_of(notation: Notation) -> icepool.Die[int]:
    """The total of `notation.roll`, exactly. Work that would pass a cap is refused before it starts."""
    check_cost(notation)
    return _die(notation.term)


def _die(term: Operand) -> icepool.Die[int]:
    body = term.body
    die: icepool.Die[int]
    if isinstance(body, int):
        die = icepool.Die([body])
    elif isinstance(body, Pool):
        die = icepool.Die(weights_of(body))
    else:
        die = _die(body.first)
        for sign, operand in body.rest:
            die = die.binary_operator(_die(operand), OPERATIONS[sign])
    return -die if term.negated else die
