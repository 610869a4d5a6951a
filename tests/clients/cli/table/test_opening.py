import json
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rollkeeper.clients.cli.table.memory import Remembered, recall, remember
from tests.support.casts import cast_of, each_system
from tests.support.nukaloha import joe


def names(terminal):
    return [combatant["name"] for combatant in terminal.json("show")["combatants"]]


@each_system
def test_an_encounter_file_of_any_system_opens_and_plays(terminal, system):
    Path("fight.json").write_text(json.dumps({"ruleset": system, "combatants": cast_of(system)}))
    terminal.run("new", "fight.json")
    terminal.run("do", "start")
    line = terminal.run("choices").stdout.splitlines()[0]
    assert terminal.run("do", line).stdout.startswith(f"#{len(cast_of(system)) + 3} ")


def test_sheets_join_an_encounter_file_and_their_warnings_stay_out_of_the_post(terminal):
    file = {"title": "Docks", "ruleset": "nukaloha", "combatants": [joe], "steps": [{"start": {}}]}
    Path("fight.json").write_text(json.dumps(file), encoding="utf-16")
    result = terminal.run("new", "ghoul.txt", "fight.json", "--npc")
    assert names(terminal) == ["Joe", "Ghoul"]
    assert result.stdout.startswith('#1 The encounter "Docks" opens')
    assert "Warning" not in result.stdout
    assert "Warning: fight.json: its steps" in result.stderr
    assert "Warning: ghoul.txt: " in result.stderr


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        (["party.txt"], "--ruleset nukaloha"),
        (["absent.txt", "--ruleset", "d100"], "Cannot read absent.txt"),
        (["party.txt", "--ruleset", "d100"], "party.txt: "),
        (["--ruleset", "chess"], "no ruleset"),
        (["--ruleset", "d100", "--server", "dice.example"], "looks like https://"),
    ],
)
def test_unusable_input_opens_nothing(terminal, words, saying):
    status, _, message = terminal.refusal("new", *words)
    assert (status, terminal.tokens()) == (2, [])
    assert saying in message


def test_the_gms_token_is_kept_for_its_owner_alone_and_never_shown_unasked(terminal):
    shown = [
        terminal.run(*words).output
        for words in (
            ["new", "--ruleset", "d100"],
            ["new", "--ruleset", "d100", "--json"],
            ["list"],
            ["list", "--json"],
            ["use", "1", "--json"],
        )
    ]
    assert "rks_" not in "".join(shown)
    assert terminal.tokens()[0] in terminal.run("list", "--tokens").stdout
    assert stat.S_IMODE(terminal.memory.stat().st_mode) == 0o600


def test_a_variable_names_another_file(terminal, monkeypatch):
    monkeypatch.setenv("ROLLKEEPER_TABLES_FILE", "mine.json")
    terminal.run("new", "--ruleset", "d100")
    assert "rks_" in Path("mine.json").read_text()
    assert not terminal.memory.exists()


def test_an_earlier_table_keeps_its_token_and_its_format(fight):
    fight.run("use", "--format", "bbcode")
    fight.run("new", "--ruleset", "d100", "--title", "Vault")
    assert fight.run("do", "roll 1d6").stdout.startswith("#2 ")
    assert fight.run("do", "pass Joe", "--table", "1").stdout.startswith("[b]#6[/b] Joe passes.")
    fight.run("use", "cannery")
    assert fight.json("show")["title"] == "Cannery"


def test_two_tables_of_one_title_are_told_apart_by_number(terminal):
    for _ in range(2):
        terminal.run("new", "--ruleset", "d100", "--title", "Vault")
    assert "Tables 1, 2 all match" in terminal.refusal("use", "vault")[2]


def test_sitting_down_as_a_player_or_a_spectator_leaves_the_gms_token(fight, api):
    (gm,), player = fight.tokens(), fight.json("do", "addSeat Mia Joe")["token"]
    assert "as Mia" in fight.run("use", f"{api.url}/graphql", "--token", "-", typed=f"{player}\n").stdout
    assert fight.json("use", f"{api.url}/e/{gm.split('_')[1]}")["seat"] is None
    assert fight.tokens() == [gm, player, None]


def test_a_wrong_token_never_takes_the_place_of_a_right_one(fight, api):
    (gm,) = fight.tokens()
    assert fight.refusal("use", api.url, "--token", f"{gm[:-40]}{'0' * 40}")[:2] == (1, "BAD_TOKEN")
    assert "another encounter" in fight.refusal("use", f"{api.url}/e/{'a' * 24}", "--token", gm)[2]
    assert gm[:12] not in fight.refusal("use", gm)[2]
    assert fight.tokens() == [gm]


def test_reissuing_ones_own_seat_remembers_the_new_token(fight):
    before = fight.tokens()
    assert "rks_" not in fight.run("do", "reissueSeat GM").output
    assert fight.tokens() != before
    fight.run("do", "pass Joe")


def test_a_damaged_file_is_left_as_it_is(fight):
    damaged = fight.memory.read_text()[:-20]
    fight.memory.write_text(damaged)
    assert fight.refusal("new", "--ruleset", "d100")[:2] == (2, "UNREADABLE_FILE")
    assert fight.memory.read_text() == damaged


def test_terminals_that_write_at_once_lose_no_token(terminal):
    tables = [Remembered(server="s", encounter=str(n), title="t", token=f"token {n}") for n in range(12)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda table: remember(table, use=True), tables))
    assert set(recall().tables) == set(tables)


def test_before_any_table_the_way_to_one_is_named(terminal):
    status, _, message = terminal.refusal("show")
    assert status == 2
    assert "rollkeeper table new" in message


def test_hidden_combatants_are_added_without_being_named_in_the_post(fight):
    added = fight.json("add", "ghoul.txt", "--npc", "--name", "Lurker", "--hidden", "--count", "2")
    assert (added["firstSeq"], added["seq"]) == (6, 7)
    assert "Lurker" not in added["post"]
    assert "Lurker 2" in fight.run("show").stdout


def test_a_refusal_partway_through_says_who_was_added(terminal):
    terminal.run("new", "--ruleset", "nukaloha")
    terminal.run("add", "ghoul.txt", "--name", "Leilani")
    status, code, message = terminal.refusal("add", "party.txt")
    assert (status, code) == (1, "NAME_TAKEN")
    assert message.endswith("Added before that: Joe.")


def test_several_files_are_added_together_or_not_at_all(terminal):
    terminal.run("new", "--ruleset", "nukaloha")
    Path("empty.txt").write_text("")
    assert terminal.refusal("add", "party.txt", "empty.txt")[2].startswith("empty.txt: ")
    assert names(terminal) == []
    assert terminal.json("add", "party.txt", "ghoul.txt")["added"] == ["Joe", "Leilani", "Ghoul"]
