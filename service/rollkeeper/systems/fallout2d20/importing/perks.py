"""Perks, traits, abilities and later weapon qualities, which the catalogue knows by name."""

import re

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.slots import squash
from rollkeeper.rules.perks.vocabulary import halves, plain
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.gear import Piece
from rollkeeper.sheets.vocabulary import Vocabulary
from rollkeeper.systems.fallout2d20.importing.terms import ATTACK_ATTRIBUTE
from rollkeeper.systems.fallout2d20.rules.character.skills import Skill

_RANKS = {
    2: (
        *("Animal Friend", "Blitz", "Commando", "Dodger", "Gunslinger", "Iron Fist", "Laser Commander"),
        *("Pain Train", "Rad Resistance", "Refractor", "Rifleman", "Terrifying Presence", "Toughness"),
    ),
    3: (
        *("Adamantium Skeleton", "Fast Metabolism", "Gun Fu", "Healer", "Nerd Rage!", "Pyromaniac"),
        *("Robotics Expert", "Size Matters"),
    ),
    5: ("Life Giver",),
}
_NUMERALS = ("i", "ii", "iii", "iv", "v")
_TYPED = re.compile(
    r"(?P<name>[^(\[:,]{1,80}?)"
    rf"(?:[ ,:(\[–—-]++(?:ranks? ?|[rx×] ?)?(?P<rank>[1-9]|{'|'.join(_NUMERALS)})"
    r"(?: ?(?:/|of) ?\d)?(?: ranks?)?[)\]]?\.?)?"
    r"(?P<rest>(?: ?[(\[:,]| [-–—] ).*+)?",
    re.IGNORECASE,
)
_LIMITED = re.compile(r"\b(once|twice) (?:per|a|each) (?:combat|fight|scene)\b", re.IGNORECASE)
_LONGEST_NAME = 5
# What a weapon's name implies, where no perk asks for the word itself.
_IMPLIED = {
    "bladed": r"ripper|shishkebab|buzz.?saw|axe|hatchet|tomahawk|cleaver|bayonet|blade|knives|dagger|katana",
    "fire": r"flamethrower|incendiary|flaming",
    "shotgun": r"scattergun|sawed.?off",
}


def catalogued(words: Vocabulary, section: str, name: str) -> str | None:
    """The catalogue's spelling. Of a double name, it is the half that was meant."""
    if not (entry := words.entry(section, name)):
        return None
    spellings: list[str] = entry["name"].split(" / ")
    return next((half for half in spellings if plain(half) in halves(name)), spellings[0])


def _highest_rank(words: Vocabulary, name: str, unknown: int) -> int:
    """A perk of the catalogue that is not listed has one rank, unless its rules go by a rating."""
    entry = words.entry("perks", name)
    rated = entry is None or any("rank" in rule.get("per", ()) for rule in entry.get("rules", ()))
    return next((most for most, names in _RANKS.items() if name in names), unknown if rated else 1)


def add_perk(draft: Draft, name: str, rank: int, where: str, **changes: int) -> None:
    if len({known["name"] for half in name.split("/") if (known := draft.words.entry("perks", half))}) > 1:
        draft.extend("notes", [name])
        draft.remarks.warn(where, f"{shown(name)} is only a note, because it names two perks. Keep one.")
    else:
        name = catalogued(draft.words, "perks", name) or name
        if rank > (highest := _highest_rank(draft.words, name, rank)):
            draft.remarks.warn(
                where, f"{shown(name)} has no rank {rank}, and was given its highest, {highest}."
            )
            rank = highest
        draft.extend("perks", [{"name": name, "rank": rank, **changes}])


def read_perk(draft: Draft, piece: Piece) -> bool:
    """`Toughness (rank 2)`, perhaps with its description. An unknown name counts only if it stands alone."""
    text = f"{piece.name} {piece.details.strip(', ')}".strip().replace(" : ", ": ")
    if not (typed := _TYPED.fullmatch(text[: limits.LABEL])) or not draft.words.has_perks:
        return False
    name, rank = typed["name"].strip(), (typed["rank"] or "1").lower()
    number = _NUMERALS.index(rank) + 1 if rank in _NUMERALS else int(rank)
    if squash(name) == "rank" and (above := draft.values.get(("sheet", "perks"))) and not typed["rest"]:
        above[-1]["rank"] = number
        return True
    entry = draft.words.entry("perks", name)
    both = [Piece(part, "", piece.where) for part in re.split(" and | & ", text[: limits.LABEL], maxsplit=1)]
    if (
        not entry
        and both[1:]
        and all(draft.words.entry("perks", part.name.rstrip(" 123456789")) for part in both)
    ):
        return all(read_perk(draft, part) for part in both)
    if not entry and (typed["rest"] or len(name.split()) > _LONGEST_NAME or not squash(name)):
        return False
    changes = {}
    if entry and typed["rest"]:
        if "rules" not in entry:
            return False
        if "timesAFight" in entry and (limited := _LIMITED.search(text)):
            times = 1 + (limited[1].lower() == "twice")
            changes = {"timesAFight": times} if times != entry["timesAFight"] else {}
        draft.extend("notes", [text if len(text) <= limits.LABEL else name])
        message = (
            f"{shown(name)} does what the catalogue says. Its own words are a note: check that they agree."
        )
        draft.remarks.warn(piece.where, message)
    add_perk(draft, name, number, piece.where, **changes)
    return True


