"""A builder's character, put in the words of a plain sheet."""

from collections.abc import Iterator

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.slots import slots
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.gear import Piece
from rollkeeper.sheets.remarks import doubt
from rollkeeper.sheets.vocabulary import Role
from rollkeeper.sheets.wrappers import one_value, only
from rollkeeper.systems.fallout2d20.importing.builders.gear import items, weapons
from rollkeeper.systems.fallout2d20.importing.builders.resistance import read_dr
from rollkeeper.systems.fallout2d20.importing.builders.values import by_name, key_of, listed, name_of
from rollkeeper.systems.fallout2d20.importing.foundry.export import dig, whole
from rollkeeper.systems.fallout2d20.importing.nature import is_applied
from rollkeeper.systems.fallout2d20.importing.perks import read_perk
from rollkeeper.systems.fallout2d20.importing.terms import SPECIAL, origin_in
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Anatomy
from rollkeeper.systems.fallout2d20.rules.character.sheet import Sheet
from rollkeeper.systems.fallout2d20.rules.character.skills import CREATURE_SKILLS

# All of these keys are squashed.
_GROUPS = (
    "data",
    "stats",
    "vitals",
    "derived",
    "special",
    "attributes",
    "creatureattributes",
    "creatureskills",
)
_RENAMED = {
    "meleedamagebonus": "meleebonus",
    "currentluckpoints": "luckpoints",
    "radiationdamage": "radiation",
    "originid": "origin",
    "originname": "origin",
    "charactername": "name",
    "skillranks": "skills",
    "ranged": "guns",
    "creatureattacks": "weapons",
    "attacks": "weapons",
}
_RENAMED_IF_DERIVED = {"hp": "maxhp", "melee": "meleebonus"}
_TAGS = ("tags", "tagskills", "selectedskills", "extrataggedskills", "forcedselectedskills")
_ABILITIES = ("perks", "selectedperks", "traits", "trait", "survivortraits")
_CREATURE_ABILITIES = ("abilities", "specialabilities", "creatureabilities")
_BOOKKEEPING = ("id", "version", "schemaversion", "statblocktype", "maxluckpoints")


def plain_sheet(document: Json, draft: Draft) -> Json:
    """Lists go straight into the draft, and the rest is returned to be read as any sheet is."""
    if "attributeAllocation" in document:
        message = (
            "This builder's file holds choices, not attributes or gear. Paste the finished sheet instead."
        )
        raise doubt(draft.where, message)
    wrapped, skills = isinstance(document.get("character"), dict), document.get("skills")
    ranks = by_name(skills, draft).values()
    ranked = any(isinstance(rank, dict) and rank.keys() & {"rank", "value"} for rank in ranks)
    if not (wrapped or ranked or document.keys() & {"statBlockType", "skillRanks"}):
        return document
    fields = _flattened(document["character"] if wrapped else document, draft)
    beside = (key for key, value in document.items() if wrapped and value and key != "character")
    left_out = [key for key in beside if key_of(key) not in _BOOKKEEPING]
    plain = _identity(fields, draft) | _skills(fields, draft)
    anatomy = (origin_in(plain.get("origin", "")) or {}).get("anatomy", Anatomy.HUMANOID)
    inventory = [entry for key in ("inventory", "items") for entry in listed(fields.pop(key, None), draft)]
    read_dr(fields, inventory, anatomy, draft)
    _abilities(fields, draft)
    plain["ammo"] = fields.pop("ammo", None) if "ammo" in draft.words.sheet else None
    plain["items"] = list(items(inventory, draft))
    plain["weapons"] = list(weapons(listed(fields.pop("weapons", None), draft), "body" in fields, draft))
    for weapon in plain["weapons"]:
        if isinstance(weapon, dict) and (plain.get("npc") or "body" in fields):
            draft.totals["attack", weapon["name"]] = 1
    kept = {key: value for key, value in fields.items() if _is_plain(key, value, "body" in fields, draft)}
    left_out += [key for key, value in fields.items() if value and key not in kept]
    draft.remarks.warn_of(draft.where, "These fields were left out", left_out)
    return kept | plain


