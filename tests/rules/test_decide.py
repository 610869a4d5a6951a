"""What `decide` refuses of anyone, though no reader of commands lets it get that far."""

import pytest

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.clock import Lapse, due_at
from rollkeeper.rules.dice.source import ScriptedDice
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.decide import LateRefusal, Past, decide
from tests.support.fight import Fight, refused
from tests.support.nukaloha import ghoul, joe


@pytest.fixture
def fight():
    fight = Fight("nukaloha/1", joe, ghoul, turn_seconds=60)
    fight.start()
    return fight


def decided(fight, command, seat=None, now=0):
    return decide(fight.run.encounter, command, seat, ScriptedDice([1]), now, Past())


def test_a_turn_lapses_at_its_deadline_and_no_sooner(fight):
    with refused("NOTHING_TO_DO"):
        decided(fight, Lapse(), now=due_at(fight.game) - 1)
    assert decided(fight, Lapse(), now=due_at(fight.game)).events


def test_not_even_the_gm_sends_the_hosts_commands(fight):
    with refused("FORBIDDEN"):
        decided(fight, Lapse(), fight.register.seat("GM"), now=due_at(fight.game))


def test_an_encounter_opens_once(fight):
    opening = catalogue(fight.run.encounter.ruleset).commands["open"].model_construct()
    with refused("WRONG_PHASE"):
        decided(fight, opening)


def test_a_refusal_after_a_die_is_a_fault_and_no_free_reroll(fight, monkeypatch):
    def roll_and_refuse(play, _):
        play.roll(6, None)
        raise Refusal(Code.NOT_ENOUGH, "Too low.")

    monkeypatch.setitem(catalogue(fight.run.encounter.ruleset).handlers, "lapse", roll_and_refuse)
    with pytest.raises(LateRefusal):
        decided(fight, Lapse())
