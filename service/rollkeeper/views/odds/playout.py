"""One fight played to its end, through the real rules, by the system's tactic."""

from contextlib import suppress
from random import Random
from typing import Any

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.commands.fights import Start
from rollkeeper.rules.commands.turns import EndTurn
from rollkeeper.rules.engine.choices import check
from rollkeeper.rules.engine.decide import decide
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.rules.files.dry_run import DryRun
from rollkeeper.rules.registry import read_setup
from rollkeeper.rules.secrecy.reveals import Reveal
from rollkeeper.rules.state.game import Game, Phase
from rollkeeper.views.odds.analysis import analysis_of


class SeededDice:
    """Quick and repeatable, and not for play. Of `Random`, only `random` is the same in every Python."""

    def __init__(self, seed: str) -> None:
        self._random = Random(seed).random

    def roll(self, sides: int) -> int:
        return int(self._random() * sides) + 1


def ready(document: object) -> Encounter:
    """The encounter in a file, with any hidden combatants brought in, provided that a fight can start."""
    run = DryRun(read_setup(document))
    analysis_of(run.encounter.ruleset)
    if run.encounter.register.secrets:
        run.step(Reveal(all=True))
    check(run.encounter, Start(), None)
    return run.encounter


def play_out(encounter: Encounter, dice: SeededDice, round_cap: int) -> Game[Any]:
    """The game when the fight ends, or when it passes the cap."""
    ruleset, attempts = encounter.ruleset, analysis_of(encounter.ruleset).attempts
    game = decide(encounter, Start(), None, dice, now=0).after.game
    while game.phase is Phase.FIGHTING and game.round <= round_cap:
        awaited = ruleset.awaited(game)
        actor = game[awaited[dice.roll(len(awaited)) - 1] if len(awaited) > 1 else awaited[0]]
        # The table stays as it was: nothing is undone here, and no limit on a ledger's length applies.
        current = Encounter(ruleset, encounter.register, game)
        for command in attempts(game, actor):
            with suppress(Refusal):
                game = decide(current, command, None, dice, now=0).after.game
                break
        else:
            game = decide(current, EndTurn(actor=actor.name), None, dice, now=0).after.game
    return game
