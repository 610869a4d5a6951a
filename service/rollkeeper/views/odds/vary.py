"""`PATH=a,b,c`: the same encounter file with one value changed at a time."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from rollkeeper.base import limits
from rollkeeper.base.documents import parse_document
from rollkeeper.base.model import Model
from rollkeeper.base.names import fold
from rollkeeper.base.paths import DEEPEST, steps_of, with_value
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal

_VARIATION = re.compile(r"((?:[^\[\]=]|\[[^\[\]]+\]){1,500})=(.*)", re.DOTALL)


class Varied(Model):
    """One value that was changed in the file."""

    path: str
    """Where."""
    value: str
    """To what: text as it is, and anything else as JSON."""


@dataclass(frozen=True)
class Variant:
    varied: tuple[Varied, ...]
    document: object


def variants(document: object, variations: Sequence[str]) -> list[Variant]:
    """Every combination of the values given. With no variations, the file as it is."""
    axes = [_read(variation) for variation in variations]
    paths = [path for path, _ in axes]
    if len({tuple(map(fold, steps_of(path))) for path in paths}) < len(paths):
        raise _invalid("A path is varied twice. Give all its values at once, as PATH=a,b,c.")
    if (size := prod(len(values) for _, values in axes)) > limits.SIMULATED_VARIANTS:
        message = f"That makes {size:,} variants, and the limit is {limits.SIMULATED_VARIANTS}. Vary less."
        raise Refusal(Code.LIMIT_EXCEEDED, message, "vary")
    found = []
    for values in product(*(values for _, values in axes)):
        changed = document
        for path, value in zip(paths, values, strict=True):
            changed = with_value(changed, path, value, "vary")
        varied = (Varied(path=path, value=_text(value)) for path, value in zip(paths, values, strict=True))
        found.append(Variant(tuple(varied), changed))
    return found


def _read(variation: str) -> tuple[str, list[object]]:
    found = _VARIATION.fullmatch(variation)
    if not found or not 0 < len(steps_of(found[1])) <= DEEPEST:
        raise _invalid(
            f"Cannot read {shown(variation)}. Write PATH=a,b,c, as in options.ranged=table,perMetre."
        )
    try:
        values = parse_document(f"[{found[2]}]")
    except Refusal:
        values = None
    if not values or not isinstance(values, list):
        raise _invalid(
            f"Cannot read the values in {shown(variation)}. "
            "Put commas between them, and quotes around any that holds a comma or a bracket."
        )
    return found[1].strip(), values


def _text(value: object) -> str:
    return (
        value if isinstance(value, str) else json.dumps(value, default=str, skipkeys=True, ensure_ascii=False)
    )


def _invalid(message: str) -> Refusal:
    return Refusal(Code.INVALID_INPUT, message, "vary")