def _flattened(fields: Json, draft: Draft) -> Json:
    flat: Json = {}
    for key, value in _ungrouped(fields, draft):
        meaning = draft.words.meaning(key)
        if meaning and meaning.is_stat and meaning.role is Role.FIELD and not meaning.slot.model:
            value = one_value(value, meaning.slot, f"at {key}", draft.remarks)
        if flat.get(key) and flat[key] != value:
            draft.remarks.warn(draft.where, f"{shown(key)} is given twice, and the first was left out.")
        flat[key] = value
    return flat


def _ungrouped(fields: Json, draft: Draft, group: str = "", depth: int = 0) -> Iterator[tuple[str, object]]:
    draft.remarks.count(len(fields))
    for name, value in fields.items():
        key = key_of(name)
        if key in _GROUPS and isinstance(value, dict | list) and depth < 3:
            yield from _ungrouped(by_name(value, draft), draft, key, depth + 1)
        elif value is not None and key not in _BOOKKEEPING:
            yield (_RENAMED | _RENAMED_IF_DERIVED if group == "derived" else _RENAMED).get(key, key), value


def _is_plain(key: str, value: object, creature: bool, draft: Draft) -> bool:
    meaning = draft.words.meaning(key)
    # A creature may be saved with a character's attributes too.
    if not meaning or (creature and meaning.slot.key in SPECIAL):
        return False
    if meaning.slot.key in ("hp", "maxHp") and isinstance(value := only(value), dict):
        value = list(value.values())
    parts = value if isinstance(value, list) else [value]
    return all(isinstance(part, int | float | str) and "\n" not in str(part) for part in parts)


def _identity(fields: Json, draft: Draft) -> Json:
    plain: Json = {"name": fields.pop("name")} if "name" in fields else {}
    if (kind := key_of(fields.get("type"))) in ("pc", "npc"):
        del fields["type"]
        plain["npc"] = kind == "npc"
    given = one_value(fields.pop("origin", None), draft.words.sheet["origin"], "at origin", draft.remarks)
    if origin := name_of(given):
        plain["origin"] = origin
    elif "body" not in fields:
        draft.remarks.warn(draft.where, "The file gives no origin, so it counts as human.")
    return plain


def _skills(fields: Json, draft: Draft) -> Json:
    known, ranks = slots(Sheet)["skills"].inner, {}
    tags = [name_of(tag) for key in _TAGS for tag in listed(fields.pop(key, None), draft)]
    for name, rank in by_name(fields.pop("skills", None), draft).items():
        if isinstance(rank, dict):
            tags += [name] * any(rank.get(mark) is True for mark in ("tag", "tagged", "isTag"))
            rank = rank.get("rank", rank.get("value"))
        if (key := _RENAMED.get(key_of(name), key_of(name))) in known or key in CREATURE_SKILLS:
            ranks[key] = rank
        else:
            draft.remarks.unread(draft.where, name)
    return {"skills": {key: rank for key, rank in ranks.items() if rank}, "tags": list(dict.fromkeys(tags))}


def _abilities(fields: Json, draft: Draft) -> None:
    notes, keys = [], (*_ABILITIES, *_CREATURE_ABILITIES * draft.words.has_perks)
    for ability in (ability for key in keys for ability in listed(fields.pop(key, None), draft)):
        name, rank = name_of(ability), whole(dig(ability, "rank")) or 1
        text = (name or "Unnamed") + f" (rank {rank})" * (rank > 1)
        known = draft.words.has_perks and name
        if not (known and (is_applied(name, draft) or read_perk(draft, Piece(text, "", draft.where)))):
            notes.append(text)
    draft.extend("notes", notes[: limits.LIST_ITEMS])
    draft.remarks.warn_of(draft.where, "These are notes for the GM, and are not automated", notes)
