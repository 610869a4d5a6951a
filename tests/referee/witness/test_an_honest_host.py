import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from rollkeeper import verify
from tests.support.api import Api, Table, bearer
from tests.support.nukaloha import ghoul, joe
from tests.support.operator import Operator
from tests.support.proxy import Proxy
from tests.support.receivers import LOOPBACK
from tests.support.servers import eventually, serving
from tests.support.witnesses import WITNESS_KEY, WITNESS_KEYS, Cheat, ask_of, caught_up, heard_by, witness_in


def witnessed(host, url, *combatants, **more):
    table = host.api.open(*combatants or (joe, ghoul), **more)
    table.seat("Ann", "Joe")
    assert ask_of(table, "addWitness", url=url) is None
    return table


def trouble(table):
    return table.query("custody { witness { trouble } }")["witness"]["trouble"]


@pytest.fixture
def line(witness):
    """The way to the witness, which a test can break."""
    with Proxy(int(witness.api.url.rpartition(":")[2])) as proxy:
        proxy.url = f"http://127.0.0.1:{proxy.port}"
        yield proxy


@pytest.mark.parametrize("ruleset", ["nukaloha/1", "nukaloha/2", "nukaloha"])
def test_every_roll_is_answered_the_secret_ones_too_and_the_copy_verifies(host, witness, ruleset):
    table = witnessed(host, witness.api.url, joe, ghoul | {"hiddenSheet": True}, ruleset=ruleset)
    table.send("start")
    for line in ("attack Joe Ghoul Pistol", "roll 1d100 secret", "undo", "attack Ghoul Joe Claws"):
        table.send(line)
    reply = table.send("roll 2d6", "Ann", entropy="mine", saw=table.query("hash"))
    assert [event["type"] for event in reply["events"]] == ["rolled"]
    copy = Table(witness.api, table.id, {})
    for revealing in (False, True):
        if revealing:
            table.send("reveal all")
        said = caught_up(witness.api, table)
        assert (said["ok"], said["problems"], said["answers"], said["used"]) == (True, [], 4, 4)
        assert copy.export() == table.export()
        assert verify(copy.export(), witness=WITNESS_KEY).verdict == ("verified" if revealing else "pending")
        assert verify(copy.export()).grades["witnessed"] == (4 if revealing else 1)
        assert verify(copy.export()).grades.get("witnessedSealed") == (None if revealing else 3)
    assert copy.state()["combatants"] == table.state()["combatants"]
    query = "query($r: String!) { explainReceipt(receipt: $r) { verdict grade } }"
    assert witness.api.data(query, r=reply["receipt"]) == {"verdict": "verified", "grade": "witnessed"}


def test_a_refusal_asks_nothing_and_a_retry_rolls_nothing(host, witness):
    table = witnessed(host, witness.api.url)
    assert table.refusal("attack Joe Nobody Pistol") == "UNKNOWN_NAME"
    assert table.send("roll 1d20", requestId="once") == table.send("roll 1d20", requestId="once")
    assert caught_up(witness.api, table)["answers"] == 1


def test_a_long_ledger_can_be_given_a_witness_late(host, witness):
    table = host.api.open(joe)
    for _ in range(120):
        table.send("roll 1d6")
    assert ask_of(table, "addWitness", url=f" {witness.api.url}/graphql ") is None
    assert ask_of(table, "addWitness", url=witness.api.url) is None
    table.send("roll 1d6")
    assert caught_up(witness.api, table)["used"] == 1
    assert verify(table.export(), witness=WITNESS_KEY).ok


def test_while_it_cannot_be_reached_nothing_rolls_and_no_turn_lapses(host, tmp_path):
    with ExitStack() as running:
        witness = running.enter_context(witness_in(tmp_path))
        table = witnessed(host, witness.api.url, options={"turnSeconds": 0})
        for line in ("start", "pass Joe", "pass Ghoul"):
            table.send(line)
        caught_up(witness.api, table)
    assert table.refusal("roll 1d20") == "UNAVAILABLE"
    assert "cannot be reached" in trouble(table)
    seq = table.send("changeOptions options.turnSeconds=1 Quickly")["seq"]
    due = int(host.redis.hget(f"rk:{{{table.id}}}:state", "due"))
    eventually(lambda: int((host.redis.get(f"rk:{{{table.id}}}:hindered") or b"0").split()[0]) > due + 1_500)
    assert table.query("seq") == seq

    assert ask_of(table, "removeWitness", "Ann")["code"] == "FORBIDDEN"
    assert ask_of(table, "removeWitness") is None
    table.send("roll 1d20")
    assert verify(table.export()).witnesses[0].removed_at == seq + 1
    eventually(lambda: any("lapse" in entry["command"] for entry in table.entries()))


