"""The limits that a replay meets. Each takes all that the first release took, and no more."""

import pytest

from tests.support.fight import Fight, but, refused
from tests.support.nukaloha import ghoul, joe, modifier


@pytest.fixture(params=["nukaloha/1", "nukaloha"])
def fight(request):
    return Fight(request.param, joe, ghoul)


def test_a_combatant_in_hiding_counts_towards_the_200(fight):
    fight.join(**ghoul | {"name": "Rat", "count": 197})
    fight.join(**ghoul | {"name": "Shade", "hidden": True})
    with refused("LIMIT_EXCEEDED"):
        fight.join(**ghoul | {"name": "Mole"})


def test_there_are_200_seats_with_the_gms(fight):
    for number in range(199):
        fight.add_seat(name=f"Seat {number}")
    with refused("LIMIT_EXCEEDED"):
        fight.add_seat(name="Another")


def test_1000_secrets_may_be_unrevealed(fight):
    for _ in range(1000):
        fight.roll(notation="1d6", secret=True, dice=[1])
    with refused("LIMIT_EXCEEDED"):
        fight.roll(notation="1d6", secret=True, dice=[1])


def test_a_combatant_bears_50_effects_and_one_may_still_be_replaced(fight):
    for number in (*range(50), 0):
        fight.add_effect(target="Joe", name=f"Buzz {number}")
    with refused("LIMIT_EXCEEDED"):
        fight.add_effect(target="Joe", name="Another")


def test_a_combatants_effects_hold_200_modifiers_in_all(fight):
    for number in range(10):
        fight.add_effect(target="Joe", name=f"Buzz {number}", modifiers=[modifier("toHit", 1)] * 20)
    with refused("LIMIT_EXCEEDED"):
        fight.add_effect(target="Joe", name="Another", modifiers=[modifier("toHit", 1)])


def test_a_sheet_that_is_too_long_is_refused(fight):
    def laden(items):
        modifiers = [modifier("toHit", 1)] * 20
        return but(joe, items=[{"name": f"Charm {n}", "modifiers": modifiers} for n in range(items)])

    fight.join(**laden(55) | {"name": "Ann"})
    with refused("LIMIT_EXCEEDED"):
        fight.join(**laden(56) | {"name": "Bea"})


def test_loot_fills_a_sheet_to_100_items(fight):
    fight.correct(name="Joe", sheet={"items": [{"name": f"Cap {n}"} for n in range(99)]}, reason="A hoard")
    fight.correct(name="Ghoul", sheet={"items": [{"name": "Gum"}, {"name": "Jet"}]}, reason="Pockets")
    fight.start()
    fight.damage(target="Ghoul", amount=200, reason="A mine")
    fight.loot(actor="Joe", from_="Ghoul", items=["Gum"])
    with refused("LIMIT_EXCEEDED"):
        fight.loot(actor="Joe", from_="Ghoul", items=["Jet"])
