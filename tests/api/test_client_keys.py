import asyncio
import json
import uuid

import pytest

from rollkeeper.store.clients import Clients
from rollkeeper.store.connection import Connection
from tests.support.api import Api, Table, bearer
from tests.support.following import over_sse, over_websocket
from tests.support.servers import new_client_key, serving

SHEET = {"str": 5, "per": 7, "agl": 5, "lck": 4, "level": 1, "maxHp": 900}
PAIR = [{"name": "Joe", "side": "players", "sheet": SHEET}, {"name": "Ghoul", "side": "foes", "sheet": SHEET}]
FIND = """query($channel: String!, $user: String) {
  encounterByExternalId(externalId: $channel, asUser: $user) { id externalId viewerSeat }
}"""
LIST = """query($first: Int! = 100, $after: String) {
  encounters(first: $first, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } }
}"""
ALL_ENTRIES = """subscription($after: [BookmarkInput!]) {
  clientEntries(after: $after) { seq sealed encounter { id } }
}"""

both_transports = pytest.mark.parametrize("follow", [over_websocket, over_sse])


class Bot:
    def __init__(self, api, redis_url):
        self.api, self.redis_url, self.name = api, redis_url, uuid.uuid4().hex
        self.key = new_client_key(redis_url, self.name)

    def open(self, channel=None, combatants=PAIR, **more):
        """A table at which the seat "bot" is the client key."""
        opened = self.api.mutate(
            "createNukalohaEncounter", self.key, combatants=combatants, externalId=channel, **more
        )
        assert opened["userErrors"] == []
        return Table(self.api, opened["encounter"]["id"], {"GM": opened["token"], "bot": self.key})

    def revoke(self):
        async def revoke():
            connection = Connection(self.redis_url)
            await Clients(connection).revoke(self.name)
            await connection.close()

        asyncio.run(revoke())


@pytest.fixture
def bot(api, redis_url):
    return Bot(api, redis_url)


@pytest.fixture
def rival(api, redis_url):
    return Bot(api, redis_url)


def seat_kai(table):
    return table.send(
        {"addSeat": {"name": "Kai", "combatants": ["Joe"]}}, "bot", asSeat="GM", externalId="u-77"
    )


def code_in(answer):
    return answer["errors"][0]["extensions"]["code"]


def places(entries):
    return [(entry["encounter"]["id"], entry["seq"]) for entry in entries]


def test_a_bot_pages_through_its_own_encounters_and_nobody_elses(api, bot, rival):
    own = sorted(bot.open().id for _ in range(3))
    rival.open()
    first = api.data(LIST, bot.key, first=2)
    rest = api.data(LIST, bot.key, first=2, after=first["pageInfo"]["endCursor"])
    assert [node["id"] for node in first["nodes"] + rest["nodes"]] == own
    assert (first["pageInfo"]["hasNextPage"], rest["pageInfo"]["hasNextPage"]) == (True, False)


def test_the_same_external_id_is_the_same_encounter_for_one_client_only(api, bot, rival):
    table = bot.open("channel-1")
    assert bot.open("channel-1", title="Another name").id == table.id
    assert api.data(FIND, bot.key, channel="channel-1")["id"] == table.id
    assert api.data(FIND, rival.key, channel="channel-1") is None
    assert rival.open("channel-1").id != table.id


def asked(api, name, token, table, **more):
    """The code of its refusal, if any."""
    errors = api.mutate(name, token, "userErrors { code }", encounterId=table.id, **more)["userErrors"]
    return errors[0]["code"] if errors else None


def test_an_external_id_is_refused_for_another_system_until_it_is_released(api, bot):
    old = bot.open("channel-1")
    (error,) = api.mutate("createD100Encounter", bot.key, externalId="channel-1")["userErrors"]
    assert (error["code"], error["field"]) == ("NAME_TAKEN", "externalId")
    assert asked(api, "releaseExternalId", bot.key, old) is None
    assert api.data(FIND, bot.key, channel="channel-1") is None
    new = api.mutate("createD100Encounter", bot.key, externalId="channel-1")["encounter"]["id"]
    assert asked(api, "releaseExternalId", bot.key, old) is None
    assert api.data(FIND, bot.key, channel="channel-1")["id"] == new != old.id
    assert (old.query("externalId", "bot"), old.query("seq")) == (None, 3)


