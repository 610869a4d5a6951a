from importlib.resources import files

import pytest

from rollkeeper.base.documents import parse_document
from rollkeeper.rules.registry import all_rulesets
from rollkeeper.views.odds.simulation import simulate
from rollkeeper.views.odds.tally import rate
from rollkeeper.views.odds.vary import variants
from tests.support.d100 import ash, at, d100, drone, wearing
from tests.support.enumeration import odds_of
from tests.support.fight import but, refused
from tests.support.nukaloha import ghoul, joe, nukaloha


def fought(ruleset, *combatants, options=None, **how):
    document = {"ruleset": ruleset, "options": options, "combatants": combatants}
    return simulate(variants(document, []), **{"fights": 20, "seed": 1, "round_cap": 100} | how).variants[0]


def test_in_nukaloha_the_rate_of_one_shot_kills_agrees_with_the_exact_odds():
    cast = but(joe, max_hp=9999), but(ghoul, hp=60)
    wins = fought("nukaloha", *cast, fights=1000, round_cap=1).sides[0].wins
    assert wins.low < odds_of(nukaloha(*cast), "Joe", "Ghoul").drop.percent < wins.high


def test_in_d100_the_rate_of_kills_in_one_turn_agrees_with_the_exact_odds():
    cast = ash, but(drone, hp=1, weapons=[])
    wins = fought("d100", *cast, fights=1000, round_cap=1).sides[0].wins
    survives = 1 - odds_of(d100(*cast), "Ash", "Drone").drop.percent / 100
    assert wins.low < 100 * (1 - survives**2) < wins.high


def test_whoever_is_listed_first_has_no_edge_in_an_open_posting_order():
    twin = but(joe, hp=1)
    wins = fought("nukaloha", twin, twin | {"name": "Moe", "side": "rivals"}, fights=400).sides[0].wins
    assert wins.low < 50 < wins.high


def test_the_results_depend_on_the_seed_and_not_on_the_workers():
    alone = fought("d100", ash, drone, fights=70)
    assert (
        fought("d100", ash, drone, fights=70, workers=2)
        == alone
        != fought("d100", ash, drone, fights=70, seed=2)
    )


@pytest.mark.parametrize("ruleset", all_rulesets(), ids=lambda ruleset: ruleset.name)
def test_every_systems_demo_is_fought_to_a_finish(ruleset):
    document = parse_document((files(f"rollkeeper.systems.{ruleset.name}") / "demo.yaml").read_text())
    (trial,) = simulate(variants(document, []), fights=20, seed=1, round_cap=100).variants
    assert sum(side.wins.count for side in trial.sides) + trial.no_survivors.count == 20


def test_those_who_cannot_hurt_each_other_draw_at_the_cap():
    trial = fought("d100", wearing(ash, (99, 1)), wearing(drone, (99, 1)), round_cap=3)
    assert (trial.draws.count, trial.rounds.mean, trial.rounds.median, trial.rounds.longest) == (20, 3, 3, 3)


@pytest.mark.parametrize(("ranged", "rounds"), [("effectiveRange", 3), ("perMetre", 5)])
def test_the_tactic_closes_until_a_weapon_is_worth_trying(ranged, rounds):
    gun = {"name": "Gun", "kind": "handgun", "stat": "dex", "damage": "1", "accuracy": 0}
    cast = at(but(ash, weapons=[gun]), 0), at(but(drone, hp=1, speed=0, weapons=[]), 95)
    # Five moves bring the gun into range, and nine bring it to a 25% chance.
    assert fought("d100", *cast, options={"ranged": ranged}, round_cap=rounds - 1).draws.count == 20
    assert fought("d100", *cast, options={"ranged": ranged}, round_cap=rounds).draws.count < 20


def test_deaths_are_told_from_drops_and_a_split_does_not_stall():
    victim = wearing(but(ash, weapons=[]), (1, 9))
    trial = fought("d100", victim, drone | {"hidden": True}, options={"playerSplitsDamage": True})
    assert [(one.dropped.count, one.died.count) for one in trial.combatants] == [(20, 0), (0, 0)]
    assert fought("d100", ash, but(drone, weapons=[]) | {"count": 2}).sides[1].mean_deaths == 2


def test_a_side_is_one_side_in_any_letter_case():
    trial = fought("d100", ash, ash | {"name": "Abe", "side": "CREW"}, but(drone, weapons=[]))
    assert [(side.side, side.wins.count) for side in trial.sides] == [("crew", 20), ("security", 0)]


def test_one_side_alone_is_refused():
    with refused("AGAINST_THE_RULES", "two sides"):
        fought("d100", ash)


@pytest.mark.parametrize(("count", "fights", "low", "high"), [(81, 263, 25.53, 36.62), (0, 20, 0, 16.11)])
def test_the_interval_is_wilsons(count, fights, low, high):
    assert (round(rate(count, fights).low, 2), round(rate(count, fights).high, 2)) == (low, high)
