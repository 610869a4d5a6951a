"""What players call a thing. An event holds its name or, if it has none, a code for its kind."""

from functools import cache

from rollkeeper.rules.registry import newest_rulesets


@cache
def _kind_names() -> dict[str, str]:
    """Those of every system, since a shared event does not say which it is from."""
    return {kind: name for each in newest_rulesets() for kind, name in each.handling.kind_names.items()}


def thing_name(name: str) -> str:
    return _kind_names().get(name, name)


def kind_label(kind: str) -> str:
    """For a list or a button."""
    name = thing_name(kind)
    return name[:1].upper() + name[1:]
