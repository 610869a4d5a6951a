import pytest

from tests.support.redises import DURABLE, Cluster, RedisServer


@pytest.fixture
def server(tmp_path):
    with RedisServer(tmp_path / "redis", *DURABLE) as running:
        yield running


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster"), "--cluster-node-timeout", 15_000) as running:
        yield running
