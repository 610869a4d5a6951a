import pytest

from tests.support.fight import but, refused
from tests.support.nukaloha import ghoul, in_round_two, joe, leilani, modifier, nukaloha


def turns_survived(fight):
    for count in range(10):
        if not fight["Joe"].effects:
            return count
        fight.pass_(actor=fight.game.turn)
    return None


@pytest.mark.parametrize(
    ("until", "turns"),
    [
        ({"turnStartOf": "Ghoul"}, 1),
        ({"turnEndOf": "Ghoul"}, 2),
        ({"turnStartOf": "Joe"}, 3),
        ({"turnEndOf": "Joe"}, 4),
        ({"turnEndOf": "Ghoul", "count": 2}, 5),
        (None, None),
    ],
)
def test_an_effect_counts_only_turns_that_begin_after_it(until, turns):
    fight = in_round_two(joe, ghoul, leilani)
    fight.add_effect(target="Joe", name="Buzz", until=until)
    assert turns_survived(fight) == turns


def test_it_still_ends_if_the_turn_that_it_waits_for_is_passed_over():
    fight = in_round_two(joe, ghoul, leilani)
    fight.add_effect(target="Joe", name="Buzz", until={"turnEndOf": "Leilani"})
    fight.remove(name="Leilani")
    assert turns_survived(fight) == 2


def test_joining_and_reordering_tick_nothing():
    fight = in_round_two(joe, ghoul)
    fight.add_effect(target="Joe", name="Buzz", until={"turnStartOf": "Ghoul"})
    fight.join(**leilani)
    fight.reorder(order=["Leilani", "Ghoul", "Joe"], reason="Wrong order")
    assert (fight.game.turn, len(fight["Joe"].effects)) == ("Joe", 1)


def test_every_effect_ends_with_the_fight():
    fight = in_round_two(joe, ghoul)
    fight.add_effect(target="Joe", name="Buzz")
    fight.end(reason="A truce")
    assert fight["Joe"].effects == ()


def test_one_of_the_same_name_replaces_it_and_the_gm_can_end_it():
    fight = in_round_two(joe, ghoul)
    fight.add_effect(target="Joe", name="Buzz")
    fight.add_effect(target="Joe", name="BUZZ")
    fight.end_effect(target="Joe", name="buzz", reason="Cured")
    assert fight["Joe"].effects == ()


def test_until_needs_exactly_one_moment():
    with refused("INVALID_INPUT", "either"):
        in_round_two(joe, ghoul).add_effect(target="Joe", name="Buzz", until={})


@pytest.mark.parametrize("moment", ["turnEndOf", "turnStartOf"])
def test_an_effect_counts_the_rounds_of_someone_who_fell_before_taking_a_place(moment):
    fight = nukaloha(joe, ghoul, leilani)
    fight.add_effect(target="Joe", name="Buzz", until={moment: "Leilani", "count": 2})
    fight.remove(name="Leilani")
    fight.start()
    for name in ("Joe", "Ghoul"):
        fight.pass_(actor=name)
    assert turns_survived(fight) == 2
    assert fight.game.order == ("Joe", "Ghoul")


def test_the_effects_on_a_combatant_hold_a_bounded_number_of_modifiers():
    many = [modifier("toHit", 1)] * 100
    fight = nukaloha(but(joe, items=[{"name": "Jet", "modifiers": many[:1]}]), ghoul)
    for name in ("One", "Two", "two"):
        fight.add_effect(target="Joe", name=name, modifiers=many)
    with refused("LIMIT_EXCEEDED", "200 modifiers"):
        fight.add_effect(target="Joe", name="Three", modifiers=many[:1])
    with refused("LIMIT_EXCEEDED", "200 modifiers"):
        fight.use_item(actor="Joe", item="Jet")
