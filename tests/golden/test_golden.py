"""What each release stored must open and play on in every later one."""

import json
from pathlib import Path

import pytest
import redis
import yaml

from rollkeeper import verify
from rollkeeper.referee.notify.credentials import Credentials
from rollkeeper.store.keys import keys_of
from rollkeeper.store.webhooks import Webhook
from tests.golden.growth import holds
from tests.golden.stored import load
from tests.support.api import Api, Table
from tests.support.host import Host
from tests.support.operator import KEYS, Operator
from tests.support.receivers import webhooks_of
from tests.support.servers import KEYRING, eventually, local_redis, serving

GOLDEN = Path(__file__).parent
STORED = sorted(GOLDEN.glob("*/stored.json"))
PARTIES = sorted(GOLDEN.glob("*/*.party.yaml"))


@pytest.mark.parametrize("source", ["redis", "backup"])
@pytest.mark.parametrize("file", STORED, ids=lambda path: path.parent.name)
def test_stored_encounters_open_whole_and_play_on(file, source, tmp_path):
    stored = json.loads(file.read_text())
    with local_redis(tmp_path) as url:
        operator = Operator(**KEYS, redis_url=url, data_dir=tmp_path)
        if source == "redis":
            load(redis.Redis.from_url(url), stored["redis"])
        else:
            operator.run("restore", file.with_name("backup.jsonl"))
        with serving(tmp_path, url) as (address, _):
            api = Api(address)
            listed = api.data("{ encounters { nodes { externalId } } }", stored["clientKey"])["nodes"]
            assert {node["externalId"] for node in listed} == set(stored["tables"])
            for kept in stored["tables"].values():
                table = Table(api, kept["id"], kept["tokens"] | {"bot": stored["clientKey"]})
                play_on(table, kept)
                if "attached" in kept:
                    require_attached(table, kept["attached"], redis.Redis.from_url(url))
            for archive in file.parent.glob("archive/*"):
                table = Table(api, stored["archived"]["id"], stored["archived"]["tokens"])
                assert table.attempt("roll 1d6")["userErrors"][0]["code"] == "ARCHIVED"
                operator.run("restore", archive)
                play_on(table, stored["archived"])


@pytest.mark.parametrize("file", PARTIES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_saved_party_opens_with_all_that_it_carried(file):
    saved = yaml.safe_load(file.read_bytes())
    game = Host(**saved).encounter.game
    assert holds(game.options.as_json(), saved["options"])
    opened = [c.as_json() | {"sheet": c.sheet.as_json() | {"hp": c.hp}} for c in game.combatants]
    assert holds(opened, saved["combatants"])


def require_attached(table, attached, store):
    assert table.query("clientData", "bot") == attached["clientData"]
    assert table.query("viewerDiscordId", "Mia") == attached["viewerDiscordId"]
    # Its cursor has moved it to try, and its address has been read, which this server does not allow.
    failure = eventually(lambda: webhooks_of(table)[0]["lastFailure"])
    assert "not on the public internet" in failure["reason"]
    held = json.loads(store.hget(keys_of(table.id).attachments, "webhooks"))[attached["webhook"]["id"]]
    assert Credentials(KEYRING.secret).secret_of(Webhook(**held)) == attached["webhook"]["secret"]


def play_on(table, kept):
    assert holds(
        table.state("GM"), {key: kept["state"][key] for key in kept["state"].keys() - {"seq", "hash"}}
    )
    assert table.send("roll 4d6kh3", "Mia", requestId="golden")["receipt"] == kept["receipt"]
    first_attack, _ = table.query('ledger(kind: "attack") { nodes { seq } }')["nodes"]
    assert verify(table.export("Mia")).verdict == "pending"
    table.send({"undo": {"backTo": first_attack["seq"]}})
    table.send("reveal all")
    actor = json.dumps(table.state()["waitingFor"][0])
    table.send(table.query(f'choices(actor: {actor}, kind: "attack") {{ line }}', "GM")[0]["line"])
    assert verify(table.export("Mia"), receipts=[kept["receipt"]]).verdict == "verified"
