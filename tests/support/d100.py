from tests.support.fight import Fight, but

ash = {
    "name": "Ash",
    "side": "crew",
    "sheet": {"str": 12, "dex": 8, "wis": 5, "maxHp": 40}
    | {
        "weapons": [
            {"name": "Baton", "kind": "melee", "stat": "str", "damage": "2d6"},
            {"name": "Shiv", "kind": "melee", "stat": "dex", "damage": "1d4"},
            {"name": "Pistol", "kind": "handgun", "stat": "dex", "damage": "1d10", "accuracy": 5},
            {"name": "Shotgun", "kind": "shotgun", "stat": "str", "damage": "3d6"},
            {"name": "Rifle", "kind": "rifle", "stat": "dex", "damage": "2d10", "accuracy": 10},
        ]
    },
}
wren = {
    "name": "Wren",
    "side": "crew",
    "sheet": {"str": 4, "dex": 9, "wis": 15, "maxHp": 30}
    | {
        "weapons": [{"name": "Wrench", "kind": "melee", "stat": "str", "damage": "1d6"}],
        "items": [{"name": "Medkit", "count": 2, "heal": 12}, {"name": "Patch", "repair": 7}],
    },
}
drone = {
    "name": "Drone",
    "side": "security",
    "npc": True,
    "sheet": {"str": 6, "dex": 10, "wis": 14, "maxHp": 60}
    | {"weapons": [{"name": "Prod", "kind": "melee", "stat": "str", "damage": "1d8"}]},
}

MISS = [1]
# With Ash's Baton, and with the Drone's Prod.
HIT_FOR_19 = [90, 3, 4]
HIT_FOR_14 = [90, 8]


def d100(*combatants, **options):
    return Fight("d100", *combatants, **options)


def under_way(*combatants, **options):
    """A fight whose order is that of `combatants`, at the first one's turn."""
    fight = d100(*combatants, **options)
    fight.start(dice=[90 - 20 * place for place in range(len(combatants))])
    return fight


def at(combatant, x, y=0):
    return but(combatant, position={"x": x, "y": y})


def wearing(combatant, *pieces):
    """Each piece is its `absorb` and its durability."""
    armor = [{"name": f"Plate {n}", "absorb": a, "durability": d} for n, (a, d) in enumerate(pieces, 1)]
    return but(combatant, armor=armor)


def durability(fight, name):
    return [piece.durability for piece in fight[name].sheet.armor]


def modifier(stat, value, **more):
    return {"stat": stat, "value": value, "source": "Program", **more}
