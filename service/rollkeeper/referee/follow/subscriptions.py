"""Following encounters as they are written: every entry once and in order, read from the ledger."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import contextmanager
from weakref import WeakValueDictionary

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.sharing import Visitor, visitor
from rollkeeper.referee.access import Caller
from rollkeeper.referee.dependencies import Dependencies, closed_encounter
from rollkeeper.referee.follow.cursor import Cursor, CursorRefused
from rollkeeper.referee.follow.feed import Feed
from rollkeeper.referee.follow.wakeups import Wakeups
from rollkeeper.referee.read.client_encounters import heads_of, require_client
from rollkeeper.referee.read.entry_view import EntryView
from rollkeeper.referee.read.reader import Reader
from rollkeeper.store.record import Record


class Subscriptions:
    def __init__(self, deps: Dependencies) -> None:
        self._deps = deps
        self._wakeups = Wakeups(deps.connection)
        self._feeds: WeakValueDictionary[str, Feed] = WeakValueDictionary()
        self._following: Counter[Visitor] = Counter()
        self._closing = False

    @property
    def followers(self) -> int:
        return len(self._wakeups)

    async def run(self) -> None:
        await self._wakeups.run()

    def close(self) -> None:
        """End every subscription, so that its client resumes on another replica."""
        self._closing = True
        self._wakeups.wake_all()

    async def follow(
        self, encounter: str, caller: Caller, after: int | None
    ) -> AsyncGenerator[EntryView, None]:
        """Every entry after `after`, or else from now on."""
        woken = asyncio.Event()
        feed = self._feeds.setdefault(encounter, Feed(self._deps, encounter))

        def wake(_: str | None) -> None:
            feed.stale = True
            woken.set()

        with self._counted(), self._wakeups.on(("encounter", encounter), wake):
            opened = (await Reader.open(self._deps, encounter, caller)).record.head.seq
            cursor = Cursor(encounter, opened if after is None else after)
            # The feed may be older than the state that was just read.
            feed.stale = True
            while True:
                woken.clear()
                self._require_open()
                reader = await self._reader(await feed.record(), caller, cursor)
                for entry in await feed.after(reader, cursor.seq):
                    cursor.move_to(entry)
                    yield EntryView(reader, entry)
                if cursor.catch_up(reader.record):
                    if (closed := reader.record.access.closed) and closed.deleted_at:
                        raise closed_encounter(closed)
                    await woken.wait()

    async def follow_client(
        self, caller: Caller, after: Mapping[str, int]
    ) -> AsyncGenerator[EntryView | Refusal, None]:
        """The entries of all a client's encounters: after `after` where it lists one, else from now on.

        A cursor that cannot be followed yields its refusal, and its encounter goes on from now.
        """
        deps, woken = self._deps, asyncio.Event()
        client = require_client(await deps.identify(caller))
        # A queue without repeats, so that one busy encounter cannot keep the others waiting.
        grown: dict[str | None, None] = {}

        def wake(encounter: str | None) -> None:
            grown[encounter] = None
            woken.set()

        with self._counted(), self._wakeups.on(("client", client), wake):
            heads = await heads_of(deps, client)
            cursors = {
                encounter: Cursor(encounter, after.get(encounter, seq)) for encounter, seq in heads.items()
            }
            for other in sorted(after.keys() - heads.keys()):
                # One that has been deleted is passed over, or its cursor would bar every resumption.
                if (await deps.encounters.load(other))[0]:
                    message = "A client key follows only the encounters that it created."
                    yield CursorRefused(other, Code.FORBIDDEN, message)
            grown.update(dict.fromkeys(encounter for encounter in after if encounter in cursors))
            while True:
                self._require_open()
                if not grown:
                    woken.clear()
                    await woken.wait()
                    continue
                del grown[encounter := next(iter(grown))]
                if encounter is None:
                    grown.update(dict.fromkeys(await self._behind(caller, cursors)))
                elif record := (await deps.encounters.load(encounter))[0]:
                    cursor = cursors.setdefault(encounter, Cursor(encounter, 0))
                    try:
                        reader = await self._reader(record, caller, cursor)
                        for entry in await reader.some_entries(cursor.seq + 1, reader.seq):
                            cursor.move_to(entry)
                            yield EntryView(reader, entry)
                    except CursorRefused as refusal:
                        cursor = cursors[encounter] = Cursor(encounter, record.head.seq)
                        yield refusal
                    if not cursor.catch_up(record):
                        wake(encounter)

    async def _reader(self, record: Record, caller: Caller, cursor: Cursor) -> Reader:
        """The credential is checked after the state was read, so nothing later than a revocation leaves."""
        reader = Reader.of(self._deps, record, await self._deps.identify(caller))
        cursor.require_within(record)
        return reader

    async def _behind(self, caller: Caller, cursors: Mapping[str, Cursor]) -> list[str]:
        heads = await heads_of(self._deps, require_client(await self._deps.identify(caller)))
        return [e for e, seq in heads.items() if e not in cursors or seq != cursors[e].seq]

    @contextmanager
    def _counted(self) -> Iterator[None]:
        """Each follower costs time at every entry."""
        who = visitor.get()
        if self._deps.settings.rate_limit and self._following[who] >= limits.FOLLOWERS_FROM_ONE:
            message = f"A visitor is limited to {limits.FOLLOWERS_FROM_ONE:,} subscriptions. Close some."
            raise Refusal(Code.RATE_LIMITED, message)
        self._following[who] += 1
        try:
            yield
        finally:
            self._following[who] -= 1
            if not self._following[who]:
                del self._following[who]

    def _require_open(self) -> None:
        if self._closing:
            raise Refusal(Code.UNAVAILABLE, "This server is stopping. Subscribe again from your last seq.")
