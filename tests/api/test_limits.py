"""Each limit, against a server with too little memory to survive it by force."""

import json
import resource
import select
import socket
import sys
from pathlib import Path
from urllib.parse import urlsplit

import graphql
import pytest
import redis
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from rollkeeper.base import limits
from rollkeeper.store import keys
from tests.support.api import Api, bearer
from tests.support.heavy import EVERY_MODIFIER, armed
from tests.support.nukaloha import ghoul, joe
from tests.support.servers import new_client_key, serving

HEADROOM = 256 << 20
ROLL = {"roll": {"notation": "1d6"}}
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def capped(redis_url, tmp_path_factory):
    """It stands behind a proxy on loopback. Only Linux can cap a running process."""
    settings = {"rate_limit": "on", "trusted_proxies": "127.0.0.1"}
    with serving(tmp_path_factory.mktemp("capped"), redis_url, **settings) as (url, process):
        if sys.platform == "linux":
            # On its data, and not its address space, of which each thread reserves 64 MiB unused.
            pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[5])
            cap = pages * resource.getpagesize() + HEADROOM
            resource.prlimit(process.pid, resource.RLIMIT_DATA, (cap, cap))
        yield Api(url)
        assert process.poll() is None


@pytest.fixture(scope="module")
def unproxied(redis_url, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("unproxied"), redis_url, rate_limit="on") as (url, _):
        yield Api(url)


@pytest.fixture
def table(api, capped):
    return api.open(joe, ghoul).on(capped)


def reply_to_endless(server, start, piece):
    """What the server says, and how much had been sent by then."""
    sent = 0
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=20) as line:
        line.sendall(start)
        try:
            while sent < 2 * HEADROOM and not select.select([line], [], [], 0)[0]:
                line.sendall(piece)
                sent += len(piece)
            return line.recv(1_000), sent
        except ConnectionError:
            return b"", sent


def post(path, *headers):
    return "\r\n".join(
        (f"POST {path} HTTP/1.1", "Host: here", "Content-Type: application/json", *headers)
    ).encode()


@pytest.mark.parametrize("path", ["/graphql", "/v1/encounters", "/v1/sheets?ruleset=d100"])
def test_a_body_with_no_length_and_no_end_is_refused(capped, path):
    chunk = b"10000\r\n" + b" " * 0x10000 + b"\r\n"
    reply, sent = reply_to_endless(capped, post(path, "Transfer-Encoding: chunked", "", ""), chunk)
    assert reply.startswith(b"HTTP/1.1 413")
    assert sent < HEADROOM


def test_a_body_that_is_declared_too_long_is_refused_before_it_is_sent(capped):
    with socket.create_connection(("127.0.0.1", urlsplit(capped.url).port), timeout=20) as line:
        line.sendall(post("/graphql", f"Content-Length: {1 << 40}", "", ""))
        assert line.recv(1_000).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize(("path", "limit"), [("/graphql", 1 << 20), ("/v1/sheets?ruleset=d100", 8 << 20)])
def test_a_body_may_reach_its_limit_but_not_pass_it(capped, path, limit):
    at, over = (capped.http.post(path, content=b" " * size, headers=JSON) for size in (limit, limit + 1))
    assert at.status_code in (400, 422)
    assert (over.status_code, f"limited to {limit >> 20} MiB" in over.text) == (413, True)
    assert "LIMIT_EXCEEDED" in json.dumps(over.json())


@pytest.mark.parametrize(
    ("start", "piece"),
    [
        (b"GET /", b"a" * 0x10000),
        (post("/graphql", "Long: "), b"a" * 0x10000),
        (post("/graphql", ""), b"Many: a\r\n" * 5_000),
        (post("/graphql", "Transfer-Encoding: chunked", "", "0", ""), b"Trailer: a\r\n" * 5_000),
    ],
    ids=["url", "header", "headers", "trailers"],
)
def test_a_head_with_no_end_is_cut_off(capped, start, piece):
    assert reply_to_endless(capped, start, piece)[1] < HEADROOM // 8
    assert capped.http.get("/healthz").status_code == 200


def test_a_head_over_the_limit_is_told_so(capped):
    assert capped.http.get("/healthz", headers={"Long": "a" * (limits.HEAD_BYTES - 500)}).status_code == 200
    over = capped.http.get("/healthz", headers={"Long": "a" * limits.HEAD_BYTES})
    assert (over.status_code, "64 KiB" in over.json()["detail"]) == (431, True)


