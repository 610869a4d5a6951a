import pickle

import pytest

from rollkeeper.rules.commands.turns import EndTurn
from rollkeeper.rules.registry import newest_rulesets
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.views.odds.analysis import analysis_of
from rollkeeper.views.odds.attack import attack_odds
from tests.support.d100 import ash, at, d100, drone, modifier, under_way, wren
from tests.support.enumeration import attack_in, odds_of
from tests.support.fight import but, refused


def test_every_ruleset_has_odds_and_a_tactic_of_its_own():
    assert len({analysis_of(ruleset).tactic for ruleset in newest_rulesets()}) == len(newest_rulesets())


def test_a_player_may_ask_before_the_fight_and_out_of_turn():
    for fight in d100(ash, drone), under_way(drone, ash):
        odds = odds_of(fight, "ash", "DRONE", "baton", gm=False)
        assert (odds.actor, odds.target, odds.weapon) == ("Ash", "Drone", "Baton")
        assert (odds.hit.fraction, odds.hit.percent, odds.damage.mean.fraction) == ("53/100", 53, "1007/100")


def test_the_odds_count_the_effects_and_wounds_of_the_moment():
    fight = under_way(ash, drone)
    fight.add_effect(target="Drone", name="Smoke", modifiers=[modifier("defense", 3)])
    fight.damage(target="Drone", amount=36, reason="A fall.")
    odds = odds_of(fight, "Ash", "Drone")
    assert (odds.hit.fraction, odds.drop.fraction) == ("1/2", "1/72")


def test_someone_already_down_cannot_be_dropped():
    assert odds_of(under_way(drone, but(ash, hp=0), wren), "Drone", "Ash").drop.fraction == "0"


@pytest.mark.parametrize("attack", [("Ash", "drone", "Baton"), ("Drone", "Ash", "No such thing")])
def test_a_hidden_sheet_is_refused_before_anything_that_could_tell_of_it(attack):
    with refused("HIDDEN"):
        odds_of(under_way(at(ash, 0), at(drone, 50) | {"hiddenSheet": True}), *attack, gm=False)


def test_the_gm_may_ask_about_a_hidden_sheet():
    assert odds_of(under_way(ash, drone | {"hiddenSheet": True}), "Ash", "Drone").hit.percent == 53


def test_an_attack_that_the_rules_forbid_has_no_odds():
    fight = under_way(at(ash, 0), at(drone, 50))
    with refused("OUT_OF_RANGE"):
        odds_of(fight, "Ash", "Drone")
    with refused("INVALID_INPUT", "no odds for `endTurn`"):
        attack_odds(Sight(fight.run.encounter, gm=True), EndTurn(actor="Ash"))


def test_the_question_and_the_answer_can_cross_to_another_process():
    fight = under_way(ash, drone)
    question = pickle.loads(
        pickle.dumps((Sight(fight.run.encounter, gm=False), attack_in(fight, "Ash", "Drone")))
    )
    assert pickle.loads(pickle.dumps(attack_odds(*question))) == odds_of(fight, "Ash", "Drone")
