"""Tables and requests that are as heavy as the rules allow."""

HUGE_ROLL = "roll 118d1000000rr<1000000"
EVERY_MODIFIER = (
    "ledger { nodes { encounter { state { combatants { ... on NukalohaCombatant "
    "{ nukalohaSheet { weapons { modifiers { value } } } } } } } } }"
)

_SPECIAL = dict.fromkeys(("str", "per", "end", "cha", "int", "agi", "lck"), 10) | {"level": 1, "maxHp": 1_000}
_BOMB = {"name": "Bomb", "skill": "explosives", "damage": 20, "qualities": {"blast": True}}
BOMBER_AND_CROWD = (
    {
        "name": "Bomber",
        "side": "Red",
        "sheet": _SPECIAL | {"initiative": 99, "skills": {"explosives": 6}, "weapons": [_BOMB]},
    },
    {"name": "Raider", "side": "Blue", "count": 199, "sheet": _SPECIAL | {"zone": 1}},
)


def armed(name, count, source="Sights", each=1):
    modifiers = [{"stat": "toHit", "value": 1, "source": source}] * each
    weapons = [{"name": f"Gun {n}", "kind": "ranged", "wpn": 9, "modifiers": modifiers} for n in range(100)]
    sheet = {"str": 5, "per": 7, "agl": 5, "lck": 4, "level": 6, "maxHp": 100, "weapons": weapons}
    return {"name": name, "side": "Red", "count": count, "sheet": sheet}
