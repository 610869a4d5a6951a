import pytest

from rollkeeper.rules.library.tables import DEEPEST
from tests.support.fight import Fight, refused
from tests.support.party import NORA, PIPER


def roll(*rows, faces=(), others=(), **table):
    fight = Fight("fallout2d20", NORA)
    fight.roll_on(table="loot", tables=[{"name": "Loot", "rows": rows} | table, *others], dice=faces)
    return fight


def test_each_face_of_a_weighted_table_brings_up_its_own_row():
    rows = [{"result": "A", "weight": 2}, {"result": "B"}, {"result": "C", "weight": 3}]
    assert "".join(roll(*rows, faces=[face]).events[0].results[0] for face in range(1, 7)) == "AABCCC"


def test_rows_that_overlap_come_up_together_and_a_gap_is_nothing():
    rows = [{"from": 2, "to": 6, "result": "A crate"}, {"from": 6, "thing": "caps", "count": "1d4+1"}]
    assert roll(*rows, dice="2d6", faces=[3, 3, 4]).text == (
        'A roll of 6 on "Loot": "A crate"; found caps ×5. 2d6 (3, 3) = 6: '
        "row 1, 2 of the 2 fixed in this entry. Count: 1d4 (4) + 1 = 5."
    )
    assert roll(*rows, dice="2d6", faces=[6, 6]).text.startswith('A roll of 12 on "Loot": nothing.')


def test_a_row_may_roll_on_another_table_several_times_and_the_finds_add_up():
    chest = {"name": "Chest", "rows": [{"thing": "Watch"}, {"thing": "Ring"}]}
    fight = roll({"table": "Chest", "count": 3}, others=[chest], faces=[1, 1, 2, 1])
    fight.grant(target="Nora", found="Watch")
    assert (fight["Nora"].sheet.items[-1].count, [find.name for find in fight.register.finds]) == (
        2,
        ["Ring"],
    )


def found_by_two(thing, count):
    fight = Fight("fallout2d20", NORA, PIPER)
    rows = [{"thing": thing, "count": count}]
    fight.roll_on(table="loot", tables=[{"name": "Loot", "rows": rows}], dice=[1])
    return fight


@pytest.mark.parametrize("thing", ["caps", "Watch", "stimpak", "Buffout"])
@pytest.mark.parametrize(("count", "shares"), [(2, [1, 1]), (7, [4, 3])])
def test_the_party_shares_a_find(thing, count, shares):
    fight = found_by_two(thing, count)
    fight.grant(target="party", found=thing)
    assert [[(t.name, t.count) for t in event.gained] for event in fight.events] == [
        [(thing, n)] for n in shares
    ]
    assert fight.register.finds == ()


def test_the_party_shares_things_that_do_not_stack():
    fight = found_by_two("Bat", 3)
    fight.grant(target="party", found="Bat", weapons=[{"name": "Bat", "skill": "meleeWeapons", "damage": 3}])
    assert [event.gained[0].count for event in fight.events] == [2, 1]


def test_a_find_is_granted_once_and_only_by_its_name():
    fight = found_by_two("Watch", 3)
    with refused("UNKNOWN_NAME", 'Did you mean "Watch"'):
        fight.grant(target="Nora", found="Wacth")
    fight.grant(target="Nora", found="watch")
    with refused("UNKNOWN_NAME", "No waiting find"):
        fight.grant(target="Piper", found="Watch")


def test_a_find_that_cannot_be_shared_is_refused_and_waits():
    fight = found_by_two("Watch", 1)
    with refused("NOT_ENOUGH", "Watch ×1 is too few for a party of 2"):
        fight.grant(target="party", found="Watch")
    with refused("INVALID_INPUT", "Leave out the dice"):
        fight.grant(target="party", found="Watch", count="2d6")
    assert [find.name for find in fight.register.finds] == ["Watch"]


def test_a_table_that_names_itself_is_followed_only_so_deep():
    assert len(roll({"table": "Loot"}, faces=[1] * DEEPEST).events) == DEEPEST


@pytest.mark.parametrize(
    ("rows", "table", "code", "saying"),
    [
        ([{"table": "Loot", "count": 9}], {}, "LIMIT_EXCEEDED", "500 results"),
        ([{"table": "Other"}], {}, "UNKNOWN_NAME", '"Other"'),
        ([{"from": 1, "result": "A"}, {"result": "B"}], {}, "INVALID_INPUT", "on some rows"),
        ([{"from": 2, "result": "A"}], {}, "INVALID_INPUT", "needs its dice"),
        ([{"from": 7, "result": "A"}], {"dice": "1d6"}, "INVALID_INPUT", "never reaches row 1"),
        ([{"thing": "Gum", "count": "2 packs"}], {}, "INVALID_INPUT", "no part of a roll"),
    ],
)
def test_a_table_that_cannot_be_rolled_is_refused_before_any_die(rows, table, code, saying):
    with refused(code, saying):
        roll(*rows, **table)
