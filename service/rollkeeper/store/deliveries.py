"""How far each webhook has got in each ledger, who is working on it, and when to look at it next.

The ledger is the queue. The schedule lies outside any encounter's slot, so it is only a hint.
"""

import secrets
from collections.abc import AsyncIterator
from typing import Annotated, NamedTuple

from rollkeeper.base import limits
from rollkeeper.base.model import Model
from rollkeeper.ledger.entry import NO_HASH
from rollkeeper.rules.engine.switches import ADDED
from rollkeeper.store import keys
from rollkeeper.store.attachments import Attachments
from rollkeeper.store.connection import Connection, Script
from rollkeeper.store.record import Header
from rollkeeper.store.webhooks import Webhooks

# It outlasts one attempt, and is renewed before the next.
LEASE_MS = (limits.WEBHOOK_SECONDS + 5) * 1000

_LEASE = Script("lease")


class Delivery(NamedTuple):
    """One webhook's following of one encounter."""

    encounter: str
    webhook: str

    def __str__(self) -> str:
        return f"{self.encounter} {self.webhook}"


class Retry(Model):
    failures: int
    first_at: int
    last_at: int
    next_at: int


class DeliveryCursor(Model):
    # Of the last entry that is wholly delivered.
    seq: int = 0
    hash: str = NO_HASH
    time: int = 0
    # How many messages of the next entry are.
    sent: int = 0
    # The last deadline of which it has reminded.
    reminded: int | None = None
    retry: Retry | None = None
    # The subject of a message whose text was refused, and whose fallback has yet to be delivered.
    blocked: Annotated[str | None, ADDED] = None


class Lease:
    def __init__(self, connection: Connection, delivery: Delivery) -> None:
        self._connection, self._delivery, self._token = connection, delivery, secrets.token_hex(12)

    async def take(self) -> bytes | None:
        """Its cursor as JSON, which is empty if it has none. None if another holds the lease."""
        return await self._do("take")

    async def move(self, cursor: DeliveryCursor) -> bool:
        """This renews the lease. False if that has run out, or the cursor has been removed."""
        return bool(await self._do("move", cursor.model_dump_json()))

    async def release(self) -> None:
        await self._do("release")

    async def _do(self, verb: str, cursor: str = "") -> bytes | None:
        encounter, webhook = self._delivery
        place = (keys.keys_of(encounter).cursors, keys.lease(encounter, webhook))
        found: bytes | None = await self._connection.commit(
            _LEASE, place, (verb, webhook, self._token, LEASE_MS, cursor)
        )
        return found


class Deliveries:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def begin(self, delivery: Delivery) -> None:
        """From the head, or from the start of a ledger that has yet to be stored. A repeat does nothing."""
        place, cursor = keys.keys_of(delivery.encounter), DeliveryCursor()
        if header := await self._connection.call("HGET", place.state, "record"):
            head = Header.model_validate_json(header).head
            cursor = DeliveryCursor(seq=head.seq, hash=head.hash, time=head.time)
        await self._connection.call("HSETNX", place.cursors, delivery.webhook, cursor.model_dump_json())

    async def take_over(self, delivery: Delivery, webhook: str) -> None:
        """Begin where another webhook had got to, unless it has begun already."""
        cursors = keys.keys_of(delivery.encounter).cursors
        if held := await self._connection.call("HGET", cursors, webhook):
            cursor = DeliveryCursor.model_validate_json(held).but(retry=None)
            await self._connection.call("HSETNX", cursors, delivery.webhook, cursor.model_dump_json())

    async def begin_for_client(self, client: str, encounter: str) -> None:
        for webhook in await Webhooks(Attachments.of_client(self._connection, client)).all():
            await self.begin(Delivery(encounter, webhook))

    async def end(self, delivery: Delivery) -> None:
        await self._connection.call("HDEL", keys.keys_of(delivery.encounter).cursors, delivery.webhook)

    async def of(self, encounter: str) -> list[Delivery]:
        webhooks = await self._connection.call("HKEYS", keys.keys_of(encounter).cursors)
        return [Delivery(encounter, webhook.decode()) for webhook in webhooks]

    async def unfinished(self, encounter: str) -> list[Delivery]:
        """Those that are behind or may owe a reminder, found without parsing its state."""
        place = keys.keys_of(encounter)
        cursors = await self._connection.call("HGETALL", place.cursors)
        head, due = await self._connection.call("HMGET", place.state, "hash", "due")
        return [
            Delivery(encounter, webhook.decode())
            for webhook, cursor in cursors.items()
            if head and (due or head not in cursor)
        ]

    async def followed_encounters(self) -> AsyncIterator[str]:
        """Possibly with repeats."""
        async for key in self._connection.scan(keys.CURSORS_PATTERN):
            yield keys.encounter_in(key)

    async def announce(self, encounter: str) -> None:
        """Have its deliveries looked at, as an append does."""
        await self._connection.call("PUBLISH", keys.TO_DELIVER, encounter)

    async def schedule(self, delivery: Delivery, at: int | None) -> None:
        if at is None:
            await self._connection.call("ZREM", keys.DELIVERIES, str(delivery))
        else:
            await self._connection.call("ZADD", keys.DELIVERIES, at, str(delivery))

    async def schedule_by(self, delivery: Delivery, at: int) -> None:
        await self._connection.call("ZADD", keys.DELIVERIES, "LT", at, str(delivery))

    async def due(self, now: int, count: int) -> list[Delivery]:
        found = await self._connection.call("ZRANGEBYSCORE", keys.DELIVERIES, "-inf", now, "LIMIT", 0, count)
        return [Delivery(*member.decode().split()) for member in found]
