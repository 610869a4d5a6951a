"""In order and at least once, whatever a receiver, a replica or Redis does."""

import json
import threading
import time
from contextlib import ExitStack
from email.utils import formatdate

import pytest
from standardwebhooks import Webhook

from rollkeeper.referee.notify.catching_up import next_retry
from rollkeeper.referee.notify.sender import Failure, _wait_in
from rollkeeper.store import keys
from tests.support.api import Api
from tests.support.nukaloha import ghoul, joe, leilani
from tests.support.receivers import LOOPBACK, Receiver, add_webhook, ask_of_webhooks, webhooks_of
from tests.support.servers import eventually, local_redis, serving

HOUR = 3_600_000


def seqs(receiver):
    return [data["seq"] for data in receiver.data_of("entry.added")]


def retry_of(site, table):
    (cursor,) = site.redis.hvals(keys.keys_of(table.id).cursors)
    return json.loads(cursor)["retry"]


def test_a_failed_message_is_sent_again_with_its_id_before_any_later_one(site, receiver):
    table = site.open(joe)
    add_webhook(table, receiver.url)
    receiver.fail(503)
    table.send("roll 1d6")
    table.send("roll 1d8")
    (failing,) = eventually(lambda: [each for each in webhooks_of(table) if each["failing"]])
    assert failing["lastFailure"]["reason"] == "It answered 503 Service Unavailable."
    receiver.mend()
    receiver.catch_up(table)
    assert seqs(receiver) == [3, 4, 5]
    assert len({attempt.headers["webhook-id"] for attempt in receiver.attempts[:-2]}) == 1
    (mended,) = webhooks_of(table)
    assert (mended["failing"], mended["lastFailure"]["reason"]) == (False, failing["lastFailure"]["reason"])


def test_retry_after_holds_back_even_new_entries_until_a_test_succeeds(site, receiver):
    table = site.open(joe)
    added = add_webhook(table, receiver.url)
    receiver.fail(429, retry_after="7200")
    table.send("roll 1d6")
    retry = eventually(lambda: retry_of(site, table))
    assert retry["nextAt"] - retry["lastAt"] == 2 * HOUR
    receiver.mend()
    with Receiver() as witness:
        add_webhook(table, witness.url)
        witness.catch_up(table)
        assert len(receiver.attempts) == 1
        assert not ask_of_webhooks(table, "testWebhook", id=added["id"])["webhook"]["failing"]
        assert [data["seq"] for data in receiver.wait_for("entry.added", 2)] == [3, 4]


def test_a_410_stops_it_until_a_test_succeeds(site, receiver):
    table = site.open(joe)
    added = add_webhook(table, receiver.url)
    receiver.fail(410)
    table.send("roll 1d6")
    eventually(lambda: webhooks_of(table)[0]["stopped"] and not site.redis.zcard(keys.DELIVERIES))
    assert ask_of_webhooks(table, "testWebhook", id=added["id"])["webhook"]["stopped"]
    receiver.mend()
    table.send("roll 1d6")
    assert not ask_of_webhooks(table, "testWebhook", id=added["id"])["webhook"]["stopped"]
    receiver.catch_up(table)
    assert [event["type"] for event in receiver.accepted] == ["webhook.test", *["entry.added"] * 3]


def test_it_is_given_up_on_after_five_days_of_failing(site, receiver):
    table = site.open(joe)
    added = add_webhook(table, receiver.url)
    receiver.fail(500, retry_after="600")
    table.send("roll 1d6")
    eventually(lambda: retry_of(site, table) and not site.redis.keys("*lease*"))
    for days, stopped in ((4, False), (6, True)):
        place, attempts = keys.keys_of(table.id).cursors, len(receiver.attempts)
        cursor = json.loads(site.redis.hget(place, added["id"]))
        cursor["retry"] |= {"firstAt": cursor["retry"]["lastAt"] - days * 24 * HOUR, "nextAt": 0}
        site.redis.hset(place, added["id"], json.dumps(cursor))
        table.send("roll 1d6")
        eventually(lambda n=attempts: len(receiver.attempts) > n and not site.redis.keys("*lease*"))
        assert webhooks_of(table)[0]["stopped"] is stopped


def test_the_pause_doubles_with_jitter_up_to_an_hour():
    pauses, retry = [], None
    for _ in range(200):
        retry = next_retry(retry, Failure("No."), 0)
        pauses.append(retry.next_at)
    assert all(2**n * 1000 <= pause <= 2**n * 2000 for n, pause in enumerate(pauses[:11]))
    assert all(HOUR / 2 <= pause <= HOUR for pause in pauses[11:])
    assert len(set(pauses[11:])) > 100
    assert next_retry(None, Failure("No.", 429, 10**12), 0).next_at == 24 * HOUR


@pytest.mark.parametrize(
    ("header", "milliseconds"),
    [
        ("120", 120_000),
        ("1.5", 1_500),
        (formatdate(90, usegmt=True), 90_000),
        ("soon", 0),
        ("-5", 0),
        ("", 0),
    ],
)
def test_retry_after_is_seconds_or_a_date(header, milliseconds):
    assert _wait_in(header, now=0) == milliseconds


