"""Seeded tables of any system, with random perks and house rules: Ann and Pal against Foe and Extra."""

from rollkeeper.rules.registry import find_ruleset
from tests.support.fallout2d20_play import random_apparel, some

_HARM = ("damage", "foeEffect", "injury", "effect", "splashDamage")


def random_rule(chance, ruleset):
    """Half are triggers, and most of those are the kind that can change what an attack does."""
    known = ruleset.vocabulary
    number = chance.choice([*known.numbers, *["foe.hp", "hp"] * 3])
    conditions = some(chance, 0.1, unless=chance.choice([*known.words, "foe.prone", "foe.inCover"]))
    conditions |= some(chance, 0.15, provided=[{"number": number, "atMost": chance.randint(1, 12)}])
    if chance.random() < 0.5:
        stat = chance.choice([stat for stat in known.stats if stat not in (*known.sheet_stats, "forbidden")])
        how = chance.choice(["add", "add", "add", "percent", "set", "floor", "cap"])
        return {"stat": stat, how: chance.randint(-1, 2) * (50 if how == "percent" else 1)} | conditions
    moment = chance.choice([*known.moments, "hit", "hit", "hit", "critical", "turnStart"])
    outcomes = known.moments[moment]
    stat = chance.choice([*outcomes, *[each for each in outcomes if each in _HARM] * 2])
    rule = {"at": moment, "stat": stat, "add": chance.randint(1, min(4, known.most[stat]))} | conditions
    if stat.lower().endswith("effect"):
        size = 2 if known.triggers_roll else 30
        modifier = {"stat": chance.choice(ruleset.stats), "value": chance.choice([-size, size])}
        return rule | {"modifiers": [modifier | {"source": "Knack"}]}
    if known.triggers_roll:
        rule |= some(chance, 0.25, roll=chance.randint(1, 2), damageType=chance.choice(known.damage_types))
    return rule


def random_perk(chance, ruleset, name):
    known, rules = ruleset.vocabulary, [random_rule(chance, ruleset) for _ in range(2)]
    if any(rule.get("at", rule["stat"]) in known.passive for rule in rules):
        return {"name": name, "rules": rules}
    cost = some(chance, 0.5, **dict.fromkeys(known.costs, 1))
    return {"name": name, "rules": rules} | some(chance, 0.2, cost=cost, chosen=True)


def _nukaloha(chance):
    stats = {stat: chance.randint(1, 4) for stat in ("str", "per", "agl", "lck")}
    weapon = {"name": "Arm", "kind": chance.choice(["melee", "ranged"]), "wpn": chance.randint(1, 4)}
    items = [{"name": "Salve", "count": 9, "heal": 6}]
    return stats | {
        "level": 1,
        "maxHp": 24,
        "hp": chance.randint(12, 24),
        "weapons": [weapon],
        "items": items,
    }


def _d100(chance):
    stats = {stat: chance.randint(1, 4) for stat in ("str", "dex", "wis")}
    weapon = {"name": "Arm", "kind": "melee", "stat": "str", "damage": "1d3", "ammo": 40}
    pieces = [
        {"name": name, "absorb": chance.randint(0, 1), "durability": chance.randint(1, 3)}
        for name in ("Vest", "Helmet")[: chance.randint(0, 2)]
    ]
    items = [{"name": "Salve", "count": 9, "heal": 6}, {"name": "Patch", "count": 9, "repair": 4}]
    return stats | {
        "maxHp": 12,
        "hp": chance.randint(4, 12),
        "weapons": [weapon],
        "armor": pieces,
        "items": items,
    }


def _fallout2d20(chance):
    kinds = ["physical", "physical", "energy", "radiation"]
    effects = dict.fromkeys(("vicious", "spread", "breaking", "radioactive", "burst"), True) | {"piercing": 1}
    weapon = {
        "name": "Arm",
        "skill": chance.choice(["smallGuns", "meleeWeapons"]),
        "damage": chance.randint(2, 4),
        "ammo": 40,
        "types": [chance.choice(kinds)],
        "effects": some(chance, 0.3, **effects),
        "qualities": some(chance, 0.15, blast=True, unreliable=True),
    }
    pieces = [{"location": place, "hp": 2} for place in ("torso", "leftArm", "leftLeg")]
    traits = some(
        chance,
        0.25,
        origin="ghoul",
        size=chance.choice(["little", "big"]),
        linger=True,
        cover=1,
        dr=[{"locations": ["head", "torso"], chance.choice(kinds): 1}],
        powerArmor={"pieces": pieces},
    )
    special = dict.fromkeys(("str", "per", "end", "cha", "int", "agi", "lck"), 6)
    items = [{"kind": kind, "count": 9} for kind in ("stimpak", "radAway")]
    skills = {"smallGuns": 5, "meleeWeapons": 5, "medicine": 5}
    hp = {"maxHp": 10, "hp": chance.randint(3, 10)}
    return special | traits | hp | {"skills": skills, "weapons": [weapon], "items": items}


_SHEETS = {"nukaloha": _nukaloha, "d100": _d100, "fallout2d20": _fallout2d20}
_OPTIONS = {
    "nukaloha": {},
    "d100": {"criticalAt": 80, "playerSplitsDamage": True, "baseDefense": 30},
    "fallout2d20": {"startingAp": 2, "radiationCriticals": True},
}


def random_combatant(chance, ruleset, name):
    perks = [random_perk(chance, ruleset, f"Knack {letter}") for letter in "ABC"]
    sheet = _SHEETS[ruleset.name](chance) | ({"perks": perks} if ruleset.has("perks") else {})
    if ruleset.name == "fallout2d20" and ruleset.has("apparel"):
        sheet["apparel"] = [
            random_apparel(chance) | {"name": f"Piece {n}"} for n in range(chance.randint(0, 3))
        ]
    foe = name in ("Foe", "Extra")
    return {"name": name, "side": "foes" if foe else "heroes", "npc": foe, "sheet": sheet}


def random_table(chance, ruleset_id):
    """The combatants, and the options."""
    ruleset = find_ruleset(ruleset_id)
    cast = [random_combatant(chance, ruleset, name) for name in ("Ann", "Pal", "Foe", "Extra")]
    if not ruleset.has("perks"):
        return cast, {}
    house_rules = [random_perk(chance, ruleset, "House")]
    return cast, some(chance, 0.5, **_OPTIONS[ruleset.name], houseRules=house_rules)
