"""Sound requests for each door, ways to spoil them, and what any refusal must be like."""

import json
import random
from copy import deepcopy

from rollkeeper.base.refusal import Code
from tests.support.api import bearer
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
