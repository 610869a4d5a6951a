import pytest
from websockets.exceptions import InvalidStatus

from rollkeeper.base.refusal import Refusal
from rollkeeper.referee.settings import load_settings
from tests.support.api import Api
from tests.support.following import exchange, websocket
from tests.support.servers import serving

FORUM, STRANGER = "https://forum.example", "https://stranger.example"
ALLOWED = "access-control-allow-origin"


@pytest.fixture(scope="module")
def shared(redis_url, tmp_path_factory):
    origins = "https://Forum.example/, http://localhost:5173"
    with serving(tmp_path_factory.mktemp("cors"), redis_url, cors_origins=origins) as (url, _):
        yield Api(url)


def preflight(api, path, origin):
    headers = {
        "Origin": origin,
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization, content-type, idempotency-key",
    }
    return api.http.options(path, headers=headers)


def may_connect(api, origin):
    try:
        with websocket(api, origin=origin) as connection:
            return exchange(connection, {"type": "connection_init"})["type"] == "connection_ack"
    except InvalidStatus:
        return False


@pytest.mark.parametrize("path", ["/graphql", "/v1/encounters"])
def test_a_preflight_passes_only_for_a_listed_origin(api, shared, path):
    passed = preflight(shared, path, FORUM)
    assert (passed.status_code, passed.headers[ALLOWED]) == (200, FORUM)
    assert "authorization" in passed.headers["access-control-allow-headers"]
    assert ALLOWED not in preflight(shared, path, STRANGER).headers
    assert ALLOWED not in preflight(api, path, FORUM).headers


def test_a_listed_origin_may_read_replies_refusals_and_streams(shared):
    origin, query = {"Origin": FORUM}, {"query": "{ keys }"}
    created = shared.http.post("/v1/encounters", json={"ruleset": "d100"}, headers=origin)
    refused = shared.http.get("/v1/encounters/none", headers=origin)
    streamed = shared.http.post("/graphql", json=query, headers=origin | {"Accept": "text/event-stream"})
    assert [response.headers[ALLOWED] for response in (created, refused, streamed)] == [FORUM] * 3
    assert "Location" in created.headers["access-control-expose-headers"]
    assert ALLOWED not in shared.http.post("/graphql", json=query, headers={"Origin": STRANGER}).headers


def test_a_websocket_opens_only_from_a_listed_origin_or_the_servers_own(api, shared):
    assert [may_connect(shared, origin) for origin in (FORUM, shared.url, STRANGER)] == [True, True, False]
    assert [may_connect(api, origin) for origin in (api.url, FORUM)] == [True, False]


def test_an_origin_is_read_as_a_browser_would_send_it():
    typed = "HTTPS://Forum.example:443/ http://[::1]:8080,*"
    assert load_settings(cors_origins=typed).cors_origins == (FORUM, "http://[::1]:8080", "*")


@pytest.mark.parametrize("typed", ["forum.example", "https://forum.example/board", "https://*.example"])
def test_what_is_no_origin_stops_the_server_with_an_example(typed):
    with pytest.raises(Refusal, match=r"ROLLKEEPER_CORS_ORIGINS .* such as https://"):
        load_settings(cors_origins=typed)
