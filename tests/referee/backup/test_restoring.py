import json
import threading
import zlib

import pytest

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.verifier import verify
from rollkeeper.referee.backup import restoring
from rollkeeper.store import keys
from rollkeeper.store.maintenance import Maintenance
from tests.support.api import bearer
from tests.support.nukaloha import ghoul, joe
from tests.support.servers import KEYRING, SECRET, SIGNING_KEY, eventually

NO_COUNTS = {"restored": 0, "replaced": 0, "kept": 0}


def fight(site, rolls=0):
    table = site.api.open(joe, ghoul | {"hiddenSheet": True})
    table.seat("Ann", "Joe")
    table.send("start")
    table.send("roll 1d20", "Ann", entropy="salt", saw=table.query("hash"))
    table.send({"roll": {"notation": "1d100", "secret": True}})
    table.send({"damage": {"target": "Joe", "amount": 7, "reason": "A trap."}})
    for _ in range(rolls):
        table.send("roll 1d6")
    return table


def counts(result):
    return {disposition: result[disposition] for disposition in NO_COUNTS if result[disposition]}


def stored(site, table):
    place = keys.keys_of(table.id)
    games = {version: zlib.decompress(game) for version, game in site.redis.hgetall(place.games).items()}
    facets = set(site.redis.zrange(place.facets, 0, -1))
    return games, site.redis.hgetall(place.requests), site.redis.hget(place.state, "access"), facets


def test_a_lost_encounter_comes_back_as_it_was_with_one_reseal_more(site, file, monkeypatch):
    monkeypatch.setattr(restoring, "_BATCH", 3)
    table = fight(site)
    entries, state, (*parts, facets) = table.entries("GM"), table.state("GM"), stored(site, table)
    assert site.operator.run("backup", file)["entries"] == len(entries)
    site.lose_everything()

    assert counts(site.operator.run("restore", file)) == {"restored": 1}

    *kept, reseal = table.entries("GM")
    assert (kept, reseal["command"]) == (entries, {"reseal": {"cause": "restored"}})
    assert table.state("GM") == state | {"hash": reseal["hash"], "seq": reseal["seq"]}
    assert stored(site, table) == (
        *parts,
        facets | {f"kreseal\t{reseal['seq']:010}".encode(), *rounds(reseal)},
    )
    assert not site.redis.keys("*:staged")


def rounds(entry):
    return {f"r{entry['round']}\t{entry['seq']:010}".encode()}


def test_play_goes_on_with_the_same_tokens_secrets_and_undo(site, file):
    table = fight(site)
    site.operator.run("backup", file)
    site.lose_everything()
    site.operator.run("restore", file)

    head = table.query("seq")
    assert table.send("roll 1d20", "Ann")["seq"] == head + 1
    table.send("undo")
    assert table.state()["combatants"][0]["hp"] == 150
    assert verify(table.export(), key=KEYRING.current).verdict == "pending"
    table.send({"reveal": {"all": True}})
    assert verify(table.export(), key=KEYRING.current).verdict == "verified"


def test_a_request_sent_again_after_a_restore_gets_its_first_reply(site, file):
    table = fight(site)
    first = table.send("roll 1d1000", requestId="once")
    site.operator.run("backup", file)
    site.lose_everything()
    site.operator.run("restore", file)
    assert table.send("roll 1d1000", requestId="once") == first


def test_no_card_that_was_shown_after_the_backup_is_dealt_again(site, file):
    table = fight(site)
    site.operator.run("backup", file)
    lost = table.send("roll 1d20")
    shown = table.entries()[-1]["deal"]["card"]
    site.lose_everything()
    site.operator.run("restore", file)
    table.send("roll 1d20")
    assert table.entries()[-1]["deal"]["card"] != shown
    assert verify(table.export(), receipts=[lost["receipt"]]).problems[0].code == "FORKED"


def test_a_client_gets_back_its_key_and_its_encounters(site, file):
    key = site.operator.run("clients", "add", "bot")["key"]
    file_sent = {"ruleset": "nukaloha", "externalId": "channel"}
    made = site.api.http.post("/v1/encounters", json=file_sent, headers=bearer(key)).json()
    site.operator.run("backup", file)
    site.lose_everything()
    assert site.operator.run("restore", file)["clientKeys"] == 1
    assert site.api.data("{ encounters { nodes { id externalId } } }", key)["nodes"] == [
        {"id": made["id"], "externalId": "channel"}
    ]