def test_a_clients_data_is_its_own_and_no_part_of_the_ledger(api, bot, rival):
    table, data = bot.open("channel-1"), '{"posted": 7, "by": "Zoë"}'
    table.tokens["rival"], before = rival.key, table.export("GM")
    assert asked(api, "setClientData", bot.key, table, data=data) is None
    for seat in ("GM", "rival", None):
        assert table.query("clientData", seat) is None
        assert asked(api, "setClientData", table.tokens.get(seat), table, data="mine") == "FORBIDDEN"
        assert asked(api, "releaseExternalId", table.tokens.get(seat), table) == "FORBIDDEN"
    assert asked(api, "setClientData", bot.key, table, data="x" * 4_001) == "LIMIT_EXCEEDED"
    assert (table.query("clientData", "bot"), table.export("GM")) == (data, before)
    assert asked(api, "setClientData", bot.key, table, data=None) is None
    assert table.query("clientData", "bot") is None


def test_the_same_external_id_is_the_same_seat(api, bot):
    table = bot.open("channel-1")
    assert seat_kai(table) == seat_kai(table)
    assert [seat["name"] for seat in table.state()["seats"]] == ["GM", "Kai"]
    assert api.data(FIND, bot.key, channel="channel-1", user=" u-77 ")["viewerSeat"] == "Kai"


def test_a_bot_acts_as_a_seat_with_that_seats_rights_and_is_recorded(bot):
    table = bot.open()
    seat_kai(table)
    table.send("start", "GM")
    table.send("pass Joe", "bot", asUser="u-77")
    assert table.refusal("pass Ghoul", "bot", asSeat="kai") == "FORBIDDEN"
    assert table.refusal("pass Ghoul", "bot", asUser="u-78") == "UNKNOWN_NAME"
    assert table.refusal("pass Ghoul", "bot") == "INVALID_INPUT"
    assert table.query("ledger(last: 2) { nodes { seat byClient } }")["nodes"] == [
        {"seat": "GM", "byClient": False},
        {"seat": "Kai", "byClient": True},
    ]


def test_a_bot_cannot_act_as_a_revoked_seat(bot):
    table = bot.open()
    seat_kai(table)
    table.send("revokeSeat Kai")
    assert table.refusal("roll d6", "bot", asUser="u-77") == "BAD_TOKEN"


def test_a_bot_has_no_seat_in_anyone_elses_encounter(api, bot, rival):
    for table in (rival.open(), api.open(*PAIR)):
        table.tokens["stranger"] = bot.key
        assert table.refusal("start", "stranger", asSeat="GM") == "FORBIDDEN"
        assert table.get("?asSeat=GM", "stranger").status_code == 403
        assert table.query("viewerSeat", "stranger") is None


def test_a_seats_token_is_no_client_key(api, bot):
    table = bot.open()
    table.seat("Kai", "Joe")
    assert table.refusal("start", "Kai", asSeat="GM") == "FORBIDDEN"
    assert code_in(api.graphql(LIST, table.tokens["GM"])) == "BAD_TOKEN"


def test_only_the_owner_reads_external_ids_and_no_ledger_holds_one(bot, rival):
    table = bot.open("channel-1")
    table.tokens |= {"Kai": seat_kai(table)["token"], "rival": rival.key}
    asked = "externalId state { seats { externalId } }"
    assert table.ask(asked, "bot")["data"]["encounter"] == {
        "externalId": "channel-1",
        "state": {"seats": [{"externalId": None}, {"externalId": "u-77"}]},
    }
    assert [seat["externalId"] for seat in table.state("bot")["seats"]] == [None, "u-77"]
    told = [table.export("bot").decode(), table.export("GM").decode()]
    for seat in ("GM", "Kai", "rival", None):
        told += [json.dumps(table.ask(asked, seat)["data"]), json.dumps(table.state(seat))]
    assert not [text for text in told if "channel-1" in text or "u-77" in text]


def test_a_private_encounter_is_read_only_by_its_seats_and_its_owner(bot, rival):
    table = bot.open(private=True)
    table.seat("Kai")
    table.tokens["rival"] = rival.key
    for path in ("", "/ledger"):
        statuses = [table.get(path, seat).status_code for seat in ("Kai", "bot", "rival", None)]
        assert statuses == [200, 200, 403, 401]
    assert [code_in(table.ask("title", seat)) for seat in ("rival", None)] == ["FORBIDDEN", "BAD_TOKEN"]


