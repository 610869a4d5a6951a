import json
import shutil
from itertools import product
from pathlib import Path

import pytest

from rollkeeper import verify
from tests.support.api import Api, Table
from tests.support.campaigns import Campaign
from tests.support.nukaloha import ghoul, joe, leilani
from tests.support.operator import Operator
from tests.support.receivers import LOOPBACK, Receiver, add_webhook
from tests.support.redises import Cluster
from tests.support.servers import serving
from tests.support.site import site_in
from tests.support.witnesses import WITNESS_KEY, ask_of, witness_in

LIBRARY_FILE = Path(__file__).parents[2] / "docs/examples/library.yaml"
LIBRARY = LIBRARY_FILE.read_text()
SPECIAL = dict.fromkeys(("str", "per", "end", "cha", "int", "agi", "lck"), 6)
augusta = {"name": "Augusta", "side": "players", "sheet": SPECIAL}
theo = augusta | {"name": "Theo"}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with site_in(tmp_path_factory.mktemp("site"), webhook_networks=LOOPBACK) as site:
        yield site


@pytest.fixture
def site(running):
    running.lose_everything()
    return running


@pytest.fixture
def campaign(site):
    made = Campaign(site.api)
    made.invite("Ann")
    return made


def seats(table):
    return {seat["name"]: seat["combatants"] for seat in table.state("GM")["seats"] if not seat["revoked"]}


def test_one_link_opens_a_seat_at_todays_tables_and_at_later_ones(campaign):
    first = campaign.open(joe, ghoul, private=True)
    campaign.invite("Bob")
    second = campaign.open(joe)
    for table, name in product((first, second), campaign.links):
        assert table.query("viewerSeat", name) == name
        table.send("roll 1d6", name)
    assert "client" not in first.entries("GM")[-1]


def test_a_link_opens_nothing_of_another_persons_or_another_campaigns(campaign, site):
    campaign.invite("Bob")
    campaign.stock("items: [{name: Spoon}]")
    table, other = campaign.open(joe, leilani, ghoul | {"hiddenSheet": True}), Campaign(site.api)
    table.send("assignSeat Bob Leilani")
    table.send("start")
    theirs, loose = other.open(joe, private=True), site.api.open(joe, private=True)

    assert table.refusal("pass Leilani", "Ann") == "FORBIDDEN"
    assert table.export("Ann") == table.export()
    assert [bool(each["link"]) for each in campaign.ask("people { link }", "Ann")] == [False, True, False]
    for place in ("campaign", f'encounter(id: "{table.id}")'):
        answer = site.api.graphql(f"{{ {place} {{ library {{ name }} }} }}", campaign.links["Ann"])
        assert (answer["errors"][0]["extensions"]["code"], "Spoon" in json.dumps(answer)) == (
            "FORBIDDEN",
            False,
        )
    for mutation, given in (
        ("addPerson", {"name": "Eve"}),
        ("replaceLink", {"name": "Bob"}),
        ("revokePerson", {"name": "Bob"}),
        ("nextEncounter", {"encounterId": table.id}),
        ("removeFromLibrary", {"all": True}),
        ("keepInLibrary", {"encounterId": table.id, "combatant": "Ghoul"}),
        ("createEncounterFromFile", {"file": "ruleset: nukaloha"}),
        ("deleteCampaign", {}),
    ):
        assert campaign.refusal(mutation, "Ann", **given) == "FORBIDDEN", mutation
    for stranger in (theirs, loose):
        assert campaign.table(stranger.id).get("", "GM").status_code == 401
        assert campaign.refusal("moveEncounter", encounterId=stranger.id) in ("BAD_TOKEN", "FORBIDDEN")
    assert campaign.refusal("addPerson", campaignId=other.id, name="Eve") == "BAD_TOKEN"
    link = campaign.links["Ann"]
    for forged in (link.replace("_2_", "_1_"), link.replace(campaign.id, other.id)):
        assert (
            site.api.graphql("{ campaign { id } }", forged)["errors"][0]["extensions"]["code"] == "BAD_TOKEN"
        )


