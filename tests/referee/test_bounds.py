"""One table's work is bounded, and each entry is checked once."""

import asyncio
import math
import socket
import threading
from contextlib import asynccontextmanager
from itertools import pairwise

import pytest
import redis

from rollkeeper import verify
from rollkeeper.api.graphql.context import Context
from rollkeeper.api.graphql.schema import schema
from rollkeeper.api.hangups import receiving
from rollkeeper.base import limits
from rollkeeper.base.refusal import Refusal
from rollkeeper.ledger.verifier import Verifier
from rollkeeper.ledger.waits import Wait
from rollkeeper.ledger.writer import Writer
from rollkeeper.referee import Caller, CommandParams, CreationParams, EntryView, RawCommand, pace
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.notify import discord
from rollkeeper.referee.settings import Settings
from rollkeeper.rules.registry import read_setup
from rollkeeper.store.connection import Connection
from rollkeeper.store.keys import keys_of
from rollkeeper.views.words import post
from tests.support.heavy import EVERY_MODIFIER, HUGE_ROLL, armed
from tests.support.hosted import Exposed, in_a_loop
from tests.support.nukaloha import ghoul, joe
from tests.support.servers import KEYRING


class Table:
    def __init__(self, referee, opened, store):
        self.referee, self.id, self.token = referee, opened.reader.id, opened.token
        self.store, self.keys = store, keys_of(self.id)

    async def send(self, sent, times=1):
        command = RawCommand(line=sent) if isinstance(sent, str) else RawCommand(sent)
        for _ in range(times):
            reply = await self.referee.send(self.id, command, CommandParams(), self.token)
        return reply.reader.seq

    async def reader(self, gm=False):
        return await self.referee.read(self.id, Caller(self.token if gm else None))

    async def verdict(self, seq, gm=False):
        return (await self.referee.explain(await self.reader(gm), seq)).verdict

    async def dice(self, gm=False, reader=None):
        found = await self.referee.fairness(reader or await self.reader(gm), None, None, None)
        return sum(die.count for die in found.dice)

    async def ask(self, selection):
        query = f'{{ encounter(id: "{self.id}") {{ {selection} }} }}'
        return await schema.execute(query, context_value=Context(self.referee, None))

    def saved(self):
        return {key: self.store.dump(key) for key in self.keys if self.store.exists(key)}

    def put_back(self, saved):
        for key, value in saved.items():
            self.store.restore(key, 0, value, replace=True)


@asynccontextmanager
async def table_of(url, *combatants, ruleset="nukaloha", rate_limit=False):
    referee = Exposed(Dependencies(Settings(rate_limit=rate_limit), KEYRING, Connection(url)))
    try:
        setup = read_setup({"ruleset": ruleset, "combatants": combatants})
        with redis.Redis.from_url(url) as store:
            yield Table(referee, await referee.create(setup, CreationParams(), None), store)
    finally:
        await referee.deps.connection.close()


@pytest.fixture
def checked(monkeypatch):
    """The seq of each entry that reaches a verifier."""
    seen, add = [], Verifier.add
    monkeypatch.setattr(Verifier, "add", lambda self, entry: seen.append(entry["seq"]) or add(self, entry))
    return seen


def codes(result):
    return [error.extensions["code"] for error in result.errors or ()]


@in_a_loop
async def test_each_entry_is_checked_once_however_many_ask(redis_url, checked):
    async with table_of(redis_url) as table:
        await table.send("roll 1d6", 4)
        assert await asyncio.gather(*map(table.verdict, (4, 4, 2, 5))) == ["verified"] * 4
        assert await table.verdict(await table.send("roll 1d6")) == "verified"
        assert checked == [1, 2, 3, 4, 5, 6]


@in_a_loop
async def test_what_was_read_for_the_gm_serves_no_player_until_it_is_revealed(redis_url):
    async with table_of(redis_url, joe, ghoul | {"hiddenSheet": True}) as table:
        seq, before = await table.send({"roll": {"notation": "3d6", "secret": True}}), await table.reader()
        assert [await table.verdict(seq, gm) for gm in (True, False)] == ["verified", "pending"]
        assert [await table.dice(gm) for gm in (True, False)] == [3, 0]
        await table.send({"reveal": {"entry": seq}})
        assert [await table.dice(), await table.dice(reader=before)] == [3, 0]
        await table.send({"reveal": {"entry": 3}})
        assert await table.verdict(seq) == "verified"


@in_a_loop
async def test_a_checkpoint_survives_neither_another_history_nor_an_altered_entry(redis_url, checked):
    async with table_of(redis_url) as table:
        saved = table.saved()
        assert (await table.verdict(await table.send("roll 5d6")), await table.dice()) == ("verified", 5)
        table.put_back(saved)
        table.referee.deps.encounters.cache.drop(table.id)
        assert (await table.verdict(await table.send("roll 2d6", 2)), await table.dice()) == ("verified", 4)
        assert checked == [1, 2, 1, 2, 3]
        lines = table.store.xrange(table.keys.ledger)
        table.store.delete(table.keys.ledger)
        for at, fields in lines:
            altered = fields[b"entry"].replace(b'"2d6"', b'"2d8"')
            table.store.xadd(table.keys.ledger, {"entry": altered}, id=at)
        assert [await table.verdict(seq) for seq in (2, 3, 1)] == ["failed"] * 3


