"""A system written on the engine itself, and a second version of it, are found by their entry point."""

import json

import pytest

from tests.support.api import Api, Table
from tests.support.installing import TUG, install, python, serving_with

ANN = {"name": "Ann", "side": "left", "sheet": {"grip": 7}}
BOB = {"name": "Bob", "side": "right", "sheet": {"grip": 7}}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return install(tmp_path_factory.mktemp("fourth"), TUG, tug="tug.versions:VERSIONS")


@pytest.fixture(scope="module")
def api(source, redis_url):
    with serving_with(source, redis_url) as url:
        yield Api(url)


def test_it_is_played_to_the_end_over_graphql_and_its_ledger_verifies(api, source, tmp_path):
    opened = api.mutate("createTugEncounter", combatants=[ANN, BOB])
    table = Table(api, opened["encounter"]["id"], {"GM": opened["token"]})
    table.send("start")
    pulled = api.mutate(
        "sendTugCommand",
        opened["token"],
        "events { text ... on TugPulled { margin } ... on NukalohaAttacked { by: margin } }",
        encounterId=table.id,
        command={"pull": {"actor": "Ann", "target": "Bob"}},
    )["events"][0]
    assert pulled in [{"text": f"Ann gains {much}.", "margin": much} for much in ("a yard", "an inch")]
    for _ in range(14):
        if awaited := table.state()["waitingFor"]:
            table.send(table.query(f'choices(actor: "{awaited[0]}") {{ line }}', "GM")[0]["line"])
    state = table.query("state { phase combatants { ... on TugCombatant { tugSheet { grip } } } }")
    assert state == {"phase": "ended", "combatants": [{"tugSheet": {"grip": 7}}] * 2}
    assert "gains" in table.query("post(fromSeq: 1)")
    (tmp_path / "tug.jsonl").write_bytes(table.export())
    report = json.loads(python(source, "-m", "rollkeeper", "verify", tmp_path / "tug.jsonl", "--json").stdout)
    assert (report["verdict"], report["ruleset"]) == ("verified", "tug/2")


def test_it_imports_sheets_by_its_models_alone(api):
    query = '{ importSheets(ruleset: "tug", text: "Name: Ann\\nGrip: 4") { combatants { json } } }'
    assert json.loads(api.data(query)["combatants"][0]["json"])["sheet"] == {"grip": 4}


def test_it_has_no_odds_and_says_so(api):
    (error,) = api.open(ANN, BOB, ruleset="tug").ask('odds(attack: {line: "pull Ann Bob"}) { actor }')[
        "errors"
    ]
    assert error["extensions"]["code"] == "INVALID_INPUT"


def test_its_contract_is_derived(source, tmp_path):
    assert python(source, "-m", "rollkeeper.api.contract", tmp_path).stderr == ""
    assert '"tug/1"' in (tmp_path / "encounter-tug.schema.json").read_text()


@pytest.mark.parametrize(
    "command",
    [
        "digIn Ann",
        "correct Ann sheet.boots=yes Why not",
        {"join": BOB | {"name": "Cy", "sheet": {"grip": 1, "boots": True}}},
    ],
    ids=["a command", "a correction", "a sheet"],
)
def test_what_version_2_adds_is_refused_in_version_1_with_the_way_out(api, command):
    old, new = (api.open(ANN, BOB, ruleset=ruleset) for ruleset in ("tug/1", "tug"))
    old.send("start")
    new.send("start")
    new.send(command)
    (error,) = old.attempt(command)["userErrors"]
    assert "is newer than tug/1" in error["message"]
    assert "Carry the party" in error["message"]
    assert b"boots" not in old.export()
    assert "boots" not in json.dumps(old.state("GM"))


def test_its_actions_and_sheets_describe_themselves_with_no_code_of_its_own(api):
    table = api.open(ANN, BOB | {"npc": True, "hiddenSheet": True}, ruleset="tug")
    table.seat("Player", "Ann")
    table.send("start")
    actions = table.query("actions { label line parameters { name kind options { value } } }", "Player")
    (pull,) = (action for action in actions if action["label"] == "Pull")
    (target,) = pull["parameters"]
    assert (target["kind"], target["options"][-1]) == ("combatant", {"value": "Bob"})
    table.send(f'{pull["line"]} target="Bob"', "Player")
    assert table.query("state { combatants { meters { label } sections { rows { label value } } } }") == {
        "combatants": [
            {"meters": [{"label": "HP"}], "sections": [{"rows": [{"label": "Grip", "value": "7"}]}]},
            {"meters": [], "sections": []},
        ]
    }
