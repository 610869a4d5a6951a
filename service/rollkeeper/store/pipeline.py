"""Commands that are ready at the same moment, sent in one write. Redis then syncs them to disk together."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Any, NamedTuple

from redis.exceptions import ConnectionError as LostConnection
from redis.exceptions import ReadOnlyError, ResponseError
from redis.exceptions import TimeoutError as TimedOut

from rollkeeper.store.node_connection import Argument, NodeConnection, NotSent


class _Waiting(NamedTuple):
    command: tuple[Argument, ...]
    reply: asyncio.Future[Any]


class Pipeline:
    """Each command has its own reply or error, as if it had had a connection to itself."""

    def __init__(self, borrow: Callable[[], AbstractAsyncContextManager[NodeConnection]]) -> None:
        self._borrow = borrow
        self._gathering: deque[_Waiting] = deque()
        self._sending: set[asyncio.Task[None]] = set()

    async def execute(self, *command: Argument) -> Any:
        if not self._gathering:
            task = asyncio.create_task(self._send())
            self._sending.add(task)
            task.add_done_callback(self._sending.discard)
        waiting = _Waiting(command, asyncio.get_running_loop().create_future())
        self._gathering.append(waiting)
        return await waiting.reply

    async def _send(self) -> None:
        unanswered, self._gathering = self._gathering, deque()
        try:
            async with self._borrow() as connection:
                await connection.send_all([waiting.command for waiting in unanswered])
                await _hand_out_replies(connection, unanswered)
        except Exception as error:
            # The error is the first one's. Those behind it may have run, unless none was sent.
            for index, waiting in enumerate(unanswered):
                shared = index == 0 or isinstance(error, NotSent | TimedOut)
                _settle(waiting, error if shared else LostConnection(str(error)))


async def _hand_out_replies(connection: NodeConnection, unanswered: deque[_Waiting]) -> None:
    demoted = None
    while unanswered:
        try:
            reply = await connection.read(unanswered[0].command[0])
        except ResponseError as error:
            reply, demoted = error, error if isinstance(error, ReadOnlyError) else demoted
        _settle(unanswered.popleft(), reply)
    if demoted:
        # So that the connection's lender hangs up.
        raise demoted


def _settle(waiting: _Waiting, reply: Any) -> None:
    if waiting.reply.cancelled():
        return
    if isinstance(reply, Exception):
        waiting.reply.set_exception(reply)
    else:
        waiting.reply.set_result(reply)