@pytest.mark.parametrize(
    ("message", "code"),
    [(" " * (limits.BODY_BYTES + 1), 1009), ([" " * 0x10000] * 17, 1009), ("[" * 500_000, 4400)],
    ids=["frame", "fragments", "deep"],
)
def test_a_websocket_is_closed_on_a_message_that_is_too_large_or_deep(capped, message, code):
    url = capped.url.replace("http", "ws") + "/graphql"
    with connect(url, subprotocols=["graphql-transport-ws"], proxy=None) as line:
        with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
            line.send(message)
            line.recv(20)
        assert closed.value.rcvd.code == code


@pytest.mark.parametrize("depth", [300, 900, 100_000])
def test_deep_json_is_refused_at_every_door(capped, table, depth):
    deep = '{"a":' * depth + "1" + "}" * depth
    creation = '{"ruleset":"nukaloha","combatants":[{"name":"A","side":"b","sheet":' + deep + "}]}"
    query = '"mutation($input: SendLineInput!) { sendLine(input: $input) { seq } }"'
    for path, body in (
        ("/v1/encounters", creation),
        (f"/v1/encounters/{table.id}/commands", '{"changeOptions":{"reason":"a","options":' + deep + "}}"),
        ("/v1/sheets?ruleset=nukaloha", deep),
    ):
        sent = capped.http.post(path, content=body, headers=JSON | bearer(table.tokens["GM"]))
        assert sent.status_code in (400, 422)
    sent = capped.http.post(
        "/graphql", content=f'{{"query":{query},"variables":{{"input":{deep}}}}}', headers=JSON
    )
    assert sent.json()["errors"][0]["extensions"]["code"] in ("INVALID_INPUT", "UNREADABLE_FILE")


def numbered(pattern, count):
    return " ".join(pattern.replace("#", str(n)).replace("+", str(n + 1)) for n in range(count))


def nested(depth):
    return '{ __type(name: "Query") ' + "{ ofType " * (depth - 2) + "{ name }" + "}" * (depth - 1)


LEDGER = "ledger(first: 100) { nodes { %s } }"
DOCUMENTS = {
    "deep": (nested(16), "a depth of 15"),
    "very deep": ("{a" * 2_000 + "}" * 2_000, "a depth of 15"),
    "long": ("{" + "a " * 100_000 + "}", "5,000 tokens"),
    "aliased": ("{" + numbered("a#: __typename", 31) + "}", "30 aliases"),
    "lists in lists": (
        '{ encounter(id: "a") {' + LEDGER % ("encounter {" + LEDGER % "post" + "}") + "} }",
        "cost",
    ),
    "odds": ("{" + numbered('a#: odds(notation: "1d6") { mean }', 26) + "}", "cost"),
    "doubling fragments": (
        "{ ...f0 } fragment f40 on Query { __typename }"
        + numbered("fragment f# on Query { ...f+ ...f+ }", 40),
        "cost",
    ),
    "introspection in itself": (
        "{ __schema { types {" + numbered("a#: interfaces { possibleTypes { name } }", 29) + "} } }",
        "cost",
    ),
    "one field again and again": ("{" + "__typename " * 4_900 + "}", "overlap"),
    "one object again and again": ("{" + "rulesets { name } " * 1_200 + "}", "overlap"),
    "many fragments": (
        "{" + numbered("...f#", 490) + "}" + numbered("fragment f# on Query { __typename }", 490),
        "overlap",
    ),
    "in an unused fragment": (
        "{ __typename } fragment f on Query {" + "__typename " * 4_900 + "}",
        "overlap",
    ),
    "long names": ("{" + numbered("x" * 9_000 + "#", 100) + "}", "names of 200"),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_graphql_document_over_a_limit_is_refused_by_name(capped, name):
    document, limit = DOCUMENTS[name]
    (error,) = capped.graphql(document)["errors"]
    assert (error["extensions"]["code"], limit in error["message"]) == ("LIMIT_EXCEEDED", True), error


def test_the_widest_honest_documents_pass(capped, table):
    schema = graphql.build_client_schema(capped.graphql(graphql.get_introspection_query())["data"])

    def leaves(kind, depth):
        inner = {name: graphql.get_named_type(field.type) for name, field in kind.fields.items()}
        plain = [name for name, of in inner.items() if graphql.is_leaf_type(of)]
        objects = [f"{name} {leaves(of, 0)}" for name, of in inner.items() if depth and name not in plain]
        return "{ " + " ".join(["__typename", *plain, *objects]) + " }"

    events = [
        f"... on {kind} {leaves(kind, 1)}" for kind in schema.get_possible_types(schema.get_type("Event"))
    ]
    assert table.query(f"entry(seq: 1) {{ events {{ {' '.join(events)} }} }}")["events"]
    for document in (nested(15), "{" + numbered("a#: __typename", 30) + "}"):
        assert "errors" not in capped.graphql(document)


def test_a_page_holds_at_most_100(table):
    assert table.query("ledger(first: 100) { nodes { seq } }")["nodes"]
    assert "limited to 100" in table.ask("ledger(first: 101) { nodes { seq } }")["errors"][0]["message"]


def test_an_encounter_holds_at_most_200_combatants(capped, table):
    crowd = {"ruleset": "nukaloha", "combatants": [{}] * 300_000}
    assert "200 combatants" in capped.http.post("/v1/encounters", json=crowd).json()["detail"]
    assert table.refusal({"join": ghoul | {"count": 199}}) == "LIMIT_EXCEEDED"
    table.send({"join": ghoul | {"count": 198}})
    assert table.refusal({"join": joe | {"name": "Ann"}}) == "LIMIT_EXCEEDED"


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        (lambda n: {"roll": {"notation": "1" + " " * (n - 3) + "+1"}}, 500),
        (lambda n: {"roll": {"notation": "(" * n + "1d6" + ")" * n}}, 20),
        (lambda n: {"roll": {"notation": f"{n}d6"}}, 1_000),
        (lambda n: {"roll": {"notation": f"1d{n}"}}, 1_000_000),
        (lambda n: {"addSeat": {"name": "a" * n}}, 80),
        (lambda n: {"roll": {"notation": "1d6", "label": "a" * n}}, 500),
        (lambda n: {"dispute": {"entry": 1, "note": "a" * n}}, 2_000),
    ],
    ids=["notation", "nesting", "dice", "sides", "name", "label", "note"],
)
def test_a_command_may_reach_a_limit_but_not_pass_it(table, command, limit):
    over = table.post(command(limit + 1)).json()
    assert (over["code"], f"{limit:,}" in over["detail"]) == ("LIMIT_EXCEEDED", True), over
    assert table.post(command(limit)).status_code == 200


