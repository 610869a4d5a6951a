"""Two encounter files that differ only in what is hidden, and things that a player or a GM might send there.

Pat is the player's, and Rat is in plain sight. Boss and Pal have hidden sheets, and some others lie in wait.
"""

import json
from typing import NamedTuple

# Whatever a hidden sheet names begins with its table's word.
WORDS = ("Zyxw", "Qjvk")
WORD = "<word>"
# The perks that ask about a foe begin with this.
NOSY = "Nosy"


def _modifier(stat, value, source=f"{WORD} charm"):
    return {"stat": stat, "value": value, "source": source}


def _perk(name, *rules, **terms):
    return {"name": name, "rules": list(rules), **terms}


class System(NamedTuple):
    sheet: dict
    # The stats that modifiers and perks change: one of an attacker's, and one of a target's.
    harm: str
    guard: str
    weapon: dict
    item: dict
    price: dict
    # Each is one way in which two hidden sheets may differ.
    differences: list
    nosy: list
    # `{a}` acts on `{t}`, and `{own}` begins the names of its things.
    lines: list
    guesses: tuple = ()


_AP, _LUCK = {"cost": {"ap": 1}}, {"cost": {"luck": 1}}
_SYSTEMS = {
    "nukaloha": System(
        sheet={"str": 5, "per": 5, "agl": 3, "lck": 3, "level": 2, "maxHp": 400},
        harm="damage",
        guard="toDodge",
        weapon={"kind": "ranged", "wpn": 4},
        item={"count": 9, "heal": 5},
        price={"timesAFight": 9},
        differences=[{"agl": 4}, {"end": 9, "cha": 1}, {"level": 3}, {"xp": 70}],
        nosy=[_perk(f"{NOSY} aim", {"stat": "toHit", "add": 1, "per": "foe.agl"})],
        lines=["pass {a}", 'attack {a} {t} "{own} gun" nonLethal=true'],
    ),
    "d100": System(
        sheet={"str": 5, "dex": 5, "wis": 5, "maxHp": 150, "position": {"x": 0, "y": 0}},
        harm="damage",
        guard="defense",
        weapon={"kind": "handgun", "stat": "dex", "damage": "1d6", "accuracy": 25, "ammo": 90},
        item={"count": 9, "heal": 5},
        price={"cost": {"ammo": 2}},
        differences=[
            {"dex": 6},
            {"wis": 1},
            {"speed": 0},
            {"armor": [{"name": f"{WORD} plate", "absorb": 1, "durability": 5}]},
        ],
        nosy=[
            _perk(f"{NOSY} nurse", {"stat": "firstAid", "add": 1, "per": "foe.hp"}),
            _perk(f"{NOSY} patient", {"stat": "regained", "add": 1, "per": "foe.maxHp"}),
        ],
        lines=["firstAid {a} {t}", "recover {a}", "move {a} 1,0", "move {a} 0,0"],
    ),
    "fallout2d20": System(
        sheet=dict.fromkeys(("str", "per", "end", "cha", "int", "agi", "lck"), 8)
        | {"skills": {"smallGuns": 6, "medicine": 3, "repair": 3}, "maxHp": 60, "rank": "major"},
        harm="damageDice",
        guard="dr",
        weapon={"skill": "smallGuns", "damage": 3, "fireRate": 2, "ammo": 90, "effects": {"burst": True}},
        item={"kind": "stimpak", "count": 9},
        price=_LUCK,
        differences=[
            {"defense": 0},
            {"origin": "robot"},
            {"origin": "robot", "anatomy": "handy"},
            {"anatomy": "insect"},
            {"size": "big"},
            {"injuries": [{"location": "torso", "treated": True}]},
            {"injuries": [{"location": "head"}]},
            {"dr": [{"energy": 3}], "immunities": ["poison"]},
            {"level": 9, "cha": 2},
        ],
        nosy=[
            {"name": "Black Widow"},
            {"name": "Hunter"},
            {"name": "Better Criticals"},
            _perk(f"{NOSY} eye", {"stat": "d20Rerolls", "add": 1, "when": "foe.male"}),
            _perk(f"{NOSY} hand", {"stat": "damageRerolls", "add": 2, "when": "foe.male"}),
            _perk(f"{NOSY} luck", {"stat": "locationRerolls", "add": 1, "when": "foe.male"}),
            _perk(f"{NOSY} nerve", {"stat": "difficulty", "add": -1, "when": "foe.male"}, **_AP),
            _perk(f"{NOSY} calm", {"stat": "difficulty", "cap": 0}, **_LUCK),
            _perk(f"{NOSY} doctor", {"stat": "targetNumber", "add": 1, "when": "medicine"}, **_LUCK),
            _perk(f"{NOSY} manners", {"stat": "forbidden", "add": 1, "when": ["melee", "foe.male"]}),
            _perk(f"{NOSY} thrill", {"at": "hit", "stat": "ap", "add": 1, "per": "foe.hp"}),
        ],
        lines=[
            *['attack {a} {t} "{own} gun" pause=true {use}'] * 4,
            "aim {a}",
            "attack {a} {t} Unarmed",
            'attack {a} {t} "{own} bomb" {use}',
            "firstAid {a} {t} heal {use}",
            'firstAid {a} {t} heal item="{own} tonic"',
            'test {a} speech opponent={{"name":"{t}","skill":"speech"}} {use}',
        ],
        guesses=(
            'attack {a} {t} "{own} gun" location=head',
            'attack {a} {t} "{own} gun" location=optics',
            'attack {a} {t} "{own} gun" location=head burstTargets=Ra',
            'attack {a} {t} "{own} gun" location=head extraAmmo=9',
            "firstAid {a} {t} treat location=head",
            "useItem {a} stimpak {t} treat=head",
            "stopPersistent {a} {t}",
            'test {a} speech opponent={{"name":"{t}","skill":"guns"}}',
        ),
    ),
}
SYSTEMS = tuple(_SYSTEMS)


