"""Entries that are written but not yet stored. None of them may leave the service until it is."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from rollkeeper.base.model import Json
from rollkeeper.ledger.entry import canonical
from rollkeeper.ledger.facets import facets
from rollkeeper.ledger.waits import wait_after
from rollkeeper.ledger.writer import Written
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.state.game import Game
from rollkeeper.store.access import Access
from rollkeeper.store.games import unpack_game
from rollkeeper.store.record import Record, format_for

# The games that undo can return to, by version: packed as they are stored, or not yet stored.
EarlierGames = Mapping[int, bytes | Game[Any]]


class Answer(NamedTuple):
    """What became of a request id: the entries that it wrote, and a digest of what it asked."""

    first: int
    last: int
    asked: str

    def __str__(self) -> str:
        return f"{self.first} {self.last} {self.asked}"

    @classmethod
    def read(cls, stored: bytes) -> "Answer":
        first, last, asked = stored.decode().split(" ")
        return cls(int(first), int(last), asked)


class Changeset:
    def __init__(self, base: Record, identity: str, earlier: EarlierGames | None = None) -> None:
        self.base = base
        self.record = base
        if identity != base.header.identity:
            self.record = replace(base, header=base.header.but(identity=identity))
        self.entries: list[Json] = []
        # Each entry's events as they were decided, by its seq, which saves the reply reading them back.
        self.events: dict[int, list[Event]] = {}
        self.facets: list[tuple[str, int]] = []
        # As JSON, by the seq of each entry that has one.
        self.waits: dict[int, bytes] = {}
        self.games: dict[int, Game[Any]] = {}
        self.requests: dict[str, Answer] = {}
        # Request ids that must have had no answer, though this gives them none.
        self.reserved: tuple[str, ...] = ()
        # How many commands each seat has sent, by its id.
        self.commands: Counter[int] = Counter()
        # What the clock said when it was written, if its own time is ahead of that.
        self.anchor: int | None = None
        # The bytes of the commands that stood for several, each counted as often as it was copied.
        self.copied = 0
        self._earlier = earlier or {}

    @property
    def rolls(self) -> bool:
        return any("card" in entry for entry in self.entries)

    @property
    def is_empty(self) -> bool:
        return not self.entries and self.record.revision == self.base.revision

    def fork(self) -> "Changeset":
        """One that begins where this ends, and can be thrown away."""
        return Changeset(self.record, self.record.header.identity, {**self._earlier, **self.games})

    def add(self, written: Written, can_undo: bool = True) -> None:
        record, outcome, seq = self.record, written.outcome, written.head.seq
        versions = record.header.games
        if outcome.after.game is not outcome.before.game or not versions:
            self.games[seq] = outcome.after.game
            versions = (*versions, seq)
        undoable = [move.seq for move in outcome.after.register.undoable if can_undo]
        header = record.header.but(
            head=written.head, games=_needed(versions, undoable), format=format_for(outcome.after.register)
        )
        if wait := wait_after(outcome):
            self.waits[seq] = wait.__pydantic_serializer__.to_json(wait, exclude_defaults=True)
        size = record.ledger_size + len(canonical(written.entry)) + len(self.waits.get(seq, b""))
        self.record = Record(
            header, record.access, outcome.after, record.packed, size, record.secrets_size, record.revision
        )
        self.entries.append(written.entry)
        self.events[seq] = outcome.events
        self.facets += [(facet, seq) for facet in facets(written.entry, outcome)]

    def extend(self, following: "Changeset") -> None:
        """Take in a changeset that begins where this one ends."""
        self.record = following.record
        self.entries += following.entries
        self.events |= following.events
        self.reserved += following.reserved
        self.facets += following.facets
        self.waits |= following.waits
        self.games |= following.games
        self.requests |= following.requests
        self.commands.update(following.commands)

    def between(self, first: int, last: int) -> list[Json]:
        skipped = self.base.head.seq
        return self.entries[first - skipped - 1 : last - skipped]

    def grant(self, access: Access) -> None:
        self.record = replace(self.record, access=access)

    def recall(self, seq: int) -> Game[Any]:
        """The game as it stood before this entry."""
        version = max(version for version in self.record.header.games if version < seq)
        game = self.games[version] if version in self.games else self._earlier[version]
        if isinstance(game, bytes):
            return unpack_game(self.record.encounter.ruleset, game, self.record.packed)[0]
        return game


def _needed(versions: tuple[int, ...], undoable: list[int]) -> tuple[int, ...]:
    """The version from which each undoable command started, and the current one."""
    needed, at = [], 0
    for seq in undoable:
        while at + 1 < len(versions) and versions[at + 1] < seq:
            at += 1
        needed.append(versions[at])
    return tuple(dict.fromkeys((*needed, versions[-1])))
