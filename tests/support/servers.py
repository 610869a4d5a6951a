"""Real servers for tests, on loopback."""

import asyncio
import socket
import subprocess
import time
from contextlib import contextmanager

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from rollkeeper.clients.cli.launch import launched
from rollkeeper.ledger.signing import Keyring
from rollkeeper.store.private import find_server

SECRET = "5e" * 32
SIGNING_KEY = "51" * 32
KEYRING = Keyring(bytes.fromhex(SECRET), [bytes.fromhex(SIGNING_KEY)])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        return listening.getsockname()[1]


def eventually(condition, seconds=20):
    """What `condition` returns, once that is true."""
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)
    return result


def answers(url):
    try:
        with redis.Redis.from_url(url, retry=Retry(NoBackoff(), 0)) as client:
            return client.ping()
    except redis.RedisError:
        return False


@contextmanager
def local_redis(folder, *options, port=None):
    port = port or free_port()
    command = [find_server(), "--bind", "127.0.0.1", "--port", str(port), "--dir", str(folder), "--save", ""]
    with subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL) as process:
        try:
            url = f"redis://127.0.0.1:{port}"
            eventually(lambda: answers(url))
            yield url
        finally:
            process.terminate()


def docker_answers():
    import docker

    try:
        return docker.from_env(timeout=2).ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def any_redis(folder):
    """From a container where a Docker engine answers, and otherwise a local server."""
    if not docker_answers():
        with local_redis(folder) as url:
            yield url
        return
    from testcontainers.community.redis import RedisContainer

    with RedisContainer("redis:7.0") as container:
        yield f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(6379)}"


def serving(folder, redis_url, log=None, **settings):
    """A `rollkeeper serve` process, as its URL and its `Popen`. All of them share their keys."""
    shared = {"redis_url": redis_url, "secret": SECRET, "signing_keys": SIGNING_KEY, "rate_limit": "off"}
    return launched(folder, shared | {"log_level": "warning"} | settings, log)


def new_client_key(redis_url, name):
    from rollkeeper.store.clients import Clients
    from rollkeeper.store.connection import Connection

    async def add():
        connection = Connection(redis_url)
        try:
            return await Clients(connection).add(name)
        finally:
            await connection.close()

    return asyncio.run(add())