def _sheet(system, own):
    weapons = [system.weapon | {"name": f"{own} gun"}]
    if "skill" in system.weapon:
        weapons.append(system.weapon | {"name": f"{own} bomb", "effects": {}, "qualities": {"blast": True}})
    tonic = {"name": f"{own} tonic", "modifiers": [_modifier(system.guard, 1, f"{own} tonic")], "turns": 1}
    items = [system.item | {"name": f"{own} salve"}, system.item | tonic]
    return system.sheet | {"weapons": weapons, "items": items}


def _nosy_perks(system):
    charm = [_modifier(system.guard, 1, "Charm")]
    return [
        *system.nosy,
        _perk(f"{NOSY} flirt", {"stat": system.harm, "add": 1, "when": "foe.male"}),
        _perk(f"{NOSY} sizer", {"stat": system.harm, "add": 1, "per": "foe.hp", "every": 20}),
        _perk(f"{NOSY} trick", {"stat": system.harm, "add": 1, "when": "foe.male"}, **system.price),
        _perk(f"{NOSY} shell", {"stat": system.guard, "add": 1, "unless": "foe.male"}),
        _perk(f"{NOSY} leech", {"at": "hit", "stat": "hp", "add": 1, "per": "foe.maxHp"}),
        _perk(
            f"{NOSY} jinx",
            {"at": "hit", "stat": "foeEffect", "add": 1, "modifiers": charm, "when": "foe.male"},
            **system.price,
        ),
    ]


def _differences(system, has_perks):
    yield from system.differences
    yield {"maxHp": system.sheet["maxHp"] + 7}
    yield {"modifiers": [_modifier(system.guard, 1)]}
    yield {"items": [system.item | {"name": f"{WORD} salve", "heal": 4093}]}
    yield {"items": []}
    if "skill" in system.weapon:
        yield {"weapons": [system.weapon | {"name": f"{WORD} gun", "qualities": {"recon": True}}]}
    if has_perks:
        charm = {"add": 1, "modifiers": [_modifier(system.harm, 0)]}
        yield from [{"keywords": ["male", "mutated mammal"]}] * 8
        yield {"perks": [_perk(f"{WORD} rage", {"at": "turnStart", "stat": "effect"} | charm)]}
        yield {"perks": [_perk(f"{WORD} hex", {"at": "hit", "stat": "foeEffect"} | charm)]}


class Twins(NamedTuple):
    """Two files, and the optional perks that Pat may name."""

    system: System
    files: tuple
    optional: list


def twins(ruleset, chance):
    name, _, version = ruleset.partition("/")
    system, has_perks = _SYSTEMS[name], version != "1"
    if ruleset == "d100/1":
        system = system._replace(weapon={key: value for key, value in system.weapon.items() if key != "ammo"})
    pat, options = _sheet(system, "Plain"), {"turnSeconds": 0}
    nosy = chance.sample(_nosy_perks(system), 3) if has_perks else []
    if nosy:
        pat["perks"], options["houseRules"] = nosy[:1], nosy[1:2]
        pat["weapons"][0] = pat["weapons"][0] | {"perks": nosy[2:]}
    if "skill" in system.weapon:
        pat["luckPoints"], options["startingAp"] = 30, 6
    foe = {"side": "them", "npc": True}
    seen = [
        {"name": "Pat", "side": "us", "sheet": pat},
        foe | {"name": "Rat", "sheet": _sheet(system, "Plain")},
        foe | {"name": "Rascal", "sheet": _sheet(system, "Plain")},
    ]
    files, differences = [], list(_differences(system, has_perks))
    for word, lurker in zip(WORDS, ("Ghoul", f"{WORD}ling"), strict=True):
        boss, pal = (_sheet(system, WORD) | chance.choice([{}, chance.choice(differences)]) for _ in "12")
        if word == WORDS[0]:
            boss |= chance.choice(differences)
        hidden = [
            foe | {"name": "Boss", "hiddenSheet": True, "sheet": boss},
            foe | {"name": "Pal", "side": "us", "hiddenSheet": True, "sheet": pal},
            foe | {"name": lurker, "count": 3, "hidden": True, "sheet": boss},
        ]
        file = {"ruleset": ruleset, "options": options, "combatants": seen + hidden}
        files.append(json.loads(json.dumps(file).replace(WORD, word)))
    optional = [perk["name"] for perk in nosy if perk.keys() - {"name", "rules"} or "Crit" in perk["name"]]
    return Twins(system, tuple(files), optional)


