"""Bringing one webhook up to the head of one ledger, under a lease: in order, and at least once."""

import random
import time
from contextlib import suppress

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Refusal
from rollkeeper.referee.access import Caller, Identity
from rollkeeper.referee.clocks import ledger_lead
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.notify.formats import FORMATS
from rollkeeper.referee.notify.sender import Failure, Message, Sender
from rollkeeper.referee.read.entry_view import EntryView
from rollkeeper.referee.read.reader import Reader, ledger_changed
from rollkeeper.store.attachments import Attachments
from rollkeeper.store.deliveries import LEASE_MS, Delivery, DeliveryCursor, Lease, Retry
from rollkeeper.store.record import Record
from rollkeeper.store.webhooks import Webhook, Webhooks

_HOUR_MS = 3_600_000
FIRST_RETRY_MS = 2_000
LONGEST_RETRY_MS = _HOUR_MS
LONGEST_RETRY_AFTER_MS = 24 * _HOUR_MS
GIVING_UP_DAYS = 5
# After this it begins no further message, and gives its place to others.
TURN_SECONDS = 2


class _Interrupted(Exception):
    """Its argument is when to look again, if ever."""


async def catch_up(deps: Dependencies, sender: Sender, delivery: Delivery) -> None:
    lease = Lease(deps.connection, delivery)
    if (cursor := await lease.take()) is None:
        # In case its holder dies.
        await deps.deliveries.schedule_by(delivery, deps.now() + LEASE_MS)
        return
    try:
        await deps.deliveries.schedule(delivery, deps.now() + LEASE_MS)
        record, again = (await deps.encounters.load(delivery.encounter))[0], None
        if record and cursor:
            turn = _Turn(sender, Reader(deps, record, Identity(Caller()), None), delivery, lease)
            again = await turn.run(DeliveryCursor.model_validate_json(cursor))
        await deps.deliveries.schedule(delivery, again)
    finally:
        # It runs out by itself, and a refusal must not take the place of a cancellation.
        with suppress(Refusal):
            await lease.release()


