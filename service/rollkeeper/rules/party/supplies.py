"""The GM adds things to the world, and takes them out of it."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import model_validator

from rollkeeper.base import limits
from rollkeeper.base.model import Label, Name, Note, PositivePoints, Text, ThingName
from rollkeeper.base.names import UnknownName, find, fold, lookup, unknown
from rollkeeper.base.reading import models_in, read
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.dice.notation import Notation, Roll, parse_field
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Event, Glimpsed, OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.party import things
from rollkeeper.rules.party.members import is_party, one_or_all
from rollkeeper.rules.party.things import Lot, Thing
from rollkeeper.rules.state.game import Combatant, Game

if TYPE_CHECKING:
    from rollkeeper.rules.engine.ruleset import Encounter

_DICE = re.compile(r"d[0-9%cf]|cd", re.IGNORECASE)
# Each sheet that gains something is checked whole.
_STEPS_A_SHEET = 50
_OF_A_LIBRARY = needs("library")


class Grant(Command):
    """Add to what a combatant carries: more of something by its name, or new things as a sheet lists them."""

    key = "grant"
    needs = "party"

    target: Name
    """Who gets it. From version 3, `party` gives it to every player character, or shares out a find."""
    item: ThingName | None = None
    """Caps, or an item or ammo that needs no describing."""
    count: PositivePoints = 1
    """How many of `item` or, from version 3, of one new thing."""
    reason: Note | None = None
    """Where it comes from."""
    count_dice: Annotated[Label | None, _OF_A_LIBRARY, ADDED] = None
    """Roll how many, as in `14+7dc`. In a line or in JSON, `count` takes dice too."""
    found: Annotated[ThingName | None, _OF_A_LIBRARY, ADDED] = None
    """In place of `item`: something that a roll table found, with the count that it found."""

    @model_validator(mode="before")
    @classmethod
    def _count_in_dice(cls, sent: Any) -> Any:
        count = sent.get("count") if isinstance(sent, dict) else None
        if not (isinstance(count, str) and _DICE.search(count)) or "countDice" in sent:
            return sent
        return {key: value for key, value in sent.items() if key != "count"} | {"countDice": count}

    @property
    def by_name(self) -> str | None:
        """What it names and does not describe."""
        return self.item or (None if any(getattr(self, field, ()) for field in things.LISTS) else self.found)

    def parts(self, encounter: "Encounter") -> tuple[Command, ...]:
        """A find's count and an item from the catalogue are written out, so that a replay needs neither."""
        ruleset, game, whole = encounter.ruleset, encounter.game, self
        waiting = lookup(encounter.register.finds, self.found or "")
        if waiting and self.count == 1 and not self.count_dice:
            whole = self.but(count=waiting.count)
        name, target = self.by_name, lookup(game.combatants, self.target)
        if not name or not (target or is_party(game, self.target)):
            return (whole,)
        if target and things.matching(list(things.carried(target)), name):
            return (whole,)
        if not (item := ruleset.handling.item_called(ruleset.perk_catalogue(), name)):
            return (whole,)
        sent = whole.but(item=None, count=1).as_sent()[self.key]
        sent["items"] = [*sent.get("items", ()), item | {"count": whole.count}]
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
    count_roll: Annotated[Roll | None, _OF_A_LIBRARY, ADDED] = None
    """The dice that said how many."""

    def veiled(self) -> Event:
        return Glimpsed(stands_for="gearChanged", subject=self.name)


class GroundCleared(OpenEvent):
    """All that lay on the ground was left behind."""

    needs = "party"

    type: Literal["groundCleared"] = "groundCleared"

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.but(ground=())


