"""A builder's weapons and medicines."""

import re
from collections.abc import Iterator
from typing import Any

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Refusal
from rollkeeper.base.slots import Takes, slots, squash
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.wrappers import one_value
from rollkeeper.systems.fallout2d20.importing.builders.resistance import apparel_in
from rollkeeper.systems.fallout2d20.importing.builders.values import key_of, listed, name_of
from rollkeeper.systems.fallout2d20.importing.foundry.export import dig, whole
from rollkeeper.systems.fallout2d20.importing.perks import catalogued, quality_called
from rollkeeper.systems.fallout2d20.importing.terms import WEAPON_KEYWORDS, medicine_called
from rollkeeper.systems.fallout2d20.rules.character.skills import Skill
from rollkeeper.systems.fallout2d20.rules.character.weapons import Range, Weapon

_RANGES = {reach[0]: reach for reach in Range}


def items(inventory: list[Any], draft: Draft) -> Iterator[object]:
    left_out, unworn = [], []
    for entry in inventory:
        if isinstance(entry, str):
            yield entry
        elif not isinstance(entry, dict):
            draft.remarks.unread(draft.where, entry)
        elif kind := medicine_called(name_of(entry)):
            yield {"kind": kind, "count": entry.get("quantity", entry.get("count", 1))}
        elif chem := catalogued(draft.words, "chems", name_of(entry)):
            yield {"kind": "chem", "name": chem, "count": entry.get("quantity", entry.get("count", 1))}
        elif not apparel_in(entry):
            left_out.append(name_of(entry))
        elif not entry.get("equipped"):
            unworn.append(name_of(entry))
    draft.remarks.warn_of(draft.where, "These are not worn, and were left out", unworn)
    draft.remarks.warn_of(draft.where, "The file has no numbers for these, so they were left out", left_out)


def weapons(entries: list[Any], creature: bool, draft: Draft) -> Iterator[object]:
    for entry in entries:
        if not isinstance(entry, dict):
            yield entry
            continue
        weapon = _weapon(entry, creature, draft)
        try:
            catalogue(draft.words.ruleset).read(Weapon, weapon)
        except Refusal as fault:
            draft.remarks.warn(draft.where, f"{shown(name_of(entry))} was left out: {fault.message}")
        else:
            draft.remarks.warn_of(
                draft.where, f"These are notes on {shown(name_of(entry))}, and not automated", weapon["notes"]
            )
            yield weapon


def _weapon(entry: Json, creature: bool, draft: Draft) -> Json:
    draft.remarks.count(len(entry))
    fields, model = (
        {key_of(key): value for key, value in entry.items() if value not in (None, "")},
        slots(Weapon),
    )

    def take(*keys: str) -> Any:
        return next(iter([fields.pop(key) for key in keys if key in fields]), None)

    skill, reach = key_of(take("skill")), key_of(take("range"))
    skill = ({"ranged": Skill.GUNS} if creature else {"melee": Skill.MELEE_WEAPONS}).get(skill, skill)
    counted = [whole(take(key)) for key in ("ammo", "mag", "pool") if whole(fields.get(key)) is not None]
    weapon: Json = {
        "name": name_of(entry),
        "skill": model["skill"].choose(skill) or skill or None,
        "damage": one_value(take("damage", "dmg"), model["damage"], draft.where, draft.remarks),
        "types": [key_of(kind) for kind in _words(take("types", "damagetype", "type"), draft)] or None,
        "range": _RANGES.get(reach, reach) or None,
        "fireRate": one_value(take("firerate", "rate"), model["firerate"], draft.where, draft.remarks),
        "ammo": sum(filter(None, counted)) if counted else None,
        "ammoKind": name_of(take("ammo", "ammotype", "ammokind")) or None
        if "ammo" in draft.words.sheet
        else None,
        "effects": {},
        "qualities": {},
        "notes": [],
    }
    # Some builders keep effects and qualities in one list.
    for word in (
        word for key in ("effects", "eff", "qualities", "qual") for word in _words(take(key), draft)
    ):
        name = squash(word).rstrip("0123456789")
        if group := next((group for group in ("effects", "qualities") if name in model[group].inner), None):
            slot, rank = model[group].inner[name], whole(squash(word).removeprefix(name))
            weapon[group][slot.key] = True if slot.takes is Takes.FLAG else rank or 1
        elif perk := quality_called(draft.words, name, whole(squash(word).removeprefix(name))):
            weapon.setdefault("perks", []).append(perk)
        elif name in WEAPON_KEYWORDS and draft.words.has_perks:
            weapon.setdefault("keywords", []).append(name)
        else:
            weapon["notes"].append(word)
    rest = [key for key, value in fields.items() if value and key not in ("name", "namekey", "id")]
    draft.remarks.warn_of(draft.where, f"These fields of {shown(name_of(entry))} were left out", rest)
    return {key: value for key, value in weapon.items() if value is not None}


def _words(value: object, draft: Draft) -> list[str]:
    """From "Piercing 1, Stun", `{"piercing": 1}` or `[{"quality": "piercing", "value": 1}]`."""
    if isinstance(value, str):
        value = re.split(r"[,;/]", value[: limits.LABEL])
    elif isinstance(value, dict):
        value = [{"name": name, "value": rank} for name, rank in value.items() if rank]
    words = (f"{name_of(each)} {whole(dig(each, 'value')) or ''}" for each in listed(value, draft))
    return [word.strip() for word in words if squash(word) not in ("", "none")]
