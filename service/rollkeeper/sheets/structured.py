"""A party in JSON or YAML: an encounter file, a list of sheets, sheets by name, or one sheet."""

import re
from collections.abc import Iterator
from typing import Any

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.names import fold
from rollkeeper.base.reading import shown
from rollkeeper.base.slots import Slot, Takes, squash
from rollkeeper.rules.commands.roster import too_many_combatants
from rollkeeper.sheets.dialect import system_of_export
from rollkeeper.sheets.draft import HP, MAX_HP, Draft
from rollkeeper.sheets.pairs import Pair
from rollkeeper.sheets.remarks import Remarks, doubt
from rollkeeper.sheets.vocabulary import Meaning, Role, Vocabulary, is_heading
from rollkeeper.sheets.wrappers import NAMES, are_objects, as_fields, key_word, one_value, only

_PARTIES = ("combatants", "party", "characters", "players", "members", "sheets", "actors", "npcs", "enemies")
_DEEPEST = 4


def read_document(document: object, words: Vocabulary, remarks: Remarks) -> Iterator[Draft]:
    for where, sheet, given in _sheets(document, "", words, remarks):
        if not isinstance(sheet, dict):
            raise doubt(where, f"A sheet should be an object, not {shown(sheet)}.")
        draft = Draft(words, remarks, where)
        if _is_export(sheet, words):
            words.dialect.read_export(sheet, draft)
        else:
            draft.exact = isinstance(sheet.get("sheet"), dict)
            if draft.exact and "effects" in sheet:
                draft.put(("effects",), sheet["effects"], where)
                sheet = {key: value for key, value in sheet.items() if key != "effects"}
            fill(draft, words.dialect.plain_sheet(sheet, draft), where)
        for key, value in given.items():
            draft.values.setdefault((key,), value)
        yield draft


def _is_export(document: Json, words: Vocabulary) -> bool:
    if words.dialect.is_export(document):
        return True
    if other := system_of_export(document):
        raise doubt("", f"This is an export that fits {other.name}, not {words.ruleset.name}.")
    return False


def _sheets(
    document: object, at: str, words: Vocabulary, remarks: Remarks
) -> Iterator[tuple[str, object, Json]]:
    """Each with its place, and with what that place says of it."""
    if isinstance(document, list):
        if len(document) > limits.COMBATANTS:
            raise too_many_combatants()
        yield from ((f"at {at}[{index}]", sheet, {}) for index, sheet in enumerate(document))
    elif not isinstance(document, dict) or _is_export(document, words):
        yield at, document, {}
    elif not at and any(key_word(key) in _PARTIES for key in _counted(document, remarks)):
        yield from _parties(document, words, remarks)
    elif all(
        isinstance(sheet, dict) and not _is_field(name, words)
        for name, sheet in _counted(document, remarks).items()
    ):
        yield from ((f"at {shown(name)}", sheet, {"name": name}) for name, sheet in document.items())
    else:
        yield at and f"at {at}", document, {}


def _parties(document: Json, words: Vocabulary, remarks: Remarks) -> Iterator[tuple[str, object, Json]]:
    for key, value in document.items():
        word = key_word(key)
        if word in _PARTIES and isinstance(value, list | dict):
            npc = {"npc": True} if word in ("npcs", "enemies") else {}
            yield from ((at, sheet, npc | given) for at, sheet, given in _sheets(value, word, words, remarks))
        elif word == "ruleset":
            if not isinstance(value, str) or fold(value[:80]).partition("/")[0] != words.ruleset.name:
                raise doubt("", f"This file is for the ruleset {shown(value)}, not {words.ruleset.name}.")
        elif word != "title" and value:
            remarks.warn("", f"{shown(key)} was left out: only combatants are imported.")


def _counted(fields: Json, remarks: Remarks) -> Json:
    remarks.count(len(fields))
    return fields


def _is_field(key: object, words: Vocabulary) -> bool:
    return is_heading(str(key)) or words.meaning(str(key)) is not None


def _unwrapped(value: Any, meaning: Meaning | None, holds_fields: bool, where: str, draft: Draft) -> Any:
    if holds_fields:
        return as_fields(value, where, draft.remarks) if are_objects(value) else value
    if meaning and meaning.role is Role.HEALTH:
        return only(value)
    return (
        one_value(value, meaning.slot, where, draft.remarks) if meaning and not meaning.slot.many else value
    )


def fill(draft: Draft, fields: Json, at: str, depth: int = 0) -> None:
    for key, value in _counted(fields, draft.remarks).items():
        meaning = draft.words.meaning(str(key))
        step = key if isinstance(key, str) and key.isidentifier() and len(key) < 60 else shown(key)
        where = f"{at}.{step}" if at else f"at {step}"
        if value is None:
            continue
        holds_fields = is_heading(str(key)) or (meaning and meaning.slot.model and not meaning.slot.many)
        value = _unwrapped(value, meaning, bool(holds_fields), where, draft)
        if isinstance(value, dict) and (own := draft.words.sheet.get(key_word(key))) and own.deep:
            draft.put(("sheet", own.key), _respelt(value, own, where, draft), where)
        elif isinstance(value, dict) and holds_fields and depth < _DEEPEST:
            fill(draft, value, where, depth + 1)
        elif _take_own_form(draft, key, value, where):
            continue
        elif meaning is None:
            draft.remarks.unread(at, key)
        elif meaning.slot.many and isinstance(value, list | dict):
            _list(draft, meaning, value, where, key_word(key))
        elif meaning.role is Role.HEALTH and isinstance(value, dict):
            fill(
                draft,
                {f"{'current' if k == 'value' else k} hp": v for k, v in value.items()},
                where,
                _DEEPEST,
            )
        elif isinstance(value, list) and meaning.slot.model:
            draft.take(Pair(meaning, key, ",".join(_text(part, where) for part in value[:20])), where)
        elif draft.exact and meaning.slot.takes is Takes.NAME:
            draft.put(meaning.path, value, where)
        elif (
            draft.exact
            and key == HP[-1]
            and isinstance(value, int)
            and not draft.words.sheet[squash(MAX_HP[-1])].required
        ):
            draft.put(HP, value, where)
        else:
            draft.take(Pair(meaning, key, _text(value, where)), where)


