"""Every number that the odds give agrees with playing the attack, whatever the perks and house rules."""

from collections import Counter
from fractions import Fraction
from itertools import takewhile
from math import comb
from random import Random
from typing import NamedTuple

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.decide import decide
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.views.odds.attack import attack_odds
from rollkeeper.views.odds.playout import SeededDice
from tests.support.casts import each_system
from tests.support.enumeration import HARM, attack_in
from tests.support.fallout2d20_play import some
from tests.support.fight import Fight, but
from tests.support.random_tables import random_combatant, random_table

TABLES = 24
PLAYS = 150
# A count that true odds would give less often than this is taken to show them false.
UNLIKELY = 1e-6


class Question(NamedTuple):
    fight: Fight
    attack: object
    # What must be sent before the attack can be.
    lead_up: list


def question(chance, cast, ruleset, options):
    """An attack on its actor's turn, on the turn before it, or before the fight."""
    actor, ally, target = chance.choice([("Ann", "Pal", "Foe"), ("Foe", "Extra", "Ann")])
    cast = [but(each, perks=[]) if each["name"] == ally else each for each in cast]
    fight, dice = Fight(ruleset, *cast, **options), SeededDice(str(chance.random()))
    read = catalogue(fight.run.encounter.ruleset).read_command
    optional = [
        perk.name for perk in (*fight[actor].sheet.perks, *fight.game.options.house_rules) if perk.optional
    ]
    fields = some(chance, 0.7, use=optional)
    if ruleset.startswith("fallout2d20"):
        melee = fight[actor].sheet.weapons[0].skill == "meleeWeapons"
        fields |= some(chance, 0.4, extraDamage=2 * melee) | some(chance, 0.15, buyDice=1, location="torso")
    attack, lead_up = attack_in(fight, actor, target, **fields), []
    # The other systems have a roll for initiative, or no turn order, until the fight begins.
    if ruleset.startswith("fallout2d20") and chance.random() < 0.25:
        return Question(fight, attack, [read({"start": {"initiator": actor}})])
    if ruleset.startswith("nukaloha") and chance.random() < 0.25:
        return Question(fight, attack, [])
    fight.run.play(read({"start": {}}), dice)
    while fight.game.round == 1 and ruleset.startswith("nukaloha"):
        fight.run.play(read({"pass": {"actor": fight.run.encounter.waiting_for[0]}}), dice)
    order = [ally, actor, *(name for name in fight.game.order if name not in (ally, actor))]
    fight.run.play(read({"reorder": {"order": order, "turn": ally, "reason": "To set the scene."}}), dice)
    end_turn = read({"endTurn": {"actor": ally}})
    if chance.random() < 0.5:
        lead_up.append(end_turn)
    else:
        fight.run.play(end_turn, dice)
    return Question(fight, attack, lead_up)


def played(asked, dice):
    """What came of the attack, up to the end of its actor's turn."""
    encounter, target = asked.fight.run.encounter, asked.attack.target
    for command in asked.lead_up:
        encounter = decide(encounter, command, None, dice, now=0).after
    outcome = decide(encounter, asked.attack, None, dice, now=0)
    events, active = outcome.events, encounter.game[target].active
    if split := getattr(outcome.after.game, "split", None):
        answer = {"actor": target, "toArmor": min(split.amount, outcome.after.game[target].durability)}
        answer = catalogue(encounter.ruleset).read_command({"splitDamage": answer})
        events = events + decide(outcome.after, answer, None, dice, now=0).events
    events = list(takewhile(lambda event: event.type != "turnEnded", events))
    rolls = [e for e in events if e.type in ("attacked", "attackTested", "struck") and e.target == target]
    fell = not active or any(e.type == "statusChanged" and e.name == target for e in events)
    return {
        "hit": any(getattr(event, "hit", False) for event in rolls),
        "critical": any(getattr(event, "critical", False) for event in rolls),
        "drop": fell and asked.fight[target].active,
        "damage": sum(event.amount for event in events if event.type in HARM and event.name == target),
    }


def plausible(count, plays, chance):
    ways = [comb(plays, n) * chance**n * (1 - chance) ** (plays - n) for n in range(plays + 1)]
    return min(sum(ways[: count + 1]), sum(ways[count:])) > UNLIKELY


def claims(odds):
    """Each number, with what it is the chance of."""
    for name in ("hit", "critical", "drop"):
        if chance := getattr(odds, name, None):
            yield name, float(Fraction(chance.fraction)), lambda result, name=name: result[name]
    if damage := getattr(odds, "damage", None):
        values = {row.value for row in damage.values}
        yield "other damage", 0, lambda result: result["damage"] not in values
        for row in damage.values:
            least = row.value
            yield f"damage from {least}", row.percent_at_least / 100, lambda r, n=least: r["damage"] >= n


def odds_for(asked, gm=True):
    """All the odds, or as many as are given."""
    try:
        return attack_odds(Sight(asked.fight.run.encounter, gm=gm), asked.attack)
    except Refusal as refusal:
        if hasattr(refusal, "odds"):
            return refusal.odds
        raise


@each_system
def test_every_number_agrees_with_playing_the_attack(system):
    false, answers = [], Counter()
    for seed in range(TABLES):
        chance, ruleset = Random(seed), f"{system}/2" if seed % 4 == 0 else system
        cast, options = random_table(chance, ruleset)
        try:
            asked = question(chance, cast, ruleset, options)
            odds = odds_for(asked)
        except Refusal:
            continue
        answers[hasattr(odds, "drop")] += 1
        if found := list(claims(odds)):
            dice = SeededDice(str(seed))
            results = [played(asked, dice) for _ in range(PLAYS)]
        for what, stated, holds in found:
            if not plausible(count := sum(map(holds, results)), PLAYS, stated):
                false.append(f"table {seed}: {what} {stated:.0%}, and {count} times of {PLAYS} in play")
    assert false == []
    # Giving no number would be an easy way to give no false one.
    assert answers[True] > max(TABLES / 2, 4 * answers[False])


@each_system
def test_a_hidden_sheet_changes_nothing_in_the_odds_that_a_player_gets(system):
    answered = 0
    for seed in range(2 * TABLES):
        chance = Random(seed)
        cast, options = random_table(chance, system)
        hidden, seen = chance.choice(["Extra", "Extra", "Extra", "Foe"]), []
        for twin in range(2):
            other = random_combatant(Random(f"{seed}/{twin}"), Fight(system).run.encounter.ruleset, hidden)
            other = but(other, hp=other["sheet"]["maxHp"], cover=0) if system == "fallout2d20" else other
            everyone = [other | {"hiddenSheet": True} if c["name"] == hidden else c for c in cast]
            fight = Fight(system, *everyone, **options)
            extras = some(Random(seed), 0.5 * (system == "fallout2d20"), extraDamage=2)
            try:
                seen.append(odds_for(Question(fight, attack_in(fight, "Ann", "Foe", **extras), []), gm=False))
                answered += 1
            except Refusal as refusal:
                seen.append(refusal.as_json())
        assert seen[0] == seen[1], seed
    assert answered > TABLES
