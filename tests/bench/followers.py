"""A thousand subscribers on one worker."""

import asyncio
import json
import resource
import subprocess
import time

import uvloop
from websockets.asyncio.client import connect

from tests.bench.fights import Fight
from tests.support.api import Api

FOLLOWERS = 1_000
ENTRIES = 20


def followers(stage):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(8192, most) if most > 0 else 8192, most))
    others = len(stage.redis.client_list())
    with stage.another_server() as (url, server):
        fight = Fight(Api(url), "nukaloha")
        uvloop.run(asyncio.wait_for(_follow(stage, url, server, fight, others), 180))


async def _follow(stage, url, server, fight, others):
    head = fight.table.query("seq")
    arguments = f'encounterId: "{fight.table.id}", after: {head - 1}'
    query = f"subscription {{ entries({arguments}) {{ seq events {{ text }} }} }}"

    async def subscribe():
        socket = await connect(f"ws{url[4:]}/graphql", subprotocols=["graphql-transport-ws"], proxy=None)
        await socket.send(json.dumps({"type": "connection_init"}))
        await socket.recv()
        await socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": {"query": query}}))
        assert await seqs(socket, 1) == [head]
        return socket

    async def seqs(socket, count):
        return [json.loads(await socket.recv())["payload"]["data"]["entries"]["seq"] for _ in range(count)]

    def write():
        for _ in range(ENTRIES):
            fight.table.send(next(fight.commands)[0])

    sockets = [await subscribe() for _ in range(10)]
    with_few = len(stage.redis.client_list()) - others
    sockets += [await subscribe() for _ in range(FOLLOWERS - 10)]
    started = time.perf_counter()
    _, *received = await asyncio.gather(
        asyncio.to_thread(write), *(seqs(socket, ENTRIES) for socket in sockets)
    )
    seconds = time.perf_counter() - started
    kilobytes = int(await asyncio.to_thread(subprocess.check_output, ["ps", "-orss=", f"-p{server.pid}"]))
    with_all = len(stage.redis.client_list()) - others
    await asyncio.gather(*(socket.close() for socket in sockets))

    whole = received.count(list(range(head + 1, head + 1 + ENTRIES)))
    stage.report("subscribers that got every entry", whole, "", at_least=FOLLOWERS)
    stage.report("entries delivered to them", FOLLOWERS * ENTRIES / seconds, "/s")
    stage.compare("Redis connections at 1,000 subscribers, against 10", [with_all], [with_few], "")
    stage.report("the worker's memory with them", kilobytes / 1e3, "MB", at_most=300)
