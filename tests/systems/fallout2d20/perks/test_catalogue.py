"""What each entry of the catalogue does at the table, and when it does nothing."""

import re
from pathlib import Path

import pytest

from rollkeeper.rules.perks.vocabulary import halves
from rollkeeper.rules.registry import find_ruleset
from tests.support.moments import Moment

SECTIONS = find_ruleset("fallout2d20").perk_catalogue()
ENTRIES = {
    (section, entry["name"]): entry for section, entries in SECTIONS.items() for entry in entries.values()
}
ROOT = Path(__file__).parents[4]

shot = Moment(("attack Ada Bo Arm",))
aimed, sneak, torso, head = (
    shot.after("aim Ada"),
    shot.saying("sneak"),
    *map(shot.saying, ("location=torso", "location=head")),
)
swing = shot(weapon={"skill": "meleeWeapons"})
punch = shot(weapon={"skill": "unarmed"})
rifle = shot(weapon={"qualities": {"twoHanded": True}})
automatic = shot(weapon={"fireRate": 3})
laser = shot(weapon={"skill": "energyWeapons", "types": ["energy"]})
heavy = rifle(weapon={"skill": "bigGuns"})
grenade = shot(weapon={"skill": "explosives", "qualities": {"blast": True, "thrown": True}})
thrown = shot(weapon={"skill": "throwing"})
relocated = Moment(("attack Ada Bo Arm pause", "resume Ada", "rerollLocation Ada"))
critical = shot(weapon={"damage": 5})
killing = shot(bo={"hp": 1})
second = shot.after("pass Ada")
in_the_dark = shot.after("addHouseRule Darkness")
hurt, nearly_dead = {"hp": 30}, {"hp": 9}
armored, in_a_frame = {"dr": [{"physical": 9}]}, {"powerArmor": {}}
shot_at = Moment(("endTurn Ada", "attack Bo Ada Arm"))
next_turn = Moment(("endTurn Ada", "endTurn Bo", "endTurn Cy"))
heal = Moment(("firstAid Ada Bo heal",), bo={"hp": 10})
treat = Moment(("firstAid Ada Bo treat",), bo={"injuries": [{"location": "leftLeg"}]})
limping = {"injuries": [{"location": "leftLeg"}]}
one_arm, no_arms = (
    {"injuries": [{"location": arm} for arm in arms]} for arms in (["leftArm"], ["leftArm", "rightArm"])
)
nothing = Moment()


def rolling(skill, attribute=None):
    return Moment((f"test Ada {skill} 3" + (f" attribute={attribute}" if attribute else ""),))


def opposed(skill, *keywords):
    line = f"test Ada {skill} opponent.name=Bo opponent.skill={skill}"
    return Moment((line,), bo={"keywords": keywords}, d20s=(18,) * 4)


def by(attribute):
    return rolling("survival", attribute)


def taking(kind):
    return shot_at(weapon={"types": [kind]})


def against(*keywords):
    return shot(bo=armored | {"keywords": keywords})


def using(moment, perk):
    return moment.saying(f'use="{perk}"')


ANOTHER = "join Di them npc sheet={body: 4, mind: 2}"
DIE, VICIOUS, PIERCING, REROLL = {"dice": 1}, {"damage": 3}, {"dr": -3}, {"rerolls": 1}
EASIER, HARDER, NOTHING = {"difficulty": -1}, {"difficulty": 1}, {}