def quality_called(words: Vocabulary, name: str, rank: int | None) -> Json | None:
    """A later quality or effect, as one of its weapon's perks."""
    known = catalogued(words, "qualities", name)
    return {"name": known, "rank": rank or 1} if known else None


def settle_perks(sheet: Json, draft: Draft) -> None:
    if not draft.words.has_perks:
        return
    sheet["perks"] = _each_once(sheet.get("perks", ()), draft)
    sheet["keywords"] = list(dict.fromkeys(sheet.get("keywords", ())))
    perks = [("perks", perk) for perk in sheet["perks"]]
    for weapon in sheet.get("weapons", ()):
        _settle_weapon(weapon, draft)
        perks += [("qualities", perk) for perk in _list_in(weapon, "perks")]
    for item in sheet.get("items", ()):
        if "kind" not in item and draft.words.entry("chems", str(item.get("name"))):
            item["kind"] = "chem"
    _warn_of_what_is_left(perks, draft)


def _list_in(weapon: Json, key: str) -> list[Json | str]:
    return given if isinstance(given := weapon.get(key), list) else []


def _each_once(perks: list[Json | str], draft: Draft) -> list[Json | str]:
    """A sheet may list a perk again for each rank."""
    kept: dict[object, Json | str] = {}
    for index, perk in enumerate(perks):
        if not (isinstance(perk, dict) and perk.keys() == {"name", "rank"} and isinstance(perk["rank"], int)):
            kept[index] = perk
        elif isinstance(first := kept.setdefault(plain(str(perk["name"])), perk), dict) and first is not perk:
            first["rank"] = max(first["rank"], perk["rank"])
            message = f"{shown(perk['name'])} is listed again, and counts once, at its highest rank."
            draft.remarks.warn(draft.where, message)
    listed = list(kept.values())
    surplus = map(_name_of, listed[limits.LIST_ITEMS :])
    draft.remarks.warn_of(
        draft.where, f"A sheet holds {limits.LIST_ITEMS} perks, so these were left out", surplus
    )
    return listed[: limits.LIST_ITEMS]


def _settle_weapon(weapon: Json, draft: Draft) -> None:
    for given in (weapon.get("qualities"), weapon.get("effects")):
        for key, rank in list(given.items()) if isinstance(given, dict) else ():
            perk = quality_called(draft.words, str(key), 1 if rank is True else rank)
            if perk and isinstance(given, dict) and isinstance(weapon.setdefault("perks", []), list):
                weapon["perks"] += [perk] if given.pop(key) else []
    if weapon.get("skill") == Skill.ATHLETICS and not (draft.exact or weapon.get("attribute")):
        # Athletics usually goes by STR, so the sheet says that a bow does not.
        weapon["attribute"] = ATTACK_ATTRIBUTE[Skill.ATHLETICS]
    name = str(weapon.get("name"))[: limits.NAME].lower()
    implied = [word for word, names in _IMPLIED.items() if re.search(rf"\b(?:{names})\b", name)]
    if not draft.exact and isinstance(given := weapon.setdefault("keywords", []), list):
        given += [word for word in implied if word not in given]


def _name_of(perk: Json | str) -> str:
    return str(perk.get("name")) if isinstance(perk, dict) else re.sub(r" \d\d?$", "", str(perk))


def _warn_of_what_is_left(perks: list[tuple[str, Json | str]], draft: Draft) -> None:
    wholly = []
    for section, perk in perks:
        entry = draft.words.entry(section, name := _name_of(perk)) or {}
        if isinstance(perk, dict) and perk.get("rules"):
            continue
        if "rules" not in entry:
            wholly.append(name)
        elif "leftToGm" in entry:
            draft.remarks.warn(
                draft.where, f"{shown(name)} is applied in part. Left to the GM: {entry['leftToGm']}"
            )
    draft.remarks.warn_of(draft.where, "These have no rules here, and are left to the GM", wholly)
