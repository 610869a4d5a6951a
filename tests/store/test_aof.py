"""Torn writes in the files of a real Redis, and their repair."""

import asyncio
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import redis
import yaml

from rollkeeper.ledger.chain import Chain
from rollkeeper.referee.closing import erase
from rollkeeper.store import aof, keys
from rollkeeper.store.clients import Clients
from rollkeeper.store.connection import Connection
from rollkeeper.store.maintenance import Maintenance
from rollkeeper.store.private import find_server, private_redis
from tests.support.hosted import Rolls, hosted, in_a_loop, refused
from tests.support.redises import DURABLE, RedisServer
from tests.support.servers import answers, eventually

DEPLOY = Path(__file__).parents[2] / "deploy"
# The command of an append in which it is torn. Its entry is in the XADD, and its request id comes next.
TEARS = {
    "state": b"HSET",
    "entry": b"XADD",
    "request id": b":requests",
    "index": b"ZADD",
    "commit": b"EXEC",
}


@pytest.fixture
def careless(tmp_path):
    """Left to Redis's own repair, as release 1.0 left it."""
    with RedisServer(tmp_path / "redis", *DURABLE, "--aof-load-truncated", "yes") as running:
        yield running


def file_of(folder):
    return folder / "appendonlydir" / "appendonly.aof.1.incr.aof"


def tear(folder, within):
    """Cut the last transaction short."""
    written = file_of(folder).read_bytes()
    os.truncate(file_of(folder), written.index(within, written.rindex(b"\r\nMULTI\r\n")) + 2)


async def restart(server, repairing, tearing=None):
    server.kill()
    if tearing:
        tear(server.folder, tearing)
    server.start(repairing)
    # For the service to see that its connections have closed.
    await asyncio.sleep(0.05)


async def ledger_of(referee, table):
    """Its entries, which must chain and end at its head."""
    entries, chain = await referee.deps.encounters.entries(table.id, 1, 1_000), Chain()
    for entry in entries:
        chain.add(entry)
    assert chain.hash == (await Maintenance(referee.deps.connection).snapshot(table.id)).hash
    return entries


def test_a_tear_at_any_byte_of_any_kind_of_write_leaves_just_the_whole_writes(server, monkeypatch):
    file, ends = file_of(server.folder), []

    class Measured(Connection):
        async def _run(self, *arguments, **how):
            result = await super()._run(*arguments, **how)
            ends.append(file.stat().st_size)
            return result

    async def write():
        async with hosted(Measured(server.url)) as referee:
            connection = referee.deps.connection
            await Clients(connection).add("bot")
            table = await Rolls.open(referee)
            await table.roll()
            await Clients(connection).revoke("bot")
            record, maintenance = await referee.deps.load(table.id), Maintenance(connection)
            for live, staged in zip(keys.keys_of(table.id), keys.staged_keys_of(table.id), strict=True):
                if await connection.call("EXISTS", live):
                    await connection.call("RENAME", live, staged)
            assert await maintenance.swap_in(record, None)
            await erase(referee.deps, table.id)

    asyncio.run(write())
    server.kill()
    written = file.read_bytes()
    monkeypatch.setattr(os, "fsync", lambda _: None)
    os.truncate(file, ends[0])
    for cut in range(ends[0], len(written) + 1):
        with file.open("ab") as opened:
            opened.write(written[opened.tell() : cut] + bytes(cut % 2 * 100))
        aof.repair(file.parent)
        assert file.stat().st_size == max(end for end in ends if end <= cut), cut
    assert file.read_bytes() == written


@pytest.mark.parametrize("within", TEARS.values(), ids=TEARS)
@pytest.mark.parametrize("restarted_again", [False, True])
@in_a_loop
async def test_play_that_followed_an_unrepaired_tear_opens_whole(careless, within, restarted_again):
    async with hosted(careless.url) as referee:
        table = await Rolls.open(referee)
        await table.roll()
        await restart(careless, repairing=False, tearing=within)
        await table.roll()
        acknowledged = await ledger_of(referee, table)
        if restarted_again:
            await restart(careless, repairing=False)
            last = await table.roll()
            acknowledged += await referee.deps.encounters.entries(table.id, last["seq"] - 1, last["seq"])

        await restart(careless, repairing=True)

        assert await ledger_of(referee, table) == acknowledged