def test_a_turn_begins_again_when_the_witness_comes_back(host, line):
    table = witnessed(host, line.url, options={"turnSeconds": 600})
    for step in ("start", "pass Joe", "pass Ghoul"):
        table.send(step)
    line.drop(b"", count=10_000)
    assert table.attempt("damage Joe 1 A scratch")["userErrors"] == []
    eventually(lambda: trouble(table))
    back = time.time()
    line.drop(b"", count=0)
    eventually(lambda: not trouble(table))
    assert int(host.redis.get(f"rk:{{{table.id}}}:hindered").split()[0]) >= int(back * 1000) + 600_000


def test_a_roll_whose_answer_is_lost_is_made_once_and_nothing_comes_before_it(host, witness, line):
    table = witnessed(host, line.url)
    line.drop(b'"answer"', count=10_000)
    for _ in range(2):
        assert table.refusal("roll 1d20", requestId="once") == "OUTCOME_UNKNOWN"
    assert table.refusal("addSeat Bob") == "UNAVAILABLE"
    line.drop(b"", count=0)
    eventually(lambda: "roll" in table.entries()[-1]["command"])
    assert table.send("roll 1d20", requestId="once")["seq"] == table.query("seq")
    said = caught_up(witness.api, table)
    assert (said["ok"], said["answers"], trouble(table)) == (True, 1, None)


def test_a_witness_is_told_of_its_removal_and_may_come_back(host, witness):
    table = witnessed(host, witness.api.url)
    table.send("revokeSeat Witness")
    said = caught_up(witness.api, table)
    assert (said["ok"], said["text"].endswith("the GM removed this witness in entry 7.")) == (False, True)
    table.send("roll 1d6")
    assert ask_of(table, "addWitness", url=witness.api.url) is None
    table.send("roll 1d6")
    said = caught_up(witness.api, table)
    assert (said["ok"], said["used"], said["removedAt"]) == (False, 1, None)
    assert [(problem["seq"], problem["code"]) for problem in said["problems"]] == [(7, "UNWITNESSED")]
    assert "except 1 made while this witness had no seat" in said["text"]


def test_nobody_can_take_or_imitate_the_witnesss_seat(host, witness):
    key = host.new_client()
    opened = host.api.http.post("/v1/encounters", json={"ruleset": "nukaloha"}, headers=bearer(key)).json()
    table = Table(host.api, opened["id"], {"GM": opened["token"], "bot": key})
    table.seat("Ann")
    assert ask_of(table, "addWitness", "Ann", url=witness.api.url)["code"] == "FORBIDDEN"
    assert ask_of(table, "addWitness", "bot", url=witness.api.url) is None
    assert ask_of(table, "addWitness", url=host.api.url)["code"] == "AGAINST_THE_RULES"
    for line in ("reissueSeat Witness", "renameSeat Witness Bob"):
        assert table.refusal(line) == "FORBIDDEN"
    assert table.refusal("roll 1d6", "bot", asSeat="Witness") == "FORBIDDEN"
    assert (
        table.refusal("cut", "Ann", entropy=f"key:{WITNESS_KEY}", saw=table.query("hash")) == "INVALID_INPUT"
    )


def test_a_witness_serves_only_those_that_its_host_allows(host, witness, tmp_path):
    table = host.api.open(joe)
    assert "does not witness" in ask_of(table, "addWitness", url=host.api.url)["message"]
    with witness_in(tmp_path, witness="keys") as choosy:
        assert "client keys" in ask_of(table, "addWitness", url=choosy.api.url)["message"]
        assert table.query("seq") == 2
        key = choosy.new_client()
        assert ask_of(table, "addWitness", url=choosy.api.url, key=key) is None
        table.send("roll 1d6")
        assert key.encode() not in host.redis.hget(f"rk:{{{table.id}}}:state", "access")
        assert choosy.api.http.delete(f"/v1/encounters/{table.id}", headers=bearer(key)).status_code == 403
    # The witness's own server allows no network of its own.
    assert ask_of(witness.api.open(), "addWitness", url=host.api.url)["code"] == "INVALID_INPUT"


def test_a_private_tables_copy_is_private(host, witness):
    table = witnessed(host, witness.api.url, private=True, title="The heist")
    assert "heist" not in json.dumps(caught_up(witness.api, table))
    assert Table(witness.api, table.id, {}).get("/ledger").status_code == 401
    assert witness.operator.type("admin", "export", table.id).stdout_bytes == table.export("Ann")


