"""Seeded fights of random commands, legal and illegal."""

import random
from functools import cache
from importlib.resources import files

import pytest
import yaml

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.commands.turns import EndTurn
from rollkeeper.rules.engine import choices
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.files.dry_run import DryRun
from rollkeeper.rules.registry import read_setup
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.rules.state.game import Phase, Status
from rollkeeper.systems.fallout2d20.rules.care.repairs import PieceMended
from rollkeeper.systems.fallout2d20.rules.combat.pauses import Resume
from tests.support.fallout2d20 import (
    ada,
    assert_told_and_stored,
    brute,
    doc,
    hound,
    thug,
)
from tests.support.fallout2d20_play import own_command, random_combatant
from tests.support.perks import RULESET, using_perks, with_random_perks
from tests.support.random_play import allowed, between_fights, random_command

# Those from 12 on play with perks.
SEEDS = range(18)
STEPS = 300
KNOWN = catalogue(RULESET)


class CountedDice:
    def __init__(self, chance):
        self.chance, self.faces = chance, []

    def roll(self, sides):
        self.faces.append(self.chance.randint(1, sides))
        return self.faces[-1]


def check(encounter, events):
    game = encounter.game
    perks = any(fighter.sheet.perks for fighter in game.combatants)
    assert 0 <= game.ap.party <= (10_006 if perks else 6)
    assert min(game.ap.gm, game.complications) >= 0
    for fighter in game.combatants:
        assert 0 <= fighter.hp <= fighter.max_hp
        assert 0 <= fighter.luck_points <= (fighter.most_luck if perks else fighter.sheet.lck or 0)
        assert all((weapon.ammo or 0) >= 0 for weapon in fighter.sheet.weapons)
        assert fighter.hp > 0 or not fighter.active
        assert fighter.hp == 0 or fighter.status not in (Status.DYING, Status.DEAD)
        assert max(fighter.turn.minors, fighter.turn.majors) <= 2
    assert_told_and_stored(encounter, events)
    assert type(game).model_validate_json(game.model_dump_json()) == game
    Sight(encounter, gm=False).state()
    if game.phase is Phase.FIGHTING:
        (awaited,) = encounter.ruleset.awaited(game)
        way_on = Resume if game.paused or game[awaited].open_test else EndTurn
        choices.check(encounter, way_on(actor=awaited), None)
    else:
        assert game.paused is None


@cache
def play(seed):
    """The setup, every accepted step with its dice and events, and the encounter that they leave."""
    chance = random.Random(seed)
    cast = [random_combatant(chance, combatant) for combatant in (ada, doc, brute, thug, hound)]
    if perks := seed >= 12:
        cast = [with_random_perks(chance, combatant) for combatant in cast]
    setup = read_setup({"ruleset": "fallout2d20", "combatants": cast, "options": {"startingAp": 3}})
    run, steps = DryRun(setup), []
    for _ in range(STEPS):
        before, dice, luck = run.encounter, CountedDice(chance), chance.random()
        if not before.game.fighting and luck < 0.4:
            newcomer = chance.choice(cast) | {"name": f"Latecomer {before.register.seq}"}
            command = KNOWN.read_command({"join": newcomer} if before.game.is_decided() else {"start": {}})
        elif luck < (0.05 if before.game.fighting else 0.55):
            command = KNOWN.read_command(
                between_fights(before, chance, chance.choice(before.game.combatants))
            )
        elif luck < 0.8:
            sent = own_command(before.game, chance)
            command = KNOWN.read_command(using_perks(chance, before.game, sent) if perks else sent)
        else:
            command = random_command(before, chance, cast)
        try:
            events = run.play(command, dice)
        except Refusal:
            assert (dice.faces, run.encounter) == ([], before)
            continue
        check(run.encounter, events)
        steps.append((command.as_sent(), dice.faces, events))
    return setup, steps, run.encounter


@pytest.mark.parametrize("seed", SEEDS)
def test_random_play_keeps_every_bound_and_replays_exactly(seed):
    setup, steps, encounter = play(seed)
    again = DryRun(setup)
    for sent, faces, events in steps:
        assert again.step(KNOWN.read_command(sent), faces) == events
    assert again.encounter == encounter


def test_random_play_reaches_nearly_every_kind_of_event():
    seen = {type(event) for seed in SEEDS for _, _, events in play(seed)[1] for event in events}
    # Nobody in this cast has both power armor and a repair kit.
    assert len(set(RULESET.events) - seen - {PieceMended}) <= 4


@pytest.mark.parametrize("seed", range(5))
def test_the_demo_fight_is_soon_won_by_attacking_whenever_that_is_allowed(seed):
    demo = yaml.safe_load((files("rollkeeper.systems.fallout2d20") / "demo.yaml").read_text())
    run, dice = DryRun(read_setup(demo)), CountedDice(random.Random(seed))
    run.play(KNOWN.read_command({"start": {}}), dice)
    while run.encounter.game.fighting and run.encounter.game.round < 20:
        legal = {c.key: c for c in allowed(run.encounter, run.encounter.game.turn, None)}
        run.play(legal.get("attack") or legal["endTurn"], dice)
    assert run.encounter.game.phase is Phase.ENDED
