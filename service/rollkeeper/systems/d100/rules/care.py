"""Recover, first aid and items. Outside a fight they cost nothing."""

from typing import Literal

from rollkeeper.base.model import Name
from rollkeeper.rules.commands import health, items
from rollkeeper.rules.dice.notation import Roll, parse
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import Event, Glimpsed
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks import using
from rollkeeper.rules.perks.situation import situation
from rollkeeper.rules.state.game import Phase
from rollkeeper.rules.state.modifiers import Term, Working, working
from rollkeeper.systems.d100.rules import actions, armor, movement
from rollkeeper.systems.d100.rules.fight import Fight, Fighter


class Recover(ActorCommand):
    """Regain hit points. It takes all of a turn's actions."""

    key = "recover"


class FirstAid(ActorCommand):
    """Try to heal someone within reach, which wakes the down. It takes one action."""

    key = "firstAid"

    target: Name | None = None
    """Who is treated, if not the actor."""


class UseItem(items.UseItem):
    """Use up an item on oneself or someone within reach. It takes one action."""


class Recovered(Event):
    """A combatant spent their turn recovering."""

    type: Literal["recovered"] = "recovered"
    actor: str
    """Who."""
    healing_roll: Roll | None = None
    """The hit points that they regain."""

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.actor)


class Treated(Event):
    """First aid was tried."""

    type: Literal["treated"] = "treated"
    actor: str
    """By whom."""
    target: str
    """On whom."""
    aid_roll: Working
    """A d100 and the actor's WIS."""
    aid_needs: int
    """What that had to reach."""
    healing_roll: Roll | None = None
    """The hit points restored, if it worked."""

    def veiled(self) -> Event:
        worked = self.healing_roll is not None
        return Glimpsed(stands_for=self.type, subject=self.actor, against=self.target, landed=worked)


def recover(play: Play[Fight], command: Recover) -> None:
    actor = actions.spend_if_fighting(play, command.actor, actions.in_a_turn(play.game))
    healing = parse(play.game.options.recover_heals, strict=False).roll(play.dice(actor.name))
    play.record(Recovered(actor=actor.name, healing_roll=healing))
    health.mend(
        play, actor.name, using.healing(play, actor.name, actor.name, max(0, healing.total), "recover")
    )


def first_aid(play: Play[Fight], command: FirstAid) -> None:
    actor = actions.spend_if_fighting(play, command.actor)
    patient, options = _within_reach(play.game, actor, command.target), play.game.options

    perks = situation(play.game, actor, patient, words=("firstAid",))
    aid = working(
        Term(code="d100", value=play.roll(100, actor.name)),
        *perks.extend("firstAid", *perks.attribute("wis")),
    )
    needs = options.first_aid_needs
    healing = (
        parse(options.first_aid_heals, strict=False).roll(play.dice(actor.name))
        if aid.total >= needs
        else None
    )
    play.record(
        Treated(actor=actor.name, target=patient.name, aid_roll=aid, aid_needs=needs, healing_roll=healing)
    )
    if healing:
        health.mend(
            play,
            patient.name,
            using.healing(play, actor.name, patient.name, max(0, healing.total), "firstAid"),
        )


def use_item(play: Play[Fight], command: UseItem) -> None:
    actor = actions.spend_if_fighting(play, command.actor)
    item = items.take_out(actor.sheet.items, actor.name, command.item)
    target = _within_reach(play.game, actor, command.target)
    items.use_up(play, actor.name, item, target.name)
    armor.repair(play, target.name, target.sheet.armor, item.repair)


def _within_reach(game: Fight, actor: Fighter, typed: str | None) -> Fighter:
    target = game.find(typed or actor.name, "target")
    health.require_present(target)
    # Once the fight is over, there is time to walk to anyone.
    if game.phase is Phase.FIGHTING:
        movement.require_reach(game, target.name, actor.metres_to(target))
    return target
