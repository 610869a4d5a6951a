import json

import pytest
from typer.testing import CliRunner

from rollkeeper.clients.cli.main import application
from tests.sheets.support import JOE, POST


def run(*arguments, stdin=None):
    return CliRunner().invoke(application(("import", "resolve")), list(map(str, arguments)), input=stdin)


def test_json_holds_the_combatants_and_the_warnings():
    result = run("import", "-", "--ruleset", "nukaloha", "--json", stdin=POST + "Age: 34")
    warnings = ["Line 9: 'Age: 34' was not understood."]
    assert (result.exit_code, json.loads(result.stdout)) == (0, {"combatants": [JOE], "warnings": warnings})


def test_people_are_shown_what_was_read():
    result = run("import", "-", "--ruleset", "nukaloha", "--npc", stdin=POST + "Melee: Bat (9)")
    assert result.stdout.splitlines() == [
        "Joe (side players, npc)",
        "  str 5, per 7, agl 5, lck 4, level 14, maxHp 150",
        "  weapons: Bat, kind melee, wpn 9",
    ]


def test_a_missing_stat_is_unusable_input():
    result = run("import", "-", "--ruleset", "nukaloha", "--json", stdin=POST.replace("LCK: 4", ""))
    assert (result.exit_code, json.loads(result.stdout)["refused"]["field"]) == (2, "combatants[0].sheet.lck")


@pytest.mark.parametrize("name", ["fight.yaml", "fight.json"])
def test_the_encounter_file_that_it_writes_can_be_played(tmp_path, name):
    run("import", "-", "--ruleset", "nukaloha", "--name", "007", "--out", tmp_path / name, stdin=POST)
    (combatant,) = json.loads(run("resolve", tmp_path / name, "--json").stdout)["state"]["combatants"]
    assert (combatant["name"], combatant["hp"]) == ("007", 150)


def test_it_never_writes_over_the_sheets(tmp_path):
    (file := tmp_path / "joe.txt").write_text(POST)
    assert run("import", file, "--ruleset", "nukaloha", "--out", file).exit_code == 2
    assert file.read_text() == POST


def test_several_files_make_one_party_and_each_warning_names_its_file(tmp_path):
    (joe := tmp_path / "joe.txt").write_text(POST)
    (ash := tmp_path / "ash.txt").write_text(POST.replace("Joe", "Ash") + "Age: 34")
    assert json.loads(run("import", joe, ash, "--ruleset", "nukaloha", "--json").stdout) == {
        "combatants": [JOE, JOE | {"name": "Ash"}],
        "warnings": [f"{ash}: Line 9: 'Age: 34' was not understood."],
    }


def test_two_files_cannot_share_a_name(tmp_path):
    (joe := tmp_path / "joe.txt").write_text(POST)
    (copy := tmp_path / "copy.txt").write_text(POST)
    refusal = json.loads(run("import", joe, copy, "--ruleset", "nukaloha", "--json").stdout)["refused"]
    assert refusal["message"].startswith(f"{copy}: Someone is already called")
