"""Turning what someone sent into a model, or into a refusal that says what to mend."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from rollkeeper.base import limits
from rollkeeper.base.names import hint
from rollkeeper.base.refusal import Code, Refusal

M = TypeVar("M", bound=BaseModel)

_SHOWN = 5
_OVER_A_LIMIT = {"too_long", "string_too_long"}


def read(model: type[M], data: object, at: str = "", context: Mapping[str, Any] | None = None) -> M:
    """`at` is where `data` lies in what was sent, such as `combatants[1]`."""
    try:
        return model.model_validate(data, context=context)
    except ValidationError as invalid:
        # A misspelt field is also a missing one, and the misspelling is the more useful news.
        errors = sorted(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
    faults = [_fault(model, at, error) for error in errors[: limits.FAULTS_LISTED]]
    problems = [fault.message for fault in faults[:_SHOWN]]
    if len(errors) > _SHOWN:
        problems.append(f"There are {len(errors) - _SHOWN} more problems.")
    raise Refusal(faults[0].code, " ".join(problems), faults[0].field, others=faults[1:])


class Faults:
    """Gathers the refusals of parts that are read one by one, and on leaving raises them as one."""

    def __init__(self) -> None:
        self._found: list[Refusal] = []

    def __enter__(self) -> "Faults":
        return self

    @contextmanager
    def part(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._found += (refusal, *refusal.others)
            if len(self._found) >= limits.FAULTS_LISTED:
                raise self._as_one() from None

    def __exit__(self, raised: object, *_: object) -> None:
        if self._found and not raised:
            raise self._as_one()

    def _as_one(self) -> Refusal:
        first, *others = self._found[: limits.FAULTS_LISTED]
        return Refusal(first.code, first.message, first.field, others=others)


def shown(value: object) -> str:
    """A value that someone sent, cut short and made safe to quote in a message."""
    if isinstance(value, dict | list | tuple):
        return "an object" if isinstance(value, dict) else "a list"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int) and value.bit_length() > 100:
        return "a huge number"
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def _fault(model: type[BaseModel], at: str, error: ErrorDetails) -> Refusal:
    code = Code.LIMIT_EXCEEDED if error["type"] in _OVER_A_LIMIT else Code.INVALID_INPUT
    path = _path(at, error)
    return Refusal(code, f"{path or 'The input'} {_complaint(model, error)}", path or None)


def _path(at: str, error: ErrorDetails) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{_printable(step)}" for step in error["loc"])
    return (at + "".join(steps)).removeprefix(".")


def _printable(key: str) -> str:
    return key if key.isprintable() and len(key) <= 60 else shown(key)


def _complaint(model: type[BaseModel], error: ErrorDetails) -> str:
    facts = error.get("ctx", {})
    match error["type"]:
        case "missing":
            return "is required."
        case "extra_forbidden":
            *parents, key = error["loc"]
            return f"is not a known field. {hint(str(key), _fields_at(model, parents))}"
        case "string_pattern_mismatch" if facts["pattern"].startswith("^[^"):
            return "holds a line break or a control character. Remove it."
        case "string_too_short" if facts["min_length"] == 1:
            return "is empty."
        case "string_too_long":
            return f"is over the limit of {facts['max_length']:,} characters."
        case "too_long":
            return f"is over the limit of {facts['max_length']:,} items."
        case "model_type" | "dict_type":
            return f"should be an object, not {shown(error['input'])}."
        case "tuple_type" | "list_type":
            return f"should be a list, not {shown(error['input'])}."
        case "int_parsing" | "int_type" | "int_from_float":
            return f"should be a whole number, not {shown(error['input'])}."
        case "value_error":
            complaint = str(facts["error"])
            return complaint if complaint.endswith((".", "?")) else f"{complaint}."
        case _:
            wanted = error["msg"].removeprefix("Input ").removeprefix("String ").removeprefix("Tuple ")
            return f"{wanted}, not {shown(error['input'])}."


def _fields_at(model: type[BaseModel], path: list[int | str]) -> list[str]:
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    keys: list[int | str] = [step for step in path if isinstance(step, str)]
    if not keys:
        return list(fields)
    inner = next(models_in(fields[str(keys[0])].annotation), None) if keys[0] in fields else None
    return _fields_at(inner, keys[1:]) if inner else []


def models_in(annotation: object) -> Iterator[type[BaseModel]]:
    """The models that a field's type mentions."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from models_in(argument)
