"""Using an item."""

from rollkeeper.rules.commands import items, turns
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.game import Phase
from rollkeeper.systems.nukaloha.rules import posts
from rollkeeper.systems.nukaloha.rules.fight import Fight


class UseItem(items.UseItem):
    """Use up an item. In a fight it takes the turn, and outside one it is free."""


def use_item(play: Play[Fight], command: UseItem) -> None:
    fighting = play.game.phase is Phase.FIGHTING
    actor = posts.take_turn(play, command.actor) if fighting else play.game.find(command.actor, "actor")
    if fighting and not actor.active:
        return
    turns.require_active(actor)
    item = items.take_out(actor.sheet.items, actor.name, command.item)
    items.use_up(play, actor.name, item, play.game.find(command.target or actor.name, "target").name)
    if fighting:
        turns.finish_turn(play)
