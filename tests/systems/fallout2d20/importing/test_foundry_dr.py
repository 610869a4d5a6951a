import pytest

from tests.sheets.support import sheet_of
from tests.support.foundry import CREATURE, FALLOUT, actor, item, physical_dr, warnings_of, worn

PARTS = ("head", "torso", "armL", "armR", "legL", "legR")


def by_part(**resistance):
    return {part: {"resistance": resistance} for part in PARTS}


def test_armor_counts_unless_clothing_is_better_and_base_dr_adds():
    items = [worn("armor", 1, "torso", "armL"), worn("clothing", 2, "armL", "legL"), worn("headgear", 4)]
    items += [worn("armor", 9, "legR", equipped=False), worn("armor", 8, "armR", stashed=True)]
    assert physical_dr(actor(items=items, resistance={"physical": 10})) == {
        "head": 14,
        "torso": 11,
        "leftArm": 12,
        "rightArm": 10,
        "leftLeg": 12,
        "rightLeg": 10,
    }


def test_an_outfit_counts_under_a_helmet_but_not_with_other_armor():
    outfit = worn("outfit", 3, "torso", "legL")
    assert physical_dr(actor(items=[outfit, worn("armor", 1, "head")])) == {
        "head": 1,
        "torso": 3,
        "leftLeg": 3,
    }
    armored = actor(items=[outfit, worn("armor", 1, "armL")])
    assert physical_dr(armored) == {"leftArm": 1}
    assert "give no DR, being unpowered, unsuitable or displaced: 'outfit 3'" in warnings_of(armored)


def test_of_two_pieces_in_one_place_the_first_counts():
    export = actor(items=[worn("armor", 1, "torso"), worn("armor", 5, "torso")])
    assert physical_dr(export) == {"torso": 1}
    assert "displaced: 'armor 5'" in warnings_of(export)


@pytest.mark.parametrize(
    ("power", "dr", "warning"),
    [
        ({"powerArmor": {"powered": True}}, 7, "takes no hits"),
        ({"powered": True}, 7, "takes no hits"),
        ({"powerArmor": {"powered": False}}, 1, "unpowered"),
        ({"powerArmor": {"powered": True, "isFrame": True}}, 1, "STR counts as 11"),
    ],
)
def test_power_armor_protects_only_while_powered(power, dr, warning):
    export = actor(items=[worn("armor", 1, "torso"), worn("powerArmor", 7, "torso", **power)])
    assert physical_dr(export) == {"torso": dr}
    assert warning in warnings_of(export)


def test_a_robots_plating_and_armor_add_on_its_own_body():
    items = [
        worn("plating", 2, "head", "legR", kind="robot_armor"),
        worn("armor", 1, "head", kind="robot_armor"),
    ]
    assert physical_dr(actor("robot", items)) == {"optics": 3, "thruster": 2}


def test_a_robot_gains_nothing_from_a_hat_or_a_second_plating():
    platings = [worn("plating", n, part, kind="robot_armor") for n, part in ((2, "torso"), (3, "head"))]
    export = actor("robot", [*platings, worn("headgear", 1, "head")])
    assert physical_dr(export) == {"mainBody": 2}
    assert "'plating 3', 'headgear 1'" in warnings_of(export)


def test_a_creature_has_the_dr_of_its_body_parts():
    old = {"physical": {"value": 0, "locations": ""}}
    parts = by_part(physical=5, energy=2) | {"head": {"resistance": {"physical": 1, "poison": 3}}}
    rows = sheet_of(actor("creature", resistance=old, body_parts=parts, **CREATURE), FALLOUT)["dr"]
    assert rows == [
        {"locations": ["head"], "physical": 1, "poison": 3},
        {"locations": ["torso", "leftArm", "rightArm", "leftLeg", "rightLeg"], "physical": 5, "energy": 2},
    ]


@pytest.mark.parametrize(("now", "dr", "warning"), [(1, 1, "by location was used"), (0, 4, "so the older")])
def test_an_older_dr_counts_only_where_no_location_has_any(now, dr, warning):
    old = {"physical": {"value": 4, "locations": "All"}}
    export = actor("creature", resistance=old, body_parts=by_part(physical=now), **CREATURE)
    assert physical_dr(export) == {"everywhere": dr}
    assert warning in warnings_of(export)


@pytest.mark.parametrize(
    ("text", "dr"), [("All", {"everywhere": 2}), ("Wings", {"leftWing": 2, "rightWing": 2})]
)
def test_a_creatures_dr_covers_the_locations_that_it_names(text, dr):
    resistance = {"physical": {"value": 2, "locations": text}}
    assert physical_dr(actor("creature", bodyType="flyingInsect", resistance=resistance, **CREATURE)) == dr


@pytest.mark.parametrize(
    ("value", "locations", "dr", "quoted"),
    [
        (2, "Torso, blorp", {"torso": 2}, "'blorp'"),
        (2, "All but head, torso", {}, "'All but head, torso'"),
        ("2 or 3", "", {}, "'2 or 3'"),
    ],
)
def test_words_that_are_not_understood_give_no_dr(value, locations, dr, quoted):
    export = actor("creature", resistance={"physical": {"value": value, "locations": locations}}, **CREATURE)
    assert physical_dr(export) == dr
    assert quoted in warnings_of(export)


@pytest.mark.parametrize(
    "given",
    [
        {"resistance": {"poison": {"value": "Immune"}}},
        {"items": [item("Immune to Poison", "special_ability")]},
    ],
)
def test_an_immunity_may_be_written_in_words(given):
    assert sheet_of(actor("creature", **CREATURE | given), FALLOUT)["immunities"] == ["poison"]


def test_an_npcs_armor_adds_nothing_to_its_stored_dr():
    export = actor("npc", [worn("armor", 4, "torso")], body_parts=by_part(physical=1))
    assert physical_dr(export) == {"everywhere": 1}
    assert "so they are carried: 'armor 4'" in warnings_of(export)


def test_one_odd_piece_is_left_out():
    export = actor(items=[worn("armor", "thick", "torso"), worn("headgear", 1)])
    assert physical_dr(export) == {"head": 1}
    assert "It was left out: system.resistance.physical should be a whole number" in warnings_of(export)
