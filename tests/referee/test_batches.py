"""Commands that queue for one encounter: each is decided once, and nothing rests on a stale state."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from rollkeeper import verify
from rollkeeper.base import limits
from rollkeeper.base.refusal import Refusal
from rollkeeper.ledger import writer
from rollkeeper.referee import Caller, CommandParams, CreationParams, RawCommand
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.settings import Settings
from rollkeeper.rules.registry import read_setup
from rollkeeper.store import keys
from rollkeeper.store.connection import Connection
from tests.support.fight import but
from tests.support.hosted import Exposed, in_a_loop, refused
from tests.support.nukaloha import ghoul, joe, leilani
from tests.support.proxy import Proxy
from tests.support.redises import RedisServer
from tests.support.servers import KEYRING

ATTACK = "attack Joe Ghoul Pistol"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture
def decided(monkeypatch):
    """The key of each command that reaches the rules. A roll of 1d13 meets a fault in them."""
    seen, decide = [], writer.decide

    def counting(encounter, command, *rest):
        seen.append(command.key)
        if getattr(command, "notation", None) == "1d13":
            raise ZeroDivisionError
        return decide(encounter, command, *rest)

    monkeypatch.setattr(writer, "decide", counting)
    return seen


class Table:
    """One encounter on two replicas, of which `here` holds its latest state."""

    def __init__(self, here, there, opened):
        self.here, self.there, self.id, self.tokens = here, there, opened.reader.id, {"GM": opened.token}

    async def send(self, line, seat="GM", on=None, request_id=None):
        terms = CommandParams(request_id=request_id)
        return await (on or self.here).send(self.id, RawCommand(line=line), terms, self.tokens[seat])

    async def export(self):
        reader = await self.there.read(self.id, Caller(self.tokens["GM"]))
        return b"".join([lines async for lines in reader.export()])


@asynccontextmanager
async def table_on(url, decided, rate_limit=False):
    settings = Settings(rate_limit=rate_limit)
    here, there = (Exposed(Dependencies(settings, KEYRING, Connection(url))) for _ in range(2))
    cast = [but(joe, max_hp=5000), but(ghoul, max_hp=5000), leilani]
    # In version 1 a `count` starts from 1, so a later one of its names can be taken.
    setup = read_setup({"ruleset": "nukaloha/1", "combatants": cast})
    try:
        table = Table(here, there, await here.create(setup, CreationParams(), None))
        table.tokens["Mia"] = (await table.send("addSeat Mia Joe")).token
        assert (await table.send("start")).reader.seq == 6
        decided.clear()
        yield table
    finally:
        for referee in (here, there):
            await referee.deps.connection.close()


async def together(*sends):
    """For each, the seq of its last entry, the code of its refusal, or the type of its fault."""
    return [
        r.code if isinstance(r, Refusal) else type(r) if isinstance(r, Exception) else r.entries[-1]["seq"]
        for r in await asyncio.gather(*sends, return_exceptions=True)
    ]


def scripts_run(store):
    return store.call("INFO", "commandstats")["cmdstat_evalsha"]["calls"]


@in_a_loop
async def test_a_mixed_batch_is_decided_once_and_in_order_with_one_append_and_one_read(store, decided):
    async with table_on(store.url, decided) as table:
        before = scripts_run(store)
        results = await together(
            table.send(ATTACK, "Mia"),
            table.send(ATTACK, "Mia"),
            table.send("undo"),
            table.send(ATTACK, "Mia"),
            table.send("skip", "Mia"),
        )
        assert results == [7, "NOT_YOUR_TURN", 8, 9, "FORBIDDEN"]
        assert decided == ["attack", "attack", "undo", "attack", "skip"]
        assert scripts_run(store) - before == 2
        assert verify(await table.export()).verdict == "verified"


@in_a_loop
async def test_a_command_that_is_refused_part_way_leaves_nothing_in_its_batch(store, decided):
    async with table_on(store.url, decided) as table:

        def join(**changes):
            command = RawCommand({"join": ghoul | changes})
            return table.here.send(table.id, command, CommandParams(), table.tokens["GM"])

        joins = join(name="Rat 2"), join(name="Rat", count=3), join(name="Bat", count=2)
        assert await together(*joins) == [7, "NAME_TAKEN", 9]
        state = (await table.there.read(table.id, Caller())).state()
        assert [combatant.name for combatant in state.combatants][3:] == ["Rat 2", "Bat 1", "Bat 2"]


@in_a_loop
async def test_a_fault_reaches_its_own_sender_and_no_other(store, decided):
    async with table_on(store.url, decided) as table:
        rolls = (table.send(f"roll 1d{sides}") for sides in (6, 13, 20))
        assert await together(*rolls) == [7, ZeroDivisionError, 8]
        assert decided == ["roll"] * 3


@in_a_loop
async def test_a_fault_that_reaches_no_sender_is_logged(store, decided, caplog):
    async with table_on(store.url, decided) as table:
        await table.send("revokeSeat Mia", on=table.there)
        with refused("BAD_TOKEN"):
            await table.send("roll 1d13", "Mia")
        assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError]


@in_a_loop
async def test_a_refusal_on_a_stale_state_does_not_count(store, decided):
    async with table_on(store.url, decided) as table:
        await table.send(ATTACK, "Mia")
        await table.send("undo", on=table.there)
        assert await together(table.send(ATTACK, "Mia")) == [9]
        assert decided == ["attack", "undo", "attack", "attack"]
        table.tokens["Noor"] = (await table.send("addSeat Noor", on=table.there)).token
        assert await together(table.send("roll 1d6", "Noor")) == [11]


@in_a_loop
async def test_a_refusal_does_not_rest_on_a_command_that_was_never_stored(store, decided):
    async with table_on(store.url, decided) as table:
        await table.send("revokeSeat Mia", on=table.there)
        assert await together(table.send(ATTACK, "Mia"), table.send(ATTACK)) == ["BAD_TOKEN", 8]


@in_a_loop
async def test_undo_on_a_stale_state_whose_past_is_gone_reads_the_state_again(store, decided, caplog):
    async with table_on(store.url, decided) as table:
        await table.send("damage Joe 1 bees")
        for line in ("undo", "damage Joe 2 wasps", "damage Joe 4 ants"):
            await table.send(line, on=table.there)
        assert (await table.send("undo")).reader.state().combatants[0].hp == 4998
        assert not caplog.records


@in_a_loop
async def test_a_retry_gets_its_first_reply_whether_it_would_now_be_allowed_or_refused(store, decided):
    async with table_on(store.url, decided) as table:

        def both():
            return table.send(ATTACK, "Mia", request_id="a"), table.send("roll 1d6", "Mia", request_id="b")

        assert await together(*both()) == [7, 8]
        assert await together(*both(), table.send("roll 1d6")) == [7, 8, 9]
        assert await together(table.send(ATTACK, "Mia", on=table.there, request_id="a")) == [7]


@in_a_loop
async def test_one_request_twice_in_a_batch_is_decided_once(store, decided):
    async with table_on(store.url, decided) as table:
        sends = (table.send(line, request_id="a") for line in ("roll 1d6", "roll 1d6", "roll 1d8"))
        assert await together(*sends) == [7, 7, "REQUEST_ID_REUSED"]
        assert decided == ["roll"]


@in_a_loop
async def test_a_retry_does_not_get_round_a_revocation_that_the_cache_has_missed(store, decided):
    async with table_on(store.url, decided) as table:
        await table.send("roll 1d6", "Mia", request_id="a")
        await table.send("revokeSeat Mia", on=table.there)
        with refused("BAD_TOKEN"):
            await table.send("roll 1d6", "Mia", request_id="a")


@in_a_loop
async def test_a_seat_over_its_rate_holds_up_no_other_in_its_batch(store, decided):
    async with table_on(store.url, decided, rate_limit=True) as table:
        mia = (await table.here.read(table.id, Caller(table.tokens["Mia"]))).seat
        store.call("SET", keys.seat_rate(table.id, mia.id), limits.COMMANDS_A_SECOND - 1)
        sends = (table.send("roll 1d6", seat) for seat in ("GM", "Mia", "Mia", "GM"))
        assert await together(*sends) == [7, 8, "RATE_LIMITED", 9]
        # Only the last follows another entry than the one that it was first decided on.
        assert len(decided) == 5


@in_a_loop
async def test_a_full_store_still_gives_a_batch_its_first_replies_and_true_refusals(store, decided):
    async with table_on(store.url, decided) as table:
        await table.send("roll 1d6", request_id="a")
        with store.full():
            sends = table.send("roll 1d6", request_id="a"), table.send(ATTACK), table.send("skip", "Mia")
            assert await together(*sends) == [7, "UNAVAILABLE", "FORBIDDEN"]


@in_a_loop
async def test_a_batch_whose_reply_is_lost_lands_once_even_if_it_replaced_its_senders_token(store, decided):
    with Proxy(store.port) as proxy:
        async with table_on(f"redis://127.0.0.1:{proxy.port}", decided) as table:
            proxy.drop(b"\r\nappended\r\n")
            _, reissued = await asyncio.gather(table.send("roll 1d6"), table.send("reissueSeat GM"))
            assert (proxy.to_drop, decided) == (0, ["roll", "reissueSeat"])
            table.tokens["GM"] = reissued.token
            assert await together(table.send("roll 1d6")) == [9]


@in_a_loop
async def test_of_a_batch_in_doubt_only_the_commands_that_were_sent_are_in_doubt(tmp_path, decided):
    with RedisServer(tmp_path / "redis") as server, Proxy(server.port) as proxy:
        async with table_on(f"redis://127.0.0.1:{proxy.port}", decided) as table:
            proxy.drop(b"\r\nappended\r\n", then=server.kill)
            sends = table.send(ATTACK), table.send(ATTACK), table.send("roll 1d6")
            assert await together(*sends) == ["OUTCOME_UNKNOWN", "UNAVAILABLE", "OUTCOME_UNKNOWN"]


@in_a_loop
async def test_a_sender_who_hangs_up_stops_no_one_else(store, decided):
    async with table_on(store.url, decided) as table:
        gone, staying = (asyncio.create_task(table.send("roll 1d6")) for _ in range(2))
        await asyncio.sleep(0)
        gone.cancel()
        assert await together(staying) == [8]
