"""Appends of different encounters share a write, and each is still told the truth about itself."""

import asyncio

import pytest

from rollkeeper.store import keys
from tests.support.hosted import Rolls, hosted, in_a_loop
from tests.support.proxy import Proxy


@pytest.fixture
def proxy(server):
    writes = []
    with Proxy(server.port, alter_request=lambda data: writes.append(data) or data) as running:
        running.url, running.writes = f"redis://127.0.0.1:{running.port}", writes
        yield running


async def five_tables(referee):
    return [await Rolls.open(referee) for _ in range(5)]


async def rolled_at_once(tables):
    results = await asyncio.gather(*(table.roll() for table in tables), return_exceptions=True)
    return [result.code if isinstance(result, Exception) else result["seq"] for result in results]


@in_a_loop
async def test_appends_that_are_ready_together_leave_in_one_write(proxy):
    async with hosted(proxy.url) as referee:
        tables = await five_tables(referee)
        proxy.writes.clear()
        assert await rolled_at_once(tables) == [2] * 5
        assert [write.count(b"EVALSHA") for write in proxy.writes] == [5]


@in_a_loop
async def test_an_error_is_only_its_own_encounters(server):
    async with hosted(server.url) as referee:
        tables = await five_tables(referee)
        server.call("SET", keys.keys_of(tables[2].id).requests, "not a hash")
        assert await rolled_at_once(tables) == [2, 2, "OUTCOME_UNKNOWN", 2, 2]


@in_a_loop
async def test_each_lands_once_when_their_replies_are_lost(proxy):
    async with hosted(proxy.url) as referee:
        tables = await five_tables(referee)
        proxy.drop(b"appended")
        assert await rolled_at_once(tables) == [2] * 5
        assert (proxy.to_drop, [await table.seq() for table in tables]) == (0, [2] * 5)


@in_a_loop
async def test_all_are_in_doubt_if_redis_dies_before_replying(server, proxy):
    async with hosted(proxy.url) as referee:
        tables = await five_tables(referee)
        proxy.drop(b"appended", then=server.kill)
        assert await rolled_at_once(tables) == ["OUTCOME_UNKNOWN"] * 5


@in_a_loop
async def test_none_is_in_doubt_if_redis_was_dead_before(server):
    async with hosted(server.url) as referee:
        tables = await five_tables(referee)
        server.kill()
        await asyncio.sleep(0.05)
        assert await rolled_at_once(tables) == ["UNAVAILABLE"] * 5


@in_a_loop
async def test_none_is_in_doubt_if_redis_has_been_demoted(server):
    async with hosted(server.url) as referee:
        tables = await five_tables(referee)
        server.call("REPLICAOF", "127.0.0.1", server.port)
        assert await rolled_at_once(tables) == ["UNAVAILABLE"] * 5
