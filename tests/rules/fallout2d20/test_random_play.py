"""Seeded fights of random commands, legal and illegal."""

import random
from functools import cache
from importlib.resources import files

import pytest
import yaml

from rollkeeper.refusal import Refusal
from rollkeeper.rules.fallout2d20.anatomy import LOCATIONS
from rollkeeper.rules.fallout2d20.pauses import Resume
from rollkeeper.rules.fallout2d20.ruleset import FALLOUT_2D20
from rollkeeper.rules.fallout2d20.sheet import ItemKind
from rollkeeper.rules.fallout2d20.weapons import DamageEffects, DamageType, Qualities
from rollkeeper.rules.registry import read_setup
from rollkeeper.table import choices
from rollkeeper.table.catalogue import catalogue
from rollkeeper.table.dry_run import DryRun
from rollkeeper.table.game import Phase, Status
from rollkeeper.table.sight import Sight
from rollkeeper.table.turns import EndTurn
from tests.support.fallout2d20 import (
    BAT,
    PISTOL,
    ada,
    assert_told_and_stored,
    brute,
    doc,
    hound,
    modifier,
    thug,
)
from tests.support.fight import but
from tests.support.random_play import random_command

SEEDS = range(12)
STEPS = 300
KNOWN = catalogue(FALLOUT_2D20)


class CountedDice:
    def __init__(self, chance):
        self.chance, self.faces = chance, []

    def roll(self, sides):
        self.faces.append(self.chance.randint(1, sides))
        return self.faces[-1]


def some(chance, odds, **fields):
    return {key: value for key, value in fields.items() if chance.random() < odds}


def random_combatant(chance, combatant):
    weapons = [
        weapon
        | {
            "effects": some(chance, 0.3, **dict.fromkeys(DamageEffects.model_fields, True) | {"piercing": 1}),
            "qualities": some(chance, 0.2, **dict.fromkeys(Qualities.model_fields, True)),
            "types": chance.sample(list(DamageType), chance.randint(1, 2)),
        }
        for weapon in (PISTOL | {"ammo": 60, "damage": 4}, BAT)
    ]
    items = [{"kind": kind, "count": 2} for kind in chance.sample(list(ItemKind), 2)]
    traits = (
        some(
            chance,
            0.3,
            origin=chance.choice(["ghoul", "robot", "superMutant"]),
            anatomy=chance.choice(list(LOCATIONS)),
            size=chance.choice(["big", "little"]),
            rank="major",
            linger=True,
        )
        | some(chance, 0.2, zone=1)
        | some(chance, 0.5, cover=2)
    )
    if "body" not in combatant["sheet"]:
        traits |= {"agi": 8, "skills": {"smallGuns": 5, "meleeWeapons": 6, "medicine": 4, "survival": 4}}
    items.append({"kind": "stimpak", "count": 3, "modifiers": [modifier("defense", -1)], "turns": 1})
    return but(
        combatant, weapons=weapons, items=items, dr=[dict.fromkeys(DamageType, 1)], max_hp=15, **traits
    )


def sensible_step(fighter, chance):
    """Without these, most commands would be refused for want of an action, and the rarer rules never met."""
    actor = {"actor": fighter.name}
    if fighter.turn.majors or fighter.stunned:
        return {"endTurn": actor}
    if fighter.conditions.persistent:
        return {"stopPersistent": actor | {"buyDice": 2, "payGm": not fighter.npc}}
    if fighter.turn.minors:
        return None
    if open_wounds := [injury.location for injury in fighter.sheet.injuries if not injury.treated]:
        return {"useItem": actor | {"item": "stimpak", "treat": [chance.choice(open_wounds)]}}
    return {"aim": actor}


