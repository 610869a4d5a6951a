"""Stopping slow work when the client that asked for it has gone. The server itself would let it run on."""

import asyncio
from collections.abc import Awaitable
from contextvars import ContextVar
from typing import TypeVar

from starlette.types import Receive

from rollkeeper.base.refusal import Code, Refusal

T = TypeVar("T")

# Of the HTTP request being answered. A WebSocket cancels its own operations as it closes.
receiving: ContextVar[Receive | None] = ContextVar("receiving", default=None)


async def unless_hung_up(work: Awaitable[T]) -> T:
    """For use once the request's body has been read."""
    if (receive := receiving.get()) is None:
        return await work
    answer, gone = asyncio.ensure_future(work), asyncio.create_task(hung_up(receive))
    try:
        await asyncio.wait((answer, gone), return_when=asyncio.FIRST_COMPLETED)
        if answer.done():
            return answer.result()
        raise Refusal(Code.UNREADABLE_FILE, "The client hung up before it was answered.")
    finally:
        answer.cancel()
        gone.cancel()


async def hung_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
