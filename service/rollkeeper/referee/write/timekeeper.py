"""Lapsing turns with no request to prompt it. Every replica tries, and the write path lets one succeed."""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import suppress

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee.background import every
from rollkeeper.referee.budget import OverBudget
from rollkeeper.referee.clocks import is_ahead, ledger_lead
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.witness.calls import WitnessAway
from rollkeeper.referee.write.pulse import BEAT_SECONDS, Pulse
from rollkeeper.referee.write.queue import CommandQueue
from rollkeeper.rules.commands.clock import Lapse
from rollkeeper.store.failures import DamagedLedger
from rollkeeper.store.hints import Deadline
from rollkeeper.store.memory import footprint
from rollkeeper.store.record import Record

POLL_SECONDS = 0.25
REPAIR_SECONDS = 900

# A hint is written before its append, so one that seems to be for nothing may only be early.
_GRACE_MS = 5_000
_AT_ONCE = 500

log = logging.getLogger(__name__)


class Timekeeper:
    def __init__(self, deps: Dependencies, queue: CommandQueue) -> None:
        self._deps = deps
        self._queue = queue
        self._polled_at = 0
        self._pulse = Pulse(deps)
        # The lapses that wait on a witness, which must not hold up other tables' clocks.
        self._apart: dict[str, asyncio.Task[None]] = {}

    async def run(self) -> None:
        await asyncio.gather(
            every(POLL_SECONDS, self.poll),
            every(BEAT_SECONDS, self._pulse.beat),
            every(REPAIR_SECONDS, self.repair),
        )

    async def poll(self) -> None:
        now = self._deps.now()
        if is_ahead(self._polled_at, now):
            # The clock has been put back, so the hints that it wrote are too late.
            await self.repair()
        self._polled_at = now
        hints = await self._deps.hints.deadlines_due(now, _AT_ONCE)
        if hints:
            # So that an outage which has only just ended is known before any turn lapses.
            await self._pulse.beat()
        for hint in hints:
            if hint.encounter not in self._apart:
                await self._logging_failure(hint.encounter, self._look_at(hint))

    async def repair(self) -> None:
        """Write again any hint that Redis has lost, or that a fast clock wrote."""
        async for encounter in self._deps.encounters.all_ids():
            await self._logging_failure(encounter, self._restore_hint(encounter))

    async def _look_at(self, hint: Deadline) -> None:
        record, _ = await self._deps.encounters.load(hint.encounter)
        if record and record.access.witness:
            self._apart[record.id] = asyncio.create_task(self._lapse_apart(hint, record))
        else:
            await self._lapse_if_due(hint, record)

    async def _lapse_apart(self, hint: Deadline, record: Record) -> None:
        with suppress(Refusal):
            await self._logging_failure(record.id, self._lapse_if_due(hint, record))
        del self._apart[record.id]

    async def _lapse_if_due(self, hint: Deadline, record: Record | None) -> None:
        deps = self._deps
        due = await self._due(record) if record else None
        if record and due is not None and due <= deps.now():
            try:
                if record.access.witness:
                    await self._queue.upkeep.require_reachable(record)
                    if record.access.witness.trouble:
                        # It has only just come back, so the turn has begun again.
                        return
                record = (await self._queue.send_as_host(hint.encounter, Lapse())).reader.record
            except Refusal as refusal:
                if refusal.code is Code.NOTHING_TO_DO or isinstance(refusal, OverBudget | WitnessAway):
                    return
                if refusal.code is not Code.LIMIT_EXCEEDED and not isinstance(refusal, DamagedLedger):
                    raise
                due = None
            else:
                due = await self._due(record)
        if due is not None:
            await deps.hints.add_deadline(Deadline(hint.encounter, due))
        if due != hint.at and deps.now() - hint.at > _GRACE_MS:
            await deps.hints.remove_deadline(hint)

    async def _restore_hint(self, encounter: str) -> None:
        deps = self._deps
        if (due := await deps.encounters.due_at(encounter)) is not None:
            ahead = is_ahead(await deps.encounters.head_time(encounter), deps.now())
            await deps.hints.add_deadline(Deadline(encounter, deps.now() if ahead else due))

    async def _due(self, record: Record) -> int | None:
        """When its turn lapses, by this server's clock. Never, on a server that lacks its system."""
        try:
            due = record.due
        except Refusal:
            return None
        if due is None:
            return None
        due -= await ledger_lead(self._deps.encounters, record, self._deps.now())
        due = self._pulse.postponed(due, record.encounter.game.options.turn_seconds * 1000)
        hints, now = self._deps.hints, self._deps.now()
        until, account = await hints.hindrance(record)
        if account and max(due, until) <= now:
            # They may have been refused until just now, so the turn begins again even if there is room.
            room = await self._deps.budget.has_room(account, footprint(record))
            await hints.note_hindrance(record, now, None if room else account)
            until, _ = await hints.hindrance(record)
        return max(due, until)

    @staticmethod
    async def _logging_failure(encounter: str, work: Awaitable[None]) -> None:
        try:
            await work
        except Exception as error:
            if isinstance(error, Refusal) and error.code is Code.UNAVAILABLE:
                raise
            log.exception("The clock of an encounter failed", extra={"encounter": encounter})