class _Turn:
    _cursor: DeliveryCursor

    def __init__(self, sender: Sender, spectator: Reader, delivery: Delivery, lease: Lease) -> None:
        self._sender, self._spectator, self._delivery, self._lease = sender, spectator, delivery, lease
        self._deps = spectator.deps
        self._ends = time.monotonic() + TURN_SECONDS
        self._moved = False

    async def run(self, cursor: DeliveryCursor) -> int | None:
        """When to look again, if ever."""
        try:
            webhook, _ = await self._webhook()
            retry, now = cursor.retry, self._deps.now()
            # One that is further off than any is ever set was set by a wrong clock.
            if retry and (retry.last_at < webhook.resumed_at or retry.next_at > now + LONGEST_RETRY_AFTER_MS):
                retry = None
            if retry and now < retry.next_at:
                return retry.next_at
            self._cursor = cursor.but(retry=retry)
            while (self._cursor.seq, self._cursor.hash) != (self._spectator.seq, self._spectator.hash):
                self._yield_if_late()
                await self._next_entry(webhook)
            return await self._remind(webhook)
        except _Interrupted as interrupted:
            again: int | None = interrupted.args[0]
            return again

    def _yield_if_late(self) -> None:
        if self._moved and time.monotonic() > self._ends:
            raise _Interrupted(self._deps.now())

    async def _next_entry(self, webhook: Webhook) -> None:
        reader, cursor = self._spectator, self._cursor
        found = await self._deps.encounters.entry_and_wait(reader.id, cursor.seq + 1)
        if cursor.seq >= reader.seq or found is None or found[0]["prev"] != cursor.hash:
            await self._move(_past(cursor, await self._last_in_common()))
            return
        entry, wait = found
        view = EntryView(reader, reader.sight.entry(entry))
        for message in (await FORMATS[webhook.format].about_entry(view, wait))[cursor.sent :]:
            self._yield_if_late()
            await self._send(message)
            await self._move(self._cursor.but(sent=self._cursor.sent + 1, retry=None, blocked=None))
        await self._move(_past(self._cursor, entry))

    async def _last_in_common(self) -> Json:
        """Redis has lost a tail that was delivered. All that took its place was written later than it."""
        reader, cursor = self._spectator, self._cursor
        entry = await reader.entry(max(1, min(cursor.seq, reader.seq)))
        while entry["seq"] > 1 and entry["time"] > cursor.time:
            entry = await reader.entry(entry["seq"] - 1)
        if entry["hash"] == cursor.hash:
            # Then it is the next entry that is amiss.
            raise ledger_changed()
        return entry

    async def _remind(self, webhook: Webhook) -> int | None:
        """When a third of a turn's time is left."""
        record, now = self._spectator.record, self._deps.now()
        deadline = record.due
        if deadline is not None and deadline != self._cursor.reminded:
            left = deadline - now - await ledger_lead(self._deps.encounters, record, now)
            if (early := left - record.encounter.game.options.turn_seconds * 1000 // 3) > 0:
                return now + early
            for message in (
                await FORMATS[webhook.format].reminder(self._spectator, deadline) if left > 0 else ()
            ):
                await self._send(message)
            await self._move(self._cursor.but(reminded=deadline, retry=None, blocked=None))
        return None

    async def _send(self, message: Message) -> None:
        # Read afresh, so that nothing more goes to one that has been removed.
        webhook, holder = await self._webhook()
        now = self._deps.now()
        if now < (until := webhook.paused_until or 0) <= now + LONGEST_RETRY_AFTER_MS:
            raise _Interrupted(until)
        if message.fallback and self._cursor.blocked == message.subject:
            message = Message(message.subject, message.fallback)
        failure, pause_ms = await self._sender.send(webhook, message)
        now = self._deps.now()
        if pause_ms:
            await holder.note(webhook.id, paused_until=now + min(pause_ms, LONGEST_RETRY_AFTER_MS))
        if failure is None:
            if webhook.failing:
                await holder.note(webhook.id, failing=False, recovered_at=now)
        elif failure.blocked and message.fallback:
            await holder.note(webhook.id, failed_at=now, failure=failure.reason)
            await self._move(self._cursor.but(blocked=message.subject))
            await self._send(message)
        else:
            raise _Interrupted(await self._fail(webhook, holder, failure))

    async def _fail(self, webhook: Webhook, holder: Webhooks, failure: Failure) -> int | None:
        """When to try again, if ever."""
        now = self._deps.now()
        retry = next_retry(self._cursor.retry, failure, now)
        # A client's may have been delivering for other encounters meanwhile.
        failing_for = now - max(retry.first_at, webhook.recovered_at)
        stop = FORMATS[webhook.format].must_stop(failure) or failing_for > GIVING_UP_DAYS * 24 * _HOUR_MS
        stopping = {"stopped": True} if stop else {}
        await holder.note(webhook.id, failed_at=now, failure=failure.reason, failing=True, **stopping)
        # Once it is mended, the message is tried whole again.
        await self._move(self._cursor.but(retry=retry, blocked=None if stop else self._cursor.blocked))
        return None if stop else retry.next_at

    async def _webhook(self) -> tuple[Webhook, Webhooks]:
        for holder in _holders(self._deps, self._spectator.record):
            if webhook := (await holder.all()).get(self._delivery.webhook):
                if webhook.stopped:
                    raise _Interrupted(None)
                return webhook, holder
        await self._deps.deliveries.end(self._delivery)
        raise _Interrupted(None)

    async def _move(self, cursor: DeliveryCursor) -> None:
        if not await self._lease.move(cursor):
            raise _Interrupted(self._deps.now())
        self._cursor, self._moved = cursor, True


def next_retry(earlier: Retry | None, failure: Failure, now: int) -> Retry:
    """The pause doubles, with jitter, so that all who failed together do not come back together."""
    failures = earlier.failures + 1 if earlier else 1
    pause = min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS) * random.uniform(0.5, 1)
    wait = max(int(pause), min(failure.retry_after_ms, LONGEST_RETRY_AFTER_MS))
    return Retry(
        failures=failures, first_at=earlier.first_at if earlier else now, last_at=now, next_at=now + wait
    )


def _past(cursor: DeliveryCursor, entry: Json) -> DeliveryCursor:
    return cursor.but(seq=entry["seq"], hash=entry["hash"], time=entry["time"], sent=0)


def _holders(deps: Dependencies, record: Record) -> list[Webhooks]:
    attached = [Attachments.of_encounter(deps.connection, record.id)]
    if record.access.owner:
        attached.append(Attachments.of_client(deps.connection, record.access.owner))
    return list(map(Webhooks, attached))
