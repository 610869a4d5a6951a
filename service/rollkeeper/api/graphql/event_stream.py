"""GraphQL over server-sent events, one connection to an operation.

Strawberry's own leaves the subscription open when a reader goes while a send is waiting for it.
"""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

import orjson
from starlette.types import Receive, Scope, Send
from strawberry.http import process_result

from rollkeeper.api.hangups import hung_up

EVENT_STREAM = "text/event-stream"

# Proxies close a connection that is silent for long.
_HEARTBEAT_SECONDS = 15
_HEADERS = [
    (b"content-type", f"{EVENT_STREAM}; charset=utf-8".encode()),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),
]


class EventStream:
    def __init__(self, results: AsyncGenerator[Any, None]) -> None:
        self._results = results

    async def __call__(self, _: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": list(_HEADERS)})
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(job) for job in (self._relay(send), _beat(send), hung_up(receive))]
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in tasks:
                task.cancel()
        await _write(send, b"event: complete\ndata:\n\n", more=False)

    async def _relay(self, send: Send) -> None:
        async with aclosing(self._results):
            async for result in self._results:
                await _write(send, b"event: next\ndata: %b\n\n" % orjson.dumps(process_result(result)))


async def _beat(send: Send) -> None:
    while True:
        await asyncio.sleep(_HEARTBEAT_SECONDS)
        await _write(send, b":\n\n")


async def _write(send: Send, text: bytes, more: bool = True) -> None:
    await send({"type": "http.response.body", "body": text, "more_body": more})
