import json

import pytest

from rollkeeper.base.refusal import Refusal
from tests.sheets.support import imported, refused, sheet_of, spoilt
from tests.support.foundry import FALLOUT, physical_dr, warnings_of

NAMES = ("strength", "perception", "endurance", "charisma", "intelligence", "agility", "luck")
SCORES = {"str": 6, "per": 5, "end": 7, "cha": 4, "int": 5, "agi": 6, "lck": 7}
SPECIAL = dict(zip(NAMES, SCORES.values(), strict=True))
VEST = {"item": {"name": "Vest"}, "equipped": True, "armorDetails": {"location": "torso", "drPhysical": 2}}
STING = {"name": "Sting", "skill": "ranged", "damage": 4, "damageType": "poison", "range": "medium"}
STING["qualities"] = [{"quality": "piercing", "value": 2}, {"quality": "inaccurate"}, {"quality": "silent"}]
WASP = {"type": "npc", "creatureAttributes": {"body": 5, "mind": 3}, "creatureSkills": {"ranged": 2}}


def wrapped(**fields):
    return json.dumps({"version": 1, "character": {"name": "Corin", "level": 2, "special": SPECIAL} | fields})


def test_a_wrapped_character_is_read_with_its_totals():
    export = wrapped(
        type="pc",
        maxHp=15,
        currentHp=11,
        radiationDamage=2,
        meleeDamageBonus=1,
        currentLuckPoints=3,
        maxLuckPoints=7,
        skills={"smallGuns": 3, "sneak": 0},
        tagSkills=["smallGuns"],
        perks=[{"perkId": "thickHide", "rank": 2}],
        inventory=[{"item": {"name": "Stimpak"}, "quantity": 2}],
    )
    (corin,) = imported(export, FALLOUT).combatants
    assert (corin["name"], corin["npc"]) == ("Corin", False)
    assert corin["sheet"] == SCORES | {
        "level": 2,
        "maxHp": 15,
        "hp": 11,
        "radiation": 2,
        "meleeBonus": 1,
        "luckPoints": 3,
        "skills": {"smallGuns": 3},
        "tags": ["smallGuns"],
        "perks": [{"name": "thickHide", "rank": 2}],
        "items": [{"kind": "stimpak", "count": 2}],
    }


def test_skills_may_be_objects_and_totals_may_be_grouped():
    export = {
        "name": "Ida",
        "origin": "Ghoul",
        "level": 3,
        "attributes": SCORES,
        "skills": {"Small Guns": {"tag": True, "rank": "2"}, "Repair": {"tag": False, "rank": 1}},
        "derived": {"hp": 18, "init": 12, "def": 2, "melee": "+1", "physDR": 1, "enDR": 0},
        "vitals": {"currentHP": 9, "rads": 1},
    }
    sheet = sheet_of(json.dumps(export), FALLOUT)
    assert (sheet["skills"], sheet["tags"]) == ({"smallGuns": 2, "repair": 1}, ["smallGuns"])
    keys = ("origin", "maxHp", "hp", "initiative", "defense", "meleeBonus", "radiation")
    assert [sheet[key] for key in keys] == ["ghoul", 18, 9, 12, 2, 1, 1]
    assert physical_dr(json.dumps(export)) == {"everywhere": 1}


def test_attributes_and_skills_may_be_lists():
    data = {
        "attributes": [{"name": key.upper(), "value": value} for key, value in SCORES.items()],
        "skills": [{"name": "BIG_GUNS", "value": 2}],
        "selectedSkills": ["BIG_GUNS"],
        "origin": {"id": "superMutant"},
    }
    sheet = sheet_of(wrapped(special=None, data=data), FALLOUT)
    assert sheet == SCORES | {
        "level": 2,
        "skills": {"bigGuns": 2},
        "tags": ["bigGuns"],
        "origin": "superMutant",
    }


