"""One connection to one Redis server."""

import asyncio
from collections.abc import Sequence
from typing import Any, Protocol

from redis.asyncio import Connection as Socket
from redis.asyncio import Redis
from redis.exceptions import RedisError

Argument = bytes | str | int


class NotSent(RedisError):
    """No connection could be had, so the command certainly did not run. Its cause says why."""


class Executor(Protocol):
    async def execute(self, *command: Argument) -> Any:
        """Send a command, and return its reply."""


class NodeConnection:
    def __init__(self, client: Redis, socket: Socket) -> None:
        self._client = client
        self.socket = socket
        # Set for a slot that is on its way to this server, which then wants a word before each command.
        self.asking = False

    async def execute(self, *command: Argument) -> Any:
        if self.asking:
            await self.send("ASKING")
            await self.socket.read_response()
        await self.send(*command)
        return await self.read(command[0])

    async def send(self, *command: Argument) -> None:
        await self.send_all([command])

    async def send_all(self, commands: Sequence[Sequence[Argument]]) -> None:
        before = cancellations()
        await self.socket.send_packed_command(self.socket.pack_commands(commands))
        if cancellations() > before:
            await self.socket.disconnect(nowait=True)
            raise asyncio.CancelledError

    async def read(self, name: Argument) -> Any:
        return await self._client.parse_response(self.socket, str(name))


def cancellations() -> int:
    """redis-py sends under `asyncio.wait_for`, which in Python 3.11 can swallow a task's cancellation."""
    task = asyncio.current_task()
    return task.cancelling() if task else 0
