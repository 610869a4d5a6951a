"""Following encounters as they are written. Pub/sub only wakes readers: the entries come from the ledger."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from weakref import WeakValueDictionary

from rollkeeper import limits
from rollkeeper.model import Json
from rollkeeper.referee.access import Caller, Identity, identify
from rollkeeper.referee.desk import Desk
from rollkeeper.referee.owned import owned_ids, require_client
from rollkeeper.referee.reader import Reader
from rollkeeper.refusal import Code, Refusal
from rollkeeper.store import keys
from rollkeeper.store.record import Record

# How far a follower that has caught up may fall behind before it is dropped.
SLACK = 1_000
_RECENT = 2 * limits.PAGE
# Pub/sub delivers at most once, so everyone also looks this often.
_LOOK_SECONDS = 15
_RECHECK_KEY_SECONDS = 2

# Called with the encounter that grew, or with None when any may have.
_Wake = Callable[[str | None], None]
Update = tuple[Reader, Json]


class _Feed:
    """One encounter's latest state and entries, read once for all its followers in this process."""

    def __init__(self, desk: Desk, encounter: str) -> None:
        self._desk, self._encounter = desk, encounter
        self._record: Record | None = None
        self._recent: deque[Json] = deque(maxlen=_RECENT)
        self._reading = asyncio.Lock()
        self.stale = True

    async def record(self) -> Record:
        async with self._reading:
            if self.stale or self._record is None:
                self.stale = False
                try:
                    self._record = await self._caught_up()
                except BaseException:
                    self.stale = True
                    raise
            return self._record

    async def _caught_up(self) -> Record:
        record = await self._desk.load(self._encounter)
        last, recent = record.head.seq, self._recent
        if self._record and record.head.hash != self._record.head.hash:
            first = max(self._record.head.seq + 1, last - _RECENT + 1)
            fresh = await self._desk.encounters.entries(self._encounter, first, last)
            if not (recent and fresh and fresh[0]["prev"] == recent[-1]["hash"]):
                recent.clear()
            recent.extend(fresh)
        return record

    async def after(self, reader: Reader, seq: int) -> list[Json]:
        last = min(reader.record.head.seq, seq + limits.PAGE)
        if self._recent and self._recent[0]["seq"] <= seq + 1:
            return [reader.sight.entry(entry) for entry in self._recent if seq < entry["seq"] <= last]
        return await reader.entries(seq + 1, last)


