"""What every part of the referee depends on: the settings, the keys, the clock and the store."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime

from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.signing import Keyring
from rollkeeper.ledger.writer import Writer
from rollkeeper.referee.budget import Budget
from rollkeeper.referee.clocks import SteadyClock
from rollkeeper.referee.settings import Settings
from rollkeeper.store.clients import Clients
from rollkeeper.store.connection import Connection
from rollkeeper.store.deliveries import Deliveries
from rollkeeper.store.encounters import Encounters
from rollkeeper.store.hints import Hints
from rollkeeper.store.maintenance import Maintenance
from rollkeeper.store.record import Record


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

    async def load(self, encounter: str) -> Record:
        record, _ = await self.encounters.load(encounter)
        if record is None:
            await self.require_not_archived(encounter)
            raise unknown_encounter(encounter)
        return record

    async def require_not_archived(self, encounter: str) -> None:
        """Of one that is not in the store."""
        if note := await self.maintenance.archived(encounter):
            day = datetime.fromtimestamp(note.time // 1000, UTC)
            message = (
                f"This encounter was idle, and the host archived it on {day:%Y-%m-%d}. "
                f"Ask the host to restore {encounter}."
            )
            raise Refusal(Code.ARCHIVED, message, "encounterId")


def unknown_encounter(encounter: str) -> Refusal:
    # What was sent may be a token, which no message may repeat.
    what = "that id" if encounter.startswith("rk") and "_" in encounter else f"the id {shown(encounter)}"
    message = f"No encounter has {what}. Check that it is whole. It may also have been deleted."
    return Refusal(Code.UNKNOWN_ENCOUNTER, message, "encounterId")