@in_a_loop
async def test_a_check_stops_when_its_client_has_gone_and_the_next_goes_on(redis_url, checked, monkeypatch):
    async def receive():
        while not checked:  # noqa: ASYNC110
            await asyncio.sleep(0)
        return {"type": "http.disconnect"}

    async with table_of(redis_url) as table:
        last = await table.send("roll 1d6", 40)
        monkeypatch.setattr(pace, "_SLICE_SECONDS", 0)
        receiving.set(receive)
        await table.ask(f"explain(seq: {last}) {{ verdict }}")
        await asyncio.sleep(0.1)
        assert 0 < len(checked) < last
        assert await table.verdict(last) == "verified"
        assert checked == list(range(1, last + 1))


@in_a_loop
async def test_a_short_ledger_is_checked_before_long_ones_that_were_asked_for_first(
    redis_url, checked, monkeypatch
):
    async with table_of(redis_url) as short:
        setup, referee = read_setup({"ruleset": "nukaloha"}), short.referee
        long = [Table(referee, await referee.create(setup, CreationParams(), None), None) for _ in range(3)]
        for table in long:
            await table.send("roll 1d6", 59)
        monkeypatch.setattr(limits, "PAGE", 1)
        checks = [asyncio.create_task(table.verdict(60)) for table in long]
        while len(set(checked)) < 3:  # noqa: ASYNC110
            await asyncio.sleep(0)
        assert await short.verdict(1) == "verified"
        assert not any(check.done() for check in checks)
        assert await asyncio.gather(*checks) == ["verified"] * 3


@in_a_loop
async def test_an_answer_is_bounded_by_what_it_resolves_and_is_the_same_in_slices(redis_url, monkeypatch):
    async with table_of(redis_url, armed("Guard", 3)) as table:
        whole = await table.ask(EVERY_MODIFIER)
        monkeypatch.setattr(pace, "_SLICE_SECONDS", 0.0001)
        assert (whole.errors, (await table.ask(EVERY_MODIFIER)).data) == (None, whole.data)
        monkeypatch.setattr(limits, "GRAPHQL_VALUES", 5_000)
        twice = await table.ask(
            f"{EVERY_MODIFIER} again: {EVERY_MODIFIER.replace('ledger', 'ledger(first: 9)')}"
        )
        assert (twice.data, codes(twice)) == (None, ["LIMIT_EXCEEDED"])
        assert "5,000 values" in twice.errors[0].message
        monkeypatch.setattr(limits, "GRAPHQL_TEXT", 10_000)
        assert codes(await table.ask("ledger { nodes { json } }")) == ["LIMIT_EXCEEDED"]


@in_a_loop
async def test_costly_reads_have_a_rate_and_cheap_ones_go_on(redis_url, monkeypatch):
    monkeypatch.setattr(limits, "READ_COST_A_MINUTE", 20_000)
    async with table_of(redis_url, rate_limit=True) as table:
        assert [codes(await table.ask("fairness { text }")) for _ in range(3)] == [[], [], ["RATE_LIMITED"]]
        assert codes(await table.ask("ledger { nodes { seq } }")) == []


@in_a_loop
async def test_a_page_of_large_entries_is_cut_short_and_says_so(redis_url):
    async with table_of(redis_url) as table:
        await table.send(HUGE_ROLL, 4)
        reader = await table.reader()
        for facets, backwards, ends in (([], False, 1), ([], True, 5)):
            page = await reader.page(facets, 1, 5, 100, backwards)
            assert (page.more, page.entries[-backwards]["seq"], len(page.entries) < 4) == (True, ends, True)
        assert codes(await table.ask("post(fromSeq: 1)")) == ["LIMIT_EXCEEDED"]
        assert b"".join([lines async for lines in reader.export()]).count(b"\n") == 6


@in_a_loop
async def test_a_ledger_over_its_bytes_is_wound_up_and_verifies(redis_url, monkeypatch):
    async with table_of(redis_url, joe, ghoul, ruleset="nukaloha/1") as table:
        await table.send("start")
        await table.send("roll 1000d6")
        monkeypatch.setattr(limits, "LEDGER_BYTES", 0)
        table.referee.deps.encounters.cache.drop(table.id)
        with pytest.raises(Refusal, match="ledger is at its limit"):
            await table.send("roll 1d6")
        assert await table.send("end truce") == 6
        assert verify([lines async for lines in (await table.reader()).export()]).verdict == "verified"


