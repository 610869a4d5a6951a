"""What a library holds. Each entry has been checked by its system's own models, and is kept as JSON."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from enum import StrEnum
from textwrap import shorten
from typing import Any

from rollkeeper.base.model import Json, Model, ThingName
from rollkeeper.base.names import fold
from rollkeeper.base.reading import models_in, read
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.roster import Join
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.files.dry_run import DryRun
from rollkeeper.rules.files.saved_party import written
from rollkeeper.rules.files.setup import EncounterFile, Setup
from rollkeeper.rules.library.foes import Group
from rollkeeper.rules.library.tables import MOST_CHARACTERS, RollTable
from rollkeeper.rules.party import things
from rollkeeper.rules.state.game import Combatant

# How many entries to fetch for a name that may have been typed short.
MATCHES = 6
_SUMMARY = 90
_LEADING = ("price", "level", "xp")


class EntryKind(StrEnum):
    """What a library's entry is."""

    SHEET = "sheet"
    THING = "thing"
    GROUP = "group"
    TABLE = "table"

    def key(self, name: str) -> str:
        return f"{self}:{fold(name)}"


class LibraryEntry(Model):
    kind: EntryKind
    name: ThingName
    # For a thing: the list of a sheet in which it belongs, such as `weapons`.
    listed_in: str | None = None
    # A `join`, a thing as a sheet lists it, a `Group` or a `RollTable`. Catalogue perks go by their names.
    content: Json

    @property
    def key(self) -> str:
        """An entry replaces any other with the same key."""
        return self.kind.key(self.name)

    @property
    def summary(self) -> str:
        """Enough of its numbers to tell it from its namesakes."""
        if rows := self.content.get("rows"):
            return f"{len(rows):,} rows"
        if foes := self.content.get("foes"):
            return shorten(", ".join(f"{foe['name']} ×{foe.get('count', 1)}" for foe in foes), _SUMMARY)
        fields = self.content.get("sheet", self.content)
        numbers = (key for key in (*_LEADING, *fields) if type(fields.get(key)) in (int, float))
        words = (f"{re.sub('(?=[A-Z])', ' ', key).lower()} {fields[key]:,}" for key in dict.fromkeys(numbers))
        return shorten(", ".join([*words, *map(str, fields.get("locations", ()))]), _SUMMARY)


class Library:
    """One kept in memory. A store answers `starting_with` in the same way, from a sorted set of keys."""

    def __init__(self, entries: Iterable[LibraryEntry]) -> None:
        self._entries = {entry.key: entry for entry in entries}
        self._keys = sorted(self._entries)

    def starting_with(self, key: str) -> list[LibraryEntry]:
        """The first `MATCHES` entries whose keys begin so, in the order of their keys."""
        first = bisect_left(self._keys, key)
        return [
            self._entries[found] for found in self._keys[first : first + MATCHES] if found.startswith(key)
        ]


def sheet_entry(ruleset: Ruleset, joining: Json) -> LibraryEntry:
    """`joining` is the fields of a `join`. Whatever `join` would refuse is refused here."""
    known, one = catalogue(ruleset), {key: value for key, value in joining.items() if key != "count"}
    join: Any = known.read(known.commands[Join.key], one)
    DryRun(Setup.read(ruleset, EncounterFile(ruleset=ruleset.id))).step(join)
    return _entry(
        EntryKind.SHEET, join.name, written(join, ruleset) | {"sheet": written(join.sheet, ruleset)}
    )


def thing_entry(ruleset: Ruleset, listed_in: str, thing: Json, name: str | None = None) -> LibraryEntry:
    """`name` is for a thing that goes by its kind, and so has none of its own."""
    model = next(models_in(ruleset.sheet.model_fields[listed_in].annotation))
    checked: Any = catalogue(ruleset).read(model, thing)  # type: ignore[type-var]
    name = checked.name or name or re.sub("(?=[A-Z])", " ", checked.kind).title()
    return _entry(EntryKind.THING, name, written(things.loose(checked), ruleset)).but(listed_in=listed_in)


def group_entry(fields: Json) -> LibraryEntry:
    group = read(Group, fields)
    return _entry(EntryKind.GROUP, group.name, group.as_json())


def table_entry(fields: Json) -> LibraryEntry:
    table = read(RollTable, fields, "table")
    return _entry(EntryKind.TABLE, table.name, table.as_json())


def entries_of(ruleset: Ruleset, combatant: Combatant) -> Iterator[LibraryEntry]:
    """Someone at a table: their sheet, at full HP and without their number, and then their things."""
    name, sheet = re.sub(" [0-9]+$", "", combatant.name), written(combatant.sheet.as_written(), ruleset)
    yield sheet_entry(ruleset, {"name": name, "side": combatant.side, "npc": combatant.npc, "sheet": sheet})
    for lot in things.carried(combatant):
        if lot.weapon:
            yield thing_entry(ruleset, "weapons", lot.weapon.as_json())
        elif lot.field != things.CAPS:
            yield thing_entry(ruleset, lot.field, lot.only(lot.pack).thing.as_json())


def _entry(kind: EntryKind, name: str, content: Json) -> LibraryEntry:
    if len(json.dumps(content, ensure_ascii=False, separators=(",", ":"))) > MOST_CHARACTERS:
        raise Refusal(
            Code.LIMIT_EXCEEDED, f"An entry is limited to {MOST_CHARACTERS:,} characters. Split it."
        )
    return read(LibraryEntry, {"kind": kind, "name": name, "content": content})