# By name, with any rank after it: some moments, and how the entry changes the numbers of each.
PERKS = {
    "Black Widow": [
        (against("male"), DIE),
        (opposed("speech", "man"), REROLL),
        (against("female"), NOTHING),
        (opposed("sneak", "man"), NOTHING),
        (opposed("speech", "woman"), NOTHING),
    ],
    "Lady Killer": [
        (against("female"), DIE),
        (opposed("speech", "woman"), REROLL),
        (against("male"), NOTHING),
        (opposed("sneak", "woman"), NOTHING),
        (opposed("speech", "man"), NOTHING),
    ],
    "Commando 2": [
        (automatic, {"dice": 2}),
        (shot(weapon={"fireRate": 2}), NOTHING),
        (heavy(weapon={"fireRate": 3}), NOTHING),
        (swing(weapon={"fireRate": 3}), NOTHING),
    ],
    "Gunslinger 2": [
        (shot(weapon={"fireRate": 2}), {"dice": 2}),
        (relocated, {"refused": -1}),
        *((moment, NOTHING) for moment in (rifle, automatic, swing, grenade)),
        *((relocated(weapon=each.weapon), {"refused": 0}) for each in (rifle, automatic, thrown)),
    ],
    "Iron Fist": [(punch, {"dice": 1, "damage": 1}), (swing, NOTHING)],
    "Iron Fist 2": [(punch, {"dice": 1, "damage": 5}), (swing, NOTHING)],
    "Laser Commander 2": [(laser, {"dice": 2}), (shot, NOTHING)],
    "Mister Sandman": [
        (sneak(weapon={"qualities": {"suppressed": True}}), {"dice": 2}),
        *(
            (moment, NOTHING)
            for moment in (
                sneak,
                shot(weapon={"keywords": ["silenced"]}),
                sneak(weapon={"keywords": ["silenced"]}, ada=in_a_frame),
            )
        ),
    ],
    "Ninja": [
        (swing.saying("sneak"), {"dice": 2}),
        (swing, NOTHING),
        (sneak, NOTHING),
        (swing.saying("sneak")(ada=in_a_frame), NOTHING),
    ],
    "Pyromaniac 3": [(shot(weapon={"keywords": ["Fire"]}), {"dice": 3}), (shot, NOTHING)],
    "Rifleman": [
        (rifle(bo=armored), {"dice": 1, "dr": 0}),
        (shot, NOTHING),
        (heavy, NOTHING),
        (rifle(weapon={"fireRate": 3}), NOTHING),
    ],
    "Rifleman 2": [
        (rifle(bo=armored), {"dice": 2, "dr": -5}),
        (shot(bo=armored), NOTHING),
        (heavy(bo=armored), NOTHING),
    ],
    "Size Matters 3": [(heavy, {"dice": 3}), (rifle, NOTHING)],
    "Awareness": [
        (aimed(bo=armored), PIERCING),
        (shot(bo=armored), NOTHING),
        (aimed(bo=armored | {"zone": 1}), NOTHING),
    ],
    "Basher": [(swing(weapon={"keywords": ["bash"]}), VICIOUS), (swing, NOTHING)],
    "Big Leagues": [(rifle(weapon={"skill": "meleeWeapons"}), VICIOUS), (swing, NOTHING), (rifle, NOTHING)],
    "Demolition Expert": [(grenade, VICIOUS), (shot, NOTHING), (grenade(d20s=(18, 18)), NOTHING)],
    "Entomologist": [(against("insect"), PIERCING), (against("mammal"), NOTHING)],
    "Hunter": [
        (against("Mutated", "Lizard"), VICIOUS),
        (against("mammal"), NOTHING),
        (against("mutated"), NOTHING),
    ],
    "Nuclear Physicist": [
        (shot(weapon={"effects": {"radioactive": True}}), {"boRadiation": 3}),
        (shot(weapon={"types": ["radiation"]}), {"boRadiation": 3}),
        (shot, NOTHING),
    ],
    "Paralyzing Palm": [
        (punch.saying("location=torso"), {"boStunned": 1}),
        (punch, NOTHING),
        (torso, NOTHING),
    ],
    "Piercing Strike": [
        (punch(bo=armored), PIERCING),
        (swing(bo=armored, weapon={"keywords": ["bladed"]}), PIERCING),
        (swing(bo=armored), NOTHING),
        (against()(weapon={"keywords": ["bladed"]}), NOTHING),
    ],
    "Shotgun Surgeon": [(against()(weapon={"keywords": ["shotgun"]}), PIERCING), (against(), NOTHING)],
    "Blitz": [
        (swing.after("move Ada"), REROLL | {"dice": 0}),
        (swing, NOTHING),
        (shot.after("move Ada"), NOTHING),
    ],
    "Blitz 2": [(swing.after("move Ada"), DIE), (swing, NOTHING)],
    "Cautious Nature": [
        (shot.saying("buyDice=1"), REROLL),
        (shot, NOTHING),
        (shot.saying("buyDice=3 payGm"), NOTHING),
    ],
    "Center Mass": [(torso, EASIER | REROLL), (head, NOTHING), (swing.saying("location=torso"), NOTHING)],
    "Concentrated Fire": [(shot.saying("extraAmmo=1")(d6=3), {"damageRerolls": 3}), (shot(d6=3), NOTHING)],
    "Daring Nature": [(shot.saying("buyDice=3 payGm"), REROLL), (shot.saying("buyDice=1"), NOTHING)],
    "Finesse": [(using(critical(d6=3), "Finesse"), {"damageRerolls": 5}), (shot(d6=3), NOTHING)],
    "Infiltrator": [(rolling("lockpick"), REROLL), (rolling("sneak"), NOTHING)],
    "Medic": [(treat, REROLL), (heal, NOTHING)],
    "Smooth Talker": [(opposed("barter"), REROLL), (rolling("barter"), NOTHING), (opposed("sneak"), NOTHING)],
    "Steady Aim": [(aimed(d20s=(18, 18)), REROLL), (shot, NOTHING)],
    "Terrifying Presence": [
        (using(rolling("speech"), "Terrifying Presence"), REROLL),
        (rolling("speech"), NOTHING),
        (using(rolling("barter"), "Terrifying Presence"), NOTHING),
    ],
    "Action Girl": [(second, EASIER), (shot, NOTHING)],
    "Dodger": [
        (Moment(("defend Ada",)), EASIER),
        (shot, NOTHING),
        (Moment(("defend Ada extraDefense",), d20s=(1, 1)), {"difficulty": -1, "ap": 1}),
    ],
    "Dodger 2": [(Moment(("defend Ada extraDefense",)), {"ap": 2})],
    "Faster Healing": [
        (Moment(("sleep Ada buyDice=1",), ada=one_arm, fighting=False, options={"startingAp": 1}), {"ap": 1}),
        (by("end").saying("buyDice=1"), NOTHING),
    ],
    "Ghost": [
        (rolling("sneak").saying("buyDice=1")(options={"scene": ["dark"]}), {"ap": 1}),
        (rolling("sneak").saying("buyDice=1"), NOTHING),
        (rolling("repair").saying("buyDice=1")(options={"scene": ["dark"]}), NOTHING),
    ],
    "Hacker": [
        (using(rolling("science"), "Hacker"), EASIER),
        (rolling("science"), NOTHING),
        (using(rolling("repair"), "Hacker"), NOTHING),
    ],
    "Inspirational": [(shot(options={"startingAp": 6}), {"ap": 1})],
    "Night Person": [(in_the_dark, EASIER), (shot, NOTHING)],
    "Quick Draw": [
        (Moment(('draw Ada Arm use="Quick Draw"',)), {"minors": -1}),
        (Moment(("draw Ada Arm",)), NOTHING),
    ],
    "Robotics Expert": [(heal(bo={"origin": "robot"}), NOTHING)],
    "Robotics Expert 2": [
        (heal(bo={"origin": "robot"}), EASIER),
        (heal, NOTHING),
        (heal(bo=limping), NOTHING),
    ],
    "Scoundrel": [
        (using(rolling("speech")(d20s=(1, 20)), "Scoundrel"), {"complications": -1}),
        (using(rolling("barter")(d20s=(1, 20)), "Scoundrel"), NOTHING),
    ],
    "V.A.T.S.": [(head, EASIER)],
    "Sniper": [
        (head.after("aim Ada")(weapon={"qualities": {"twoHanded": True, "accurate": True}}), EASIER),
        (head.after("aim Ada"), NOTHING),
    ],
    "Better Criticals": [
        (using(shot, "Better Criticals"), {"boInjuries": 1, "luck": -1}),
        (shot, NOTHING),
        (using(critical, "Better Criticals"), NOTHING),
        (using(against(), "Better Criticals"), NOTHING),
    ],
    "Gun Fu": [
        (using(shot, "Gun Fu"), {"cyHp": -3, "ap": -1, "ammo": -1}),
        (using(swing, "Gun Fu"), NOTHING),
    ],
    "Gun Fu 2": [(using(shot.after(ANOTHER), "Gun Fu"), {"ap": -2, "ammo": -2})],
    "Heave Ho!": [
        (using(grenade(bo={"zone": 1}), "Heave Ho"), EASIER),
        (using(grenade, "Heave Ho"), NOTHING),
        (using(shot(bo={"zone": 1}), "Heave Ho"), NOTHING),
    ],
    "Light Step": [
        (using(shot(d20s=(1, 20)), "Light Step"), {"complications": -1, "ap": -1}),
        (using(shot, "Light Step"), NOTHING),
        (using(by("end")(d20s=(1, 20)), "Light Step"), NOTHING),
    ],
    "Quick Hands": [
        (using(shot.saying("extraAmmo=3"), "Quick Hands"), {"refused": -1}),
        (using(swing, "Quick Hands"), NOTHING),
    ],
    "Slayer": [(using(swing, "Slayer"), {"boInjuries": 1, "luck": -1}), (using(shot, "Slayer"), NOTHING)],
    "Adamantium Skeleton 2": [(shot_at(weapon={"damage": 6}), {"injuries": -1})],
    "Barbarian": [
        *(
            (shot_at(ada={"str": strength}), {"dr": dr})
            for strength, dr in ((7, 1), (8, 1), (9, 2), (10, 2), (11, 3))
        ),
        *(
            (moment, NOTHING)
            for moment in (shot_at, shot_at(ada=in_a_frame), taking("energy")(ada={"str": 9}))
        ),
        *((taking("energy")(ada={"str": strength}), NOTHING) for strength in (7, 11)),
        *((shot_at(ada={"str": strength, "powerArmor": {"powered": False}}), NOTHING) for strength in (7, 9)),
    ],
    "Life Giver 2": [(nothing, {"maxHp": 12, "hp": 12})],
    "Rad Resistance 2": [(taking("radiation"), {"dr": 2}), (shot_at, NOTHING)],
    "Refractor 2": [(taking("energy"), {"dr": 2}), (shot_at, NOTHING)],
    "Snakeater": [(taking("poison"), {"dr": 2}), (shot_at, NOTHING)],
    "Toughness 2": [(shot_at, {"dr": 2}), (taking("energy"), NOTHING)],
    "Adrenalin Rush": [
        (swing(ada=hurt), {"target": 4, "dice": 2}),
        (swing, NOTHING),
        (shot(ada=hurt), NOTHING),
    ],
    "Nerd Rage! 2": [
        (shot(ada=nearly_dead), {"dice": 2}),
        (taking("energy")(ada=nearly_dead), {"dr": 2}),
        (shot(ada={"hp": 10}), NOTHING),
        (taking("poison")(ada=nearly_dead), NOTHING),
        (shot_at, NOTHING),
    ],
    "Bloody Mess": [(critical, {"boInjuries": 1}), (shot, NOTHING), (shot(d6=2), NOTHING)],
    "Grim Reaper's Sprint": [(killing, {"ap": 2}), (shot, NOTHING)],
    "Meltdown": [
        (laser(bo={"hp": 1}, weapon={"damage": 5}), {"cyHp": -2}),
        (killing, NOTHING),
        (laser, NOTHING),
    ],
    "Moving Target": [
        (shot_at.after("sprint Ada"), HARDER),
        (shot_at, NOTHING),
        (shot_at.after("sprint Ada", *next_turn.lines), NOTHING),
    ],
    "Fast Metabolism 2": [
        (Moment(("useItem Ada stimpak",), ada=hurt | {"items": [{"kind": "stimpak"}]}), {"hp": 2}),
        (Moment(("rest Ada 1",), ada=hurt, fighting=False), NOTHING),
    ],
    "Healer 3": [(heal, {"boHp": 3})],
    "Educated": [
        (rolling("repair"), {"gmAp": 1}),
        (rolling("repair")(ada={"tags": ["repair"]}), NOTHING),
        (shot, NOTHING),
    ],
    "Fast Shot": [(second, {"ap": 1}), (aimed, {"rerolls": -1}), (swing.after("pass Ada"), NOTHING)],
    "Gifted": [(nothing, {"luck": -1})],
    "Heavy Handed": [(swing, DIE | {"from": -1}), (shot, NOTHING)],
    "Mister Handy Robot": [(by("per").saying("bySight"), EASIER), (by("per"), NOTHING), (laser, NOTHING)],
    "Small Frame": [
        (using(by("agi"), "Small Frame"), REROLL),
        (by("agi"), NOTHING),
        (using(by("end"), "Small Frame"), NOTHING),
        (using(shot, "Small Frame"), NOTHING),
    ],
    "Vault Kid": [
        (using(by("end"), "Vault Kid"), EASIER),
        (by("end"), NOTHING),
        (using(by("agi"), "Vault Kid"), NOTHING),
        (using(heavy, "Vault Kid"), NOTHING),
    ],
    "Aggressive": [(nothing, {"ap": 1})],
    "Arm Lasers": [
        (
            Moment(
                ("attack Ada Bo Lasers extraAmmo=3",),
                weapon={"name": "Lasers", "skill": "unarmed", "fireRate": 4},
                ada=one_arm,
            ),
            {"refused": 1},
        ),
        (
            Moment(("attack Ada Bo Lasers",), weapon={"name": "Lasers", "skill": "unarmed"}, ada=no_arms),
            {"refused": 1},
        ),
        (Moment(("attack Ada Bo Lasers extraAmmo=3",), weapon={"name": "Lasers", "fireRate": 4}), NOTHING),
        (punch(weapon={"fireRate": 4}, ada=no_arms).saying("extraAmmo=3"), NOTHING),
    ],
    "Autorepair": [(nothing(ada=hurt), {"hp": 3}), (nothing, NOTHING)],
    "Keen Senses": [(by("per"), EASIER), (laser, NOTHING), (by("end"), NOTHING)],
    "Lab Coat": [(using(by("int"), "Lab Coat"), REROLL), (using(by("cha"), "Lab Coat"), NOTHING)],
    "Let Rip": [
        (using(shot(weapon={"fireRate": 4}), "Let Rip"), {"dice": 4}),
        (using(shot(weapon={"fireRate": 4}, ada=one_arm), "Let Rip"), {"dice": 2}),
        (automatic, NOTHING),
        (using(swing, "Let Rip"), NOTHING),
        (using(swing(weapon={"fireRate": 2}, ada=one_arm), "Let Rip"), NOTHING),
    ],
    "Night Vision": [(in_the_dark, EASIER)],
    "Radiation Pulse": [
        (Moment(('usePerk Ada "Radiation Pulse"',)), {"refused": -1, "boRadiation": 5, "cyRadiation": 5}),
        (shot, NOTHING),
    ],
    "Sneaky": [(rolling("sneak"), {"target": 4}), (sneak, {"d20s": 1}), (shot, NOTHING)],
    "Well-Equipped": [
        (using(automatic, "Well-Equipped"), {"dice": 3}),
        (automatic, NOTHING),
        (using(swing, "Well-Equipped"), NOTHING),
    ],
    "Darkness 2": [(shot, {"difficulty": 2}), (by("end"), NOTHING)],
}
QUALITIES = {
    "Ammo-Hungry 5": [(shot.saying("extraAmmo=1"), {"ammo": -8})],
    "Arc": [(shot, {"cyHp": -2})],
    "Bombard": [(shot, {"cyHp": -3, "difficulty": 1})],
    "Freeze": [(shot, {"boStunned": 1}), (shot(bo={"end": 7}), NOTHING)],
    "Limited": [
        (shot(bo={"zone": 1}), {"refused": 1}),
        (shot, NOTHING),
        (swing(weapon={"range": "medium"}), NOTHING),
    ],
    "Night Vision": [(in_the_dark.after("aim Ada"), EASIER), (in_the_dark, NOTHING)],
    "Recoil 7": [(shot, HARDER), (shot(ada={"str": 7}), NOTHING), (shot(ada={"cover": 1}), NOTHING)],
    "Surge": [(shot(bo={"origin": "robot"}), VICIOUS), (shot, NOTHING)],
    "Unstable Radiation": [
        (shot(d20s=(1, 20)), {"radiation": 2}),
        (shot, NOTHING),
        (shot(d20s=(20, 20)), {"radiation": 4}),
    ],
}


