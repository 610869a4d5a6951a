"""A subscription to one channel, which ends as soon as its server seems to have gone."""

import time
from typing import Any

from redis.exceptions import TimeoutError as TimedOut

from rollkeeper.store.node import TIMEOUT_SECONDS, Node
from rollkeeper.store.node_connection import NodeConnection


class Listener:
    def __init__(self, node: Node, connection: NodeConnection) -> None:
        self._node, self._connection = node, connection
        self._answer_by: float | None = None

    async def subscribe(self, channel: str) -> None:
        await self._send("SUBSCRIBE", channel)

    async def ping(self) -> None:
        await self._send("PING")

    async def get_message(self, timeout: float) -> dict[str, Any] | None:  # noqa: ASYNC109
        """Its `type` is `subscribe`, `message` or `pong`."""
        if heard := await self._connection.socket.read_response(timeout=timeout):
            self._answer_by = None
            return {"type": heard[0].decode(), "data": heard[-1]}
        if self._node.silent or (self._answer_by and time.monotonic() > self._answer_by):
            raise TimedOut("The subscription has gone silent.")
        return None

    async def _send(self, *command: str) -> None:
        self._answer_by = self._answer_by or time.monotonic() + TIMEOUT_SECONDS
        await self._connection.send(*command)
