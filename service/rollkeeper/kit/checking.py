"""Mistakes in a system that would show late or not at all, refused as it loads."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum
from types import NoneType
from typing import get_args, get_origin

from pydantic import BaseModel

from rollkeeper.rules.engine.catalogue import SHARED_EVENTS
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.state.game import Combatant
from rollkeeper.views.offers import party, shared
from rollkeeper.views.offers.hints import Offer


def mistakes(ruleset: Ruleset, offers: Mapping[type[Command], Offer]) -> Iterator[str]:
    if ruleset.combatant.max_hp is Combatant.max_hp:
        yield f"{ruleset.combatant.__name__} needs a `max_hp` property."
    for command in ruleset.commands:
        if not hasattr(command, "key") or command.key in (*shared.COMMANDS, *party.COMMANDS):
            yield f"{command.__name__} needs a `key` that none of the engine's commands has."
    for command, offer in offers.items():
        for key in offer.asks.keys() - {field.alias for field in command.model_fields.values()}:
            yield f"The offer of {command.__name__} asks for `{key}`, which is none of its fields."
    taken = {event.model_fields["type"].default for event in SHARED_EVENTS}
    for event in ruleset.events:
        if event.model_fields["type"].is_required() or event.model_fields["type"].default in taken:
            yield f"{event.__name__} needs a `type` that no other event has, the engine's included."
        taken.add(event.model_fields["type"].default)
    for model in (ruleset.combatant, *ruleset.commands, *ruleset.events):
        yield from _unfit_fields(model, set())


def _unfit_fields(model: type[BaseModel], seen: set[type]) -> Iterator[str]:
    seen.add(model)
    for key, field in model.model_fields.items():
        at = f"{model.__name__}.{key}"
        if issubclass(model, Event) and field.is_required() and NoneType in get_args(field.annotation):
            yield f"{at} needs `= None`, since a ledger leaves nulls out."
        for kind in _types_in(field.annotation):
            if kind in (float, dict, set, bytes):
                yield f"{at} cannot hold a {kind.__name__}. Use whole numbers, text, flags, enums and tuples."
            elif issubclass(kind, Enum) and not all(re.fullmatch(r"[A-Za-z]\w*", str(v.value)) for v in kind):
                yield f"The values of {kind.__name__} must be single words, such as nightOwl."
            elif (
                issubclass(kind, BaseModel)
                and kind not in seen
                and not kind.__module__.startswith("rollkeeper.")
            ):
                yield from _unfit_fields(kind, seen)


def _types_in(annotation: object) -> Iterator[type]:
    if isinstance(kind := get_origin(annotation) or annotation, type):
        yield kind
    for argument in get_args(annotation):
        yield from _types_in(argument)
