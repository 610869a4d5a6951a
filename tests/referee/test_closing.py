"""No GM can take a table's evidence away at a stroke."""

import json

import pytest

from rollkeeper import verify
from rollkeeper.referee import Caller
from rollkeeper.referee.closing import erase_expired
from tests.support.api import Table, bearer
from tests.support.hosted import Rolls, hosted, in_a_loop, refused
from tests.support.nukaloha import ghoul, joe
from tests.support.operator import Operator
from tests.support.site import site_in
from tests.support.witnesses import ask_of

DAY = 86_400_000


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with site_in(tmp_path_factory.mktemp("site")) as running:
        yield running


@pytest.fixture
def table(api):
    opened = api.open(joe, ghoul | {"hiddenSheet": True}, private=True)
    opened.seat("Ann", "Joe")
    opened.seat("Deputy", gm=True)
    return opened


def code(table, name, seat, **given):
    refusal = ask_of(table, name, seat, **given)
    return refusal and refusal["code"]


def test_a_deleted_encounter_can_be_read_exported_and_reopened_on_any_replica(table, replica):
    there, first = table.on(replica), table.send("roll 1d20", requestId="once")
    there.send("roll 1d6")
    export = table.export("Ann")
    assert [code(table, "deleteEncounter", "GM") for _ in range(2)] == [None, None]

    assert (there.refusal("roll 1d6"), there.post({"roll": {"notation": "1d6"}}).status_code) == (
        "CLOSED",
        410,
    )
    assert there.send("roll 1d20", requestId="once") == first
    assert (there.export("Ann"), there.get("/ledger").status_code) == (export, 401)
    assert there.state("Ann")["custody"]["closed"]["because"] == "deleted"
    assert there.query("actions { id }", "GM") == []

    assert [code(table, "reopenEncounter", seat) for seat in ("Deputy", "GM", "GM")] == [
        "FORBIDDEN",
        None,
        "NOTHING_TO_DO",
    ]
    there.send("roll 1d6")
    assert verify(table.export("GM")).verdict == "verified"


def test_only_the_founder_may_delete_or_unseat_the_founder_and_can_hand_that_on(table):
    assert [code(table, "deleteEncounter", seat) for seat in (None, "Ann", "Deputy")] == [
        "BAD_TOKEN",
        "FORBIDDEN",
        "FORBIDDEN",
    ]
    table.send("renameSeat GM Boss", "Deputy")
    for line in ("revokeSeat Boss", "reissueSeat boss"):
        assert table.refusal(line, "Deputy") == "FORBIDDEN"

    def hand_over(by, to):
        given = {"encounterId": table.id, "seat": to}
        errors = table.api.mutate("handOverEncounter", table.tokens[by], "userErrors { code }", **given)[
            "userErrors"
        ]
        return errors[0]["code"] if errors else None

    assert [hand_over(*each) for each in (("Deputy", "Deputy"), ("GM", "Ann"), ("GM", "deputy"))] == [
        "FORBIDDEN",
        "INVALID_TARGET",
        None,
    ]
    assert (table.refusal("revokeSeat Deputy"), code(table, "deleteEncounter", "GM")) == (
        "FORBIDDEN",
        "FORBIDDEN",
    )
    table.send("revokeSeat Boss", "Deputy")
    assert code(table, "deleteEncounter", "Deputy") is None


def test_a_client_may_unseat_the_founder_but_not_for_another_of_its_users(site):
    key = site.new_client()
    opened = site.api.http.post("/v1/encounters", json={"ruleset": "nukaloha"}, headers=bearer(key)).json()
    table = Table(site.api, opened["id"], {"GM": opened["token"], "bot": key})
    table.send("addSeat Deputy gm", externalId="deputy")
    assert table.refusal("revokeSeat GM", "bot", asUser="deputy") == "FORBIDDEN"
    table.send("revokeSeat GM", "bot", asSeat="Deputy")


@in_a_loop
async def test_after_30_days_only_its_closing_line_and_the_date_are_left(site):
    async with hosted(site.redis_url) as referee:
        table, reopened, start = await Rolls.open(referee), await Rolls.open(referee), referee.deps.now()
        closing = (await referee.read(table.id, Caller())).closing_line().decode()
        for each in (table, reopened):
            await referee.delete(each.id, each.token)
        await referee.reopen(reopened.id, reopened.token)
        for days, left in ((29.9, True), (30.1, False)):
            referee.deps.now = lambda days=days: start + int(days * DAY)
            await erase_expired(referee.deps)
            assert bool(await referee.deps.encounters.head_seq(table.id)) is left
        with refused("UNKNOWN_ENCOUNTER", "erased on") as caught:
            await referee.read(table.id, Caller())
        assert closing in caught.value.message
        assert site.redis.keys(f"*{table.id}*") == [f"rk:{{{table.id}}}:archived".encode()]
        assert await reopened.seq() == 1


@in_a_loop
async def test_the_clock_of_a_deleted_encounter_stands_still(site):
    async with hosted(site.redis_url) as referee:
        table, start = await Rolls.open(referee), referee.deps.now()
        for line in (json.dumps({"join": joe}), json.dumps({"join": ghoul}), "start"):
            await table.send(line)
        seq = await table.seq()
        await referee.delete(table.id, table.token)
        referee.deps.now = lambda: start + 10 * DAY
        await referee.timekeeper.poll()
        await referee.reopen(table.id, table.token)
        await referee.timekeeper.poll()
        assert await table.seq() == seq
        referee.deps.now = lambda: start + 12 * DAY + 1
        await referee.timekeeper.poll()
        assert await table.seq() == seq + 1


@in_a_loop
async def test_a_follower_is_told_of_a_deletion(site):
    async with hosted(site.redis_url) as referee, referee.running():
        table = await Rolls.open(referee)
        entries = referee.follow(table.id, Caller(), 0)
        await anext(entries)
        await referee.delete(table.id, table.token)
        with refused("CLOSED"):
            await anext(entries)


def test_a_deletion_outlives_a_backup_and_can_still_be_taken_back(site, tmp_path):
    site.lose_everything()
    table = site.api.open(joe)
    ask_of(table, "deleteEncounter")
    site.operator.run("backup", tmp_path / "file")
    site.lose_everything()
    site.operator.run("restore", tmp_path / "file")
    assert (table.refusal("roll 1d6"), verify(table.export()).verdict) == ("CLOSED", "verified")
    assert [each["closed"] for each in site.operator.run("admin", "list")["encounters"]] == ["deleted"]
    ask_of(table, "reopenEncounter")
    table.send("roll 1d6")
    assert verify(table.export()).verdict == "verified"


def test_the_command_line_asks_before_it_deletes_and_can_reopen_and_hand_over(table, tmp_path):
    gm = Operator(tables_file=tmp_path / "tables.json")
    gm.run("table", "use", table.api.url, "--token", table.tokens["GM"])
    assert gm.type("table", "delete", answer="n").exit_code == 1
    assert gm.run("table", "delete", "--yes") == {"deleted": table.id, "entries": 5}
    assert table.refusal("roll 1d6") == "CLOSED"
    gm.run("table", "reopen")
    assert gm.run("table", "hand-over", "deputy") == {"founder": "Deputy"}
