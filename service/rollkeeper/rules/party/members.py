"""Naming the whole party where a command takes one combatant."""

from typing import Any

from rollkeeper.base.names import fold, lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.game import Game, Status

PARTY = "party"


def party_of(game: Game[Any]) -> list[Any]:
    return [c for c in game.combatants if not c.npc and c.status not in (Status.DEAD, Status.OUT)]


def is_party(game: Game[Any], typed: str) -> bool:
    return fold(typed) == PARTY and lookup(game.combatants, typed) is None


def one_or_all(play: Play[Any], typed: str, field: str) -> list[Any]:
    if not (play.ruleset.has("between_fights") and is_party(play.game, typed)):
        return [play.game.find(typed, field)]
    if not (party := party_of(play.game)):
        raise Refusal(Code.NOTHING_TO_DO, "The party has no player character who is not dead or out.", field)
    return party
