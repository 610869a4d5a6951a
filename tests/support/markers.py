"""Hidden sheets planted with values that nothing else holds, and a search for them."""

import json
import re

from tests.support.casts import cast_of

HP, STAT, WORD = 761_903, 4_093, "Zyxw"

_SHEETS = {
    "nukaloha": {
        **dict.fromkeys(("str", "per", "agl", "level"), 5),
        "lck": STAT,
        "weapons": [{"name": f"{WORD} claw", "kind": "melee", "wpn": 2}],
        "items": [{"name": f"{WORD} salve", "count": STAT, "heal": 1}],
        "modifiers": [
            {"stat": stat, "value": -1, "source": f"{WORD} hide"} for stat in ("toDodge", "damage")
        ],
    },
    "d100": {
        **dict.fromkeys(("str", "dex"), 1),
        "wis": STAT,
        "position": {"x": 1, "y": 0},
        "weapons": [
            {"name": f"{WORD} gun", "kind": "rifle", "stat": "dex", "damage": "1d4", "accuracy": STAT}
        ],
        "armor": [{"name": f"{WORD} plate", "absorb": 1, "durability": 2 * STAT}],
        "items": [{"name": f"{WORD} salve", "count": STAT, "heal": 1}],
        "modifiers": [{"stat": stat, "value": 1, "source": f"{WORD} hide"} for stat in ("defense", "damage")],
    },
    "fallout2d20": {
        **dict.fromkeys(("str", "per", "end", "cha", "int", "agi", "lck"), 9),
        "rank": "major",
        "initiative": STAT,
        "luckPoints": STAT,
        "skills": {"smallGuns": 5},
        "dr": [{"poison": STAT}],
        "notes": [f"{WORD} aura"],
        "weapons": [
            {"name": f"{WORD} gun", "skill": "smallGuns", "damage": 6, "fireRate": 1, "ammo": 2 * STAT}
            | {"effects": {"persistent": True, "breaking": True, "spread": True, "stun": True}}
        ],
        "items": [{"kind": "stimpak", "name": f"{WORD} salve", "count": STAT}],
        "modifiers": [
            {"stat": s, "value": 1, "source": f"{WORD} hide"} for s in ("defense", "damageDice", "dr")
        ],
    },
}

_LONG_CODES = re.compile(r"[0-9a-z]{20,}|\d+\.\d+|\d+/\d+")


def marked_cast(system):
    """The system's player characters, a boss whose sheet is hidden, and a lurker who is hidden altogether."""
    npc = {"side": "monsters", "npc": True, "sheet": _SHEETS[system] | {"maxHp": HP}}
    players = [combatant for combatant in cast_of(system) if not combatant.get("npc")]
    return [
        *players,
        npc | {"name": "Boss", "hiddenSheet": True},
        npc | {"name": f"{WORD}ling", "hidden": True},
    ]


def markers_in(fetched):
    """The marked word, and any number near a marked one: a remainder or a sum gives it away too."""
    text = fetched if isinstance(fetched, str) else json.dumps(fetched, default=str)
    text = _LONG_CODES.sub(" ", re.sub(r"https?://[\w.:]+", " ", text))
    numbers = [n for n in re.findall(r"\d+", text) if 3_900 <= int(n) < 50_000 or 700_000 < int(n) < 800_000]
    return [*re.findall(rf"(?i){WORD}.{{0,12}}", text), *numbers]
