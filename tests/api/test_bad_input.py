"""Whatever comes to a door gets a stable code and a message: never a fault, and never its token back."""

import json
import random
import socket
from copy import deepcopy
from urllib.parse import quote

import pytest
from websockets.exceptions import ConnectionClosed

from rollkeeper.refusal import Code
from tests.support.api import bearer
from tests.support.following import PATIENCE, exchange, websocket
from tests.support.servers import new_client_key

SHEET = {"str": 5, "per": 7, "agl": 5, "lck": 4, "level": 1, "maxHp": 900}
WEAPONS = [{"name": "Pistol", "kind": "ranged", "wpn": 12}]
JOE = {"name": "Joe", "side": "players", "sheet": SHEET | {"weapons": WEAPONS}}
GHOUL = {"name": "Ghoul", "side": "foes", "sheet": SHEET}
ATTACK = {"actor": "Joe", "target": "Ghoul", "weapon": "Pistol"}
TERMS = {"requestId": "r", "expectedSeq": 4, "entropy": "x", "saw": "0" * 64, "asSeat": None, "asUser": None}
JSON = {"Content-Type": "application/json"}
SSE = JSON | {"Accept": "text/event-stream"}
CODES = set(Code) - {Code.INTERNAL}

ROUNDS = 250
ODD_TEXT = [
    "",
    " ",
    "\0",
    "a\0b",
    "\ud800",
    "\udfffx",
    "\u202e",
    "\r\nX: y",
    "é" * 3000,
    "{",
    "../..",
    "%",
    "-1",
]
ODD_TEXT += ["9" * 5000, '{"roll": {"\\ud800": "\\ud800"}}', '{"\\ud800": {}}', "ruleset: \0", "İ" * 79, "²"]
ODD_VALUES = [None, True, -1, 0, 1.5, 2**31, 2**63, -(10**400), 1e308, float("nan"), [], [[]], {}, {"": {}}]
ODD_DOCUMENTS = [
    *("", " ", "{", "{ nothing }", "\0", "fragment F on Query { keys }", "type T { f: Int }", "{ ...F }"),
    *("query A { keys } query B { keys }", "{ ...F } fragment F on Query { ...F }", "{ keys" * 2000),
    *(
        '{ odds(notation: "\\ud800") { lowest } }',
        "{ encounters(first: %s) { nodes { id } } }" % ("9" * 5000),
    ),
    *(
        "query($a: Nothing) { keys }",
        "query($a: Query) { keys }",
        "{ keys @defer }",
        "subscription { __typename }",
    ),
    *("subscription { clientEntries @skip(if: true) { seq } }", "{ __typename { a } }", "{ __schema }"),
    'mutation { sendCommand(input: {encounterId: "a", command: {}}) { seq } }',
    'mutation { sendCommand(input: {encounterId: "a", command: {skip: null}}) { seq } }',
    "query($s: Boolean = true) { keys @skip(if: $s) @skip(if: 1) }",
]
ODD_BODIES = [
    b"",
    b"{",
    b"[]",
    b"null",
    b"7",
    b'"text"',
    b"\xff\xfe\x00",
    b"\x00",
    b"[" * 50_000,
    b"9" * 5000,
]


