"""Encounters in Redis: loading one, appending to it, and reading its ledger."""

import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import partial

import orjson

from rollkeeper.base import limits, metrics
from rollkeeper.base.model import Json
from rollkeeper.base.sharing import in_a_thread_if
from rollkeeper.ledger.entry import ENCOUNTER_ID, canonical, kind_of
from rollkeeper.ledger.waits import Wait
from rollkeeper.store import keys
from rollkeeper.store.access import Access
from rollkeeper.store.cache import Cache
from rollkeeper.store.changeset import Answer, Changeset
from rollkeeper.store.connection import Argument, Connection, Script
from rollkeeper.store.damage import intact, note_damage
from rollkeeper.store.failures import report_damage
from rollkeeper.store.games import LARGE, NOTHING_PACKED, is_large, pack_game
from rollkeeper.store.record import Header, Record, as_bytes, new_revision, read_record, register_fields

_APPEND, _LOAD, _SEARCH, _ENTRIES = map(Script, ("append", "load", "search", "entries"))
_APPEND_EVEN_IF_FULL, _ANCHOR, _AMEND = Script("append", even_if_full=True), Script("anchor"), Script("amend")
_ID = re.compile(ENCOUNTER_ID)


class Appended(StrEnum):
    """What the script answers. The values are also the labels of a metric."""

    YES = "appended"
    # One of its request ids has been answered already.
    REPEATED = "repeated"
    # Someone else appended first.
    HEAD_MOVED = "moved"
    # This is not the Redis that the changeset was written for. `identity` now says which it is.
    STORE_CHANGED = "stranger"
    # A seat is over its rate.
    RATE_LIMITED = "hurried"


