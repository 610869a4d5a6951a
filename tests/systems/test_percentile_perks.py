"""What holds for perks in both Nukaloha and d100."""

import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from rollkeeper.base.documents import parse_document
from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.decide import decide
from rollkeeper.rules.files.dry_run import DryRun
from rollkeeper.rules.files.steps import play_step
from rollkeeper.rules.registry import find_ruleset, read_setup
from rollkeeper.rules.secrecy.sight import Sight, summarise
from rollkeeper.rules.state.game import Phase
from rollkeeper.views.words.events import text_of
from tests.support import d100, nukaloha
from tests.support.fight import Fight, but
from tests.support.random_play import allowed, random_command

CASTS = {
    "nukaloha": (nukaloha.joe, nukaloha.leilani, nukaloha.ghoul),
    "d100": (d100.wearing(d100.ash, (2, 9)), d100.wren, d100.drone),
}
OPTIONS = {
    "nukaloha": {},
    "d100": {"ammo": 9, "critical_at": 80, "actions_a_turn": 3, "player_splits_damage": True},
}

pytestmark = pytest.mark.parametrize("system", CASTS)


def manual(system):
    return (Path(__file__).parents[2] / f"docs/systems/{system}.md").read_text().partition("## Perks and")[2]


def test_the_manual_lists_the_whole_vocabulary(system):
    known = find_ruleset(system).vocabulary
    words = (*known.stats, *known.words, *known.sheet_numbers, *known.action_numbers, *known.moments)
    assert [word for word in words if f"`{word}`" not in manual(system)] == []


def test_the_manuals_example_reads_as_it_says(system):
    example, told = re.search(r"```yaml\n(.*?)```\s+```text\n(.*?)```", manual(system), re.DOTALL).groups()
    document = parse_document(example)
    steps = document.pop("steps")
    run = DryRun(read_setup(document))
    text = " ".join(text_of(event) for step in steps for event in play_step(run, step))
    assert [line for line in told.splitlines() if line not in text] == []


class Dice:
    def __init__(self, chance):
        self.chance, self.faces = chance, []

    def roll(self, sides):
        self.faces.append(self.chance.randint(1, sides))
        return self.faces[-1]


def random_rule(chance, ruleset):
    known = ruleset.vocabulary
    extras = [
        {},
        {},
        {"unless": chance.choice(known.words)},
        {"per": chance.choice(known.numbers), "every": 3},
    ]
    if chance.random() < 0.4:
        outcome = chance.choice(known.moments[moment := chance.choice(list(known.moments))])
        effect = {"modifiers": [d100.modifier("damage", 1)]} if outcome.lower().endswith("effect") else {}
        return {"at": moment, "stat": outcome, "add": chance.randint(1, 9)} | effect | chance.choice(extras)
    operation = chance.choice(["add", "add", "percent", "set", "floor", "cap"])
    rule = {"stat": chance.choice(known.stats), operation: chance.randint(-30, 60)}
    return rule if rule["stat"] in known.sheet_stats else rule | chance.choice(extras)


def random_perks(chance, ruleset, count):
    known = ruleset.vocabulary
    for number in range(count):
        rule = random_rule(chance, ruleset)
        limits = [
            {},
            {"chosen": True},
            {"timesATurn": 1},
            {"timesAFight": 2},
            *({"cost": {c: 1}} for c in known.costs),
        ]
        passive = rule.get("at", rule["stat"]) in (*known.passive, *known.sheet_stats)
        yield {"name": f"Knack {count}.{number}", "rules": [rule]} | (
            {} if passive else chance.choice(limits)
        )


def test_random_play_with_random_rules_keeps_the_bounds_never_sticks_and_replays(system):
    ruleset, seen = find_ruleset(system), Counter()
    read = catalogue(ruleset)
    for seed in range(6):
        chance = Random(seed)
        cast = [but(each, perks=list(random_perks(chance, ruleset, 10))) for each in CASTS[system]]
        house = [perk for perk in random_perks(chance, ruleset, 2) if perk["rules"][0]["stat"] != "maxHp"]
        options = OPTIONS[system] | {"house_rules": house}
        run, again = (Fight(system, *cast, **options).run for _ in range(2))
        for _ in range(80):
            command, dice = random_command(run.encounter, chance, cast), Dice(chance)
            if command.key == "attack":
                names = [perk.name for perk in run.encounter.game[command.actor].sheet.perks]
                command = command.but(use=tuple(chance.sample(names, 3)))
            try:
                events = run.play(command, dice)
            except Refusal:
                assert not dice.faces
                continue
            assert again.step(read.read_command(command.as_sent()), dice.faces) == events
            assert all(text_of(read.read_event(event.as_json())) == text_of(event) for event in events)
            seen.update(event.type for event in events)
            game = run.encounter.game
            assert type(game).model_validate_json(game.model_dump_json()) == game
            for fighter in game.combatants:
                assert 0 <= fighter.hp <= fighter.max_hp
                assert fighter.hp or not fighter.active
            if game.phase is Phase.FIGHTING:
                assert next(allowed(run.encounter, ruleset.awaited(game)[0], None), None)
    assert min(seen[kind] for kind in ("perkUsed", "perkTriggered", "attacked")) > 0


def test_a_hidden_sheets_perks_stay_hidden(system):
    stats = [stat for stat in find_ruleset(system).vocabulary.stats if stat != "maxHp"]
    rules = [{"stat": stat, "add": 500 if stat in ("toHit", "attack") else 1} for stat in stats] + [
        {"at": "hit", "stat": "damage", "add": 1}
    ]
    perks = [
        {"name": "Zork", "rules": rules},
        {"name": "Zork Trick", "chosen": True, "rules": rules[-1:]},
    ]
    hero, _, foe = CASTS[system]
    run = Fight(
        system,
        hero,
        but(foe, perks=perks) | {"hiddenSheet": True},
    ).run
    encounter, chance, told = run.encounter, Random(1), ""
    for _ in range(6):
        game, command = encounter.game, catalogue(encounter.ruleset).read_command({"start": {}})
        if game.phase is Phase.FIGHTING:
            command = next(allowed(encounter, encounter.ruleset.awaited(game)[0], None))
            if command.key == "attack" and command.actor == foe["name"]:
                command = command.but(use=("Zork Trick",))
        elif game.fight:
            break
        outcome = decide(encounter, command, None, Dice(chance), now=0)
        encounter, told = outcome.after, told + str(outcome.events)
        assert "Zork" not in f"{(summarise(outcome) or outcome).events} {Sight(encounter, gm=False).state()}"
    assert "Zork Trick" in told
