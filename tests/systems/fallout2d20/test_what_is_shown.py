import json

import pytest

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.dice.source import ScriptedDice
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.decide import decide
from rollkeeper.rules.secrecy.sight import Sight, summarise
from rollkeeper.views.display import sections_of
from rollkeeper.views.words.events import sentences
from tests.support.fallout2d20 import (
    BAT,
    HIT,
    RIGHT_ARM,
    SIX,
    THREE,
    TORSO,
    ada,
    armed,
    brute,
    injured,
    shoot,
    started,
)
from tests.support.fight import but

HIDDEN = but(brute, cover=1, dr=[{"physical": 1}]) | {"hiddenSheet": True}


def outcome(fight, key, dice=(), **fields):
    encounter = fight.run.encounter
    command = catalogue(encounter.ruleset).read_command({key: fields})
    return decide(encounter, command, encounter.register.seat("GM"), ScriptedDice(dice), 0)


def test_an_attack_reads_as_it_would_be_told_at_the_table():
    fight = started(armed(effects={"piercing": 1}), but(brute, cover=1, dr=[{"physical": 1}]))
    shoot(fight, 2, 20, RIGHT_ARM, 2, 2, 5, 2, 2, extra_ammo=1)
    assert [sentence.text for sentence in sentences(fight.events)] == [
        "Ada attacks Brute with Pistol: 2 successes against difficulty 1, a hit. "
        "d20s: 2, 20 against AGI 8 + small guns 3 = 11, tagged at 3. Difficulty: defense 1 = 1.",
        "Ada suffers 1 complication.",
        "The party gains 1 AP for spare successes, and has 1.",
        "Ada rolls 7 damage, with 1 Effect. Combat dice: weapon 3 + extra ammo 1 = 4, showing 2, 2, 5, 2.",
        "The hit falls on Brute's right arm: 7 physical less DR 2 is 5, a critical hit. "
        "Location: d20 13. Cover dice: 2. DR: base 1 + cover 2 - piercing 1 = 2.",
        "Brute takes 5 damage and has 25 HP.",
        "Brute's right arm is injured by the critical hit.",
        "Brute drops Bat.",
    ]


def test_an_ordinary_attack_is_under_two_kilobytes():
    events = shoot(started(ada, but(brute, dr=[{"physical": 1}])), 2, 15, TORSO, SIX)
    assert len(json.dumps([event.as_json() for event in events], separators=(",", ":"))) < 2048


def test_each_die_is_the_luck_of_whoever_it_serves():
    fight = started(ada, injured(but(brute, cover=1), "torso", treated=True))
    draws = outcome(
        fight, "attack", [*HIT, TORSO, *THREE, 3, 3], actor="Ada", target="Brute", weapon="Pistol"
    ).draws
    assert [draw.by for draw in draws] == ["Ada"] * 6 + ["Brute"] * 2


def test_against_a_hidden_sheet_players_learn_the_hit_and_the_damage_but_no_defense_or_dr():
    attack = outcome(
        started(ada, HIDDEN),
        "attack",
        [*HIT, RIGHT_ARM, *SIX, 3],
        actor="Ada",
        target="Brute",
        weapon="Pistol",
    )
    shown = summarise(attack).events
    glimpses = {event.stands_for: (event.landed, event.dealt) for event in shown if event.type == "glimpsed"}
    assert (glimpses["attackTested"], glimpses["struck"], glimpses["injured"]) == (
        (True, None),
        (None, 5),
        (None, None),
    )
    text = json.dumps([event.as_json() for event in shown])
    assert [word for word in ("difficulty", '"dr"', "Bat", '"hp"') if word in text] == []


def test_a_hidden_attackers_persistent_damage_stays_veiled_on_later_turns():
    torch = armed(but(HIDDEN, initiative=20), BAT, effects={"persistent": True})
    fight = started(ada, torch)
    fight.attack("Brute", "Ada", dice=[*HIT, TORSO, 5, 3, 3])
    fight.end_turn(actor="Brute")
    shown = summarise(outcome(fight, "endTurn", THREE, actor="Ada")).events
    assert {"combatDiceRolled", "struck"}.isdisjoint(event.type for event in shown)


def test_players_see_where_a_hidden_sheet_stands_and_their_own_paused_dice():
    fight = started(ada, HIDDEN)
    shoot(fight, HIT, pause=True)
    state = Sight(fight.run.encounter, gm=False).state()
    foe = state.combatants[1]
    assert (foe.zone, foe.cover, foe.prone, state.paused_attack.faces) == (0, 1, False, (5, 15))
    assert (foe.sheet, foe.defense, foe.injuries, foe.weapons, foe.luck_points) == (None,) * 5


def test_a_refusal_that_would_tell_of_a_hidden_sheet_is_withheld():
    fight = started(ada, but(HIDDEN, anatomy="handy"))
    with pytest.raises(Refusal) as caught:
        shoot(fight, location="head")
    assert Sight(fight.run.encounter, gm=False).refusal(caught.value).code == "HIDDEN"


def test_the_sheets_dr_is_what_a_hit_meets():
    perks = [{"name": "Toughness", "rank": 2}, "Refractor"]
    fight = started(ada, but(brute, dr=[{"physical": 1, "locations": ["torso"]}], perks=perks))
    fight.add_effect(target="Brute", name="Numb", rules=[{"stat": "dr", "add": 1, "when": "physical"}])
    view = Sight(fight.run.encounter, gm=True).combatant(fight["Brute"])
    rows = {row.label: row for s in sections_of(view) if s.label == "Damage resistance" for row in s.rows}
    assert (rows["Head"].value, rows["Torso"].value) == ("3 physical, 1 energy", "4 physical, 1 energy")
    assert rows["Torso"].help == "With Toughness +2 physical, Numb +1 physical, Refractor +1 energy"
    shoot(fight, HIT, TORSO, SIX)
    assert fight["Brute"].hp == 30 - (6 - 4)


def test_the_log_calls_an_item_what_players_do_and_leaves_their_own_names_alone():
    fight = started(but(ada, items=[{"kind": "misc", "name": "pipBoy"}]), brute)
    fight.grant(target="Ada", item="radAway", count=2)
    assert fight.text == "The GM gives RadAway ×2 to Ada."
    fight.take(target="Ada", item="pipBoy")
    assert fight.text == "The GM takes pipBoy from Ada."


@pytest.mark.parametrize(
    ("key", "fields"),
    [("attack", {"weapon": "Bat"}), ("give", {"item": "Bat"}), ("firstAid", {"goal": "heal"})],
)
def test_a_refusal_says_who_is_too_far_off_though_their_sheet_is_hidden(key, fields):
    fight = started(ada, but(HIDDEN, zone=2))
    with pytest.raises(Refusal) as caught:
        outcome(fight, key, actor="Ada", target="Brute", **fields)
    assert (
        Sight(fight.run.encounter, gm=False)
        .refusal(caught.value)
        .message.startswith("Brute is in zone 2, and")
    )
