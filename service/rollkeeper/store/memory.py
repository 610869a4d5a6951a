"""How full Redis is, and how much of it one encounter takes."""

import math
from typing import NamedTuple

from rollkeeper.store.connection import Connection
from rollkeeper.store.record import Record

# For an entry's request id, its place in the index and Redis's own overhead.
_BESIDE_AN_ENTRY = 1_000


class Memory(NamedTuple):
    """In bytes."""

    limit: float = math.inf
    free: float = math.inf


async def memory_of(connection: Connection) -> Memory:
    """Of the shard with the least room. A Redis with no limit is taken to have all of its machine."""
    found = []
    for info in filter(None, await connection.call_each("INFO", "memory")):
        limit = info.get("maxmemory") or info.get("total_system_memory") or math.inf
        found.append(
            Memory(limit, limit - info.get("used_memory", 0) + info.get("mem_not_counted_for_evict", 0))
        )
    return min(found, key=lambda memory: memory.free, default=Memory())


def footprint(record: Record) -> int:
    """An estimate in bytes, which takes each game that undo keeps to be as large as the current one."""
    games = len(record.header.games) * len(record.packed.data)
    return record.ledger_size + _BESIDE_AN_ENTRY * record.head.seq + games
