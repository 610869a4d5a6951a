from pathlib import Path

import pytest

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.sheets.importing import import_sheets

SAMPLES = Path(__file__).parent / "samples"

STATS = "STR: 5\nPER: 7\nAGL: 5\nLCK: 4\nLevel: 14\nHP: 150\n"
POST = f"Name: Joe\nSide: players\n{STATS}"
SHEET = {"str": 5, "per": 7, "agl": 5, "lck": 4, "level": 14, "maxHp": 150}
JOE = {"name": "Joe", "side": "players", "npc": False, "sheet": SHEET}
PISTOL = {"name": "Pistol", "kind": "ranged", "wpn": 12}
BAT = {"name": "Bat", "kind": "melee", "wpn": 9}


def imported(data, ruleset="nukaloha", **given):
    return import_sheets(data, find_ruleset(ruleset), **given)


def sheet_of(data, ruleset="nukaloha"):
    (combatant,) = imported(data, ruleset).combatants
    return combatant["sheet"]


def refused(data, ruleset="nukaloha", **given):
    with pytest.raises(Refusal) as caught:
        imported(data, ruleset, **given)
    return caught.value


def spoilt(value):
    """Copies of a document, each with one value of the wrong type."""
    yield from (None, "x", -1, 1.5, [[]], {"a": {}})
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for inner in spoilt(value[key]):
            copy = value.copy()
            copy[key] = inner
            yield copy
