"""Damage resistance as it is written: `3 (Head); 2 (Arms, Legs)`, `Immune`, `Coat (physical 1, torso)`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rollkeeper.base import limits
from rollkeeper.base.reading import shown
from rollkeeper.base.slots import squash
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.pairs import Pair, Split
from rollkeeper.sheets.remarks import doubt
from rollkeeper.sheets.vocabulary import Vocabulary, any_of
from rollkeeper.systems.fallout2d20.importing.terms import limbs
from rollkeeper.systems.fallout2d20.importing.totals import count_as_totals
from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS, Anatomy, Location
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType

TYPES = {kind.value: kind for kind in DamageType} | {
    "phys": DamageType.PHYSICAL,
    "rad": DamageType.RADIATION,
    "rads": DamageType.RADIATION,
    "en": DamageType.ENERGY,
}
LABELS = {
    phrase: ("dr", kind.value)
    for word, kind in TYPES.items()
    for phrase in (
        f"{word} dr",
        f"dr {word}",
        f"{word} resistance",
        f"{word} damage resistance",
        f"{word} res",
    )
} | dict.fromkeys(("location", "hit location"), ("dr", ""))

_OTHER_NAMES = {
    "chest": "torso",
    "body": "torso",
    "arm": "arms",
    "leg": "legs",
    "face": "head",
    "helmet": "head",
    "helm": "head",
    "thrusters": "thruster",
    "optic": "optics",
}
# What a word means on a body that has no such part.
_COUNTERPARTS = {
    Anatomy.HANDY: {"head": "optics", "torso": "main body", "legs": "thruster"},
    Anatomy.QUADRUPED: {"arms": "front legs"},
}
_TELLTALES = {
    Anatomy.HANDY: r"optics|thruster",
    Anatomy.INSECT: r"wings?",
    Anatomy.QUADRUPED: r"(?:front|hind) legs?",
}
_LIMBS = ("arms", "legs", "wings", "front legs", "hind legs")
_PLACES = (*(re.sub(r"(?=[A-Z\d])", " ", place).lower() for place in Location), *_LIMBS, *_OTHER_NAMES)
_PLACE = re.compile(rf"\b(?:{any_of(_PLACES)})\b", re.IGNORECASE)
_TOKEN = re.compile(
    rf"""(?P<type> \b(?:{any_of(TYPES)})\b )
    | (?P<place> {_PLACE.pattern} )
    | (?P<but> \b(?:except(?:\ for)?|but|not|excluding)\b )
    | (?P<all> \b(?:all|everywhere|elsewhere|others?|rest|(?:whole|full)\ body)\b )
    | (?P<amount> \bimm(?:une|unity)?\b | (?<![-\d.])\d{{1,9}}+\b(?![-.]\d|%) | (?<=[a-z])-\d{{1,9}}+\b )
    | (?P<aside> \b(?:weight|cost|value|rarity|hp)[:\ ]*+\d++ )
    | \b(?:dr|damage|resistance|res|and|on|to|the|both|only|else|locations?|covers)\b
    | (?P<unknown> -?\w[\w'’.%-]*+ )
    | (?P<end> [;•·|] )""",
    re.IGNORECASE | re.VERBOSE,
)
_KNOWN = rf"(?i:{any_of((*TYPES, *_PLACES))})\b"
_NEXT_PIECE = re.compile(
    r"(?<=\))(?:,? and |, *+| & )(?=[^\W\d][^(),;]{0,80}+\()"
    rf"|[,;] *+(?!(?:{_KNOWN}|(?i:covers|locations?)) ?:|[^(]*\))(?=[^\W\d][^(),;:]{{0,80}}+:)"
    rf"|, (?!(?!Helm){_KNOWN}|[^(]*\))(?=[A-Z][a-z ]{{1,80}}+, {_KNOWN})"
)
_UNWORN = re.compile(
    r"\b(?:(?:not |un)(?:worn|equipped)|(?:worn|equipped)[:? ]++(?:no|n|false)|spare|stashed|stowed|carried"
    r"|in (?:\w++ )?(?:backpack|pack|bag|inventory))\b",
    re.IGNORECASE,
)
_WORN = re.compile(r"\b(?:worn|equipped)\b(?:[:? ]++(?:yes\b|y\b|true\b|x\b|[✓✔]))?", re.IGNORECASE)
_NAMED = re.compile(
    r"([^\W\d].{0,80}?)(?: *+[(\[:,]| [-–—] | (?=\d|(?:phys|energy|rad|poison)))", re.IGNORECASE
)


@dataclass
class _Clause:
    """Some amounts, and where they hold."""

    amounts: dict[DamageType | None, str] = field(default_factory=dict)
    places: list[str] = field(default_factory=list)
    excepted: list[str] | None = None
    everywhere: bool = False

    @property
    def placed(self) -> bool:
        return bool(self.places) or self.everywhere


def split_dr_line(text: str, words: Vocabulary) -> Split | None:
    """In `DR: Physical: 2, Radiation: 1`, Radiation is not the damage that the sheet carries."""
    tokens = [(token.lastgroup, token[0]) for token in _TOKEN.finditer(text[: limits.LABEL])]
    kinds = {kind for kind, _ in tokens}
    types = {TYPES[word.lower()] for kind, word in tokens if kind == "type"}
    if len(types) < 2 or "amount" not in kinds or kinds & {"unknown", "aside"} or len(text) > limits.LABEL:
        return None
    if not re.match(r"(?:dr|damage resistance) ?:|physical(?! d| res)", text, re.IGNORECASE):
        return None
    return Split("", [Pair(words.phrases["dr"], "DR", text)], [])


def read_dr(draft: Draft, pair: Pair, where: str) -> None:
    if len(pair.value) > limits.LABEL * 4:
        raise doubt(where, "This DR is too long. Give each piece of armor a line of its own.")
    draft.remarks.count(len(pair.value) // 4)
    for anatomy, word in _TELLTALES.items():
        if re.search(rf"\b(?:{word})\b", pair.value, re.IGNORECASE):
            draft.values.setdefault(("sheet", "anatomy"), anatomy)
    implied = TYPES.get(pair.meaning.implies)
    # A spreadsheet may save 3 as 3.0.
    written = re.sub(r"(?<=\d)\.00?\b", "", pair.value)
    for name, text in [("", written)] if implied else _pieces(written):
        if _UNWORN.search(f"{name} {text}"):
            draft.remarks.warn(where, f"{shown(name or text)} is not worn, and was left out.")
            continue
        text = _WORN.sub("", text)
        for aside in (token[0] for token in _TOKEN.finditer(text) if token["aside"]):
            draft.remarks.unread(where, aside)
        clauses = [clause for clause in _clauses(text, implied) if clause.amounts or clause.placed]
        if not any(clause.amounts for clause in clauses):
            draft.remarks.warn(where, f"{shown(name or text)} was left out of DR: it has no number.")
            continue
        if name and not any(clause.placed for clause in clauses):
            _place_by_name(name, clauses, draft, where)
        if name and any(squash(place) in ("arm", "leg") for clause in clauses for place in clause.places):
            draft.remarks.warn(
                where, f"{shown(name)} was left out of DR. Say which it covers: left or right."
            )
            continue
        rows = draft.values.setdefault(("sheet", pair.meaning.slot.key), [])
        before = len(rows)
        _add_rows(draft, pair.meaning.slot.key, clauses, where)
        # A named piece of armor gives its own DR alone.
        if not name and pair.meaning.slot.key == "dr":
            count_as_totals(rows[before:], draft)


def amounts_by_place(
    text: str, implied: DamageType | None, draft: Draft, name: str = ""
) -> dict[Location, dict[str, int]]:
    """Empty, unless every word is understood. What names no place has those in its `name`."""
    anatomy = Anatomy(draft.values.get(("sheet", "anatomy"), Anatomy.HUMANOID))
    found: dict[Location, dict[str, int]] = {}
    for clause in _clauses(text, implied):
        words = clause.places or _PLACE.findall(name)
        # A piece called "Arm" is one of two, though a stat block's "10 Arm" is both.
        vague = not implied and any(squash(word) in ("arm", "leg") for word in words)
        amounts = {str(kind): int(n) for kind, n in clause.amounts.items() if kind and n.isdecimal()}
        known = words and all(_locations([word], anatomy) for word in words)
        if vague or not (known and amounts) or len(amounts) < len(clause.amounts):
            return {}
        for place in _locations(words, anatomy):
            found.setdefault(place, {}).update(amounts)
    return found


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """Each piece of armor with its name. Bare numbers are one piece with none."""
    parts: list[list[str]] = []
    for part in (one for piece in _NEXT_PIECE.split(text) for one in re.split(r"(?<=\));", piece)):
        found = _NAMED.match(part := part.strip())
        name = found[1] if found else ""
        kinds = {token.lastgroup for token in _TOKEN.finditer(name)}
        if (
            "unknown" in kinds
            and "amount" not in kinds
            and ("type" not in kinds or part[len(name) :][:2] in (" (", ": "))
        ):
            parts.append([name, part[len(name) :].replace(";", ",")])
        elif parts and not parts[-1][0]:
            parts[-1][1] += f"; {part}"
        else:
            parts.append(["", part])
    return ((name, details) for name, details in parts)


def _place_by_name(name: str, clauses: list[_Clause], draft: Draft, where: str) -> None:
    for clause in clauses:
        clause.places = _PLACE.findall(name)
    if not clauses[0].places:
        draft.remarks.warn(where, f"{shown(name)} names no location, and was taken to cover them all.")


def _clauses(text: str, implied: DamageType | None) -> Iterator[_Clause]:
    """Whichever comes first, the amount or its place, begins each clause. So too an amount and its type."""
    tokens = [(t.lastgroup, t[0]) for t in _TOKEN.finditer(text) if t.lastgroup not in (None, "aside")]
    kinds = [kind for kind, _ in tokens]
    type_first = implied or next((kind for kind in kinds if kind in ("type", "amount")), "") == "type"
    clause, types, place_first = _Clause(), [implied], False
    for index, (kind, word) in enumerate(tokens):
        if kind == "type" and type_first:
            types = [*(types if index and kinds[index - 1] == "type" else ()), TYPES[word.lower()]]
        elif kind == "amount":
            if not type_first:
                types = _types_after(tokens[index + 1 :]) or types
            if clause.amounts and ((clause.placed and not place_first) or clause.amounts.keys() & types):
                yield clause
                clause = _Clause()
            place_first = clause.placed and (place_first or not clause.amounts)
            clause.amounts |= dict.fromkeys(types, word.lstrip("-"))
        elif kind == "end" and clause.amounts:
            yield clause
            clause, place_first = _Clause(), False
        elif kind in ("place", "unknown", "all", "but"):
            if place_first:
                yield clause
                clause, place_first = _Clause(), False
            if kind in ("all", "but"):
                clause.everywhere = clause.everywhere or not clause.places
                clause.excepted = [] if kind == "but" else clause.excepted
            else:
                (clause.places if clause.excepted is None else clause.excepted).append(word)
    yield clause


def _types_after(tokens: list[tuple[str, str]]) -> list[DamageType | None]:
    end = next((index for index, (kind, _) in enumerate(tokens) if kind in ("amount", "end")), None)
    return [TYPES[word.lower()] for kind, word in tokens[:end] if kind == "type"]


def _add_rows(draft: Draft, key: str, clauses: list[_Clause], where: str) -> None:
    anatomy = Anatomy(draft.values.get(("sheet", "anatomy"), Anatomy.HUMANOID))
    named = [_locations(clause.places, anatomy) for clause in clauses]
    given: set[tuple[DamageType | None, Location]] = set()
    for clause, places in zip(clauses, named, strict=True):
        text = " ".join([*(f"{kind or 'DR'} {n}" for kind, n in clause.amounts.items()), *clause.places])
        strange = [
            word for word in (*clause.places, *(clause.excepted or ())) if not _locations([word], anatomy)
        ]
        if None in clause.amounts or not clause.amounts:
            lacks = "damage type, such as physical" if clause.amounts else "number"
            draft.remarks.warn(where, f"{shown(text)} was left out of DR: it has no {lacks}.")
            continue
        if not clause.places or clause.everywhere:
            # In `4 (All); 1 (Head)` the head has 1, not 5.
            places = list(LOCATIONS[anatomy])
            for other, theirs in zip(clauses, named, strict=True):
                if other is not clause and clause.amounts.keys() <= other.amounts.keys():
                    places = [place for place in places if place not in theirs]
        places = [place for place in places if place not in _locations(clause.excepted or [], anatomy)]
        if strange:
            places = [] if set(strange) & set(clause.excepted or ()) else places
            outcome = "That part of the DR" if places else f"{shown(text)}"
            known = ", ".join(LOCATIONS[anatomy])
            message = f"{shown(' '.join(strange))} is no location ({known}). {outcome} was left out."
            draft.remarks.warn(where, message)
        if twice := [place for place in places if any((kind, place) in given for kind in clause.amounts)]:
            draft.remarks.warn(where, f"DR is given twice for {', '.join(twice)}. The first was kept.")
        given |= {(kind, place) for kind in clause.amounts for place in places}
        if places := [place for place in places if place not in twice]:
            _add_row(draft, key, clause, None if len(places) == len(LOCATIONS[anatomy]) else places, where)


def _add_row(draft: Draft, key: str, clause: _Clause, places: list[Location] | None, where: str) -> None:
    numbers = {str(kind): int(amount) for kind, amount in clause.amounts.items() if amount.isdecimal()}
    if any(numbers.values()):
        draft.extend(key, [{"locations": places} | numbers])
    immune = [kind for kind, amount in clause.amounts.items() if not amount.isdecimal()]
    if immune and places:
        draft.remarks.warn(where, f"Immunity to {immune[0]} in some locations alone was left out.")
    elif immune:
        draft.extend("immunities", immune)


def _locations(words: list[str], anatomy: Anatomy) -> list[Location]:
    found: list[Location] = []
    for word in filter(_PLACE.fullmatch, words):
        usual = _OTHER_NAMES.get(squash(word), word.lower())
        found += limbs(_COUNTERPARTS.get(anatomy, {}).get(usual, usual), anatomy)
    return list(dict.fromkeys(found))
