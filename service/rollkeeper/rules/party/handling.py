"""Giving, dropping, picking up and looting."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from rollkeeper.base import limits
from rollkeeper.base.model import Json, Name, PositivePoints, Text, ThingName
from rollkeeper.base.names import unknown
from rollkeeper.base.reading import models_in
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import health, turns
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import Event, Glimpsed, OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party import things
from rollkeeper.rules.party.hooks import Place
from rollkeeper.rules.party.things import Lot, Thing
from rollkeeper.rules.state.game import Combatant, Phase, Pile, allied


class Give(ActorCommand):
    """Hand over an item, a weapon, ammo or caps. In a fight it costs what using an item does."""

    key = "give"
    needs = "party"

    target: Name
    """Who gets it. In a fight they must be at arm's length."""
    item: ThingName
    """What to give: its name, or `caps`."""
    count: PositivePoints = 1
    """How many."""


class Drop(ActorCommand):
    """Put something on the ground, in everyone's sight. In a fight it costs what using an item does."""

    key = "drop"
    needs = "party"

    item: ThingName
    """What to drop: its name, or `caps`."""
    count: PositivePoints = 1
    """How many."""


class PickUp(ActorCommand):
    """Take something from the ground. In a fight it costs what using an item does."""

    key = "pickUp"
    needs = "party"

    item: ThingName
    """What to pick up. In a fight it must be at arm's length."""
    count: PositivePoints | None = None
    """How many, if not the whole pile."""


class Loot(ActorCommand):
    """Take what a dead or down enemy carries, after the fight."""

    key = "loot"
    needs = "party"

    body: Name = Field(alias="from")
    """Whom to take it from."""
    items: Annotated[tuple[ThingName, ...], Field(max_length=2 * limits.LIST_ITEMS)] = ()
    """What to take. Without this, everything."""


class Gave(Event):
    """Something was handed over."""

    needs = "party"

    type: Literal["gave"] = "gave"
    actor: str
    """Who gave it."""
    target: str
    """Who got it."""
    thing: Thing
    """What."""

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.actor, against=self.target)


class Dropped(OpenEvent):
    """Something was put on the ground, where all can see it, whoever carried it."""

    needs = "party"

    type: Literal["dropped"] = "dropped"
    actor: str
    """Who dropped it."""
    thing: Thing
    """What."""


class PickedUp(OpenEvent):
    """Something was taken from the ground."""

    needs = "party"

    type: Literal["pickedUp"] = "pickedUp"
    actor: str
    """Who took it."""
    thing: Thing
    """What."""


class Looted(Event):
    """Things were taken from a beaten enemy."""

    needs = "party"

    type: Literal["looted"] = "looted"
    actor: str
    """Who took them."""
    target: str
    """From whom."""
    taken: tuple[Text, ...]
    """What they are called."""
    counts: tuple[int, ...]
    """How many of each."""

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.actor, against=self.target)


@contextmanager
def handling(play: Play[Any], typed: str) -> Iterator[Combatant]:
    """The actor, once they have paid what their system asks."""
    fighting, name = play.game.phase is Phase.FIGHTING, play.game.find(typed, "actor").name
    if fighting:
        play.ruleset.handling.pay(play, name)
    turns.require_active(play.game[name])
    yield play.game[name]
    if fighting:
        play.ruleset.handling.done(play)


def _require_reach(play: Play[Any], actor: Combatant, place: Place, name: str) -> None:
    if play.game.phase is Phase.FIGHTING:
        play.ruleset.handling.require_reach(play.game, play.ruleset.handling.place_of(actor), place, name)


def as_left_by(play: Play[Any], owner: Combatant, lot: Lot) -> Lot:
    """What an enemy hands over or drops is as good as looted."""
    if any(not other.npc and allied(other, owner) for other in play.game.combatants):
        return lot
    return replace(lot, thing=play.ruleset.handling.as_loot(play, lot.thing))


def give(play: Play[Any], command: Give) -> None:
    with handling(play, command.actor) as actor:
        target = play.game.find(command.target, "target")
        if target.id == actor.id:
            raise Refusal(Code.INVALID_TARGET, "Name someone else to give it to.", "target")
        health.require_present(target)
        _require_reach(play, actor, play.ruleset.handling.place_of(target), target.name)
        lot = things.pick(actor, command.item, command.count)
        game = play.game.with_combatant(things.without(actor, lot)).with_combatant(
            things.holding(target, as_left_by(play, actor, lot))
        )
        play.announce(Gave(actor=actor.name, target=target.name, thing=lot.told), game)


