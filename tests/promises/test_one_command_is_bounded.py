"""No command does more than a bounded amount of work, and a table that is refused for it can play on."""

import random
from collections import Counter

import pytest

from rollkeeper import verify
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine import workload
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.decide import decide
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.registry import all_rulesets
from rollkeeper.rules.state.game import Phase
from tests.support.fight import refused
from tests.support.host import Host
from tests.support.random_tables import random_combatant

_STATS = dict.fromkeys(("str", "per", "end", "cha", "int", "agi", "lck"), 5) | {"maxHp": 100_000}
_BOMB = {"name": "Bomb", "skill": "explosives", "damage": 1, "qualities": {"blast": True}}
FUMES = [
    {"name": f"Fumes {n}", "rules": [{"at": "turnStart", "stat": "zoneDamage", "add": 2}]} for n in range(10)
]


def crowd(ruleset, size, house_rules):
    first = {"name": "Ann", "side": "us", "sheet": _STATS | {"initiative": 99, "weapons": [_BOMB]}}
    rest = {"name": "Foe", "side": "them", "count": size - 1, "sheet": _STATS}
    return Host(first, rest, ruleset=ruleset, options={"houseRules": house_rules})


@pytest.mark.parametrize("ruleset", ["fallout2d20/2", "fallout2d20/3"])
def test_the_gm_cannot_set_up_a_turn_that_is_too_heavy_and_skips_by_hand_instead(ruleset):
    host = crowd(ruleset, 100, FUMES)
    host.send("start")
    with refused("LIMIT_EXCEEDED", "`skip` them one at a time"):
        host.send('markAway "Foe 1"')
    assert [len(host.send(line)["events"]) < 2_100 for line in ("endTurn Ann", "skip")] == [True, True]
    assert host.encounter.game.turn == "Foe 2"


def test_a_table_that_was_stored_too_heavy_verifies_and_can_be_lightened(monkeypatch):
    with monkeypatch.context() as unbounded:
        unbounded.setattr(workload, "weighted", lambda *_: 0)
        unbounded.setattr("rollkeeper.systems.fallout2d20.rules.workload.weighted", lambda *_: 0)
        host = crowd("fallout2d20/2", 14, FUMES)
        host.send("start")
        for number in range(1, 14):
            host.send(f'markAway "Foe {number}"')
        host.send("endTurn Ann")
    assert verify(host.export()).ok
    with refused("LIMIT_EXCEEDED", "end a house rule"):
        host.send("endTurn Ann")
    host.send("roll 1d6")
    for rule in FUMES[:5]:
        host.send({"endHouseRule": {"name": rule["name"]}})
    host.send("endTurn Ann")
    assert host.encounter.game.round == 3


def test_an_attack_that_could_set_off_too_much_is_refused_and_another_is_not():
    thorns = {"name": "Thorns", "rules": [{"at": "hit", "stat": "damage", "add": 1}] * 10}
    host = crowd("fallout2d20", 150, [thorns])
    host.send("start")
    with refused("LIMIT_EXCEEDED", "fewer combatants"):
        host.send('attack Ann "Foe 1" Bomb')
    assert host.send('attack Ann "Foe 1" Unarmed')["deal"]


def test_a_full_table_can_be_away():
    host = crowd("fallout2d20", 200, [])
    for number in range(1, 200):
        host.send(f'markAway "Foe {number}"')
    host.send("start")
    host.send("endTurn Ann")
    assert (host.encounter.game.round, host.encounter.game.turn) == (2, "Ann")


class Dice:
    """Loaded towards the faces that do most: hits, Effects and complications."""

    def __init__(self, chance):
        self.chance, self.drawn = chance, 0

    def roll(self, sides):
        self.drawn += 1
        return self.chance.choice([1, 1, 1, 20] if sides == 20 else [min(2, sides), sides])


def heavy_perk(chance, ruleset, name):
    known, moment = ruleset.vocabulary, chance.choice(list(ruleset.vocabulary.moments) + ["turnStart"] * 2)

    def rule():
        stat = chance.choice(known.moments[moment])
        boon = {"modifiers": [{"stat": ruleset.stats[0], "value": 1, "source": name}]}
        amount = chance.choice([1, min(50, known.most[stat])])
        return {"at": moment, "stat": stat, "add": amount} | (boon if stat.lower().endswith("effect") else {})

    return {"name": name, "rules": [rule() for _ in range(chance.choice([1, 3, 10]))]}