def grant(play: Play[Any], command: Grant) -> None:
    targets, new = one_or_all(play, command.target, "target"), described(play, command)
    # A secret roll's finds are not in the players' ledger.
    if command.found and not play.replaying:
        find(play.register.finds, command.found, "waiting find", "found")
    dice = _count_dice(command, len(targets))
    count = command.count if command.by_name or command.count != 1 else None
    play.expect(lambda: len(targets) * (_STEPS_A_SHEET + len(new)))
    named = _by_name(play, command, targets) if command.by_name else None

    def lots(target: Combatant, count: int | None) -> list[Lot]:
        if named:
            own = things.matching([lot for lot in things.carried(target) if lot.stacks], str(command.by_name))
            return [*new, *things.several(next(iter(own), named), count, "count")]
        if count is not None and (len(new) > 1 or not play.ruleset.has("library")):
            raise Refusal(Code.INVALID_INPUT, "`count` goes with `item`. A new thing has its own.", "count")
        if not new:
            lists = ", ".join(("item", *things.lists_in(play.ruleset)))
            raise Refusal(Code.INVALID_INPUT, f"Say what to grant, in one of: {lists}.")
        return [copy for lot in new for copy in things.several(lot, count, "count")]

    counts = [count] * len(targets)
    if command.found and len(targets) > 1:
        counts = _shares(command, count or sum(lot.count for lot in new), len(targets))
    if dice:
        # Whatever they come to then fits, so nothing is refused after them.
        for target in targets:
            things.holding(target, *lots(target, dice.highest))
    for target, share in zip(targets, counts, strict=True):
        roll = dice.roll(play.dice(None)) if dice else None
        gained = lots(target, max(0, roll.total) if roll else share)
        told = things.told(gained) if play.ruleset.has("library") else tuple(lot.told for lot in gained)
        supplied = Supplied(name=target.name, gained=told, reason=command.reason, count_roll=roll)
        play.announce(supplied, play.game.with_combatant(things.holding(target, *gained)))
    if command.found:
        finds = tuple(each for each in play.register.finds if fold(each.name) != fold(command.found))
        play.register = play.register.but(finds=finds)


def _shares(command: Grant, total: int, members: int) -> list[int | None]:
    """What will not divide goes to those who are listed first, one each."""
    if command.count_dice:
        raise Refusal(Code.INVALID_INPUT, "A find is shared as it was found. Leave out the dice.", "count")
    if total < members:
        message = f"{command.found} ×{total} is too few for a party of {members} to share. Name who gets it."
        raise Refusal(Code.NOT_ENOUGH, message, "target")
    return [total // members + (place < total % members) for place in range(members)]


def described(play: Play[Any], command: Command) -> list[Lot]:
    """The new things in a command's lists, which are a sheet's."""
    lots = (
        Lot(field, thing)
        for field in things.lists_of(play.ruleset.sheet)
        for thing in getattr(command, field)
    )
    return [play.ruleset.handling.as_new(play, lot) for lot in lots]


def _count_dice(command: Grant, rolls: int) -> Notation | None:
    if command.count_dice is None:
        return None
    dice = parse_field(command.count_dice, "count", strict=True)
    if command.count != 1 or dice.label:
        raise Refusal(Code.INVALID_INPUT, "Give one count: a number, or dice such as 14+7dc.", "count")
    if not 1 <= dice.highest <= limits.POINTS or rolls * dice.most_dice > limits.DRAWS:
        message = f"A count must come to between 1 and {limits.POINTS:,}, in at most {limits.DRAWS:,} dice."
        raise Refusal(Code.LIMIT_EXCEEDED, message, "count")
    return dice


def _by_name(play: Play[Any], command: Grant, owners: Sequence[Combatant]) -> Lot:
    """A find that nothing describes is an item with no rules."""
    try:
        return more_of(owners, str(command.by_name), "item")
    except UnknownName as refusal:
        if command.item or "items" not in things.lists_in(play.ruleset):
            lists = ", ".join(things.lists_in(play.ruleset))
            refusal.message += f" Describe a new thing as a sheet does, in one of: {lists}." * bool(lists)
            raise
    model = next(models_in(play.ruleset.sheet.model_fields["items"].annotation))
    return Lot("items", read(model, play.ruleset.handling.plain_item | {"name": command.found}, "found"))


def more_of(owners: Sequence[Combatant], typed: str, field: str) -> Lot:
    """A stack of the first owner's, an item that needs no describing, or else a stack of another's."""
    known: list[Lot] = []
    for owner in owners:
        own = [lot for lot in things.carried(owner) if lot.stacks]
        own += (Lot("items", item) for item in owner.sheet.common_items())
        if found := things.matching(own, typed):
            return found[0]
        known = known or own
    raise unknown(typed, [lot.name for lot in known], f"item that {owners[0].name} can have more of", field)


def take(play: Play[Any], command: Take) -> None:
    target = play.game.find(command.target, "target")
    lot = things.pick(target, command.item, command.count)
    supplied = Supplied(name=target.name, given_up=(lot.told,), reason=command.reason)
    play.announce(supplied, play.game.with_combatant(things.without(target, lot)))


def clear_ground(play: Play[Any], _: ClearGround) -> None:
    if not play.game.ground:
        raise Refusal(Code.NOTHING_TO_DO, "Nothing lies on the ground.")
    play.record(GroundCleared())
