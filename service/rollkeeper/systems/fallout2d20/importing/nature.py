"""What a stat block says that someone is: its type line, and the abilities that are fields of the sheet."""

import re
from dataclasses import replace

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.slots import squash
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.gear import Piece, split_list
from rollkeeper.sheets.pairs import Pair, Split
from rollkeeper.sheets.vocabulary import Vocabulary
from rollkeeper.systems.fallout2d20.importing import power_armor
from rollkeeper.systems.fallout2d20.importing.perks import read_perk
from rollkeeper.systems.fallout2d20.importing.resistance import TYPES
from rollkeeper.systems.fallout2d20.importing.terms import ABILITY_FIELDS, keywords_in, origin_in
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Anatomy
from rollkeeper.systems.fallout2d20.rules.character.sheet import Origin, Rank

LABELS = {"keywords": ("origin", "keywords"), "category": ("rank", "category")}

_ABILITIES: dict[str, Json] = {
    **ABILITY_FIELDS,
    **{
        f"{title}{model}": {"origin": Origin.ROBOT, "anatomy": Anatomy.HANDY}
        for title in ("mister", "mr")
        for model in ("handy", "gutsy")
    },
}

_CATEGORY = re.compile(
    r"\b(normal|notable|major|mighty|legendary|minion) (?:creature|character)\b", re.IGNORECASE
)
_KEYWORD = re.compile(
    r"\b(?:mutated|mutant|human|robot|robotic|ghoul|mammal|insect|reptile|alien)\b", re.IGNORECASE
)
_TYPE_LINE = re.compile(
    r"(?:(?P<label>type: *+)|(?P<name>[^:]{0,80}?)\b(?:level|lvl):? ?"
    r"(?:(?P<level>\d{1,3})\b|[-–—?_]*+(?= ?,)))?"
    r"(?P<kind>[a-z ,•·()/–—-]{3,80}?)(?P<xp>[ (]*+(?:\d[\d,]*+ ?xp|xp:? ?\d[\d,]*+)\)?)?[ ,.]*+",
    re.IGNORECASE,
)
_EXPLAINED = re.compile(
    r"((?:Mr\.|MR\.)?+[^:.,;]{1,60}?)(?::|\.| [-–—]) ++(?=\S++ \S++ \S)"
    r"(?!.*[,;] [A-Z][\w ]{1,30}(?:: | \()[-+]\d)"
)


def split_type_line(text: str, words: Vocabulary) -> Split | None:
    """`Level 5, Mutated Mammal, Normal Creature (38 XP)`, whole or in parts."""
    found = _TYPE_LINE.fullmatch(text) if len(text) < 200 else None
    if not found:
        return None
    category, kind = _CATEGORY.search(found["kind"]), found["kind"]
    labelled = found["label"] or (found["level"] and not found["name"].strip())
    titled = found["label"] or not re.search(r"\b[a-z]", _CATEGORY.sub("", kind))
    if not titled or not (category or (labelled and _KEYWORD.search(kind))):
        return None
    keywords = " ".join(re.findall(r"[\w-]{2,}", _CATEGORY.sub("", kind)))
    values = {"level": found["level"], "keywords": keywords, "category": category and category[0]}
    pairs = [Pair(words.phrases[label], label, value) for label, value in values.items() if value]
    xp = (found["xp"] or "").strip(" ()")
    if xp and words.ruleset.has("party"):
        # On a type line it is always what the creature is worth.
        pairs.append(Pair(words.phrases["xp"], "XP value", re.sub(r"\D", "", xp)))
        xp = ""
    return Split(found["name"] or "", pairs, [xp] if xp else [])


def read_rank(draft: Draft, pair: Pair, where: str) -> None:
    if not (category := _CATEGORY.search(pair.value)):
        draft.read(pair, where)
        return
    draft.values.setdefault(("npc",), True)
    if category[1].lower() in tuple(Rank):
        draft.put(("sheet", "rank"), category[1].lower(), where)
    else:
        draft.note(category[0], category[0], where)


def read_origin(draft: Draft, pair: Pair, where: str) -> None:
    origin = origin_in(pair.value)
    if _CATEGORY.search(pair.value):
        read_rank(draft, pair, where)
    elif pair.meaning.implies:
        read_keywords(draft, pair, where)
    elif origin:
        if ("sheet", "origin") not in draft.places:
            draft.values.pop(("sheet", "origin"), None)
        for key, value in origin.items():
            draft.put(("sheet", key), value, where)
    else:
        draft.read(pair, where)


def read_keywords(draft: Draft, pair: Pair, where: str) -> None:
    if draft.exact and draft.words.has_perks:
        draft.read(pair, where)
        return
    if _CATEGORY.search(pair.value):
        read_rank(draft, pair, where)
        return
    if draft.words.has_perks:
        draft.extend("keywords", keywords_in(pair.value))
    else:
        draft.extend("notes", [pair.value[: limits.LABEL]])
    # A ghoul and a super mutant are both a "Mutated Human".
    if (origin := origin_in(pair.value)) and origin["origin"] is not Origin.HUMAN:
        _fill_in(draft, origin)


def read_abilities(draft: Draft, pair: Pair, where: str) -> None:
    explained = _EXPLAINED.match(pair.value)
    if explained and not draft.gear(pair.meaning.slot).are_modifiers(pair.value[explained.end() :]):
        piece = Piece(explained[1], f": {pair.value[explained.end() :]}", where)
        if not (is_applied(piece.name, draft) or read_perk(draft, piece)):
            draft.note(pair.value, piece.name, where)
        elif _is_power_armor(piece.name, draft):
            draft.extend("notes", [pair.value[: limits.LABEL]])
            draft.remarks.warn(
                where, f"All that {shown(piece.name)} does besides STR and its pieces is left to the GM."
            )
        return
    if len(pair.value) > limits.LABEL:
        draft.remarks.unread(where, pair.value)
        return
    names = (part for _, part in split_list(pair.value))
    if rest := [name for name in names if not is_applied(re.split(r"[:(]| [-–—] ", name)[0], draft)]:
        whole = len(rest) == len(list(split_list(pair.value)))
        draft.read(pair if whole else replace(pair, value=", ".join(rest)), where)


def is_applied(name: str, draft: Draft) -> bool:
    """Whether the sheet now holds all of this ability."""
    if _is_power_armor(name, draft):
        power_armor.wear(draft)
        return True
    if fields := _ABILITIES.get(squash(name)):
        _fill_in(draft, fields)
        return True
    immune = re.match(r"immun(?:e|ity) to (.+)", name.lower())
    words = (
        re.split(r" *+(?:[,/&]|\band\b) *+", immune[1].strip(". ").removesuffix(" damage")) if immune else []
    )
    draft.extend("immunities", [TYPES[word] for word in words if word in TYPES])
    return bool(words) and all(word in TYPES for word in words)


def _is_power_armor(name: str, draft: Draft) -> bool:
    return draft.words.has_perks and squash(name) in ("powerarmor", "powerarmour")


def _fill_in(draft: Draft, fields: Json) -> None:
    """A field that the sheet gives by name wins."""
    for key, value in fields.items():
        draft.values.setdefault(("sheet", key), value)


def read_loot(draft: Draft, pair: Pair, where: str) -> None:
    if pair.value.endswith(".") and _EXPLAINED.match(pair.value):
        draft.remarks.warn(where, f"{shown(pair.value)} was left out of items.")
    else:
        draft.read(pair, where)
