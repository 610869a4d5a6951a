"""A turn is two actions, or as many as the table says, in any combination."""

from typing import Literal

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import turns
from rollkeeper.rules.engine.event import OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks import triggers
from rollkeeper.rules.state.game import Phase
from rollkeeper.systems.d100.rules.fight import Fight, Fighter

A_TURN = 2


class ActionsCounted(OpenEvent):
    """A turn began with its actions, or some were spent."""

    type: Literal["actionsCounted"] = "actionsCounted"
    name: str
    """Whose turn it is."""
    left: int
    """The actions that they have now."""

    def apply(self, game: Fight) -> Fight:
        return game.but(actions_left=self.left)


def in_a_turn(game: Fight) -> int:
    return game.options.actions_a_turn or A_TURN


def refresh(play: Play[Fight], name: str) -> None:
    play.record(ActionsCounted(name=name, left=in_a_turn(play.game)))
    triggers.turn_started(play, name)


def spend(play: Play[Fight], typed: str, actions: int = 1) -> Fighter:
    """The combatant called `typed`, once they have paid for what they are about to do."""
    game = play.game
    _require_no_split(game)
    actor = turns.acting(game, typed)
    if actions > game.actions_left:
        message = f"That takes {actions} actions, and this turn has {game.actions_left} left."
        raise Refusal(Code.NO_ACTIONS_LEFT, f"{message} Do something else, or `endTurn`.")
    play.record(ActionsCounted(name=actor.name, left=game.actions_left - actions))
    return actor


def spend_if_fighting(play: Play[Fight], typed: str, actions: int = 1) -> Fighter:
    if play.game.phase is Phase.FIGHTING:
        return spend(play, typed, actions)
    actor = play.game.find(typed, "actor")
    turns.require_active(actor)
    return actor


def end_turn(play: Play[Fight], command: turns.EndTurn) -> None:
    _require_no_split(play.game)
    turns.end_turn(play, command)


def end_spent_turn(play: Play[Fight]) -> None:
    if play.game.turn and not play.game.actions_left and play.game.split is None:
        turns.finish_turn(play)


def _require_no_split(game: Fight) -> None:
    if game.split:
        message = f"The fight waits for {game.split.name} to share {game.split.amount} damage: `splitDamage`."
        raise Refusal(Code.NOT_YOUR_TURN, message, "actor")
