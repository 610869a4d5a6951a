"""What spans encounters. It cannot be written atomically with any of them, so it is only ever a hint."""

from typing import NamedTuple

from rollkeeper.base import limits
from rollkeeper.rules.commands.clock import due_at
from rollkeeper.store import keys
from rollkeeper.store.connection import Connection, Script
from rollkeeper.store.record import Record

_COUNT, _BEAT = Script("count"), Script("beat")
_OUTAGES_KEPT = 100
_DAY_MS = 86_400_000


class Deadline(NamedTuple):
    """A time by which to look at an encounter's clock."""

    encounter: str
    at: int

    def __str__(self) -> str:
        return f"{self.encounter} {self.at}"


class Outage(NamedTuple):
    """A time in which no command could be written."""

    start: int
    end: int


class Hindrance(NamedTuple):
    until: int
    # That of the player who was refused for lack of room, if that was the cause.
    account: str | None


class Hints:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def add_deadline(self, deadline: Deadline) -> None:
        await self._connection.call("ZADD", keys.DEADLINES, deadline.at, str(deadline))

    async def remove_deadline(self, deadline: Deadline) -> None:
        await self._connection.call("ZREM", keys.DEADLINES, str(deadline))

    async def deadlines_due(self, now: int, count: int) -> list[Deadline]:
        found = await self._connection.call("ZRANGEBYSCORE", keys.DEADLINES, "-inf", now, "LIMIT", 0, count)
        return [
            Deadline(encounter, int(at)) for encounter, at in (member.decode().split() for member in found)
        ]

    async def any_deadline(self) -> bool:
        return bool(await self._connection.call("EXISTS", keys.DEADLINES))

    async def beat(self, now: int, shortest_outage: int | None) -> list[Outage]:
        """Note that commands can be written. A longer time since any replica last did was an outage."""
        arguments = (now, -1 if shortest_outage is None else shortest_outage, _OUTAGES_KEPT)
        found = await self._connection.read(_BEAT, (keys.OUTAGES,), arguments)
        return [Outage(*map(int, outage.split())) for outage in found]

    async def note_hindrance(self, record: Record, now: int, account: str | None = None) -> None:
        """Its table could not play just now, through no choice of its own, so its turn begins again."""
        if (due := due_at(game := record.encounter.game)) is not None:
            turn = game.options.turn_seconds * 1000
            note = f"{now + turn} {due} {account or ''}"
            await self._connection.call("SET", keys.hindered(record.id), note, "PX", 2 * turn + _DAY_MS)

    async def hindrance(self, record: Record) -> Hindrance:
        """Of the turn that is under way."""
        note = await self._connection.call("GET", keys.hindered(record.id))
        until, due, account = (note or b"0 0 ").decode().split(" ")
        return Hindrance(int(until), account or None) if int(due) == record.due else Hindrance(0, None)

    async def count_stored(self, account: str, size: int) -> int:
        """How many bytes it has stored in its current window, these included."""
        window = limits.VISITOR_DAYS * 24 * 3600
        return int(await self._connection.read(_COUNT, (keys.stored_by(account),), (window, size)))

    async def stored_by(self, account: str) -> int:
        return int(await self._connection.call("GET", keys.stored_by(account)) or 0)

    async def add_witnessed(self, encounter: str) -> None:
        await self._connection.call("SADD", keys.WITNESSED, encounter)

    async def remove_witnessed(self, encounter: str) -> None:
        await self._connection.call("SREM", keys.WITNESSED, encounter)

    async def witnessed(self) -> list[str]:
        """The encounters that have a witness."""
        return [encounter.decode() for encounter in await self._connection.call("SMEMBERS", keys.WITNESSED)]

    async def add_client_encounter(self, client: str, encounter: str) -> None:
        await self._connection.call("ZADD", keys.encounters_of_client(client), 0, encounter)

    async def remove_client_encounter(self, client: str, encounter: str) -> None:
        await self._connection.call("ZREM", keys.encounters_of_client(client), encounter)

    async def client_encounters(self, client: str, after: str, count: int) -> list[str]:
        """In the order of their ids."""
        found = await self._connection.call(
            "ZRANGEBYLEX", keys.encounters_of_client(client), f"({after}", "+", "LIMIT", 0, count
        )
        return [encounter.decode() for encounter in found]

    async def count_creation(self, address: str) -> int:
        """How many encounters this address has asked for in its current hour, this one included."""
        return int(await self._connection.read(_COUNT, (keys.address_rate(address),), (3600, 1)))

    async def seconds_until_next_hour(self, address: str) -> int:
        """When that count starts again, rounded up."""
        return max(0, int(await self._connection.call("PTTL", keys.address_rate(address)))) // 1000 + 1
