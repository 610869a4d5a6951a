"""Whatever comes to a door gets a stable code and a message: never a fault, and never its token back."""

import json
import socket
from urllib.parse import quote

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.api import bearer
from tests.support.doors import ATTACK, JOE, JSON, ODD_BODIES, ODD_DOCUMENTS, ODD_TEXT, SSE, TERMS, Doors
from tests.support.following import PATIENCE, exchange, websocket

ROUNDS = 250


@pytest.fixture
def doors(watched, redis_url):
    yield Doors(watched, redis_url)
    assert watched.faults() == []


def test_rest_refuses_spoilt_files_and_commands(doors):
    commands = f"/v1/encounters/{doors.table.id}/commands"
    sound = [
        (
            "/v1/encounters",
            {"ruleset": "nukaloha", "title": "T", "options": {"critXp": 1}, "combatants": [JOE]},
        ),
        (commands, {"attack": ATTACK}),
        (commands, {"roll": {"notation": "d6", "label": "L"}} | TERMS),
        (commands, {"correct": {"name": "Joe", "reason": "R", "sheet": {"str": 6}, "clear": ["end"]}}),
    ]
    spoilt = [(path, doors.spoilt(body)) for path, body in doors.random.choices(sound, k=ROUNDS)]
    codes = [code for path, body in spoilt for code in doors.refusals_in(doors.post(path, body))]
    assert len(codes) > ROUNDS / 2
    assert {"INVALID_INPUT", "LIMIT_EXCEEDED", "UNKNOWN_NAME"} <= set(codes)


def test_rest_refuses_odd_paths_and_parameters(doors):
    for text in [*ODD_TEXT, doors.token]:
        odd = quote(text, safe="", errors="surrogatepass")
        paths = [f"/v1/encounters/x{odd}", f"/v1/encounters/x{odd}/ledger", f"/x{odd}"]
        paths += [f"/v1/encounters/{doors.table.id}?{name}={odd}" for name in ("asSeat", "asUser")]
        for path in paths:
            assert doors.refusals_in(doors.server.http.get(path, headers=bearer(doors.key))), path
        for query in (f"ruleset={odd}", f"ruleset=d100&npc={odd}", f"ruleset=d100&x{odd}=1"):
            assert doors.refusals_in(doors.post(f"/v1/sheets?{query}", b"STR: 5")), query


@pytest.mark.parametrize("path", ["/graphql", "/v1/encounters", "/v1/sheets?ruleset=d100"])
def test_a_body_that_is_no_json_object_is_refused(doors, path):
    for body in ODD_BODIES:
        assert doors.refusals_in(doors.post(path, body)), body[:20]


@pytest.mark.parametrize("headers", [JSON, SSE], ids=["http", "sse"])
def test_graphql_refuses_spoilt_variables_and_requests(doors, headers):
    codes = []
    for query, variables in doors.random.choices(doors.operations(), k=ROUNDS):
        request = {"query": query, "variables": doors.spoilt(variables), "operationName": None}
        request = doors.spoilt(request) if doors.random.random() < 0.1 else request
        token = doors.key if "xternalId(" in query or "encounters(" in query else doors.token
        codes += doors.refusals_in(doors.post("/graphql", request, headers, token))
    assert len(codes) > ROUNDS / 2
    assert {"INVALID_INPUT", "UNREADABLE_FILE", "UNKNOWN_ENCOUNTER"} <= set(codes)


def test_an_odd_document_is_refused_over_every_transport(doors):
    with websocket(doors.server) as connection:
        exchange(connection, {"type": "connection_init"})
        for number, query in enumerate([*ODD_DOCUMENTS, doors.token, f"{{ {doors.key} }}"]):
            for headers in (JSON, SSE):
                assert doors.refusals_in(doors.post("/graphql", {"query": query}, headers)), query[:80]
            told = exchange(connection, {"type": "subscribe", "id": str(number), "payload": {"query": query}})
            if told["type"] == "next":
                assert json.loads(connection.recv(PATIENCE))["type"] == "complete"
            assert doors.errors_in(
                {"errors": told["payload"]} if told["type"] == "error" else told["payload"]
            )


