"""What encounters take in Redis and in a backup: `python -m tests.bench.sizing`."""

import gzip
import tempfile
from itertools import chain, islice
from pathlib import Path

import redis

from rollkeeper.store.keys import keys_of
from tests.bench.fights import SYSTEMS, Fight
from tests.support.api import Api
from tests.support.referees import in_process
from tests.support.servers import local_redis, serving

# Enough commands to fill the undo history, which is the largest part of an encounter's state.
SHORT, LONG = 40, 3_000
ENCOUNTERS = 30


def play(redis_url, fight, commands):
    in_process(redis_url, fight.table, islice(filter(None, chain.from_iterable(fight.commands)), commands))
    return fight.table.query("seq")


def held(store):
    """The allocator's own count, less the clients' buffers."""
    memory = store.info("memory")
    return memory["used_memory"] - memory["mem_clients_normal"]


def measure(api, redis_url, system):
    store, long = redis.Redis.from_url(redis_url), Fight(api, system)
    first, before = play(redis_url, long, SHORT), held(store)
    entries = play(redis_url, long, LONG)
    an_entry = (held(store) - before) / (entries - first)

    before = held(store)
    short = [play(redis_url, Fight(api, system), SHORT) for _ in range(ENCOUNTERS)]
    fixed = (held(store) - before - an_entry * sum(short)) / ENCOUNTERS
    export = long.table.export("GM")
    return an_entry, fixed, 2**30 / an_entry, len(export) / entries, len(gzip.compress(export, 3)) / entries


def bytes_an_attack(api, redis_url, system, attacks=200):
    """Its entry, its request id and its place in the index, without the `endTurn` that Fallout needs."""
    store = redis.Redis.from_url(redis_url)

    def growth(only_endings):
        fight = Fight(api, system)
        keys = keys_of(fight.table.id)
        pairs = ((None if only_endings else attack, then) for attack, then in islice(fight.commands, attacks))
        before = [store.memory_usage(key, samples=0) for key in (keys.ledger, keys.requests, keys.facets)]
        in_process(redis_url, fight.table, filter(None, chain.from_iterable(pairs)))
        return sum(
            store.memory_usage(key, samples=0) for key in (keys.ledger, keys.requests, keys.facets)
        ) - sum(before)

    return (growth(only_endings=False) - growth(only_endings=True)) / attacks


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        local_redis(Path(folder)) as redis_url,
        serving(Path(folder), redis_url, log_level="error") as (url, _),
    ):
        print("| System | Bytes an entry | Fixed bytes | Entries a GiB | As JSON | Compressed |")
        for system in SYSTEMS:
            figures = (f"{figure:,.0f}" for figure in measure(Api(url), redis_url, system))
            print(f"| {system} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
