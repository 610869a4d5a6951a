import random
from collections import Counter

import pytest

from rollkeeper.ledger.fairness import Tally, Whose, chi_square_tail
from rollkeeper.rules.commands.hosting import Reseal
from rollkeeper.views.words.audit import fairness_text
from tests.support.host import Host
from tests.support.nukaloha import ghoul, joe

OPENING = Host().entries[0]


def report_on(entries, whose=None):
    tally = Tally(whose)
    for entry in entries:
        tally.add(entry)
    return tally.report()


def rolled(**faces):
    draws = [{"sides": int(die[1:]), "face": face} for die, some in faces.items() for face in some]
    roll = {
        "seq": 2,
        "seat": "Mia",
        "command": {"roll": {}},
        "card": 0,
        "deal": {"draws": draws},
        "events": [],
    }
    return report_on([OPENING, roll])


@pytest.mark.parametrize(
    ("value", "freedom"), [(3.841, 1), (5.991, 2), (11.070, 5), (16.919, 9), (30.144, 19)]
)
def test_the_tail_matches_the_printed_tables(value, freedom):
    assert chi_square_tail(value, freedom) == pytest.approx(0.05, abs=1e-4)


def test_three_ones_in_a_row_are_too_few_to_judge():
    report = rolled(d20=[1, 1, 1])
    assert (report.luck, report.chance) == ("tooFew", None)
    assert "too few" in fairness_text(report)


def test_an_evening_of_bad_luck_is_ordinary():
    report = rolled(d20=[1, 1, 3, 4, 6, 7, 9, 9, 11, 12, 14, 18])
    assert report.luck == "ordinary"
    assert "12 d20s averaged 7.9, against an expected 10.5" in fairness_text(report)


def test_fair_dice_are_called_unusual_no_more_than_once_in_a_hundred():
    chance = random.Random(1)
    verdicts = Counter(
        rolled(d6=chance.choices(range(1, 7), k=60), d100=chance.choices(range(1, 101), k=25)).luck
        for _ in range(1500)
    )
    assert 0 < verdicts["unusual"] <= 20
    assert verdicts["veryUnusual"] <= 1


def test_a_loaded_die_is_very_unusual_and_still_no_accusation():
    report = rolled(d20=random.Random(1).choices(range(1, 13), k=100))
    assert report.luck == "veryUnusual"
    assert "cannot show why" in fairness_text(report)


def test_uneven_faces_are_noticed_though_their_mean_is_right():
    assert rolled(d6=[1, 6] * 30).luck == "veryUnusual"


def test_a_large_dies_faces_fall_in_ten_bands():
    (die,) = rolled(d100=[1, 10, 11, 100]).dice
    assert [(f.lowest, f.highest, f.count) for f in die.faces if f.count] == [
        (1, 10, 2),
        (11, 20, 1),
        (91, 100, 1),
    ]
    (die,) = rolled(d25=range(1, 26)).dice
    assert all(face.count == face.expected == face.highest - face.lowest + 1 for face in die.faces)


def test_a_dodge_is_the_targets_luck_and_everything_else_that_bends_a_fight_is_counted():
    host = Host(joe, ghoul)
    attack = host.send("attack Joe Ghoul Pistol")
    for command in ("undo", "damage Joe 5 a trap", "roll 1d8 secret=true", Reseal(cause="restored")):
        host.send(command)
    report = report_on(host.lines(gm=False)[:-1], Whose(None, {"Ghoul"}))
    assert [(die.sides, die.mean) for die in report.dice] == [(100, attack["deal"]["draws"][1]["face"])]
    assert (report.undone_rolls, report.undone_entries, report.overrides, report.reseals) == (1, 1, 1, 1)
    assert report.secret_rolls == 1
