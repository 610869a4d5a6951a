"""Copying from a library into a command, before `decide`, so that a ledger verifies with no library.

A caller fetches only what a command names, and needs no encounter to learn what that is:

    fetched = {}
    while keys := wanted(command, fetched):
        fetched |= {key: library.starting_with(key) for key in keys}

It then hands `fetched` to `shorthand.spelt_out`, which calls `from_library`.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rollkeeper.base.model import Json
from rollkeeper.base.names import fold, hint, lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.roster import Join
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.rules.library.entries import EntryKind, LibraryEntry
from rollkeeper.rules.library.foes import Add, Group, Member
from rollkeeper.rules.library.tables import MOST_TABLES, RollOn
from rollkeeper.rules.party import things
from rollkeeper.rules.party.supplies import Grant
from rollkeeper.rules.party.trading import Trade
from rollkeeper.rules.party.wearing import Equip
from rollkeeper.rules.state.game import Combatant
from rollkeeper.rules.state.register import Seat

# By each key that was wanted: the entries whose keys begin with it.
Fetched = Mapping[str, Sequence[LibraryEntry]]

_FOES, _THING, _TABLE = (EntryKind.SHEET, EntryKind.GROUP), (EntryKind.THING,), (EntryKind.TABLE,)


class _Joins(Command):
    """A group's, each of which gets its own entries."""

    key = Add.key
    joins: tuple[Join, ...]

    def parts(self, encounter: Encounter) -> tuple[Command, ...]:
        return tuple(part for join in self.joins for part in join.parts(encounter))


def wanted(command: Command, fetched: Fetched) -> set[str]:
    """The keys still to fetch. Most commands want none, and only a group or a table wants a second round."""
    keys = {kind.key(name) for kinds, name in _named_by(command) for kind in kinds}
    if isinstance(command, Add):
        for group in _matches(fetched, _FOES, command.name)[:1]:
            keys |= {EntryKind.SHEET.key(foe["name"]) for foe in group.content.get("foes", ())}
    elif isinstance(command, RollOn) and not command.tables:
        for table in _matches(fetched, _TABLE, command.table)[:1]:
            keys |= _reached_from(table, fetched).keys()
    return keys - fetched.keys()


def _named_by(command: Command) -> Iterator[tuple[tuple[EntryKind, ...], str]]:
    match command:
        case Add():
            yield _FOES, command.name
        case RollOn(tables=()):
            yield _TABLE, command.table
        case Grant() if name := command.by_name:
            yield _THING, name
        case Equip():
            yield _THING, command.item
        case Trade(partner=None):
            yield from ((_THING, things.name_and_count(typed)[0]) for typed in command.buys)


def _matches(fetched: Fetched, kinds: Sequence[EntryKind], typed: str) -> list[LibraryEntry]:
    """The entry of that name, or else those whose names begin with it."""
    found = [entry for kind in kinds for entry in fetched.get(kind.key(typed), ())]
    return [exact] if (exact := lookup(found, typed)) else found


def _exactly(fetched: Fetched, kind: EntryKind, name: str) -> LibraryEntry | None:
    return lookup(fetched.get(kind.key(name), ()), name)


def _the_one(fetched: Fetched, kinds: Sequence[EntryKind], typed: str, field: str) -> LibraryEntry | None:
    if len(found := _matches(fetched, kinds, typed)) > 1:
        names = hint("", (entry.name for entry in found))
        raise Refusal(
            Code.UNKNOWN_NAME, f'"{typed}" begins more than one name in the library. {names}', field
        )
    return next(iter(found), None)


def _reached_from(first: LibraryEntry, fetched: Fetched) -> dict[str, LibraryEntry | None]:
    """The tables that its rows lead to, by key, as far as one more than a command may hold."""
    reached: dict[str, LibraryEntry | None] = {}
    tables = [first]
    for table in tables:
        for name in filter(None, (row.get("table") for row in table.content["rows"])):
            if (key := EntryKind.TABLE.key(name)) not in (*reached, first.key) and len(reached) < MOST_TABLES:
                reached[key] = found = _exactly(fetched, EntryKind.TABLE, name)
                tables += [found] if found else []
    return reached


