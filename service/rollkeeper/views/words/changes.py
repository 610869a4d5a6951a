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


def values_changed(changes: Iterable[Change], done: bool = True) -> str:
    return " ".join(_told(change, done) for change in changes)


def _path(change: Change) -> str:
    return change.field.removeprefix("sheet.")


def _in_words(path: str) -> str:
    return " ".join(map(words, path.split(".")))


def _what(change: Change) -> str:
    if change.part_of:
        return f"{named(change.part_of)}'s {_in_words(_path(change).rpartition('].')[2])}"
    return _in_words(re.sub(r"\[(\d+)\]", lambda place: f" {int(place[1]) + 1}", _path(change)))


def _lost_and_gained(before: object, after: object) -> tuple[list[object], list[object]]:
    old, new = (side if isinstance(side, list) else [] for side in (before, after))
    lost = [x | {"rules": None} if isinstance(x, dict) else x for x in old if x not in new]
    return lost, [x for x in new if x not in old]


def _gains_and_losses(lost: list[object], gained: list[object]) -> str:
    return "; ".join(f"{verb} {_value(some)}" for verb, some in (("gains", gained), ("loses", lost)) if some)


def _told(change: Change, done: bool) -> str:
    before, after = json.loads(change.before), json.loads(change.after)
    lost, gained = _lost_and_gained(before, after)
    if lost or gained:
        return f"{_what(change)}: {_gains_and_losses(lost, gained)}."
    if not done:
        return f"{_what(change)} from {_value(before)} to {_value(after)}."
    return f"{_what(change)} was {_value(before)}, now {_value(after)}."


def before_and_after(change: Change) -> tuple[str, str, str]:
    """What changes, and its two values. A list has its names before, and its gains and losses after."""
    before, after = json.loads(change.before), json.loads(change.after)
    lost, gained = _lost_and_gained(before, after)
    if not (lost or gained):
        return _what(change), _value(before), _value(after)
    names = [(isinstance(each, dict) and name_in(each)) or each for each in before or ()]
    return _what(change), _value(names), _gains_and_losses(lost, gained)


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