def test_a_creature_has_its_attacks_dr_and_immunities():
    dr = [{"location": "all", "drPhysical": 1, "drRadiation": -1}]
    export = wrapped(**WASP, creatureAttacks=[STING], dr=dr)
    sheet = sheet_of(export, FALLOUT)
    assert [sheet[key] for key in ("body", "guns", "immunities")] == [5, 2, ["radiation"]]
    assert physical_dr(export) == {"everywhere": 1}
    assert sheet["weapons"] == [
        {"name": "Sting", "skill": "guns", "damage": 4, "types": ["poison"], "range": "medium"}
        | {"effects": {"piercing": 2}, "qualities": {"inaccurate": True}, "notes": ["silent"]}
    ]


def test_a_weapon_may_be_all_text():
    gun = {"name": "Gun", "skill": "Small Guns", "dmg": "3", "eff": "Piercing 1, Stun", "qual": "Two-Handed"}
    export = wrapped(weapons=[gun | {"rate": "2", "range": "L", "mag": 6, "pool": 10}])
    assert sheet_of(export, FALLOUT)["weapons"] == [
        {"name": "Gun", "skill": "smallGuns", "damage": 3, "range": "long", "fireRate": 2, "ammo": 16}
        | {"effects": {"piercing": 1, "stun": True}, "qualities": {"twoHanded": True}}
    ]


def test_the_best_thing_worn_counts_at_each_location():
    shirt = {"equipped": True, "clothingDetails": {"locations": ["torso", "armLeft"], "drPhysical": 1}}
    greave = VEST | {"equippedLocation": "legRight"}
    spare = VEST | {"equipped": False, "equippedLocation": "head"}
    assert physical_dr(wrapped(inventory=[VEST, shirt, greave, spare])) == {
        "torso": 2,
        "leftArm": 1,
        "rightLeg": 2,
    }


@pytest.mark.parametrize(
    ("fields", "warning"),
    [
        ({"weapons": [{"name": "Gun", "dmg": 3}]}, "'Gun' was left out: skill is required"),
        (
            {"inventory": [{"item": {"name": "Pipe Gun"}}]},
            "no numbers for these, so they were left out: 'Pipe Gun'",
        ),
        ({"dr": [{"location": "blorp", "drPhysical": 3}]}, "not understood: 'blorp'"),
        ({"dr": [{"location": "head", "drPoison": -1}]}, "at only some locations was left out: 'poison'"),
        ({"conditions": ["blinded"], "karma": 3}, "left out: 'conditions', 'karma'"),
        ({}, "gives no origin"),
    ],
)
def test_what_is_left_out_is_named_and_changes_nothing(fields, warning):
    assert sheet_of(wrapped(**fields), FALLOUT) == SCORES | {"level": 2}
    assert warning in warnings_of(wrapped(**fields))


def test_a_players_xp_is_what_they_have_earned():
    assert sheet_of(wrapped(xp=300), FALLOUT)["xpEarned"] == 300


def test_a_name_of_two_lines_is_kept():
    assert imported(wrapped(name="Corin\nAsh"), FALLOUT).combatants[0]["name"] == "Corin Ash"


def test_a_file_of_choices_is_refused_with_the_way_out():
    export = json.dumps({"name": "Ida", "attributeAllocation": {"str": -1}})
    assert "Paste the finished sheet" in refused(export, FALLOUT).message


def test_any_value_may_be_of_the_wrong_type():
    fields = {
        "skills": {"sneak": {"rank": 1}},
        "tagSkills": ["sneak"],
        "perks": [{"name": "Grit", "rank": 2}],
    }
    fields |= {
        "inventory": [VEST, {"name": "Stimpak"}],
        "weapons": [STING | {"skill": "throwing"}],
        "origin": "Ghoul",
    }
    outcomes = set()
    for export in spoilt(json.loads(wrapped(**fields))):
        try:
            outcomes.add(len(imported(json.dumps(export), FALLOUT).combatants))
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {1, "refused"}
