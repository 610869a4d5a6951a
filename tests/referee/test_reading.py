"""Searching a ledger, explaining an entry, and asking what may be done."""

import asyncio
import json
from dataclasses import replace

import pytest
import redis

from rollkeeper.ledger.receipt import Receipt
from rollkeeper.ledger.signing import Purpose, statement
from rollkeeper.store.connection import Connection
from rollkeeper.store.encounters import Encounters
from tests.support.casts import cast_of, each_system
from tests.support.fight import but
from tests.support.nukaloha import ghoul, joe, leilani
from tests.support.servers import KEYRING

EXPLANATION = "verdict problem { seq code } grade cutBy rules text entry { seq } later { seq }"


def played(api):
    table = api.open(*(but(combatant, max_hp=5000) for combatant in (joe, ghoul, leilani)))
    table.seat("Mia", "Joe")
    for _ in range(3):
        table.send("attack Joe Ghoul Pistol", "Mia", entropy="abc", saw=table.query("hash"))
        table.send("attack Ghoul Leilani Claws")
        table.send("pass Leilani")
        table.send("roll 1d6", "Mia")
    return table


@pytest.fixture(scope="module")
def table(api):
    return played(api)


def page(table, arguments):
    found = table.query(
        f"ledger({arguments}) {{ edges {{ node {{ seq }} }} pageInfo {{ hasNextPage hasPreviousPage }} }}"
    )
    return [edge["node"]["seq"] for edge in found["edges"]], any(found["pageInfo"].values())


@pytest.mark.parametrize(
    ("arguments", "seqs", "more"),
    [
        ("first: 2", [1, 2], True),
        ('first: 5, after: "15"', [16, 17], False),
        ('last: 2, before: "4"', [2, 3], True),
        ("first: 0", [], True),
        ('seat: "mia"', [6, 9, 10, 13, 14, 17], False),
        ('seat: "Mia", kind: "attack", first: 2', [6, 10], True),
        ('seat: "Mia", kind: "attack", first: 2, after: "6"', [10, 14], False),
        ('kind: "roll", last: 2', [13, 17], True),
        ('kind: "roll", last: 2, before: "17"', [9, 13], False),
        ('combatant: "Leilani", round: 2', [11, 12], False),
        ('combatant: "Joe"', [2, 6, 10, 14], False),
        ('combatant: "Joe", kind: "pass"', [], False),
        ('seat: "Nobody"', [], False),
    ],
)
def test_the_ledger_is_filtered_in_pages(table, arguments, seqs, more):
    assert page(table, arguments) == (seqs, more)


def test_a_search_goes_on_past_a_long_run_of_near_misses(api, redis_url):
    table = api.open()
    index = {f"{'kroll' if seq % 2 else 'sgm'}\t{seq:010}": 0 for seq in range(10, 6000)}
    redis.Redis.from_url(redis_url).zadd(f"rk:{{{table.id}}}:facets", index | {f"sgm\t{5999:010}": 0})

    async def search():
        connection = Connection(redis_url)
        found = await Encounters(connection).search(table.id, ["kroll", "sgm"], 1, 9999, 5, backwards=False)
        await connection.close()
        return found

    assert asyncio.run(search()) == [5999]


def test_an_entry_is_explained_and_checked_again(table):
    found = table.query(f"explain(seq: 6) {{ {EXPLANATION} }}")
    assert (found["verdict"], found["grade"], found["cutBy"]) == ("verified", "cutBySender", ["Mia"])
    faces = [draw["face"] for draw in table.entries()[5]["deal"]["draws"]]
    for told in (
        'the seat Mia sent "attack Joe Ghoul Pistol" on',
        f"d100 {faces[0]} + PER 7×10",
        "Rule: To-Hit is",
    ):
        assert told in found["text"]


def by_receipt(table, receipt):
    return table.api.graphql(
        f"query($r: String!) {{ explainReceipt(receipt: $r) {{ {EXPLANATION} }} }}", r=str(receipt)
    )


def test_a_receipt_leads_to_the_same_explanation(table):
    receipt = table.query("entry(seq: 7) { receipt }")["receipt"]
    found = by_receipt(table, f"You rigged {receipt}!")["data"]["explainReceipt"]
    assert found == table.query(f"explain(seq: 7) {{ {EXPLANATION} }}")
    assert found["grade"] == "cutByTable"


def test_an_invented_or_altered_receipt_is_called_that(table):
    real = Receipt.of(table.entries()[5])
    for altered in (replace(real, seq=7), replace(real, seq=999), replace(real, hash="0" * 64)):
        found = by_receipt(table, altered)["data"]["explainReceipt"]
        assert (found["problem"]["code"], found["entry"]) == ("FORGED_RECEIPT", None)
        assert "invented or altered" in found["text"]
    for invented in (replace(real, encounter="a" * 24), "rk1-nonsense"):
        (error,) = by_receipt(table, invented)["errors"]
        assert (error["extensions"]["code"], "invented" in error["message"]) == ("INVALID_RECEIPT", True)


