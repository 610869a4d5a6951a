import pytest

from tests.support.fight import Fight, but, refused
from tests.support.nukaloha import HIT_FOR_62, ghoul, in_round_two, joe, leilani, nukaloha


def where(fight):
    return fight.game.round, fight.game.turn


@pytest.mark.parametrize("status", ["down", "dead", "out"])
def test_turns_pass_over_those_who_cannot_act(status):
    fight = in_round_two(joe, leilani, ghoul)
    fight.correct(name="Leilani", status=status, reason="As written")
    fight.pass_(actor="Joe")
    assert where(fight) == (2, "Ghoul")


def test_someone_woken_after_their_place_waits_for_the_next_round():
    fight = in_round_two(joe, leilani, ghoul, ghoul | {"name": "Other"})
    fight.correct(name="Leilani", status="down", reason="Stunned")
    fight.pass_(actor="Joe")
    fight.heal(target="Leilani", amount=1, reason="Salts")
    fight.pass_(actor="Ghoul")
    assert where(fight) == (2, "Other")


def test_removing_whoever_has_the_turn_passes_it_on_to_a_new_round_if_they_were_last():
    fight = in_round_two(joe, ghoul, leilani)
    fight.pass_(actor="Joe")
    fight.pass_(actor="Ghoul")
    fight.remove(name="Leilani")
    assert (where(fight), fight["Leilani"].status) == ((3, "Joe"), "out")


def test_a_fight_needs_two_sides_in_any_letter_case():
    with refused("AGAINST_THE_RULES", "two sides"):
        nukaloha(joe, leilani | {"side": "Players"}).start()


def test_a_fight_of_three_sides_goes_on_until_one_is_left():
    fight = in_round_two(joe, but(ghoul, hp=1), leilani | {"side": "pirates"})
    fight.attack("Joe", "Ghoul", dice=HIT_FOR_62)
    assert fight.game.phase == "fighting"
    fight.remove(name="Leilani")
    assert (fight.game.phase, fight.event("fightEnded").winner) == ("ended", "players")
    assert (fight.state.waiting_for, fight.state.deadline) == ((), None)


def test_afterwards_rolls_and_healing_work_and_attacks_do_not():
    fight = in_round_two(but(joe, hp=5), ghoul)
    fight.end(reason="A truce")
    fight.roll(notation="1d6", dice=[3])
    fight.heal(target="Joe", amount=5, reason="Rest")
    assert fight["Joe"].hp == 10
    with refused("WRONG_PHASE", "over"):
        fight.attack("Joe", "Ghoul")


def test_a_second_fight_has_the_same_seats_wounds_and_all():
    fight = in_round_two(joe, ghoul)
    fight.add_seat(name="Mia", combatants=["Joe"])
    fight.attack("Joe", "Ghoul", dice=HIT_FOR_62)
    fight.end(reason="It fled")
    fight.start()
    fight.attack("Joe", "Ghoul", dice=HIT_FOR_62, seat="Mia")
    assert (fight.game.fight, fight.game.round, fight["Ghoul"].hp) == (2, 1, 200 - 2 * 62)


def test_a_count_numbers_the_combatants_and_each_has_an_entry():
    fight = nukaloha(ghoul | {"count": 3})
    assert [(c.id, c.name) for c in fight.game.combatants] == [(2, "Ghoul 1"), (3, "Ghoul 2"), (4, "Ghoul 3")]


def test_names_are_unique_in_any_letter_case_and_a_refused_count_adds_nobody():
    fight = Fight("nukaloha/1", joe, ghoul | {"name": "Ghoul 2"})
    with refused("NAME_TAKEN"):
        fight.join(**joe | {"name": " JOE"})
    with refused("NAME_TAKEN"):
        fight.join(**ghoul | {"count": 3})
    assert len(fight.game.combatants) == 2


def test_an_unknown_name_gets_the_nearest():
    with refused("UNKNOWN_NAME", 'Did you mean "Ghoul"?'):
        nukaloha(joe, ghoul).attack("Joe", "goul")


@pytest.mark.parametrize(
    ("combatant", "message"),
    [
        (but(joe, agl="quick"), "combatants[0].sheet.agl should be a whole number, not 'quick'"),
        (but(joe, agl=True), "not true or false"),
        (but(joe, agi=5), 'sheet.agi is not a known field. Did you mean "agl"?'),
        (but(joe, hp=151), "over their maximum of 150"),
        (joe | {"sheet": {}}, "sheet.str is required"),
        (joe | {"name": "Joe\nrolls a 20"}, "line break"),
        (joe | {"hiddenSheet": True}, "Only an NPC"),
        (but(joe, weapons=[{"name": n, "kind": "melee", "wpn": 1} for n in ("Bat", "bat")]), "twice"),
    ],
)
def test_a_malformed_sheet_is_refused_by_name(combatant, message):
    with refused("INVALID_INPUT", message):
        nukaloha(combatant)


@pytest.mark.parametrize("side", ["O’Neil’s gang", "o'neil's  GANG"])
def test_a_side_is_one_side_however_it_is_typed(side):
    fight = nukaloha(joe | {"side": "O'Neil's gang"}, leilani | {"side": side}, but(ghoul, hp=1))
    fight.attack("Joe", "Ghoul", dice=HIT_FOR_62)
    assert (fight.game.phase, fight["Leilani"].sheet.xp_earned) == ("ended", 37)


def test_which_names_count_as_one_does_not_follow_pythons_unicode_tables():
    # Unicode 11 added the first as a capital of the second, and any later version may add such a pair.
    fight = nukaloha(joe | {"name": "\u1c90"}, ghoul | {"name": "\u10d0"}, leilani | {"name": "Élan Groß"})
    with refused("NAME_TAKEN"):
        fight.join(**leilani | {"name": "E\u0301LAN GROẞ"})
