import itertools
from collections import Counter
from fractions import Fraction
from math import prod

import icepool
import pytest

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.dice.notation import modifiers, parse, pool, rolling
from rollkeeper.views.odds import pool as pool_odds
from rollkeeper.views.odds.cost import cost_of
from rollkeeper.views.odds.notation import die_of, notation_odds


class EveryWay:
    """Dice that fall a new way each time, like an odometer, however many the roll goes on to draw."""

    def __init__(self):
        self.faces, self.sides = [], []

    def roll(self, sides):
        self.sides.append(sides)
        if len(self.faces) < len(self.sides):
            self.faces.append(1)
        return self.faces[len(self.sides) - 1]

    def advance(self):
        while self.faces and self.faces[-1] == self.sides.pop():
            self.faces.pop()
        self.sides = []
        if self.faces:
            self.faces[-1] += 1
        return bool(self.faces)


def enumerated(notation):
    chances, dice = Counter(), EveryWay()
    while True:
        total = notation.roll(dice).total
        chances[total] += Fraction(1, prod(dice.sides))
        if not dice.advance():
            return dict(chances)


def chances_of(die):
    return {total: Fraction(ways, die.denominator()) for total, ways in die.items()}


@pytest.fixture
def dice_stop_after_two(monkeypatch):
    """Several exploding dice can be enumerated only under a lower cap."""
    for module in (pool, modifiers, rolling, pool_odds):
        monkeypatch.setattr(module, "REPEATS", 2)
    parse.cache_clear()
    yield
    parse.cache_clear()


@pytest.mark.parametrize(
    "text",
    [
        *("7", "0d6", "3d1", "2d6+3", "4d6kh3", "5d3dh1dl2", "3dc", "3dF", "3d4cs>=3", "2d4min9", "2d4ro<9"),
        *("1d4-2d3*1d2", "-1d8/1d3", "(1d6-4)/-1d2", "-(1d4+1)*(1dF)"),
        *("1d4!", "1d4!!", "1d2rr1", "1d3ro1!", "1d3!kh2", "1d3!dl2", "1dF!", "1d3!cs3", "1d3!!max7"),
    ],
)
def test_the_odds_equal_every_way_that_the_real_roll_can_fall(text):
    assert chances_of(die_of(parse(text))) == enumerated(parse(text))


@pytest.mark.usefixtures("dice_stop_after_two")
@pytest.mark.parametrize("dice", ["2d3", "2dF", "3d2"])
@pytest.mark.parametrize("explosion", ["", "!", "!!"])
def test_the_odds_equal_the_real_roll_for_every_mix_of_modifiers(dice, explosion):
    rerolls = ["", "ro1", "rr>1"] if dice == "2d3" else ["", "ro1"]
    picks = ["", "kh1", "kl2", "kh4", "dl1", "dh2", "dh1dl1"]
    for reroll, pick, (clamp, count) in itertools.product(
        rerolls, picks, [("", ""), ("min2", ""), ("", "cs1")]
    ):
        notation = parse(dice + reroll + explosion + clamp + pick + count)
        assert chances_of(die_of(notation)) == enumerated(notation), notation.canonical


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("30d6", lambda: 30 @ icepool.d6),
        ("9d10kh4", lambda: icepool.d10.highest(9, 4)),
        ("9d8dl2dh3", lambda: icepool.d8.pool(9)[2:-3].sum()),
        ("2d4!", lambda: 2 @ icepool.d4.explode(depth=100)),
    ],
)
def test_pools_too_large_to_enumerate_agree_with_icepool(text, expected):
    assert chances_of(die_of(parse(text))) == chances_of(expected())


@pytest.mark.parametrize(
    "text", ["4d6kh3", "1d6!", "2d6!", "8dc", "10d10cs>=8", "100d6", "4d6!kh3", "9d6rr1"]
)
def test_common_rolls_are_answered_within_their_estimated_size(text):
    die, cost = die_of(parse(text)), cost_of(parse(text))
    assert len(die) <= cost.values
    assert die.denominator().bit_length() <= cost.bits + 1


@pytest.mark.parametrize(
    ("text", "measure"),
    [("1d1000000", "totals"), ("60d6rr1", "numbers of"), ("1000d6", "run to"), ("200d20kh100", "steps")],
)
def test_odds_past_a_cap_are_refused_before_any_work(text, measure, monkeypatch):
    monkeypatch.delattr("rollkeeper.views.odds.notation.weights_of")
    with pytest.raises(Refusal, match=measure) as refused:
        notation_odds(text)
    assert refused.value.code == Code.LIMIT_EXCEEDED


def test_the_answer_echoes_the_roll_and_sums_it_up():
    odds = notation_odds("2D6+1 Sword")
    assert (odds.notation, odds.label, odds.lowest, odds.highest) == ("2d6 + 1", "Sword", 3, 13)
    assert (odds.mean.fraction, odds.values[5].value, odds.values[5].chance.fraction) == ("8", 8, "1/6")
