"""A client that knows no rules plays whatever it is offered."""

import random
from collections import Counter

import pytest

from rollkeeper.offers.menu import ways_of
from rollkeeper.refusal import Refusal
from rollkeeper.render import display
from rollkeeper.systems.registry import RULESETS
from rollkeeper.table.secrecy.sight import Sight
from tests.support.casts import cast_of
from tests.support.host import Host
from tests.support.offers import listed, menu_of, narrowed, random_line

STEPS = 300
each_ruleset = pytest.mark.parametrize("ruleset", RULESETS, ids=lambda ruleset: ruleset.id)


def seated(ruleset, seed=0, **options):
    cast = cast_of(ruleset.name)
    cast[-1] |= {"hiddenSheet": True}
    if "player_splits_damage" in ruleset.options.model_fields:
        options["playerSplitsDamage"] = True
    host = Host(*cast, ruleset=ruleset.id, seed=seed, options={"turnSeconds": 60} | options)
    host.send({"addSeat": {"name": "Player", "combatants": [c["name"] for c in cast if not c.get("npc")]}})
    return host


def some_actions(host, chance, sent):
    """Those of one command, for one seat. It leans to the fight itself, and to what it has sent least."""
    encounter = host.encounter
    commands = {way.command.key: way for way in ways_of(encounter.ruleset)}
    state = Sight(encounter, gm=False).state()
    actor = chance.choice(state.waiting_for or [c.name for c in state.combatants])
    # A player out of turn can do little but roll and dispute.
    seats = [s for s in encounter.table.seats if not s.revoked and (s.gm or actor in s.combatants)]
    menu = menu_of(encounter, chance.choice(seats[:2]).name, host.now)
    # Where a turn outlasts its attack, there is no other until someone ends it.
    weights = {
        key: 8 * w.offer.primary + 3 * (key == "endTurn") + (1 + 3 * (w.owner == "actor")) / (1 + sent[key])
        for key, w in commands.items()
    }
    for key in sorted(commands, key=lambda key: -(chance.random() ** (1 / weights[key]))):
        if offered := listed(menu, actor if commands[key].owner else None, key):
            return menu, offered
    raise AssertionError("A seat can always roll.")


def play(host, chance, steps, sent):
    for _ in range(steps):
        menu, actions = some_actions(host, chance, sent)
        assert len({action.id for action in actions}) == len(actions)
        action = chance.choice(actions)
        line = random_line(action.model_dump(mode="json"), chance)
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
