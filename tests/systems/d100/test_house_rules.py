import re
import shlex
from pathlib import Path

import pytest

from rollkeeper.base.documents import parse_document
from rollkeeper.views.odds.simulation import simulate
from rollkeeper.views.odds.vary import variants
from tests.support.d100 import HIT_FOR_19, MISS, ash, at, drone, under_way, wearing, wren
from tests.support.enumeration import attack_in, enumerated, worked_out
from tests.support.fight import Fight, but, refused

DOCS = Path(__file__).parents[3] / "docs"
TRIALS = re.findall(r"\| `(--vary .*)` \|", (DOCS / "systems/d100.md").read_text())
OTHER_TRIALS = [
    "--vary options.actionsATurn=2,3",
    "--vary options.ranged=perMetre --vary options.penaltyPerMetre=1 --vary options.penaltyEvery=1,2",
    "--vary options.criticalAt=null,71",
    "--vary combatants.Gunner.sheet.weapons.Gun.kind=handgun,bow --vary combatants.Blade.sheet.position.x=60",
    "--vary combatants.Gunner.sheet.weapons.Gun.stat=dex,wis --vary combatants.Gunner.sheet.wis=20",
    "--vary options.ammo=null,6",
]
BANDS = [{"upToMetres": 10, "penalty": 0}, {"upToMetres": 80, "penalty": 35}]
FAR_TABLE = [{"upToPercent": 100, "penalty": 0}, {"upToPercent": 200, "penalty": 40}]
BOW = {"name": "Bow", "kind": "bow", "stat": "wis", "damage": "1d8"}


def knack(combatant, *rules, **more):
    return but(combatant, perks=[{"name": "Knack", "rules": list(rules), **more}])


def test_base_defense():
    fight = under_way(ash, drone, base_defense=40)
    fight.attack("Ash", "Drone", dice=[38, 1, 1])
    assert "50 against 50, a hit" in fight.text


def test_three_actions_a_turn_all_of_which_recover_takes():
    fight = under_way(ash, drone, actions_a_turn=3)
    for _ in range(3):
        fight.attack("Ash", "Drone", dice=MISS)
    fight.recover(actor="Drone", dice=[1])
    assert (fight.game.turn, fight.game.actions_left) == ("Ash", 3)


@pytest.mark.parametrize(
    ("options", "distance", "penalty"),
    [
        ({"ranged": "perMetre", "penalty_per_metre": 1, "penalty_every": 2}, 15, 7),
        ({"ranged": "bands", "range_bands": BANDS}, 10, 0),
        ({"ranged": "bands", "range_bands": BANDS}, 80, 35),
        ({"ranged": "table", "range_table": FAR_TABLE}, 100, 40),
        (
            {
                "ranged": "perMetre",
                "house_rules": [{"name": "Calm", "rules": [{"stat": "rangePenalty", "cap": 4}]}],
            },
            9,
            4,
        ),
    ],
)
def test_penalties_for_range(options, distance, penalty):
    fight = under_way(ash, drone, **options)
    fight.attack("Ash", "Drone", "Pistol", distance=distance, dice=MISS)
    assert fight.event("attacked").to_hit.total == 14 - penalty


def test_bands_must_be_given_in_order_and_nothing_carries_past_the_last():
    with refused("INVALID_INPUT", "needs `rangeBands`"):
        under_way(ash, drone, ranged="bands")
    with refused("INVALID_INPUT", "near to far"):
        under_way(ash, drone, range_bands=BANDS[::-1])
    with refused("OUT_OF_RANGE", "carries 80 m"):
        under_way(ash, drone, ranged="bands", range_bands=BANDS).attack("Ash", "Drone", "Rifle", distance=81)


@pytest.mark.parametrize(
    ("options", "dealt"),
    [({"critical_at": 91}, 19), ({"critical_at": 90}, 26), ({"critical_at": 90, "critical_times": 3}, 33)],
)
def test_a_critical_multiplies_the_dice(options, dealt):
    fight = under_way(ash, drone, **options)
    fight.attack("Ash", "Drone", dice=HIT_FOR_19)
    assert (fight["Drone"].hp, "a critical hit" in fight.text) == (60 - dealt, dealt > 19)


