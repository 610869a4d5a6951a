"""Record a campaign on its host and on its witness: a library, a deleted table, and two in a row."""

import json
from pathlib import Path

from tests.golden.stored import dumped
from tests.support.campaigns import Campaign
from tests.support.casts import cast_of
from tests.support.receivers import LOOPBACK
from tests.support.site import site_in
from tests.support.witnesses import ask_of, caught_up, witness_in

LIBRARY = Path(__file__).parents[2] / "docs/examples/library.yaml"
CONTENTS = "title ruleset people { name gm revoked link } library { name kind }"


def write_campaign(folder, scratch):
    for part in (folder, scratch / "host", scratch / "witness"):
        part.mkdir()
    with (
        site_in(scratch / "host", webhook_networks=LOOPBACK) as host,
        # Not at 127.0.0.1, which is all that the tests let a host call, since any program may have the port.
        witness_in(scratch / "witness", host="127.0.0.2") as witness,
    ):
        kept = _played(host, witness.api)
        for name, site in (("host", host), ("witness", witness)):
            site.operator.run("backup", folder / f"{name}.backup")
            kept[name] = dumped(site.redis)
    (folder / "campaign.json").write_text(json.dumps(kept, indent=1, sort_keys=True) + "\n")


def _played(host, witness):
    campaign, (hero, *_) = Campaign(host.api, "fallout2d20"), cast_of("fallout2d20")
    campaign.invite("Mia")
    campaign.stock(LIBRARY.read_text())
    first, deleted, erased = (campaign.open(hero, options={"turnSeconds": 0}) for _ in range(3))
    first.send({"assignSeat": {"name": "Mia", "combatants": [hero["name"]]}})
    table = campaign.next(first)
    assert ask_of(deleted, "deleteEncounter") is None
    host.operator.run("admin", "delete", erased.id, "--yes")
    assert ask_of(table, "addWitness", url=witness.url) is None
    table.send("roll secret 1d20")
    receipt = table.send("roll 4d6kh3", "Mia", requestId="golden")["receipt"]
    return {
        "links": campaign.links,
        "contents": host.api.data(f"{{ campaign {{ {CONTENTS} }} }}", campaign.links["GM"]),
        "ids": {"first": first.id, "witnessed": table.id, "deleted": deleted.id, "erased": erased.id},
        "state": table.state("GM"),
        "receipt": receipt,
        "testimony": caught_up(witness, table),
    }
