"""Waking those who follow an encounter or a client. Pub/sub says only that a ledger grew, and may be lost."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from rollkeeper.referee.background import listen
from rollkeeper.store import keys
from rollkeeper.store.connection import Connection

# Pub/sub delivers at most once, so everyone also looks this often.
_LOOK_SECONDS = 15

Topic = tuple[Literal["encounter", "client"], str]
# Called with the encounter that grew, or with None when any may have.
Wake = Callable[[str | None], None]


class Wakeups:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._waiting: dict[Topic, set[Wake]] = {}
        self._wanted = asyncio.Event()

    def __len__(self) -> int:
        return sum(map(len, self._waiting.values()))

    @contextmanager
    def on(self, topic: Topic, wake: Wake) -> Iterator[None]:
        self._wanted.set()
        self._waiting.setdefault(topic, set()).add(wake)
        try:
            yield
        finally:
            self._waiting[topic].discard(wake)
            if not self._waiting[topic]:
                del self._waiting[topic]

    def wake_all(self) -> None:
        for waiting in self._waiting.values():
            for wake in waiting:
                wake(None)

    async def run(self) -> None:
        """Listen, over one connection, from when the first follower comes."""
        await self._wanted.wait()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._look_regularly())
            await listen(self._connection, keys.APPENDED, self._announce, self.wake_all)

    async def _look_regularly(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            self.wake_all()

    def _announce(self, news: str) -> None:
        encounter, _, owner = news.partition(" ")
        topics: tuple[Topic, ...] = (("encounter", encounter), ("client", owner))
        for topic in topics:
            for wake in self._waiting.get(topic, ()):
                wake(encounter)
