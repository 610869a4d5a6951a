"""Damage that comes as a turn ends: bleeding, and the Persistent effect."""

from typing import Literal

from rollkeeper.base.model import Name
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import GlimpsedByActorAndTarget, OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.modifiers import Term, working
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location, Part
from rollkeeper.systems.fallout2d20.rules.character.fighter import Persistent
from rollkeeper.systems.fallout2d20.rules.character.skills import Attribute, Skill
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType
from rollkeeper.systems.fallout2d20.rules.checks import skill_tests
from rollkeeper.systems.fallout2d20.rules.checks.skill_tests import Effort, Purpose
from rollkeeper.systems.fallout2d20.rules.combat import damage
from rollkeeper.systems.fallout2d20.rules.combat.damage import Blow, Harm
from rollkeeper.systems.fallout2d20.rules.fight import Fight
from rollkeeper.systems.fallout2d20.rules.turn import actions
from rollkeeper.systems.fallout2d20.rules.turn.actions import ActionKind

# It bounds the dice that the end of one turn can draw.
MOST_AT_ONCE = 10

_BLEEDING = working(Term(code="torsoInjury", value=numbers.BLEEDING_DICE))


class Stopping(ActorCommand):
    target: Name | None = None
    """Who suffers it, if not the actor."""
    skill: Skill = Skill.SURVIVAL
    """The skill that suits the means."""
    attribute: Attribute | None = None
    """The attribute, if not the skill's usual one."""


class StopPersistent(Effort, Stopping):
    """Major action: a test to end the oldest Persistent damage on oneself, or on someone in the zone."""

    key = "stopPersistent"


class PersistentBegan(GlimpsedByActorAndTarget):
    """A weapon's damage will come again as the target's turns end."""

    type: Literal["persistentBegan"] = "persistentBegan"
    actor: str
    """Whose weapon."""
    target: str
    """Who suffers it."""
    persistent_dice: int
    """The combat dice each time."""
    persistent_types: tuple[DamageType, ...]
    """Its kinds of damage."""
    persistent_at: Location
    """Where it falls."""
    persistent_turns: int
    """For how many turns, which is also the difficulty of stopping it."""

    def apply(self, game: Fight) -> Fight:
        new = Persistent(
            attacker=self.actor,
            dice=self.persistent_dice,
            types=self.persistent_types,
            location=self.persistent_at,
            difficulty=self.persistent_turns,
            turns_left=self.persistent_turns,
            waits=game.turn == self.target,
        )
        suffered = (*game[self.target].conditions.persistent, new)[-MOST_AT_ONCE:]
        return game.changing_conditions(self.target, persistent=suffered)


class PersistentWaned(OpenEvent):
    """A turn's Persistent damage is over."""

    type: Literal["persistentWaned"] = "persistentWaned"
    name: str
    """Who suffers it."""

    def apply(self, game: Fight) -> Fight:
        waned = (
            p.but(waits=False) if p.waits else p.but(turns_left=p.turns_left - 1)
            for p in game[self.name].conditions.persistent
        )
        return game.changing_conditions(self.name, persistent=tuple(p for p in waned if p.turns_left))


class PersistentStopped(OpenEvent):
    """The oldest Persistent damage on a combatant was ended."""

    type: Literal["persistentStopped"] = "persistentStopped"
    name: str
    """Who suffered it."""

    def apply(self, game: Fight) -> Fight:
        return game.changing_conditions(self.name, persistent=game[self.name].conditions.persistent[1:])


def bleed(play: Play[Fight], name: str) -> None:
    fighter = play.game[name]
    if fighter.active and fighter.hurt_in(Part.TORSO) and not fighter.turn.newly_bleeding:
        total = damage.roll_dice(play, name, Harm.BLEEDING, _BLEEDING).total
        damage.strike(
            play, Blow(target=name, harm=Harm.BLEEDING, amount=total, location=damage.torso_of(fighter))
        )


def persist(play: Play[Fight], name: str) -> None:
    suffered = play.game[name].conditions.persistent
    for each in suffered:
        victim = play.game[name]
        if each.waits or not victim.takes_turns:
            continue
        rolled = damage.roll_dice(
            play, each.attacker, Harm.PERSISTENT, working(Term(code="weapon", value=each.dice))
        )
        blow = Blow(
            target=name,
            harm=Harm.PERSISTENT,
            amount=rolled.total,
            types=each.types,
            # The GM may have corrected the anatomy since.
            location=each.location if victim.has(each.location) else damage.torso_of(victim),
            attacker=each.attacker,
        )
        damage.strike(play, blow)
    if suffered:
        play.record(PersistentWaned(name=name))


def stop_persistent(play: Play[Fight], command: StopPersistent) -> None:
    actor, penalty = actions.take_major(play, command.actor, ActionKind.STOP_PERSISTENT)
    victim = actions.within_zone(play.game, actor, command.target)
    if not victim.conditions.persistent:
        raise Refusal(Code.NOTHING_TO_DO, f"{victim.name} suffers no Persistent damage.", "target")
    difficulty = (Term(code="persistent", value=victim.conditions.persistent[0].difficulty), *penalty)
    planned = skill_tests.ordinary(
        play.game, actor, command, command.skill, command.attribute, difficulty, "stopPersistent"
    )
    passed, surplus = skill_tests.make(play, planned, command, Purpose.STOP_PERSISTENT, victim.name)
    if passed:
        play.record(PersistentStopped(name=victim.name))
    surplus.save()
