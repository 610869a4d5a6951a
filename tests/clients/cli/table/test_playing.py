import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rollkeeper.ledger.receipt import Receipt
from rollkeeper.ledger.verifier import verify
from tests.support.fallout2d20 import ada, brute, injured
from tests.support.fight import but


def test_a_new_seats_token_is_shown_apart_from_the_post(fight, api):
    result = fight.run("do", "addSeat", "Mia K", "Joe")
    assert result.stdout.startswith("#6 Mia K is seated to play Joe.")
    assert "rks_" not in result.stdout
    assert fight.json("use", api.url, "--token", result.stderr.split()[-1])["seat"] == "Mia K"


def test_a_players_command_cuts_the_deck_and_the_gms_does_not(fight, api):
    fight.run("do", "roll", "1d20", "-2")
    fight.run("use", api.url, "--token", fight.json("do", "addSeat Mia Joe")["token"])
    receipt = fight.json("do", "attack", "joe", "ghoul", "pistol")["receipt"]
    assert fight.json("explain", "#6")["grade"] == "uncut"
    assert fight.json("explain", f"{api.url}/r/{receipt}")["grade"] == "cutBySender"


@pytest.mark.parametrize(
    ("words", "status", "code"),
    [
        (["do", "attack", "Joe", "Goul", "Pistol"], 1, "UNKNOWN_NAME"),
        (["do", "attack", "Joe"], 2, "INVALID_INPUT"),
        (["do", "roll", "1d20", "--secert"], 2, "INVALID_INPUT"),
        (["do", "roll", "1d20", "\udcff"], 2, "INVALID_INPUT"),
        (["post", "last"], 2, "INVALID_INPUT"),
        (["post", "4-99"], 1, "UNKNOWN_ENTRY"),
        (["post", "--max-length", "20"], 1, "LIMIT_EXCEEDED"),
        (["explain", "rk1-short"], 2, "INVALID_RECEIPT"),
        (["export", "-"], 2, "INVALID_INPUT"),
    ],
)
def test_a_refusal_has_a_code_and_an_exit_status_and_plays_nothing(fight, words, status, code):
    assert fight.refusal(*words)[:2] == (status, code)
    assert fight.json("show")["seq"] == 5


def test_a_command_whose_post_cannot_fit_is_still_a_success(fight):
    result = fight.run("do", "pass Joe", "--max-length", "20")
    assert result.stdout == ""
    assert "do not send it again. See `rollkeeper table post 6`" in result.stderr


def test_a_terminal_that_cannot_show_a_name_still_gets_its_post(fight):
    command = [sys.executable, "-m", "rollkeeper", "table", "do", "roll 1d1 Zoë"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert done.stdout.startswith(b'#6 A roll of 1 for "Zo?".')


def test_the_same_request_id_gives_the_first_roll_again(fight, api):
    fight.run("use", api.url, "--token", fight.json("do", "addSeat Mia Joe")["token"])
    first, again = (fight.json("do", "roll 9d1000", "--request-id", "abc") for _ in range(2))
    assert first == again


@pytest.mark.parametrize(
    ("typed", "seqs"), [("3", [3]), ("2-3", [2, 3]), ("#3 – #4", [3, 4]), ("4-", [4, 5])]
)
def test_a_range_is_read_as_people_write_it(fight, typed, seqs):
    lines = fight.run("post", typed).stdout.splitlines()
    assert [int(line.split()[0][1:]) for line in lines if line.startswith("#")] == seqs


def test_the_odds_are_exact_and_draw_no_die(fight):
    assert fight.json("odds", "Joe", "Ghoul", "Pistol")["hit"]["fraction"] == "823/1000"
    assert fight.json("odds", "Jo", "Gh", "Pis")["hit"]["fraction"] == "823/1000"
    assert "Hits: 82.30%" in fight.run("odds", "attack Joe Ghoul Pistol").stdout
    assert fight.json("show")["seq"] == 5


def test_the_log_is_filtered_and_runs_past_a_page(fight):
    fight.run("add", "ghoul.txt", "--name", "Rat", "--count", "100")

    def seqs(*filters):
        return [entry["seq"] for entry in fight.json("log", *filters)["entries"]]

    assert seqs() == list(range(1, 106))
    assert seqs("--kind", "join", "--last", "2") == [104, 105]
    assert seqs("--combatant", "leilani", "--seat", "GM") == [3]


def test_what_may_be_shared_holds_no_secret_unless_that_is_asked_for(fight):
    fight.run("do", "roll 1d6 label=ambush secret")
    for words in (["post"], ["explain", "6"], ["export", "-"]):
        assert "ambush" not in fight.run(*words).stdout
        assert "ambush" in fight.run(*words, "--own-view").stdout
    assert (fight.json("fairness")["secretRolls"], fight.json("fairness", "--own-view")["secretRolls"]) == (
        1,
        0,
    )


def test_a_private_encounters_secrets_are_not_exported_unasked(terminal):
    terminal.run("new", "--ruleset", "d100", "--private")
    saved = terminal.json("export")
    assert verify(Path(saved["file"]).read_bytes()).entries == saved["entries"] == 1
    terminal.run("do", "roll 1d6 secret")
    assert terminal.refusal("export")[:2] == (1, "HIDDEN")


def test_another_encounters_receipt_is_explained_and_an_altered_one_fails(fight):
    receipt = Receipt.read(fight.run("post").stdout)
    fight.run("new", "--ruleset", "d100")
    assert fight.json("explain", receipt)["verdict"] == "verified"
    result = fight.rollkeeper("table", "explain", str(receipt).replace("-5-", "-4-"), "--json")
    assert (result.exit_code, json.loads(result.stdout)["verdict"]) == (1, "failed")


def test_show_gives_what_a_player_of_the_system_needs_and_one_whole_sheet(terminal):
    hurt = but(injured(ada, "leftLeg"), zone=2, items=[{"kind": "stimpak", "count": 3}], perks=["Dogmeat"])
    Path("quest.json").write_text(json.dumps({"ruleset": "fallout2d20", "combatants": [hurt, brute]}))
    terminal.run("new", "quest.json")
    fight, sheet = (" ".join(terminal.run("show", *name).stdout.lower().split()) for name in ((), ("ada",)))
    assert [fact for fact in ("ap 0", "zone 2", "luck 4", "10", "left leg") if fact not in fight] == []
    assert [fact for fact in ("pistol", "stimpak", "dogmeat", "small guns") if fact not in sheet] == []
    assert "stimpak" not in fight