def easier(by_how_much, *attributes):
    return [(by(attribute), {"difficulty": -by_how_much}) for attribute in attributes]


def rerolled(*attributes):
    return [(by(attribute), REROLL) for attribute in attributes]


def bigger(by_how_much):
    return nothing, {"maxHp": by_how_much, "hp": by_how_much}


def ap(gained):
    return nothing(options={"startingAp": 0}), {"ap": gained}


LUCK, ENERGY = (by("lck"), NOTHING), (taking("energy"), NOTHING)
CHEMS = {
    "Berry Mentats": [*easier(2, "int"), LUCK],
    "Buffjet": [
        *easier(1, "str", "end"),
        bigger(4),
        ap(3),
        (second(options={"startingAp": 0}), {"refused": -1, "ap": 2}),
        (by("lck"), {"difficulty": 0}),
        (Moment(("aim Ada",), options={"startingAp": 0}), {"refused": -1, "ap": 3}),
    ],
    "Buffout": [*rerolled("str", "end"), bigger(3), (by("lck"), {"rerolls": 0})],
    "Bufftats": [*easier(1, "str", "per", "end"), bigger(4), (by("lck"), {"difficulty": 0})],
    "Calmex": [*rerolled("per", "agi"), (sneak, {"dice": 2}), LUCK, (shot, {"dice": 0})],
    "Daddy-O": [*easier(1, "per", "int"), *easier(-1, "cha"), LUCK],
    "Day Tripper": [*easier(1, "cha", "lck"), *easier(-1, "str"), (by("end"), NOTHING)],
    "Fury": [(shot_at, {"dr": 3}), (swing, {"dice": 3}), *easier(-2, "per"), (shot, NOTHING), ENERGY],
    "Grape Mentats": [*easier(2, "cha"), (rolling("barter"), REROLL), LUCK],
    "Healing Salve": [(nothing(ada=hurt), {"hp": 2})],
    "Jet": [
        (second, {"ap": 1}),
        (Moment(("aim Ada",)), {"ap": 1}),
        (second.after(*next_turn.lines, *next_turn.lines), NOTHING),
    ],
    "Jet Fuel": [(next_turn, {"ap": 1})],
    "Med-X": [(shot_at, {"dr": 3}), ENERGY],
    "Mentats": [*rerolled("per", "int"), LUCK],
    "Orange Mentats": [*easier(2, "per"), (aimed(d20s=(18, 18)), REROLL), LUCK],
    "Overdrive": [(shot(d6=3), {"dice": 3, "damageRerolls": 3})],
    "Psycho": [(shot, {"dice": 2}), (shot_at, {"dr": 3}), ENERGY],
    "Psycho Jet": [(shot, {"dice": 2}), (shot_at, {"dr": 4}), ap(4), (taking("energy"), {"dr": 0})],
    "Psychobuff": [(shot, {"dice": 2, "difficulty": 0}), bigger(4), *easier(1, "str", "end")],
    "Psychotats": [(shot, {"dice": 2}), (shot_at, {"dr": 2}), *easier(1, "per"), ENERGY, LUCK],
    "Rad-X": [(taking("radiation"), {"dr": 6}), ENERGY],
    "Rad-X (Diluted)": [(taking("radiation"), {"dr": 3}), ENERGY],
    "Skeeto Spit": [bigger(2)],
    "Stealth Boy": [
        (shot_at, {"difficulty": 2}),
        (shot_at.after(*next_turn.lines, *next_turn.lines), NOTHING),
    ],
    "Ultra Jet": [
        ap(6),
        (second(options={"startingAp": 0}), {"refused": -1, "ap": 5}),
        (Moment(("aim Ada",), options={"startingAp": 0}), {"refused": -1, "ap": 6}),
    ],
    "X-Cell": [(by("str").saying("buyDice=2"), {"ap": 1})],
}
TRIED = {"perks": PERKS, "qualities": QUALITIES, "chems": CHEMS}