def test_two_replicas_racing_are_never_accused(host, witness, tmp_path):
    table = witnessed(host, witness.api.url)
    with (
        serving(tmp_path, host.redis_url, webhook_networks=LOOPBACK) as (url, _),
        ThreadPoolExecutor(6) as pool,
    ):
        doors = [table, table.on(Api(url))]
        list(pool.map(lambda n: doors[n % 2].send("roll 1d20", requestId=str(n // 2)), range(80)))
        said = caught_up(witness.api, table)
    assert (said["ok"], said["answers"], said["used"]) == (True, 40, 40)


def test_both_sides_come_through_a_backup_and_a_restore_that_loses_a_roll_is_stopped(host, witness, tmp_path):
    table = witnessed(host, witness.api.url, joe, ghoul | {"hiddenSheet": True})
    table.send("roll 1d20")
    caught_up(witness.api, table)
    for site, name in ((host, "host"), (witness, "witness")):
        site.operator.run("backup", tmp_path / name)
        site.lose_everything()
        site.operator.run("restore", tmp_path / name)
    table.send("roll 1d20")
    assert caught_up(witness.api, table)["ok"]

    host.operator.run("restore", tmp_path / "host", "--replace")
    assert table.refusal("roll 1d20") == "UNAVAILABLE"
    assert heard_by(witness.api, table.id)["problems"][0]["code"] == "FORKED"


def test_a_witness_that_a_restored_backup_lacks_is_shown_the_new_history(host, witness, tmp_path):
    table = host.api.open(joe)
    host.operator.run("backup", tmp_path / "before")
    assert ask_of(table, "addWitness", url=witness.api.url) is None
    table.send("roll 1d20")
    caught_up(witness.api, table)
    host.operator.run("restore", tmp_path / "before", "--replace")
    table.send("roll 1d20")
    assert eventually(lambda: heard_by(witness.api, table.id)["problems"])[0]["code"] == "FORKED"
    assert table.query("custody { formerWitnessUrl }") == {"formerWitnessUrl": witness.api.url}


def test_a_witness_replica_whose_copy_is_stale_gives_no_second_answer(witness, tmp_path):
    cheat = Cheat(witness.api, joe)
    cheat.tell()
    with serving(tmp_path, witness.redis_url, witness="open", **WITNESS_KEYS) as (url, _):
        cheat.witness = Api(url)
        assert cheat.ask("roll 1d20", entries=[])
    cheat.witness = witness.api
    assert cheat.ask("roll 1d100", entries=[]) is None
    assert cheat.testimony()["answers"] == 1


def test_the_command_line_adds_plays_under_verifies_and_removes_a_witness(host, witness, tmp_path):
    table, user = host.api.open(joe), Operator(tables_file=tmp_path / "tables.json")
    table.seat("Ann", "Joe")
    user.run("table", "use", host.api.url, "--token", table.tokens["GM"])
    assert user.run("table", "witness", "add", witness.api.url)["witness"]["key"] == WITNESS_KEY
    player = Operator(tables_file=tmp_path / "ann.json")
    player.run("table", "use", host.api.url, "--token", table.tokens["Ann"])
    player.run("table", "do", "roll", "1d20")
    log = player.type("table", "log").stdout
    (answer,) = re.findall(r"roll \(the witness answered in (#\d+)\)", log)
    assert log.count(answer) == 1
    user.run("table", "witness", "remove")
    assert "The GM has removed a witness" in player.type("table", "show").stdout
    assert (
        "1 roll witnessed"
        in user.type("verify", f"{host.api.url}/e/{table.id}", "--witness", WITNESS_KEY).stdout
    )
    assert user.run("verify", f"{host.api.url}/e/{table.id}", "--witness", "0" * 64, status=1)["problems"]


def test_a_witness_that_has_erased_its_copy_says_so_and_no_roll_waits_for_it(host, witness):
    table = witnessed(host, witness.api.url)
    table.send("roll 1d6")
    caught_up(witness.api, table)
    witness.operator.run("admin", "delete", table.id, "--yes")
    (error,) = table.attempt("roll 1d20")["userErrors"]
    assert (error["code"], "has erased its copy" in error["message"]) == ("UNAVAILABLE", True), error
    table.send("say Still here")


def test_the_command_line_drops_a_waiting_roll_only_when_told_to(host, line, tmp_path):
    table, gm = witnessed(host, line.url), Operator(tables_file=tmp_path / "tables.json")
    gm.run("table", "use", host.api.url, "--token", table.tokens["GM"])
    line.drop(b'"answer"', count=10_000)
    assert table.attempt("roll 1d20")["userErrors"][0]["code"] == "OUTCOME_UNKNOWN"
    assert "an earlier roll" in table.attempt("say Hello")["userErrors"][0]["message"]
    assert "would be dropped" in gm.refusal("table", "witness", "remove")
    assert gm.run("table", "witness", "remove", "--yes") == {"witness": None}
