import pytest

from tests.support.enumeration import attack_in, enumerated, worked_out
from tests.support.fight import but, refused
from tests.support.nukaloha import (
    CRITICAL_FOR_110,
    HIT_FOR_62,
    MISS,
    ghoul,
    in_round_two,
    joe,
    modifier,
    nukaloha,
)


def knack(combatant, *rules, **more):
    return but(combatant, perks=[{"name": "Knack", "rules": list(rules), **more}])


@pytest.mark.parametrize(
    ("when", "weapon", "scene", "counts"),
    [
        ("weapon.pistol", "Pistol", [], True),
        ("weapon.pistol", "Bat", [], False),
        ("scene.dark", "Bat", ["Dark"], True),
        ("scene.dark", "Bat", [], False),
        ("foe.npc", "Bat", [], True),
        ("sneak", "Bat", [], False),
    ],
)
def test_a_perk_counts_only_on_its_condition(when, weapon, scene, counts):
    fight = nukaloha(knack(joe, {"stat": "toHit", "add": 10, "when": when}), ghoul, scene=scene)
    fight.attack("Joe", "Ghoul", weapon, dice=MISS)
    assert ('"Knack" 10' in fight.text) is counts


@pytest.mark.parametrize(
    ("rule", "dice", "dealt"),
    [
        ({"stat": "critDamage", "percent": 25}, CRITICAL_FOR_110, 122),
        ({"stat": "critDamage", "percent": 25}, HIT_FOR_62, 62),
        ({"stat": "damage", "percent": 50, "when": "critical"}, CRITICAL_FOR_110, 165),
        ({"stat": "wpn", "add": 2}, CRITICAL_FOR_110, 120),
        ({"stat": "critThreshold", "set": 51}, HIT_FOR_62, 110),
    ],
)
def test_perks_change_damage(rule, dice, dealt):
    fight = nukaloha(knack(joe, rule), ghoul)
    fight.attack("Joe", "Ghoul", dice=dice)
    assert fight["Ghoul"].hp == 200 - dealt


@pytest.mark.parametrize(
    ("add", "dice", "dealt"), [(-5, HIT_FOR_62, 57), (-5, [13, 53, 15], 26), (-99, HIT_FOR_62, 0)]
)
def test_damage_reduction_comes_after_a_ties_half_and_stops_at_nothing(add, dice, dealt):
    fight = nukaloha(joe, knack(ghoul, {"stat": "damageTaken", "add": add}))
    fight.attack("Joe", "Ghoul", dice=dice)
    assert fight["Ghoul"].hp == 200 - dealt


def test_a_chem_changes_a_stat_for_three_turns():
    buffout = {"name": "Buffout", "turns": 3, "rules": [{"stat": "str", "add": 2}]}
    fight = in_round_two(but(joe, items=[buffout]), ghoul)
    fight.use_item(actor="Joe", item="Buffout")
    totals = []
    for _ in range(4):
        fight.pass_(actor="Ghoul")
        fight.attack("Joe", "Ghoul", "Bat", dice=MISS)
        totals.append(fight.event("attacked").to_hit.total)
    assert totals == [111, 111, 111, 91]


def test_one_weather_ends_and_the_other_stays():
    fight = nukaloha(joe, ghoul)
    fight.add_house_rule(rule={"name": "Rain", "rules": [{"stat": "toHit", "add": -15}]})
    fight.add_house_rule(rule={"name": "Fog", "rules": [{"stat": "toDodge", "add": 5}]})
    fight.end_house_rule(name="rain")
    fight.attack("Joe", "Ghoul", dice=MISS)
    assert '"Fog" 5' in fight.text
    assert "Rain" not in fight.text


def test_a_limited_perk_counts_when_named_and_is_used_up_only_by_taking_effect():
    fight = in_round_two(knack(joe, {"stat": "damage", "add": 7}, timesAFight=1), ghoul)
    for use, dice, hp in [([], HIT_FOR_62, 138), (["knack"], MISS, 138), (["knack"], HIT_FOR_62, 69)]:
        fight.attack("Joe", "Ghoul", use=use, dice=dice)
        assert fight["Ghoul"].hp == hp
        fight.pass_(actor="Ghoul")
    with refused("NOT_ENOUGH", "no use of Knack left"):
        fight.attack("Joe", "Ghoul", use=["Knack"])