def with_and_without(section, name, moment):
    unnamed = moment(lines=tuple(re.sub(r' use=".*"', "", line) for line in moment.lines))
    if section == "chems":
        taken = moment.after("useItem Ada chem")
        return (taken(ada={"items": [{"kind": "chem", "name": each}]}) for each in (name, "Sugar"))
    if section == "qualities":
        quality, rating = re.fullmatch(r"(\D+?) ?(\d*)", name).groups()
        return moment(weapon={"qualities": {quality: int(rating or 1)}}), moment
    return moment(ada={"perks": [name]}), unnamed


@pytest.mark.parametrize(
    ("section", "name", "moment", "changes"),
    [
        pytest.param(section, name, moment, changes, id=f"{name}-{number}")
        for section, tried in TRIED.items()
        for name, cases in tried.items()
        for number, (moment, changes) in enumerate(cases)
    ],
)
def test_an_entry_changes_these_numbers_and_is_named_or_else_changes_none(section, name, moment, changes):
    (now, text), (plain, _) = (each.play() for each in with_and_without(section, name, moment))
    if not changes:
        assert "refused" not in plain
        assert now == plain
        return
    assert {key: now.get(key, 0) - plain.get(key, 0) for key in changes} == changes, text
    if moment.lines:
        assert name.rstrip(" 0123456789") in text or "refused" in now


