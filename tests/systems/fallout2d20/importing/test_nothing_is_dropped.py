"""Whatever a sheet holds is imported or else listed, however it is laid out."""

import json
from random import Random

import pytest

from tests.sheets.support import imported, sheet_of
from tests.support.foundry import CREATURE, FALLOUT, actor, item, warnings_of, weapon, worn

HEAD = "Name: Wren\nLevel: 3\nSTR 6, PER 7, END 5, CHA 4, INT 8, AGI 6, LCK 4\n"
GUN = "Weapons: Hunting Rifle (Small Guns, 6 CD)\n"


def typed(text):
    return sheet_of(HEAD + text, FALLOUT)


@pytest.mark.parametrize("seed", range(10))
def test_every_item_of_a_foundry_actor_is_on_the_sheet_or_in_a_warning(seed):
    chance = Random(seed)
    kinds = ("ammo", "miscellany", "consumable", "perk", "trait", "disease", "books_and_magz", "weapon_mod")
    makers = [
        lambda name: item(name, chance.choice(kinds), quantity=2, stashed=chance.random() < 0.2),
        lambda name: weapon(name, stashed=chance.random() < 0.2),
        lambda name: worn("armor", 2, "torso", equipped=False) | {"name": name},
    ]
    names = [f"Curio {letter}" for letter in "ABCDEFGH"]
    found = imported(actor(items=[chance.choice(makers)(name) for name in names]), FALLOUT)
    told = json.dumps([found.combatants, found.warnings])
    assert [name for name in names if name not in told] == []


@pytest.mark.parametrize(
    ("level", "category", "xp"),
    [(1, "normal", 10), (7, "", 52), (8, "normal", 60), (4, "mighty", 62), (4, "major", 93)],
)
def test_a_foundry_npc_is_worth_what_its_level_and_category_make_it(level, category, xp):
    export = actor("creature", **CREATURE, category=category, level={"value": level, "rewardXP": 0})
    assert sheet_of(export, FALLOUT)["xp"] == xp


def test_a_creature_with_an_empty_level_is_imported_and_says_so():
    export = actor("creature", **CREATURE, level={"value": None})
    assert "level.value is empty" in warnings_of(export)


def test_ammo_that_no_weapon_names_is_kept():
    export = actor(items=[item(".308 Round", "ammo", quantity=9)])
    assert sheet_of(export, FALLOUT)["ammo"] == [{"name": ".308 Round", "count": 9}]


@pytest.mark.parametrize("line", ["Ammo: .308 x12", "Ammo: 12 .308 rounds", "Ammo: .308 (12)", "Ammo: 12"])
def test_an_ammo_line_feeds_the_one_gun(line):
    sheet = typed(GUN + line)
    (gun,) = sheet["weapons"]
    stocks = {stock["name"]: stock["count"] for stock in sheet.get("ammo", ())}
    assert gun.get("ammo", stocks.get(gun.get("ammoKind"))) == 12


@pytest.mark.parametrize("marked", ["*Sneak 3", "■ Sneak 3", "✓ Sneak 3", "Sneak* 3", "Sneak 3 (tag)"])
@pytest.mark.parametrize("layout", ["Skills: {}, Repair 2", "Skills: Repair 2, {}, Speech 1"])
def test_a_tag_mark_belongs_to_its_own_skill_on_either_side(marked, layout):
    sheet = typed(layout.format(marked))
    assert (sheet["tags"], sheet["skills"]["sneak"], sheet["skills"]["repair"]) == (["sneak"], 3, 2)


def test_a_table_of_skills_is_read_by_its_headings():
    sheet = typed(
        "\n| Skill | Tag | Rank | TN |\n|---|---|---|---|\n| Sneak | x | 3 | 9 |\n| Repair | | 2 | 10 |\n"
    )
    assert (sheet["skills"], sheet["tags"]) == ({"repair": 2, "sneak": 3}, ["sneak"])


