"""Actors and items in the shape that Foundry VTT exports."""

import json
from collections import Counter

from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS, Anatomy
from tests.sheets.support import SAMPLES, imported, sheet_of

FALLOUT = "fallout2d20"
SAMPLE = (SAMPLES / "fallout2d20-foundry.json").read_text()
CREATURE = {key: {"value": value} for key, value in {"body": 6, "mind": 3, "melee": 2}.items()} | {
    "attributes": None,
    "health": {"value": 8, "max": 8},
}


def actor(kind="character", items=(), effects=(), **system):
    system = json.loads(SAMPLE)["system"] | {"body_parts": {}, "origin": ""} | system
    return json.dumps({"name": "Rex", "type": kind, "system": system, "items": items, "effects": effects})


def item(name, kind, effects=(), **system):
    return {"name": name, "type": kind, "system": system, "effects": effects}


def weapon(name, qualities=(), **system):
    on = {quality: {"value": True, "rank": 1} for quality in qualities}
    damage = {"rating": 3, "damageType": {"physical": True}, "weaponQuality": on}
    return item(name, "weapon", **{"weaponType": "bigGuns", "damage": damage} | system)


def worn(layer, physical, *parts, kind="apparel", **system):
    usual = {"apparelType": layer, "equipped": True, "location": dict.fromkeys(parts, True)}
    return item(f"{layer} {physical}", kind, resistance={"physical": physical}, **usual | system)


def physical_dr(export):
    rows = sheet_of(export, FALLOUT).get("dr", ())
    whole = LOCATIONS[Anatomy.HUMANOID] if any("locations" in row for row in rows) else ["everywhere"]
    total = Counter()
    for row in rows:
        total.update(dict.fromkeys(row.get("locations", whole), row.get("physical", 0)))
    return dict(total)


def effect(key, value, mode=2, **more):
    return {"name": "Boon", "changes": [{"key": f"system.{key}", "mode": mode, "value": value}], **more}


def warnings_of(export):
    return "\n".join(imported(export, FALLOUT).warnings)


def weapons_of(*items, kind="character", **system):
    return sheet_of(actor(kind, items, **system), FALLOUT).get("weapons", [])
