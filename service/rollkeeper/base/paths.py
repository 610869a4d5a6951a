"""One value of a document, by its path: `sheet.weapons.Pistol.wpn`, or `weapons[0].wpn`."""

import re

from rollkeeper.base.names import fold, hint
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal

DEEPEST = 20

_STEP = r"\[([^\[\]]+)\]|([^.\[\]=]+)"


def steps_of(path: str) -> list[str]:
    return [step for inner, bare in re.findall(_STEP, path) if (step := (inner or bare).strip())]


def with_value(document: object, path: str, value: object, field: str) -> object:
    """A copy along the path alone, because a YAML alias may share the rest. A refusal blames `field`."""

    def inside(node: object, steps: list[str]) -> object:
        if not steps:
            return value
        step, *rest = steps
        if isinstance(node, list):
            index = _index(node, step, path, field)
            return [*node[:index], inside(node[index], rest), *node[index + 1 :]]
        # A value that has a default may be left out. A misspelt one is refused when the document is read.
        node = {} if node is None else node
        if not isinstance(node, dict):
            message = f"In {shown(path)}, {shown(step)} is sought inside {shown(node)}. End the path sooner."
            raise Refusal(Code.INVALID_INPUT, message, field)
        return node | {step: inside(node.get(step), rest)}

    return inside(document, steps_of(path))


def name_in(item: object) -> str | None:
    """What an item of a list goes by."""
    name = item.get("name", item.get("kind")) if isinstance(item, dict) else None
    return None if name is None else str(name)


def _index(items: list[object], step: str, path: str, field: str) -> int:
    names = {name: n for n, item in enumerate(items) if (name := name_in(item)) is not None}
    places = {str(n): n for n in range(len(items))} | {fold(name): n for name, n in names.items()}
    if fold(step) not in places:
        message = f"In {shown(path)}, the list has no {shown(step)}. {hint(step, names or places)}"
        raise Refusal(Code.INVALID_INPUT, message, field)
    return places[fold(step)]
