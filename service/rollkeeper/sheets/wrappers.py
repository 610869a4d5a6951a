"""The objects and lists in which other programs wrap a value: `{"id": "ghoul"}`, `[{"value": 7}]`."""

from typing import TypeGuard

from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.slots import Slot, Takes, squash
from rollkeeper.sheets.remarks import Remarks, doubt

NAMES = ("name", "label", "title", "id", "key", "slug")
_NUMBERS = ("value", "score", "rank", "current", "total")


def key_word(key: object) -> str:
    return squash(str(key)[:60])


def only(value: object) -> object:
    """What a list of one holds."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def one_value(value: object, slot: Slot, where: str, remarks: Remarks) -> object:
    """What else its wrapper holds is listed. A wrapper that singles out no value is returned whole."""
    if not isinstance(value := only(value), dict):
        return value
    remarks.count(len(value))
    given = {key_word(key): inner for key, inner in value.items() if isinstance(inner, str | int | float)}
    wanted = _NUMBERS if slot.takes is Takes.NUMBER else (*NAMES, "value")
    if not (keys := [key for key in wanted if given.get(key, "") != ""]):
        return value
    # A name may be translated where an id is not.
    taken = next((key for key in keys if slot.choose(str(given[key])[:60])), keys[0])
    rest = (str(key) for key, inner in value.items() if inner and key_word(key) not in (taken, *NAMES))
    remarks.warn_of(where, "These fields were left out", rest)
    return given[taken]


def as_fields(entries: list[Json], where: str, remarks: Remarks) -> Json:
    """From `[{"name": "STR", "value": 7}]`, or from `[{"STR": 7}]`."""
    fields: Json = {}
    for entry in entries:
        remarks.count(len(entry))
        names = {key_word(key): inner for key, inner in entry.items() if isinstance(inner, str)}
        name = next((names[key] for key in (*NAMES, "skill", "attribute") if key in names), None)
        for key, value in entry.items() if name is None else [(name, entry)]:
            if fields.setdefault(key, value) is not value:
                raise doubt(where, f"{shown(key)} is given twice. Keep one.")
    return fields


def are_objects(value: object) -> TypeGuard[list[Json]]:
    return isinstance(value, list) and all(isinstance(entry, dict) for entry in value)
