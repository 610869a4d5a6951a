import asyncio
from contextlib import suppress

from rollkeeper.referee.access import Caller
from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.follow.subscriptions import Subscriptions
from rollkeeper.referee.settings import Settings
from rollkeeper.store.connection import Connection
from tests.support.servers import KEYRING


def test_a_follower_goes_at_whichever_moment_it_is_cancelled(api, redis_url):
    encounter = api.open().id

    async def survivors():
        connection = Connection(redis_url)
        live, left = Subscriptions(Dependencies(Settings(), KEYRING, connection)), []

        async def follow():
            async for _ in live.follow(encounter, Caller(), after=None):
                pass

        for turns in (*range(40), *range(40)):
            task = asyncio.create_task(follow())
            for _ in range(turns):
                await asyncio.sleep(0)
            task.cancel()
            with suppress(asyncio.CancelledError, TimeoutError):
                await asyncio.wait_for(asyncio.shield(task), 2)
            if live.followers:
                left.append(turns)
                break
        await connection.close()
        return left

    assert asyncio.run(survivors()) == []