@pytest.mark.parametrize(("seq", "code"), [(6, "FORKED"), (999, "CUT_SHORT")])
def test_the_host_owns_up_to_a_receipt_that_it_signed_and_no_longer_holds(table, seq, code):
    signature = KEYRING.sign(KEYRING.current, statement(Purpose.ENTRY, table.id, seq, "1" * 64))
    found = by_receipt(table, Receipt(table.id, seq, "1" * 64, signature))["data"]["explainReceipt"]
    assert (found["verdict"], found["problem"]["code"]) == ("failed", code)


def test_an_explanation_tells_what_became_of_the_entry(api):
    table = played(api)
    dispute = table.send("dispute 16 I had not passed", "Mia")["seq"]
    table.send(f"uphold {dispute} undo=true True enough")
    found = table.query(f"explain(seq: 16) {{ {EXPLANATION} }}")
    assert [entry["seq"] for entry in found["later"]] == [18, 19]
    assert "Later, in entry 19: The GM undoes entry 16." in found["text"]


def test_the_check_finds_a_ledger_that_was_edited_in_redis(api, redis_url):
    table, store = played(api), redis.Redis.from_url(redis_url)
    key = f"rk:{{{table.id}}}:ledger"
    lines = store.xrange(key)
    store.delete(key)
    for at, fields in lines:
        store.xadd(key, {"entry": fields[b"entry"].replace(b'"maxHp":5000', b'"maxHp":5001')}, id=at)
    found = table.query(f"explain(seq: 6) {{ {EXPLANATION} }}")
    assert (found["verdict"], found["problem"]) == ("failed", {"seq": 2, "code": "BAD_HASH"})


def test_an_explanation_is_pending_behind_a_hidden_sheet_except_for_the_gm(api):
    table = api.open(joe, ghoul | {"hiddenSheet": True})
    seq = table.send("attack Joe Ghoul Pistol")["seq"]
    assert [table.query(f"explain(seq: {seq}) {{ verdict }}", s)["verdict"] for s in (None, "GM")] == [
        "pending",
        "verified",
    ]


@pytest.mark.parametrize(
    ("whose", "d100s", "d6s"),
    [
        ("", 12, 3),
        ('(combatant: "ghoul")', 6, 0),
        ('(side: "Players")', 6, 0),
        ('(seat: "Mia")', 3, 3),
        ('(seat: "GM")', 9, 0),
    ],
)
def test_fairness_counts_the_dice_of_an_encounter_a_combatant_a_side_or_a_seat(table, whose, d100s, d6s):
    dice = table.query(f"fairness{whose} {{ counts {{ dice {{ sides count }} }} }}")["counts"]["dice"]
    counts = {die["sides"]: die["count"] for die in dice}
    assert (counts.get(100), counts.get(6, 0)) == (d100s, d6s)


def test_choices_say_what_with_what_and_against_whom(table):
    found = table.query('choices(actor: "joe") { kind using target }', "Mia")
    attacks = [
        {"kind": "attack", "using": weapon, "target": "Ghoul"} for weapon in ("Pistol", "Bat", "Unarmed")
    ]
    assert found == [*attacks, {"kind": "pass", "using": None, "target": None}]
    assert table.query('choices(actor: "Leilani") { kind }') == []


@each_system
def test_every_choice_is_accepted_through_either_door(api, system):
    table = api.open(*cast_of(system), ruleset=system)
    table.send("start")
    actor = json.dumps(table.state()["waitingFor"][0])
    choices = table.query(f"choices(actor: {actor}) {{ line json }}", "GM")
    assert len(choices) > 2
    for choice in choices:
        table.send(choice["line"])
        table.send("undo")
        table.post(json.loads(choice["json"])).raise_for_status()
        table.send("undo")


def test_odds_come_from_the_encounter_and_touch_nothing(table):
    before = table.query("hash")
    typed = '{nukaloha: {actor: "Joe", target: "Ghoul", weapon: "Pistol"}}'
    for attack in (typed, '{line: "attack Joe Ghoul Pistol"}'):
        # Joe is 40 ahead, and misses on the 1,770 pairs in which the Ghoul's die is 41 or more above his.
        assert table.query(f"odds(attack: {attack}) {{ hit {{ fraction }} }}") == {
            "hit": {"fraction": "823/1000"}
        }
    assert table.query("hash") == before
    assert table.api.data('{ odds(notation: "2d6") { mean { fraction } } }') == {"mean": {"fraction": "7"}}


def test_a_spectator_is_told_of_the_gms_modifiers_and_a_ruling_reveals_in_one_request(api):
    table = api.open(joe, ghoul | {"hiddenSheet": True})
    for line in ("attack Ghoul Joe Unarmed modifiers=toHit-100:Rage", "dispute 4 Rigged"):
        table.send(line)
    table.send("reject 5 no")
    counts = "fairness { counts { gmModifiers unrevealedRulings bends { kind count } } }"
    before = table.query(counts)["counts"]
    assert (before["gmModifiers"], before["unrevealedRulings"], len(before["bends"])) == (1, [6], 1)
    assert table.query(counts.replace("fairness", 'fairness(seat: "GM")'))["counts"] == before
    table.send("dispute 4 Still rigged")
    table.send("reject 7 revealRoll=true See")
    assert table.query(counts)["counts"] == {"gmModifiers": 1, "unrevealedRulings": [], "bends": []}
