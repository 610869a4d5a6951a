"""Leases and cursors, on a single Redis and on a Cluster."""

import pytest

from rollkeeper.store import keys
from rollkeeper.store.deliveries import Delivery, DeliveryCursor, Lease
from tests.support.hosted import Rolls, hosted, in_a_loop


@pytest.fixture(params=["server", "cluster"])
def store(request):
    return request.getfixturevalue(request.param)


@in_a_loop
async def test_only_the_holder_of_a_lease_moves_its_cursor(store):
    async with hosted(store.url) as referee:
        deps, delivery = referee.deps, Delivery((await Rolls.open(referee)).id, "hook")
        await deps.deliveries.begin(delivery)
        first, second = Lease(deps.connection, delivery), Lease(deps.connection, delivery)
        assert DeliveryCursor.model_validate_json(await first.take()).seq == 1
        await second.release()
        assert (await second.take(), await second.move(DeliveryCursor(seq=9))) == (None, False)
        assert await first.move(DeliveryCursor(seq=2))

        await deps.connection.call("DEL", keys.lease(*delivery))
        assert DeliveryCursor.model_validate_json(await second.take()).seq == 2
        assert not await first.move(DeliveryCursor(seq=3))

        await deps.deliveries.end(delivery)
        assert not await second.move(DeliveryCursor(seq=3))
        assert await deps.deliveries.of(delivery.encounter) == []


@in_a_loop
async def test_only_a_followed_encounter_announces_its_appends(store):
    async with hosted(store.url) as referee, referee.deps.connection.subscribed(keys.TO_DELIVER) as listener:
        assert (await listener.get_message(timeout=10))["type"] == "subscribe"
        plain, followed = await Rolls.open(referee), await Rolls.open(referee)
        await referee.deps.deliveries.begin(Delivery(followed.id, "hook"))
        await plain.roll()
        await followed.roll()
        assert (await listener.get_message(timeout=10))["data"].decode() == followed.id
        found = {encounter async for encounter in referee.deps.deliveries.followed_encounters()}
        assert (followed.id in found, plain.id in found) == (True, False)
