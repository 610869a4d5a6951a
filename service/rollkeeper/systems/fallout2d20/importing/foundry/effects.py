"""An actor as its Active Effects leave it."""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.sheets.draft import Draft
from rollkeeper.systems.fallout2d20.importing.foundry.export import Export, dig, one_line, whole

# A `mode` is an index here. From Foundry 14 a change has the word, as its `type`.
_MODES = ("custom", "multiply", "add", "downgrade", "upgrade", "override")
_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "multiply": operator.mul,
    "add": operator.add,
    "subtract": operator.sub,
    "downgrade": min,
    "upgrade": max,
    "override": lambda _, new: new,
}
_TRUTH = {"true": 1, "false": 0}
_HUGE = 10**9 - 1


@dataclass(frozen=True)
class Change:
    effect: str
    operation: str
    amount: int
    priority: int
    # It comes after Foundry has derived its values, and so is not overwritten by them.
    final: bool


class Actor(Export):
    def __init__(self, document: Json, draft: Draft) -> None:
        super().__init__(document, draft.remarks)
        self.draft = draft
        self.is_npc = self.type in ("npc", "creature")
        self.items = [Export(item, self.remarks, self) for item in self.objects("items")]
        self.carried = [item for item in self.items if not item.is_on("stashed")]
        self.statuses: list[str] = []
        self._changes: dict[str, list[Change]] = {}
        self._applied: set[tuple[str, Change]] = set()
        for effect in self._effects():
            self._take(effect)
        for changes in self._changes.values():
            changes.sort(key=lambda change: (change.final, change.priority))

    def carrying(self, *types: str) -> list[Export]:
        return [item for item in self.carried if item.type in types]

    def keep(self, *items: Export) -> None:
        """Say that these are on the sheet. An item that nothing keeps is listed as left out."""
        for item in items:
            item.accounted_for = True

    def leave_out(self, heading: str, items: Iterable[Export]) -> None:
        """Warn of those that are not yet accounted for."""
        left = [item for item in items if not item.accounted_for]
        self.warn_of(heading, (item.name for item in left))
        for item in left:
            item.accounted_for = True

    def get(self, path: str) -> Any:
        value = self.stored(path)
        number = int(value or 0) if value is None or isinstance(value, bool) else whole(value)
        if number is None or path not in self._changes:
            return value
        return self._changed(path, number, self._changes[path])

    def derived(self, path: str, number: int) -> int:
        """A value that Foundry works out afresh, over what most effects did to it."""
        return self._changed(path, number, [change for change in self._changes.get(path, ()) if change.final])

    def _changed(self, path: str, number: int, changes: list[Change]) -> int:
        for change in changes:
            self._applied.add((path, change))
            number = max(-_HUGE, min(_OPERATIONS[change.operation](number, change.amount), _HUGE))
        return number

    def warn_of_unapplied(self) -> None:
        """Call it last."""
        for path, changes in self._changes.items():
            for change in changes:
                if (path, change) not in self._applied:
                    self.warn(f"The effect {shown(change.effect)} on {shown(path)} was left out.")

    def _effects(self) -> Iterator[Json]:
        own = self.objects("effects")
        yield from filter(_is_active, own)
        # Older versions of Foundry copied an item's effect to the actor.
        copies = {(_name(effect), one_line(effect.get("origin")).rpartition("Item.")[2]) for effect in own}
        for item in self.items:
            for effect in item.objects("effects"):
                copied = (_name(effect), one_line(item.document.get("_id"))) in copies
                if effect.get("transfer") and _is_active(effect) and not copied:
                    if item.is_on("stashed") or item.get("equipped") is False or item.type == "consumable":
                        item.warn(
                            f"It is not in use, but its effect {shown(_name(effect))} counts, as in Foundry."
                        )
                    yield effect

    def _take(self, effect: Json) -> None:
        name, statuses = _name(effect), effect.get("statuses") or [dig(effect, "flags.core.statusId")]
        if isinstance(statuses, list):
            self.remarks.count(len(statuses))
            self.statuses += filter(None, map(one_line, statuses))
        changes = self.objects("system.changes", effect) or self.objects("changes", effect)
        if changes and any(
            dig(effect, f"duration.{unit}") for unit in ("value", "seconds", "rounds", "turns")
        ):
            self.warn(f"The effect {shown(name)} has a duration, but will not run out here.")
        for change in changes:
            path = one_line(change.get("key")).removeprefix("system.").removeprefix("data.")
            operation = one_line(change.get("type")) or dict(enumerate(_MODES)).get(_mode(change), "")
            amount = _TRUTH.get(shown(change.get("value")).strip("'"), whole(change.get("value")))
            if operation not in _OPERATIONS or amount is None:
                self.warn(f"The effect {shown(name)} on {shown(path)} was left out: it is no plain number.")
                continue
            if (priority := whole(change.get("priority"))) is None:
                priority = 10 * _MODES.index("add" if operation == "subtract" else operation)
            final = change.get("phase") == "final"
            self._changes.setdefault(path, []).append(Change(name, operation, amount, priority, final))


def _name(effect: Json) -> str:
    return one_line(effect.get("name") or effect.get("label"))


def _mode(change: Json) -> int:
    return whole(change.get("mode")) or 0


def _is_active(effect: Json) -> bool:
    return not effect.get("disabled") and not dig(effect, "duration.expired")
