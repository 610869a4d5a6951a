"""A host has a backup, and has lost the whole data folder."""

import json
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from rollkeeper import verify
from rollkeeper.clients.cli.daily_backup import KEPT, DailyBackup
from rollkeeper.clients.cli.launch import launched
from rollkeeper.referee.settings import Settings
from tests.support.api import Api, bearer
from tests.support.nukaloha import ghoul, joe
from tests.support.operator import Operator
from tests.support.servers import SIGNING_KEY

EXPLAIN = "query($r: String!) { explainReceipt(receipt: $r) { verdict } }"


def rollkeeper(*arguments, given=None):
    command = [sys.executable, "-m", "rollkeeper", *map(str, arguments)]
    return subprocess.run(command, input=given, capture_output=True, check=True, timeout=120)


def fight(api, **more):
    table = api.open(joe, ghoul | {"hiddenSheet": True}, **more)
    table.seat("Ann", "Joe")
    table.send("start")
    table.send({"damage": {"target": "Joe", "amount": 7, "reason": "A trap."}})
    return table


def test_every_encounter_comes_back_closed_through_a_pipe(tmp_path):
    data = tmp_path / "data"
    with (tmp_path / "log").open("wb") as log, launched(data, {}, log) as (url, _):
        table, private = fight(Api(url)), fight(Api(url), private=True)
        exports = {seat: table.export(seat) for seat in (None, "GM")}
        party, receipt = table.get("/party").json(), table.query("entry(seq: 5) { receipt }")["receipt"]
        backup = rollkeeper("backup", "-", "--data-dir", data).stdout
        later = Api(url).open().query("entry(seq: 1) { receipt }")["receipt"]
    assert f"Copy {data / 'keys.json'}" in (tmp_path / "log").read_text()
    shutil.rmtree(data)

    for kept in (0, 2):
        done = rollkeeper("restore", "-", "--data-dir", data, "--json", given=backup)
        restored = json.loads(done.stdout)
        assert (b"keys.json to a safe place" in done.stderr) is (kept == 0)
        assert (restored["closed"], restored["kept"], restored["failed"]) == (2 - kept, kept, [])

    with launched(data, {"log_level": "error"}) as (url, _):
        api = Api(url)
        table, private = table.on(api), private.on(api)
        assert {seat: table.export(seat) for seat in exports} == exports
        assert verify(table.export("GM"), receipts=[receipt]).verdict == "verified"
        assert api.data(EXPLAIN, table.tokens["GM"], r=receipt)["verdict"] == "verified"
        assert (
            "This host signed that receipt"
            in api.http.post("/graphql", json={"query": EXPLAIN, "variables": {"r": later}}).text
        )
        assert (private.get().status_code, private.get("", "Ann").status_code) == (401, 200)
        assert [table.refusal("roll 1d6", seat) for seat in ("GM", "Ann")] == ["CLOSED"] * 2
        assert table.get("/party").json() == party
        assert api.http.post("/v1/encounters", json=party).status_code == 201

        operator = Operator(data_dir=data)
        token = operator.run("admin", "reissue", private.id)["token"]
        assert private.get("", "GM").status_code == 401
        assert api.http.get(f"/v1/encounters/{private.id}", headers=bearer(token)).status_code == 200
        # A closed encounter is in the next backup as any other is.
        operator.run("backup", tmp_path / "again")
    assert Operator(data_dir=tmp_path / "third").run("restore", tmp_path / "again")["closed"] == 3


def test_a_file_that_nothing_vouches_for_is_still_checked_for_damage_and_makes_no_keys(site, file, tmp_path):
    fight(site.api)
    site.operator.run("backup", file)
    file.write_text(file.read_text().replace('"nonce":"', '"nonce":"0', 1))
    assert "altered or damaged" in Operator(data_dir=tmp_path / "new").refusal("restore", file)
    assert not (tmp_path / "new").exists()


def test_it_neither_closes_a_fight_in_play_nor_adds_a_key_to_a_client(site, file):
    table, old_key = fight(site.api), site.new_client()
    stranger = site.operator.but(signing_keys="77" * 32)
    site.operator.run("backup", file)
    table.send("roll 1d6")
    assert "will not close" in stranger.run("restore", file, "--replace", status=1)["failed"][0]["message"]
    table.send("roll 1d6")

    site.lose_everything()
    other = site.operator.but(secret="99" * 32)
    other.run("clients", "add", "bot")
    assert other.run("restore", file)["clientKeys"] == 0
    assert site.redis.hlen("rk:clients") == 1
    assert old_key not in file.read_text()


def test_a_signing_key_that_is_found_again_opens_what_was_closed(site, file):
    table = fight(site.api)
    site.operator.run("backup", file)
    site.lose_everything()
    assert site.operator.but(signing_keys="77" * 32).run("restore", file)["closed"] == 1
    assert table.refusal("roll 1d6") == "CLOSED"
    assert site.operator.but(signing_keys=SIGNING_KEY).run("restore", file)["restored"] == 1
    table.send("roll 1d6")
    assert verify(table.export("GM")).verdict == "verified"


@pytest.mark.parametrize(
    "backup", sorted(Path(__file__).parents[2].glob("golden/**/backup.jsonl")), ids=lambda p: p.parent.name
)
def test_a_released_backup_comes_back_closed_too(site, backup):
    saved = [line for line in backup.read_bytes().splitlines() if line.startswith(b'{"access"')]
    assert site.operator.but(secret="99" * 32).run("restore", backup)["closed"] == len(saved) > 0


def test_the_daily_backup_keeps_a_few_and_never_gives_one_up_for_an_empty_one(tmp_path):
    data, folder, today = tmp_path / "data", tmp_path / "elsewhere", datetime(2030, 1, 20, tzinfo=UTC)
    daily = DailyBackup(Settings(data_dir=data, backup_dir=folder), "ab" * 32)
    folder.mkdir()
    older = [f"rollkeeper-abababab-2030-01-{day:02}.jsonl.gz" for day in range(1, KEPT + 1)]
    others = ["notes.txt", "rollkeeper-cdcdcdcd-2029-01-01.jsonl.gz"]
    for name in older + others:
        (folder / name).touch()
    with launched(data, {"log_level": "error"}) as (url, _):
        daily.take(today)
        assert {file.name for file in folder.iterdir()} == {*older, *others}
        Api(url).open(joe)
        for hours in (0, 1):
            daily.take(today + timedelta(hours=hours))
        Api(url).open(joe)
        daily.take(today, again=True)
    newest = "rollkeeper-abababab-2030-01-20.jsonl.gz"
    assert {file.name for file in folder.iterdir()} == {*older[1:], newest, *others}
    assert Operator(data_dir=data).run("restore", folder / newest, "--check")["verified"] == 2
