"""The commands, the events that answer them, and the rules between the two."""

from typing import Literal

from rollkeeper import kit
from skirmish.fighter import Fighter, Play


class InitiativeRolled(kit.Event):
    """A fighter rolled for their place in the order."""

    type: Literal["initiativeRolled"] = "initiativeRolled"
    name: str
    """Who."""
    initiative: kit.Working
    """A d20 and their agility."""


def roll_initiative(play: Play) -> None:
    """The highest goes first. A tie goes to whoever joined first."""
    totals = {}
    for fighter in play.game.combatants:
        if fighter.active:
            roll = kit.working(_d20(play, fighter), kit.Term(code="agility", value=fighter.sheet.agility))
            play.record(InitiativeRolled(name=fighter.name, initiative=roll))
            totals[fighter.name] = roll.total
    kit.set_order(play, sorted(totals, key=lambda name: -totals[name]))


class Attack(kit.ActorCommand):
    """Strike at someone, which takes the turn."""

    key = "attack"

    target: kit.Name
    """Who is attacked."""


class Attacked(kit.Event):
    """An attack was rolled."""

    type: Literal["attacked"] = "attacked"
    actor: str
    """Who attacked."""
    target: str
    """Whom."""
    to_hit: kit.Working
    """A d20, might and bonuses."""
    armor_class: kit.Working
    """What it had to reach."""
    damage: kit.Working | None = None
    """The weapon's die and might. Null for a miss."""

    def veiled(self) -> kit.Event:
        hit = self.damage is not None
        return kit.Glimpsed(stands_for=self.type, subject=self.actor, against=self.target, landed=hit)


def attack(play: Play, command: Attack) -> None:
    actor, target = _facing(play, command.actor, command.target)

    to_hit = kit.working(_d20(play, actor), _might(actor), *kit.bonuses(actor.modifiers, "toHit"))
    damage = None
    if to_hit.total >= target.armor_class.total:
        sides = actor.sheet.damage_die
        damage = kit.working(kit.Term(code=f"d{sides}", value=play.roll(sides, actor.name)), _might(actor))
    play.record(
        Attacked(
            actor=actor.name, target=target.name, to_hit=to_hit, armor_class=target.armor_class, damage=damage
        )
    )
    if damage:
        kit.hurt(play, target.name, damage.total)
    kit.finish_turn(play)


class Trip(kit.ActorCommand):
    """Try to knock someone prone, which takes the turn."""

    key = "trip"

    target: kit.Name
    """Who is tripped."""


class Tripped(kit.Event):
    """Two fighters matched their might."""

    type: Literal["tripped"] = "tripped"
    actor: str
    """Who tried."""
    target: str
    """Against whom."""
    push: kit.Working
    """The actor's d20 and might."""
    footing: kit.Working
    """The target's d20 and might."""
    fell: bool
    """Whether the push was the higher."""

    def veiled(self) -> kit.Event:
        return kit.Glimpsed(stands_for=self.type, subject=self.actor, against=self.target, landed=self.fell)


def trip(play: Play, command: Trip) -> None:
    actor, target = _facing(play, command.actor, command.target)

    push = kit.working(_d20(play, actor), _might(actor))
    footing = kit.working(_d20(play, target), _might(target))
    fell = push.total > footing.total
    play.record(Tripped(actor=actor.name, target=target.name, push=push, footing=footing, fell=fell))
    if fell:
        kit.give_condition(play, target.name, "Prone", turns=1, toHit=-2, armorClass=-4)
    kit.finish_turn(play)


def _facing(play: Play, actor_name: str, target_name: str) -> tuple[Fighter, Fighter]:
    """Every refusal is here, before the first die."""
    actor, target = kit.acting(play.game, actor_name), play.game.find(target_name, "target")
    kit.require_present(target)
    if kit.allied(actor, target):
        raise kit.Refusal(kit.Code.INVALID_TARGET, f"{target.name} is on {actor.name}'s side.", "target")
    return actor, target


def _d20(play: Play, fighter: Fighter) -> kit.Term:
    return kit.Term(code="d20", value=play.roll(20, fighter.name))


def _might(fighter: Fighter) -> kit.Term:
    return kit.Term(code="might", value=fighter.sheet.might)
