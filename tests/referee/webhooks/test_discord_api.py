"""Discord's versions, rate limits and rejections, on a clock that moves only when it is told to."""

import json
import random
import re

import httpx
import pytest

from rollkeeper.base import limits
from rollkeeper.store.attachments import Attachments
from rollkeeper.store.webhooks import Webhooks
from tests.support.followed import KAI, Followed, fighting, referee_on
from tests.support.hosted import hosted, in_a_loop
from tests.support.receivers import LOOPBACK

SECOND = 1 / 60


async def followed(referee, channel, ending=""):
    table = await Followed.by(channel.discord_url + ending, referee)
    await table.wait(0)
    channel.clock = lambda: referee.deps.now() / 1000
    return table


async def roll(table, *labels):
    for label in labels:
        await table.send(f"roll 1d6 {label}")
    await table.deliver()


def told(channel):
    return [int(seq) for post in channel.posts for seq in re.findall(r"^\*\*#(\d+)", post)]


def statuses(channel):
    return [attempt.status for attempt in channel.attempts]


@pytest.mark.parametrize("stored", ["/api", "/api/v6", "/api/v10"])
@in_a_loop
async def test_an_address_as_release_1_1_stored_it_waits_seconds_for_a_rate_limit(server, channel, stored):
    async with referee_on(server) as referee:
        table = await followed(referee, channel)
        url = httpx.URL(channel.discord_url.replace("/api", stored), params={"wait": "true"})
        held = Webhooks(Attachments.of_encounter(referee.deps.connection, table.id))
        await held.note(table.webhook, address=referee._sender.credentials.encrypted(url))
        channel.busy_until = channel.clock() + 4.5
        await roll(table, "once")
        await table.wait(4 * SECOND)
        assert statuses(channel) == [429]
        await table.wait(SECOND)
    assert statuses(channel) == [429, 200]
    assert {attempt.path for attempt in channel.attempts} == {"/api/v10/webhooks/42/to-ken?wait=true"}


@pytest.mark.parametrize("most", [1, 2, 5])
@in_a_loop
async def test_any_run_of_posts_is_told_once_in_order_and_meets_no_rate_limit(server, channel, most):
    chance = random.Random(most)
    labels = chance.choices(["fair", "fair", "foul"], k=15)
    channel.rate, channel.filtered = (most, 2), ["foul"]
    async with referee_on(server) as referee:
        table = await followed(referee, channel)
        for label in labels:
            await roll(table, label)
            await table.wait(chance.choice([0, 0, 0.3]) * SECOND)
        assert len(channel.posts) < len(labels)
        for _ in range(2 * len(labels) // most + 1):
            await table.wait(2.01 * SECOND)
    assert 429 not in statuses(channel)
    assert told(channel) == list(range(2, 2 + len(labels)))
    assert ["was blocked" in post for post in channel.posts] == [label == "foul" for label in labels]


@pytest.mark.parametrize(
    ("ending", "advice"),
    [("", "forum"), ("?thread_id=8", "no such thread"), ("?thread_id=ID", "no such thread")],
)
@in_a_loop
async def test_a_wrong_thread_stops_it_and_the_mended_address_gets_every_post(
    server, channel, ending, advice
):
    channel.forum = True
    async with referee_on(server) as referee:
        table = await followed(referee, channel, ending)
        for number in range(limits.WEBHOOKS - 1):
            await table.webhooks.add(f"{channel.url}{number}", None)
        await roll(table, "one", "two")
        await roll(table, "three")
        (stopped,) = (each for each in await table.webhooks.all() if each.stopped)
        assert (statuses(channel), advice in stopped.failure) == ([400], True)
        table.webhook = (await table.webhooks.add(f"{channel.discord_url}?thread_id=7", None)).webhook.id
        await table.deliver()
        assert [each.stopped for each in await table.webhooks.all()] == [False] * limits.WEBHOOKS
    assert told(channel) == [2, 3, 4]


@in_a_loop
async def test_only_a_stopped_webhook_is_replaced_and_only_by_itself(server, channel):
    channel.forum = True
    async with referee_on(server) as referee:
        table = await followed(referee, channel)
        await table.webhooks.add(f"{channel.discord_url}?thread_id=7", None)
        tested = await table.webhooks.test(table.webhook)
        assert (tested.stopped, "?thread_id=" in tested.failure) == (True, True)
        await table.webhooks.add(channel.discord_url.replace("/42/", "/43/"), None)
        assert [each.stopped for each in await table.webhooks.all()] == [True, False, False]


@pytest.mark.parametrize(
    ("body", "stops"),
    [
        ({"code": 240000}, False),
        ({"code": 50035, "errors": {"content": {}}}, False),
        ({"code": 50035, "errors": {"content": {}, "flags": {}}}, True),
        ({"code": 50035}, True),
        ({"code": 160005}, True),
        ({"code": 987654, "message": "s3cret"}, True),
        ({"code": "s3cret"}, True),
        ({"code": 200000, "message": "s3cret" * 100_000}, True),
        ("<html>s3cret", True),
    ],
    ids=lambda value: str(value)[:50],
)
@in_a_loop
async def test_only_a_400_that_is_about_its_text_passes_a_post_over(server, channel, body, stops):
    channel.answer = lambda post: (
        (400, {}, json.dumps(body).encode()) if "foul" in post["content"] else (200, {})
    )
    async with referee_on(server) as referee:
        table = await followed(referee, channel)
        await roll(table, "foul", "fair")
        (webhook,) = await table.webhooks.all()
    assert (webhook.stopped, told(channel)) == (stops, [] if stops else [2, 3])
    assert webhook.failure.startswith("It answered 400")
    assert "s3cret" not in webhook.failure


@in_a_loop
async def test_a_filter_that_blocks_every_post_stops_it_and_loses_none(server, channel):
    channel.filtered = ["dice.test"]
    async with hosted(server.url, webhook_networks=LOOPBACK, public_url="https://dice.test") as referee:
        table = await followed(referee, channel)
        await roll(table, "first", "second")
        assert [each.stopped for each in await table.webhooks.all()] == [True]
        channel.filtered = []
        await table.wait(1)
        await table.webhooks.test(table.webhook)
        await table.deliver()
    assert ("first" in channel.posts[1], told(channel)) == (True, [2, 3])


@in_a_loop
async def test_a_player_whose_name_is_filtered_is_still_mentioned_and_reminded(server, channel):
    channel.filtered = ["Joe"]
    async with referee_on(server) as referee:
        await (await fighting(referee, channel.discord_url)).wait(40)
    assert [post.endswith(f"<@{KAI}>") for post in channel.posts[-2:]] == [True, True]
    assert channel.posts[-1].startswith("**Reminder:** Time runs out")