def from_library(command: Command, encounter: Encounter, seat: Seat, fetched: Fetched) -> Command:
    """Only a GM reads the library. What it lacks is left as typed, for the rules to know or to refuse."""
    if not (fetched and seat.gm and encounter.ruleset.has("library")):
        return command
    match command:
        case Add():
            return _joining(command, encounter, fetched)
        case RollOn(tables=()) if first := _the_one(fetched, _TABLE, command.table, "table"):
            tables = [table.content for table in (first, *_reached_from(first, fetched).values()) if table]
            return _with(encounter, command, table=first.name, tables=tables)
        case Grant() if name := command.by_name:
            if entry := _thing(encounter, command.target, name, fetched, whole=command.item is None):
                return _with(encounter, command.but(item=None), **_listing(command, [entry]))
        case Equip():
            return _dressing(command, encounter, fetched)
        case Trade(partner=None):
            return _buying(command, encounter, fetched)
    return command


def _with(encounter: Encounter, command: Command, **fields: object) -> Command:
    return catalogue(encounter.ruleset).read_command({command.key: command.as_sent()[command.key] | fields})


def _listing(command: Command, entries: Sequence[LibraryEntry]) -> Json:
    lists: Json = {key: value for key, value in command.as_sent()[command.key].items() if key in things.LISTS}
    for entry in entries:
        lists.setdefault(str(entry.listed_in), []).append(entry.content)
    return lists


def _joining(command: Add, encounter: Encounter, fetched: Fetched) -> Command:
    if not (entry := _the_one(fetched, _FOES, command.name, "name")):
        return command
    given = {key: value for key, value in command.as_sent()[command.key].items() if key != "name"}
    is_group, joins = entry.kind is EntryKind.GROUP, []
    for member in Group.model_validate(entry.content).foes if is_group else [Member(name=entry.name)]:
        if not (sheet := _exactly(fetched, EntryKind.SHEET, member.name) if is_group else entry):
            message = f'"{entry.name}" names "{member.name}", whose sheet the library lacks. Add it first.'
            raise Refusal(Code.UNKNOWN_NAME, message, "name")
        fields = sheet.content | given | {"count": member.count * command.count}
        join: Any = catalogue(encounter.ruleset).read_command({Join.key: fields})
        joins.append(join.under_a_free_name(encounter))
    return _Joins(joins=tuple(joins)) if is_group else joins[0]


def _thing(
    encounter: Encounter, target: str, typed: str, fetched: Fetched, whole: bool = False
) -> LibraryEntry | None:
    """What the rules know by that name comes first, unless the library's own would stack with it."""
    ruleset, owner = encounter.ruleset, _owner(encounter, target)
    stacks = [lot for lot in things.carried(owner) if lot.stacks] if owner else [things.caps(0)]
    if exact := _exactly(fetched, EntryKind.THING, typed):
        own = next((lot for lot in things.matching(stacks, typed) if lot.field == exact.listed_in), None)
        theirs = own and catalogue(ruleset).read(type(own.thing), exact.content)
        differs = own is not None and not things.alike(own.thing, theirs)
        return None if differs or fold(typed) == things.CAPS else exact
    common = [things.Lot("items", item) for item in owner.sheet.common_items()] if owner else []
    known = things.matching(common, typed) or ruleset.handling.item_called(ruleset.perk_catalogue(), typed)
    if whole or known or any(fold(lot.name).startswith(fold(typed)) for lot in stacks):
        return None
    return _the_one(fetched, _THING, typed, "item")


def _owner(encounter: Encounter, typed: str) -> Combatant | None:
    """Their name may yet be short."""
    everyone = encounter.game.combatants
    begun = [c for c in everyone if fold(c.name).startswith(fold(typed))]
    return lookup(everyone, typed) or (begun[0] if len(begun) == 1 else None)


def _dressing(command: Equip, encounter: Encounter, fetched: Fetched) -> Command:
    """The GM's `equip` of something that the actor lacks grants it, already worn."""
    owner = _owner(encounter, command.actor)
    if not owner or any(fold(lot.name).startswith(fold(command.item)) for lot in things.carried(owner)):
        return command
    entry = _the_one(fetched, _THING, command.item, "item")
    if not entry or entry.listed_in != things.APPAREL:
        return command
    fields = {"target": owner.name, things.APPAREL: [entry.content | {"worn": True}]}
    return catalogue(encounter.ruleset).read_command({Grant.key: fields})


def _buying(command: Trade, encounter: Encounter, fetched: Fetched) -> Command:
    wares: dict[str, LibraryEntry] = {}
    buys = []
    for typed in command.buys:
        name, count = things.name_and_count(typed)
        if entry := _thing(encounter, command.target, name, fetched):
            wares[entry.key] = entry
            name = entry.content.get("name") or entry.content["kind"]
        buys.append(f"{name} x{count}" if count else name)
    return _with(encounter, command, buys=buys, **_listing(command, [*wares.values()])) if wares else command
