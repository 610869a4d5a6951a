"""Reminders, lapses, retries and late posts, on a clock that moves only when it is told to."""

import re
from pathlib import Path

import pytest

from tests.support.followed import KAI, MARA, fighting, referee_on
from tests.support.hosted import in_a_loop

MANUAL = (Path(__file__).parents[3] / "docs/bot-authors/webhooks.md").read_text("utf-8")


def told(receiver):
    return [(event["type"], event["data"]["seq"]) for event in receiver.accepted]


def mentioned(receiver):
    return [user for post in receiver.accepted for user in post["allowed_mentions"]["users"]]


@in_a_loop
async def test_a_fight_is_told_in_order_with_the_fields_that_the_manual_lists(server, receiver):
    async with referee_on(server) as referee:
        table = await fighting(referee, receiver.url, lapse="gm")
        await table.wait(40)
        await table.wait(20)
        await table.send("dispute 6 Who said Joe?")
        await table.send("end They flee.")
        await table.deliver()
        assert told(receiver)[4:] == [
            *(("entry.added", 6), ("turn.awaited", 6), ("turn.reminder", 6)),
            *(("entry.added", 7), ("turn.lapsed", 7)),
            *(("entry.added", 8), ("dispute.opened", 8), ("entry.added", 9), ("fight.ended", 9)),
        ]
        heading = {"encounterId": table.id, "title": (await table.reader()).title}
        assert receiver.data_of("turn.lapsed") == [heading | {"seq": 7, "waitingFor": ["Joe"]}]
        assert receiver.data_of("turn.reminder") == receiver.data_of("turn.awaited")
        await table.webhooks.test(table.webhook)

    listed = re.findall(r"(?m)^\| `(\w+\.\w+)` \|.*\|(.*)\|$", MANUAL)
    assert {event["type"]: event["data"].keys() - {*heading, "seq"} for event in receiver.accepted} == {
        kind: set(re.findall(r"`(\w+)`", fields)) for kind, fields in listed
    }


@pytest.mark.parametrize(("waits", "reminders"), [([39.99], 0), ([40], 1), ([41, 1], 1), ([60], 0)])
@in_a_loop
async def test_a_reminder_is_sent_once_and_neither_early_nor_late(server, receiver, waits, reminders):
    async with referee_on(server) as referee:
        table = await fighting(referee, receiver.url)
        for minutes in waits:
            await table.wait(minutes)
    assert [attempt.json["type"] for attempt in receiver.attempts].count("turn.reminder") == reminders


@in_a_loop
async def test_a_reminder_mentions_whoever_is_awaited(server, receiver):
    async with referee_on(server) as referee:
        await (await fighting(referee, receiver.discord_url)).wait(40)
        seconds = referee.deps.now() // 1000 + 20 * 60
    assert receiver.accepted[-1]["content"] == (
        f"**Reminder:** the fight waits for Joe. Time runs out <t:{seconds}:R>.\n**Awaited:** <@{KAI}>"
    )
    assert mentioned(receiver) == [KAI, KAI]


@in_a_loop
async def test_the_gm_is_mentioned_in_place_of_a_revoked_seat(server, receiver):
    async with referee_on(server) as referee:
        table = await fighting(referee, receiver.discord_url)
        await referee.set_discord_id(await table.reader(), MARA)
        await table.deliver()
        await table.send("revokeSeat Kai")
        await table.wait(40)
    assert mentioned(receiver) == [KAI, MARA, MARA]


@pytest.mark.parametrize(("since", "users"), [("roll 1d6", [KAI]), ("pass Joe", [])])
@in_a_loop
async def test_a_late_post_mentions_nobody_who_has_acted(server, receiver, since, users):
    async with referee_on(server) as referee:
        table = await fighting(referee, receiver.discord_url)
        await table.send(since)
        await table.deliver()
    assert mentioned(receiver) == users


@in_a_loop
async def test_a_retry_does_not_send_again_what_was_delivered_of_its_entry(server, receiver):
    async with referee_on(server) as referee:
        table = await fighting(referee, receiver.url)
        receiver.answer = lambda event: (503 if event["type"] == "turn.awaited" else 200, {})
        await table.deliver()
        receiver.mend()
        await table.wait(1)
    assert [(a.json["type"], a.status) for a in receiver.attempts if a.json["data"]["seq"] == 6] == [
        ("entry.added", 200),
        ("turn.awaited", 503),
        ("turn.awaited", 200),
    ]
