"""The write path, through real servers and a real Redis."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
import redis

from rollkeeper import verify
from rollkeeper.ledger.verifier import Verifier
from rollkeeper.store.connection import Connection
from rollkeeper.store.encounters import Encounters
from tests.support.fight import but
from tests.support.nukaloha import ghoul, joe, leilani
from tests.support.servers import SECRET, SIGNING_KEY


@pytest.fixture
def table(api):
    table = api.open(but(joe, max_hp=5000), but(ghoul, max_hp=5000), leilani)
    table.seat("Mia", "Joe")
    table.seat("Noor", "Leilani")
    return table


def at_once(work, jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(work, jobs))


def stored(redis_url, encounter):
    async def load():
        connection = Connection(redis_url)
        record, _ = await Encounters(connection).load(encounter)
        await connection.close()
        return record

    return asyncio.run(load())


def test_a_player_cannot_act_for_someone_else_out_of_turn_or_as_the_gm(table):
    assert table.refusal("attack Leilani Ghoul Spear", "Mia") == "FORBIDDEN"
    assert table.refusal("attack Ghoul Joe Claws", "Mia") == "FORBIDDEN"
    assert table.refusal("roll 1d20 actor=Leilani", "Mia") == "FORBIDDEN"
    table.send("attack Joe Ghoul Pistol", "Mia")
    assert table.refusal("attack Joe Ghoul Pistol", "Mia") == "NOT_YOUR_TURN"
    for line in (
        "undo",
        "skip",
        "end I win",
        "addSeat Me gm",
        "reissueSeat GM",
        "heal Joe 5 luck",
        "reveal all",
    ):
        assert table.refusal(line, "Mia") == "FORBIDDEN"


def test_the_gm_may_act_for_anyone_and_the_ledger_shows_who_sent_it(table):
    table.send("attack Joe Ghoul Pistol")
    table.send("pass Leilani", "Noor")
    assert [entry["seat"] for entry in table.entries()[-2:]] == ["GM", "Noor"]


def test_a_bad_token_is_refused(api, table):
    table.tokens |= {
        "Stranger": api.open().tokens["GM"],
        "Typo": table.tokens["Mia"][:-1] + "g",
        "Junk": "hello",
    }
    table.tokens["Promoted"] = table.tokens["Mia"].replace("_5_", "_1_")
    for seat in (None, "Stranger", "Typo", "Junk", "Promoted"):
        assert table.refusal("roll 1d20", seat) == "BAD_TOKEN"


def test_seats_can_be_reassigned_revoked_and_reissued_on_any_replica(table, replica):
    table.send("roll 1d20", "Mia")
    there = table.on(replica)
    there.send("assignSeat Mia Leilani")
    assert table.refusal("attack Joe Ghoul Pistol", "Mia") == "FORBIDDEN"
    there.send("revokeSeat Mia")
    assert table.refusal("roll 1d20", "Mia") == "BAD_TOKEN"
    table.tokens["Mia again"] = there.send("reissueSeat Mia")["token"]
    assert table.refusal("roll 1d20", "Mia") == "BAD_TOKEN"
    table.send("attack Leilani Ghoul Spear", "Mia again")


def test_a_second_gm_can_take_over_but_the_last_cannot_be_revoked(table):
    assert table.refusal("revokeSeat GM") == "AGAINST_THE_RULES"
    table.seat("Deputy", gm=True)
    table.send("revokeSeat GM")
    assert table.attempt("start")["userErrors"][0]["code"] == "BAD_TOKEN"
    table.send("start", "Deputy")


def test_the_same_request_sent_twice_rolls_once_on_any_replica(table, replica):
    saw = table.query("hash")
    first = table.send("attack Joe Ghoul Pistol", "Mia", requestId="1", entropy="a", saw=saw)
    table.send("pass Ghoul")
    again = table.on(replica).send("attack Joe Ghoul Pistol", "Mia", requestId="1", entropy="b", saw=saw)
    assert again == first
    assert table.query("seq") == first["seq"] + 1


def test_the_same_request_sent_twenty_times_at_once_rolls_once(table, replica):
    replies = at_once(lambda at: at.send("roll 1d100", "Mia", requestId="1"), [table, table.on(replica)] * 10)
    assert len({reply["receipt"] for reply in replies}) == 1
    assert table.query("seq") == replies[0]["seq"]


def test_a_request_id_belongs_to_one_seat_and_one_command(table):
    mias = table.send("roll 1d20", "Mia", requestId="1")
    assert table.send("roll 1d20", "Noor", requestId="1")["seq"] == mias["seq"] + 1
    assert table.refusal("roll 1d6", "Mia", requestId="1") == "REQUEST_ID_REUSED"


def test_a_refused_request_does_not_use_up_its_id(table):
    assert table.refusal("pass Joe", "Mia", requestId="1") == "WRONG_PHASE"
    table.send("start")
    table.send("pass Joe", "Mia", requestId="1")


def test_a_retried_seating_returns_the_same_token(table):
    assert len({table.send("addSeat Late", requestId="1")["token"] for _ in range(2)}) == 1


def test_a_retried_creation_returns_the_same_encounter_until_its_token_is_replaced(api):
    def create(request_id, title="Ambush"):
        return api.mutate("createNukalohaEncounter", title=title, requestId=request_id)

    request_id = str(uuid4())
    first = create(request_id)
    assert create(request_id) == first
    assert create(request_id, "Other")["userErrors"][0]["code"] == "REQUEST_ID_REUSED"
    assert create("1")["userErrors"][0]["code"] == "INVALID_INPUT"
    api.mutate("sendLine", first["token"], encounterId=first["encounter"]["id"], line="reissueSeat GM")
    assert create(request_id)["userErrors"][0]["code"] == "BAD_TOKEN"


def test_fifty_commands_at_once_through_two_servers_leave_a_gap_free_ledger(table, replica):
    before = table.query("seq")
    replies = at_once(lambda at: at.send("roll 1d20", "Mia"), [table, table.on(replica)] * 25)
    assert sorted(reply["seq"] for reply in replies) == list(range(before + 1, before + 51))
    report = verify(table.export(), receipts=[reply["receipt"] for reply in replies])
    assert (report.verdict, report.entries, report.receipts) == ("verified", before + 50, 50)


def test_of_many_attacks_at_once_for_one_turn_exactly_one_is_rolled(table, replica):
    replies = at_once(
        lambda at: at.attempt("attack Joe Ghoul Pistol", "Mia"), [table, table.on(replica)] * 10
    )
    assert sorted(str(r["userErrors"] and r["userErrors"][0]["code"]) for r in replies) == [
        "NOT_YOUR_TURN"
    ] * 19 + ["[]"]


def test_expected_seq_fails_only_if_the_game_has_changed_since(table):
    seen = table.send("start")["seq"]
    table.send("roll 1d20", "Noor")
    table.send("pass Joe", "Mia", expectedSeq=seen)
    assert table.refusal("pass Leilani", "Noor", expectedSeq=seen) == "STATE_CHANGED"
    assert table.refusal("pass Leilani", "Noor", expectedSeq=999) == "STATE_CHANGED"


def test_undo_goes_twenty_deep_whichever_replica_holds_the_past(table, replica, redis_url):
    for _ in range(24):
        table.send("damage Joe 1 bees")
        table.send("roll 1d6")
    for at in [table, table.on(replica)] * 10:
        at.send("undo")
    assert table.refusal("undo") == "NOTHING_TO_DO"
    assert table.state()["combatants"][0]["hp"] == 4996
    assert redis.Redis.from_url(redis_url).hlen(f"rk:{{{table.id}}}:games") == 1


def test_replaying_the_ledger_gives_the_stored_state(table, replica, redis_url):
    table.send({"join": ghoul | {"name": "Boss", "count": 2, "hiddenSheet": True}})
    table.send({"join": ghoul | {"name": "Lurker", "hidden": True}})
    for at, line in zip(
        [table, table.on(replica)] * 4,
        [
            'attack Joe "Boss 1" Pistol',
            "reveal Lurker",
            "undo",
            "start",
            "skip",
            "pauseClock",
            "dispute 3 Why",
            "undo",
        ],
        strict=True,
    ):
        at.send(line)
    verifier = Verifier()
    for entry in table.entries("GM"):
        verifier.add(entry)
    assert verifier.replay.encounter == stored(redis_url, table.id).encounter


def test_redis_holds_no_token_no_key_and_no_card_that_has_not_been_shown(table, redis_url):
    client = redis.Redis.from_url(redis_url)
    client.config_set("rdbcompression", "no")
    held = b"".join(client.dump(key) for key in client.scan_iter(f"rk:{{{table.id}}}*"))
    table.send("roll 1d20")
    secrets = [
        SECRET,
        SIGNING_KEY,
        table.entries()[-1]["deal"]["card"],
        *(t[-40:] for t in table.tokens.values()),
    ]
    assert table.entries()[0]["seals"][0].encode() in held
    assert [s for s in secrets if s.encode() in held or bytes.fromhex(s) in held] == []
