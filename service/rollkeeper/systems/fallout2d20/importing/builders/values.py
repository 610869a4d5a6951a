"""Lists and names, in the several shapes that builders give them."""

from typing import Any

from rollkeeper.base.model import Json
from rollkeeper.base.slots import squash
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.wrappers import are_objects, as_fields, only
from rollkeeper.systems.fallout2d20.importing.foundry.export import dig, one_line


def listed(value: object, draft: Draft) -> list[Any]:
    values = value if isinstance(value, list) else [value] if value else []
    draft.remarks.count(len(values))
    return values


def by_name(value: object, draft: Draft) -> Json:
    if isinstance(value, dict):
        draft.remarks.count(len(value))
        # It was a list of one, such as a single skill.
        if name_of(value) and any(type(value.get(key)) is int for key in ("value", "rank")):
            return {name_of(value): value}
        return {name: only(each) for name, each in value.items()}
    if are_objects(value) and not all(map(name_of, value)):
        return by_name(as_fields(value, draft.where, draft.remarks), draft)
    return {name_of(each): each for each in listed(value, draft)}


def name_of(thing: object) -> str:
    paths = ("name", "item.name", "perkId", "quality", "skill", "label", "id", "key", "ref.id")
    thing = only(thing)
    return one_line(thing) or next(filter(None, (one_line(dig(thing, path)) for path in paths)), "")


def key_of(word: object) -> str:
    return squash(name_of(word))