class Live:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._feeds: WeakValueDictionary[str, _Feed] = WeakValueDictionary()
        # By encounter id, or by client name with a space before it.
        self._followers: dict[str, set[_Wake]] = {}
        self._wanted = asyncio.Event()
        self._closing = False

    @property
    def followers(self) -> int:
        return sum(map(len, self._followers.values()))

    async def run(self) -> None:
        """Listen, over one connection, from when the first follower comes."""
        await self._wanted.wait()
        while True:
            with suppress(Refusal):
                await self._listen()
            await asyncio.sleep(0.5)

    def close(self) -> None:
        """End every subscription, so that its client resumes on another replica."""
        self._closing = True
        self._wake_all()

    async def follow(self, encounter: str, caller: Caller, after: int | None) -> AsyncGenerator[Update, None]:
        """Every entry after `after`, or else from now on, once each and in order."""
        desk, woken = self._desk, asyncio.Event()
        feed = self._feeds.setdefault(encounter, _Feed(desk, encounter))
        with self._following(encounter, lambda _: woken.set()):
            reader = await Reader.open(desk, encounter, caller)
            place = _Place(reader.record.head.seq if after is None else after)
            place.require_within(reader.record)
            who = _Follower(desk, reader.identity)
            feed.stale = True
            while True:
                woken.clear()
                self._require_open()
                reader = Reader.of(desk, await feed.record(), await who.identity())
                place.require_within(reader.record)
                for entry in await feed.after(reader, place.seq):
                    place.move_to(entry)
                    yield reader, entry
                if place.seq == reader.record.head.seq:
                    place.caught_up = True
                    await woken.wait()

    async def follow_client(self, caller: Caller, after: Mapping[str, int]) -> AsyncGenerator[Update, None]:
        """The entries of all a client's encounters: after `after` where it lists one, else from now on."""
        desk, woken = self._desk, asyncio.Event()
        who = _Follower(desk, await identify(caller, desk.clients))
        client = require_client(await who.identity())
        grown: set[str | None] = set(after)

        def wake(encounter: str | None) -> None:
            grown.add(encounter)
            woken.set()

        with self._following(f" {client}", wake):
            heads = {e: await desk.encounters.head_seq(e) async for e in owned_ids(desk, client)}
            if not after.keys() <= heads.keys():
                raise Refusal(
                    Code.FORBIDDEN, "A client key follows only the encounters that it created.", "after"
                )
            places = {encounter: _Place(seq) for encounter, seq in (heads | dict(after)).items()}
            while True:
                self._require_open()
                identity = await who.identity()
                if not grown:
                    woken.clear()
                    await woken.wait()
                elif (encounter := grown.pop()) is None:
                    grown.update(await self._behind(client, places))
                elif record := (await desk.encounters.load(encounter))[0]:
                    reader, place = Reader.of(desk, record, identity), places.setdefault(encounter, _Place(0))
                    place.require_within(record)
                    for entry in await reader.entries(place.seq + 1, place.seq + limits.PAGE):
                        place.move_to(entry)
                        yield reader, entry
                    if place.seq < record.head.seq:
                        grown.add(encounter)
                    else:
                        place.caught_up = True

    async def _behind(self, client: str, places: Mapping[str, "_Place"]) -> list[str]:
        head_seq, owned = self._desk.encounters.head_seq, owned_ids(self._desk, client)
        return [e async for e in owned if e not in places or await head_seq(e) != places[e].seq]

    async def _listen(self) -> None:
        async with self._desk.connection.subscribed(keys.APPENDED) as listener:
            look_at = time.monotonic() + _LOOK_SECONDS
            while True:
                message = await listener.get_message(timeout=1)
                if message and message["type"] == "message":
                    encounter, _, owner = message["data"].decode().partition(" ")
                    if feed := self._feeds.get(encounter):
                        feed.stale = True
                    for wake in (*self._followers.get(encounter, ()), *self._followers.get(f" {owner}", ())):
                        wake(encounter)
                # Anything may have been missed before a subscription was confirmed, or confirmed again.
                if (message and message["type"] == "subscribe") or time.monotonic() > look_at:
                    look_at = time.monotonic() + _LOOK_SECONDS
                    self._wake_all()
                    await listener.ping()

    def _wake_all(self) -> None:
        for feed in self._feeds.values():
            feed.stale = True
        for followers in self._followers.values():
            for wake in followers:
                wake(None)

    def _require_open(self) -> None:
        if self._closing:
            raise Refusal(Code.UNAVAILABLE, "This server is stopping. Subscribe again from your last seq.")

    @contextmanager
    def _following(self, what: str, wake: _Wake) -> Iterator[None]:
        self._wanted.set()
        self._followers.setdefault(what, set()).add(wake)
        try:
            yield
        finally:
            self._followers[what].discard(wake)
            if not self._followers[what]:
                del self._followers[what]


class _Follower:
    """A seat's token is checked against every new state. A client key has to be looked up again."""

    def __init__(self, desk: Desk, identity: Identity) -> None:
        self._desk, self._identity, self._checked = desk, identity, time.monotonic()

    async def identity(self) -> Identity:
        if self._identity.client and time.monotonic() - self._checked > _RECHECK_KEY_SECONDS:
            self._identity = await identify(self._identity.caller, self._desk.clients)
            self._checked = time.monotonic()
        return self._identity


class _Place:
    """How far a follower has read in one ledger."""

    def __init__(self, seq: int) -> None:
        self.seq = seq
        self.caught_up = False
        self._hash: str | None = None

    def require_within(self, record: Record) -> None:
        head = record.head
        if not 0 <= self.seq <= head.seq or (self.seq == head.seq and self._hash not in (None, head.hash)):
            raise self._lost()
        if self.caught_up and head.seq - self.seq > SLACK:
            message = (
                f"This reader fell over {SLACK:,} entries behind. Subscribe again after entry {self.seq}."
            )
            raise Refusal(Code.TOO_SLOW, message)

    def move_to(self, entry: Json) -> None:
        if self._hash not in (None, entry["prev"]):
            raise self._lost()
        self.seq, self._hash = entry["seq"], entry["hash"]

    def _lost(self) -> Refusal:
        message = (
            f"The ledger does not hold entry {self.seq} as this reader had it. Read the encounter afresh."
        )
        return Refusal(Code.STATE_CHANGED, message, "after")
