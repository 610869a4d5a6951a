"""A client that knows no rules plays whatever it is offered."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.registry import all_rulesets, newest_rulesets
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.views import display
from rollkeeper.views.offers.menu import OUTLINE, Detail, Wanted
from tests.support.offers import line_of, listed, narrowed, offered_by, random_values, seated, some_actions

STEPS = 300
each_ruleset = pytest.mark.parametrize("ruleset", all_rulesets(), ids=lambda ruleset: ruleset.id)


def play(host, chance, steps, sent):
    for _ in range(steps):
        menu, actions = some_actions(host, chance, sent)
        assert len({action.id for action in actions}) == len(actions)
        action = chance.choice(actions)
        line = line_of(described := action.model_dump(mode="json"), random_values(described, chance))
        try:
            if chance.random() < 0.2:
                assert narrowed(menu, line, action.id).id == action.id
            host.send(line, menu.seat.name)
        except Refusal as refusal:
            pytest.fail(f"{menu.seat.name} was offered `{line}`: {refusal}")
        sent[action.command] += 1
        if not 0 < len(host.encounter.game.combatants) <= 12:
            return


@each_ruleset
def test_nothing_that_is_offered_is_refused(ruleset):
    sent, seed = Counter(), 0
    while sent.total() < STEPS:
        host = seated(ruleset, seed := seed + 1)
        play(host, random.Random(seed), 50, sent)
        state = Sight(host.encounter, gm=True).state()
        assert all(display.meters_of(view) and display.sections_of(view) for view in state.combatants)
    assert sent["attack"] > 10
    assert len(sent) > 25


@pytest.mark.parametrize("ruleset", newest_rulesets(), ids=lambda ruleset: ruleset.id)
def test_a_menu_that_is_asked_for_less_agrees_with_the_whole_one(ruleset):
    host, chance, sent, shapes = seated(ruleset), random.Random(0), Counter(), set()
    for _ in range(120):
        menu, actions = some_actions(host, chance, sent)
        which = actions[0].actor, actions[0].command
        outlined = listed(replace(menu, wanted=Wanted(Detail.OUTLINE, False, False)), *which)
        lean = offered_by(replace(menu, wanted=Wanted(Detail.NONE, True, True)), *which)
        for whole, outline, offered in zip(actions, outlined, lean, strict=True):
            assert outline_of(outline) == outline_of(whole)
            assert offered.action == whole.but(parameters=())
            main = tuple(each for each in whole.parameters if not each.secondary)
            assert offered.up_front in ((main,) if whole.primary else (main, ()))
            assert offered.asks_more == (whole.parameters != offered.up_front)
            shapes.add((bool(offered.up_front), offered.asks_more))
        play(host, chance, 1, sent)
    assert shapes >= {(True, True), (False, True), (False, False)}


def outline_of(action):
    return [{key: getattr(each, key) for key in OUTLINE} for each in action.parameters]