def test_a_date_without_a_zone_is_in_utc_wherever_the_server_is(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setenv("TZ", "EAST-9")
        time.tzset()
        wait = _wait_in("Thu Jan  1 00:01:30 1970", now=0)
    time.tzset()
    assert wait == 90_000


def test_a_redirect_is_not_followed(site, receiver):
    table = site.open()
    with Receiver() as elsewhere:
        receiver.fail(307, location=elsewhere.url)
        tested = ask_of_webhooks(table, "testWebhook", id=add_webhook(table, receiver.url)["id"])["webhook"]
        assert ("Redirects are not followed" in tested["lastFailure"]["reason"], elsewhere.attempts) == (
            True,
            [],
        )


def test_slow_receivers_delay_nobody_else(site, receiver):
    tables, entered, released = [site.open() for _ in range(10)], threading.Semaphore(0), threading.Event()
    with Receiver() as slow:
        slow.answer = lambda _: (entered.release(), released.wait(30)) and (200, {})
        for table in tables:
            for path in "abcd":
                add_webhook(table, slow.url + path)
            table.send("roll 1d6")
        assert all(entered.acquire(timeout=20) for _ in range(40))
        add_webhook(tables[0], receiver.url)
        receiver.catch_up(tables[0])
        assert (slow.attempts, [each["failing"] for each in webhooks_of(tables[-1])]) == ([], [False] * 4)
        released.set()


def test_what_takes_the_place_of_a_lost_tail_is_delivered_too(site, receiver):
    table = site.open(joe)
    add_webhook(table, receiver.url)
    receiver.catch_up(table)
    older = {key: site.redis.dump(key) for key in keys.keys_of(table.id)[:5]}
    table.send("roll 1d6")
    receiver.catch_up(table)
    eventually(lambda: not site.redis.keys("*lease*"))
    with site.redis.pipeline() as together:
        for key, value in older.items():
            together.restore(key, 0, value, replace=True)
        together.execute()
    table.send({"join": ghoul | {"count": 4}})
    assert [data["seq"] for data in receiver.wait_for("entry.added", 7)] == [3, 4, 5, 4, 5, 6, 7]


def test_a_webhook_goes_on_after_a_restore_with_what_it_had_not_delivered(site, receiver, tmp_path):
    table = site.open(joe, ghoul)
    added = add_webhook(table, receiver.url)
    receiver.fail(503)
    table.send("start Joe")
    site.operator.run("backup", tmp_path / "backup")
    site.redis.flushall()
    receiver.mend()
    site.operator.run("restore", tmp_path / "backup")
    assert receiver.wait_for("turn.awaited")[0]["waitingFor"] == ["Joe"]
    assert Webhook(added["secret"]).verify(receiver.attempts[-1].body, receiver.attempts[-1].headers)
    assert b"s3cret" not in (tmp_path / "backup").read_bytes()


def test_every_event_arrives_in_order_through_a_failing_receiver_and_killed_replicas(tmp_path, receiver):
    sturdy = [each | {"sheet": each["sheet"] | {"maxHp": 9_000}} for each in (joe, leilani, ghoul)]
    with ExitStack() as stack:
        redis_url = stack.enter_context(local_redis(tmp_path))

        def replica():
            url, process = stack.enter_context(serving(tmp_path, redis_url, webhook_networks=LOOPBACK))
            return Api(url), process

        def play(on, turns):
            for _ in range(turns):
                seq = on.send(f"pass {on.state()['waitingFor'][0]}")["seq"]
                expected.extend([("entry.added", seq, None), ("turn.awaited", seq, on.state()["waitingFor"])])

        (first, one), (second, two), expected = replica(), replica(), []
        table = first.open(*sturdy)
        table.send("start")
        secret = add_webhook(table, receiver.url)["secret"]
        play(table, 2)
        play(table.on(second), 2)
        receiver.fail(500)
        play(table, 3)
        eventually(lambda: receiver.attempts and receiver.attempts[-1].status == 500)

        # Either may hold the lease, so both die, in the middle of a delivery that the receiver takes.
        def kill(_):
            receiver.mend()
            for process in (one, two):
                process.kill()
                process.wait()
            return 200, {}

        receiver.answer = kill
        eventually(lambda: two.poll() is not None)
        table = table.on(replica()[0])
        play(table, 3)
        expected.append(("entry.added", receiver.catch_up(table, seconds=60), None))

    events = [(e["type"], e["data"]["seq"], e["data"].get("waitingFor")) for e in receiver.accepted]
    assert events == expected
    assert all(Webhook(secret).verify(attempt.body, attempt.headers) for attempt in receiver.attempts)
    taken = [attempt.headers["webhook-id"] for attempt in receiver.attempts if attempt.status == 200]
    assert len(taken) == len(set(taken)) + 1