def test_a_seats_rate_is_shared_by_the_replicas_and_spares_other_seats(table, unproxied, redis_url):
    table.seat("Ann", "Joe")
    counter = keys.seat_rate(table.id, 1)
    with redis.Redis.from_url(redis_url) as store:
        # One command into a second that never ends, so that a slow machine changes nothing.
        store.set(counter, 1)
        doors = [table, table.on(unproxied)] * 26
        assert [door.post(ROLL).status_code for door in doors] == [200] * 49 + [429] * 3
        assert "50 commands a second" in table.post(ROLL).json()["detail"]
        table.send(ROLL, "Ann")
        store.delete(counter)
        table.send(ROLL)
        assert store.pttl(counter) in (-2, *range(1_001))


def create(server, forwarded_for=None, key=None):
    headers = bearer(key) | ({"X-Forwarded-For": forwarded_for} if forwarded_for else {})
    return server.http.post("/v1/encounters", json={"ruleset": "d100"}, headers=headers).status_code


def test_an_address_rate_is_shared_by_the_replicas_and_only_a_trusted_proxy_names_another(
    capped, unproxied, redis_url
):
    assert [create(server) for server in [capped, unproxied] * 31] == [201] * 60 + [429] * 2
    assert create(unproxied, "192.0.2.1") == 429
    assert create(capped, "192.0.2.1") == 201
    assert create(capped, key=new_client_key(redis_url, "unhurried")) == 201


def test_a_client_behind_a_proxy_cannot_choose_its_address(capped):
    claims = [f"198.51.100.{n}, 2001:db8::{n}" for n in range(61)]
    assert [create(capped, claim) for claim in claims] == [201] * 60 + [429]


def test_a_huge_list_of_variables_is_refused(capped):
    query = "mutation($input: CreateD100EncounterInput!) { createD100Encounter(input: $input) { seq } }"
    request = json.dumps({"query": query, "variables": {"input": {"combatants": [{}] * 200_000}}})
    errors = capped.http.post("/graphql", content=request, headers=JSON).json()["errors"]
    assert {error["extensions"]["code"] for error in errors} == {"INVALID_INPUT"}
    assert len(errors) < 100


def test_every_modifier_of_an_armoury_is_refused_in_bounded_memory(api, capped):
    answer = api.open(armed("Guard", 100)).on(capped).ask(EVERY_MODIFIER)
    assert (answer["data"], answer["errors"][0]["extensions"]["code"]) == (None, "LIMIT_EXCEEDED")
