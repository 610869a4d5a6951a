"""What each model is called in the published contract, the same in GraphQL and in JSON Schema."""

from rollkeeper.base.refusal import Code
from rollkeeper.ledger.report import Problem
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.registry import system_of

_RENAMED: dict[type, str] = {Code: "ErrorCode", Problem: "LedgerProblem"}

_named: dict[str, type] = {}


def prefix_of(declared: type) -> str:
    return system.prefix if (system := system_of(declared)) else ""


def name_of(declared: type) -> str:
    return _claim(_RENAMED.get(declared) or prefix_of(declared) + _stem(declared), declared)


def input_name_of(declared: type) -> str:
    """A command's is made from its key, which is all that a client knows of it."""
    stem = capitalised(declared.key) if issubclass(declared, Command) else _stem(declared)
    return _claim(f"{prefix_of(declared)}{stem}Input", declared)


def capitalised(name: str) -> str:
    return name[0].upper() + name[1:]


def description_of(declared: type) -> str:
    return " ".join((declared.__doc__ or "").split())


def _stem(declared: type) -> str:
    return declared.__name__.removesuffix("View")


def _claim(name: str, declared: type) -> str:
    """Strawberry would publish one of two types with the same name, and silently lose the other."""
    if (holder := _named.setdefault(name, declared)) is not declared:
        raise TypeError(f"{holder} and {declared} would both be published as {name}. Rename one.")
    return name
