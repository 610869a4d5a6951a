"""Items that are used up, for the systems that have them. Each says what using one costs."""

from typing import Any, Literal, TypeVar

from rollkeeper.base.model import Count, Model, Name, Points, Positive, Text, ThingName
from rollkeeper.base.names import find
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import effects, health
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import GlimpsedByActorAndTarget
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.perk import OwnRules
from rollkeeper.rules.perks.using import healing
from rollkeeper.rules.state.game import Game
from rollkeeper.rules.state.goods import Price, Weight
from rollkeeper.rules.state.modifiers import Modifiers


class Item(Model):
    """Something that is used up."""

    name: Name
    """What it is called."""
    count: Count = 1
    """How many are left."""
    heal: Points = 0
    """The hit points that one restores."""
    modifiers: Modifiers = ()
    """The effect that one gives."""
    turns: Positive | None = None
    """For how many of its taker's coming turns. Without this, the effect lasts the fight."""
    rules: OwnRules = ()
    """What else its effect does, written as a perk's rules are."""
    price: Price = None
    """What one is worth, in caps."""
    weight: Weight = None
    """What one weighs."""


Carried = TypeVar("Carried", bound=Item)


class UseItem(ActorCommand):
    """Use up an item."""

    key = "useItem"

    item: ThingName
    """One of the actor's items."""
    target: Name | None = None
    """Who gets its benefit, if not the actor."""


class ItemUsed(GlimpsedByActorAndTarget):
    """An item was used up."""

    type: Literal["itemUsed"] = "itemUsed"
    actor: str
    """Who used it."""
    target: str
    """On whom."""
    item: Text
    """The item."""
    left: int
    """How many the actor still has."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        items = tuple(
            i.but(count=self.left) if i.name == self.item else i for i in game[self.actor].sheet.items
        )
        return game.changing_sheet(self.actor, items=items)


def take_out(carried: tuple[Carried, ...], owner: str, typed: str) -> Carried:
    """The item called `typed`, provided that one is left."""
    item = find(carried, typed, f"item of {owner}'s", "item")
    if not item.count:
        raise Refusal(Code.NOT_ENOUGH, f"{owner} has no {item.name} left.", "item")
    return item


def use_up(play: Play[Any], actor: str, item: Item, target: str) -> None:
    health.require_present(play.game[target])
    play.record(ItemUsed(actor=actor, target=target, item=item.name, left=item.count - 1))
    if item.heal:
        health.mend(play, target, healing(play, actor, target, item.heal, "item"))
    if effect := effects.of_item(play, item, item.name, actor, target):
        play.record(effects.EffectAdded(target=target, effect=effect))
