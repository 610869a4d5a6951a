import json
import socket
from urllib.parse import urlsplit

from tests.support.api import Api
from tests.support.servers import eventually, free_port, local_redis, serving


def test_sigterm_fails_readiness_ends_subscriptions_and_finishes_a_write_in_flight(api, redis_url, tmp_path):
    with serving(tmp_path, redis_url, drain_delay="1.5") as (url, process):
        leaving = Api(url)
        table, body = leaving.open(), json.dumps({"roll": {"notation": "1d6"}}).encode()
        follow = {"query": f'subscription {{ entries(encounterId: "{table.id}", after: 0) {{ seq }} }}'}
        with (
            socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=20) as writer,
            leaving.http.stream(
                "POST", "/graphql", json=follow, headers={"Accept": "text/event-stream"}
            ) as events,
        ):
            writer.sendall(
                f"POST /v1/encounters/{table.id}/commands HTTP/1.1\r\nHost: here\r\n"
                f"Authorization: Bearer {table.tokens['GM']}\r\nContent-Length: {len(body)}\r\n\r\n".encode()
            )
            assert leaving.http.get("/readyz").status_code == 200
            process.terminate()
            eventually(lambda: leaving.http.get("/readyz").status_code == 503)
            assert leaving.http.get("/healthz").status_code == 200
            assert b"This server is stopping" in events.read()
            writer.sendall(body)
            assert writer.recv(100).startswith(b"HTTP/1.1 200")
        assert process.wait(20) == 0
    assert table.on(api).query("seq") == 2


def test_readiness_follows_redis_and_liveness_does_not(tmp_path):
    port = free_port()
    with serving(tmp_path, f"redis://127.0.0.1:{port}", log_level="error") as (url, _):
        http = Api(url).http
        with local_redis(tmp_path, port=port):
            eventually(lambda: http.get("/readyz").status_code == 200)
        assert (http.get("/readyz").status_code, http.get("/healthz").status_code) == (503, 200)
