import json

import pytest

from rollkeeper.base.refusal import Refusal
from tests.sheets.support import imported, refused, sheet_of, spoilt
from tests.support.foundry import (
    CREATURE,
    FALLOUT,
    SAMPLE,
    actor,
    effect,
    item,
    physical_dr,
    warnings_of,
    weapon,
    worn,
)


def test_a_character_is_read_whole_and_its_stored_zeros_are_not():
    assert sheet_of(SAMPLE, FALLOUT) == {
        "str": 7,
        "per": 7,
        "end": 6,
        "cha": 4,
        "int": 6,
        "agi": 8,
        "lck": 4,
        "level": 3,
        "hp": 9,
        "luckPoints": 3,
        "skills": {"smallGuns": 3, "sneak": 2},
        "tags": ["smallGuns"],
        "weapons": [
            {"name": "Harpoon pistol", "skill": "smallGuns", "damage": 4, "range": "medium", "fireRate": 1}
            | {"effects": {"piercing": 2, "stun": True}, "qualities": {"closeQuarters": True}}
            | {"ammo": 14, "ammoKind": "Harpoon", "perks": [{"name": "Night Vision"}]}
        ],
        "items": [{"kind": "stimpak", "count": 2}],
        "injuries": [{"location": "leftArm"}, {"location": "leftArm", "treated": True}],
    }


def test_an_npcs_stored_values_are_trusted():
    parts = {"torso": {"resistance": {"physical": 3}, "injuryOpenCount": 1, "injuryTreatedCount": 0}}
    stored = {"health": {"value": 20, "max": 20}, "defense": {"value": 2}, "initiative": {"value": 19}}
    export = actor("npc", body_parts=parts, category="major", origin="Super Mutant", **stored)
    (npc,) = imported(export, FALLOUT).combatants
    keys = ("maxHp", "defense", "initiative", "rank", "origin", "injuries")
    assert [npc["sheet"][key] for key in keys] == [20, 2, 19, "major", "superMutant", [{"location": "torso"}]]
    assert (npc["npc"], npc["side"], physical_dr(export)) == (True, "enemies", {"torso": 3})


def test_a_creature_is_known_by_its_items_and_attacks_by_its_own_skill():
    bite = weapon("Bite", weaponType="", creatureSkill="melee", damage={"rating": 2})
    items = [bite, item("Big", "special_ability"), item("Ghoul", "special_ability")]
    result = imported(actor("creature", items, immunities={"poison": True}, **CREATURE), FALLOUT)
    sheet = result.combatants[0]["sheet"]
    assert [sheet[key] for key in ("body", "size", "origin", "immunities")] == [6, "big", "ghoul", ["poison"]]
    assert sheet["weapons"] == [{"name": "Bite", "skill": "melee", "damage": 2}]
    assert "In 'Bite' of 'Rex': There is no damage type, so it deals physical damage." in result.warnings


@pytest.mark.parametrize(
    ("kind", "condition", "most"),
    [("character", "wellRested", 14), ("robot", "tinkeredWith", 14), ("robot", "wellRested", None)],
)
def test_a_good_rest_adds_two_to_the_maximum(kind, condition, most):
    sheet = sheet_of(actor(kind, conditions={condition: True}), FALLOUT)
    assert (sheet.get("maxHp"), sheet["hp"]) == (most, 9)


@pytest.mark.parametrize(
    ("given", "warning"),
    [
        ({"conditions": {"fatigue": 2}}, "left out: 'fatigue 2'"),
        ({"complication": 25}, "left out: 'complications from 25'"),
        ({"bodyType": "serpent"}, "'serpent' was not understood"),
        ({"defense": {"value": 3, "bonus": 0}}, "defense.value is stored as 3, but works out to 1"),
        ({"items": [weapon("Gun", stashed=True)]}, "stashed, and were left out: 'Gun'"),
        ({"items": [item("Coils", "robot_mod", equipped=True)]}, "Active Effects count: 'Coils'"),
        ({"kind": "npc", "category": "minion"}, "'minion' has no rules here"),
        ({"kind": "npc"}, "health.max is not filled in"),
    ],
)
def test_what_bears_on_a_fight_and_is_not_applied_is_warned_of(given, warning):
    assert warning in warnings_of(actor(**given))
    assert warning not in warnings_of(actor())


def test_too_great_a_load_is_warned_of_where_no_sheet_shows_it():
    export = actor(items=[item("Anvil", "miscellany", weight=110.5, quantity=2)])
    assert "221 lb, over the usual limit of 220" in " ".join(imported(export, "fallout2d20/2").warnings)
    assert "221 lb" not in warnings_of(export)


