"""One record of a spreadsheet or of YAML, in people's own words, as a thing or as a roll table's row."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from unicodedata import normalize

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.slots import Slot, Takes, squash
from rollkeeper.rules.party.things import lists_in
from rollkeeper.rules.state.goods import weight_in
from rollkeeper.sheets.details import detail_reader
from rollkeeper.sheets.draft import TRUTH
from rollkeeper.sheets.remarks import Remarks, doubt
from rollkeeper.sheets.vocabulary import Vocabulary

NAMES = ("name", "item", "itemname", "thing", "weapon", "weaponname")
TYPES = ("type", "kind", "category", "itemtype", "weapontype", "armortype", "list")
_LISTS = {
    "weapon": "weapons",
    "item": "items",
    "armour": "armor",
    "ammunition": "ammo",
    "consumable": "items",
}
_ALSO = {
    "price": ("value", "caps"),
    "weight": ("lb", "lbs"),
    "note": ("notes", "description", "effect"),
    "notes": ("note", "description"),
    "effects": ("effect", "damage effects"),
    "damage": ("damage rating",),
    **{kind: (f"{kind} dr",) for kind in ("physical", "energy", "radiation", "poison")},
}
_BLANK = ("", "-", "--", "–", "—", "n/a", "none")
_NUMBER = re.compile(
    r"([-+]?(?:\d{1,3}(?:,\d{3}){1,2}|\d{1,9}))(?:[.,]00?)? ?(?:cd|dc|caps?|hp|m)?", re.IGNORECASE
)
_POUNDS = re.compile(r"(\d*+(?:\.\d++|,\d{1,2}+)?) ?(?:lbs?\.?)?", re.IGNORECASE)

_ROW_KEYS = {
    **dict.fromkeys(("range", "roll", "rolls", "dice", "total"), "range"),
    **dict.fromkeys(("weight", "chance", "chances", "odds"), "weight"),
    **dict.fromkeys(("result", "results", "text", "description", "encounter", "event"), "result"),
    **dict.fromkeys(("thing", "item", "loot"), "thing"),
    **dict.fromkeys(("count", "quantity", "qty", "amount"), "count"),
    **{key: key for key in ("from", "to", "table")},
}
DICE_HEADING = re.compile(r"\d{0,2}d\d{1,3}")
_RANGE = re.compile(r"(\d{1,7})(?:\.0)?(?: ?(?:[-–—]|to) ?(\d{1,7}))?")


def heading(label: object) -> str:
    """`Weight (lb)` is the weight."""
    return squash(
        re.sub(r"\((?:lbs?|caps|cd)\.?\)", "", normalize("NFKC", str(label)[: limits.NAME]).lower())
    )


def name_in(cells: Iterable[tuple[object, object]]) -> str | None:
    by_heading = {heading(label): cell for label, cell in cells if cell and isinstance(cell, str | int)}
    return next((str(by_heading[key]) for key in NAMES if key in by_heading), None)


def list_called(word: str, words: Vocabulary) -> str | None:
    field = _LISTS.get(squash(word), squash(word))
    return field if field in lists_in(words.ruleset) else None


@cache
def columns(field: str, words: Vocabulary) -> Mapping[str, Slot]:
    """The fields of that list's things, by each heading that could mean one."""
    own = words.sheet[field].inner
    spelt = (
        (word, slot)
        for slot in own.values()
        for word in (*_ALSO.get(slot.key, ()), *words.spellings(slot.key))
    )
    return {squash(word): slot for word, slot in reversed(list(spelt))} | dict(own)


def _filled(record: Mapping[object, object], where: str) -> Json:
    cells: Json = {}
    for label, cell in record.items():
        cell = " ".join(cell.split()) if isinstance(cell, str) else cell
        if cell is not None and not (isinstance(cell, str) and cell.lower() in _BLANK):
            if heading(label) in cells:
                raise doubt(where, f"{shown(label)} is given twice. Keep one.")
            cells[heading(label)] = cell
    return cells


def thing_of(
    record: Mapping[object, object], field: str | None, words: Vocabulary, remarks: Remarks, where: str
) -> tuple[str, Json]:
    """The list in which it belongs, unless that is given, and its fields."""
    cells = _filled(record, where)
    if not (naming := next((key for key in NAMES if key in cells), None)):
        raise doubt(where, "It has no name.")
    thing = {"name": cells.pop(naming)}
    kinds = [str(cells.pop(key)) for key in TYPES if key in cells and not isinstance(cells[key], list)]
    field = field or _list_for(kinds, cells, words)
    known, unread = columns(field, words), []
    for kind in kinds:
        if slot := next(_choosing(field, kind, words), None):
            thing[slot.key] = _value(slot, kind, words, where)
        elif not list_called(kind, words):
            unread.append(kind)
    for key, cell in cells.items():
        slot = known.get(key)
        if slot and slot.key == "ammo" and "ammokind" in known and not _NUMBER.fullmatch(str(cell)):
            slot = known["ammokind"]
        if slot is None:
            unread.append(key)
        elif slot.model and isinstance(cell, str):
            unread += _details(thing, cell, words.sheet[field], words)
        elif thing.setdefault(slot.key, value := _value(slot, cell, words, where)) != value:
            raise doubt(where, f"{slot.key} is given twice. Keep one.")
    remarks.warn_of(where, "These were not understood, and were left out", unread)
    return field, words.dialect.plain_thing(field, thing, words)