def drop(play: Play[Any], command: Drop) -> None:
    with handling(play, command.actor) as actor:
        lot = things.pick(actor, command.item, command.count)
        if len(play.game.ground) >= limits.LIST_ITEMS:
            message = f"The ground is limited to {limits.LIST_ITEMS} piles. The GM can `clearGround`."
            raise Refusal(Code.LIMIT_EXCEEDED, message)
        ground = (
            *play.game.ground,
            _pile(as_left_by(play, actor, lot), play.ruleset.handling.place_of(actor)),
        )
        game = play.game.with_combatant(things.without(actor, lot)).but(ground=ground)
        play.announce(Dropped(actor=actor.name, thing=lot.told), game)


def pick_up(play: Play[Any], command: PickUp) -> None:
    with handling(play, command.actor) as actor:
        ground = list(play.game.ground)
        lots = [_lot(play, pile) for pile in ground]
        if not (found := things.matching(lots, command.item)):
            raise unknown(command.item, [lot.name for lot in lots], "thing on the ground", "item")
        piles = [n for n, lot in enumerate(lots) if lot in found and lot.count >= (command.count or 1)]
        if not piles:
            raise Refusal(Code.NOT_ENOUGH, f"No pile of {found[0].name} holds {command.count}.", "count")
        place = _first_in_reach(play, actor, piles)
        lot = lots[place].only(command.count or lots[place].count)
        left = lots[place].count - lot.count
        ground[place : place + 1] = [_pile(lot.only(left), ground[place].place)] if left else []
        game = play.game.with_combatant(things.holding(actor, lot)).but(ground=tuple(ground))
        play.announce(PickedUp(actor=actor.name, thing=lot.told), game)


def _first_in_reach(play: Play[Any], actor: Combatant, piles: list[int]) -> int:
    try:
        _require_reach(play, actor, play.game.ground[piles[0]].place, "That pile")
    except Refusal:
        if len(piles) == 1:
            raise
        return _first_in_reach(play, actor, piles[1:])
    return piles[0]


def _pile(lot: Lot, place: Place) -> Pile:
    thing, weapon = lot.thing.as_json(), lot.weapon and lot.weapon.as_json()
    return Pile(name=lot.name, count=lot.count, field=lot.field, thing=thing, place=place, weapon=weapon)


def _lot(play: Play[Any], pile: Pile) -> Lot:
    def read(field: str, stored: Json) -> Any:
        return next(models_in(play.ruleset.sheet.model_fields[field].annotation), Thing).model_validate(
            stored
        )

    return Lot(pile.field, read(pile.field, pile.thing), pile.weapon and read("weapons", pile.weapon))


def looter_and_body(play: Play[Any], actor: str, body: str) -> tuple[Any, Any]:
    if play.game.phase is not Phase.ENDED:
        raise Refusal(Code.WRONG_PHASE, "Looting waits until the fight is over.")
    looter, beaten = play.game.find(actor, "actor"), play.game.find(body, "from")
    turns.require_active(looter)
    if allied(looter, beaten) or not beaten.beaten:
        raise Refusal(Code.INVALID_TARGET, "Only a dead or down enemy can be looted.", "from")
    return looter, beaten


def loot(play: Play[Any], command: Loot) -> None:
    actor, body = looter_and_body(play, command.actor, command.body)
    lots = [lot for lot in things.carried(body) if lot.count]
    wanted: list[Lot] = []
    for typed in command.items:
        if not (found := things.matching(lots, typed)):
            raise unknown(typed, [lot.name for lot in lots], f"gear left on {body.name}", "items")
        wanted += found
    taken = [lot for lot in lots if not wanted or lot in wanted]
    if not taken:
        raise Refusal(Code.NOTHING_TO_DO, f"{body.name} has nothing left to take.", "from")
    for lot in taken:
        body = things.without(body, lot)
    taken = [replace(lot, thing=play.ruleset.handling.as_loot(play, lot.thing)) for lot in taken]
    names, counts = tuple(lot.name for lot in taken), tuple(lot.count for lot in taken)
    play.announce(
        Looted(actor=actor.name, target=body.name, taken=names, counts=counts),
        play.game.with_combatant(body).with_combatant(things.holding(actor, *taken)),
    )
