import pytest

from rollkeeper.rules.dice.notation import parse
from rollkeeper.rules.dice.source import ScriptedDice
from rollkeeper.views.words.notation import working


@pytest.mark.parametrize(
    ("text", "faces", "line"),
    [
        ("4d6k3+2 strength", [6, 1, 5, 3], "4d6kh3 (6, 5, 3, dropped 1) + 2 = 16"),
        ("2d6!", [6, 3, 4], "2d6! (6!, 4, 3) = 13"),
        ("2d6!!", [6, 3, 4], "2d6!! (6!4 as 10, 3) = 13"),
        ("1d6rr1", [1, 1, 4], "1d6rr1 (1 then 1 then 4) = 4"),
        ("2d6min3", [1, 4], "2d6min3 (1 as 3, 4) = 7"),
        ("2d20cs<=10", [10, 11], "2d20cs<=10 (10 success, 11) = 1"),
        ("3dF", [1, 2, 3], "3dF (-1, 0, +1) = 0"),
        ("3dc", [2, 3, 6], "3dc (2, 0, 1 Effect) = 3, with 1 Effect"),
        ("1dc", [4], "1dc (0) = 0, with 0 Effects"),
        ("0d6+1", [], "0d6 (no dice) + 1 = 1"),
        ("(d6+d6[fire])*2", [1, 2], "(1d6 (1) + 1d6[fire] (2)) * 2 = 6"),
        ("3[not 1d6]+1d6", [2], "3[not 1d6] + 1d6 (2) = 5"),
        ("5", [], "5 = 5"),
    ],
)
def test_the_working_shows_each_die_beside_its_pool(text, faces, line):
    assert working(parse(text).roll(ScriptedDice(faces))) == line