def test_in_version_1_a_perk_is_a_note_with_its_rank():
    export = actor(items=[item("Thick Hide", "perk", rank={"value": 2})])
    assert sheet_of(export, "fallout2d20/1")["notes"] == ["Thick Hide (rank 2)"]
    assert "'Thick Hide (rank 2)'" in imported(export, "fallout2d20/1").warnings[0]


def test_a_translated_item_is_known_by_its_english_name():
    def translated(english, *parts, **system):
        return item(*parts, **system) | {"flags": {"babele": {"originalName": english}}}

    items = [translated("Sneak", "Schleichen", "skill", value=2), translated("Ghoul", "Ghul", "trait")]
    sheet = sheet_of(actor(items=items), FALLOUT)
    assert (sheet["skills"], sheet["origin"]) == ({"sneak": 2}, "ghoul")


def test_a_medicine_keeps_healing_that_is_not_its_kinds():
    items = [item("Stimpak", "consumable", hp=4), item("Stimpak (Diluted)", "consumable", hp=3)]
    assert sheet_of(actor(items=items), FALLOUT)["items"] == [
        {"kind": "stimpak"},
        {"kind": "dilutedStimpak", "heal": 3},
    ]


def test_a_creature_does_not_carry_its_own_meat():
    meat = item("Crab Meat", "consumable", consumableType="food", butchery=True)
    assert "items" not in sheet_of(actor("creature", [meat], **CREATURE), FALLOUT)


def before_foundry_10(export):
    return export.replace('"system":', '"data":').replace('"system.', '"data.')


def test_an_older_character_has_the_totals_that_its_player_typed():
    qualities = {"twoHanded": {"value": True}, "nightVision": {"value": True}}
    damage = {
        "rating": 3,
        "damageEffect": {"piercing": {"value": True, "rank": 2}},
        "weaponQuality": qualities,
    }
    vest = worn("armor", "2", "torso", apparelType=None, appareltype="armor")
    export = actor(
        items=[weapon("Gun", damage=damage, tear=""), vest],
        effects=[effect("attributes.agi.value", "1")],
        health={"value": 15, "max": 17, "mod": 0},
        initiative={"base": 0, "value": 13},
        defense={"base": 2, "value": 0},
        meleeDamage={"base": 2, "value": 0},
    )
    sheet = sheet_of(before_foundry_10(export), FALLOUT)
    keys = ("hp", "maxHp", "initiative", "defense", "meleeBonus", "agi")
    assert [sheet[key] for key in keys] == [15, 17, 13, 2, 2, 9]
    assert sheet["dr"] == [{"locations": ["torso"], "physical": 2, "ofApparel": True}]
    assert [sheet["weapons"][0][key] for key in ("effects", "qualities", "perks")] == [
        {"piercing": 2},
        {"twoHanded": True},
        [{"name": "Night Vision"}],
    ]


def test_an_older_creature_attacks_with_the_skill_that_its_weapon_names():
    glare = weapon("Glare", weaponType="creatureAttack", skill="guns", attribute="mind")
    sheet = sheet_of(before_foundry_10(actor("creature", [glare], **CREATURE)), FALLOUT)
    assert (sheet["body"], sheet["maxHp"]) == (6, 8)
    assert [sheet["weapons"][0][key] for key in ("skill", "attribute")] == ["guns", "mind"]


@pytest.mark.parametrize(
    ("export", "cause"),
    [
        (actor("settlement"), "The type is 'settlement'"),
        (actor(attributes={}), "system.attributes.str.value is missing"),
        (actor(level={"value": "high"}), "system.level.value should be a whole number"),
    ],
    ids=["type", "missing", "doubtful"],
)
def test_a_fault_is_refused_by_its_path(export, cause):
    assert cause in refused(export, FALLOUT).message


def test_an_actor_is_no_sheet_for_another_system():
    assert "fits fallout2d20, not nukaloha" in refused(SAMPLE).message


def test_any_value_may_be_of_the_wrong_type():
    outcomes = set()
    whole = json.loads(SAMPLE) | {"effects": [effect("health.bonus", "1", statuses=["prone"])]}
    whole["items"].append(worn("armor", 1, "torso"))
    for export in spoilt(whole):
        try:
            outcomes.add(len(imported(json.dumps(export), FALLOUT).combatants))
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {1, "refused"}
