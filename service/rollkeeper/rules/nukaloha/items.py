"""Using an item."""

from typing import Literal

from rollkeeper.model import Name
from rollkeeper.names import find
from rollkeeper.refusal import Code, Refusal
from rollkeeper.rules.nukaloha import posts
from rollkeeper.rules.nukaloha.fight import Fight
from rollkeeper.table import effects, health, turns
from rollkeeper.table.command import Action
from rollkeeper.table.event import Event, Glimpsed
from rollkeeper.table.game import Countdown, Effect, Phase
from rollkeeper.table.play import Play


class UseItem(Action):
    """Use up an item. In a fight it takes the turn, and outside one it is free."""

    key = "useItem"

    item: Name
    """One of the actor's items."""
    target: Name | None = None
    """Who gets its benefit, if not the actor."""


class ItemUsed(Event):
    """An item was used up."""

    type: Literal["itemUsed"] = "itemUsed"
    actor: str
    """Who used it."""
    target: str
    """On whom."""
    item: str
    """The item."""
    left: int
    """How many the actor still has."""

    def apply(self, game: Fight) -> Fight:
        items = tuple(
            i.but(count=self.left) if i.name == self.item else i for i in game[self.actor].sheet.items
        )
        return game.changing_sheet(self.actor, items=items)

    def veiled(self) -> Event:
        return Glimpsed(seen=self.type, subject=self.actor, against=self.target)


def use_item(play: Play[Fight], command: UseItem) -> None:
    fighting = play.game.phase is Phase.FIGHTING
    actor = posts.take_turn(play, command.actor) if fighting else play.game.find(command.actor, "actor")
    turns.require_active(actor)
    item = find(actor.sheet.items, command.item, f"item of {actor.name}'s", "item")
    if not item.count:
        raise Refusal(Code.NOT_ENOUGH, f"{actor.name} has no {item.name} left.", "item")
    target = play.game.find(command.target or actor.name, "target")
    health.require_present(target)

    play.record(ItemUsed(actor=actor.name, target=target.name, item=item.name, left=item.count - 1))
    if item.heal:
        health.mend(play, target.name, item.heal)
    if item.modifiers:
        effects.require_room(play.game, target.name, item.name)
        countdown = Countdown(turns_of=target.name, at_start=False, left=item.turns) if item.turns else None
        effect = Effect(name=item.name, modifiers=item.modifiers, countdown=countdown)
        play.record(effects.EffectAdded(target=target.name, effect=effect))
    if fighting:
        turns.finish_turn(play)
