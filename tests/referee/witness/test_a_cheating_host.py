"""Each way in which a host that holds every key but the witness's could try to choose a die."""

import json

import pytest

from rollkeeper import verify
from rollkeeper.ledger.signing import Keyring
from tests.support.host import ENCOUNTER, signed_again
from tests.support.nukaloha import ghoul, joe
from tests.support.witnesses import WITNESS_KEY, Cheat

D20 = "roll 1d20"


@pytest.fixture
def cheat(witness):
    host = Cheat(witness.api, joe, ghoul)
    host.roll()
    return host


def held_against(cheat):
    """Having been caught, it gets no more answers."""
    cheat.tell()
    said = cheat.testimony()
    assert (said["ok"], cheat.ask("roll 2d6")) == (False, None)
    assert "does not vouch" in said["text"]
    assert verify(cheat.copy.export()).ok
    return said["problems"][0]


def offline(cheat):
    assert verify(cheat.export()).ok
    return [problem.message for problem in verify(cheat.export(), witness=WITNESS_KEY).problems]


def test_played_straight_it_passes(cheat):
    assert cheat.ask(D20) == cheat.ask(D20)
    assert "has not yet shown the roll for answer 2" in cheat.testimony()["text"]
    cheat.roll()
    cheat.tell()
    said = cheat.testimony()
    assert (said["ok"], said["answers"], said["entries"]) == (True, 2, cheat.head.seq)
    assert said["text"] == "Every roll from entry 6 to 10 was answered, and every answer was used (2)."
    assert (offline(cheat), verify(cheat.export()).grades["witnessed"]) == ([], 2)
    assert cheat.copy.export() == cheat.export(gm=False)


def test_restoring_and_rolling_again_gives_the_same_dice_or_is_caught(cheat):
    before = cheat.saved_game()
    first = cheat.roll()["deal"]
    cheat.restore(before)
    assert cheat.roll()["deal"] == first
    cheat.restore(before)
    cheat.send({"damage": {"target": "Joe", "amount": 1, "reason": "To move the head on."}})
    assert cheat.ask(D20) is None
    assert "thrown away" in held_against(cheat)["message"]


def test_asking_for_two_commands_gets_one_answer(cheat):
    assert cheat.ask(D20)
    assert cheat.ask("roll 1d20+0") is None
    assert "a second command" in held_against(cheat)["message"]
    assert json.loads(cheat.testimony()["evidence"][0]).keys() == {"seq", "saw", "intent", "signature"}


def test_changing_the_command_after_the_answer(cheat):
    cheat.cut(cheat.ask(D20))
    cheat.send("roll 1d20+5")
    assert "not the command" in held_against(cheat)["message"]
    assert "not the command" in offline(cheat)[0]


@pytest.mark.parametrize("before_the_cut", [True, False])
def test_slipping_in_an_entry_after_the_answer(cheat, before_the_cut):
    answer = cheat.ask(D20)
    steps = [lambda: cheat.send("addSeat Filler"), lambda: cheat.cut(answer)]
    for step in steps if before_the_cut else reversed(steps):
        step()
    cheat.send(D20)
    assert held_against(cheat)["code"] == "UNWITNESSED"
    assert any("no answer from the witness" in message for message in offline(cheat))


@pytest.mark.parametrize("with_the_roll", [True, False])
def test_cutting_with_a_players_token(cheat, with_the_roll):
    cheat.cut(cheat.ask(D20, "Ann"))
    if not with_the_roll:
        cheat.send("cut", "Ann", entropy="chosen")
    cheat.send(D20, "Ann", entropy="chosen" if with_the_roll else None)
    assert held_against(cheat)["code"] == "UNWITNESSED"
    assert offline(cheat)
    assert verify(cheat.export()).grades["witnessed"] == 1


def test_showing_two_histories(cheat):
    before = cheat.saved_game()
    cheat.send("addSeat Shown")
    cheat.tell()
    cheat.restore(before)
    cheat.send("addSeat Hidden")
    query = "query($r: String!) { explainReceipt(receipt: $r) { problem { code } } }"
    assert cheat.witness.data(query, r=cheat.receipt())["problem"]["code"] == "FORKED"
    assert held_against(cheat)["code"] == "FORKED"
    assert json.loads(cheat.testimony()["evidence"][0]) == cheat.entries[-1]


def test_dropping_the_last_roll_leaves_it_in_the_copy(cheat):
    before = cheat.saved_game()
    dropped = cheat.roll()
    cheat.tell()
    cheat.restore(before)
    assert cheat.copy.entries()[-1] == dropped
    assert (cheat.ask(D20), cheat.testimony()["ok"]) == (None, True)
    assert cheat.ask("roll 1d100") is None
    assert held_against(cheat)["code"] == "UNWITNESSED"


def test_removing_the_witness_after_a_bad_answer(cheat):
    assert cheat.ask(D20)
    cheat.send("revokeSeat Witness")
    cheat.send(D20)
    assert "Answer 2 was given there, and was thrown away" in held_against(cheat)["message"]
    assert offline(cheat) == ["The witness was removed here. Rolls that were made without it: 1."]


def test_rolling_without_asking(cheat):
    cheat.send(D20)
    assert "no answer from the witness" in held_against(cheat)["message"]


def test_changing_a_secret_roll_is_caught_at_its_reveal(cheat):
    cheat.cut(cheat.ask("roll 1d20 secret"))
    seq = cheat.send("roll 1d20+5 secret")["seq"]
    cheat.tell()
    assert "keeps it from fully checking 1 roll" in cheat.testimony()["text"]
    cheat.send("reveal all")
    assert cheat.tell()["lacks"] == [seq]
    cheat.tell(bodies={seq: cheat.entries[seq - 1]["body"]})
    assert held_against(cheat)["seq"] == seq


def test_a_die_that_the_card_does_not_deal_is_kept_as_evidence(cheat):
    cheat.tell()
    cheat.roll()
    lines = cheat.lines()
    lines[-2]["deal"]["draws"][0]["face"] = lines[-2]["deal"]["draws"][0]["face"] % 20 + 1
    forged = [json.loads(line) for line in signed_again(lines).splitlines()[:-1]]
    assert cheat.tell(entries=forged)["code"] == "STATE_CHANGED"
    assert cheat.testimony()["problems"][0]["code"] == "BAD_DICE"


def test_a_stranger_can_neither_use_an_answer_up_nor_get_the_host_accused(cheat):
    stranger = Keyring(b"", [b"s" * 32])
    assert cheat.ask(D20, keyring=stranger) is None
    cheat.tell()
    *entries, _ = cheat.lines()
    for forged in (
        entries[-1] | {"time": 1, "hash": "0" * 64},
        entries[-1] | {"seq": cheat.head.seq + 1},
        {"seq": 1, "events": []},
        {},
    ):
        assert cheat.tell(entries=[forged])["code"] in ("INVALID_INPUT", "NAME_TAKEN")
    assert (
        cheat.witness.http.post(
            f"/v1/encounters/{ENCOUNTER}/commands", json={"roll": {"notation": "1d6"}}
        ).status_code
        == 401
    )
    assert (cheat.testimony()["ok"], cheat.testimony()["answers"]) == (True, 1)
    cheat.roll()