class Step(NamedTuple):
    seat: str
    line: str
    # What comes beside the command.
    params: dict


_MALFORMED = ({"entropy": "x"}, {"saw": "0" * 64})


_SECRET_TABLE = {
    "table": WORD,
    "secret": True,
    "tables": [{"name": WORD, "rows": [{"thing": f"{WORD} gem"}]}],
}
_BETWEEN_FIGHTS = [
    *(("GM", line) for line in (f'say secret "{WORD} waits"', "say actor=Boss Halt", "newNight")),
    *(("GM", line) for line in ("start without=Pal", "bringIn Pal", "heal party 2 A spring")),
    *(("GM", line) for line in (f"addEffect Boss {WORD} untilCured", f"cure Boss {WORD}")),
    ("GM", f'trade Pal with=Boss buys="{WORD} tonic" pays=0'),
    ("GM", json.dumps({"rollOn": _SECRET_TABLE})),
    ("Mia", "trade Pat with=Boss buys=Anything"),
]
_TESTS_AND_APPAREL = [
    *(
        ("GM", f"grant Boss apparel={{name: {WORD}, layer: armor, worn: true}}"),
        ("GM", f"unequip Boss {WORD}"),
    ),
    *(
        ("GM", line)
        for line in ("askTest sneak 3 targets=Pat,Boss", "takeTest Boss keep", "repairArmor Boss")
    ),
    *(
        ("Mia", line)
        for line in ("takeTest Pat", "reroll Pat 1", "resume Pat", "resume Pat", "equip Boss Hat")
    ),
    ("Mia", "test Pat sneak pause opponent.name=Boss opponent.skill=sneak"),
]


def any_step(pair, state, chance):
    """Chosen from the state that a player sees, so that it is the same for both tables."""
    system, npc = pair.system, {"side": "them", "npc": True, "sheet": pair.system.sheet}
    actor = chance.choice(state.waiting_for or ["Pat", "Pat", "Boss"])
    target = chance.choice(["Pat", "Pat", "Rat"] if actor != "Pat" else ["Boss"] * 4 + ["Pal", "Pal", "Rat"])
    use = chance.sample(pair.optional, chance.randint(0, len(pair.optional))) if actor == "Pat" else []
    blanks = {"a": actor, "t": target, "own": WORD if actor in ("Boss", "Pal") else "Plain"}
    blanks["use"] = f"use={json.dumps(use)}" if use else ""
    lines = [
        *['attack {a} {t} "{own} gun" {use}'] * 6,
        *["endTurn {a}"] * (2 if actor == "Pat" else 8),
        *('useItem {a} "{own} salve" {t}', 'useItem {a} "{own} tonic" {t}', 'useItem {a} "{own} tonic"'),
        *system.lines,
    ]
    if any(getattr(combatant, "attack_paused", False) for combatant in state.combatants):
        lines = ["resume {a} {use}", "resume {a}", "reroll {a} 1", "reroll {a} 1 {use}", "rerollLocation {a}"]
    guesses = [
        *system.guesses,
        *(
            'useItem Pat "Plain salve" {t}',
            "attack Pat {t} Sword",
            "attack Pat Ghoul",
            "attack Boss Pat Unarmed",
        ),
        *("loot Pat Boss", f'loot Pat Boss items="{WORDS[0]} gun"', "give Pat {t} Plain", "reveal Ghoul"),
    ]
    gms = [
        *["start" if state.phase != "fighting" else "reorder turn=Pat reason=Hurry"] * 6,
        *("skip", "undo", "damage Pat 9 A trap", "damage Boss 3 A trap", "end A truce"),
        *("correct Boss status=dead A stroke", "correct Boss hp=9 It stirs", f"roll secret 1d6 {WORD}"),
        json.dumps({"join": npc | {"name": "Ghoul", "count": 2}}),
    ]
    if pair.files[0]["ruleset"].endswith("/3") and chance.random() < 0.3:
        return Step(*chance.choice(_BETWEEN_FIGHTS + _TESTS_AND_APPAREL * ("skill" in system.weapon)), {})
    kind = chance.choices(["act", "guess", "gm"], [10, 4, 3 if state.phase == "fighting" else 14])[0]
    if kind == "gm":
        return Step("GM", chance.choice(gms), {})
    if kind == "act" and actor != "Pat":
        return Step("GM", chance.choice(lines).format(**blanks), {})
    blanks |= {"a": "Pat", "t": chance.choice(["Boss", "Pal"]), "own": "Plain"} if kind == "guess" else {}
    line = chance.choice(lines if kind == "act" else guesses).format(**blanks)
    return Step("Mia", line, chance.choice(_MALFORMED) if chance.random() < 0.15 else {})
