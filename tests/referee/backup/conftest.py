import pytest
import redis

from tests.support.api import Api
from tests.support.operator import KEYS, Operator
from tests.support.servers import local_redis, serving


class Site:
    """A server on a Redis of its own, and its operator."""

    def __init__(self, url, redis_url):
        self.api = Api(url)
        self.redis = redis.Redis.from_url(redis_url)
        self.operator = Operator(redis_url=redis_url, **KEYS)

    def lose_everything(self):
        self.redis.flushall()


@pytest.fixture(scope="package")
def running_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with local_redis(folder) as redis_url, serving(folder, redis_url) as (url, _):
        yield Site(url, redis_url)


@pytest.fixture
def site(running_site):
    running_site.lose_everything()
    return running_site


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.jsonl"
