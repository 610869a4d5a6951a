"""A release's campaigns, deletions and witnessed tables must open and play on in every later one."""

import json
from contextlib import ExitStack
from pathlib import Path

import pytest
import redis

from rollkeeper import verify
from tests.golden.campaign import CONTENTS
from tests.golden.growth import holds
from tests.golden.stored import load
from tests.support.api import Api, Table
from tests.support.operator import KEYS, Operator
from tests.support.servers import local_redis, serving
from tests.support.witnesses import WITNESS_KEY, WITNESS_KEYS, ask_of, caught_up, heard_by

RECORDED = sorted(Path(__file__).parent.glob("*/campaign/campaign.json"))
SERVERS = {"host": KEYS, "witness": WITNESS_KEYS}


@pytest.fixture(params=RECORDED, ids=lambda path: path.parents[1].name)
def kept(request):
    return json.loads(request.param.read_text()) | {"folder": request.param.parent}


@pytest.fixture(params=["redis", "backup"])
def stores(request, kept, tmp_path):
    """The address of each server's Redis, with what the release stored in it."""
    with ExitStack() as running:
        urls = {}
        for name, keys in SERVERS.items():
            (tmp_path / name).mkdir()
            urls[name] = url = running.enter_context(local_redis(tmp_path / name))
            if request.param == "redis":
                load(redis.Redis.from_url(url), kept[name])
            else:
                Operator(**keys, redis_url=url).run("restore", kept["folder"] / f"{name}.backup")
        yield urls


def test_a_deleted_encounter_is_still_closed_and_whole(kept, stores):
    """With no server running, which would erase it once its 30 days are past."""
    operator, deleted = Operator(**KEYS, redis_url=stores["host"]), kept["ids"]["deleted"]
    listed = {each["id"]: each["closed"] for each in operator.run("admin", "list")["encounters"]}
    assert listed[deleted] == "deleted"
    assert verify(operator.type("admin", "export", deleted).stdout.encode()).verdict == "verified"


def test_a_campaign_and_its_witness_go_on(kept, stores, tmp_path):
    ids, links = kept["ids"], kept["links"]
    with (
        serving(tmp_path / "host", stores["host"], webhook_networks="127.0.0.1/32") as (host, _),
        serving(tmp_path / "witness", stores["witness"], witness="open", **WITNESS_KEYS) as (witness, _),
    ):
        api = Api(host)
        table = Table(api, ids["witnessed"], links)
        assert holds(api.data(f"{{ campaign {{ {CONTENTS} }} }}", links["GM"]), kept["contents"])
        assert holds(table.state("GM")["combatants"], kept["state"]["combatants"])
        assert holds(heard_by(Api(witness), table.id), kept["testimony"])
        assert Table(api, ids["first"], links).query("custody { nextId }", "Mia") == {"nextId": table.id}
        assert "erased on" in Table(api, ids["erased"], links).get().text
        assert table.send("roll 4d6kh3", "Mia", requestId="golden")["receipt"] == kept["receipt"]
        assert table.attempt("roll 1d6")["userErrors"][0]["code"] == "UNAVAILABLE"

        assert ask_of(table, "removeWitness") is None
        assert ask_of(table, "addWitness", url=witness) is None
        for line in ("reveal all", 'add "Dock Rat"', "roll on Strongbox"):
            table.send(line)
        said = caught_up(Api(witness), table)
        assert (said["problems"], said["used"]) == ([], kept["testimony"]["used"] + 1)
        assert verify(table.export("Mia"), witness=WITNESS_KEY).verdict == "verified"