def test_a_link_is_replaced_revoked_and_brought_back_and_no_gm_can_take_anothers(campaign):
    campaign.invite("Deputy", gm=True)
    table, old = campaign.open(joe, by="Deputy"), campaign.links["Ann"]
    assert table.state()["custody"]["founder"] == "GM"
    opened = campaign.do(
        "createEncounterFromFile", "Deputy", "token encounter { id }", file="ruleset: nukaloha"
    )
    assert (
        Table(table.api, opened["encounter"]["id"], {"own": opened["token"]}).query("viewerSeat", "own")
        == "Deputy"
    )
    assert [campaign.refusal(each, "Deputy", name="GM") for each in ("replaceLink", "revokePerson")] == [
        "FORBIDDEN"
    ] * 2
    assert campaign.do("addPerson", "Deputy", "person { link }", name="GM", gm=True)["person"]["link"] is None

    campaign.links["Ann"] = campaign.do("replaceLink", "Deputy", "person { link }", name="ann")["person"][
        "link"
    ]
    assert Table(table.api, table.id, {"Ann": old}).refusal("roll 1d6", "Ann") == "BAD_TOKEN"
    table.send("roll 1d6", "Ann")
    campaign.do("revokePerson", name="Ann")
    assert (table.refusal("roll 1d6", "Ann"), list(seats(table))) == ("BAD_TOKEN", ["GM", "Deputy"])
    campaign.links["Ann"] = campaign.do("replaceLink", "GM", "person { link }", name="Ann")["person"]["link"]
    table.send("roll 1d6", "Ann")


def test_what_waits_on_you_comes_first(campaign):
    tables = [campaign.open(joe, ghoul, title=title) for title in ("Hers", "Quiet", "Theirs")]
    tables[0].send("assignSeat Ann Joe")
    for table in (tables[0], tables[2]):
        table.send("start")
    listed = campaign.ask("encounters { title waitingOnYou }", "Ann")
    assert [(each["title"], each["waitingOnYou"]) for each in listed] == [
        ("Hers", True),
        ("Theirs", False),
        ("Quiet", False),
    ]


def test_the_next_encounter_has_the_party_the_seats_the_rules_the_webhooks_and_the_witness(
    campaign, tmp_path
):
    old = campaign.open(joe, leilani, ghoul, private=True, options={"turnSeconds": 600})
    for line in ("assignSeat Ann Joe Ghoul", "addSeat Guest Leilani", "damage Joe 7 A trap", "start"):
        old.send(line)
    with Receiver() as receiver, witness_in(tmp_path) as witness:
        secret = add_webhook(old, receiver.url)["secret"]
        ask_of(old, "addWitness", url=witness.api.url)
        assert campaign.refusal("nextEncounter", encounterId=old.id) == "WRONG_PHASE"
        old.send("end A truce")
        new = campaign.next(old, title="Night two")
        assert campaign.next(old).id == new.id
        receiver.catch_up(new)
        assert add_webhook(new, receiver.url)["secret"] == secret
        assert verify(new.export("GM"), witness=WITNESS_KEY).verdict == "verified"
    state = new.state("Ann")
    assert (state["title"], state["private"], state["options"]["turnSeconds"]) == ("Night two", True, 600)
    assert [(c["name"], c["hp"]) for c in state["combatants"]][:1] == [("Joe", 143)]
    assert seats(new) == {"GM": [], "Ann": ["Joe"], "Guest": ["Leilani"], "Witness": []}
    assert [each["name"] for each in campaign.ask("people { name }")] == ["GM", "Ann", "Guest"]
    assert [campaign.ask(f"encounters(past: {past}) {{ id }}") for past in ("false", "true")] == [
        [{"id": new.id}],
        [{"id": old.id}],
    ]
    assert old.state("Ann")["custody"]["nextId"] == new.id