class Doors:
    def __init__(self, server, redis_url):
        self.server, self.table = server, server.open(JOE, GHOUL)
        self.table.send("start")
        self.token, self.key = self.table.tokens["GM"], new_client_key(redis_url, "fuzzer")
        self.random = random.Random(20)

    def spoilt(self, sound):
        """A copy with one value, or one key, made odd."""
        holder = root = [deepcopy(sound)]
        place = 0
        while isinstance(inner := holder[place], dict | list) and inner and self.random.random() < 0.95:
            holder, place = (
                inner,
                self.random.choice(list(inner if isinstance(inner, dict) else range(len(inner)))),
            )
        if isinstance(holder, dict) and self.random.random() < 0.1:
            holder[self.odd_text()] = holder.pop(place)
        else:
            holder[place] = self.odd_text() if self.random.random() < 0.6 else self.random.choice(ODD_VALUES)
        return root[0]

    def odd_text(self):
        return self.random.choice([*ODD_TEXT, self.token, self.key, f"Bearer {self.token}"])

    def post(self, path, body, headers=JSON, token=None):
        content = body if isinstance(body, bytes) else json.dumps(body)
        return self.server.http.post(path, content=content, headers=headers | bearer(token or self.token))

    def refusals_in(self, response):
        assert response.status_code < 500, response.text
        if response.headers["content-type"] == "application/problem+json":
            return self.checked([response.json() | {"message": response.json()["detail"]}])
        if response.headers["content-type"].startswith("text/event-stream"):
            return self.errors_in(json.loads(response.text.partition("data: ")[2].partition("\n")[0]))
        return self.errors_in(response.json()) if response.url.path == "/graphql" else []

    def errors_in(self, answer):
        refusals = [error | error["extensions"] for error in answer.get("errors", ())]
        for value in (answer.get("data") or {}).values():
            refusals += value.get("userErrors", ()) if isinstance(value, dict) else ()
        return self.checked(refusals)

    def checked(self, refusals):
        for refusal in refusals:
            assert refusal["code"] in CODES, refusal
            assert 10 < len(refusal["message"]) < 4000
            assert self.token[-40:-20] not in json.dumps(refusal)
            assert self.key[4:24] not in json.dumps(refusal)
        return [refusal["code"] for refusal in refusals]

    def operations(self):
        def mutation(name, **given):
            kind = f"{name[0].upper()}{name[1:]}Input!"
            query = (
                f"mutation($i: {kind}) {{ {name}(input: $i) {{ userErrors {{ code message field }} post }} }}"
            )
            return query, {"i": given}

        def query(selection, **given):
            kinds = {str: "String!", int: "Int!"}
            declared = " ".join(f"${name}: {kinds[type(value)]}" for name, value in given.items())
            if selection.startswith("."):
                declared, given = f"$id: ID! {declared}", given | {"id": self.table.id}
                selection = f"encounter(id: $id) {{ {selection[1:]} }}"
            return f"query({declared}) {{ {selection} }}", given

        to = {"encounterId": self.table.id}
        return [
            mutation("createNukalohaEncounter", title="T", combatants=[JOE], requestId="r" * 20),
            mutation("createEncounterFromFile", file="ruleset: d100", externalId=None),
            mutation("sendNukalohaCommand", **to, command={"attack": ATTACK}),
            mutation("sendCommand", **to, **TERMS, command={"roll": {"notation": "d6", "label": "L"}}),
            mutation("sendLine", **to, line="roll d6"),
            query(
                ".ledger(first: $n, after: $a, seat: $s, round: $r) { nodes { seq } }",
                n=1,
                a="1",
                s="GM",
                r=1,
            ),
            query(".ledger(combatant: $c, kind: $k, before: $b) { nodes { seq } }", c="Joe", k="roll", b="9"),
            query(".entry(seq: $n) { seq } choices(actor: $a, kind: $k) { line }", n=1, a="Joe", k="attack"),
            query(".odds(attack: {line: $l}) { actor }", l="attack Joe Ghoul Pistol"),
            query(".fairness(seat: $s) { text } explain(seq: $n) { text }", s="GM", n=1),
            query(
                "encounterByExternalId(externalId: $e, asUser: $u, asSeat: $s) { id }", e="e", u="u", s="s"
            ),
            query("encounters(first: $n, after: $a) { nodes { id } }", n=1, a="a"),
            query("explainReceipt(receipt: $r) { text } odds(notation: $n) { lowest }", r="r", n="d6"),
            query("importSheets(ruleset: $r, text: $t, name: $n) { warnings }", r="d100", t="STR: 5", n="N"),
            query('importSheets(ruleset: "d100", base64: $b) { warnings }', b="QQ=="),
        ]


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
