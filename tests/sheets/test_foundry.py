import json

import pytest

from rollkeeper.refusal import Refusal
from tests.sheets.support import SAMPLES, imported, refused, sheet_of

FALLOUT = "fallout2d20"
SAMPLE = (SAMPLES / "fallout2d20-foundry.json").read_text()
CREATURE = {key: {"value": value} for key, value in {"body": 6, "mind": 3, "melee": 2}.items()} | {
    "attributes": None,
    "health": {"value": 8, "max": 8},
}


def actor(kind="character", items=(), effects=(), **system):
    system = json.loads(SAMPLE)["system"] | {"body_parts": {}, "origin": ""} | system
    return json.dumps({"name": "Rex", "type": kind, "system": system, "items": items, "effects": effects})


def item(name, kind, **system):
    return {"name": name, "type": kind, "system": system}


def weapon(name, qualities=(), **system):
    on = {quality: {"value": True, "rank": 1} for quality in qualities}
    damage = {"rating": 3, "damageType": {"physical": True}, "weaponQuality": on}
    return item(name, "weapon", **{"weaponType": "bigGuns", "damage": damage} | system)


def worn(layer, physical, *parts, kind="apparel", equipped=True):
    covers = dict.fromkeys(parts, True)
    return item(
        layer, kind, apparelType=layer, equipped=equipped, location=covers, resistance={"physical": physical}
    )


def physical_dr(export):
    rows = sheet_of(export, FALLOUT)["dr"]
    return {place: row["physical"] for row in rows for place in row.get("locations", ["everywhere"])}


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
            | {"ammo": 14, "notes": ["night vision"]}
        ],
        "items": [{"kind": "stimpak", "count": 2}],
        "injuries": [{"location": "leftArm"}, {"location": "leftArm", "treated": True}],
    }


def test_bonuses_and_effects_add_to_what_is_derived():
    def effect(key, value, **more):
        return {"changes": [{"key": f"system.{key}", "mode": 2, "value": value}], **more}

    effects = [effect("health.bonus", "3"), effect("attributes.agi.value", "1"), effect("carry.mod", "25")]
    effects.append(effect("defense.bonus", "5", disabled=True))
    result = imported(actor(effects=effects, initiative={"bonus": 2}, meleeDamage={"bonus": 1}), FALLOUT)
    sheet = result.combatants[0]["sheet"]
    assert [sheet.get(key) for key in ("maxHp", "agi", "initiative", "meleeBonus", "defense")] == [
        15,
        9,
        18,
        2,
        None,
    ]
    assert "In 'Rex': An effect on 'carry.mod' was left out." in result.warnings


def test_armor_or_else_an_outfit_counts_unless_clothing_is_better():
    items = [
        worn("armor", 1, "torso", "armL"),
        worn("outfit", 3, "torso", "legL"),
        worn("clothing", 2, "armL"),
    ]
    items += [worn("headgear", 4, "head"), worn("armor", 9, "legR", equipped=False)]
    assert physical_dr(actor(items=items, resistance={"physical": 10})) == {
        "head": 14,
        "torso": 11,
        "leftArm": 12,
        "rightArm": 10,
        "leftLeg": 13,
        "rightLeg": 10,
    }


def test_a_robots_plating_and_armor_add_on_its_own_body():
    items = [
        worn("plating", 2, "head", "legR", kind="robot_armor"),
        worn("armor", 1, "head", kind="robot_armor"),
    ]
    assert physical_dr(actor("robot", items)) == {"optics": 3, "thruster": 2}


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
    assert "In 'Bite': There is no damage type, so it deals physical damage." in result.warnings


@pytest.mark.parametrize(
    ("text", "dr"), [("All", {"everywhere": 2}), ("Wings", {"leftWing": 2, "rightWing": 2})]
)
def test_a_creatures_dr_covers_the_locations_that_it_names(text, dr):
    resistance = {"physical": {"value": 2, "locations": text}}
    assert physical_dr(actor("creature", bodyType="flyingInsect", resistance=resistance, **CREATURE)) == dr


def test_a_gatlings_shots_are_multiplied_once_and_a_grenade_is_its_own_ammo():
    items = [
        weapon("Chaingun", ["gatling"], ammo="Belt", ammoPerShot=10),
        weapon("Bomb", ammo="Bomb", quantity=3),
    ]
    items += [
        item("Belt", "ammo", quantity=120, shots={"max": 1, "current": 1}),
        weapon("Chaingun", ammo="Shell"),
    ]
    weapons = sheet_of(actor(items=items), FALLOUT)["weapons"]
    assert [(w["name"], w["ammo"]) for w in weapons] == [("Chaingun", 120), ("Bomb", 3), ("Chaingun 2", 0)]


@pytest.mark.parametrize(
    ("export", "cause"),
    [
        (actor("settlement"), "The type is 'settlement'"),
        (actor(attributes={}), "system.attributes.str.value is missing"),
        (actor(level={"value": "high"}), "system.level.value should be a whole number"),
        (actor(items=[weapon("Ray", weaponType="custom")]), "In 'Ray': system.weaponType is 'custom'"),
    ],
    ids=["type", "missing", "doubtful", "skill"],
)
def test_a_fault_is_refused_by_its_path(export, cause):
    assert cause in refused(export, FALLOUT).message


def test_an_actor_is_no_sheet_for_another_system():
    assert "fits fallout2d20, not nukaloha" in refused(SAMPLE).message


def test_any_value_may_be_of_the_wrong_type():
    def spoilt(value):
        yield from (None, "x", -1, 1.5, [[]], {"a": {}})
        for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
            for inner in spoilt(value[key]):
                copy = value.copy()
                copy[key] = inner
                yield copy

    outcomes = set()
    for export in spoilt(json.loads(SAMPLE)):
        try:
            outcomes.add(len(imported(json.dumps(export), FALLOUT).combatants))
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {1, "refused"}
