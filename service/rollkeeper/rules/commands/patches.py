"""Partial versions of a model, in which the GM gives only what is to change."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, get_args, get_origin

from pydantic import Field, create_model

from rollkeeper.base.documents import parse_document
from rollkeeper.base.model import SHORT_LIST, Json, Label, Model, Text
from rollkeeper.base.paths import DEEPEST, name_in, steps_of, with_value
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.switches import ADDED, needs


class Change(Model):
    """One value that the GM changed."""

    field: Text
    """Its path, such as `hp` or `sheet.weapons[0].wpn`."""
    before: Text
    """What it was, as JSON."""
    after: Text
    """What it is now, as JSON."""
    part_of: Annotated[Text | None, needs("party"), ADDED] = None
    """The name of the weapon, item or perk whose value it is."""


class Setting(Model):
    """One value of a sheet, by its path."""

    path: Label
    """Where, such as `sheet.weapons.Pistol.wpn`. A list's item goes by its name, or its place from 0."""
    value: Label
    """What it is to be, as a file would give it."""


Settings = Annotated[tuple[Setting, ...], SHORT_LIST, needs("party"), ADDED]


@cache
def patch_of(model: type[Model], without: tuple[str, ...] = ()) -> type[Model]:
    """A model with every field of `model` optional. Objects merge, and a list replaces the old one whole."""
    fields: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        if name not in without:
            inner = _object_in(field.annotation)
            kind: Any = patch_of(inner) if inner else field.annotation
            # Its checks go with it, the one that keeps it out of an older version included.
            kind = Annotated[kind, *field.metadata] if field.metadata else kind
            fields[name] = (kind | None, Field(None, alias=field.alias, description=field.description))
    return create_model(
        f"{model.__name__}Patch",
        __base__=Model,
        __module__=model.__module__,
        __doc__=f"Only the values to change; a list replaces the old one whole. {model.__doc__}",
        **fields,
    )


def _object_in(annotation: Any) -> type[Model] | None:
    choices = () if get_origin(annotation) is tuple else get_args(annotation) or (annotation,)
    return next((c for c in choices if isinstance(c, type) and issubclass(c, Model)), None)


def merged(old: Json, patch: Json) -> Json:
    return old | {
        key: merged(old[key], new) if isinstance(new, dict) and isinstance(old.get(key), dict) else new
        for key, new in patch.items()
    }


def with_setting(sheet: object, setting: Setting) -> object:
    steps, value = steps_of(setting.path), parse_document(setting.value)
    if steps[:1] != ["sheet"] or not 1 < len(steps) <= DEEPEST or steps[1] == "hp":
        message = f"{shown(setting.path)} is no path into a sheet, such as sheet.weapons.Pistol.name."
        raise Refusal(Code.INVALID_INPUT, message, "set")
    # A perk's name is looked up when a command is read, and this value is read only now.
    whole = any(isinstance(part, dict) for part in (value if isinstance(value, list) else [value]))
    if whole or "perks" in steps[-2:]:
        message = "A path changes one plain value. Add a perk with `learn`, and a thing with `grant`."
        raise Refusal(Code.INVALID_INPUT, message, "set")
    changed: Any = with_value({"sheet": sheet}, setting.path, value, "set")
    return changed["sheet"]


def changes(before: object, after: object, path: str = "", by_name: bool = False) -> Iterator[Change]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in sorted(before | after):
            yield from changes(before.get(key), after.get(key), f"{path}.{key}".removeprefix("."), by_name)
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for index, (old, new) in enumerate(zip(before, after, strict=True)):
            name = name_in(old) if by_name else None
            for change in changes(old, new, f"{path}[{index}]", by_name):
                yield change.but(part_of=change.part_of or name)
    else:
        yield Change(field=path, before=_text(before), after=_text(after))


def _text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)
