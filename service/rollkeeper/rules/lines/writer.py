"""From a command to the shortest natural line that reads back as it."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from rollkeeper.base.model import Json
from rollkeeper.base.slots import Slot, Takes, slots, squash
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.lines.grammar import grammar, is_point
from rollkeeper.rules.lines.words import KEY, quote
from rollkeeper.rules.registry import all_rulesets
from rollkeeper.rules.state.modifiers import Modifier

_PLAIN = re.compile(r"""[^\s"“„”«'‘\[{][^\s"“„”«]*""")


def write_line(command: Command) -> str:
    """Such as `attack Joe "Ghoul 1" Pistol sneak`."""
    kind = type(command)
    fields: Json = command.as_sent()[command.key]
    if _holds_null(fields):
        return f"{command.key} {_json(fields)}"
    given: list[str] = []
    text: list[str] = []
    for slot in grammar(kind).positions:
        value = fields.get(slot.key)
        if value is None or value == [] or (slot.model and (slot.many or not is_point(slot))):
            continue
        del fields[slot.key]
        if slot.takes is Takes.PROSE:
            text.append(_prose(kind, slot, value))
        else:
            given += [_by_position(kind, slot, item) for item in (value if slot.many else [value])]
    for slot in slots(kind).values():
        if slot.key in fields:
            value = fields[slot.key]
            given += [slot.key] if value is True else _named(slot.key, slot, value)
    words = [*given, *text]
    if words and (second := words[0].split()[0]).isalpha() and squash(command.key + second) in _commands():
        words[0] = quote(words[0])
    return " ".join((command.key, *words))


def write_pair(key: str, text: str) -> str:
    return f"{key}={_word(text)}"


@cache
def _commands() -> frozenset[str]:
    """A command's name may be typed as two words, so `end` must not be followed by a bare `turn`."""
    return frozenset(squash(key) for ruleset in all_rulesets() for key in catalogue(ruleset).commands)


def _holds_null(fields: Json) -> bool:
    return any(value is None or (isinstance(value, dict) and _holds_null(value)) for value in fields.values())


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _is_plain(kind: type[Command], word: str) -> bool:
    return bool(_PLAIN.fullmatch(word)) and not KEY.match(word) and squash(word) not in grammar(kind).flags


def _prose(kind: type[Command], slot: Slot, text: str) -> str:
    number = text.lstrip("#").isdecimal() and not slot.required
    return text if all(_is_plain(kind, word) for word in text.split(" ")) and not number else quote(text)


def _by_position(kind: type[Command], slot: Slot, value: Any) -> str:
    if slot.model:
        return _point(value)
    text = str(value)
    return text if _is_plain(kind, text) and not (slot.many and "," in text) else quote(text)


def _point(point: Json) -> str:
    return ",".join(map(str, point.values()))


def _named(path: str, slot: Slot, value: Any) -> Iterator[str]:
    if slot.many:
        yield f"{path}={_list(slot, value)}"
    elif is_point(slot):
        yield f"{path}={_point(value)}"
    elif slot.model and value:
        for key, inner in value.items():
            yield from _named(f"{path}.{key}", slot.inner[squash(key)], inner)
    elif isinstance(value, bool):
        yield f"{path}={'yes' if value else 'no'}"
    else:
        yield f"{path}={'{}' if slot.model else _word(str(value))}"


def _word(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else quote(text)


def _list(slot: Slot, values: list[Any]) -> str:
    if values and slot.model is Modifier:
        return ",".join(map(_modifier, values))
    if values and not slot.model and not any(re.search(r'[,"“„”«]|^[\[{]', str(value)) for value in values):
        return ",".join(_word(str(value)) for value in values)
    return _json(values)


def _modifier(modifier: Json) -> str:
    only = f"/{modifier['only']}" if "only" in modifier else ""
    source = quote(modifier["source"]) if "," in modifier["source"] else _word(modifier["source"])
    return f"{modifier['stat']}{modifier['value']:+}{only}:{source}"