def test_a_malformed_websocket_message_is_refused_or_closes_the_socket_with_a_reason(doors):
    subscribe = {"type": "subscribe", "id": "1", "payload": {"query": "{ keys }", "variables": {}}}
    subscribe["payload"]["operationName"] = None
    sound = [
        subscribe,
        subscribe,
        {"type": "complete", "id": "1"},
        {"type": "connection_init", "payload": {}},
    ]
    messages = [json.dumps(doors.spoilt(message)) for message in doors.random.choices(sound, k=100)]
    closed = set()
    for message in [*messages, *ODD_BODIES, *(body.decode("latin-1") for body in ODD_BODIES)]:
        with websocket(doors.server) as connection:
            exchange(connection, {"type": "connection_init"})
            connection.send(message)
            try:
                told = exchange(connection, {"type": "ping"})
                doors.errors_in({"errors": told["payload"]} if told["type"] == "error" else {})
            except ConnectionClosed as ended:
                closed.add((ended.rcvd.code, ended.rcvd.reason))
    assert {4400} <= {code for code, _ in closed} <= {4400, 4429}
    assert all(reason and doors.token[-40:-20] not in reason for _, reason in closed)


def test_websocket_text_that_is_not_utf_8_closes_the_socket(doors):
    with websocket(doors.server) as connection:
        connection.send(b"\xff\xfe", text=True)
        with pytest.raises(ConnectionClosed, match="1007"):
            connection.recv(PATIENCE)


def test_an_odd_credential_on_a_websocket_is_a_bad_token(doors):
    payload = {"query": f'{{ encounter(id: "{doors.table.id}") {{ id }} }}'}
    for odd in (7, {"Bearer": doors.token}, [doors.key], "Bearer rkc_\0é", doors.token):
        with websocket(doors.server) as connection:
            exchange(connection, {"type": "connection_init", "payload": {"Authorization": odd}})
            told = exchange(connection, {"type": "subscribe", "id": "1", "payload": payload})
        assert doors.errors_in(told["payload"]) == ["BAD_TOKEN"]


@pytest.mark.parametrize(
    "sent", ["Basic abc", "Bearer", "Bearer rks_", "Bearer rkc_x", "{}", "Bearer {}0", "Bearer {} x"]
)
def test_a_bad_token_is_told_so(doors, sent):
    headers = {"Authorization": sent.format(doors.token)}
    by_rest = doors.server.http.get(f"/v1/encounters/{doors.table.id}", headers=headers)
    query = {"query": f'{{ encounter(id: "{doors.table.id}") {{ id }} }}'}
    by_graphql = doors.server.http.post("/graphql", json=query, headers=headers)
    assert doors.refusals_in(by_rest) == doors.refusals_in(by_graphql) == ["BAD_TOKEN"]
    assert (by_rest.status_code, by_rest.headers["www-authenticate"]) == (401, "Bearer")


def test_odd_headers_are_no_fault(doors):
    names = [
        b"Authorization",
        b"Content-Type",
        b"Accept",
        b"Idempotency-Key",
        b"Host",
        b"Origin",
        b"X-Forwarded-For",
    ]
    values = [
        b"",
        b"\xff\xfe",
        b"Bearer rkc_\xe9",
        b"[",
        b"a" * 9000,
        b"application/json; a*=x; a*0=y",
        b";;=",
    ]
    commands = f"/v1/encounters/{doors.table.id}/commands"
    for name in names:
        for value in values:
            for path, body in (
                ("/graphql", b'{"query":"{keys}"}'),
                (commands, b'{"skip":1}'),
                ("/v1/keys/", b""),
            ):
                headers = {b"Host": b"test", b"Content-Type": b"application/json", name: value}
                headers[b"Content-Length"] = b"%d" % len(body)
                head = b"".join(b"%b: %b\r\n" % header for header in headers.items())
                with socket.create_connection(("127.0.0.1", doors.server.http.base_url.port)) as connection:
                    connection.sendall(b"POST %b HTTP/1.1\r\n%b\r\n%b" % (path.encode(), head, body))
                    assert int(connection.recv(12)[9:]) < 500, (path, name, value)


@pytest.mark.parametrize(
    ("method", "path", "allowed"),
    [
        ("PUT", "/graphql", "GET, POST"),
        ("GET", "/graphql?query=mutation{__typename}", "POST"),
        ("GET", "/v1/encounters", "POST"),
        ("DELETE", "/v1/keys", "GET"),
    ],
)
def test_the_wrong_method_is_told_the_right_one(doors, method, path, allowed):
    response = doors.server.http.request(method, path)
    assert (response.status_code, doors.refusals_in(response)) == (405, ["UNKNOWN_ROUTE"])
    assert allowed in response.headers["allow"]
    assert allowed in response.text


def test_graphql_says_how_to_send_what_came_the_wrong_way(doors):
    as_form = doors.post("/graphql", b"query={keys}", {"Content-Type": "application/x-www-form-urlencoded"})
    subscription = doors.post("/graphql", {"query": "subscription { clientEntries { seq } }"})
    empty = doors.server.http.get("/graphql")
    assert [response.status_code for response in (as_form, subscription, empty)] == [415, 400, 400]
    assert "application/json" in as_form.text
    assert "text/event-stream" in subscription.text
    assert "no `query`" in empty.text
