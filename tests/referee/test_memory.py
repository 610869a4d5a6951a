"""Redis's memory is shared by visitor, and a turn gets back the time in which its player could not act."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress

import pytest

from rollkeeper.base import limits
from rollkeeper.base.refusal import Refusal
from rollkeeper.referee.budget import OverBudget
from rollkeeper.referee.write import pulse
from rollkeeper.store import keys
from rollkeeper.store.memory import memory_of
from tests.support.hosted import Rolls, hosted, in_a_loop, refused
from tests.support.nukaloha import ghoul, joe
from tests.support.redises import DURABLE, RedisServer
from tests.support.visitors import by

LONG_NAME, HOUR = "W" * 80, 3_600_000
FLOOD = json.dumps({"roll": {"notation": "1000d1000000", "actor": LONG_NAME}})


@pytest.fixture
def server(tmp_path):
    with RedisServer(tmp_path / "redis", *DURABLE, "--maxmemory", "16mb") as running:
        yield running


@asynccontextmanager
async def limited(server):
    async with hosted(server.url, rate_limit=True) as referee:
        await measure(referee)
        yield referee


async def measure(referee):
    await referee.deps.budget.update(await memory_of(referee.deps.connection))


async def table_for(referee, *combatants):
    table = await Rolls.open(referee)
    for combatant in combatants:
        await table.send(json.dumps({"join": combatant}))
    return table


async def flood(referee, tables=1):
    """All at once, with no new measure of the memory in between. Returns how many rolls got in."""
    opened = [await table_for(referee, joe | {"name": LONG_NAME}) for _ in range(tables)]
    sent = (table.send(FLOOD) for _ in range(45) for table in opened)
    answers = await asyncio.gather(*sent, return_exceptions=True)
    assert {type(answer) for answer in answers if isinstance(answer, Exception)} == {OverBudget}
    await measure(referee)
    return sum(not isinstance(answer, Exception) for answer in answers)


@pytest.mark.parametrize("address", ["other", "greedy"])
@in_a_loop
async def test_a_table_plays_on_beside_a_flood_even_from_its_own_address(server, address):
    async with limited(server) as referee:
        table = await by(address, table_for(referee, joe, ghoul))
        assert await by("greedy", flood(referee)) > 5
        for _ in range(20):
            await by(address, table.roll())
        assert await by("newcomer", Rolls.open(referee))


@in_a_loop
async def test_many_tables_and_another_replica_give_a_visitor_no_more_room(server):
    async with limited(server) as referee:
        spare = await by("greedy", table_for(referee, joe | {"name": LONG_NAME}))
        await by("greedy", flood(referee, tables=6))
        assert server.call("INFO", "memory")["used_memory"] < 12 << 20
    async with limited(server) as replica:
        spare._referee = replica
        for work in (spare.send(FLOOD), Rolls.open(replica)):
            with refused("RATE_LIMITED", "short of memory"):
                await by("greedy", work)


@in_a_loop
async def test_near_the_limit_new_anonymous_tables_go_first_and_a_retry_is_still_answered(server):
    async with limited(server) as referee:
        table, key = await by("gm", table_for(referee, joe)), await referee.deps.clients.add("bot")
        first = await by("gm", table.roll("once"))
        server.call("SETRANGE", "ballast", 12 << 20, "x")
        await measure(referee)
        assert 0 < (await memory_of(referee.deps.connection)).free < 3 << 20
        with refused("RATE_LIMITED", "nearly full"):
            await by("newcomer", Rolls.open(referee))
        assert await by("bot", Rolls.open(referee, key))
        await by("gm", table.send("addSeat Ann"))
        referee.deps.budget.charge(3 << 20)
        with refused("RATE_LIMITED", "Nothing was rolled"):
            await by("gm", table.roll())
        assert await by("gm", table.roll("once")) == first
        await by("gm", table.send("revokeSeat Ann"))


@in_a_loop
async def test_a_visitor_has_a_budget_however_much_is_free(redis_url, monkeypatch):
    monkeypatch.setattr(limits, "VISITOR_BYTES", 20_000)
    async with hosted(redis_url, rate_limit=True) as referee:
        table = await by("gm", Rolls.open(referee))
        with refused("RATE_LIMITED", "limited to storing"):
            for _ in range(20):
                await by("greedy", table.roll())
        await by("gm", table.roll())


class Timed:
    """Joe has an hour to act, on a clock that moves when it is told to."""

    async def begin(self, referee):
        self.referee, self.now = referee, 1_800_000_000_000
        referee.deps.now = lambda: self.now
        self.table = await table_for(referee, joe, ghoul)
        for line in ("start", "pass Joe", "pass Ghoul", "changeOptions options.turnSeconds=3600 Hourly"):
            await self.table.send(line)
        await referee.timekeeper._pulse.beat()
        return self

    async def turn_after(self, hours):
        self.now += round(hours * HOUR)
        with suppress(Refusal):
            await self.referee.timekeeper.poll()
        return (await self.referee.deps.load(self.table.id)).encounter.game.turn

    def outage(self, server, hours):
        """No beat has reached Redis for that long."""
        self.now += round(hours * HOUR)
        server.call("PEXPIRE", keys.OUTAGES, server.call("PTTL", keys.OUTAGES) - round(hours * HOUR))
        self.referee.timekeeper._pulse._well_at -= hours * 3600


@in_a_loop
async def test_a_turn_gets_back_the_time_for_which_the_service_was_away(server):
    async with limited(server) as referee:
        fight = await Timed().begin(referee)
        assert await fight.turn_after(0.25) == "Joe"
        fight.outage(server, hours=72)
        assert [await fight.turn_after(hours) for hours in (0, 0.74, 0.02)] == ["Joe", "Joe", "Ghoul"]
        assert [await fight.turn_after(hours) for hours in (0.99, 0.02)] == ["Ghoul", "Joe"]


@pytest.mark.parametrize("fault", ["full", "restarted"])
@in_a_loop
async def test_a_turn_does_not_lapse_as_soon_as_redis_is_back(server, monkeypatch, fault):
    monkeypatch.setattr(pulse, "_SHORTEST_OUTAGE_MS", 200)
    async with hosted(server.url) as referee:
        fight = await Timed().begin(referee)
        fight.now += HOUR - 100
        if fault == "full":
            with server.full():
                await asyncio.sleep(0.4)
                assert await fight.turn_after(400 / HOUR) == "Joe"
        else:
            server.kill()
            await asyncio.sleep(0.4)
            server.start()
            fight.now += 400
        assert [await fight.turn_after(hours) for hours in (0, 0.1)] == ["Joe", "Ghoul"]


@pytest.mark.parametrize("awaited", [True, False])
@in_a_loop
async def test_a_turn_does_not_lapse_while_its_own_player_is_refused_for_room(server, awaited):
    async with limited(server) as referee:
        fight = await Timed().begin(referee)
        token = (await fight.table.send(f"addSeat Ann {'Joe' if awaited else 'Ghoul'}")).token
        await by("heavy", flood(referee, tables=6))
        with refused("RATE_LIMITED"):
            await by("heavy", fight.table.send("roll 1d6", token))
        if awaited:
            assert [await fight.turn_after(hours) for hours in (1.1, 5, 0.9)] == ["Joe"] * 3
            server.call("CONFIG", "SET", "maxmemory", "1gb")
            assert [await fight.turn_after(hours) for hours in (0.2, 0.9)] == ["Joe"] * 2
        assert await fight.turn_after(0.2 if awaited else 1.1) == "Ghoul"