@in_a_loop
async def test_copies_and_rolls_are_judged_by_their_worst_case(redis_url):
    async with table_of(redis_url, joe | {"name": "J" * 80}) as table:
        with pytest.raises(Refusal, match="Lower `count`"):
            await table.send({"join": armed("Guard", 199)})
        with pytest.raises(Refusal, match="A roll's entry is limited"):
            await table.send({"roll": {"notation": "100d6!", "actor": "J" * 80}})
        assert await table.send("roll 100d6!") == 3


@in_a_loop
async def test_a_large_game_and_hidden_combatants_are_read_back_whole(redis_url):
    async with table_of(
        redis_url, armed("Guard", 30), armed("Spy", 2) | {"hidden": True, "npc": True}
    ) as table:
        await table.send("roll 1d6")
        assert b"Gun 1" not in table.store.hget(table.keys.state, "table")
        for sent in ("roll 1d6", {"reveal": {"entry": 32}}, {"reveal": {"entry": 33}}):
            await table.send(sent)
            held = (await table.reader()).record
            table.referee.deps.encounters.cache.drop(table.id)
            read = (await table.reader()).record
            assert (read.encounter, read.ledger_size) == (held.encounter, held.ledger_size)
        assert (read.header.format, len(read.packed.combatants)) == (1, 32)


@in_a_loop
async def test_a_roll_rewrites_no_hidden_combatant_and_a_read_parses_no_sheet_again(redis_url):
    async with table_of(
        redis_url, armed("Guard", 30), armed("Spy", 2) | {"hidden": True, "npc": True}
    ) as table:
        marked = table.store.hget(table.keys.state, "secrets") + b" "
        table.store.hset(table.keys.state, "secrets", marked)
        await table.send("roll 1d6")
        assert table.store.hget(table.keys.state, "secrets") == marked
        assert (await table.reader()).record is (await table.reader()).record


@pytest.mark.parametrize(("count", "on_the_loop"), [(2, True), (pace.CROWD + 1, False)])
@in_a_loop
async def test_a_crowd_is_opened_and_played_off_the_event_loop(redis_url, monkeypatch, count, on_the_loop):
    seen, write, loop_thread = set(), Writer.write, threading.current_thread()

    def watched(*arguments):
        seen.add(threading.current_thread() is loop_thread)
        return write(*arguments)

    monkeypatch.setattr(Writer, "write", watched)
    async with table_of(redis_url, ghoul | {"count": count}) as table:
        assert await table.send("roll 1d6") == count + 2
    assert seen == {on_the_loop}


@in_a_loop
async def test_however_much_long_work_there_is_a_turn_of_the_loop_has_one_slice_of_it(monkeypatch):
    monkeypatch.setattr(pace, "_SLICE_SECONDS", -1)
    monkeypatch.setattr(pace, "_REST_SECONDS", math.inf)
    slices, each_turn = [], []

    async def work():
        own = pace.Pace()
        own.due()
        for _ in range(3):
            await own.pause()
            slices.append(own)

    working = asyncio.gather(*(work() for _ in range(30)))
    while not working.done():
        each_turn.append(len(slices))
        await asyncio.sleep(0)
    assert (len(slices), max(after - before for before, after in pairwise(each_turn))) == (90, 1)


@in_a_loop
async def test_actions_that_take_too_long_are_refused_and_not_cut_short(redis_url, monkeypatch):
    monkeypatch.setattr(limits, "ACTIONS_SECONDS", 0)
    async with table_of(redis_url, armed("Guard", 3)) as table:
        with pytest.raises(Refusal, match="Ask for one `actor`"):
            await table.referee.actions(await table.reader(gm=True), None, None, False)


@in_a_loop
async def test_a_crowds_post_is_written_off_the_event_loop(redis_url, monkeypatch):
    seen, lines = set(), post._Draft.lines
    monkeypatch.setattr(
        post._Draft, "lines", lambda self: seen.add(threading.current_thread()) or lines(self)
    )
    async with table_of(redis_url, ghoul | {"count": pace.CROWD + 1}) as table:
        reader = await table.reader()
        assert await discord.about_entry(EntryView(reader, await reader.entry(2)), Wait())
        assert codes(await table.ask("post")) == []
    assert seen
    assert threading.current_thread() not in seen


def test_an_export_that_lacks_an_entry_is_refused_by_name(api, redis_url):
    table = api.open(joe, ghoul)
    redis.Redis.from_url(redis_url).xdel(keys_of(table.id).ledger, "2-0")
    answer = table.get("/ledger")
    assert (answer.status_code, "lacks entry 2" in answer.json()["detail"]) == (503, True)


def test_a_half_sent_request_is_given_up_on(watched):
    url, head = watched.http.base_url, b"POST /v1/encounters HTTP/1.1\r\nHost: x\r\n"
    halves = (b"", head, head + b"Content-Length: 9\r\n\r\n{")
    connections = [socket.create_connection((url.host, url.port), timeout=10) for _ in halves]
    for connection, half in zip(connections, halves, strict=True):
        connection.sendall(half)
    for connection in connections:
        with connection:
            assert connection.recv(12) == b"HTTP/1.1 408"
