"""The referee as a running whole: its parts, and the work that goes on without a request."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rollkeeper.referee.desk import Desk
from rollkeeper.referee.live import Live
from rollkeeper.referee.timekeeper import Timekeeper
from rollkeeper.referee.upkeep import put_keys_in_service
from rollkeeper.referee.workers import Workers
from rollkeeper.referee.writing import Writes


class Referee:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.writes = Writes(desk)
        self.live = Live(desk)
        self.timekeeper = Timekeeper(desk, self.writes)
        self.workers = Workers()
        # It has been told to stop, and wants no new requests.
        self.draining = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(self.timekeeper.run()), asyncio.create_task(self.live.run())]
        tasks.append(asyncio.create_task(put_keys_in_service(self.desk)))
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await self.writes.finish()
            self.workers.close()
            await self.desk.connection.close()
