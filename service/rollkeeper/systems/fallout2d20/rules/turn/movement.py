"""Zones, cover, lying prone, and who is in whose reach."""

from typing import Literal

from rollkeeper.base.model import Signed
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.fights import FightEnded
from rollkeeper.rules.commands.health import StatusChanged
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Part
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.weapons import Rating
from rollkeeper.systems.fallout2d20.rules.fight import Fight, zone_name
from rollkeeper.systems.fallout2d20.rules.turn import actions
from rollkeeper.systems.fallout2d20.rules.turn.actions import ActionKind

_BEST_COVER_A_PLAYER_CLAIMS = 3


class Movement(ActorCommand):
    reveals_no_sheet = True

    to: Signed | None = None
    """The zone to end in. Without this, the same one."""
    cover: Rating | None = None
    """The combat dice of the cover to end behind. More than 3 is the GM's to give."""
    prone: bool = False
    """End on the ground."""


class Move(Movement):
    """Minor action: move up to one zone, or stand up. With a leg injury it is a major action."""

    key = "move"


class Sprint(Movement):
    """Major action: move up to two zones."""

    key = "sprint"


class Moved(OpenEvent):
    """A combatant moved, stood up or took cover."""

    type: Literal["zoneEntered"] = "zoneEntered"
    actor: str
    """Who."""
    zone: int
    """Where they are now."""
    cover: int
    """The dice of their cover now."""
    prone: bool
    """Whether they are on the ground now."""

    def apply(self, game: Fight) -> Fight:
        return game.changing_sheet(self.actor, zone=self.zone, cover=self.cover, prone=self.prone)


class FellProne(OpenEvent):
    """A combatant fell to the ground."""

    type: Literal["fellProne"] = "fellProne"
    name: str
    """Who."""

    def apply(self, game: Fight) -> Fight:
        return game.changing_sheet(self.name, prone=True)


class StoodUp(OpenEvent):
    """A combatant got up, with no fight to keep them down."""

    needs = "stand_up_after_fights"

    type: Literal["stoodUp"] = "stoodUp"
    name: str
    """Who."""

    def apply(self, game: Fight) -> Fight:
        return game.changing_sheet(self.name, prone=False)


class ReachChanged(OpenEvent):
    """A combatant came into the reach of others, or left it."""

    type: Literal["reachChanged"] = "reachChanged"
    name: str
    """Who."""
    in_reach_of: tuple[str, ...]
    """Everyone whose reach they are in now."""

    def apply(self, game: Fight) -> Fight:
        for other in (*game[self.name].conditions.in_reach_of, *self.in_reach_of):
            rest = tuple(name for name in game[other].conditions.in_reach_of if name != self.name)
            game = game.changing_conditions(
                other, in_reach_of=(*rest, self.name) if other in self.in_reach_of else rest
            )
        return game.changing_conditions(self.name, in_reach_of=self.in_reach_of)


def close_with(play: Play[Fight], name: str, other: str) -> None:
    reach = play.game[name].conditions.in_reach_of
    if other not in reach and play.game[other].active:
        play.record(ReachChanged(name=name, in_reach_of=(*reach, other)))


def leave_reach(play: Play[Fight], name: str) -> None:
    if play.game[name].conditions.in_reach_of:
        play.record(ReachChanged(name=name, in_reach_of=()))


def fall(play: Play[Fight], name: str) -> None:
    if not play.game[name].sheet.prone:
        play.record(FellProne(name=name))


def stand_up(play: Play[Fight]) -> None:
    if not play.ruleset.has("stand_up_after_fights"):
        return
    fight_ended = any(isinstance(event, FightEnded) for event in play.events)
    came_round = {event.name for event in play.events if isinstance(event, StatusChanged)}
    for fighter in play.game.combatants:
        if fighter.active and fighter.sheet.prone and (fight_ended or fighter.name in came_round):
            play.record(StoodUp(name=fighter.name))


def move(play: Play[Fight], command: Move) -> None:
    actor = play.game.find(command.actor, "actor")
    if not play.game.fighting:
        _go(play, actions.take_none(play, actor.name).actor, command, None)
        return
    _require_unmoved(play.game, actor)
    take = actions.take_major if actor.hurt_in(Part.LEG) else actions.take_minor
    _go(play, take(play, actor.name, ActionKind.MOVE).actor, command, 1)


def sprint(play: Play[Fight], command: Sprint) -> None:
    _require_unmoved(play.game, play.game.find(command.actor, "actor"))
    actor = actions.take_major(play, command.actor, ActionKind.SPRINT).actor
    if actor.hurt_in(Part.LEG):
        message = f"{actor.name} cannot sprint with a leg injury. Treat it first, or `move`."
        raise Refusal(Code.AGAINST_THE_RULES, message, "actor")
    if actor.sheet.prone:
        raise Refusal(
            Code.AGAINST_THE_RULES, "Nobody sprints while prone. `move` stands up, or crawls.", "actor"
        )
    _go(play, actor, command, 2)


def _require_unmoved(game: Fight, actor: Fighter) -> None:
    if actor.turn.moved and (game.turn == actor.name or actor.turn.trigger):
        raise Refusal(Code.NO_ACTIONS_LEFT, "A turn allows only one movement, and it has been made.", "actor")


def _go(play: Play[Fight], actor: Fighter, command: Movement, furthest: int | None) -> None:
    sheet = actor.sheet
    zone = sheet.zone if command.to is None else command.to
    if furthest is not None and abs(zone - sheet.zone) > furthest:
        lowest, highest = sheet.zone - furthest, sheet.zone + furthest
        message = f"From {zone_name(sheet.zone)}, that reaches zones {lowest} to {highest}."
        raise Refusal(Code.OUT_OF_RANGE, message, "to")
    if (command.cover or 0) > _BEST_COVER_A_PLAYER_CLAIMS:
        play.require_gm(f"give more than {_BEST_COVER_A_PLAYER_CLAIMS} dice of cover", "cover")
    stays = zone == sheet.zone
    stands_up = stays and sheet.prone and not command.prone
    crawls = sheet.prone and not stays and play.game.fighting
    cover = (sheet.cover if stays else 0) if command.cover is None else command.cover
    play.record(Moved(actor=actor.name, zone=zone, cover=cover, prone=command.prone or crawls))
    if not stands_up:
        leave_reach(play, actor.name)