@both_transports
def test_a_bot_follows_all_its_encounters_new_ones_too_as_a_spectator(replica, bot, rival, follow):
    old, quiet = bot.open(), bot.open(private=True)
    with follow(replica, ALL_ENTRIES, bot.key, after=[{"encounterId": old.id, "seq": 2}]) as entries:
        assert places(entries.take(1)) == [(old.id, 3)]
        rival.open().send("roll d6")
        quiet.send("roll d6")
        assert places(entries.take(1)) == [(quiet.id, 4)]
        new = bot.open(combatants=[PAIR[1] | {"npc": True, "hiddenSheet": True}])
        opening = entries.take(2)
    assert places(opening) == [(new.id, 1), (new.id, 2)]
    assert opening[1]["sealed"]


@both_transports
def test_a_bot_resumes_each_encounter_from_its_own_place(api, bot, follow):
    short, long = bot.open(), bot.open(combatants=[PAIR[1] | {"count": 120}])
    gone = {"encounterId": "a" * 24, "seq": 7}
    after = [{"encounterId": long.id, "seq": 0}, gone, {"encounterId": short.id, "seq": 1}]
    with follow(api, ALL_ENTRIES, bot.key, after=after) as entries:
        seen = places(entries.take(123))
    assert [seq for encounter, seq in seen if encounter == long.id] == list(range(1, 122))
    assert [seq for encounter, seq in seen if encounter == short.id] == [2, 3]


@both_transports
def test_a_bot_cannot_follow_anyone_elses(api, bot, rival, follow):
    with follow(api, ALL_ENTRIES, bot.key, after=[{"encounterId": rival.open().id, "seq": 0}]) as entries:
        assert entries.ending() == "FORBIDDEN"


@both_transports
def test_a_revoked_key_gets_no_later_entry(api, bot, follow):
    table = bot.open()
    as_gm = 'subscription($id: ID!) { entries(encounterId: $id, after: 2, asSeat: "GM") { seq } }'
    with (
        follow(api, ALL_ENTRIES, bot.key, after=[{"encounterId": table.id, "seq": 2}]) as of_all,
        follow(api, as_gm, bot.key, id=table.id) as of_one,
    ):
        assert of_all.next()["seq"] == of_one.next()["seq"] == 3
        bot.revoke()
        table.send("roll d6")
        assert of_all.ending() == of_one.ending() == "BAD_TOKEN"
    assert table.refusal("start", "bot", asSeat="GM") == "BAD_TOKEN"


def test_a_host_can_keep_new_encounters_to_client_keys(tmp_path, redis_url):
    with serving(tmp_path, redis_url, require_client_key="true") as (url, _):
        server = Api(url)
        table = Bot(server, redis_url).open()
        for token in (None, table.tokens["GM"]):
            by_rest = server.http.post("/v1/encounters", json={"ruleset": "d100"}, headers=bearer(token))
            assert by_rest.status_code == 401
            assert server.mutate("createD100Encounter", token)["userErrors"][0]["code"] == "BAD_TOKEN"
        assert table.send("start")["seq"] == 4


@both_transports
def test_a_bad_cursor_is_named_and_with_keep_going_ends_nothing(api, bot, rival, follow):
    ahead, sound, foreign = bot.open(), bot.open(), rival.open()
    after = [{"encounterId": t.id, "seq": seq} for t, seq in ((ahead, 99), (sound, 2), (foreign, 0))]
    with follow(api, ALL_ENTRIES, bot.key, after=after[:2]) as entries:
        assert entries.error() == {"code": "STATE_CHANGED", "field": "after", "encounterId": ahead.id}
        assert entries.has_ended()
    going_on = ALL_ENTRIES.replace("after: $after", "after: $after, keepGoing: true")
    with follow(api, going_on, bot.key, after=after) as entries:
        assert [entries.error()["encounterId"] for _ in range(2)] == [foreign.id, ahead.id]
        assert places(entries.take(1)) == [(sound.id, 3)]
        foreign.send("roll d6")
        ahead.send("roll d6")
        assert places(entries.take(1)) == [(ahead.id, 4)]