def test_a_bow_that_goes_by_wis():
    fight = under_way(but(wren, weapons=[BOW]), drone)
    fight.attack("Wren", "Drone", distance=60, dice=[45, 3])
    assert "60 against 60, a hit for 18" in fight.text


def test_ammo_runs_out_and_pays_only_for_a_perk_that_took_effect():
    fight = under_way(
        knack(ash, {"stat": "damage", "add": 5}, cost={"ammo": 1}), drone, ammo=3, actions_a_turn=5
    )
    for dice, left in [(MISS, 2), ([90, 1], 0)]:
        fight.attack("Ash", "Drone", "Pistol", distance=5, use=["Knack"], dice=dice)
        assert fight.event("ammoSpent").left == left
    with refused("NOT_ENOUGH", "Pistol has 0"):
        fight.attack("Ash", "Drone", "Pistol", distance=5)
    with refused("NOT_ENOUGH", "no `ammo`"):
        fight.attack("Ash", "Drone", "Baton", use=["Knack"])
    assert fight["Drone"].hp == 46


def test_perks_count_and_are_named_outside_attacks():
    stats = ("initiative", "speed", "firstAid", "healing", "regained", "maxHp")
    medic = but(at(knack(wren, *({"stat": stat, "add": 2} for stat in stats)), 0), hp=1)
    fight = under_way(medic, drone)
    assert (fight["Wren"].initiative, fight["Wren"].max_hp) == (107, 32)
    fight.move(actor="Wren", to={"x": 12, "y": 0})
    assert "Knack (speed +2)" in fight.text
    fight.first_aid(actor="Wren", dice=[33, 4])
    assert fight["Wren"].hp == 9


@pytest.mark.parametrize(
    "added",
    [
        *(
            {name: 3}
            for name in (
                "base_defense",
                "actions_a_turn",
                "penalty_every",
                "critical_at",
                "critical_times",
                "ammo",
            )
        ),
        {"ranged": "bands"},
        {"range_bands": BANDS},
        {"range_table": FAR_TABLE},
        *(
            {"weapon": change}
            for change in (
                {"kind": "bow"},
                {"stat": "wis"},
                {"ammo": 0},
                {"keywords": ["old"]},
                {"perks": ["Old"]},
            )
        ),
    ],
)
def test_version_1_refuses_what_was_added(added):
    options = dict(added)
    weapon = ash["sheet"]["weapons"][0] | options.pop("weapon", {})
    with refused("INVALID_INPUT", "newer than d100/1"):
        Fight("d100/1", but(ash, weapons=[weapon]), **options)
    if options:
        sent = {re.sub("_(.)", lambda found: found[1].upper(), key): value for key, value in options.items()}
        with refused("INVALID_INPUT", "newer than d100/1"):
            Fight("d100/1", ash).change_options(options=sent, reason="To try it.")


@pytest.mark.parametrize("flags", TRIALS + OTHER_TRIALS)
def test_each_trial_in_the_manual_or_beyond_it_changes_the_simulation(flags):
    playtest = parse_document((DOCS / "examples/d100-playtest.yaml").read_text())
    trials = simulate(variants(playtest, shlex.split(flags)[1::2]), fights=4, seed=1, round_cap=12).variants
    assert trials[0].but(varied=()) != trials[1].but(varied=())


@pytest.mark.parametrize("critical_at", [1, 95, None])
def test_the_odds_equal_an_enumeration_with_perks(critical_at):
    mine = [{"stat": "damage", "percent": 50}, {"stat": "criticalAt", "add": -3}, {"stat": "dex", "add": 4}]
    theirs = [{"stat": "damageTaken", "cap": 19, "unless": "critical"}, {"stat": "defense", "percent": 10}]
    target = but(wearing(knack(drone, *theirs), (2, 5)), hp=14)
    fight = under_way(knack(ash, *mine, chosen=True), target, critical_at=critical_at)
    command = attack_in(fight, "Ash", "Drone", "Shiv", use=["Knack"])

    def judge(events):
        return next((event.hit, event.critical) for event in events if event.type == "attacked")

    assert worked_out(fight, command) == enumerated(fight, command, judge)
