import signal

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

from tests.support.api import Api  # noqa: E402
from tests.support.servers import any_redis, serving  # noqa: E402
from tests.support.watched import watching  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# A shell's background job ignores SIGINT, and nohup ignores SIGHUP. The processes that tests start and signal
# would inherit that. They do not inherit a handler, so one that does nothing takes its place.
for stop in (signal.SIGINT, signal.SIGHUP):
    if signal.getsignal(stop) is signal.SIG_IGN:
        signal.signal(stop, lambda *_: None)


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    with any_redis(tmp_path_factory.mktemp("redis")) as url:
        yield url


@pytest.fixture(scope="session")
def api(redis_url, tmp_path_factory):
    """A server in a process of its own, which the tests share."""
    with serving(tmp_path_factory.mktemp("server"), redis_url) as (url, _):
        yield Api(url)


@pytest.fixture(scope="session")
def replica(redis_url, tmp_path_factory):
    """A second server on the same Redis."""
    with serving(tmp_path_factory.mktemp("replica"), redis_url) as (url, _):
        yield Api(url)


@pytest.fixture(scope="session")
def watched(redis_url, tmp_path_factory):
    """Another, whose log can be read, and which soon drops a reader that has stalled."""
    with watching(tmp_path_factory.mktemp("watched"), redis_url, stalled_seconds="1") as server:
        yield server
