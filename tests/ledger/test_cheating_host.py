"""A host holds the real key, so its chain and its signatures are always flawless."""

import pytest

from rollkeeper import verify
from rollkeeper.ledger import deck
from rollkeeper.ledger.entry import digest
from rollkeeper.ledger.signing import Keyring
from rollkeeper.rules.commands.clock import Lapse
from tests.support.fight import but
from tests.support.host import Host, signed_again
from tests.support.nukaloha import ghoul, joe, modifier

sure_shot = but(joe, modifiers=[modifier("toHit", 100)])


@pytest.fixture
def host():
    host = Host(sure_shot, ghoul)
    host.send("addSeat Mia Joe")
    host.send("attack Joe Ghoul Pistol", seat="Mia", entropy="abc")
    return host


def caught(lines):
    (problem,) = verify(signed_again(lines)).problems
    return problem.seq, problem.code


def event(entry, kind):
    return next(event for event in entry["events"] if event["type"] == kind)


def test_signing_again_alone_is_no_fault(host):
    assert verify(signed_again(host.lines())).ok


def test_a_face_that_was_not_dealt_is_caught(host):
    lines = host.lines()
    draw = lines[4]["deal"]["draws"][0]
    draw["face"] = draw["face"] % 100 + 1
    assert caught(lines) == (5, "BAD_DICE")


def test_skipping_a_card_is_caught(host):
    host.head = host.head.but(card=host.head.card + 1)
    host.send("attack Ghoul Joe Claws")
    assert caught(host.lines()) == (6, "BAD_CARD")


def test_passing_a_later_card_off_as_the_next_is_caught(host):
    host.head = host.head.but(card=host.head.card + 1)
    host.send("attack Ghoul Joe Claws")
    lines = host.lines()
    lines[5]["card"] -= 1
    assert caught(lines) == (6, "BAD_CARD")


def test_burning_a_card_on_an_entry_that_rolls_nothing_is_caught(host):
    host.send("pass Ghoul")
    lines = host.lines()
    lines[5] |= {"card": 1, "seals": ["0" * 64]}
    assert caught(lines) == (6, "BAD_CARD")


def test_changing_the_cards_without_a_reseal_is_caught(host):
    host.head = host.head.but(epoch="luckier")
    host.send("roll 1d20")
    assert caught(host.lines()) == (6, "BAD_CARD")


def test_ignoring_a_players_cut_is_caught(host):
    host.send("roll 10d20", seat="Mia")
    lines = host.lines()
    lines[5] |= {"entropy": "mine", "saw": lines[4]["hash"]}
    assert caught(lines) == (6, "BAD_DICE")


def test_miscounted_damage_is_caught_and_named(host):
    lines = host.lines()
    event(lines[4], "hurt")["hp"] += 1
    (problem,) = verify(signed_again(lines)).problems
    assert (problem.seq, problem.code) == (5, "RULES_BROKEN")
    assert ".hp" in problem.message


def test_a_die_of_the_wrong_size_is_caught_though_the_card_deals_it(host):
    host.send("roll 1d20")
    lines = host.lines()
    dealt = lines[5]["deal"]
    face = deck.deal(bytes.fromhex(dealt["card"]), 1, host.head.cut).roll(2)
    dealt["draws"] = [{"sides": 2, "face": face}]
    assert caught(lines) == (6, "RULES_BROKEN")


@pytest.mark.parametrize("seat", ["Mia", "Nobody", None])
def test_an_entry_in_the_name_of_a_seat_that_may_not_send_it_is_caught(host, seat):
    host.send("pass Ghoul")
    lines = host.lines()
    lines[5]["seat"] = seat
    assert caught(lines) == (6, "RULES_BROKEN")


def test_a_cut_from_the_gms_seat_is_caught(host):
    lines = host.lines()
    lines[4]["seat"] = "GM"
    assert caught(lines) == (5, "BAD_CARD")


def test_a_turn_skipped_before_its_time_is_caught(host):
    host.now = host.encounter.game.clock.deadline
    host.send(Lapse())
    lines = host.lines()
    lines[5]["time"] -= 1
    assert caught(lines) == (6, "RULES_BROKEN")


def test_a_ledger_under_someone_elses_key_passes_until_the_key_is_pinned(host):
    forged = Host(joe, ghoul, keyring=Keyring(bytes(32), [bytes(32)])).export()
    assert verify(forged).ok
    assert verify(forged, key=host.head.key).problems[0].code == "WRONG_KEY"
    assert verify(host.export(), key=host.head.key.upper()).ok


class TestSecrets:
    @pytest.fixture
    def host(self):
        host = Host(sure_shot, but(ghoul, max_hp=900) | {"hiddenSheet": True})
        host.send("attack Joe Ghoul Pistol")
        return host

    def test_a_gm_who_changes_a_hidden_sheet_before_revealing_it_is_caught(self, host):
        host.send("reveal Ghoul")
        lines = host.lines(gm=False)
        lines[2]["body"]["command"]["join"]["sheet"]["maxHp"] = 901
        assert caught(lines) == (3, "BAD_SECRET")

    def test_committing_again_to_the_changed_sheet_is_caught_by_a_receipt(self, host):
        receipt = host.receipt(3)
        host.send("reveal Ghoul")
        lines = host.lines(gm=False)
        lines[2]["body"]["command"]["join"]["sheet"]["xp"] = 1
        lines[2]["secret"]["commitment"] = digest(lines[2]["body"])
        assert verify(signed_again(lines)).ok
        assert verify(signed_again(lines), receipts=[receipt]).problems[0].code == "FORKED"

    def test_playing_by_another_sheet_than_the_committed_one_is_caught_at_the_reveal(self, host):
        game = host.encounter.game.changing_sheet("Ghoul", strength=9)
        host.encounter = type(host.encounter)(host.encounter.ruleset, host.encounter.register, game)
        host.send("attack Ghoul Joe Claws")
        assert verify(host.export(gm=False)).verdict == "pending"
        host.send("reveal Ghoul")
        assert caught(host.lines(gm=False)) == (5, "RULES_BROKEN")

    def test_a_summary_that_lied_is_caught_when_its_body_opens(self, host):
        lines = host.lines()
        event(lines[3], "healthSeen")["health"] = "critical"
        assert caught(lines) == (4, "RULES_BROKEN")

    def test_withholding_a_body_after_its_reveal_is_caught(self, host):
        host.send("reveal Ghoul")
        lines = host.lines(gm=False)
        del lines[3]["body"]
        assert caught(lines) == (4, "BAD_SECRET")

    def test_hiding_an_entry_behind_a_secret_that_does_not_exist_is_caught(self, host):
        lines = host.lines(gm=False)
        lines[3]["secret"]["needs"] = [2]
        assert caught(lines) == (4, "BAD_SECRET")

    def test_a_false_die_is_caught_even_while_the_sheet_is_hidden(self, host):
        lines = host.lines(gm=False)
        lines[3]["deal"]["draws"][1]["face"] += 1
        assert caught(lines) == (4, "BAD_DICE")
