"""The vocabulary that every system shares: how rules add up, and what is refused when it is written."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from rollkeeper import verify
from rollkeeper.ledger import replay
from rollkeeper.rules.files.dry_run import DryRun
from rollkeeper.rules.files.steps import play_step
from rollkeeper.rules.perks.situation import situation
from rollkeeper.rules.registry import find_ruleset, read_setup
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.views.words.events import sentences
from tests.support.casts import cast_of, each_system
from tests.support.fallout2d20 import ada, brute, fallout
from tests.support.fight import Fight, but, refused
from tests.support.host import Host
from tests.support.random_play import allowed

DOCS = Path(__file__).parents[2] / "docs"


def knack(*rules, **more):
    return {"name": "Knack", "rules": rules, **more}


def dice(base, *rules, rank=1):
    fight = fallout(but(ada, perks=[knack(*({"stat": "damageDice"} | rule for rule in rules), rank=rank)]))
    return situation(fight.game, fight["Ada"]).total("damageDice", base)


@pytest.mark.parametrize(
    ("rules", "total"),
    [
        ([{"add": 2, "per": "rank"}], 16),
        ([{"add": -1, "per": "int", "every": 2}], 7),
        ([{"percent": 25}, {"add": 5}, {"percent": 10}], 19),
        ([{"set": 4}, {"add": 5}], 4),
        ([{"floor": 12}, {"cap": 11}], 11),
        ([{"floor": 3}, {"cap": 30}], 10),
        ([{"add": 10_000, "per": ["maxHp", "maxHp"]}], 10_010),
        ([{"add": 1, "per": "fireRate"}], 10),
        ([{"add": 1, "provided": [{"number": "foe.level", "atLeast": 0}]}], 10),
        ([{"add": 1, "when": "self.player", "unless": "scene.dark"}], 11),
    ],
)
def test_amounts_come_before_percentages_and_those_before_bounds(rules, total):
    assert dice(10, *rules, rank=3) == total


@pytest.mark.parametrize(
    ("rule", "place", "saying"),
    [
        ({"stat": "damageDise", "add": 1}, ".stat", 'Did you mean "damageDice"?'),
        ({"stat": "dr", "add": 1, "when": "rangd"}, ".when", 'Did you mean "ranged"?'),
        ({"stat": "dr", "add": 1, "unless": "mutated"}, ".unless", "as in foe.mutated"),
        ({"stat": "dr", "add": 1, "whenAny": "fo.rat"}, ".whenAny", 'Did you mean "foe"?'),
        ({"stat": "dr", "add": 1, "per": "rnak"}, ".per", 'Did you mean "rank"?'),
        ({"stat": "dr", "add": 1, "provided": [{"number": "hp"}]}, ".provided[0]", "needs atLeast"),
        ({"stat": "dr", "ad": 1}, ".ad", 'Did you mean "add"?'),
        ({"stat": "dr", "add": 1, "set": 1}, "", "exactly one of"),
        ({"stat": "dr", "add": 1, "every": 2}, "", "needs `per`"),
        ({"stat": "dr", "add": 1, "roll": 2}, "", "need a moment"),
        ({"at": "kil", "stat": "ap", "add": 1}, ".at", 'Did you mean "kill"?'),
        ({"at": "turnStart", "stat": "injury", "add": 1}, ".stat", "cannot be"),
        ({"at": "hit", "stat": "injury", "add": 4}, "", "from 1 to 3"),
        ({"at": "hit", "stat": "effect", "add": 1}, "", "modifiers"),
        ({"stat": "maxHp", "add": 1, "per": "maxHp"}, "", "can depend only on"),
    ],
)
def test_a_bad_rule_is_refused_with_its_place_and_the_nearest_word(rule, place, saying):
    with refused("INVALID_INPUT", f"combatants[0].sheet.perks[0].rules[0]{place} "):
        fallout(but(ada, perks=[knack(rule)]))
    with refused("INVALID_INPUT", saying):
        fallout(but(ada, perks=[knack(rule)]))


def test_rules_that_could_run_away_are_refused():
    gain = {"at": "turnStart", "stat": "ap", "add": 1}
    with refused("INVALID_INPUT", "10 rules at turnStart"):
        fallout(but(ada, perks=[knack(*[gain] * 11)]))
    with refused("INVALID_INPUT", "the limit is 200"):
        fallout(but(ada, perks=[knack(*[{"stat": "dr", "add": 1}] * 20, name=f"K{n}") for n in range(11)]))
    fight = fallout(but(ada, perks=[knack({"stat": "damageDice", "add": 500})]), brute)
    fight.start()
    with refused("LIMIT_EXCEEDED", "200 combat dice"):
        fight.attack("Ada", "Brute")


def test_a_house_rule_cannot_change_what_a_sheet_settles_alone():
    with refused("INVALID_INPUT", "only a perk on a sheet"):
        fallout(ada, house_rules=["Life Giver"])
    with refused("INVALID_INPUT", "only a perk on a sheet"):
        fallout(ada).add_house_rule(rule="Life Giver")


@pytest.mark.parametrize("name", ["nerd rage", "NERD-RAGE!", "Nerd Rage / Fury"])
def test_a_name_matches_in_any_letter_case_and_with_any_punctuation(name):
    (perk,) = fallout(but(ada, perks=[name]))["Ada"].sheet.perks
    assert (perk.name, len(perk.rules), perk.left_to_gm) == (name, 2, None)


def test_an_unknown_perk_is_kept_and_marked_as_the_gms_with_the_nearest_name():
    (perk,) = fallout(but(ada, perks=["Gunslnger 2"]))["Ada"].sheet.perks
    assert (perk.rank, perk.rules) == (2, ())
    assert perk.left_to_gm.endswith('Did you mean "Gunslinger"?')


def test_one_house_rule_is_added_and_ended_without_the_others():
    fight = fallout(ada, house_rules=["Darkness 2"])
    fight.add_house_rule(rule=knack({"stat": "defense", "add": 1}))
    assert fight.state.combatants[0].defense == 2
    assert "Knack" in fight.text
    fight.end_house_rule(name="knack")
    assert [(rule.name, rule.rank) for rule in fight.game.options.house_rules] == [("Darkness", 2)]
    fight.undo()
    assert len(fight.game.options.house_rules) == 2


def test_editing_the_catalogue_changes_no_replay(monkeypatch):
    host = Host(but(ada, perks=["Gunslinger 2", "Not Yet Written"]), brute, ruleset="fallout2d20")
    host.send("start")
    host.send("attack Ada Brute Pistol buyDice=3 payGm")
    assert b"Gunslinger" in json.dumps(host.entries[-1]).encode()
    other = {"name": "Other", "rules": [{"stat": "damageDice", "add": 9}]}
    edited = replace(
        find_ruleset("fallout2d20"),
        perk_catalogue=lambda: {"perks": {"gunslinger": other, "notyetwritten": other}},
    )
    monkeypatch.setattr(replay, "all_rulesets", lambda: (edited,))
    assert verify(host.export()).verdict == "verified"


@each_system
@pytest.mark.parametrize("more", [{"perks": ["Toughness"]}, {"keywords": ["rat"]}], ids=["perks", "keywords"])
def test_version_1_refuses_what_perks_add(system, more):
    someone = cast_of(system)[0]
    with refused("INVALID_INPUT", f"is newer than {system}/1"):
        Fight(f"{system}/1", but(someone, **more))
    with refused("UNKNOWN_COMMAND", f"is newer than {system}/1"):
        Fight(f"{system}/1", someone).add_house_rule(rule="Darkness")


def test_version_1_looks_no_name_up():
    weapon = {"name": "Gun", "skill": "smallGuns", "damage": 1, "qualities": {"recoil": 7}}
    sheet = Fight("fallout2d20/1", but(ada, items=[{"kind": "chem", "name": "Psycho"}], weapons=[weapon]))[
        "Ada"
    ].sheet
    assert (sheet.items[0].rules, sheet.weapons[0].perks, sheet.weapons[0].notes) == ((), (), ("recoil 7",))


def test_the_manuals_table_plays_as_it_says():
    page = (DOCS / "game-masters/perks.md").read_text()
    file, told = (re.search(rf"(?s)```{kind}\n(.*?)```", page)[1] for kind in ("yaml", "text"))
    file = yaml.safe_load(file)
    steps = file.pop("steps")
    run = DryRun(read_setup(file))
    said = [sentence.text for step in steps for sentence in sentences(play_step(run, step))]
    assert [line for line in told.splitlines() if line not in said] == []


def test_the_manual_lists_every_word_of_fallouts():
    known, page = find_ruleset("fallout2d20").vocabulary, (DOCS / "systems/fallout2d20-perks.md").read_text()
    words = (*known.stats, *known.moments, *known.most, *known.action_numbers)
    assert [word for word in words if f"`{word}`" not in page] == []


@pytest.mark.parametrize(
    "rule",
    [
        {"stat": "dr", "add": 3},
        {"stat": "majorActionCost", "add": -1},
        {"at": "turnStart", "stat": "hp", "add": 1},
    ],
)
def test_a_limit_on_a_rule_that_no_command_could_choose_is_refused(rule):
    with refused("INVALID_INPUT", "so it cannot have a cost or a limit"):
        fallout(but(ada, perks=[knack(rule, timesAFight=1)]))


@each_system
def test_an_effect_from_a_hidden_sheet_does_not_name_its_perk(system):
    hero, foe = cast_of(system)[0], cast_of(system)[-1]
    slowed = {"stat": find_ruleset(system).stats[0], "value": -1, "source": "Zork venom"}
    sure = {"nukaloha": ("toHit", 999), "d100": ("attack", 999), "fallout2d20": ("difficulty", -9)}[system]
    rules = (
        {"at": "hit", "stat": "foeEffect", "add": 9, "modifiers": [slowed]},
        {"stat": sure[0], "add": sure[1]},
    )
    boss = but(foe, perks=[knack(*rules, name="Zork")]) | {"npc": True, "hiddenSheet": True}
    host = Host(but(hero, max_hp=9_999), boss, ruleset=system)
    host.send("start")
    for _ in range(12):
        awaited = host.encounter.ruleset.awaited(host.encounter.game)[0]
        attacks = [c for c in allowed(host.encounter, awaited, None) if c.key == "attack"]
        host.send(attacks[0] if attacks and awaited == boss["name"] else {"endTurn": {"actor": awaited}})
    (effect,) = host.encounter.game[hero["name"]].effects
    assert effect.name == f"Hidden effect ({slowed['stat']} -1)"
    assert "Zork" not in f"{host.lines(gm=False)} {Sight(host.encounter, gm=False).state()}"
    assert verify(host.export()).verdict == "verified"


@pytest.mark.parametrize(("had", "typed"), [("Nerd Rage!", "nerd rage"), ("Action Boy", "Action Boy / Girl")])
def test_two_spellings_of_a_perk_are_one_perk(had, typed):
    with refused("INVALID_INPUT", "twice"):
        fallout(but(ada, perks=[had, typed]))
    fight = fallout(but(ada, perks=[had, "Medic"]), house_rules=[had])
    fight.correct(name="Ada", learn=[f"{typed} 2"], reason="A level")
    fight.add_house_rule(rule=f"{typed} 2")
    assert [(perk.name, perk.rank) for perk in fight["Ada"].sheet.perks] == [(typed, 2), ("Medic", 1)]
    assert [rule.rank for rule in fight.game.options.house_rules] == [2]
    fight.end_house_rule(name=had)
    assert fight.game.options.house_rules == ()


def test_a_weapons_perk_is_the_quality_of_that_name_and_not_the_ability():
    scoped = ada["sheet"]["weapons"][0] | {"perks": ["Night Vision"]}
    sheet = fallout(but(ada, perks=["Night Vision"], weapons=[scoped]))["Ada"].sheet
    assert (sheet.perks[0].rules[0].when, sheet.weapons[0].perks[0].rules[0].when) == ((), ("aimed",))


def test_a_house_rule_is_told_in_its_own_words_when_it_begins_and_only_named_when_it_ends():
    fight = fallout(ada)
    fight.add_house_rule(rule="Darkness")
    assert "rules (stat darkness, add 1, per rank, when sight)" in fight.text
    fight.end_house_rule(name="Darkness")
    assert fight.text.endswith("loses Darkness (rank 1).")


@pytest.mark.parametrize("when", ["foe.mutated, foe.mammal", "foe.mutated and foe.mammal", "foe.rat, ranged"])
def test_conditions_that_were_typed_as_one_are_refused(when):
    with refused("INVALID_INPUT", "as a list"):
        dice(10, {"add": 1, "when": when})


@pytest.mark.parametrize("when", ["self.mutated", "self.mammal", "self.mutated mammal"])
def test_each_word_of_a_keyword_counts_as_stat_blocks_write_them(when):
    perk = knack({"stat": "defense", "add": 1, "when": when})
    assert fallout(but(ada, perks=[perk], keywords=["Mutated Mammal"])).state.combatants[0].defense == 2


def test_a_name_for_two_perks_is_taken_for_neither():
    (perk,) = fallout(but(ada, perks=["Black Widow / Lady Killer"]))["Ada"].sheet.perks
    assert (perk.rules, perk.left_to_gm) == ((), "All of it: it names two perks. Keep one of the names.")
