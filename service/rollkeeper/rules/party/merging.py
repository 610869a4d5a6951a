"""Making an edit to a sheet that has changed since: a three-way merge, over the sheet's JSON.

`before` and `after` are the sheet as its editor saw it and left it, and `now` is the sheet as it stands.
"""

import json
from collections.abc import Iterable
from typing import Any

from rollkeeper.base.model import Json
from rollkeeper.base.names import fold
from rollkeeper.base.paths import name_in
from rollkeeper.rules.party.things import CAPS, LISTS

# Amounts that are earned and spent, so two changes to one add up. Two changes to a level or a stat do not.
TALLIES = (CAPS, "xpEarned", "count", "ammo")

Path = tuple[str, ...]
# A list's items by what each goes by. Namesakes cannot be told apart, so they are merged as one value.
Groups = dict[str, list[Any]]


class Conflict(Exception):
    """The edit cannot be made without undoing what has happened since. Its text says why."""

    def __init__(self, path: Path, why: str = "has changed since") -> None:
        super().__init__(f"{'.'.join(('sheet', *path))} {why}")


def merge(before: Json, after: Json, now: Json, path: Path = ()) -> Json:
    """`now`, changed as `before` was to make `after`."""
    values = {k: _value(before.get(k), after.get(k), now.get(k), (*path, k)) for k in now | before | after}
    return {key: value for key, value in values.items() if value is not None}


def _value(before: Any, after: Any, now: Any, path: Path) -> Any:
    if after == before:
        return now
    if now == before:
        return after
    sides = (before, after, now)
    if any(isinstance(side, list) for side in sides):
        return _list(_groups(before), _groups(after), _groups(now), path)
    if all(isinstance(side, dict) for side in sides):
        return merge(before, after, now, path)
    # A sheet with no caps has 0, but a gun with no `ammo` does not count its shots.
    if path[-1] in TALLIES and (len(path) == 1 or None not in sides):
        return _tally(before or 0, after or 0, now or 0, path)
    if now != after:
        raise Conflict(path)
    return now


def _tally(before: int, after: int, now: int, path: Path) -> int:
    if before - after > now:
        raise Conflict(path, f"is down to {now:,}, and it takes {before - after:,}")
    return now + after - before


def _groups(items: Iterable[Any] | None) -> Groups:
    groups: Groups = {}
    for item in items or ():
        name = name_in(item)
        groups.setdefault(json.dumps(item, sort_keys=True) if name is None else fold(name), []).append(item)
    return groups


def _list(before: Groups, after: Groups, now: Groups, path: Path) -> list[Any]:
    # The order matters to armor and to the weapon in hand, so an edit that keeps it must not restore it.
    reordered = [key for key in after if key in before] != [key for key in before if key in after]
    kept = [key for key in now if key in before] == [key for key in before if key in now]
    keys = after | now | before if reordered or kept else now | after | before
    return [item for k in keys for item in _group(before.get(k, []), after.get(k, []), now.get(k, []), path)]


def _group(before: list[Any], after: list[Any], now: list[Any], path: Path) -> list[Any]:
    if after == before:
        return now
    if now == before:
        return after
    sides, things = (before, after, now), path[0] in LISTS and len(path) == 1
    name = name_in((now or before)[0])
    path = (*path, name) if name else path
    if any(len(side) > 1 for side in sides):
        raise Conflict(path)
    if things and "count" in (now or before)[0]:
        return _stack(before, after, now, path)
    if all(sides):
        return [merge(before[0], after[0], now[0], path)]
    # A perk that both added is there once. Of a rifle, nobody can say whether one or two were meant.
    if not before and now == after and not things:
        return now
    if not before:
        raise Conflict(path, "was added since, and it adds another")
    raise Conflict(path, "is gone") if name and not now else Conflict(path)


def _stack(before: list[Json], after: list[Json], now: list[Json], path: Path) -> list[Json]:
    """A stack that is not listed is one of 0."""
    empty = (before or now)[0] | {"count": 0}
    was, edited, current = (side[0] if side else empty for side in (before, after, now))
    if not before and edited | {"count": 0} != empty:
        raise Conflict(path, "was added since, and it adds another of that name")
    stack = merge(was, edited, current, path)
    return [stack] if stack["count"] or (after and now) else []