def test_a_client_key_revoked_since_the_backup_stays_revoked(site, file):
    site.operator.run("clients", "add", "bot")
    site.operator.run("backup", file)
    site.operator.run("clients", "revoke", "bot")
    site.operator.run("restore", file)
    assert site.operator.run("clients", "list") == {"clients": []}


def test_a_restored_turn_lapses_with_no_request_to_prompt_it(site, file):
    table = site.api.open(joe, ghoul, options={"turnSeconds": 1})
    table.send("start")
    site.operator.run("backup", file)
    site.lose_everything()
    site.operator.run("restore", file)
    restored = table.query("seq")
    eventually(lambda: any("lapse" in entry["command"] for entry in table.entries()[restored - 1 :]))


def test_running_it_again_changes_nothing_even_with_replace(site, file):
    table = fight(site)
    site.operator.run("backup", file)
    site.lose_everything()
    site.operator.run("restore", file)
    once = table.export()
    assert counts(site.operator.run("restore", file)) == {"kept": 1}
    assert counts(site.operator.run("restore", file, "--replace")) == {"kept": 1}
    assert table.export() == once


def test_a_longer_history_is_kept_unless_it_is_to_be_replaced(site, file):
    table, other = fight(site), fight(site)
    site.operator.run("backup", file)
    later, others = table.send("roll 1d20")["hash"], other.send("roll 1d20")["hash"]
    assert counts(site.operator.run("restore", file)) == {"kept": 2}
    assert table.query("hash") == later
    assert counts(site.operator.run("restore", file, "--replace", "--encounter", table.id)) == {"replaced": 1}
    assert later not in [entry["hash"] for entry in table.entries()]
    assert other.query("hash") == others


def test_another_history_is_left_alone_unless_it_is_to_be_replaced(site, file, tmp_path):
    table = fight(site)
    site.operator.run("backup", tmp_path / "older")
    receipt = [table.send("roll 1d20") for _ in range(3)][-1]["receipt"]
    site.operator.run("backup", file)
    site.operator.run("restore", tmp_path / "older", "--replace")
    forked = table.export()

    (failure,) = site.operator.run("restore", file, status=1)["failed"]
    assert f"--encounter {table.id} --replace" in failure["message"]
    assert (table.export(), site.redis.keys("*:staged")) == (forked, [])
    site.operator.run("restore", file, "--replace")
    assert verify(table.export(), receipts=[receipt]).ok


def test_a_store_that_holds_only_the_start_of_a_history_is_brought_forward(site, file):
    table = fight(site)
    older = {key: site.redis.dump(key) for key in site.redis.keys(f"rk:{{{table.id}}}:*")}
    receipt = table.send("roll 1d20")["receipt"]
    site.operator.run("backup", file)
    for key, value in older.items():
        site.redis.restore(key, 0, value, replace=True)
    assert counts(site.operator.run("restore", file)) == {"restored": 1}
    assert verify(table.export(), receipts=[receipt]).ok


def test_an_interrupted_restore_shows_nothing_and_can_be_run_again(site, file, monkeypatch):
    async def interrupted(*_):
        raise Refusal(Code.UNAVAILABLE, "The store went away.")

    table = fight(site)
    entries = table.entries("GM")
    site.operator.run("backup", file)
    site.lose_everything()
    with monkeypatch.context() as patch:
        patch.setattr(Maintenance, "swap_in", interrupted)
        site.operator.run("restore", file, status=1)
    assert site.redis.keys("*:staged")
    assert (table.get().status_code, table.post({"roll": {"notation": "1d6"}}).status_code) == (404, 404)
    site.operator.run("restore", file)
    assert table.entries("GM")[:-1] == entries


def test_a_write_that_lands_during_a_restore_is_not_lost(site, file, monkeypatch):
    table = fight(site)
    site.operator.run("backup", file)
    table.send("roll 1d6")
    swap_in, receipts = Maintenance.swap_in, []

    async def overtaken(*arguments):
        receipts.append(table.send("roll 1d6")["receipt"])
        return await swap_in(*arguments)

    monkeypatch.setattr(Maintenance, "swap_in", overtaken)
    (failure,) = site.operator.run("restore", file, "--replace", status=1)["failed"]
    assert "written to" in failure["message"]
    assert verify(table.export(), receipts=receipts).receipts == 1


