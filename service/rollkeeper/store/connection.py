"""The way to Redis, and what its failures mean to whoever is waiting."""

import hashlib
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Any

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.client import PubSub
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ConnectionError as LostConnection
from redis.exceptions import NoScriptError, OutOfMemoryError, RedisError, ResponseError

from rollkeeper.refusal import Code, Refusal

CONNECTIONS = 32
TIMEOUT_SECONDS = 2.0

Argument = bytes | str | int


class Script:
    def __init__(self, name: str) -> None:
        self.source = files("rollkeeper.store").joinpath(f"{name}.lua").read_bytes()
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest()


def unavailable(error: Exception) -> Refusal:
    why = "is full" if isinstance(error, OutOfMemoryError) else "is not answering"
    return Refusal(Code.UNAVAILABLE, f"The store {why}. Retry shortly, with the same request id.")


def outcome_unknown() -> Refusal:
    message = "The store did not confirm the write, which may have happened. Retry with the same request id."
    return Refusal(Code.OUTCOME_UNKNOWN, message)


class Connection:
    def __init__(self, url: str) -> None:
        pool = BlockingConnectionPool.from_url(
            url,
            max_connections=CONNECTIONS,
            timeout=TIMEOUT_SECONDS,
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            protocol=2,
            # Once, for a connection that died while idle. Every write is idempotent.
            retry=Retry(NoBackoff(), 1, supported_errors=(LostConnection,)),
        )
        self._redis = Redis.from_pool(pool)

    async def call(self, *command: Argument) -> Any:
        """A command that changes no encounter."""
        try:
            return await self._redis.execute_command(*command)  # type: ignore[no-untyped-call]
        except (RedisError, OSError) as error:
            raise unavailable(error) from error

    async def read(self, script: Script, keys: Sequence[str], arguments: Sequence[Argument]) -> Any:
        """A script that changes no encounter."""
        try:
            return await self._evaluate(script, keys, arguments)
        except (RedisError, OSError) as error:
            raise unavailable(error) from error

    async def write(self, script: Script, keys: Sequence[str], arguments: Sequence[Argument]) -> Any:
        try:
            return await self._evaluate(script, keys, arguments)
        except ResponseError as error:
            raise unavailable(error) from error
        except (RedisError, OSError) as error:
            raise outcome_unknown() from error

    async def confirm(self, encounter: str, seq: int, entry_hash: str) -> None:
        """Called before every reply to a write, a retried one too."""

    async def scan(self, pattern: str) -> AsyncIterator[bytes]:
        try:
            async for key in self._redis.scan_iter(match=pattern, count=500):
                yield key
        except (RedisError, OSError) as error:
            raise unavailable(error) from error

    @asynccontextmanager
    async def subscribed(self, channel: str) -> AsyncIterator[PubSub]:
        try:
            async with self._redis.pubsub() as listener:
                await listener.subscribe(channel)
                yield listener
        except (RedisError, OSError) as error:
            raise unavailable(error) from error

    async def close(self) -> None:
        await self._redis.aclose()

    async def _evaluate(self, script: Script, keys: Sequence[str], arguments: Sequence[Argument]) -> Any:
        execute: Any = self._redis.execute_command
        try:
            return await execute("EVALSHA", script.sha, len(keys), *keys, *arguments)
        except NoScriptError:
            return await execute("EVAL", script.source, len(keys), *keys, *arguments)
