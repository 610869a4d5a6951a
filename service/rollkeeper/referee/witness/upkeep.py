"""What a host does for its witnesses with no request to prompt it: sending entries on, and noting trouble."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from rollkeeper.base.refusal import Refusal
from rollkeeper.base.sharing import Places
from rollkeeper.referee.background import every
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.witness.asking import Asking
from rollkeeper.referee.witness.calls import WitnessAway
from rollkeeper.store.access import Access, Witness
from rollkeeper.store.changeset import Changeset
from rollkeeper.store.record import Record

# A question that comes within this time takes the entries along, and saves a request.
GATHER_SECONDS = 0.1
RETRY_SECONDS, LONGEST_RETRY_SECONDS = 1, 15
SWEEP_SECONDS = 60
_TELLING_A_FORMER_ONE_MS = 7 * 86_400_000
_AT_ONCE, _AT_ONCE_TO_ONE = 128, 16

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, deps: Dependencies, finish: Callable[[Record], Awaitable[None]]) -> None:
        """`finish` makes the roll that an encounter has saved for its witness."""
        self.asking = Asking(deps)
        self._deps, self._finish = deps, finish
        self._places = Places(_AT_ONCE, _AT_ONCE_TO_ONE)
        # Those being looked after, and whether each has had news since it was last looked at.
        self._news: dict[str, bool] = {}
        self._sending: set[str] = set()
        self._tasks: asyncio.TaskGroup | None = None

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as self._tasks:
                await every(SWEEP_SECONDS, self._sweep)
        finally:
            self._tasks = None
            await self.asking.calls.close()

    def look_at(self, encounter: str) -> None:
        if self._tasks:
            if encounter not in self._news:
                # A group that is ending takes no more, and the next server's sweep finds what is left.
                with suppress(RuntimeError):
                    self._tasks.create_task(self._look_after(encounter))
            self._news[encounter] = True

    def send_on(self, stored: Changeset) -> None:
        """A roll goes at once, unless the last one is still on its way."""
        if self._tasks and stored.record.id not in self._sending:
            with suppress(RuntimeError):
                self._tasks.create_task(self._send_on(stored))
                self._sending.add(stored.record.id)

    async def _send_on(self, stored: Changeset) -> None:
        record = stored.record
        assert record.access.witness is not None
        try:
            await self.asking.send_on(stored, record.access.witness)
        except Refusal:
            self.look_at(record.id)
        finally:
            self._sending.remove(record.id)

    async def require_reachable(self, record: Record) -> None:
        assert record.access.witness is not None
        try:
            await self.asking.update(record, record.access.witness)
        except WitnessAway as away:
            await self.note_trouble(record, away.why)
            raise
        await self.note_trouble(record, None)

    async def note_trouble(self, record: Record, why: str | None) -> None:
        """So that the page can say why nothing rolls, and so that the turn begins again when that ends."""

        def noted(now: Record) -> Access:
            return now.access.but(witness=now.access.witness and now.access.witness.but(trouble=why))

        changed = record.access.witness and record.access.witness.trouble != why
        if why:
            self.look_at(record.id)
        if why or changed:
            await self._deps.hints.note_hindrance(record, self._deps.now())
        if changed:
            await self._deps.amend(record.id, noted)

    async def _sweep(self) -> None:
        for encounter in await self._deps.hints.witnessed():
            self.look_at(encounter)

    async def _look_after(self, encounter: str) -> None:
        pause = GATHER_SECONDS
        while self._news[encounter]:
            self._news[encounter] = False
            await asyncio.sleep(pause)
            # While it is busy, its own questions keep the witness up to date.
            if self._news[encounter] and pause == GATHER_SECONDS and not self._is_lagging(encounter):
                continue
            try:
                await self._catch_up(encounter)
                pause = GATHER_SECONDS
            except Refusal:
                self._news[encounter], pause = True, min(max(2 * pause, RETRY_SECONDS), LONGEST_RETRY_SECONDS)
            except Exception:
                log.exception("A witness could not be kept up to date", extra={"encounter": encounter})
        del self._news[encounter]

    def _is_lagging(self, encounter: str) -> bool:
        record = self._deps.encounters.cache.get(encounter)
        return not (record and record.access.witness) or self.asking.lag(record, record.access.witness) > 2

    async def _catch_up(self, encounter: str) -> None:
        record, _ = await self._deps.encounters.load(encounter)
        access = record.access if record else Access()
        if record and access.witness_to_tell:
            await self._tell_the_former_one(record, access.witness_to_tell)
        if not (record and access.witness):
            if not access.witness_to_tell:
                await self._deps.hints.remove_witnessed(encounter)
            return
        async with self._places.taken(access.witness.url):
            if access.saved_roll and not access.closed:
                await self._finish(record)
            elif access.witness.trouble or self.asking.lag(record, access.witness):
                await self.require_reachable(record)

    async def _tell_the_former_one(self, record: Record, witness: Witness) -> None:
        """Or it would go on vouching for the table. One that is away is tried at each sweep, for a week."""
        try:
            async with self._places.taken(witness.url):
                await self.asking.update(record, witness)
        except WitnessAway:
            if self._deps.now() - record.head.time < _TELLING_A_FORMER_ONE_MS:
                return

        def noted(now: Record) -> Access:
            same = now.access.former_witness == witness
            return now.access.but(former_witness=witness.but(told=True)) if same else now.access

        await self._deps.amend(record.id, noted)
