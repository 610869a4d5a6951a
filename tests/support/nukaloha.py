from tests.support.fight import Fight

joe = {
    "name": "Joe",
    "side": "players",
    "sheet": {"str": 5, "per": 7, "agl": 5, "lck": 4, "level": 14, "maxHp": 150}
    | {
        "weapons": [
            {"name": "Pistol", "kind": "ranged", "wpn": 12},
            {"name": "Bat", "kind": "melee", "wpn": 9},
        ],
    },
}
ghoul = {
    "name": "Ghoul",
    "side": "ferals",
    "npc": True,
    "sheet": {"str": 6, "per": 3, "agl": 6, "lck": 1, "level": 3, "maxHp": 200, "xp": 75}
    | {
        "weapons": [{"name": "Claws", "kind": "melee", "wpn": 5}],
    },
}
leilani = {
    "name": "Leilani",
    "side": "players",
    "sheet": {"str": 7, "per": 4, "agl": 8, "lck": 3, "level": 4, "maxHp": 90}
    | {
        "weapons": [{"name": "Spear", "kind": "melee", "wpn": 7}],
        "items": [{"name": "Stimpak", "count": 2, "heal": 30}],
    },
}

# Dice with which Joe's Pistol meets the Ghoul.
MISS = [1, 100]
HIT_FOR_62 = [64, 53, 15]
CRITICAL_FOR_110 = [64, 16, 15]


def nukaloha(*combatants, **options):
    return Fight("nukaloha", *combatants, **options)


def in_round_two(*combatants, **options):
    """A fight whose order is that of `combatants`, at the first one's turn."""
    fight = nukaloha(*combatants, **options)
    fight.start()
    for combatant in combatants:
        fight.pass_(actor=combatant["name"])
    return fight


def modifier(stat, value, **more):
    return {"stat": stat, "value": value, "source": "Perk", **more}