def _take_own_form(draft: Draft, key: object, value: object, where: str) -> bool:
    plain = isinstance(value, str) and len(value) <= limits.LABEL and not draft.exact
    split = draft.words.dialect.split(f"{key}: {value}", draft.words) if plain else None
    if not split or split.head:
        return False
    for pair in split.pairs:
        draft.take(pair, where)
    for text in split.unread:
        draft.remarks.unread(where, text)
    return True


def _text(value: object, where: str) -> str:
    if isinstance(value, list | dict):
        raise doubt(where, f"This should be one value, not {shown(value)}.")
    return value if isinstance(value, str) else shown(value)


def _list(draft: Draft, meaning: Meaning, value: list[Any] | Json, where: str, label: str) -> None:
    slot = meaning.slot
    perks = draft.words.sheet.get("perks") if meaning.path == ("sheet", "modifiers") else None
    if len(value) > limits.LIST_ITEMS:
        raise doubt(where, f"This is over the limit of {limits.LIST_ITEMS} items.")
    if isinstance(value, dict):
        one = any(key_word(key) in slot.inner or (perks and key_word(key) == "name") for key in value)
        value = [value] if one else [_by_name(name, piece, where) for name, piece in value.items()]
    for index, item in enumerate(value):
        at = f"{where}[{index}]"
        item = _named(only(item), slot) if slot.model else one_value(item, slot, at, draft.remarks)
        if (
            isinstance(item, dict)
            and slot.model
            and len(item) == 1
            and key_word(next(iter(item))) not in slot.inner
            and not (perks and key_word(next(iter(item))) == "name")
        ):
            item = _by_name(*next(iter(item.items())), at)
        if perks and _is_perk(item, draft.exact and label == "perks"):
            draft.extend(perks.key, [_respelt(item, perks, at, draft)])
        elif isinstance(item, dict) and slot.model and meaning.role is Role.FIELD:
            draft.extend(slot.key, [_respelt(item, slot, at, draft)])
        elif item is not None:
            draft.take(Pair(meaning, slot.key, _text(item, at)), at)


def _named(item: object, slot: Slot) -> object:
    """A builder may know a perk or a piece of gear by its id alone."""
    if not isinstance(item, dict) or not slot.inner.keys() & {"name", "source"}:
        return item
    keys = {key_word(key): key for key, value in item.items() if isinstance(value, str)}
    naming = next((keys[word] for word in NAMES if word in keys), None)
    return (
        item if "stat" in keys else {"name" if key == naming else key: value for key, value in item.items()}
    )


def _is_perk(item: object, exact: bool) -> bool:
    """Whether it is in a perk's own form, and neither a modifier nor text to be read."""
    if isinstance(item, dict):
        keys = set(map(key_word, item))
        return "name" in keys and "stat" not in keys
    return exact and isinstance(item, str) and not re.search(r"[(:,]|[-+]\d", item)


def _by_name(name: object, piece: object, where: str) -> object:
    return {"name": name} | piece if isinstance(piece, dict) else f"{name}: {_text(piece, where)}"


def _respelt(value: Any, slot: Slot, where: str, draft: Draft) -> Any:
    """With the model's own keys and choices. The model then judges it."""
    remarks, spellings = draft.remarks, draft.words.spellings
    remarks.count()
    if isinstance(value, list) and slot.many and len(value) <= limits.LIST_ITEMS:
        return [item if isinstance(item, list) else _respelt(item, slot, where, draft) for item in value]
    value = value if slot.model else one_value(value, slot, where, remarks)
    if isinstance(value, str) and slot.choices:
        return slot.choose(value[:60]) or value
    if not isinstance(value, dict) or not slot.model:
        return value
    known = {
        squash(word): inner for inner in reversed(list(slot.inner.values())) for word in spellings(inner.key)
    }
    fields: Json = {}
    for key, given in _counted(value, remarks).items():
        inner = slot.inner.get(key_word(key)) or known.get(key_word(key))
        if inner and inner.key in fields:
            raise doubt(where, f"{inner.key} is given twice. Keep one.")
        if inner and given is not None:
            fields[inner.key] = _respelt(given, inner, where, draft)
        elif all(known.takes is Takes.FLAG for known in slot.inner.values()) or (
            not slot.many and draft.words.entry("qualities", str(key))
        ):
            # A set of flags may be open to others, which its model knows.
            fields[key] = given
        elif given is not None:
            remarks.unread(where, key)
    return fields
