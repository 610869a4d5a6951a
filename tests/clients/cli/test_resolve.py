import json

import pytest
import yaml

from tests.support.cli import rollkeeper
from tests.support.nukaloha import ghoul, joe

SHOT = {"attack": {"actor": "Joe", "target": "Ghoul", "weapon": "Pistol"}}


def encounter(*steps):
    return {"ruleset": "nukaloha", "combatants": [joe, ghoul], "steps": list(steps)}


@pytest.fixture
def resolve(tmp_path):
    def resolve(content, *arguments):
        (tmp_path / "fight").write_bytes(
            content if isinstance(content, bytes) else json.dumps(content).encode()
        )
        status, said = rollkeeper("resolve", tmp_path / "fight", *arguments)
        return status, json.loads(said) if arguments else said

    return resolve


def test_a_person_gets_the_working_and_the_score(resolve):
    status, said = resolve(yaml.safe_dump(encounter(SHOT | {"dice": [64, 53, 15]})).encode("utf-16"))
    assert (status, "174 against 123, a hit for 62" in said, "138/200" in said) == (0, True, True)


@pytest.mark.parametrize("dice", [[64, 53], [64, 53, 15, 1], [64, 53, 21], [0, 53], None])
def test_wrong_dice_refuse_the_step_which_changes_nothing_and_the_run_goes_on(resolve, dice):
    status, result = resolve(encounter(SHOT | {"dice": dice}, SHOT | {"dice": [64, 53, 15]}), "--json")
    assert (status, result["steps"][0]["refused"]["code"]) == (1, "WRONG_DICE")
    assert result["state"]["combatants"][1]["hp"] == 138


@pytest.mark.parametrize(
    ("step", "code"),
    [
        ({"atack": {}}, "UNKNOWN_COMMAND"),
        ("attack", "INVALID_INPUT"),
        ({"wait": {"hours": -1}}, "INVALID_INPUT"),
    ],
)
def test_a_malformed_step_is_refused_like_any_other(resolve, step, code):
    status, result = resolve(encounter(step), "--json")
    assert (status, result["steps"][0]["refused"]["code"]) == (1, code)


def test_waiting_lets_every_deadline_fall_due(resolve):
    _, result = resolve(encounter(SHOT | {"dice": [1, 99]}, {"wait": {"hours": 96}}), "--json")
    assert [e["name"] for e in result["steps"][1]["events"] if e["type"] == "turnSkipped"] == ["Ghoul", "Joe"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b'{"ruleset": "nukaloha", "title": "x', "not valid JSON"),
        (b"ruleset: nukaloha\nruleset: d100", "appears twice"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "not a text file"),
        ([1], "should be an object"),
        ({"ruleset": "nukalola"}, 'Did you mean "nukaloha"?'),
        ({"ruleset": "nukaloha", "steps": 5}, "steps should be a list"),
    ],
)
def test_an_unusable_file_exits_2_and_says_why(resolve, content, message):
    status, result = resolve(content, "--json")
    assert (status, message in result["refused"]["message"]) == (2, True)