class Encounters:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.cache = Cache()
        # Of the Redis that last turned a changeset away: a guess at the identity to write under.
        self.identity = ""

    async def load(self, encounter: str, *requests: str) -> tuple[Record | None, dict[str, Answer]]:
        """The encounter as it stands, if it exists, and the answers that any of `requests` have had."""
        if not _ID.fullmatch(encounter):
            return None, {}
        place, record = keys.keys_of(encounter), self.cache.get(encounter)
        found = await self.connection.read(
            _LOAD,
            (place.state, place.games, place.requests),
            (record.head.hash + record.revision if record else "", *requests),
        )
        if not found:
            self.cache.drop(encounter)
            return None, {}
        if len(found) > 1:
            read = partial(read_record, *found[1:], earlier=record.packed if record else NOTHING_PACKED)
            record = await in_a_thread_if(is_large(found[4]), read)
            self.cache.put(record, len(found[2]) + record.secrets_size)
        answers = zip(requests, found[0], strict=True)
        return record, {request: Answer.read(answer) for request, answer in answers if answer}

    async def append(
        self,
        changeset: Changeset,
        rate_limit: int | None,
        place: keys.EncounterKeys | None = None,
        even_if_full: bool = False,
    ) -> Appended:
        """Store a changeset, whole or not at all. Sending the same one again changes nothing."""
        base, record = changeset.base, changeset.record
        place = place or keys.keys_of(record.id)
        register = register_fields(record, base)
        fields: dict[str, Argument] = {
            "hash": record.head.hash,
            "seq": record.head.seq,
            "due": record.due or "",
            "game": record.header.games[-1],
            "record": as_bytes(record.header),
            "bytes": record.ledger_size,
            **register,
        }
        if record.access is not base.access:
            fields["access"] = as_bytes(record.access)
        if record.revision != base.revision:
            fields["revision"] = record.revision
        if changeset.anchor is not None:
            fields["anchor"] = f"{record.head.time} {changeset.anchor}"
        games, packed = {}, record.packed
        for version in filter(changeset.games.__contains__, record.header.games):
            large = packed.size + record.ledger_size - base.ledger_size > LARGE
            packed = await in_a_thread_if(large, partial(pack_game, changeset.games[version], packed))
            games[version] = packed.data
        rates = changeset.commands if rate_limit else {}
        plan = {
            "after": base.head.hash if base.head.seq else "",
            "revision": base.revision,
            "identity": record.header.identity,
            "requests": [
                part for request, answer in changeset.requests.items() for part in (request, str(answer))
            ],
            "reserved": changeset.reserved,
            "rates": list(rates.values()),
            "limit": rate_limit or 0,
            "fields": list(fields),
            "games": list(map(str, games)),
            "forget": list(map(str, set(base.header.games).difference(record.header.games))),
            "entries": [str(entry["seq"]) for entry in changeset.entries],
            "waits": [changeset.waits.get(entry["seq"], b"").decode() for entry in changeset.entries],
            "index": [part for facet, seq in changeset.facets for part in ("0", f"{facet}\t{seq:010}")],
            "channel": keys.APPENDED,
            "cursors": place.cursors,
            "followed": (keys.TO_DELIVER, record.id),
            "message": f"{record.id} {record.access.owner or ''}",
        }
        result = await self.connection.commit(
            _APPEND_EVEN_IF_FULL if even_if_full else _APPEND,
            (
                *(place.state, place.games, place.ledger, place.requests, place.facets),
                *(keys.seat_rate(record.id, seat) for seat in rates),
            ),
            (
                orjson.dumps(plan),
                *fields.values(),
                *games.values(),
                *map(canonical, changeset.entries),
            ),
        )
        if result[0] == b"damaged":
            raise report_damage(record.id)
        appended = Appended(result[0].decode())
        metrics.APPENDS.labels(appended).inc()
        if appended is Appended.STORE_CHANGED:
            await self.connection.check_server(result[1].decode())
            self.identity = result[1].decode()
        elif appended is Appended.YES:
            for entry in changeset.entries:
                metrics.ENTRIES.labels(kind_of(entry)).inc()
            apart = len(register["secrets"]) if "secrets" in register else record.secrets_size
            changeset.record = replace(record, packed=packed, secrets_size=apart)
            self.cache.put(changeset.record, len(register["table"]) + apart)
        return appended

    async def append_to_any_redis(self, changeset: Changeset, place: keys.EncounterKeys | None) -> bool:
        """For entries that need no reseal after a restart: their cards are new, or are another host's."""
        for _ in range(3):
            header = changeset.record.header.but(identity=self.identity)
            changeset.record = replace(changeset.record, header=header)
            appended = await self.append(changeset, None, place)
            if place:
                self.cache.drop(changeset.record.id)
            if appended is not Appended.STORE_CHANGED:
                break
        return appended is Appended.YES

    async def amend(self, record: Record, access: Access) -> Record | None:
        """Change who may act, with no entry. None, with nothing changed, if `record` is stale."""
        amended = replace(record, access=access, revision=new_revision())
        arguments = (
            *(record.head.hash, record.revision, amended.revision, as_bytes(access), amended.due or ""),
            *(keys.APPENDED, f"{record.id} {access.owner or ''}"),
        )
        done = await self.connection.commit(_AMEND, (keys.keys_of(record.id).state,), arguments)
        return amended if done else None

    async def stored_games(self, encounter: str) -> dict[int, bytes]:
        found = await self.connection.call("HGETALL", keys.keys_of(encounter).games)
        return {int(version): game for version, game in found.items()}

    async def head_seq(self, encounter: str) -> int:
        """0 if there is no such encounter."""
        return int(await self.connection.call("HGET", keys.keys_of(encounter).state, "seq") or 0)

    async def sent_this_second(self, encounter: str, seat: int) -> int:
        return int(await self.connection.call("GET", keys.seat_rate(encounter, seat)) or 0)

    async def due_at(self, encounter: str) -> int | None:
        """When its turn lapses, read without parsing its state."""
        due = await self.connection.call("HGET", keys.keys_of(encounter).state, "due")
        return int(due) if due else None

    async def head_time(self, encounter: str) -> int:
        """Of its last entry, read without parsing its state. 0 if there is no such encounter."""
        header = await self.connection.call("HGET", keys.keys_of(encounter).state, "record")
        return Header.model_validate_json(header).head.time if header else 0

    async def anchor(self, record: Record, now: int) -> int:
        """The true time at which its head was written, or else first asked about here."""
        head = record.head
        found = await self.connection.read(
            _ANCHOR, (keys.keys_of(record.id).state,), (head.hash, head.time, now)
        )
        return int(found or now)

    async def entries(self, encounter: str, first: int, last: int) -> list[Json]:
        """Unchecked, and with their bodies: for a backup, which checks the whole chain."""
        if first > last:
            return []
        found = await self.connection.call("XRANGE", keys.keys_of(encounter).ledger, first, last)
        return [orjson.loads(fields[b"entry"]) for _, fields in found]

    async def entry_and_wait(self, encounter: str, seq: int) -> tuple[Json, Wait] | None:
        """The entry is with its body: pass it through a `Sight` before it leaves."""
        for _, fields in await self.connection.call("XRANGE", keys.keys_of(encounter).ledger, seq, seq):
            entry = await self.checked(encounter, seq, fields[b"entry"])
            return entry, Wait.model_validate_json(fields.get(b"wait") or b"{}")
        return None

    async def page(self, encounter: str, seqs: Sequence[int]) -> list[bytes]:
        """As stored, the first of these and as many more as fit in a page. A missing one is empty."""
        if not seqs:
            return []
        ledger = keys.keys_of(encounter).ledger
        return list(await self.connection.read(_ENTRIES, (ledger,), (limits.PAGE_BYTES, *seqs)))

    async def checked(self, encounter: str, seq: int, stored: bytes, is_copy: bool = False) -> Json:
        """The entry is with its body: pass it through a `Sight` before it leaves."""
        if (entry := intact(encounter, seq, stored, is_copy)) is None:
            raise await note_damage(self.connection, encounter, seq)
        return entry

    async def length(self, encounter: str) -> int:
        return int(await self.connection.call("XLEN", keys.keys_of(encounter).ledger))

    async def search(
        self, encounter: str, facets: Sequence[str], first: int, last: int, count: int, backwards: bool
    ) -> list[int]:
        """Up to `count` seqs from `first` to `last` that have all of `facets`, in the order of search."""
        start, end = (last, first) if backwards else (first, last)
        seqs: list[int] = []
        while start > 0 and len(seqs) < count:
            arguments = (start, end, count - len(seqs), "back" if backwards else "on", *facets)
            start, *found = await self.connection.read(_SEARCH, (keys.keys_of(encounter).facets,), arguments)
            seqs += found
        return seqs

    async def all_ids(self) -> AsyncIterator[str]:
        """Possibly with repeats."""
        async for key in self.connection.scan(keys.STATE_PATTERN):
            yield keys.encounter_in(key)
