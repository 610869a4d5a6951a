"""One typed value, read as what its field takes. The model has the last word on it."""

import re

from rollkeeper.base.documents import parse_document
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.slots import Slot, Takes
from rollkeeper.rules.lines.grammar import is_point
from rollkeeper.rules.lines.words import items, mistyped, unquote
from rollkeeper.rules.perks.perk import Perk
from rollkeeper.rules.state.modifiers import Modifier

_MODIFIER = re.compile(r"(\w++) *+([-+−] *+\d++)(?: *+/ *+(\w++))? *+:(.+)", re.DOTALL)


def nested(text: str) -> object:
    """Inline JSON or YAML."""
    if '"' not in text:
        text = text.replace("“", '"').replace("”", '"')
    try:
        return parse_document(text)
    except Refusal as refusal:
        if refusal.code is Code.UNREADABLE_FILE:
            raise mistyped(refusal.message) from None
        raise


def list_of(slot: Slot, text: str, whole: bool = False) -> list[object]:
    """With `whole`, a comma is part of the one item."""
    if text.startswith(("[", "{")) and not whole:
        found = nested(text)
        return found if isinstance(found, list) else [found]
    return [value_of(slot, item) for item in ([text] if whole else map(unquote, items(text)))]


def value_of(slot: Slot, text: str) -> object:
    match slot.takes:
        case Takes.CHOICE:
            return slot.choose(text) or text
        case Takes.NUMBER if text.startswith("+") and not slot.signed:
            raise mistyped(f"{slot.key} takes the number itself, not a change. Leave out the +.", slot.key)
        case Takes.NUMBER:
            return text.replace("−", "-")
        case Takes.OBJECT:
            return _object(slot, text)
        case _:
            return text


def _object(slot: Slot, text: str) -> object:
    if text.startswith("{"):
        return nested(text)
    if slot.model is Perk:
        return text
    if slot.model is Modifier:
        return _modifier(slot, text)
    inner, parts = slot.inner.values(), text.removeprefix("(").removesuffix(")").split(",")
    if is_point(slot) and len(parts) == len(inner):
        return {field.key: value_of(field, part.strip()) for field, part in zip(inner, parts, strict=True)}
    first = next(iter(inner)).key
    way = ",".join(field.key.upper() for field in inner) if is_point(slot) else f"{{{first}: ...}}"
    raise mistyped(f"{slot.key} is written {way}, not {shown(text)}.", slot.key)


def _modifier(slot: Slot, text: str) -> Json:
    found = _MODIFIER.fullmatch(text)
    if not found:
        message = f"A modifier is a stat, an amount and a source, as in damage+10:Psycho, not {shown(text)}."
        raise mistyped(message, slot.key)
    stat, amount, only, source = found.groups()
    value = amount.replace(" ", "").replace("−", "-")
    return {"stat": stat, "value": value, "only": only, "source": unquote(source.strip())}
