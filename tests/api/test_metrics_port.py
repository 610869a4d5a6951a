from types import SimpleNamespace

import httpx

from rollkeeper.api import health
from rollkeeper.referee.settings import Settings
from tests.support.hosted import refused
from tests.support.redises import HOST, lasting_port


def test_metrics_with_a_port_of_their_own_leave_the_main_one():
    port = lasting_port()
    referee = SimpleNamespace(settings=Settings(host=HOST, metrics_port=port), followers=3)
    assert [route.path for route in health.routes(referee)] == ["/healthz", "/readyz"]
    with health.metrics_apart(referee):
        assert "rollkeeper_followers 3.0" in httpx.get(f"http://{HOST}:{port}/metrics", trust_env=False).text
        with refused("MISCONFIGURED", "ROLLKEEPER_METRICS_PORT"), health.metrics_apart(referee):
            pass