@pytest.mark.parametrize(("perk", "rank"), [("Gunslinger (5)", 2), ("Life Giver 6", 5), ("Sniper 2", 1)])
def test_a_rank_above_the_highest_is_lowered_and_reported(perk, rank):
    found = imported(f"{HEAD}Perks: {perk}", FALLOUT)
    assert found.combatants[0]["sheet"]["perks"][0].get("rank", 1) == rank
    assert "has no rank" in " ".join(found.warnings)


def test_entries_under_headings_of_their_own_are_one_sheets():
    text = "\n## Weapons\n### Pipe Gun\nSkill: Small Guns\nDamage: 3\n\n## Perks\n### Toughness\nRank: 2\n"
    sheet = typed(text)
    assert [(each["name"], each["damage"]) for each in sheet["weapons"]] == [("Pipe Gun", 3)]
    assert [(each["name"], each["rank"]) for each in sheet["perks"]] == [("Toughness", 2)]


def test_a_word_in_brackets_may_be_part_of_an_items_name():
    assert typed("Items: Stimpak (Diluted) x2")["items"] == [{"kind": "dilutedStimpak", "count": 2}]


def test_the_xp_of_the_next_level_is_not_what_was_earned():
    assert typed("XP: 350 / 600")["xpEarned"] == 350


@pytest.mark.parametrize("origin", [{"id": "ghoul"}, {"name": "Ghoul"}, ["ghoul"], [{"id": "ghoul"}]])
def test_a_value_may_come_in_a_wrapper(origin):
    scores = dict.fromkeys(("str", "per", "end", "cha", "int", "agi", "lck"), 5)
    assert (
        sheet_of(json.dumps({"name": "Wren", "level": 2, "origin": origin} | scores), FALLOUT)["origin"]
        == "ghoul"
    )


def test_an_ammo_line_may_stand_under_each_gun():
    guns = "Weapons:\n- Pistol (Small Guns, 4 CD)\n  Ammo: 12\n- Rifle (Small Guns, 6 CD)\n  Ammo: 5\n"
    assert [(gun["name"], gun["ammo"]) for gun in typed(guns)["weapons"]] == [("Pistol", 12), ("Rifle", 5)]


def test_no_ammo_is_not_endless_ammo():
    assert typed(f"{GUN}Ammo: none")["weapons"][0]["ammo"] == 0


def test_shells_do_not_feed_a_rifle():
    assert "ammoKind" not in typed(f"{GUN}Ammo: Shotgun shells x6")["weapons"][0]


@pytest.mark.parametrize("form", ["3x Frag ({})", "3 Frag ({})", "Frag x3 ({})", "Frag ({}, qty 3)"])
def test_a_count_of_grenades_is_their_ammo(form):
    weapons = typed(f"Weapons: 10 mm Pistol (Small Guns, 4 CD), {form.format('Explosives, 6 CD')}")["weapons"]
    assert [(each["name"], each.get("ammo")) for each in weapons[1:]] == [("Frag", 3)]


def test_one_cell_may_hold_all_the_skills():
    row = {"Name": "Wren", "Level": "2", "Skills": "Small Guns 3 (tag), Sneak 2"}
    row |= dict.fromkeys(("STR", "PER", "END", "CHA", "INT", "AGI", "LCK"), "5")
    for file in (json.dumps(row), f"{','.join(row)}\n{','.join(map(json.dumps, row.values()))}"):
        sheet = sheet_of(file, FALLOUT)
        assert (sheet["skills"], sheet["tags"]) == ({"smallGuns": 3, "sneak": 2}, ["smallGuns"])


@pytest.mark.parametrize(("bullet", "tags"), [("", ["smallGuns"]), ("* ", None), ("- ", None)])
def test_an_asterisk_is_a_tag_mark_only_among_skills_that_have_no_bullets(bullet, tags):
    sheet = typed(f"Skills:\n* Small Guns 3\n{bullet}Sneak 2\n{bullet}Repair 1\n")
    assert (sheet.get("tags"), sheet["skills"]) == (tags, {"repair": 1, "smallGuns": 3, "sneak": 2})
