"""One Redis server: a bounded pool of connections to it, and a quick no while it is silent."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from socket import gaierror
from typing import Any

from redis.asyncio import Connection as Socket
from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ReadOnlyError, RedisError
from redis.exceptions import TimeoutError as TimedOut

from rollkeeper.store.node_connection import NodeConnection, NotSent, cancellations
from rollkeeper.store.pipeline import Pipeline

CONNECTIONS = 32
TIMEOUT_SECONDS = 2.0
_PROBE_SECONDS = 0.2

# When connecting times out during a look-up, uvloop drops the look-up's future, and logs its later failure
# as a bug. The time-out has been reported already.
logging.getLogger("asyncio").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], gaierror))
)


class Node:
    def __init__(self, options: Mapping[str, Any]) -> None:
        # It only makes and checks connections: its own lending cannot tell a busy server from a silent one.
        self._pool = ConnectionPool(
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            protocol=2,
            # Only the caller knows whether a command may be sent again, and what a first failure means.
            retry=Retry(NoBackoff(), 0),
            **options,
        )
        self._client = Redis(connection_pool=self._pool)
        self._idle: list[Socket] = []
        self._turns = asyncio.Semaphore(CONNECTIONS)
        self._probe: asyncio.Task[None] | None = None
        self._retired = False
        self.pipeline = Pipeline(self.borrow)
        # It let a command time out, and has not answered since.
        self.silent = False

    @asynccontextmanager
    async def borrow(self) -> AsyncIterator[NodeConnection]:
        """A burst waits its turn for as long as the server keeps answering."""
        if self.silent:
            if self._probe is None or self._probe.done():
                self._probe = asyncio.create_task(self._probe_server())
            await asyncio.wait([self._probe], timeout=_PROBE_SECONDS)
        async with self._turns:
            if self.silent:
                raise NotSent("It has stopped answering.")
            async with self._connected() as connection:
                yield connection

    async def retire(self) -> None:
        """Hang up, leaving the commands that are under way to finish."""
        self._retired = True
        if self._probe:
            self._probe.cancel()
            await asyncio.wait([self._probe])
        await self._hang_up()

    @asynccontextmanager
    async def _connected(self) -> AsyncIterator[NodeConnection]:
        socket = self._idle.pop() if self._idle else self._pool.make_connection()  # type: ignore[no-untyped-call]
        before = cancellations()
        try:
            await self._pool.ensure_connection(socket)
        except (RedisError, OSError) as error:
            self.silent = isinstance(error, TimedOut)
            raise NotSent(str(error)) from error
        try:
            if cancellations() > before:
                raise asyncio.CancelledError
            yield NodeConnection(self._client, socket)
        except TimedOut:
            self.silent = True
            raise
        except ReadOnlyError:
            # It was demoted. Its name may lead to the new primary by now.
            await socket.disconnect(nowait=True)
            await self._hang_up()
            raise
        finally:
            if self._retired:
                await socket.disconnect(nowait=True)
            self._idle.append(socket)

    async def _probe_server(self) -> None:
        # After a break in the network, each idle connection would cost a time-out of its own.
        await self._hang_up()
        with suppress(RedisError, OSError):
            async with self._connected() as connection:
                await connection.execute("PING")
                self.silent = False

    async def _hang_up(self) -> None:
        idle, self._idle = self._idle, []
        for socket in idle:
            await socket.disconnect(nowait=True)
