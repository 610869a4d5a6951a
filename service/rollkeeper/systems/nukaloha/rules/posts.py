"""Posting order. A turn is one post, and the order is whatever order round 1 was posted in."""

from typing import Literal

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import turns
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.systems.nukaloha.rules.fight import Fight, Fighter


class Pass(ActorCommand):
    """Take a turn and do nothing with it."""

    key = "pass"
    reveals_no_sheet = True


class PostingOpened(OpenEvent):
    """Round 1 is open: anyone who has not posted may."""

    type: Literal["postingOpened"] = "postingOpened"
    initiator: str | None = None
    """Who must post first."""

    def apply(self, game: Fight) -> Fight:
        fresh = tuple(fighter.but(criticals=0) for fighter in game.combatants)
        beaten = tuple(name for name in game.already_beaten if not game[name].active)
        return game.but(combatants=fresh, initiator=self.initiator, already_beaten=beaten)


class Passed(OpenEvent):
    """A combatant did nothing with their turn."""

    type: Literal["passed"] = "passed"
    actor: str
    """Who."""


def start(play: Play[Fight], initiator: str | None) -> None:
    play.record(turns.RoundStarted(round=1))
    play.record(PostingOpened(initiator=initiator))


def awaited(game: Fight) -> tuple[str, ...]:
    if game.turn or game.round != 1:
        return turns.whose_turn(game)
    if game.initiator and not game.acted and game[game.initiator].active:
        return (game.initiator,)
    posted = set(game.acted)
    return tuple(f.name for f in game.combatants if f.active and f.name not in posted)


def place(play: Play[Fight], name: str) -> None:
    # In round 1 a place is taken by posting.
    if play.game.round > 1:
        turns.place_last(play, name)


def take_turn(play: Play[Fight], typed: str) -> Fighter:
    """The combatant who posts, once their turn has begun. In round 1, its start may have felled them."""
    game = play.game
    if game.turn or game.round != 1:
        return turns.acting(game, typed)
    turns.require_fighting(game)
    actor = game.find(typed, "actor")
    turns.require_active(actor)
    if actor.name not in (waiting := awaited(game)):
        why = f"{actor.name} has already posted" if actor.name in game.acted else "The initiator goes first"
        raise Refusal(Code.NOT_YOUR_TURN, f"{why} in round 1. Waiting for: {', '.join(waiting)}.", "actor")
    _begin_post(play, actor.name)
    return play.game[actor.name]


def _begin_post(play: Play[Fight], name: str) -> None:
    if name not in play.game.order:
        turns.place_last(play, name)
    turns.begin_turn(play, name)


def lapse(play: Play[Fight], cause: turns.SkipCause) -> None:
    if play.game.turn:
        turns.skip_turn(play, cause)
        return
    for name in awaited(play.game):
        _begin_post(play, name)
        turns.skip_turn(play, cause)


def pass_turn(play: Play[Fight], command: ActorCommand) -> None:
    play.record(Passed(actor=take_turn(play, command.actor).name))
    turns.finish_turn(play)
