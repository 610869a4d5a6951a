"""What every part of the referee depends on: the settings, the keys, the clock and the store."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime

from rollkeeper.base import limits
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.entry import canonical
from rollkeeper.ledger.signing import Keyring
from rollkeeper.ledger.writer import Head, Writer, closing_line
from rollkeeper.referee.access import Caller, Identity, identify
from rollkeeper.referee.budget import Budget
from rollkeeper.referee.clocks import SteadyClock
from rollkeeper.referee.settings import Settings
from rollkeeper.store.access import Access, ClosedBecause, Closure
from rollkeeper.store.campaigns import Campaigns
from rollkeeper.store.clients import Clients
from rollkeeper.store.connection import Connection
from rollkeeper.store.deliveries import Deliveries
from rollkeeper.store.encounters import Encounters
from rollkeeper.store.hints import Hints
from rollkeeper.store.maintenance import Archived, Maintenance, Snapshot
from rollkeeper.store.record import Record

_MOST_TRIES = 20


class Dependencies:
    def __init__(
        self,
        settings: Settings,
        keyring: Keyring,
        connection: Connection,
        now: Callable[[], int] | None = None,
    ) -> None:
        self.settings = settings
        self.keyring = keyring
        self.connection = connection
        self.now = now or SteadyClock()
        self.writer = Writer(keyring, secrets.token_bytes)
        self.encounters = Encounters(connection)
        self.maintenance = Maintenance(connection)
        self.hints = Hints(connection)
        self.budget = Budget(self.hints, settings.rate_limit)
        self.deliveries = Deliveries(connection)
        self.clients = Clients(connection)
        self.campaigns = Campaigns(connection)

    async def identify(self, caller: Caller) -> Identity:
        return await identify(caller, self.keyring.secret, self.clients, self.campaigns)

    async def load(self, encounter: str) -> Record:
        record, _ = await self.encounters.load(encounter)
        if record is None:
            raise await self.missing(encounter)
        return record

    async def amend(self, encounter: str, change: Callable[[Record], Access]) -> Record:
        """Change who may act, with no entry. `change` is called again if a write came first."""
        for _ in range(_MOST_TRIES):
            record = await self.load(encounter)
            if (access := change(record)) == record.access:
                return record
            if amended := await self.encounters.amend(record, access):
                await self.connection.confirm(encounter, record.head.seq, record.head.hash)
                return amended
        raise Refusal(Code.RATE_LIMITED, "Too many others are writing to this encounter. Try again.")

    def closing_signature(self, encounter: str, head: Head, access: Access | None = None) -> str | None:
        """A closed encounter keeps its own. None if this server lacks the key."""
        if access and access.closed:
            return access.closed.signature
        held = head.key in self.keyring.public_keys
        return self.writer.closing(encounter, head)["signature"] if held else None

    def note_of(self, encounter: str, last: Snapshot) -> Archived:
        return Archived(
            time=self.now(),
            entries=last.seq,
            hash=last.hash,
            owner=last.access.owner,
            key=last.key or None,
            signature=self.closing_signature(encounter, last.head, last.access),
        )

    async def missing(self, encounter: str) -> Refusal:
        """Why it is not in the store."""
        await self.require_not_archived(encounter)
        if (note := await self.maintenance.erased(encounter)) is None:
            return unknown_encounter(encounter)
        message = (
            f"This encounter was deleted, and erased on {day_of(note.time)}. It had {note.entries:,} entries."
        )
        if note.signature:
            line = closing_line(encounter, Head(seq=note.entries, hash=note.hash), note.signature)
            message += f" Its closing line is {canonical(line).decode()}"
        return Refusal(Code.UNKNOWN_ENCOUNTER, message, "encounterId")

    async def require_not_archived(self, encounter: str) -> None:
        """Of one that is not in the store."""
        if note := await self.maintenance.archived(encounter):
            message = (
                f"This encounter was idle, and the host archived it on {day_of(note.time)}. "
                f"Ask the host to restore {encounter}."
            )
            raise Refusal(Code.ARCHIVED, message, "encounterId")


def day_of(time: int) -> str:
    return f"{datetime.fromtimestamp(time // 1000, UTC):%Y-%m-%d}"


def closed_encounter(closed: Closure) -> Refusal:
    if closed.deleted_at:
        message = (
            f"This encounter was deleted on {day_of(closed.deleted_at)}. For {limits.DELETED_DAYS} days "
            "from then it can be read and exported, and its founder can reopen it."
        )
    elif closed.cause is ClosedBecause.KEYS_LOST:
        message = (
            "This encounter was restored without its keys, so it can only be read. "
            "Save its party, and play on in a new one."
        )
    else:
        message = "This is a witness's copy, which can only be read. Play at the encounter's own host."
    return Refusal(Code.CLOSED, message, "encounterId")


def unknown_encounter(encounter: str) -> Refusal:
    # What was sent may be a token, which no message may repeat.
    what = "that id" if encounter.startswith("rk") and "_" in encounter else f"the id {shown(encounter)}"
    message = f"No encounter has {what}. Check that it is whole."
    return Refusal(Code.UNKNOWN_ENCOUNTER, message, "encounterId")