def own_command(game, chance):
    """One of this system's commands, mostly from whoever is awaited, with random options."""
    anyone, other = chance.choice(game.combatants), chance.choice(game.combatants)
    actor = FALLOUT_2D20.awaited(game)[0] if game.fighting and chance.random() < 0.85 else anyone.name
    if not game.paused and chance.random() < 0.6 and (step := sensible_step(game[actor], chance)):
        return step
    location = chance.choice([i.location for i in other.sheet.injuries] or LOCATIONS[other.sheet.anatomy])
    effort = some(chance, 0.12, buyDice=chance.randint(1, 3), payGm=True, stackedDeck=True, missFortune=1)
    extras = some(chance, 0.15, extraAmmo=chance.randint(0, 3), extraDamage=chance.randint(0, 3))
    if game.paused and chance.random() < 0.8:
        which = [chance.randint(1, 3) for _ in range(chance.choice([1, 1, 2]))]
        return chance.choice(
            [{"reroll": {"actor": actor, "which": which}}, {"resume": {"actor": actor} | extras}]
        )
    at, override = {"actor": actor, "target": other.name}, {"target": other.name, "reason": "Because."}
    tricks = some(
        chance, 0.06, location=location, sneak=True, parry=True, throw=True, burstTargets=[anyone.name]
    )
    weapon = {"weapon": chance.choice(["Pistol", "Pistol", "Bat", "Unarmed"]), "pause": chance.random() < 0.4}
    care = some(chance, 0.4, item="stimpak", wake=True, extraHealing=2)
    opponent = some(chance, 0.5, opponent={"name": other.name, "skill": "sneak"} | effort, free=True)
    harm = some(chance, 0.6, type=chance.choice(list(DamageType)), location=location)
    conditions = some(
        chance, 0.4, stunned=True, majorActions=0, aimed=True, inReachOf=[actor], stopPersistent=True
    )
    return chance.choice(
        [
            *[{"attack": at | weapon | effort | extras | tricks}] * 30,
            *[{"endTurn": {"actor": actor}}] * 4,
            {"firstAid": at | {"goal": chance.choice(["heal", "treat", "stabilise"])} | care | effort},
            {"useItem": at | {"item": "stimpak", "treat": [location]}},
            {"test": {"actor": actor, "skill": "repair"} | opponent | effort},
            {"defend": {"actor": actor, "extraDefense": True} | effort},
            {"move": {"actor": actor, "to": 0} | some(chance, 0.3, cover=2, prone=True)},
            {"sleep": {"actor": actor, "extraInjuries": 2} | effort},
            {"standingOrders": {"actor": anyone.name, "parry": True, "luckWhenDying": True}},
            {"takeComplication": {}},
            {"draw": {"actor": actor, "weapon": "Bat"}},
            {"interact": {"actor": actor, "label": "Kicks a can"}},
            {"ready": {"actor": actor, "trigger": "Anything"}},
            {"stopPersistent": at | effort},
            {"damage": override | {"amount": chance.randint(1, 9)} | harm},
            {"setAp": {"party": 6, "gm": 6, "reason": "Because."}},
            {"setAmmo": override | {"weapon": "Pistol", "ammo": chance.choice([0, 1, 50])}},
            {"addInjury": override | {"location": location, "treated": True}},
            {"removeInjury": override | {"location": location}},
            {"setConditions": override | conditions},
            {
                "correct": {
                    "name": other.name,
                    "reason": "Because.",
                    "sheet": {"anatomy": "handy", "weapons": [BAT]},
                }
            },
        ]
    )


def check(encounter, events):
    game = encounter.game
    assert 0 <= game.ap.party <= 6
    assert min(game.ap.gm, game.complications) >= 0
    for fighter in game.combatants:
        assert 0 <= fighter.hp <= fighter.max_hp
        assert 0 <= fighter.luck_points <= (fighter.sheet.lck or 0)
        assert all((weapon.ammo or 0) >= 0 for weapon in fighter.sheet.weapons)
        assert fighter.hp > 0 or not fighter.active
        assert fighter.hp == 0 or fighter.status not in (Status.DYING, Status.DEAD)
        assert max(fighter.turn.minors, fighter.turn.majors) <= 2
    assert_told_and_stored(encounter, events)
    assert type(game).model_validate_json(game.model_dump_json()) == game
    Sight(encounter, gm=False).state()
    if game.phase is Phase.FIGHTING:
        (awaited,) = encounter.ruleset.awaited(game)
        way_on = Resume if game.paused else EndTurn
        choices.check(encounter, way_on(actor=awaited), None)
    else:
        assert game.paused is None


@cache
def play(seed):
    """The setup, every accepted step with its dice and events, and the encounter that they leave."""
    chance = random.Random(seed)
    cast = [random_combatant(chance, combatant) for combatant in (ada, doc, brute, thug, hound)]
    setup = read_setup({"ruleset": "fallout2d20", "combatants": cast, "options": {"startingAp": 3}})
    run, steps = DryRun(setup), []
    for _ in range(STEPS):
        before, dice, luck = run.encounter, CountedDice(chance), chance.random()
        if not before.game.fighting and luck < 0.4:
            newcomer = chance.choice(cast) | {"name": f"Latecomer {before.table.seq}"}
            command = KNOWN.read_command({"join": newcomer} if before.game.is_decided() else {"start": {}})
        elif luck < 0.8:
            command = KNOWN.read_command(own_command(before.game, chance))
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
    assert len(set(FALLOUT_2D20.events) - seen) <= 4


@pytest.mark.parametrize("seed", range(5))
def test_the_demo_fight_is_soon_won_by_attacking_whenever_that_is_allowed(seed):
    demo = yaml.safe_load((files("rollkeeper.rules.fallout2d20") / "demo.yaml").read_text())
    run, dice = DryRun(read_setup(demo)), CountedDice(random.Random(seed))
    run.play(KNOWN.read_command({"start": {}}), dice)
    while run.encounter.game.fighting and run.encounter.game.round < 20:
        legal = {c.key: c for c in choices.allowed(run.encounter, run.encounter.game.turn, None)}
        run.play(legal.get("attack") or legal["endTurn"], dice)
    assert run.encounter.game.phase is Phase.ENDED
