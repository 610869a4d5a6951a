import asyncio

import pytest
import redis

from rollkeeper import verify
from rollkeeper.referee.access import Caller
from rollkeeper.referee.clocks import SteadyClock
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.requests import CommandParams, CreationParams, RawCommand
from rollkeeper.referee.settings import Settings
from rollkeeper.rules.registry import read_setup
from rollkeeper.store import keys
from rollkeeper.store.connection import Connection
from tests.support.hosted import Exposed
from tests.support.nukaloha import ghoul, joe, leilani
from tests.support.servers import KEYRING, eventually, local_redis

HOUR = 3_600_000
YEAR = 365 * 24


def test_with_two_servers_and_no_requests_each_lapsed_turn_is_skipped_once(api, replica, redis_url):
    table = api.open(joe, ghoul, options={"turnSeconds": 0})
    for line in ("start", "pass Joe", "pass Ghoul"):
        table.on(replica).send(line)
    started = table.send("changeOptions options.turnSeconds=1 Quickly")["seq"]
    store = redis.Redis.from_url(redis_url)
    eventually(lambda: store.xlen(keys.keys_of(table.id).ledger) == started + 2)
    eventually(lambda: not store.hget(keys.keys_of(table.id).state, "due"))

    skipped = [
        [e["name"] for e in entry["events"] if e["type"] == "turnSkipped"]
        for entry in table.entries()[started:]
    ]
    assert skipped == [["Joe"], ["Ghoul"]]
    # The rules refuse a lapse before its deadline, so this also shows that neither came early.
    assert verify(table.export()).verdict == "verified"


class Forum:
    """Two replicas in this process, on a clock that moves when it is told to."""

    def __init__(self, url, ruleset):
        self._ruleset = ruleset
        self.now = 1_800_000_000_000
        settings = Settings(rate_limit=False)
        self.replicas = [
            Exposed(Dependencies(settings, KEYRING, Connection(url), lambda: self.now)) for _ in range(2)
        ]
        self.deps = self.replicas[0].deps

    async def __aenter__(self):
        setup = read_setup({"ruleset": self._ruleset, "combatants": [joe, ghoul, leilani]})
        opened = await self.replicas[0].create(setup, CreationParams(), None)
        self.id, self.token = opened.reader.record.id, opened.token
        for line in ("start", "pass Joe", "pass Ghoul", "pass Leilani"):
            await self.send(line)
        return self

    async def __aexit__(self, *_):
        for replica in self.replicas:
            await replica.deps.connection.close()

    async def send(self, line):
        await self.replicas[0].send(self.id, RawCommand(line=line), CommandParams(), self.token)

    async def turn_after(self, hours):
        self.now += round(hours * HOUR)
        for _ in range(3):
            await asyncio.gather(*(replica.timekeeper.poll() for replica in self.replicas))
        return (await self.deps.load(self.id)).encounter.game.turn


@pytest.fixture(scope="module")
def quiet_redis(tmp_path_factory):
    """With no running server, whose own timekeeper would go by the real time."""
    with local_redis(tmp_path_factory.mktemp("quiet")) as url:
        yield url


def on_the_forum(story):
    @pytest.mark.parametrize("ruleset", ["nukaloha/1", "nukaloha"])
    def test(quiet_redis, ruleset):
        async def play():
            async with Forum(quiet_redis, ruleset) as forum:
                await story(forum)

        asyncio.run(play())

    return test


@on_the_forum
async def test_a_turn_lapses_at_its_deadline_and_not_a_millisecond_before(forum):
    assert await forum.turn_after(48 - 1 / HOUR) == "Joe"
    assert await forum.turn_after(1 / HOUR) == "Ghoul"


@on_the_forum
async def test_after_the_clock_jumps_three_days_only_one_turn_is_lost(forum):
    await forum.send("changeOptions options.turnSeconds=3600 Hourly")
    assert await forum.turn_after(72) == "Ghoul"
    assert await forum.turn_after(0.9) == "Ghoul"
    assert await forum.turn_after(0.1) == "Leilani"


@on_the_forum
async def test_the_hint_of_an_earlier_deadline_carries_a_later_one(forum):
    assert await forum.turn_after(40) == "Joe"
    await forum.send("pass Joe")
    assert await forum.turn_after(9) == "Ghoul"
    assert await forum.turn_after(39) == "Leilani"


@on_the_forum
async def test_a_lost_hint_is_repaired(forum):
    await forum.deps.connection.call("DEL", keys.DEADLINES)
    assert await forum.turn_after(49) == "Joe"
    await forum.replicas[1].timekeeper.repair()
    assert await forum.turn_after(0) == "Ghoul"


@on_the_forum
async def test_the_hints_of_a_finished_fight_are_cleared_away(forum):
    await forum.send("end A truce")
    await forum.turn_after(49)
    assert [
        hint for hint in await forum.deps.hints.deadlines_due(2**52, 99) if hint.encounter == forum.id
    ] == []


@on_the_forum
async def test_the_clock_of_a_damaged_ledger_is_not_tried_at_every_poll(forum):
    await forum.deps.connection.call("DEL", keys.keys_of(forum.id).ledger)
    assert await forum.turn_after(49) == "Joe"
    assert forum.id not in [hint.encounter for hint in await forum.deps.hints.deadlines_due(2**52, 99)]


@on_the_forum
async def test_turns_go_on_lapsing_on_time_after_a_clock_that_was_a_year_fast(forum):
    assert await forum.turn_after(YEAR) == "Ghoul"
    assert await forum.turn_after(-YEAR) == "Ghoul"
    assert await forum.turn_after(40) == "Ghoul"
    await forum.send("roll 1d6")
    assert await forum.turn_after(7.9) == "Ghoul"
    assert await forum.turn_after(0.1) == "Leilani"
    assert await forum.turn_after(40) == "Leilani"
    await forum.send("pass Leilani")
    assert await forum.turn_after(47.9) == "Joe"
    assert await forum.turn_after(0.1) == "Ghoul"
    reader = await forum.replicas[0].read(forum.id, Caller())
    assert verify(b"".join([part async for part in reader.export()])).verdict == "verified"


@on_the_forum
async def test_a_pause_keeps_what_was_left_of_a_turn_in_a_ledger_that_is_ahead(forum):
    forum.now += YEAR * HOUR
    await forum.send("pass Joe")
    forum.now -= YEAR * HOUR
    await forum.replicas[1].timekeeper.repair()
    assert [await forum.turn_after(hours) for hours in (0, 40)] == ["Ghoul", "Ghoul"]
    await forum.send("pauseClock")
    assert await forum.turn_after(100) == "Ghoul"
    await forum.send("resumeClock")
    assert await forum.turn_after(7.9) == "Ghoul"
    assert await forum.turn_after(0.1) == "Leilani"


def test_a_jump_of_the_clock_is_believed_only_once_it_has_lasted_a_minute(caplog):
    uptime = error = 0
    clock = SteadyClock(lambda: HOUR + uptime + error, lambda: uptime)
    year, believed = YEAR * HOUR, []
    for seconds, off in ((1, year), (5, year), (6, 0), (7, 2_000), (100, year), (159, year), (160, year)):
        uptime, error = seconds * 1000, off
        believed.append(clock() - HOUR - uptime)
    assert believed == [0, 0, 0, 2_000, 2_000, 2_000, year]
    assert caplog.text.count("clock jumped") == 2
