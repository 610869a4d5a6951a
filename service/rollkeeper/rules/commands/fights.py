"""The start and the end of a fight, and keeping it moving in between."""

from typing import Annotated, Any, Literal

from pydantic import Field

from rollkeeper.base import limits
from rollkeeper.base.model import Name, Note
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import bystanders, turns
from rollkeeper.rules.commands.effects import EffectEnded
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.engine.workload import MOST_STEPS_SET_UP
from rollkeeper.rules.state.game import Game, Phase, Status

_Names = Annotated[tuple[Name, ...], Field(max_length=limits.COMBATANTS), needs("between_fights"), ADDED]


class Start(Command):
    """Start a fight, or another after the last, with the same seats and everyone as it left them."""

    key = "start"
    reveals_no_sheet = True

    initiator: Name | None = None
    """Who begins it."""
    taking_part: _Names = Field((), alias="with")
    """Who is in it, if not everyone. Naming only NPCs leaves the whole party in."""
    without: _Names = ()
    """Who sits it out. They are back when it ends."""


class End(Command):
    """End the fight without a defeat: a truce, a flight."""

    key = "end"
    reveals_no_sheet = True
    allowed_when_full = True

    reason: Note
    """Why it ends."""


class FightStarted(OpenEvent):
    """A fight began."""

    type: Literal["fightStarted"] = "fightStarted"
    fight: int
    """Which of the encounter's fights it is, counted from 1."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        for combatant in game.combatants:
            if combatant.paid_for and not combatant.beaten:
                game = game.changing(combatant.name, paid_for=False)
        return game.but(phase=Phase.FIGHTING, fight=self.fight, round=0, order=(), acted=())


class FightEnded(OpenEvent):
    """The fight ended."""

    type: Literal["fightEnded"] = "fightEnded"
    winner: str | None = None
    """The side left standing, if it ended in a defeat."""
    reason: str | None = None
    """The GM's reason, if the GM ended it."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.but(phase=Phase.ENDED, turn=None, interrupted=())


def open_fight(play: Play[Any], initiator: str | None) -> None:
    if play.game.phase is Phase.FIGHTING:
        raise Refusal(Code.WRONG_PHASE, "A fight is under way. `end` it before starting another.")
    if play.ruleset.is_over(play.game):
        message = "A fight needs active combatants on at least two sides. `join` more, or reveal one."
        raise Refusal(Code.AGAINST_THE_RULES, message)
    play.record(FightStarted(fight=play.game.fight + 1))
    play.expect_turns(MOST_STEPS_SET_UP)
    play.ruleset.start(play, initiator)


def close_fight(play: Play[Any], ending: FightEnded) -> None:
    play.record(ending)
    for combatant in play.game.combatants:
        for effect in (effect for effect in combatant.effects if not effect.until_cured):
            play.record(EffectEnded(target=combatant.name, effect_name=effect.name))
    play.ruleset.fight_ended(play)
    play.ruleset.reward(play)
    bystanders.bring_back(play)


def start(play: Play[Any], command: Start) -> None:
    if command.taking_part or command.without:
        bystanders.set_aside(play, command.taking_part, command.without)
    initiator = None
    if command.initiator is not None:
        initiator = play.game.find(command.initiator, "initiator")
        turns.require_active(initiator, "initiator")
    open_fight(play, initiator and initiator.name)


def end(play: Play[Any], command: End) -> None:
    turns.require_fighting(play.game)
    close_fight(play, FightEnded(reason=command.reason))


def settle(play: Play[Any]) -> None:
    """Go on until the fight is over, or waits for someone who can answer."""
    ruleset = play.ruleset
    while play.game.phase is Phase.FIGHTING:
        ruleset.tidy(play)
        if ruleset.is_over(play.game):
            winner = next((c.side for c in play.game.combatants if c.active), None)
            close_fight(play, FightEnded(winner=winner))
            break
        _place_newcomers(play)
        game = play.game
        awaited = ruleset.awaited(game)
        if not awaited:
            play.expect_turns()
            turns.advance(play)
        elif game.turn and _loses_turn(game, game.turn):
            play.expect_turns()
            turns.finish_turn(play)
        # With everyone away, skipping would never stop.
        elif all(game[n].away for n in awaited) and any(c.active and not c.away for c in game.combatants):
            play.expect_turns()
            ruleset.lapse(play, turns.SkipCause.AWAY)
        else:
            return
    ruleset.at_rest(play)


def _place_newcomers(play: Play[Any]) -> None:
    if len(play.game.order) < len(play.game.combatants):
        placed = set(play.game.order)
        for combatant in play.game.combatants:
            if combatant.name not in placed and combatant.takes_turns:
                play.expect_turns()
                play.ruleset.place(play, combatant.name)


def _loses_turn(game: Game[Any], name: str) -> bool:
    status = game[name].status
    if status is Status.DYING:
        # Among none but the dying, each turn takes a command, or one command could roll for ever.
        return any(combatant.active for combatant in game.combatants)
    return status is not Status.ACTIVE
