"""A change to a sheet or to the options, in words."""

import json
import re
from collections.abc import Iterable

from rollkeeper.base.paths import name_in
from rollkeeper.rules.commands.patches import Change
from rollkeeper.views.words.sentence import named, quoted, words

_EMPTY: tuple[object, ...] = (None, False, [], {})
# Of a rule: what it is about, and the fields in which 0 says something.
_LEADING = ("at", "stat", "number")
_BOUNDS = ("set", "floor", "cap", "atLeast", "atMost", "below")


def fields_changed(changes: Iterable[Change]) -> str:
    return ", ".join(dict.fromkeys(_in_words(_path(change).partition("[")[0]) for change in changes))


def values_changed(changes: Iterable[Change]) -> str:
    return " ".join(map(_told, changes))


def _path(change: Change) -> str:
    return change.field.removeprefix("sheet.")


def _in_words(path: str) -> str:
    return " ".join(map(words, path.split(".")))


def _told(change: Change) -> str:
    before, after = json.loads(change.before), json.loads(change.after)
    what = re.sub(r"\[(\d+)\]", lambda place: f" {int(place[1]) + 1}", _path(change))
    if change.part_of:
        what = _path(change).rpartition("].")[2]
    what = _in_words(what)
    what = f"{named(change.part_of)}'s {what}" if change.part_of else what
    if isinstance(before, list) or isinstance(after, list):
        old, new = before or [], after or []
        lost = [x | {"rules": None} if isinstance(x, dict) else x for x in old if x not in new]
        differences = {"gains": [x for x in new if x not in old], "loses": lost}
        if told := [f"{verb} {_value(some)}" for verb, some in differences.items() if some]:
            return f"{what}: {'; '.join(told)}."
    return f"{what} was {_value(before)}, now {_value(after)}."


def _value(value: object) -> str:
    if isinstance(value, list):
        return " and ".join(map(_value, value)) or "none"
    if isinstance(value, dict):
        return _object(value)
    if isinstance(value, str):
        return value if value.isalpha() else quoted(value)
    return "none" if value is None else ("no", "yes")[value] if isinstance(value, bool) else str(value)


def _object(fields: dict[str, object]) -> str:
    """Its name, and whatever it has. A perk's rules are told too, since its name proves nothing."""
    name = name_in(fields)
    # A rule's `per` is not Perception.
    label = str if name is None and "stat" in fields else words
    facts = ", ".join(
        label(key) if value is True else f"{label(key)} {_value(value)}"
        for key, value in sorted(fields.items(), key=lambda field: field[0] not in _LEADING)
        if (value not in _EMPTY or key in _BOUNDS) and value != name and _value(value) != "nothing"
    )
    if name is None:
        return f"({facts})" if facts else "nothing"
    return f"{named(name)} ({facts})" if facts else named(name)
