import json
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from jsonschema import Draft202012Validator
from openapi_spec_validator import OpenAPIV31SpecValidator
from starlette.routing import Route

from rollkeeper.api import health, rest
from rollkeeper.api.contract.openapi import openapi
from rollkeeper.api.contract.shapes import encounter_file_schema, ledger_line_schema
from rollkeeper.referee.settings import Settings
from rollkeeper.rules.registry import newest_rulesets
from tests.support.api import Table, bearer

FOLDER = Path(__file__).parents[3] / "schema"
COMMANDS = "/v1/encounters/{id}/commands"

each_system = pytest.mark.parametrize("ruleset", newest_rulesets(), ids=lambda ruleset: ruleset.name)


def demo(ruleset):
    return yaml.safe_load((files(f"rollkeeper.systems.{ruleset.name}") / "demo.yaml").read_text())


class Described:
    """A client that holds both sides of each exchange to the document."""

    def __init__(self, api):
        self.api, self.document = api, openapi()
        # The document leaves room for later fields, but should list all of today's.
        for schema in self.document["components"]["schemas"].values():
            if "properties" in schema:
                schema["additionalProperties"] = False

    def check(self, value, content, kind="application/json"):
        root = {"components": self.document["components"]}
        Draft202012Validator(root | content[kind]["schema"]).validate(value)

    def send(self, method, path, status, table=None, seat="GM", **request):
        operation = self.document["paths"][path][method]
        headers = bearer(table.tokens.get(seat)) if table else {}
        response = self.api.http.request(
            method, path.format(id=table and table.id), headers=headers, **request
        )
        assert response.status_code == status, response.text
        if "json" in request and response.is_success:
            self.check(request["json"], operation["requestBody"]["content"])
        promised = operation["responses"][str(status)]
        if "$ref" in promised:
            promised = self.document["components"]["responses"][str(status)]
            assert f"`{response.json()['code']}`" in promised["description"]
        kind = response.headers["content-type"].partition(";")[0]
        value = response.json() if kind.endswith("json") else response.text
        self.check(value, promised["content"], kind)
        assert all(name in response.headers for name in promised.get("headers", ()))
        return value

    def open(self, file):
        created = self.send("post", "/v1/encounters", 201, json=file)
        return Table(self.api, created["id"], {"GM": created["token"]})


@pytest.fixture(scope="module")
def client(api):
    return Described(api)


def test_the_document_is_valid_openapi():
    document = openapi()
    # Checking the schemas themselves takes this validator many seconds, and the next test does that.
    document["components"]["schemas"] = dict.fromkeys(document["components"]["schemas"], {})  # noqa: RUF024
    OpenAPIV31SpecValidator(document).validate()


def test_the_shapes_that_are_put_together_are_valid_json_schema():
    schemas = openapi()["components"]["schemas"]
    for name in (
        "Written",
        "Event",
        "NukalohaCommand",
        "D100State",
        "FalloutEncounterFile",
        "ImportedSheets",
    ):
        Draft202012Validator.check_schema(schemas[name])
    Draft202012Validator.check_schema(encounter_file_schema(newest_rulesets()[0]))
    Draft202012Validator.check_schema(ledger_line_schema())


def test_the_document_lists_every_route_and_no_other():
    referee = SimpleNamespace(settings=Settings(metrics_port=None))
    routes: list[Route] = [*rest.routes(referee), *health.routes(referee)]
    served = {(route.path, method.lower()) for route in routes for method in route.methods - {"HEAD"}}
    assert {(path, method) for path, item in openapi()["paths"].items() for method in item} == served


def test_the_server_hands_out_the_committed_document(api):
    assert api.http.get("/openapi.json").content == (FOLDER / "openapi.json").read_bytes()


@each_system
def test_a_fight_over_rest_is_as_the_documents_say(client, ruleset):
    file = demo(ruleset)
    file["combatants"][-1]["hiddenSheet"] = True
    table = client.open(file)
    for command in (
        {"addSeat": {"name": "Kai"}, "requestId": "seat-kai"},
        {"start": {}},
        {"roll": {"notation": "4d6kh3", "secret": True}},
    ):
        client.send("post", COMMANDS, 200, table, json=command)
    for _ in range(5):
        for actor in table.state()["waitingFor"][:1]:
            attacks = table.query(f'choices(actor: "{actor}", kind: "attack") {{ json }}', "GM")
            command = json.loads(attacks[-1]["json"]) if attacks else {"endTurn": {"actor": actor}}
            client.send("post", COMMANDS, 200, table, json=command)
    line = Draft202012Validator(ledger_line_schema())
    for seat in ("GM", None):
        client.send("get", "/v1/encounters/{id}", 200, table, seat)
        for text in client.send("get", "/v1/encounters/{id}/ledger", 200, table, seat).splitlines():
            line.validate(json.loads(text))
    assert not line.is_valid(table.entries()[0] | {"hash": "short"})


@each_system
def test_resolving_is_as_the_document_says(client, ruleset):
    steps = [{"roll": {"notation": "1d6"}, "dice": [4]}, {"undo": {}}]
    played = client.send("post", "/v1/resolve", 200, json=demo(ruleset) | {"steps": steps})
    assert [list(step) for step in played["steps"]] == [["events"], ["refused"]]


def test_the_other_routes_are_as_the_document_says(client):
    for path in ("/v1/keys", "/examples.json", "/openapi.json", "/healthz", "/readyz", "/metrics"):
        client.send("get", path, 200)
    party = json.dumps(demo(newest_rulesets()[0]))
    read = client.send(
        "post", "/v1/sheets", 200, params={"ruleset": newest_rulesets()[0].name}, content=party
    )
    assert read["combatants"]


def test_refusals_are_as_the_document_says(client):
    table = client.open({"ruleset": "nukaloha"})
    table.seat("Kai")
    client.send("post", COMMANDS, 400, table, content="{")
    client.send("post", COMMANDS, 401, table, None, json={"start": {}})
    client.send("post", COMMANDS, 403, table, "Kai", json={"start": {}})
    client.send("get", "/v1/encounters/{id}", 404, Table(client.api, "none", {}))
    client.send("post", COMMANDS, 409, table, json={"end": {"reason": "Bored"}})
    client.send("post", COMMANDS, 413, table, content=b" " * (2**20 + 1))
    client.send("post", "/v1/encounters", 422, json={"ruleset": "chess"})


@each_system
def test_an_encounter_files_schema_takes_a_sound_file_and_finds_faults(ruleset):
    validator, file = Draft202012Validator(encounter_file_schema(ruleset)), demo(ruleset)
    steps = [{"start": {}}, {"roll": {"notation": "d6"}, "dice": [4]}, {"wait": {"hours": 1.5}}]
    validator.validate(file | {"steps": steps, "options": {"turnSeconds": "off"}})
    misspelt = file["combatants"][0] | {"sheet": file["combatants"][0]["sheet"] | {"strenght": 5}}
    for fault in (
        {"ruleset": "chess"},
        {"options": {"turnSeconds": -1}},
        {"combatants": [misspelt]},
        {"steps": [{"start": {}, "undo": {}}]},
        {"steps": [{"dice": [1]}]},
    ):
        assert not validator.is_valid(file | fault), fault
