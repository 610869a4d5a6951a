"""Record what this code writes, for every later release to open: `python -m tests.golden.write FOLDER`.

A folder is written once, at a release that adds a format or a ruleset version, and never again. For the
newest version of each system it gets every scene, the seeded games that add a branch or a perk's effect to
the replay, some refusals, the models' defaults and the version's pin. It also gets Redis's contents, a
backup, an archived encounter, a saved party of each system, and a witnessed campaign. The tests beside this
file find it by its place in tests/golden.
"""

import argparse
import gzip
import json
import tempfile
from pathlib import Path

import redis
from coverage import Coverage

from rollkeeper import verify
from rollkeeper.rules.registry import newest_rulesets
from tests.golden.campaign import write_campaign
from tests.golden.models import described
from tests.golden.perks import effects_of_perks
from tests.golden.pins import write_pin
from tests.golden.playing import played
from tests.golden.staging import staged
from tests.golden.stored import dumped
from tests.support.api import Api, Table
from tests.support.casts import cast_of
from tests.support.fight import but
from tests.support.operator import KEYS, Operator
from tests.support.receivers import LOOPBACK, add_webhook, ask_of_webhooks
from tests.support.servers import local_redis, new_client_key, serving


def branches_of(host):
    """Those that `verify` takes, since a refused command leaves nothing to replay."""
    ledger, measure = host.export(), Coverage(data_file=None, branch=True, include="*/rollkeeper/*")
    with measure.collect():
        assert verify(ledger).verdict == "verified"
    data = measure.get_data()
    return {(file, arc) for file in data.measured_files() for arc in data.arcs(file)}


def pinned_by(host):
    events = [entry.get("body", entry)["events"] for entry in host.lines()[:-1]]
    return branches_of(host) | effects_of_perks(events, host.encounter.ruleset.vocabulary)


def write_rules(folder, ruleset, seeds):
    covered, refused = set(), set()
    for name, host in staged(ruleset):
        covered |= pinned_by(host)
        _save(folder, f"{ruleset.name}-{name}", host, [refusal for _, refusal in host.refusals])
    for seed in range(seeds):
        if (host := played(ruleset, seed)) and (new := pinned_by(host) - covered):
            covered |= new
            fresh = {place: refusal for place, refusal in host.refusals if place not in refused}
            refused |= fresh.keys()
            _save(folder, f"{ruleset.name}-seed-{seed}", host, fresh.values())
    rows = (f"{json.dumps(path)}: {json.dumps(facts)}" for path, facts in sorted(described(ruleset).items()))
    (folder / f"{ruleset.name}-{ruleset.version}.models.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")
    write_pin(folder, ruleset)


def _save(folder, name, host, refusals):
    (folder / f"{name}.jsonl.gz").write_bytes(gzip.compress(host.export(), mtime=0))
    if refusals:
        (folder / f"{name}.refused.json").write_text("[\n" + ",\n".join(map(json.dumps, refusals)) + "\n]\n")


def write_stored(folder, scratch):
    with local_redis(scratch) as url, serving(scratch, url, webhook_networks=LOOPBACK) as (address, _):
        api, key = Api(address), new_client_key(url, "golden-bot")
        operator = Operator(**KEYS, redis_url=url, data_dir=scratch, tables_file=scratch / "tables.json")
        archived = _mid_fight(api, key, newest_rulesets()[0].name, "archived")
        operator.run("admin", "archive", folder / "archive", "--idle-days", 0)
        released = api.mutate("createD100Encounter", key, externalId=newest_rulesets()[0].name)["encounter"][
            "id"
        ]
        api.mutate("releaseExternalId", key, "userErrors { code }", encounterId=released)
        api.mutate("deleteEncounter", key, "deletedId", encounterId=released)
        tables = {
            ruleset.name: _mid_fight(api, key, ruleset.name, ruleset.name) for ruleset in newest_rulesets()
        }
        for system, table in tables.items():
            operator.run("table", "use", address, "--token", table["tokens"]["GM"])
            operator.run("table", "sheets", folder / f"{system}.party.yaml")
        operator.run("backup", folder / "backup.jsonl")
        stored = {"clientKey": key, "tables": tables, "archived": archived}
        stored["redis"] = dumped(redis.Redis.from_url(url))
    (folder / "stored.json").write_text(json.dumps(stored, indent=1, sort_keys=True) + "\n")


def _mid_fight(api, client_key, system, external_id):
    # The server's dice are not seeded, and no two attacks may end the fight.
    *cast, boss = (but(combatant, max_hp=900) for combatant in cast_of(system))
    file = {
        "ruleset": system,
        "options": {"turnSeconds": 0},
        "combatants": [*cast, boss | {"hiddenSheet": True}],
    }
    opened = api.mutate("createEncounterFromFile", client_key, file=json.dumps(file), externalId=external_id)
    table = Table(api, opened["encounter"]["id"], {"GM": opened["token"]})
    table.seat("Mia", cast[0]["name"])
    table.send({"join": boss | {"name": "Lurker", "hidden": True}})
    _outfit(table, cast[0]["name"])
    table.send("start")
    for _ in range(2):
        actor = json.dumps(table.state()["waitingFor"][0])
        table.send(table.query(f'choices(actor: {actor}, kind: "attack") {{ line }}', "GM")[0]["line"])
        table.send("skip")
    table.send("roll secret 1d20")
    table.send("dispute 1 Just in case", "Mia")
    receipt = table.send("roll 4d6kh3", "Mia", requestId="golden")["receipt"]
    kept = {"id": table.id, "tokens": table.tokens, "receipt": receipt, "state": table.state("GM")}
    return kept | {"attached": _attach(table, client_key)}


def _attach(table, client_key):
    """Last of all, so that the webhook is sent nothing. A server that lists no network never calls it."""
    attached = {"clientData": "Posted up to here", "viewerDiscordId": "123456789012345678"}
    table.api.mutate(
        "setClientData", client_key, "userErrors { code }", encounterId=table.id, data=attached["clientData"]
    )
    ask_of_webhooks(table, "setDiscordId", "Mia", discordId=attached["viewerDiscordId"])
    return attached | {"webhook": add_webhook(table, f"{table.api.url}/golden")}


def _outfit(table, name):
    """A perk, a house rule, caps, experience, a pile on the ground and an open proposal."""
    rules = [{"stat": "healing", "add": 1, "per": "rank", "unless": "scene.dark"}]
    table.send({"addHouseRule": {"rule": {"name": "Clean air", "rules": rules}}})
    table.send(
        {
            "correct": {
                "name": name,
                "learn": [{"name": "Nurse", "rank": 2, "rules": rules}],
                "reason": "Taught",
            }
        }
    )
    table.send({"grant": {"target": name, "item": "caps", "count": 30}})
    table.send({"awardXp": {"name": name, "amount": 40}})
    table.send({"drop": {"actor": name, "item": "caps", "count": 5}}, "Mia")
    table.send({"propose": {"actor": name, "sheet": {"caps": 99}}}, "Mia")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=60, help="how many games of each system to choose from")
    arguments = parser.parse_args()
    arguments.folder.mkdir()
    with tempfile.TemporaryDirectory() as temporary:
        write_stored(arguments.folder, Path(temporary))
        write_campaign(arguments.folder / "campaign", Path(temporary))
    for current in newest_rulesets():
        write_rules(arguments.folder, current, arguments.seeds)