def test_a_backup_taken_during_play_holds_each_request_exactly_when_it_holds_its_entry(site, file):
    table, stop = fight(site, rolls=20), threading.Event()

    def play():
        for _ in range(500):
            if not stop.is_set():
                table.send("roll 1d6")

    player = threading.Thread(target=play)
    player.start()
    saved = site.operator.run("backup", file)["entries"]
    stop.set()
    player.join()
    site.lose_everything()
    site.operator.run("restore", file)
    spans = [answer.split()[:2] for answer in site.redis.hvals(keys.keys_of(table.id).requests)]
    answered = sorted(seq for first, last in spans for seq in range(int(first), int(last) + 1))
    assert answered == list(range(1, saved + 1))


def test_a_ledger_under_an_older_key_is_handed_on(site, file):
    table = fight(site)
    site.operator.run("backup", file)
    site.lose_everything()
    site.operator.but(signing_keys=f"{'77' * 32},{SIGNING_KEY}").run("restore", file)
    last = site.redis.xrevrange(keys.keys_of(table.id).ledger, count=2)
    assert [next(iter(json.loads(fields[b"entry"])["command"])) for _, fields in last] == [
        "reseal",
        "rotateKey",
    ]


def test_a_damaged_ledger_is_named_and_the_rest_are_saved(site, file):
    damaged, sound = fight(site), fight(site)
    site.redis.xdel(keys.keys_of(damaged.id).ledger, "3-0")
    saved = site.operator.run("backup", file, status=1)
    assert (saved["encounters"], [failure["encounter"] for failure in saved["failed"]]) == (1, [damaged.id])
    assert damaged.id not in file.read_text()
    site.lose_everything()
    site.operator.run("restore", file)
    assert sound.get().status_code == 200


def test_a_backup_holds_no_key_or_token_and_only_its_owner_can_read_it(site, file):
    table, key = fight(site), site.operator.run("clients", "add", "bot")["key"]
    site.operator.run("backup", file)
    text = file.read_text()
    assert [secret for secret in (SECRET, SIGNING_KEY, key, *table.tokens.values()) if secret in text] == []
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_backup_replaces_a_file_only_when_told_to(site, file):
    file.write_text("Mine.")
    assert "--overwrite" in site.operator.refusal("backup", file)
    assert file.read_text() == "Mine."
    site.operator.run("backup", file, "--overwrite")
    assert site.operator.run("restore", file, "--check")["verified"] == 0


def test_an_encounter_that_the_backup_lacks_is_named(site, file):
    site.operator.run("backup", file)
    assert (
        site.operator.run("restore", file, "--encounter", "nope", status=1)["failed"][0]["encounter"]
        == "nope"
    )


@pytest.mark.parametrize("name", ["backup.jsonl", "backup.jsonl.gz"])
def test_a_torn_backup_writes_nothing(site, tmp_path, name):
    fight(site), fight(site)
    file = tmp_path / name
    site.operator.run("backup", file)
    site.lose_everything()
    file.write_bytes(file.read_bytes()[:-30])
    assert "cut short" in site.operator.refusal("restore", file)
    assert site.redis.dbsize() == 0


def test_a_private_store_is_restored_into_a_new_folder_that_holds_only_the_keys(site, file, tmp_path):
    table = fight(site)
    site.operator.run("backup", file)
    elsewhere = site.operator.but(redis_url="", data_dir=tmp_path / "new")
    elsewhere.run("restore", file)
    assert elsewhere.run("backup", tmp_path / "again")["entries"] == table.query("seq") + 1


def test_an_encounter_whose_last_entry_is_missing_is_deleted_restored_and_played_on(site, file):
    table = fight(site)
    site.operator.run("backup", file)
    site.redis.xdel(keys.keys_of(table.id).ledger, f"{table.send('roll 1d6')['seq']}-0")
    assert table.refusal("roll 1d6") == "MISCONFIGURED"
    site.operator.run("admin", "delete", table.id, "--yes")
    site.operator.run("restore", file, "--encounter", table.id)
    table.send("roll 1d6")
    assert not verify(table.export()).problems
