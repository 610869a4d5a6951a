"""Strawberry types from pydantic models, so that each type is declared once.

An output type reads a model's attributes as they are. An input type hands over plain JSON, which is then read
by the same code, and refused in the same words, as JSON that came over REST.
"""

import json
from collections.abc import Callable, Mapping
from datetime import datetime
from enum import Enum
from functools import cache
from typing import Any, Literal, get_args, get_origin

import strawberry
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from rollkeeper.api.graphql import scalars
from rollkeeper.api.naming import description_of, input_name_of, name_of, prefix_of
from rollkeeper.base.model import GLOBAL_ID, MOMENT, WIDE, Json
from rollkeeper.base.reading import models_in
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.secrecy.views import CombatantView, StateView
from rollkeeper.rules.state.game import Sheet
from rollkeeper.views import display
from rollkeeper.views.words.events import sentence_of, text_of

_INTERFACES: tuple[type[BaseModel], ...] = (Event, CombatantView, StateView)
_MARKED = {WIDE: scalars.BigInt, MOMENT: scalars.DateTime, GLOBAL_ID: strawberry.ID}

# Worked out only when they are asked for.
_DISPLAYED: Mapping[type[BaseModel], tuple[tuple[str, Callable[[Any], object], Any, str], ...]] = {
    Event: (
        ("text", text_of, str, "The event in words, as one line of plain text."),
        ("headline", lambda e: sentence_of(e).headline, str, "How `text` begins: all but the working."),
        ("routine", lambda e: sentence_of(e).routine, bool, "Whether it is bookkeeping, to leave untold."),
    ),
    CombatantView: (
        (
            "meters",
            display.meters_of,
            tuple[display.Meter, ...],
            "Its numbers that change in play, HP first.",
        ),
        ("conditions", display.conditions_of, tuple[display.Condition, ...], "What is so of it for now."),
        ("place", display.place_of, display.Place | None, "Where it is, if its system has places."),
        ("sections", display.sections_of, tuple[display.Section, ...], "Its sheet, unless that is hidden."),
    ),
    StateView: (
        ("meters", display.meters_of, tuple[display.Meter, ...], "The numbers that the table shares."),
        (
            "conditions",
            display.conditions_of,
            tuple[display.Condition, ...],
            "What is so of the whole fight.",
        ),
        ("dice", display.dice_of, tuple[display.DieView, ...], "The roll that awaits an answer, if any."),
    ),
}

# GraphQL has no empty input, and `skip: {}` should read as it does in JSON.
_PLACEHOLDER = "_"

_type_name = cache(name_of)


@cache
def enum_type(declared: type[Enum]) -> Any:
    """Its values are spelt as in JSON, so that the same shapes go through every door."""
    return strawberry.enum(
        declared, name=name_of(declared), description=description_of(declared), graphql_name_from="value"
    )


def output_fields(model: type[BaseModel]) -> dict[str, Any]:
    return {
        name: strawberry.field(
            name=_output_name(name, field),
            description=_field_description(model, name),
            graphql_type=_type_of(field.annotation, field.metadata, output_type),
        )
        for name, field in model.model_fields.items()
    }


@cache
def output_type(model: type[BaseModel]) -> Any:
    fields = output_fields(model)
    for name, describe, kind, about in _DISPLAYED.get(model, ()):
        shape = _type_of(kind, (), output_type)
        fields[name] = strawberry.field(_of_root(describe), description=about, graphql_type=shape)
    if model in _INTERFACES:
        fields["resolve_type"] = classmethod(lambda _, value, *__: _type_name(value.__class__))
        return strawberry.interface(type(name_of(model), (), fields), description=description_of(model))
    interfaces = tuple(output_type(base) for base in _INTERFACES if issubclass(model, base))
    return strawberry.type(type(name_of(model), interfaces, fields), description=description_of(model))


def _of_root(describe: Callable[[Any], object]) -> Callable[[Any], Any]:
    def resolve(root: Any) -> Any:
        return describe(root)

    return resolve


def _output_name(name: str, field: FieldInfo) -> str:
    """Sheets differ by system, so each has a name of its own, and no selection of several needs an alias."""
    for inner in models_in(field.annotation):
        if issubclass(inner, Sheet):
            return f"{prefix_of(inner).lower()}Sheet"
    return field.alias or name


@cache
def input_type(model: type[BaseModel]) -> Any:
    return input_object(input_name_of(model), description_of(model), input_fields(model))


def input_fields(model: type[BaseModel]) -> dict[str, tuple[Any, str]]:
    """Each field's GraphQL name, with its type and description."""
    fields = {}
    for name, field in model.model_fields.items():
        kind, description = (
            _type_of(field.annotation, field.metadata, input_type),
            _field_description(model, name),
        )
        if isinstance(field.default, int | str):
            description += f" Default: `{json.dumps(field.default)}`."
        fields[field.alias or name] = (kind if field.is_required() else kind | None, description)
    return fields or {_PLACEHOLDER: (bool | None, "Unused: send `{}`.")}


def input_object(
    name: str, description: str, fields: Mapping[str, tuple[Any, str]], one_of: bool = False
) -> Any:
    """An input type whose value reaches its resolver as JSON."""
    namespace = {
        f"field_{number}": strawberry.field(name=field, description=about, graphql_type=kind)
        for number, (field, (kind, about)) in enumerate(fields.items())
    }
    declared: Any = strawberry.input(type(name, (), namespace), description=description, one_of=one_of)
    declared.__strawberry_definition__.from_input = lambda _, value, __: _plain(value)
    return declared


def _plain(value: Mapping[str, Any]) -> Json:
    """GraphQL clients send null for what they leave out."""
    return {
        key: _plain_value(inner) for key, inner in value.items() if inner is not None and key != _PLACEHOLDER
    }


def _plain_value(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain_value(inner) for inner in value]
    return _plain(value) if isinstance(value, dict) else value.value if isinstance(value, Enum) else value


def _field_description(model: type[BaseModel], name: str) -> str:
    """Its own, or else that of the field which it narrows."""
    fields = (base.model_fields.get(name) for base in model.__mro__ if issubclass(base, BaseModel))
    return " ".join(next((f.description for f in fields if f and f.description), "").split())


def _type_of(annotation: Any, marks: Any, derive: Any) -> Any:
    arguments = get_args(annotation)
    if hasattr(annotation, "__metadata__"):
        return _type_of(arguments[0], annotation.__metadata__, derive)
    if type(None) in arguments:
        (only,) = (argument for argument in arguments if argument is not type(None))
        return _type_of(only, marks, derive) | None
    if get_origin(annotation) is tuple:
        return list[_type_of(arguments[0], (), derive)]  # type: ignore[misc]
    if get_origin(annotation) is Literal:
        return type(arguments[0])
    if annotation is datetime:
        return scalars.DateTime
    if issubclass(annotation, BaseModel):
        return derive(annotation)
    if issubclass(annotation, Enum):
        return enum_type(annotation)
    return next((_MARKED[mark] for mark in marks if isinstance(mark, str) and mark in _MARKED), annotation)
