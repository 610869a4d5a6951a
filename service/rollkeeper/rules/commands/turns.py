"""Rounds and turns: whose it is, and how it passes."""

from enum import StrEnum
from typing import Any, Literal, TypeVar

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import effects
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import OpenEvent, OpenRefusal
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.game import Combatant, Game, Phase

C = TypeVar("C", bound=Combatant)


class EndTurn(ActorCommand):
    """End a combatant's turn."""

    key = "endTurn"
    reveals_no_sheet = True


class SkipCause(StrEnum):
    """Why the fight went on without someone: their time ran out, they are away, or the GM said so."""

    CLOCK = "clock"
    AWAY = "away"
    GM = "gm"


class OrderSet(OpenEvent):
    """The turn order was set or changed."""

    type: Literal["orderSet"] = "orderSet"
    order: tuple[str, ...]
    """Everyone who has a place, first to last."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.but(order=self.order)


class Placed(OpenEvent):
    """A combatant took a place in the order."""

    type: Literal["placed"] = "placed"
    name: str
    """Who."""
    place: int
    """Their place, counted from 1."""
    waits: bool = False
    """Whether their first turn is not until the next round."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        order = (*game.order[: self.place - 1], self.name, *game.order[self.place - 1 :])
        return game.but(order=order, acted=(*game.acted, self.name) if self.waits else game.acted)


class RoundStarted(OpenEvent):
    """A round began."""

    type: Literal["roundStarted"] = "roundStarted"
    round: int
    """Its number."""
    only_for: str | None = None
    """The one combatant who has a turn in it, in a surprise round."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        left_out = tuple(name for name in game.order if name != self.only_for) if self.only_for else ()
        return game.but(round=self.round, acted=left_out)


class TurnStarted(OpenEvent):
    """A combatant's turn began."""

    type: Literal["turnStarted"] = "turnStarted"
    name: str
    """Whose."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        waiting = (*game.interrupted, game.turn) if game.turn else game.interrupted
        game = game.but(turn=self.name, acted=(*game.acted, self.name), interrupted=waiting)
        return effects.counting_turn_of(game, self.name)


class TurnResumed(OpenEvent):
    """The turn went back to a combatant whom another had cut in on."""

    type: Literal["turnResumed"] = "turnResumed"
    name: str
    """Whose."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.but(turn=self.name, interrupted=game.interrupted[:-1])


class TurnEnded(OpenEvent):
    """A combatant's turn ended."""

    type: Literal["turnEnded"] = "turnEnded"
    name: str
    """Whose."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.but(turn=None)


class TurnSkipped(OpenEvent):
    """The fight went on without a combatant."""

    type: Literal["turnSkipped"] = "turnSkipped"
    name: str
    """Who was awaited."""
    skip_cause: SkipCause
    """Why."""


class PassedOver(OpenEvent):
    """The turn passed over a combatant who is down, dead or out. Effects still count it."""

    type: Literal["passedOver"] = "passedOver"
    name: str
    """Who."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return effects.counting_turn_of(game.but(acted=(*game.acted, self.name)), self.name)


def whose_turn(game: Game[Any]) -> tuple[str, ...]:
    return (game.turn,) if game.turn else ()


def require_fighting(game: Game[Any]) -> None:
    if game.phase is Phase.SETUP:
        raise Refusal(Code.WRONG_PHASE, "The fight has not started. The GM starts it with `start`.")
    if game.phase is Phase.ENDED:
        raise Refusal(Code.WRONG_PHASE, "The fight is over. The GM can `start` another.")


def require_active(combatant: Combatant, field: str = "actor") -> None:
    if not combatant.active:
        raise OpenRefusal(Code.CANNOT_ACT, f"{combatant.name} is {combatant.status} and cannot act.", field)


def require_turn(game: Game[Any], name: str) -> None:
    require_fighting(game)
    if game.turn != name:
        raise Refusal(Code.NOT_YOUR_TURN, f"It is {game.turn}'s turn, not {name}'s.", "actor")


def acting(game: Game[C], typed: str) -> C:
    """The combatant called `typed`, provided that they can act and it is their turn."""
    require_fighting(game)
    actor = game.find(typed, "actor")
    require_active(actor)
    require_turn(game, actor.name)
    return actor


def begin_turn(play: Play[Any], name: str) -> None:
    """If it is someone else's turn, they are interrupted and go next."""
    play.record(TurnStarted(name=name))
    effects.expire(play, name, at_start=True)
    play.ruleset.turn_started(play, name)


def finish_turn(play: Play[Any]) -> None:
    """End the current turn. The engine begins the next once the command is done."""
    name = play.game.turn
    play.ruleset.turn_ending(play, name)
    play.record(TurnEnded(name=name))
    effects.expire(play, name, at_start=False)


def advance(play: Play[Any]) -> None:
    """Begin the next turn, in a new round if this one is used up."""
    if play.game.interrupted:
        play.record(TurnResumed(name=play.game.interrupted[-1]))
        play.ruleset.turn_resumed(play, play.game.turn)
        return
    acted = set(play.game.acted)
    for name in play.game.order:
        if name in acted:
            continue
        if play.game[name].takes_turns:
            begin_turn(play, name)
            return
        _pass_over(play, name)
    if play.game.round:
        # Someone who fell before taking a place would otherwise hold up these effects for the whole fight.
        for name in effects.counted_by(play.game):
            if name not in play.game.order and not play.game[name].takes_turns:
                _pass_over(play, name)
    play.record(RoundStarted(round=play.game.round + 1))


def _pass_over(play: Play[Any], name: str) -> None:
    play.record(PassedOver(name=name))
    effects.expire(play, name, at_start=False)


def place_last(play: Play[Any], name: str) -> None:
    play.record(Placed(name=name, place=len(play.game.order) + 1, waits=play.game.round == 0))


def skip_turn(play: Play[Any], cause: SkipCause) -> None:
    play.record(TurnSkipped(name=play.game.turn, skip_cause=cause))
    finish_turn(play)


def end_turn(play: Play[Any], command: EndTurn) -> None:
    # The dying hold a turn too, when nobody else is left to pass it to.
    require_turn(play.game, play.game.find(command.actor, "actor").name)
    finish_turn(play)
