from collections import Counter
from random import Random

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.rules.state.game import Phase
from rollkeeper.systems.d100.rules.ruleset import D100
from rollkeeper.views.words.events import text_of
from tests.support.d100 import ash, at, d100, drone, wearing, wren
from tests.support.random_play import allowed, random_command

CAST = (at(wearing(ash, (2, 9), (1, 30)), 0), wearing(wren, (1, 25)), at(wearing(drone, (1, 8)), 9, 9))


class CountedDice:
    def __init__(self, chance):
        self.chance, self.drawn = chance, 0

    def roll(self, sides):
        self.drawn += 1
        return self.chance.randint(1, sides)


def check(encounter):
    game = encounter.game
    for fighter in game.combatants:
        assert 0 <= fighter.hp <= fighter.max_hp
        assert fighter.hp or not fighter.active
        assert all(0 <= piece.durability <= piece.max_durability for piece in fighter.sheet.armor)
        assert all(item.count >= 0 for item in fighter.sheet.items)
    assert type(game).model_validate_json(game.model_dump_json()) == game
    if game.phase is not Phase.FIGHTING:
        assert game.split is None
        return
    assert sorted(set(game.order)) == sorted(game.order)
    assert all(fighter.name in game.order for fighter in game.combatants if fighter.active)
    assert game.split or game.actions_left in (1, 2)
    (awaited,) = D100.awaited(game)
    assert any(command.key in ("endTurn", "splitDamage") for command in allowed(encounter, awaited, None))


def test_any_sequence_of_commands_keeps_the_bounds_draws_no_refused_die_and_never_gets_stuck():
    seen = Counter()
    for seed in range(12):
        chance = Random(seed)
        ranged = ("perMetre", "table", "effectiveRange")[seed % 3]
        run = d100(*CAST, drone | {"name": "Guard"}, ranged=ranged, player_splits_damage=seed > 1).run
        for _ in range(160):
            dice = CountedDice(chance)
            try:
                events = run.play(random_command(run.encounter, chance, CAST), dice)
            except Refusal:
                assert dice.drawn == 0
                continue
            if chance.random() < 0.1:
                events += run.wait(60_000)
            for event in events:
                assert text_of(catalogue(find_ruleset("d100")).read_event(event.as_json())) == text_of(event)
            seen.update(map(type, events))
            check(run.encounter)
    assert [kind for kind in D100.events if not seen[kind] and not kind.needs] == []
