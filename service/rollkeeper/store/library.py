"""A campaign's library in Redis. Looking a name up costs the same however much it holds."""

import re
from collections.abc import AsyncIterator, Collection, Iterator, Sequence
from typing import NamedTuple

import orjson

from rollkeeper.base.model import Model
from rollkeeper.base.names import fold
from rollkeeper.rules.library.entries import MATCHES, EntryKind, LibraryEntry
from rollkeeper.store import keys
from rollkeeper.store.campaigns import unknown_campaign
from rollkeeper.store.connection import Connection, Script

_SHELVE, _UNSHELVE, _BROWSE = Script("shelve"), Script("shelve", even_if_full=True), Script("browse")
_A_WRITE = 100
_WORDS_INDEXED = 8


class LibraryItem(Model):
    """Something in a library."""

    kind: EntryKind
    """What it is."""
    name: str
    """What it is called."""
    listed_in: str | None = None
    """For a thing: the list of a sheet in which it belongs, such as `weapons`."""
    summary: str = ""
    """Its price and a few other numbers, in words."""

    @classmethod
    def of(cls, entry: LibraryEntry) -> "LibraryItem":
        return cls(kind=entry.kind, name=entry.name, listed_in=entry.listed_in, summary=entry.summary)


class Size(NamedTuple):
    entries: int
    bytes: int


class StoredLibrary:
    def __init__(self, connection: Connection, campaign: str) -> None:
        self._connection, self._keys = connection, keys.campaign(campaign)

    async def size(self) -> Size:
        return Size(
            *(int(n or 0) for n in await self._connection.call("HMGET", self._keys.held, "entries", "bytes"))
        )

    async def size_with(self, entries: Sequence[LibraryEntry]) -> Size:
        """Once these have taken the place of their namesakes."""
        sizes = {field[1:].decode(): len(stored) async for field, stored in self._scan("e")}
        sizes |= {entry.key: len(_packed(entry)) for entry in entries}
        return Size(len(sizes), sum(sizes.values()))

    async def put(self, entries: Sequence[LibraryEntry]) -> None:
        await self._write(_SHELVE, [(LibraryItem.of(entry), _packed(entry)) for entry in entries])

    async def remove(self, items: Sequence[LibraryItem]) -> None:
        await self._write(_UNSHELVE, [(item, b"") for item in items])

    async def starting_with(self, wanted: Collection[str]) -> dict[str, list[LibraryEntry]]:
        """For each key, the first few entries whose keys begin with it."""
        found = await self._connection.read(
            _BROWSE, self._keys, ("e", MATCHES, *(f"k{key}" for key in wanted))
        )
        return {
            key: list(map(LibraryEntry.model_validate_json, some))
            for key, some in zip(wanted, found, strict=True)
        }

    async def search(self, text: str, kinds: Sequence[EntryKind], count: int) -> list[LibraryItem]:
        """Those whose names begin with that text, and then those in which a later word does."""
        beginnings = (f"{index}{kind.key(' '.join(text.split()))}" for index in "kw" for kind in kinds)
        found = await self._connection.read(_BROWSE, self._keys, ("l", count, *beginnings))
        labels = list(dict.fromkeys(label for some in found for label in some))
        return list(map(LibraryItem.model_validate_json, labels[:count]))

    async def all(self) -> AsyncIterator[LibraryEntry]:
        """Possibly with repeats."""
        async for _, stored in self._scan("e"):
            yield LibraryEntry.model_validate_json(stored)

    async def items(self) -> list[LibraryItem]:
        return list({LibraryItem.model_validate_json(label) async for _, label in self._scan("l")})

    def _scan(self, part: str) -> AsyncIterator[tuple[bytes, bytes]]:
        """`e` for the entries, and `l` for their labels."""
        return self._connection.scan_hash(self._keys.held, f"{part}*:*")

    async def _write(self, script: Script, changes: Sequence[tuple[LibraryItem, bytes]]) -> None:
        for at in range(0, len(changes), _A_WRITE):
            some = changes[at : at + _A_WRITE]
            plan = [
                (item.kind.key(item.name), item.model_dump_json(), list(_members(item))) for item, _ in some
            ]
            if not await self._connection.commit(
                script, self._keys, (orjson.dumps(plan), *(data for _, data in some))
            ):
                raise unknown_campaign()


def _packed(entry: LibraryEntry) -> bytes:
    return orjson.dumps(entry.as_json())


def _members(item: LibraryItem) -> Iterator[str]:
    key, name = item.kind.key(item.name), fold(item.name)
    yield f"k{key}\t{key}"
    for word in list(re.finditer(r"(?<=\W)\w", name))[:_WORDS_INDEXED]:
        yield f"w{item.kind}:{name[word.start() :]}\t{key}"