@pytest.mark.parametrize("within", [b"*", *TEARS.values()], ids=["first command", *TEARS])
@pytest.mark.parametrize("first_of_its_run", [False, True])
@in_a_loop
async def test_an_unrepaired_tear_harms_no_idle_table_and_revives_no_key(careless, within, first_of_its_run):
    async with hosted(careless.url) as referee:
        clients = Clients(referee.deps.connection)
        key, table = await clients.add("bot"), await Rolls.open(referee)
        if first_of_its_run:
            await restart(careless, repairing=False)
        await table.roll()
        await restart(careless, repairing=False, tearing=within)
        await clients.revoke("bot")

        await restart(careless, repairing=True)

        assert await clients.name_of(key) is None
        assert (await table.roll())["seq"] == len(await ledger_of(referee, table))


@pytest.mark.parametrize(("within", "request_id"), [(b":requests", "new"), (b"ZADD", "torn")])
@in_a_loop
async def test_a_torn_entry_stays_once_it_is_built_on_or_acknowledged(careless, within, request_id):
    async with hosted(careless.url) as referee:
        table = await Rolls.open(referee)
        torn = await table.roll("torn")
        await restart(careless, repairing=False, tearing=within)
        await Rolls.open(referee)
        await restart(careless, repairing=False)
        await table.roll(request_id)
        acknowledged = await ledger_of(referee, table)
        assert torn in acknowledged

        await restart(careless, repairing=True)

        assert await ledger_of(referee, table) == acknowledged
        assert aof.repair(careless.folder / "appendonlydir") == []


@in_a_loop
async def test_a_table_that_an_unrepaired_tear_has_stopped_plays_on_after_the_repair(careless):
    async with hosted(careless.url) as referee:
        table = await Rolls.open(referee)
        await table.roll()
        await restart(careless, repairing=False, tearing=b"XADD")
        await Rolls.open(referee)
        await restart(careless, repairing=False)
        with refused("MISCONFIGURED", "does not end where its state says"):
            await table.roll()

        await restart(careless, repairing=True)

        assert (await table.roll())["seq"] == len(await ledger_of(referee, table)) == 3


@in_a_loop
async def test_a_deletion_that_followed_an_unrepaired_tear_stands(careless):
    async with hosted(careless.url) as referee:
        table, maintenance = await Rolls.open(referee), Maintenance(referee.deps.connection)
        await table.roll()
        await restart(careless, repairing=False, tearing=b"HSET")
        await erase(referee.deps, table.id)

        await restart(careless, repairing=True)

        assert await maintenance.snapshot(table.id) is None


@pytest.fixture
def written_on(careless):
    """A running Redis that has written on after a tear."""

    async def play():
        async with hosted(careless.url) as referee:
            table = await Rolls.open(referee)
            await table.roll()
            await restart(careless, repairing=False, tearing=b"ZADD")
            await table.roll()

    asyncio.run(play())
    return careless


# The repair is killed at its nth sync: of the original's copy, of the new file, and of the folder.
KILLED = """
import itertools, os, sys
from rollkeeper.store import aof
syncs = itertools.count(1)
os.fsync = lambda _: next(syncs) == int(sys.argv[2]) and os._exit(9)
aof.main(sys.argv[1:2])
"""