@pytest.mark.parametrize("ruleset", ["nukaloha/1", "nukaloha"])
def test_an_encounter_is_moved_in_by_its_founder_with_its_seats(campaign, site, ruleset):
    table = site.api.open(joe, leilani, ruleset=ruleset)
    table.seat("ann", "Joe")
    table.seat("Deputy", gm=True)
    assert (
        campaign.refusal("moveEncounter", encounterId=table.id, token=table.tokens["Deputy"]) == "FORBIDDEN"
    )
    campaign.invite("Bob")
    for _ in range(2):
        campaign.do("moveEncounter", encounterId=table.id, token=table.tokens["GM"])
    assert seats(table) == {"GM": [], "ann": ["Joe"], "Deputy": [], "Bob": []}
    assert [
        each.query("viewerSeat", name) for each, name in ((table, "ann"), (campaign.table(table.id), "Ann"))
    ] == ["ann"] * 2
    assert (
        Campaign(site.api, "d100").refusal("moveEncounter", encounterId=table.id, token=table.tokens["GM"])
        == "INVALID_INPUT"
    )


def test_a_clients_channel_and_users_follow_the_party(site):
    key = site.new_client()
    campaign = Campaign(site.api, key=key, externalId="guild")
    assert Campaign(site.api, key=key, externalId="guild").id == campaign.id
    campaign.links["bot"] = key
    given = {
        "campaignId": campaign.id,
        "externalId": "channel",
        "file": json.dumps({"ruleset": "nukaloha", "combatants": [joe]}),
    }
    old = campaign.table(
        campaign.do("createEncounterFromFile", "bot", "encounter { id }", **given)["encounter"]["id"]
    )
    old.send("addSeat Kai Joe", externalId="kai")
    new = campaign.next(campaign.next(old, "bot"), "bot")
    assert site.api.data('{ encounterByExternalId(externalId: "channel") { id } }', key) == {"id": new.id}
    new.send("roll 1d6", "bot", asUser="kai")
    assert new.send("addSeat Kai", externalId="kai")["token"].startswith(f"rks_{new.id}")
    assert list(seats(new)) == ["GM", "Kai"]


def played_from_the_library(campaign):
    assert campaign.stock(LIBRARY)["skipped"] == []
    table = campaign.open(augusta, theo)
    for line in (
        'add "Wharf Pack"',
        "add dock count=2",
        'grant Augusta "Arc Pistol"',
        "equip Augusta Hubcap",
        "roll on Flooded",
    ):
        table.send(line)
    assert len(table.state()["combatants"]) == 8
    return table


def test_the_library_is_searched_updated_and_not_needed_to_verify(site):
    campaign = Campaign(site.api, "fallout2d20")
    table = played_from_the_library(campaign)
    assert [each["name"] for each in table.query('library(search: "RAT") { name }', "GM")] == [
        "Rat King",
        "Dock Rat",
    ]
    campaign.stock("items: [{name: BENT key, price: 9}]")
    assert campaign.ask('library(search: "key", kinds: [thing]) { name listedIn }') == [
        {"name": "BENT key", "listedIn": "items"}
    ]
    campaign.do("removeFromLibrary", all=True)
    assert (campaign.ask("library { name }"), table.refusal("add dock")) == ([], "UNKNOWN_NAME")
    assert site.redis.hmget(f"rk:campaign:{{{campaign.id}}}", "entries", "bytes") == [b"0", b"0"]
    campaign.do("keepInLibrary", encounterId=table.id, combatant="Augusta", only="Arc Pistol")
    table.send("grant Theo Arc")
    site.operator.run("admin", "delete", campaign.id, "--yes")
    assert verify(table.export()).verdict == "verified"


def test_a_command_and_a_search_ask_no_more_of_redis_in_a_large_library(site):
    def work_at(size):
        campaign = Campaign(site.api, "fallout2d20")
        campaign.stock("Name,Type\n" + "".join(f"Trinket {n},Junk\n" for n in range(size)), "gear.csv")
        table = campaign.open(augusta)
        table.send("roll 1d6")
        site.redis.config_resetstat()
        table.send('grant Augusta "Trinket 7"')
        table.query('library(search: "trinket", first: 10) { name }', "GM")
        return site.redis.info("commandstats")["cmdstat_zrangebylex"]["calls"], site.redis.info(
            "commandstats"
        ).get("cmdstat_hscan")

    assert work_at(20) == work_at(2_000) == (9, None)


