import pytest

from tests.support.fight import refused
from tests.support.nukaloha import HIT_FOR_62, ghoul, in_round_two, joe

ATTACK, DISPUTE = 8, 10


@pytest.fixture
def fight():
    fight = in_round_two(joe, ghoul)
    fight.add_seat(name="Mia", combatants=["Joe"])
    fight.attack("Joe", "Ghoul", dice=HIT_FOR_62)
    fight.pass_(actor="Ghoul")
    fight.dispute(entry=ATTACK, note="My perk was left out", seat="Mia")
    return fight


def test_a_dispute_stays_open_until_the_gm_rules_once(fight):
    assert [(d.seq, d.entry, d.seat) for d in fight.state.disputes] == [(DISPUTE, ATTACK, "Mia")]
    with refused("FORBIDDEN"):
        fight.uphold(dispute=DISPUTE, note="I agree", seat="Mia")
    fight.reject(dispute=DISPUTE, note="It is for melee")
    assert (fight.state.disputes, fight["Ghoul"].hp) == ((), 138)
    with refused("UNKNOWN_ENTRY"):
        fight.uphold(dispute=DISPUTE, note="On second thoughts")


def test_upholding_can_undo_the_entry_and_all_since(fight):
    fight.uphold(dispute=DISPUTE, note="So it was", undo=True)
    assert [event.entry for event in fight.events if event.type == "undone"] == [9, ATTACK]
    assert (fight["Ghoul"].hp, fight.game.round, fight.game.turn) == (200, 2, "Joe")


def test_upholding_can_correct_and_undoing_that_leaves_the_ruling(fight):
    fight.uphold(dispute=DISPUTE, note="So it was", correct={"name": "Ghoul", "hp": 128})
    assert (fight["Ghoul"].hp, fight.game.round, fight.event("overridden").corrects) == (128, 3, ATTACK)
    fight.undo()
    assert (fight["Ghoul"].hp, fight.state.disputes) == (138, ())


def test_an_entry_beyond_the_reach_of_undo_leaves_the_dispute_open(fight):
    for _ in range(20):
        fight.pass_(actor=fight.game.turn)
    with refused("AGAINST_THE_RULES", "correct"):
        fight.uphold(dispute=DISPUTE, note="So it was", undo=True)
    assert fight.state.disputes


def test_only_the_gm_opens_one_for_a_player_with_no_seat(fight):
    with refused("FORBIDDEN"):
        fight.dispute(entry=ATTACK, note="Rigged", on_behalf_of="Noor", seat="Mia")
    fight.dispute(entry=ATTACK, note="Rigged", on_behalf_of="Noor")
    assert "GM, for Noor, disputes entry 8" in fight.text


def test_an_entry_that_does_not_exist_cannot_be_disputed(fight):
    with refused("UNKNOWN_ENTRY", "ends at 10"):
        fight.dispute(entry=11, note="Rigged")
