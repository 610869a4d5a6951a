import pytest

from rollkeeper.rules.dice.notation import parse
from rollkeeper.rules.dice.source import ScriptedDice


def rolled(text, *faces):
    dice = ScriptedDice(faces)
    roll = parse(text).roll(dice)
    dice.finish()
    return roll


def dice_of(text, *faces):
    return [die.as_json() for die in rolled(text, *faces).pools[0].dice]


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("1+2*1d6-3", [4], 6),
        ("(1+2)*1d6", [4], 12),
        ("10-1d6-1", [4], 5),
        ("1d8/2*2", [7], 6),
        ("-1d8/2", [7], -4),
        ("1d4-1d6", [1, 6], -5),
        ("0d6", [], 0),
        ("3dF", [1, 1, 2], -2),
        ("2d6kh5", [2, 3], 5),
        ("2d6kh0", [2, 3], 0),
        ("2d6dl5", [2, 3], 0),
        ("3d6kl2", [5, 2, 3], 5),
        ("5d6dh1dl2", [6, 1, 4, 2, 5], 9),
        ("1d6ro<3", [3], 3),
        ("1d6ro<3", [2, 1], 1),
        ("3d6min2max5", [1, 3, 6], 10),
        ("3d10cs>8", [8, 9, 10], 2),
        ("2dFcs<0", [1, 2], 1),
    ],
)
def test_the_total_follows_from_the_faces(text, faces, total):
    assert rolled(text, *faces).total == total


def test_explosions_are_drawn_after_the_pool_and_each_to_its_end():
    assert [die["face"] for die in dice_of("3d6!", 6, 2, 6, 6, 1, 3)] == [6, 6, 1, 2, 6, 3]


def test_a_compounded_die_is_kept_or_dropped_whole():
    assert dice_of("2d6!!kh1", 6, 5, 6, 1) == [
        {"face": 6, "value": 13, "added": [6, 1]},
        {"face": 5, "dropped": True},
    ]


def test_rerolls_are_drawn_after_the_pool_and_each_to_its_end():
    assert dice_of("2d6rr<3", 1, 2, 2, 5, 4) == [
        {"face": 5, "rerolled": [1, 2]},
        {"face": 4, "rerolled": [2]},
    ]


def test_a_rerolled_die_can_explode_but_the_die_it_rolls_is_not_rerolled():
    assert dice_of("1d6ro1!", 1, 6, 1) == [{"face": 6, "rerolled": [1], "exploded": True}, {"face": 1}]


@pytest.mark.parametrize(("text", "total"), [("1d6!", 606), ("1d6!!", 606), ("1d6rr6", 6)])
def test_a_die_stops_after_a_hundred_explosions_or_rerolls(text, total):
    assert rolled(text, *[6] * 101).total == total
    assert parse(text).most_dice == 101


def test_only_kept_dice_are_counted_and_by_their_clamped_value():
    assert dice_of("3d6max4dl1cs4", 6, 1, 3) == [
        {"face": 6, "value": 4, "clampedFrom": 6, "success": True},
        {"face": 1, "dropped": True},
        {"face": 3, "success": False},
    ]


def test_a_ledger_holds_the_label_the_tags_and_the_effects():
    assert rolled("2cd[laser]+1 Overwatch", 2, 6).as_json() == {
        "notation": "2dc[laser] + 1",
        "label": "Overwatch",
        "total": 4,
        "effects": 1,
        "pools": [
            {
                "notation": "2dc",
                "tag": "laser",
                "kind": "combat",
                "sides": 6,
                "dice": [{"face": 2}, {"face": 6, "value": 1, "effect": True}],
                "total": 3,
                "effects": 1,
            }
        ],
    }
