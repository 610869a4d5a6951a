"""A Redis of their own, since any server that shared it would deliver too, under its own settings."""

import pytest
import redis

from tests.support.operator import KEYS, Operator
from tests.support.receivers import LOOPBACK, DiscordChannel, Receiver
from tests.support.redises import RedisServer
from tests.support.servers import local_redis
from tests.support.watched import watching


@pytest.fixture(scope="package")
def own_redis(tmp_path_factory):
    with local_redis(tmp_path_factory.mktemp("redis")) as url:
        yield url


@pytest.fixture(scope="package")
def running(own_redis, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with watching(folder, own_redis, webhook_networks=LOOPBACK, log_level="debug") as server:
        server.redis, server.operator = redis.Redis.from_url(own_redis), Operator(redis_url=own_redis, **KEYS)
        server.log = folder / "log"
        yield server


@pytest.fixture
def site(running):
    """No webhook outlives its test, when another server could have taken its receiver's port."""
    yield running
    running.redis.flushall()
    assert [line for line in running.faults() if '"level":"error"' in line] == []


@pytest.fixture
def server(tmp_path):
    with RedisServer(tmp_path / "redis") as running:
        yield running


@pytest.fixture
def receiver():
    with Receiver() as listening:
        yield listening


@pytest.fixture
def channel():
    with DiscordChannel() as listening:
        yield listening
