"""Seeded runs of notation-like noise, held to everything that `parse` promises."""

import random

import pytest
from pydantic import TypeAdapter

from rollkeeper.base import limits
from rollkeeper.base.model import Label
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.dice.notation import Roll, parse
from rollkeeper.views.words.notation import working

TERMS = ["d20", "4d6", "2D2", "0d6", "3dF", "cd2", "d%", "7", "0", "(1d4-2)", "-(2d3*3)", "999999999"]
MODIFIERS = ["k", "kl2", "d1", "ph", "!", "!!", "x", "ro<3", "rr1", "mi2", "max3", "cs>=2", "[d6 + #]"]
NOISE = [*"+-*/()[]#<>=!%., dDkre019\t\n\0−×≤５²İ\xa0\u200b\u2028\ud800🎲", " fire", " 2nd", "9" * 30]
LABELS = TypeAdapter(Label | None)


class ExtremeDice:
    """Dice that can stick on one end, to reach the bounds and the caps."""

    def __init__(self, chance):
        self.face = chance.choice(
            [lambda sides: 1, lambda sides: sides, lambda sides: chance.randint(1, sides)]
        )
        self.drawn = 0

    def roll(self, sides):
        self.drawn += 1
        return self.face(sides)


def typed(chance):
    pieces = []
    for _ in range(chance.randint(1, 3)):
        modifiers = chance.sample(MODIFIERS, chance.choice([0, 0, 1, 1, 2, 3]))
        pieces += [chance.choice("+-*/"), chance.choice(TERMS), *modifiers]
    for _ in range(chance.choice([0, 0, 1, 2, 5])):
        pieces.insert(chance.randint(1, len(pieces)), chance.choice(NOISE))
    return "".join(pieces[1:])


def check_promises(notation, dice):
    again = parse(notation.canonical)
    assert (again.canonical, again.term, again.label) == (notation.canonical, notation.term, None)
    roll = notation.roll(dice)
    assert -limits.SAFE_INTEGER <= notation.lowest <= roll.total <= notation.highest <= limits.SAFE_INTEGER
    assert dice.drawn <= notation.most_dice <= limits.DRAWS
    shown = [1 + len(die.rerolled or ()) + len(die.added or ()) for pool in roll.pools for die in pool.dice]
    assert sum(shown) == dice.drawn
    assert Roll.model_validate(roll.as_json()) == roll
    for text in (roll.label, *(pool.tag for pool in roll.pools)):
        assert LABELS.validate_python(text) == text
    assert len(working(roll).splitlines()) == 1


@pytest.mark.parametrize("seed", range(4))
def test_any_text_gives_a_sound_roll_or_a_one_line_refusal(seed):
    chance = random.Random(seed)
    rolls, refusals = 0, []
    for _ in range(2_500):
        try:
            notation = parse(typed(chance))
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            check_promises(notation, ExtremeDice(chance))
            rolls += 1
    assert rolls > 300
    assert {refusal.code for refusal in refusals} == {Code.INVALID_NOTATION, Code.LIMIT_EXCEEDED}
    assert all(len(refusal.message.encode().splitlines()) == 1 for refusal in refusals)
