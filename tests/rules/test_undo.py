from tests.support.fight import but, refused
from tests.support.nukaloha import HIT_FOR_62, MISS, ghoul, in_round_two, joe, leilani, nukaloha


def test_undo_restores_everything_even_the_end_of_the_fight():
    fight = in_round_two(joe, but(ghoul, hp=1))
    fight.add_effect(target="Joe", name="Buzz")
    before = fight.game
    fight.attack("Joe", "Ghoul", dice=HIT_FOR_62)
    fight.undo()
    assert fight.game == before


def test_it_restarts_the_clock():
    fight = in_round_two(joe, ghoul)
    fight.add_effect(target="Joe", name="Buzz")
    fight.wait(47)
    fight.undo()
    fight.wait(47)
    assert fight.game.turn == "Joe"


def test_it_can_give_back_a_lapsed_turn():
    fight = in_round_two(joe, ghoul)
    fight.wait(49)
    fight.undo()
    assert fight.game.turn == "Joe"


def test_it_reaches_twenty_commands_back_and_no_further():
    fight = nukaloha(joe, ghoul)
    for _ in range(25):
        fight.damage(target="Joe", amount=1, reason="Bees")
    for _ in range(20):
        fight.undo()
    assert fight["Joe"].hp == 145
    with refused("NOTHING_TO_DO", "correct"):
        fight.undo()


def test_it_leaves_the_combatants_that_the_encounter_opened_with():
    fight = nukaloha(joe, ghoul | {"count": 2})
    fight.join(**leilani)
    fight.undo()
    with refused("NOTHING_TO_DO"):
        fight.undo()
    assert len(fight.game.combatants) == 3


def test_it_passes_over_rolls_seats_disputes_and_reveals():
    fight = in_round_two(joe, ghoul)
    fight.join(**leilani | {"npc": True, "hidden": True})
    fight.attack("Joe", "Ghoul", dice=HIT_FOR_62)
    fight.roll(notation="1d6", dice=[1])
    fight.add_seat(name="Mia")
    fight.dispute(entry=1, note="Rigged")
    fight.reveal(name="Leilani")
    fight.undo()
    assert (fight["Ghoul"].hp, fight.game.turn, fight.game.order) == (200, "Joe", ("Joe", "Ghoul", "Leilani"))
    assert (len(fight.register.seats), len(fight.register.disputes), fight.register.secrets) == (2, 1, ())


def test_undoing_past_a_reveal_keeps_the_newcomer_as_they_arrived():
    fight = in_round_two(joe, ghoul)
    fight.join(**leilani | {"npc": True, "hidden": True})
    fight.pass_(actor="Joe")
    passed = fight.register.seq
    fight.reveal(name="Leilani")
    fight.damage(target="Leilani", amount=5, reason="A fall")
    fight.undo(back_to=passed)
    assert (fight.game.turn, fight["Leilani"].hp) == ("Joe", 90)


def test_an_action_repeated_after_an_undo_names_the_roll_that_it_replaces():
    fight = in_round_two(joe, ghoul)
    fight.attack("Joe", "Ghoul", dice=MISS)
    missed = fight.register.seq
    fight.undo(reason="Wrong weapon")
    fight.attack("joe", "Ghoul", "Bat", dice=MISS)
    assert fight.event("rolledAgain").entry == missed
    fight.pass_(actor="Ghoul")
    assert "replace" not in " ".join(e.type for e in fight.attack("Joe", "Ghoul", dice=MISS)) + fight.text


def test_it_is_the_gms_alone():
    fight = in_round_two(joe, ghoul)
    fight.add_seat(name="Mia", combatants=["Joe"])
    with refused("FORBIDDEN"):
        fight.undo(seat="Mia")
