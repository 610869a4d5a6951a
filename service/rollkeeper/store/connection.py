"""The way to Redis, single or Cluster. Whatever goes wrong there comes out of here as a `Refusal`."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Any, TypeVar

from redis.exceptions import NoScriptError, RedisError, ResponseError

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.store.failures import Failures, may_have_run, outcome_unknown
from rollkeeper.store.keys import DEADLINES, keys_of
from rollkeeper.store.listener import Listener
from rollkeeper.store.node import CONNECTIONS, TIMEOUT_SECONDS
from rollkeeper.store.node_connection import Argument as Argument
from rollkeeper.store.node_connection import Executor
from rollkeeper.store.shards import Shards

T = TypeVar("T")

REPLICA_WAIT_MS = 1_000

# What has no key goes to the shard that the timekeeper polls, where a failure is noticed soonest.
_HOME = DEADLINES.encode()


class Script:
    def __init__(self, name: str, even_if_full: bool = False) -> None:
        self.source = files("rollkeeper.store").joinpath(f"{name}.lua").read_bytes()
        if even_if_full:
            self.source = self.source.replace(b"#!lua\n", b"#!lua flags=allow-oom\n", 1)
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest()

    async def run(self, connection: Executor, keys: Sequence[str], arguments: Sequence[Argument]) -> Any:
        try:
            return await connection.execute("EVALSHA", self.sha, len(keys), *keys, *arguments)
        except NoScriptError:
            return await connection.execute("EVAL", self.source, len(keys), *keys, *arguments)


_CONFIRM = Script("confirm")


class Connection:
    def __init__(
        self, url: str, replicas: int = 0, check: Callable[["Connection"], Awaitable[None]] | None = None
    ) -> None:
        """A write is confirmed once `replicas` hold it. Nothing else is sent until `check` has passed."""
        self.replicas = replicas
        self._shards = Shards(url)
        self._failures = Failures(self._shards.options.get("password"))
        self._check, self._checked = check, check is None
        self._checking: asyncio.Task[None] | None = None
        self._identities: set[str] = set()
        # Half of the connections, so that reads go on while a replica is away.
        self._confirming = asyncio.Semaphore(CONNECTIONS // 2)

    async def call(self, *command: Argument) -> Any:
        """A command that changes no encounter. It may be sent twice."""
        return await self._run(command, lambda connection: connection.execute(*command))

    async def read(self, script: Script, keys: Sequence[str], arguments: Sequence[Argument]) -> Any:
        """A script that changes no encounter."""
        return await self._run(keys, lambda connection: script.run(connection, keys, arguments))

    async def commit(self, script: Script, keys: Sequence[str], arguments: Sequence[Argument]) -> Any:
        """A script that changes an encounter. It may be sent twice.

        Any refusal but OUTCOME_UNKNOWN means that it did not run.
        """
        in_doubt = False

        async def send(connection: Executor) -> Any:
            nonlocal in_doubt
            try:
                return await script.run(connection, keys, arguments)
            except (RedisError, OSError) as error:
                in_doubt |= may_have_run(error)
                raise

        try:
            return await self._run(keys, send, pipelined=True)
        except Refusal as refusal:
            if in_doubt:
                raise outcome_unknown() from refusal
            raise

    async def confirm(self, encounter: str, seq: int, entry_hash: str) -> None:
        """Called before every reply to a write, a retried one too."""
        if not self.replicas:
            return
        place = keys_of(encounter)

        async def copies(connection: Executor) -> int:
            if not await _CONFIRM.run(connection, (place.state, place.ledger), (seq, entry_hash)):
                return 0
            return int(await connection.execute("WAIT", self.replicas, REPLICA_WAIT_MS))

        try:
            async with asyncio.timeout(TIMEOUT_SECONDS + REPLICA_WAIT_MS / 1000), self._confirming:
                held = await self._run((place.state,), copies)
        except (Refusal, TimeoutError) as error:
            raise outcome_unknown() from error
        if held < self.replicas:
            self._failures.log("A write was not confirmed", f"{held} of {self.replicas} replicas hold it.")
            raise outcome_unknown()

    async def scan(self, pattern: str) -> AsyncIterator[bytes]:
        """Possibly with repeats."""
        await self.ready()
        with self._failures.as_refusals():
            for node in await self._shards.primaries():
                cursor = None
                while cursor != 0:
                    async with node.borrow() as connection:
                        cursor, found = await connection.execute(
                            "SCAN", cursor or 0, "MATCH", pattern, "COUNT", 500
                        )
                    for key in found:
                        yield key

    async def scan_hash(self, key: str, pattern: str = "*") -> AsyncIterator[tuple[bytes, bytes]]:
        """Its fields with their values, possibly with repeats."""
        cursor = None
        while cursor != 0:
            cursor, found = await self.call("HSCAN", key, cursor or 0, "MATCH", pattern, "COUNT", 1_000)
            for field in found.items():
                yield field

    async def call_each(self, *command: Argument) -> list[Any]:
        """Every primary's reply, or None from one that does not allow the command."""
        await self.ready()
        replies = []
        with self._failures.as_refusals():
            for node in await self._shards.primaries():
                async with node.borrow() as connection:
                    try:
                        replies.append(await connection.execute(*command))
                    except ResponseError:
                        replies.append(None)
        return replies

    @asynccontextmanager
    async def subscribed(self, channel: str) -> AsyncIterator[Listener]:
        """One server will do, because a Cluster passes every message to all of them."""
        await self.ready()
        with self._failures.as_refusals():
            node = await self._shards.node_of(_HOME)
            async with node.borrow() as connection:
                try:
                    listener = Listener(node, connection)
                    await listener.subscribe(channel)
                    yield listener
                finally:
                    await connection.socket.disconnect(nowait=True)

    async def ready(self) -> None:
        """Run the check, unless it has passed. All who come meanwhile share the one run."""
        if not self._checked and asyncio.current_task() is not self._checking:
            await self._check_again()

    async def check_server(self, identity: str) -> None:
        """A Redis that has restarted or taken over may hold other data, or none, so it is checked afresh."""
        if self._check and identity not in self._identities:
            await self._check_again()
            self._identities.add(identity)

    async def close(self) -> None:
        if self._checking and not self._checking.done():
            self._checking.cancel()
            await asyncio.gather(self._checking, return_exceptions=True)
            self._checking = None
        await self._shards.close()

    async def _check_again(self) -> None:
        if self._checking is None or self._checking.done():
            self._checking = asyncio.create_task(self._run_check())
        await asyncio.shield(self._checking)

    async def _run_check(self) -> None:
        assert self._check is not None
        try:
            await self._check(self)
        except Refusal as refusal:
            if refusal.code is Code.MISCONFIGURED:
                self._checked = False
            raise
        self._checked = True

    async def _run(
        self, words: Sequence[Argument], work: Callable[[Executor], Awaitable[T]], pipelined: bool = False
    ) -> T:
        await self.ready()
        with self._failures.as_refusals():
            return await self._shards.run(_key_among(words), work, pipelined)


def _key_among(words: Sequence[Argument]) -> bytes:
    """A wrong guess would cost only a redirection."""
    for word in words:
        spelt = word.encode() if isinstance(word, str) else word
        if isinstance(spelt, bytes) and spelt.startswith(b"rk:"):
            return spelt
    return _HOME
