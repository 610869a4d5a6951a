"""Seeded play in every system, with every shared command, legal and illegal."""

import random

import pytest

from rollkeeper import verify
from rollkeeper.base.refusal import Refusal
from rollkeeper.ledger.verifier import Verifier
from rollkeeper.rules.commands.clock import Lapse, due_at
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.decide import decide
from rollkeeper.rules.lines import read_line, write_line
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.views.words.events import text_of
from tests.support.casts import cast_of, each_system
from tests.support.host import Host
from tests.support.random_play import random_command


class CountedDice:
    drawn = 0

    def roll(self, sides):
        self.drawn += 1
        return sides // 2 + 1


def play(system, seed, commands=120):
    cast, chance = cast_of(system), random.Random(seed)
    host = Host(*cast, ruleset=system, seed=seed, options={"turnSeconds": 60})
    for _ in range(commands):
        due = due_at(host.encounter.game)
        if due and (due <= host.now or chance.random() < 0.05):
            host.now = max(due, host.now)
            host.send(Lapse())
        command = random_command(host.encounter, chance, cast)
        try:
            host.send(command)
        except Refusal:
            dice = CountedDice()
            with pytest.raises(Refusal):
                decide(host.encounter, command, host.encounter.register.seats[0], dice, host.now, host.past)
            assert dice.drawn == 0
        else:
            assert read_line(host.encounter.ruleset, write_line(command)) == command
        yield host


@each_system
@pytest.mark.parametrize("seed", range(6))
def test_replay_gives_the_state_and_no_fight_gets_stuck(system, seed):
    for host in play(system, seed):
        state = Sight(host.encounter, gm=False).state()
        assert bool(state.waiting_for) == (state.phase == "fighting")
        assert len(set(state.order)) == len(state.order)
        assert all(0 <= c.hp <= c.max_hp and (c.hp or not c.active) for c in host.encounter.game.combatants)

    verifier, known = Verifier(), catalogue(host.encounter.ruleset)
    for entry in host.lines()[:-1]:
        verifier.add(entry)
        assert all(
            text_of(known.read_event(e)) for e in (*entry["events"], *entry.get("body", entry)["events"])
        )
    assert verifier.replay.encounter == host.encounter

    secrets = host.encounter.register.secrets
    assert verify(host.export(gm=False)).verdict == ("pending" if secrets else "verified")
    if secrets:
        host.send("reveal all")
        assert verify(host.export(gm=False)).verdict == "verified"