def heavy_table(chance, ruleset):
    cast = [random_combatant(chance, ruleset, name) for name in ("Ann", "Pal", "Foe")]
    for member in cast:
        sheet = member["sheet"]
        sheet |= {"maxHp": chance.choice([5, 100_000]), "hp": None}
        sheet["weapons"][0].pop("ammo", None)
        if ruleset.has("perks"):
            sheet["perks"] = [heavy_perk(chance, ruleset, "Knack")]
        if ruleset.name == "fallout2d20":
            sheet.pop("powerArmor", None)
            sheet["injuries"] = [
                {"location": "torso", "treated": n > 0} for n in range(chance.choice([0, 30]))
            ]
            sheet["weapons"][0]["effects"] |= {"persistent": chance.random() < 0.5}
            sheet["weapons"][0]["qualities"] |= {"blast": chance.random() < 0.7}
    for member in cast[1:]:
        member["count"] = chance.choice([2, 6, 14])
    house = {"houseRules": [heavy_perk(chance, ruleset, "House")]} if ruleset.has("perks") else {}
    return Host(*cast, ruleset=ruleset.id, options=house).encounter


def heavy_command(chance, encounter):
    game = encounter.game
    if game.phase is not Phase.FIGHTING:
        return {"start": {}}
    actor, target = encounter.waiting_for[0], chance.choice(game.combatants).name
    typed = {"dice": 50, "type": "physical", "location": "torso"} if hasattr(game, "ap") else {"dice": "9d6"}
    return chance.choice(
        [
            *[{"markAway": {"name": target}}] * 4,
            *[{"attack": {"actor": actor, "target": target, "weapon": "Arm"}}] * 3,
            {"usePerk": {"actor": actor, "perk": chance.choice(["Knack", "House"])}},
            {"hazard": typed | {"targets": [c.name for c in game.combatants if c.active][:100]}},
            {"endTurn": {"actor": actor}},
            {"skip": {}},
        ]
    )


@pytest.mark.parametrize("ruleset", all_rulesets(), ids=lambda ruleset: ruleset.id)
def test_no_command_does_more_than_was_counted_for_it_and_a_refused_table_can_still_end(ruleset, monkeypatch):
    """Under a tenth of the real limits, which small tables reach."""
    monkeypatch.setattr(workload, "MOST_STEPS", 1_500)
    monkeypatch.setattr(workload, "MOST_STEPS_SET_UP", 1_200)
    counted, seen = [], Counter()
    expect, expect_turns = Play.expect, Play.expect_turns

    def expecting(play, steps):
        counted.append(steps())
        expect(play, steps)

    def expecting_turns(play, most=1_500):
        if play.unweighed:
            counted.append(len(play.events) + ruleset.workload(play.game))
        expect_turns(play, min(most, 1_500))

    monkeypatch.setattr(Play, "expect", expecting)
    monkeypatch.setattr(Play, "expect_turns", expecting_turns)
    known = catalogue(ruleset)
    for seed in range(16 if ruleset.name == "fallout2d20" else 2):
        chance = random.Random(f"{ruleset.id} {seed}")
        encounter = heavy_table(chance, ruleset)
        for _ in range(25):
            counted.clear()
            dice, sent = Dice(chance), heavy_command(chance, encounter)
            try:
                outcome = decide(encounter, known.read_command(sent), None, dice, 0)
            except Refusal as refusal:
                assert dice.drawn == 0
                if refusal.code is Code.LIMIT_EXCEEDED and encounter.game.phase is Phase.FIGHTING:
                    seen["refused"] += 1
                    decide(encounter, known.read_command({"end": {"reason": "Enough"}}), None, dice, 0)
                continue
            steps = len(outcome.events) + len(outcome.draws) // workload.DICE_A_STEP
            # Besides what was counted, each combatant may take a hazard's blow, or earn experience.
            assert steps <= sum(counted) + 5 * len(encounter.game.combatants), sent
            assert steps <= 2 * workload.MOST_STEPS
            seen["most"] = max(seen["most"], steps)
            encounter = outcome.after
    if ruleset.name == "fallout2d20":
        assert seen["refused"] > 0
        assert seen["most"] > 150