def _choice(slot: Slot, word: str, words: Vocabulary) -> str | None:
    spelt = (
        choice for choice in slot.choices for each in words.spellings(choice) if squash(each) == squash(word)
    )
    near = [choice for choice in slot.choices if squash(word) in (squash(choice)[:-1], squash(choice)[0])]
    return slot.choose(word) or next(spelt, None) or (near[0] if len(near) == 1 and not slot.many else None)


def _choosing(field: str, word: str, words: Vocabulary) -> Iterator[Slot]:
    """The fields of that list's things that have this word as a choice, the required ones first."""
    own = sorted(words.sheet[field].inner.values(), key=lambda slot: not slot.required)
    return (slot for slot in own if len(word) > 1 and _choice(slot, word, words))


def _list_for(kinds: list[str], cells: Json, words: Vocabulary) -> str:
    """By its type, or else the list that knows most of its columns."""
    lists = sorted(lists_in(words.ruleset), key=lambda field: field != "items")
    if not lists:
        raise doubt("", f"A sheet of {words.ruleset.name} lists no things.")
    for kind in kinds:
        chosen = (field for field in lists if any(slot.required for slot in _choosing(field, kind, words)))
        if field := list_called(kind, words) or next(chosen, None):
            return field
    return max(lists, key=lambda field: sum(key in columns(field, words) for key in cells))


def _details(thing: Json, text: str, gear: Slot, words: Vocabulary) -> list[str]:
    """A cell such as `Piercing 1, Vicious`, read as on a sheet. Returns what was not understood."""
    details = detail_reader(gear, words).read(text[: limits.LABEL])
    for (*outer, key), value in details.fields.items():
        (thing.setdefault(outer[0], {}) if outer else thing)[key] = value
    more = {
        "perks": [{"name": name, "rank": rank} for name, rank in details.perks.items()],
        "modifiers": [modifier | {"source": thing["name"]} for modifier in details.modifiers],
    }
    thing |= {key: [*thing.get(key, ()), *values] for key, values in more.items() if values}
    return [
        *details.unread,
        *map(str, details.numbers),
        *details.twice,
        *filter(None, [text[limits.LABEL :]]),
    ]


def _value(slot: Slot, cell: object, words: Vocabulary, where: str) -> object:
    """What is not text is left to the model."""
    if slot.choices and isinstance(cell, str | list):
        parts = cell if isinstance(cell, list) else re.split(r"[,;/&+]| and ", cell) if slot.many else [cell]
        chosen = [
            _choice(slot, word, words) or word for part in parts if (word := str(part)[: limits.NAME].strip())
        ]
        return chosen if slot.many or len(chosen) != 1 else chosen[0]
    if not isinstance(cell, str):
        return cell
    if slot.key == "weight":
        pounds = _POUNDS.fullmatch(cell[: limits.NAME])
        if (weight := pounds and weight_in(pounds[1].replace(",", "."))) is None:
            raise doubt(where, f"The weight is {shown(cell)}, which is doubtful. Write a number such as 0.5.")
        return weight
    if slot.takes is Takes.NUMBER:
        if not (number := _NUMBER.fullmatch(cell.replace("−", "-"))):
            raise doubt(where, f"{slot.key} is {shown(cell)}, which is doubtful. Write one whole number.")
        return int(number[1].replace(",", ""))
    if slot.takes is Takes.FLAG:
        return TRUTH.get(cell.lower(), cell)
    if slot.many and slot.takes is Takes.NAME:
        return [word for word in cell.split(",") if word.strip()]
    return [cell] if slot.many else cell


def row_key(label: object) -> str | None:
    return "range" if DICE_HEADING.fullmatch(heading(label)) else _ROW_KEYS.get(heading(label))


def row_of(record: object, where: str) -> Json:
    """Plain text is a row that only says something."""
    if not isinstance(record, dict):
        return {"result": record}
    row: Json = {}
    for label, cell in _filled(record, where).items():
        if (key := row_key(label)) is None or key in row:
            known = "range or weight, result, thing, count and table"
            raise doubt(where, f"{shown(label)} is unknown or repeated. A row may have: {known}.")
        row[key] = cell
    if "range" in row:
        if not (span := _RANGE.fullmatch(str(typed := row.pop("range"))[: limits.NAME])):
            raise doubt(
                where,
                f"The range is {shown(typed)}. Write it as 1-5, in a column of text.",
            )
        # A d100's 00 is its highest face.
        low, high = (100 if end == "00" else end and int(end) for end in span.groups())
        row |= {"from": low, "to": high}
    if isinstance(row.get("count"), str):
        row["count"] = re.sub(r"^(\d+)[.,]00?$", r"\1", row["count"])
    return row if row.keys() & {"result", "thing", "table"} else row | {"result": "Nothing"}
