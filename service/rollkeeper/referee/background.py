"""The two ways in which work goes on without a request: at intervals, and on news from Redis."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress

from rollkeeper.base.refusal import Refusal
from rollkeeper.store.connection import Connection

# A connection can die without a word, so one that is quiet is pinged. No answer ends it.
_QUIET_SECONDS = 1
_RECONNECT_SECONDS = 0.5


async def every(seconds: float, work: Callable[[], Awaitable[None]]) -> None:
    while True:
        pause = seconds
        try:
            await work()
        except Refusal:
            pause = min(seconds, 5)
        await asyncio.sleep(pause * random.uniform(0.8, 1.2))


async def listen(
    connection: Connection, channel: str, on_news: Callable[[str], None], on_gap: Callable[[], None]
) -> None:
    """For ever. Anything may have been missed before a subscription was confirmed, which `on_gap` is told."""
    while True:
        with suppress(Refusal):
            async with connection.subscribed(channel) as listener:
                while True:
                    if (message := await listener.get_message(timeout=_QUIET_SECONDS)) is None:
                        await listener.ping()
                    elif message["type"] == "message":
                        on_news(message["data"].decode(errors="replace"))
                    elif message["type"] == "subscribe":
                        on_gap()
        await asyncio.sleep(_RECONNECT_SECONDS)
