import json
import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


@pytest.fixture
def explorer(page):
    page.goto("/graphql")
    expect(page.get_by_label("Operation")).to_have_value(re.compile("mutation CreateEncounter"))
    return page


def run(explorer, document, variables="{}"):
    explorer.get_by_label("Variables").fill(variables)
    explorer.get_by_label("Operation").fill(document)
    explorer.keyboard.press("Control+Enter")


def test_every_example_runs_in_order(explorer, api):
    examples = api.http.get("/examples.json").json()
    for example in examples:
        operation = re.sub(r"\A(#.*\n)*", "", example["document"])
        expect(explorer.get_by_label("Operation")).to_have_value(operation)
        explorer.get_by_role("button", name="Run").press("Enter")
        expect(explorer.locator("#outcome")).to_have_text(re.compile("Done in|Listening: [1-9]"))
        answer = json.loads(explorer.locator("#answers pre").first.text_content())
        assert list(answer) == ["data"], example["name"]
        if example is not examples[-1]:
            explorer.get_by_role("button", name="Next example").press("Enter")
    expect(explorer.get_by_role("button", name="Next example")).to_be_disabled()


def test_a_subscription_shows_what_a_seat_sees_until_it_is_stopped(explorer, table):
    explorer.get_by_label("Token").fill(f"Bearer {table.tokens['Mia']}")
    document = "subscription($id: ID!) { entries(encounterId: $id, after: 5) { encounter { viewerSeat } } }"
    run(explorer, document, json.dumps({"id": table.id}))
    expect(explorer.locator("#outcome")).to_have_text("Listening: 0 answers")
    table.send("roll 1d6")
    expect(explorer.locator("#answers")).to_contain_text('"viewerSeat": "Mia"')
    explorer.get_by_role("button", name="Stop").click()
    expect(explorer.locator("#outcome")).to_have_text("Stopped after 1 answer")


def test_of_several_operations_the_one_at_the_caret_runs(explorer):
    run(explorer, "query First { keys }\n# subscription Not\nquery Second { rulesets { name } }")
    expect(explorer.locator("#answers")).to_contain_text("nukaloha")


def test_mistakes_are_named(explorer):
    run(explorer, "{ keys }", "{id: 1}")
    expect(explorer.locator("#trouble")).to_contain_text("The variables are not valid JSON")
    run(explorer, "{ kyes }")
    expect(explorer.locator("#outcome")).to_contain_text("Refused")
    expect(explorer.locator("#answers")).to_contain_text("Did you mean 'keys'?")
    explorer.get_by_label("Example").select_option(index=2)
    explorer.get_by_role("button", name="Run").click()
    expect(explorer.locator("#trouble")).to_contain_text("Run the first example")


def test_the_schema_can_be_browsed_and_its_descriptions_searched(explorer):
    schema = explorer.locator("#schema")
    schema.get_by_role("link", name="Explanation").click()
    expect(schema.get_by_role("heading")).to_have_text("Explanation object")
    explorer.get_by_role("searchbox").fill("ED25519")
    expect(schema).to_contain_text("Encounter.key: String!")
    schema.get_by_role("link", name="Encounter", exact=True).click()
    expect(schema.get_by_role("heading")).to_have_text("Encounter object")
    explorer.go_back()
    expect(schema.get_by_role("heading")).to_have_text("Explanation object")


def test_the_search_finds_arguments_and_a_reload_keeps_the_encounter(explorer):
    explorer.get_by_label("Search the schema").fill("fromSeq")
    expect(explorer.locator("#schema")).to_contain_text("Encounter.post")
    explorer.get_by_role("button", name="Run").click()
    expect(explorer.locator("#outcome")).to_contain_text("Done in")
    token = explorer.get_by_label("Token").input_value()
    explorer.reload()
    explorer.get_by_role("button", name="Next example").click()
    expect(explorer.get_by_label("Token")).to_have_value(token)
    expect(explorer.get_by_label("Variables")).to_have_value(re.compile(token.split("_")[1]))
