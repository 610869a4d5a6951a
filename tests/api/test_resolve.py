import base64
import json
from pathlib import Path

import pytest

from rollkeeper.base import limits
from rollkeeper.base.refusal import Refusal
from rollkeeper.referee.read.resolving import resolve_in_a_worker
from tests.support.api import Api
from tests.support.cli import rollkeeper
from tests.support.nukaloha import ghoul, joe
from tests.support.servers import serving

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
SHOT = {"attack": {"actor": "Joe", "target": "Ghoul", "weapon": "Pistol"}}
QUERY = """query($file: String, $base64: String) { resolve(file: $file, base64: $base64) {
  signed ruleset json
  steps { events { text ... on NukalohaAttacked { margin } } refused { code } }
  state { combatants { hp meters { value } } }
} }"""


def file(*steps):
    return {"ruleset": "nukaloha", "combatants": [joe, ghoul | {"hiddenSheet": True}], "steps": steps}


def test_rest_and_graphql_answer_as_the_command_line_does(api, tmp_path):
    path = tmp_path / "fight.yaml"
    # With the clock on, each answer would have deadlines of its own.
    path.write_text((EXAMPLES / "nukaloha.yaml").read_text() + "options: {turnSeconds: 0}\n")
    printed = json.loads(rollkeeper("resolve", path, "--json")[1])
    assert printed["signed"] is False
    assert api.http.post("/v1/resolve", content=path.read_bytes()).json() == printed
    saved_by_notepad = base64.b64encode(path.read_text().encode("utf-16")).decode()
    assert json.loads(api.data(QUERY, base64=saved_by_notepad)["json"]) == printed


def test_graphql_types_each_step_and_a_refused_one_changes_nothing(api):
    played = api.data(QUERY, file=json.dumps(file(SHOT | {"dice": [64]}, SHOT | {"dice": [64, 53, 15]})))
    wrong, right = played["steps"]
    assert (played["signed"], played["ruleset"]) == (False, "nukaloha/3")
    assert wrong == {"events": [], "refused": {"code": "WRONG_DICE"}}
    assert [event["margin"] for event in right["events"] if "margin" in event] == [51]
    assert played["state"]["combatants"][1] == {"hp": 138, "meters": [{"value": 138}]}


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        ("{", 400, "UNREADABLE_FILE"),
        ("[]", 422, "INVALID_INPUT"),
        ('{"ruleset": "chess"}', 422, "UNKNOWN_RULESET"),
        ('{"ruleset": "d100", "steps": 3}', 422, "INVALID_INPUT"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_whole(api, body, status, code):
    answer = api.http.post("/v1/resolve", content=body)
    assert (answer.status_code, answer.json()["code"]) == (status, code)
    assert api.graphql(QUERY, file=body)["errors"][0]["extensions"]["code"] == code


def test_the_steps_are_limited(api):
    def status(steps):
        return api.http.post("/v1/resolve", json=file(*[{"undo": {}}] * steps)).status_code

    assert (status(limits.RESOLVED_STEPS), status(limits.RESOLVED_STEPS + 1)) == (200, 422)


@pytest.mark.parametrize(
    ("limit", "value", "saying"),
    [("RESOLVED_EVENTS", 50, "50 events"), ("RESOLVED_SECONDS", 0.001, "of work")],
)
def test_the_events_and_the_work_are_limited(monkeypatch, limit, value, saying):
    long = json.dumps(file(*[{"roll": {"notation": "100d6"}, "dice": [1] * 100}] * 200))
    assert len(resolve_in_a_worker(long, 0)["steps"]) == 200
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(Refusal, match=saying):
        resolve_in_a_worker(long, 0)


def test_both_doors_count_as_costly_reads(tmp_path, redis_url):
    with serving(tmp_path, redis_url, rate_limit="on") as (url, _):
        api, half = Api(url), limits.READ_COST_A_MINUTE // 20_000
        for _ in range(half):
            assert api.http.post("/v1/resolve", content="[]").status_code == 422
            assert api.graphql(QUERY, file="[]")["errors"][0]["extensions"]["code"] == "INVALID_INPUT"
        assert api.http.post("/v1/resolve", json=file()).status_code == 429
        assert api.graphql(QUERY, file="[]")["errors"][0]["extensions"]["code"] == "RATE_LIMITED"
