"""Those who sit a fight out. They count as out until it ends, or until the GM brings them in."""

from collections.abc import Sequence
from typing import Any, Literal

from rollkeeper.base.model import Name
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party.members import one_or_all
from rollkeeper.rules.state.game import Game, Status


class BringIn(Command):
    """Bring in someone who is sitting the fight out, or who was removed while they could still fight."""

    key = "bringIn"
    needs = "between_fights"
    reveals_no_sheet = True

    name: Name
    """Who."""


class SatOut(OpenEvent):
    """Combatants take no part in this fight."""

    needs = "between_fights"
    type: Literal["satOut"] = "satOut"
    names: tuple[str, ...]
    """Who."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return _changing(game, self.names, status=Status.OUT, sits_out=True)


class CameBack(OpenEvent):
    """Combatants who were out are back."""

    needs = "between_fights"
    type: Literal["cameBack"] = "cameBack"
    names: tuple[str, ...]
    """Who."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return _changing(game, self.names, status=Status.ACTIVE, sits_out=False)


def _changing(game: Game[Any], names: Sequence[str], **changes: object) -> Game[Any]:
    return game.but(combatants=tuple(c.but(**changes) if c.name in names else c for c in game.combatants))


def set_aside(play: Play[Any], taking_part: Sequence[str], without: Sequence[str]) -> None:
    """Naming only NPCs as taking part leaves the whole party in. The dying cannot sit out."""
    named = {c.name: c for typed in dict.fromkeys(taking_part) for c in one_or_all(play, typed, "with")}
    left_out = {play.game.find(typed, "without").name for typed in without}
    whole_party = all(combatant.npc for combatant in named.values())
    if named:
        others = (c for c in play.game.combatants if c.name not in named)
        left_out |= {c.name for c in others if c.npc or not whole_party}
    if names := tuple(c.name for c in play.game.combatants if c.active and c.name in left_out):
        play.record(SatOut(names=names))


def bring_back(play: Play[Any]) -> None:
    if names := tuple(combatant.name for combatant in play.game.combatants if combatant.sits_out):
        play.record(CameBack(names=names))


def bring_in(play: Play[Any], command: BringIn) -> None:
    combatant = play.game.find(command.name, "name")
    if combatant.status is not Status.OUT:
        raise Refusal(Code.NOTHING_TO_DO, f"{combatant.name} is not out.", "name")
    if combatant.left_beaten or not combatant.hp:
        raise Refusal(Code.INVALID_TARGET, f"{combatant.name} had fallen. Set their status instead.", "name")
    play.record(CameBack(names=(combatant.name,)))