@pytest.mark.parametrize("step", [1, 2, 3])
def test_a_repair_that_is_killed_is_finished_by_the_next(written_on, tmp_path, step):
    written_on.kill()
    file, undisturbed = (
        file_of(written_on.folder),
        file_of(shutil.copytree(written_on.folder, tmp_path / "b")),
    )
    original = file.read_bytes()
    aof.repair(undisturbed.parent)

    assert subprocess.run([sys.executable, "-c", KILLED, file.parent, str(step)]).returncode == 9
    assert file.read_bytes() in (original, undisturbed.read_bytes())
    aof.repair(file.parent)

    assert file.read_bytes() == undisturbed.read_bytes() != original
    assert Path(f"{file}.torn").read_bytes() == original
    assert file.stat().st_mode == Path(f"{file}.torn").stat().st_mode


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can tell.")
def test_the_files_of_a_running_redis_are_left_alone(written_on):
    file = file_of(written_on.folder)
    before = file.read_bytes()
    assert aof.main([str(file.parent)]).endswith("Stop Redis first.")
    assert file.read_bytes() == before


def test_the_wrong_folder_is_not_called_sound(server):
    assert aof.main([str(server.folder)]).startswith("Give the appendonlydir")


@pytest.mark.parametrize("damage", [b"$4\r\nXADD??", b"$99999999\r\nXADD\r\n", bytes(10)])
def test_damage_before_the_last_write_is_refused_and_nothing_is_cut(written_on, damage):
    written_on.kill()
    file = file_of(written_on.folder)
    file.write_bytes(damaged := file.read_bytes().replace(b"$4\r\nXADD\r\n", damage, 1))
    with pytest.raises(aof.Unrepairable, match="not by a torn write"):
        aof.repair(file.parent)
    assert file.read_bytes() == damaged


def test_a_tear_is_found_in_the_older_file_of_a_rewrite_that_never_finished(written_on):
    written_on.call("CONFIG", "SET", "rdb-key-save-delay", 100_000)
    before = written_on.call("XRANGE", ledger := written_on.call("KEYS", "*:ledger")[0], "-", "+")
    written_on.call("BGREWRITEAOF")
    # Turning it off kills the child that rewrites.
    written_on.call("CONFIG", "SET", "appendonly", "no")
    written_on.kill()
    assert len(list(file_of(written_on.folder).parent.glob("*.incr.aof"))) == 2
    written_on.start()
    assert written_on.call("XRANGE", ledger, "-", "+") == before


def compose_command():
    command = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["redis"]["command"]
    return shlex.split(command.replace("${REDIS_MAXMEMORY:-1gb}", "1gb"))


def kubernetes_command():
    workload, *_ = yaml.safe_load_all((DEPLOY / "kubernetes" / "redis.yaml").read_text())
    return workload["spec"]["template"]["spec"]["containers"][0]["args"]


def deployed(command):
    """The entry point of deploy/redis/Dockerfile, outside any container."""

    def run(folder):
        image, socket = folder.parent / "image", folder / "redis.sock"
        image.mkdir(exist_ok=True)
        for file in (DEPLOY / "redis" / "start", aof.__file__):
            shutil.copy(file, image)
        arguments = (find_server(), *command()[1:], "--port", "0", "--unixsocket", socket.name)
        with subprocess.Popen(["sh", image / "start", *arguments], cwd=folder) as process:
            try:
                eventually(lambda: answers(f"unix://{socket}"))
                yield f"unix://{socket}"
            finally:
                process.terminate()

    return contextmanager(run)


@pytest.mark.parametrize(
    "running",
    [private_redis, deployed(compose_command), deployed(kubernetes_command)],
    ids=["private", "compose", "kubernetes"],
)
def test_each_redis_that_ships_repairs_a_tear_as_it_starts(tmp_path_factory, running):
    folder = tmp_path_factory.mktemp("d") / "data"
    folder.mkdir()

    async def play(url):
        async with hosted(url) as referee:
            await (await Rolls.open(referee)).roll()

    def ledgers(url):
        with redis.Redis.from_url(url) as client:
            return {key: client.xrange(key) for key in client.keys("*:ledger")}

    with running(folder) as url:
        asyncio.run(play(url))
    tear(folder, b"ZADD")
    with running(folder) as url:
        asyncio.run(play(url))
        acknowledged = ledgers(url)
    with running(folder) as url:
        assert ledgers(url) == acknowledged
    assert sorted(map(len, acknowledged.values())) == [1, 2]
