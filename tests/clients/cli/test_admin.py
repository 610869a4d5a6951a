import json

import pytest
import redis

from rollkeeper.clients.cli.launch import launched
from rollkeeper.ledger.verifier import verify
from rollkeeper.store.keys import archived
from tests.support.api import Api, bearer
from tests.support.operator import KEYS, Operator

QUIET = {"log_level": "warning"}


@pytest.fixture
def operator(redis_url):
    return Operator(redis_url=redis_url, **KEYS)


def test_a_client_key_works_until_it_is_revoked(api, operator):
    def create(key):
        return api.http.post("/v1/encounters", json={"ruleset": "d100"}, headers=bearer(key)).status_code

    first, second = (operator.run("clients", "add", "scribe")["key"] for _ in range(2))
    assert {"name": "scribe", "keys": 2} in operator.run("clients", "list")["clients"]
    assert (create(first), create(second)) == (201, 201)
    assert 'Did you mean "scribe"?' in operator.refusal("clients", "revoke", "scrib", status=1)
    assert operator.run("clients", "revoke", "scribe")["revoked"] == 2
    assert (create(first), create(second)) == (401, 401)


def test_deleting_asks_first(api, operator):
    table = api.open(title="The [bold]heist")
    declined = operator.type("admin", "delete", table.id, answer="n\n")
    assert ('Delete "The [bold]heist"' in declined.stderr, declined.exit_code) == (True, 1)
    assert "--yes" in operator.refusal("admin", "delete", table.id)
    assert table.get().status_code == 200
    assert operator.type("admin", "delete", table.id, answer="y\n").exit_code == 0
    assert table.get().status_code == 404


def test_a_deleted_encounter_leaves_only_a_note_and_takes_no_more_writes(api, operator, redis_url):
    key = operator.run("clients", "add", "tidy")["key"]
    made = api.http.post("/v1/encounters", json={"ruleset": "d100"}, headers=bearer(key)).json()
    operator.run("admin", "delete", made["id"], "--yes")
    roll = {"roll": {"notation": "1d6"}}
    sent = api.http.post(f"/v1/encounters/{made['id']}/commands", json=roll, headers=bearer(made["token"]))
    assert sent.status_code == 404
    with redis.Redis.from_url(redis_url) as store:
        assert (store.keys(f"*{made['id']}*"), store.exists("rk:owned:tidy")) == (
            [archived(made["id"]).encode()],
            0,
        )
    assert "No encounter" in operator.refusal("admin", "delete", made["id"], "--yes", status=1)


def test_a_gm_gets_a_new_token_and_the_ledger_shows_that_the_host_gave_it(api, operator):
    table = api.open()
    table.tokens |= {"old": table.tokens["GM"], "GM": operator.run("admin", "reissue", table.id)["token"]}
    assert table.refusal("roll 1d6", "old") == "BAD_TOKEN"
    table.send("roll 1d6")
    assert [entry["seat"] for entry in table.entries() if "reissueSeat" in entry["command"]] == [None]
    assert verify(table.export()).verdict == "verified"


def test_the_operator_takes_no_players_seat(api, operator):
    table = api.open()
    table.seat("Ann")
    assert "player's seat" in operator.refusal("admin", "reissue", table.id, "--seat", "ann", status=1)


def test_a_command_with_the_wrong_secret_writes_nothing(api, operator):
    table = api.open()
    assert "another server secret" in operator.but(secret="99" * 32).refusal("admin", "reissue", table.id)
    assert table.query("seq") == 1


@pytest.mark.parametrize(
    "command",
    [
        "clients add bot",
        "admin keys",
        "admin rotate-key",
        "admin hand-on",
        "admin reissue x",
        "admin delete x --yes",
        "backup x",
    ],
)
def test_a_mistyped_data_folder_is_not_made(tmp_path, command):
    assert "--data-dir" in Operator().refusal(*command.split(), "--data-dir", tmp_path / "dtaa")
    assert list(tmp_path.iterdir()) == []


def test_a_forgotten_redis_url_does_not_give_an_empty_backup(tmp_path):
    (tmp_path / "keys.json").write_text(json.dumps({"secret": "5e" * 32, "signingKeys": ["51" * 32]}))
    assert "--redis-url" in Operator(data_dir=tmp_path).refusal("backup", tmp_path / "backup")


def test_fresh_keys_are_fit_for_the_environment():
    lines = Operator().type("admin", "keys", "--new").stdout.splitlines()
    fresh = dict(line.removeprefix("ROLLKEEPER_").split("=") for line in lines)
    assert len(set(fresh.values())) == 2
    assert len(Operator(**fresh).run("admin", "keys")["keys"]) == 1


def test_keys_from_the_environment_are_not_rotated_in_a_file(operator):
    assert "ROLLKEEPER_SIGNING_KEYS" in operator.refusal("admin", "rotate-key")


def test_a_key_is_rotated_and_dropped_and_every_old_receipt_still_verifies(tmp_path):
    operator = Operator(data_dir=tmp_path)
    with launched(tmp_path, QUIET) as (url, _):
        busy, idle = Api(url).open(), Api(url).open()
        receipts = {table: table.send("roll 1d6")["receipt"] for table in (busy, idle)}
        new, old = operator.run("admin", "rotate-key")["keys"]
        assert "Restart the servers" in operator.refusal("admin", "hand-on")
    with launched(tmp_path, QUIET) as (url, _):
        busy.on(Api(url)).send("roll 1d6")
    assert operator.run("admin", "hand-on") == {"handedOn": 1, "failed": []}

    keys = json.loads((tmp_path / "keys.json").read_text())
    (tmp_path / "keys.json").write_text(json.dumps(keys | {"signingKeys": keys["signingKeys"][:1]}))
    with launched(tmp_path, QUIET) as (url, _):
        for table, receipt in receipts.items():
            table = table.on(Api(url))
            table.send("roll 1d6")
            report = verify(table.export(), receipts=[receipt], key=old)
            assert (report.verdict, report.keys) == ("verified", (old, new))
            assert sum("rotateKey" in entry["command"] for entry in table.entries()) == 1
