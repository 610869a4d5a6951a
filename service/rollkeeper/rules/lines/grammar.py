"""Which of a command's fields are said by position, and how its usage reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from rollkeeper.base.slots import Has, Slot, Takes, slots
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.state.modifiers import Modifier

_LISTED_CHOICES = 6


@dataclass(frozen=True)
class Grammar:
    positions: tuple[Slot, ...]
    flags: Mapping[str, Slot]


@cache
def grammar(command: type[Command]) -> Grammar:
    """Required fields in their order, with free text last; or else, last, the first optional name or text."""
    fields = slots(command)
    flags = {word: slot for word, slot in fields.items() if slot.takes is Takes.FLAG and not slot.many}
    others = [slot for word, slot in fields.items() if word not in flags]
    positions = sorted((slot for slot in others if slot.required), key=takes_the_rest)
    optional = next((slot for slot in others if not slot.required), None)
    if optional and _goes_without_saying(optional) and not any(map(takes_the_rest, positions)):
        positions.append(optional)
    return Grammar(tuple(positions), flags)


def _goes_without_saying(optional: Slot) -> bool:
    """`move Joe 2` is plain, but nobody could tell that `defend Joe 2` buys dice."""
    return optional.takes in (Takes.NAME, Takes.PROSE) or optional.key in ("to", "difficulty")


def takes_the_rest(slot: Slot) -> bool:
    return slot.many or slot.takes is Takes.PROSE


def is_point(slot: Slot) -> bool:
    """Whether it is an object of numbers alone, which can be said as `5,7`."""
    parts = slot.inner.values()
    return bool(parts) and all(part.required and part.takes is Takes.NUMBER for part in parts)


def usage(command_type: type[Command], has: Has | None = None) -> str:
    """Such as `useItem ACTOR ITEM [TARGET]`. With `has`, it offers only the fields of that version."""
    positions = grammar(command_type).positions
    words = [command_type.key]
    for slot in positions:
        word = (
            _sample(slot) if is_point(slot) or 0 < len(slot.choices) <= _LISTED_CHOICES else _capitals(slot)
        )
        word += "..." if takes_the_rest(slot) else ""
        words.append(word if slot.required else f"[{word}]")
    on = {field.alias for field in command_type.model_fields.values() if field.default is True}
    for slot in slots(command_type, has).values():
        if any(slot.key == taken.key for taken in positions):
            continue
        if slot.takes is Takes.FLAG:
            word = f"{slot.key}=no" if slot.key in on else slot.key
        elif slot.takes is Takes.OBJECT and not slot.many and not is_point(slot):
            word = f"{slot.key}.FIELD=VALUE"
        else:
            word = f"{slot.key}={_sample(slot)}{',...' if slot.many else ''}"
        words.append(word if slot.required else f"[{word}]")
    return " ".join(words)


def _capitals(slot: Slot) -> str:
    word = "".join(f"_{letter}" if letter.isupper() else letter for letter in slot.key).upper()
    return f"{{{word}}}" if slot.takes is Takes.OBJECT else word


def _sample(slot: Slot) -> str:
    if slot.model is Modifier:
        return "STAT+N:SOURCE"
    if is_point(slot) and not slot.many:
        return ",".join(map(_capitals, slot.inner.values()))
    if 0 < len(slot.choices) <= _LISTED_CHOICES:
        return "|".join(slot.choices)
    samples = {Takes.NUMBER: "N", Takes.NAME: "NAME", Takes.PROSE: "TEXT", Takes.OBJECT: "{...}"}
    return samples.get(slot.takes) or _capitals(slot)
