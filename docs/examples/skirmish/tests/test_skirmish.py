import pytest

from rollkeeper.kit import Refusal
from rollkeeper.kit.testing import Fight, play_at_random

KNIGHT = {"name": "Knight", "side": "us", "sheet": {"might": 3, "agility": 0, "maxHp": 20, "damageDie": 8}}
SCOUT = {"name": "Scout", "side": "us", "sheet": {"might": 1, "agility": 3, "maxHp": 14}}
BANDIT = {"name": "Bandit", "side": "them", "sheet": {"might": 2, "agility": 1, "armor": 2, "maxHp": 11}}


@pytest.fixture
def fight():
    fight = Fight("skirmish", KNIGHT, SCOUT, BANDIT)
    fight.play("start", dice=[18, 10, 5])
    return fight


def test_agility_counts_for_initiative():
    fight = Fight("skirmish", KNIGHT, SCOUT, BANDIT)
    fight.play("start", dice=[12, 10, 11])
    assert (fight.game.round, fight.game.order) == (1, ("Scout", "Knight", "Bandit"))


def test_an_attack_that_meets_the_armor_class_hits(fight):
    said = fight.play("attack Knight Bandit", dice=[10, 4])
    assert "Knight attacks Bandit: a hit." in said
    assert fight["Bandit"].hp == 11 - (4 + 3)


def test_one_less_misses(fight):
    fight.play("attack Knight Bandit", dice=[9])
    assert (fight["Bandit"].hp, fight.game.turn) == (11, "Scout")


def test_the_prone_are_easier_to_hit_until_their_turn_ends(fight):
    fight.play("trip Knight Bandit", dice=[10, 10])
    assert fight["Bandit"].armor_class.total == 13 - 4
    fight.play("endTurn Scout")
    fight.play("endTurn Bandit")
    assert fight["Bandit"].armor_class.total == 13


def test_nobody_attacks_a_friend(fight):
    with pytest.raises(Refusal, match="Scout is on Knight's side"):
        fight.play("attack Knight Scout")


def test_random_fights_verify():
    assert play_at_random("skirmish") >= {"attack", "trip"}
