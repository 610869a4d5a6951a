"""The GM adds things to the world, and takes them out of it."""

from typing import TYPE_CHECKING, Any, Literal

from rollkeeper.base.model import Name, Note, PositivePoints, Text, ThingName
from rollkeeper.base.names import lookup, unknown
from rollkeeper.base.reading import read
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Event, Glimpsed, OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party import things
from rollkeeper.rules.party.things import Lot, Thing
from rollkeeper.rules.state.game import Combatant, Game

if TYPE_CHECKING:
    from rollkeeper.rules.engine.ruleset import Encounter


class Grant(Command):
    """Add to what a combatant carries: more of something by its name, or new things as a sheet lists them."""

    key = "grant"
    needs = "party"

    target: Name
    """Who gets it."""
    item: ThingName | None = None
    """Caps, or an item or ammo that needs no describing."""
    count: PositivePoints = 1
    """How many of `item`."""
    reason: Note | None = None
    """Where it comes from."""

    def parts(self, encounter: "Encounter") -> tuple[Command, ...]:
        """An item from the catalogue is written out, so that a replay needs no catalogue."""
        ruleset, target = encounter.ruleset, lookup(encounter.game.combatants, self.target)
        if not (self.item and target) or things.matching(list(things.carried(target)), self.item):
            return (self,)
        if not (item := ruleset.handling.item_called(ruleset.perk_catalogue(), self.item)):
            return (self,)
        sent = self.but(item=None, count=1).as_sent()[self.key]
        sent["items"] = [*sent.get("items", ()), item | {"count": self.count}]
        return (read(type(self), sent, self.key, ruleset.context | {"new": True}),)


class Take(Command):
    """Take an item, a weapon, ammo or caps from a combatant, and out of the game."""

    key = "take"
    needs = "party"

    target: Name
    """Who loses it."""
    item: ThingName
    """Its name, or `caps`."""
    count: PositivePoints = 1
    """How many."""
    reason: Note | None = None
    """Why."""


class ClearGround(Command):
    """Take all that lies on the ground out of the game."""

    key = "clearGround"
    needs = "party"


class Supplied(Event):
    """The GM added to what a combatant carries, or took from it."""

    needs = "party"

    type: Literal["supplied"] = "supplied"
    name: str
    """Who."""
    gained: tuple[Thing, ...] = ()
    """What they got."""
    given_up: tuple[Thing, ...] = ()
    """What they lost."""
    reason: Text | None = None
    """Why."""

    def veiled(self) -> Event:
        return Glimpsed(stands_for="gearChanged", subject=self.name)


class GroundCleared(OpenEvent):
    """All that lay on the ground was left behind."""

    needs = "party"

    type: Literal["groundCleared"] = "groundCleared"

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.but(ground=())


def grant(play: Play[Any], command: Grant) -> None:
    target, lists = play.game.find(command.target, "target"), things.lists_of(play.ruleset.sheet)
    lots = [Lot(field, thing) for field in lists for thing in getattr(command, field)]
    if command.item:
        lots.append(_more_of(target, command.item).only(command.count))
    elif command.count != 1:
        raise Refusal(Code.INVALID_INPUT, "`count` goes with `item`. A new thing has its own.", "count")
    if not lots:
        raise Refusal(Code.INVALID_INPUT, f"Say what to grant, in one of: {', '.join(('item', *lists))}.")
    supplied = Supplied(name=target.name, gained=tuple(lot.told for lot in lots), reason=command.reason)
    play.announce(supplied, play.game.with_combatant(things.holding(target, *lots)))


def _more_of(target: Combatant, typed: str) -> Lot:
    known = [lot for lot in things.carried(target) if lot.stacks]
    known += (Lot("items", item) for item in target.sheet.common_items())
    if found := things.matching(known, typed):
        return found[0]
    refusal = unknown(typed, [lot.name for lot in known], f"item that {target.name} can have more of", "item")
    if lists := things.lists_of(type(target.sheet)):
        refusal.message += f" Describe a new thing as a sheet does, in one of: {', '.join(lists)}."
    raise refusal


def take(play: Play[Any], command: Take) -> None:
    target = play.game.find(command.target, "target")
    lot = things.pick(target, command.item, command.count)
    supplied = Supplied(name=target.name, given_up=(lot.told,), reason=command.reason)
    play.announce(supplied, play.game.with_combatant(things.without(target, lot)))


def clear_ground(play: Play[Any], _: ClearGround) -> None:
    if not play.game.ground:
        raise Refusal(Code.NOTHING_TO_DO, "Nothing lies on the ground.")
    play.record(GroundCleared())
