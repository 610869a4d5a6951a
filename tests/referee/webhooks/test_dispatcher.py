"""Which deliveries are looked at, and how often, with the referee in the test's own process."""

import asyncio
import json
import threading
import time

import pytest

from rollkeeper.base import limits
from rollkeeper.referee import Caller, CreationParams
from rollkeeper.referee.backup.archive import opened
from rollkeeper.referee.backup.saving import save
from rollkeeper.referee.notify import dispatcher
from rollkeeper.rules.registry import read_setup
from rollkeeper.store import keys
from rollkeeper.store.deliveries import Delivery
from rollkeeper.store.maintenance import Maintenance
from tests.support.followed import Followed, referee_on
from tests.support.hosted import in_a_loop, refused
from tests.support.receivers import Receiver


@pytest.fixture
def turns(monkeypatch):
    """Each delivery that has been looked at."""
    seen, catch_up = [], dispatcher.catch_up
    monkeypatch.setattr(dispatcher, "catch_up", lambda *given: seen.append(given[-1]) or catch_up(*given))
    return seen


async def until(holds):
    async with asyncio.timeout(20):
        while not holds():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


@in_a_loop
async def test_a_full_redis_is_not_asked_without_pause_and_delivery_goes_on_after_it(server, receiver, turns):
    async with referee_on(server) as referee:
        await (await Followed.by(receiver.url, referee)).roll()
        with server.full():
            running = asyncio.create_task(dispatcher.Dispatcher(referee.deps, referee._sender).run())
            await until(lambda: turns)
            await asyncio.sleep(0.5)
            assert len(turns) < 4
        await until(lambda: receiver.accepted)
        running.cancel()
        await asyncio.wait([running])


@in_a_loop
async def test_a_server_stops_in_the_middle_of_a_delivery_though_redis_has_gone(server, receiver):
    async with referee_on(server) as referee:
        receiver.answer = lambda _: (server.kill(), killed.append(True), time.sleep(2)) and (200, {})
        killed = []
        async with referee.running():
            await (await Followed.by(receiver.url, referee)).roll()
            await until(lambda: killed)
        assert len(asyncio.all_tasks()) <= 2


@in_a_loop
async def test_a_test_that_succeeds_as_a_turn_ends_still_resumes_it(server, receiver, monkeypatch):
    async with referee_on(server) as referee:
        table, schedule = await Followed.by(receiver.url, referee), referee.deps.deliveries.schedule

        async def tested_first(delivery, at):
            if at is None and [attempt.status for attempt in receiver.attempts] == [410]:
                receiver.mend()
                await table.webhooks.test(table.webhook)
            await schedule(delivery, at)

        monkeypatch.setattr(referee.deps.deliveries, "schedule", tested_first)
        async with referee.running():
            await until(lambda: server.call("PUBLISH", keys.TO_DELIVER, "none"))
            await asyncio.sleep(0.2)
            receiver.fail(410)
            await table.roll()
            await until(lambda: receiver.data_of("entry.added"))


@in_a_loop
async def test_one_receiver_cannot_take_every_place_nor_hide_anothers_retry(server, receiver, monkeypatch):
    for name, most in (("DELIVERIES_AT_ONCE", 3), ("DELIVERIES_TO_ONE", 2), ("WEBHOOK_SECONDS", 60)):
        monkeypatch.setattr(limits, name, most)
    entered, released = [], threading.Event()
    with Receiver() as slow:
        slow.answer = lambda _: (entered.append(True), released.wait(60)) and (200, {})
        async with referee_on(server) as referee, referee.running():
            for _ in range(6):
                table = await Followed.by(slow.url, referee)
                await table.roll()
                await referee.deps.deliveries.schedule(Delivery(table.id, table.webhook), 0)
            await until(lambda: len(entered) >= 2)
            receiver.answer = lambda _: (200 if receiver.attempts else 503, {})
            await (await Followed.by(receiver.url, referee)).roll()
            await until(lambda: receiver.accepted)
            assert len(entered) == 2
            released.set()
            await until(lambda: len(slow.accepted) == 6)


@in_a_loop
async def test_a_sweep_finds_what_was_missed_and_leaves_idle_encounters_alone(server, receiver, turns):
    async with referee_on(server) as referee:
        _, behind, timed = [await Followed.by(receiver.url, referee) for _ in range(3)]
        await behind.roll()
        server.call("HSET", keys.keys_of(timed.id).state, "due", 2**50)
        async with referee.running():
            await until(lambda: receiver.accepted and len(turns) > 1)
            await asyncio.sleep(0.1)
        assert {delivery.encounter for delivery in turns} == {behind.id, timed.id}


@in_a_loop
async def test_a_webhook_can_be_removed_from_a_full_redis_but_not_added(server, receiver):
    async with referee_on(server) as referee:
        table = await Followed.by(receiver.url, referee)
        with server.full():
            with refused("UNAVAILABLE", "is full"):
                await table.webhooks.add(f"{receiver.url}2", None)
            await table.webhooks.remove(table.webhook)
            assert (await table.webhooks.all(), await referee.deps.deliveries.of(table.id)) == ([], [])


@in_a_loop
async def test_one_refused_message_does_not_stop_a_webhook_that_delivers_others(server, receiver):
    async with referee_on(server) as referee:
        deps, client = referee.deps, Caller(await referee.deps.clients.add("bot"))
        webhooks, setup = await referee.client_webhooks(client), read_setup({"ruleset": "nukaloha"})
        webhook, start = (await webhooks.add(receiver.url, None)).webhook.id, deps.now()
        stuck, other = [
            (await referee.create(setup, CreationParams(), client.bearer)).reader.id for _ in "ab"
        ]
        receiver.answer = lambda event: (500 if event["data"]["encounterId"] == stuck else 200, {})
        for day, encounter, stopped in (
            (0, stuck, False),
            (4, other, False),
            (6, stuck, False),
            (10, stuck, True),
        ):
            deps.now = lambda day=day: start + day * 86_400_000
            await dispatcher.catch_up(deps, referee._sender, Delivery(encounter, webhook))
            assert (await webhooks.all())[0].stopped is stopped


@in_a_loop
async def test_a_backup_holds_no_cursor_that_is_ahead_of_its_ledger(server, receiver, tmp_path, monkeypatch):
    async with referee_on(server) as referee:
        deps, table, snapshot = referee.deps, await Followed.by(receiver.url, referee), Maintenance.snapshot

        async def overtaken(*given):
            taken = await snapshot(*given)
            await table.roll()
            await table.deliver()
            return taken

        monkeypatch.setattr(Maintenance, "snapshot", overtaken)
        await save(deps, tmp_path / "backup")
        with opened(tmp_path / "backup", deps.keyring.secret) as archive:
            (saved,) = [heading for heading, lines in archive.sections() if "encounter" in heading]
        assert json.loads(saved["cursors"][table.webhook])["seq"] == saved["entries"]
