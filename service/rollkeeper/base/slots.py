"""A model's fields as someone typing meets them: what each is called, and what it takes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from rollkeeper.base import limits
from rollkeeper.base.model import Model
from rollkeeper.base.names import fold

# Whether a version has a switch.
Has = Callable[[str], bool]


class Takes(Enum):
    FLAG = auto()
    NUMBER = auto()
    CHOICE = auto()
    NAME = auto()
    PROSE = auto()
    OBJECT = auto()


@dataclass(frozen=True)
class Slot:
    key: str
    takes: Takes
    required: bool
    many: bool
    # Whether a number may be below zero.
    signed: bool
    choices: tuple[str, ...]
    model: type[Model] | None
    has: Has | None = None

    @property
    def inner(self) -> Mapping[str, "Slot"]:
        return slots(self.model, self.has) if self.model else {}

    @property
    def deep(self) -> bool:
        """Whether it is an object that holds a list of objects, which no one label can lead to."""
        return not self.many and any(slot.many and slot.model for slot in self.inner.values())

    def choose(self, typed: str) -> str | None:
        wanted = squash(typed)
        return next((choice for choice in self.choices if squash(choice) == wanted), None)


def squash(word: str) -> str:
    """The form in which `endTurn`, `end-turn` and `End Turn` are one word."""
    return "".join(filter(str.isalnum, fold(word)))


@cache
def slots(model: type[Model], has: Has | None = None) -> Mapping[str, Slot]:
    """By squashed key, in the order of declaration. With `has`, only those of that version, at any depth."""
    found = (
        _slot(field.alias or name, field, has)
        for name, field in model.model_fields.items()
        if not has or all(has(note.switch) for note in field.metadata if hasattr(note, "switch"))
    )
    return {squash(slot.key): slot for slot in found}


def _slot(key: str, field: FieldInfo, has: Has | None) -> Slot:
    *notes, kind = unwrapped(field.rebuild_annotation())
    choices: tuple[str, ...] = ()
    model = None
    if get_origin(kind) is Literal:
        takes, choices = Takes.CHOICE, tuple(map(str, get_args(kind)))
    elif issubclass(kind, Enum):
        added = (pair for note in notes for pair in getattr(note, "choices", ()))
        lacking = {choice for choice, switch in added if has and not has(switch)}
        takes, choices = Takes.CHOICE, tuple(member.value for member in kind if member not in lacking)
    elif issubclass(kind, Model):
        takes, model = Takes.OBJECT, kind
    elif issubclass(kind, int):
        takes = Takes.FLAG if kind is bool else Takes.NUMBER
    else:
        long = any((getattr(note, "max_length", 0) or 0) >= limits.LABEL for note in notes)
        takes = Takes.PROSE if long else Takes.NAME
    signed = all(getattr(note, "ge", -1) < 0 for note in notes)
    return Slot(key, takes, field.is_required(), tuple in notes, signed, choices, model, has)


def unwrapped(annotation: Any) -> Iterator[Any]:
    """The constraints on a type, `tuple` if it is a list, and last the type at its heart."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        for note in arguments[1:]:
            yield from note.metadata if isinstance(note, FieldInfo) else (note,)
    elif origin is tuple:
        yield tuple
    elif origin not in (Union, UnionType):
        yield annotation
        return
    yield from unwrapped(next(argument for argument in arguments if argument is not NoneType))
