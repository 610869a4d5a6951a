"""One field of a command, as its model and any hint describe it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from rollkeeper.base.model import NO_COMBATANT
from rollkeeper.base.slots import Slot, Takes, slots, unwrapped
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.lines.grammar import is_point
from rollkeeper.views.display import label_of
from rollkeeper.views.offers.hints import Ask, Candidate, Scene
from rollkeeper.views.offers.schemas import NAMES, schema_of
from rollkeeper.views.offers.shapes import Option, ParameterKind

# It stands for text while a command is tried, and is nobody's name.
_ANY_TEXT = "(to be asked)"

_LARGEST_INT = 2**31 - 1

_KINDS = {
    Takes.FLAG: ParameterKind.FLAG,
    Takes.NUMBER: ParameterKind.NUMBER,
    Takes.CHOICE: ParameterKind.CHOICE,
    Takes.OBJECT: ParameterKind.OBJECT,
}
NUMBERS = (ParameterKind.NUMBER, ParameterKind.ZONE, ParameterKind.ENTRY)
WRITTEN = (ParameterKind.TEXT, ParameterKind.OBJECT)


@dataclass(frozen=True)
class Declared:
    """What a field's model says of it."""

    slot: Slot
    help: str
    default: Any
    names_a_combatant: bool
    lowest: int
    highest: int
    most_items: int | None
    most_characters: int | None


@cache
def declared(ruleset: Ruleset, command: type[Command]) -> dict[str, Declared]:
    """The fields that this version has, by key."""
    infos = {info.alias or name: info for name, info in command.model_fields.items()}
    found = {}
    for slot in slots(command, ruleset.has).values():
        info = infos[slot.key]
        notes = list(unwrapped(info.rebuild_annotation()))
        of_the_list = notes.index(tuple) if slot.many else 0
        found[slot.key] = Declared(
            slot=slot,
            help=" ".join((info.description or "").split()),
            default=info.default if isinstance(info.default, int | str) else None,
            names_a_combatant=slot.takes is Takes.NAME and NO_COMBATANT not in notes,
            lowest=_limit(notes, "ge") or 0,
            highest=_limit(notes, "le") or _LARGEST_INT,
            most_items=_limit(notes[:of_the_list], "max_length"),
            most_characters=_limit(notes[of_the_list:], "max_length"),
        )
    return found


def _limit(notes: list[Any], name: str) -> int | None:
    return next((value for note in notes if (value := getattr(note, name, None)) is not None), None)


@dataclass(frozen=True)
class Field:
    ruleset: Ruleset
    declared: Declared
    ask: Ask
    required: bool

    @cached_property
    def key(self) -> str:
        return self.declared.slot.key

    @cached_property
    def main(self) -> bool:
        return self.required or self.ask.main

    @cached_property
    def many(self) -> bool:
        """A list that is asked for as an object is given whole."""
        return self.declared.slot.many and self.ask.kind is not ParameterKind.OBJECT

    @cached_property
    def kind(self) -> ParameterKind:
        slot = self.declared.slot
        if self.ask.kind:
            return self.ask.kind
        if is_point(slot):
            return ParameterKind.POINT
        if slot.takes in _KINDS:
            return _KINDS[slot.takes]
        if self.declared.names_a_combatant:
            return ParameterKind.COMBATANT
        return ParameterKind.CHOICE if self.ask.among else ParameterKind.TEXT

    @cached_property
    def ranges(self) -> bool:
        """Whether it takes any number between two bounds, rather than one of a list."""
        return self.kind in NUMBERS and (self.ask.among is None or self.ask.between is not None)

    def between(self, scene: Scene) -> tuple[int, int]:
        low, high = self.declared.lowest, self.declared.highest
        near, far = self.ask.between(scene) if self.ask.between else (low, high)
        return max(low, near), min(high, far)

    def candidates(self, scene: Scene) -> Iterator[Candidate]:
        """What might be offered, the default first."""
        default = self.declared.default
        if self.ask.among:
            values = list(self.ask.among(scene))
        elif self.kind is ParameterKind.COMBATANT:
            values = [combatant.name for combatant in scene.game.combatants]
        elif self.kind is ParameterKind.FLAG:
            values = [bool(default), not default]
        elif self.ranges:
            low, high = self.between(scene)
            # Where 0 is refused, 1 is a safer number to begin with than the highest.
            values = [low, min(low + 1, high), high] if default is None else [default]
        else:
            values = sorted(self.declared.slot.choices, key=lambda choice: choice != default)
        return (value if isinstance(value, Candidate) else Candidate(value) for value in values)

    def tries(self, scene: Scene) -> list[Any]:
        """The values with which to try a command, until the field is given one."""
        if self.ask.sample:
            return [self.sent(self.ask.sample(scene))]
        if self.kind is ParameterKind.TEXT and not self.ask.among:
            return [self.sent(_ANY_TEXT)]
        return [self.sent(candidate.value) for candidate in self.candidates(scene)]

    def ready_made(self, scene: Scene) -> list[Any]:
        """The values that may be sent unasked. Text or a number has none, unless a hint suggests some."""
        must_ask = self.kind in WRITTEN or (self.ranges and self.declared.default is None)
        return [] if must_ask and not (self.ask.among or self.ask.sample) else self.tries(scene)

    def sent(self, value: object) -> object:
        return [value] if self.many else value

    def text(self, value: Any) -> str:
        """A value as a line has it, before any quotes."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if self.kind is ParameterKind.POINT and isinstance(value, dict):
            return ",".join(map(str, value.values()))
        return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else str(value)

    def option(self, candidate: Candidate) -> Option:
        text = self.text(candidate.value)
        coded = self.declared.slot.takes in (Takes.CHOICE, Takes.FLAG)
        label = candidate.label or (label_of(text) if coded else text)
        return Option(value=text, label=label, face=candidate.face, sides=candidate.sides)

    @property
    def schema(self) -> str | None:
        if self.kind is not ParameterKind.OBJECT:
            return None
        model = self.declared.slot.model
        return schema_of(self.ruleset, model) if model else NAMES
