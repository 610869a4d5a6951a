import json
from pathlib import Path

import graphql
import pytest

from tests.support.api import bearer

FOLDER = Path(__file__).parents[2] / "schema" / "examples"


@pytest.fixture(scope="module")
def examples(api):
    return api.http.get("/examples.json").raise_for_status().json()


def first_update(api, document, token, **variables):
    headers = bearer(token) | {"Accept": "text/event-stream"}
    request = {"query": document, "variables": variables}
    with api.http.stream("POST", "/graphql", json=request, headers=headers) as response:
        return json.loads(next(line for line in response.iter_lines() if line.startswith("data:"))[5:])


def test_the_server_offers_every_example_in_order(examples):
    assert examples == [{"name": p.stem, "document": p.read_text()} for p in sorted(FOLDER.iterdir())]


def test_each_example_says_what_it_shows_and_needs_only_an_encounter(examples):
    for example in examples:
        (operation,) = graphql.parse(example["document"]).definitions
        needed = {v.variable.name.value for v in operation.variable_definitions if not v.default_value}
        assert example["document"].startswith("# ")
        assert needed <= {"encounterId"}


def test_run_in_order_the_examples_play_a_fight_in_each_system(api, examples):
    token, variables, told = None, {}, {}
    for example in examples:
        if "\nsubscription " in example["document"]:
            answer = first_update(api, example["document"], token, **variables)
        else:
            answer = api.graphql(example["document"], token, **variables)
        assert "errors" not in answer, (example["name"], answer)
        for field, value in answer["data"].items():
            assert not value.get("userErrors"), (example["name"], value)
            if field.startswith("create"):
                token, variables = value["token"], {"encounterId": value["encounter"]["id"]}
        told[example["name"][3:]] = value

    assert "attack Joe Ghoul Pistol" in [choice["line"] for choice in told["choices"]["choices"]]
    assert (told["state"]["state"]["round"], told["state"]["state"]["waitingFor"]) == (2, ["Joe"])
    assert told["explain"]["explain"]["verdict"] == "verified"
    assert told["explain"]["explain"]["entry"]["receipt"] == told["attack"]["receipt"]
    assert [combatant["name"] for combatant in told["import-a-sheet"]["combatants"]] == ["Leilani"]
    assert told["follow"]["seq"] == 1
    assert any("skillTest" in event for event in told["fallout-attack"]["events"])
    assert [event["distance"] for event in told["d100-attack"]["events"] if "distance" in event] == [5]
