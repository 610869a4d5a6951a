"""The write path in this process, for writing long ledgers quickly."""

import asyncio
from itertools import islice
from uuid import uuid4

from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.requests import CommandParams, RawCommand
from rollkeeper.referee.settings import Settings
from rollkeeper.referee.write.queue import CommandQueue
from rollkeeper.store.connection import Connection
from tests.support.servers import KEYRING


def in_process(redis_url, table, commands):
    """Send commands as the GM, in order."""

    async def send():
        deps = Dependencies(Settings(rate_limit=False), KEYRING, Connection(redis_url))
        writes, rest = CommandQueue(deps), iter(commands)
        while some := list(islice(rest, 64)):
            terms = (CommandParams(request_id=str(uuid4())) for _ in some)
            await asyncio.gather(
                *(writes.send(table.id, RawCommand(c), next(terms), table.tokens["GM"]) for c in some)
            )
        await deps.connection.close()

    asyncio.run(send())