@pytest.mark.parametrize(
    ("rule", "more", "saying"),
    [
        ({"stat": "damage", "add": 1}, {"cost": {"luck": 1}}, "cannot cost luck"),
        ({"stat": "toDodge", "add": 1}, {"chosen": True}, "changes toDodge"),
        ({"at": "hit", "stat": "damage", "add": 1, "roll": 1}, {}, "roll no dice"),
        ({"stat": "toHti", "add": 1}, {}, "toHit"),
    ],
)
def test_what_could_never_count_is_refused_when_written(rule, more, saying):
    with refused("INVALID_INPUT", saying):
        nukaloha(knack(joe, rule, **more), ghoul)


def test_hitting_a_foe_who_is_already_down_is_no_kill():
    reaper = but(knack(joe, {"at": "kill", "stat": "hp", "add": 20}), hp=100)
    fight = in_round_two(reaper, but(ghoul, hp=1), ghoul | {"name": "Other"})
    fight.attack("Joe", "Ghoul", non_lethal=True, dice=HIT_FOR_62)
    assert (fight["Ghoul"].status, fight["Joe"].hp) == ("down", 120)
    fight.pass_(actor="Other")
    fight.attack("Joe", "Ghoul", dice=HIT_FOR_62)
    assert (fight["Ghoul"].status, fight["Joe"].hp) == ("dead", 120)


def test_triggers_go_off_at_their_moments():
    rules = [
        {"at": "turnStart", "stat": "hp", "add": 1},
        {"at": "hit", "stat": "foeEffect", "add": 1, "modifiers": [modifier("toDodge", -5)]},
        {"at": "critical", "stat": "damage", "add": 3},
        {"at": "kill", "stat": "hp", "add": 20},
    ]
    fight = nukaloha(but(knack(joe, *rules), hp=100), ghoul)
    fight.attack("Joe", "Ghoul", dice=CRITICAL_FOR_110)
    assert (fight["Joe"].hp, fight["Ghoul"].hp, fight["Ghoul"].effects[0].name) == (101, 87, "Knack")
    fight.pass_(actor="Ghoul")
    fight.attack("Joe", "Ghoul", dice=CRITICAL_FOR_110)
    assert fight["Joe"].hp == 122


def test_whoever_falls_as_their_first_post_begins_makes_no_attack():
    fight = nukaloha(knack(joe, {"at": "turnStart", "stat": "selfDamage", "add": 150}), ghoul)
    fight.attack("Joe", "Ghoul")
    assert fight.event("fightEnded").winner == "ferals"


def test_the_odds_equal_an_enumeration_with_perks():
    mine = [
        {"stat": "damage", "percent": 15},
        {"stat": "critDamage", "percent": 25},
        {"stat": "lck", "add": 1},
        {"stat": "critThreshold", "set": 10},
    ]
    theirs = [{"stat": "damageTaken", "percent": -30, "when": "critical"}, {"stat": "agl", "add": 13}]
    fight = in_round_two(knack(joe, *mine, chosen=True), but(knack(ghoul, *theirs), hp=70))
    command = attack_in(fight, "Joe", "Ghoul", use=["Knack"])

    def judge(events):
        return next((event.hit, event.critical) for event in events if event.type == "attacked")

    def alike(place, sides):
        """Joe's sum is 80 behind, so the Ghoul's faces fall into a critical, a hit, a tie and a miss."""
        if place == 0:
            return [[face] for face in range(1, 101)]
        if place == 1:
            tie = max(0, next(firsts) - 80)
            groups = [range(1, tie - 9), range(max(1, tie - 9), tie), [tie], range(tie + 1, 101)]
            return [faces for group in groups if (faces := [face for face in group if face > 0])]
        return None

    firsts = iter(range(1, 101))
    assert worked_out(fight, command) == enumerated(fight, command, judge, alike)