def test_each_part_of_a_command_that_rolls_gets_its_own_answer(site, tmp_path):
    table = Campaign(site.api, "fallout2d20").open(augusta, theo)
    with witness_in(tmp_path) as witness:
        ask_of(table, "addWitness", url=witness.api.url)
        replies = [table.send('grant party caps count="14+7dc"', requestId="once") for _ in range(2)]
    report = verify(table.export(), witness=WITNESS_KEY)
    assert (replies[0], report.ok) == (replies[1], True)
    assert report.grades["witnessed"] == sum("card" in entry for entry in table.entries()) > 0


@pytest.mark.parametrize("loss", ["redis", "archive", "keys"])
def test_a_campaign_comes_back_whole(site, tmp_path, loss):
    campaign = Campaign(site.api, "fallout2d20")
    campaign.invite("Ann")
    table = played_from_the_library(campaign)
    if loss == "archive":
        site.archive(tmp_path)
        assert table.get("", "Ann").json()["code"] == "ARCHIVED"
        assert site.redis.hkeys(f"rk:campaign:{{{campaign.id}}}") == [b"retired"]
        files = sorted(tmp_path.iterdir(), key=lambda file: not file.name.startswith("campaign"))
    else:
        files = [tmp_path / "backup"]
        site.operator.run("backup", *files)
        site.lose_everything()
    secret = {"secret": "99" * 32} if loss == "keys" else {}
    for file in files:
        site.operator.but(**secret).run("restore", file)
    with serving(tmp_path, site.redis_url, **secret) as (url, _):
        campaign.api = Api(url)
        assert campaign.ask("encounters { id }", "Ann") == [{"id": table.id}]
        new = campaign.next(table)
        new.send("add dock")
        new.send("roll 1d6", "Ann")


def test_it_works_on_a_cluster(tmp_path):
    with Cluster(tmp_path) as cluster, serving(tmp_path, cluster.url) as (url, _):
        campaign = Campaign(Api(url), "fallout2d20")
        campaign.next(played_from_the_library(campaign)).send("add dock")
        operator = Operator(redis_url=cluster.url, secret="5e" * 32, signing_keys="51" * 32)
        assert operator.run("backup", tmp_path / "backup")["campaigns"] == 1


def test_the_host_finds_a_campaign_for_a_founder_who_has_lost_their_link(campaign, site):
    campaign.open(joe)
    (found,) = site.operator.run("admin", "list", "long road")["campaigns"]
    assert campaign.refusal("deleteCampaign") == "AGAINST_THE_RULES"
    campaign.links["GM"] = site.operator.run("admin", "reissue", found["id"])["token"]
    assert campaign.ask("title") == "The Long Road"


def test_an_evening_on_the_command_line(site, tmp_path):
    gm, mia = (Operator(tables_file=tmp_path / name, server=site.api.url) for name in ("gm.json", "mia.json"))
    folder = tmp_path / "things"
    folder.mkdir()
    shutil.copy(LIBRARY_FILE, folder)
    (folder / "cover.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    (tmp_path / "party.json").write_text(json.dumps({"ruleset": "fallout2d20", "combatants": [augusta]}))

    gm.run("campaign", "new", "The Long Road", "--ruleset", "fallout2d20", "--name", "Mara")
    stocked = gm.run("campaign", "add", folder)
    assert (len(stocked["added"]), [each["file"] for each in stocked["skipped"]]) == (
        11,
        ["things/cover.png"],
    )
    link = gm.run("campaign", "invite", "Mia")["link"]
    assert gm.run("campaign", "table", tmp_path / "party.json")["seat"] == "Mara"
    for line in ("assignSeat Mia Augusta", "add dock", "start"):
        gm.run("table", "do", *line.split())
    mia.run("campaign", "use", link)
    assert "Waiting on you: Augusta." in mia.type("table", "list").stdout
    gm.run("table", "do", "end", "Bored")
    gm.run("campaign", "replace", "Mara")
    gm.run("campaign", "next", "--title", "Night two")
    gm.run("table", "do", "grant", "Augusta", "Arc")
    assert [(t["title"], t["turn"]["text"]) for t in mia.run("table", "list")["tables"]] == [
        ("Untitled encounter", "Its party has moved on."),
        ("Night two", "No fight is on."),
    ]
    assert "rkp_" not in gm.type("campaign", "people").stdout
