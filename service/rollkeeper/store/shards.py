"""Which server holds a key. A single Redis is a Cluster of one shard that never moves.

redis-py's Cluster client is not used, because it cannot say whether a failed command was sent, cannot lend
the one connection that WAIT needs, and fails a burst that outgrows its pool.
"""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.exceptions import AskError, ClusterDownError, MovedError, RedisError, TryAgainError
from redis.exceptions import ConnectionError as LostConnection
from redis.exceptions import TimeoutError as TimedOut

from rollkeeper.store.address import read_url
from rollkeeper.store.node import Node
from rollkeeper.store.node_connection import Executor, NodeConnection, NotSent

T = TypeVar("T")
_Address = tuple[str, int]

_ATTEMPTS = 8
_MAP_SECONDS = 0.5
_REST_SECONDS = 0.05


class Shards:
    def __init__(self, url: str) -> None:
        self.options = read_url(url)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._seed: _Address = (self.options.get("host", ""), self.options.get("port", 6379))
        self._nodes = {self._seed: Node(self.options)}
        self._clustered: bool | None = None
        self._owners: list[_Address | None] = []
        self._mapping: asyncio.Task[None] | None = None

    async def run(self, key: bytes, work: Callable[[Executor], Awaitable[T]], pipelined: bool = False) -> T:
        """Do `work` where `key` lies. It is redone after a redirection, and once if the connection drops."""
        await self._discover()
        address, asking, resent = self._owner(key), False, False
        for attempt in range(_ATTEMPTS):
            try:
                if pipelined and not asking:
                    return await work(self._node(address).pipeline)
                async with self._node(address).borrow() as connection:
                    connection.asking = asking
                    return await work(connection)
            except AskError as sent_on:
                address, asking = (sent_on.host or address[0], sent_on.port), True
                if isinstance(sent_on, MovedError):
                    self._owners[sent_on.slot_id], asking = address, False
                    self._start_mapping()
                continue
            except TryAgainError:
                await asyncio.sleep(_REST_SECONDS * attempt)
            except (NotSent, ClusterDownError):
                await self._remap()
                if self._owner(key) == address:
                    raise
            except TimedOut:
                self._start_mapping()
                raise
            except LostConnection:
                if resent:
                    raise
                resent = True
            address, asking = self._owner(key), False
        raise ClusterDownError("The key's slot is being moved.")

    async def node_of(self, key: bytes) -> Node:
        await self._discover()
        return self._node(self._owner(key))

    async def primaries(self) -> list[Node]:
        """All of them or an error, because whoever goes through every key must not miss some unawares."""
        await self._discover()
        if not self._clustered:
            return [self._nodes[self._seed]]
        await self._remap()
        if None in self._owners:
            raise ClusterDownError("Some slots have no server.")
        return [self._node(address) for address in dict.fromkeys(self._owners) if address]

    async def close(self) -> None:
        """It can be used again afterwards, in another event loop too."""
        if self._mapping:
            self._mapping.cancel()
            await asyncio.wait([self._mapping])
        for node in list(self._nodes.values()):
            await node.retire()
        self._start_afresh()

    async def _discover(self) -> None:
        if self._clustered is not None:
            return
        async with self._nodes[self._seed].borrow() as connection:
            clustered = bool((await connection.execute("INFO", "cluster")).get("cluster_enabled"))
            if clustered:
                await self._read_map(connection, self._seed)
        self._clustered = clustered

    def _owner(self, key: bytes) -> _Address:
        return (self._owners[key_slot(key)] if self._clustered else None) or self._seed

    def _node(self, address: _Address) -> Node:
        if address not in self._nodes:
            self._nodes[address] = Node(self.options | {"host": address[0], "port": address[1]})
        return self._nodes[address]

    async def _remap(self) -> None:
        self._start_mapping()
        if self._mapping:
            await asyncio.wait([self._mapping], timeout=_MAP_SECONDS)

    def _start_mapping(self) -> None:
        if self._clustered and (self._mapping is None or self._mapping.done()):
            self._mapping = asyncio.create_task(self._map())

    async def _map(self) -> None:
        # The pause bounds how often an outage makes it ask. The shuffle gets round a stale view.
        await asyncio.sleep(_REST_SECONDS)
        known = random.sample(list(self._nodes.items()), len(self._nodes))
        for address, node in sorted(known, key=lambda pair: pair[1].silent):
            with suppress(RedisError, OSError):
                async with node.borrow() as connection:
                    if await self._read_map(connection, address):
                        return

    async def _read_map(self, connection: NodeConnection, asked: _Address) -> bool:
        """False if that server knows of no slots, as a new one does not."""
        owners: list[_Address | None] = [None] * REDIS_CLUSTER_HASH_SLOTS
        members = set()
        for first, last, *servers in await connection.execute("CLUSTER", "SLOTS"):
            addresses = [(host.decode() if host else asked[0], port) for host, port, *_ in servers]
            owners[first : last + 1] = addresses[:1] * (last - first + 1)
            members.update(addresses)
        if members or not self._owners:
            self._owners = owners
        if not members:
            return False
        # Replicas too, since they are who is left to ask when a primary dies.
        for address in members:
            self._node(address)
        for gone in [self._nodes.pop(address) for address in self._nodes.keys() - members - {self._seed}]:
            await gone.retire()
        return True