def cases_of(section, entry):
    named = TRIED[section].items()
    return [
        case for name, cases in named if halves(name.rstrip(" 0123456789")) & halves(entry) for case in cases
    ]


@pytest.mark.parametrize(("section", "name"), ENTRIES)
def test_every_entry_is_tried_or_else_is_the_gms_and_the_manual_says_what_is_left(section, name):
    entry, changes = ENTRIES[section, name], [changes for _, changes in cases_of(section, name)]
    rules = entry.get("rules", ())
    assert any(changes) == bool(rules or entry.get("heal"))
    if any(rule.keys() & {"when", "whenAny", "unless", "provided"} for rule in rules):
        assert any(not each or 0 in each.values() for each in changes)
    manual = " ".join((ROOT / "docs/systems/fallout2d20-perks.md").read_text().split())
    wholly, in_part = (
        re.search(rf"{lead}: (.*?)\.", manual)[1] for lead in ("the GM's to judge", "applied in part")
    )
    listed = re.split(", | and ", in_part if rules else wholly)
    assert (name.split(" / ")[0] in listed) == ("leftToGm" in entry)


def test_no_entry_is_named_in_the_source():
    source = " ".join(
        file.read_text() for file in (ROOT / "service/rollkeeper/systems/fallout2d20/rules").rglob("*.py")
    )
    # These are also plain words of the rules, or the examples that descriptions give.
    common = {"Arc", "Recoil", "Darkness"}
    assert [
        name for _, name in ENTRIES if name not in common and re.search(rf"\b{re.escape(name)}\b", source)
    ] == []
