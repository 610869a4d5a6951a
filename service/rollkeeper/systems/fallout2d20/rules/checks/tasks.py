"""Tests for their own sake, in a fight or outside one: plain, assisted and opposed."""

from typing import Annotated, Literal

from pydantic import Field

from rollkeeper.base.model import NOT_BOOL, SHORT_LIST, Label, Model, Name, Text
from rollkeeper.base.names import lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import turns
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import GlimpsedByActorAndTarget
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.state.game import allied
from rollkeeper.rules.state.modifiers import Term, at_least_zero
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter, OpenTest, Pledge
from rollkeeper.systems.fallout2d20.rules.character.sheet import Origin
from rollkeeper.systems.fallout2d20.rules.character.skills import Attribute, Skill
from rollkeeper.systems.fallout2d20.rules.checks import paused_tests, skill_tests
from rollkeeper.systems.fallout2d20.rules.checks.rolls import SkillTest
from rollkeeper.systems.fallout2d20.rules.checks.skill_tests import (
    Effort,
    Planned,
    Purpose,
    Tested,
)
from rollkeeper.systems.fallout2d20.rules.fight import Fight
from rollkeeper.systems.fallout2d20.rules.turn import actions
from rollkeeper.systems.fallout2d20.rules.turn.actions import ActionKind, Taken


class Opposing(Model):
    name: Name
    """Who resists."""
    skill: Skill
    """With which skill."""
    attribute: Attribute | None = None
    """With which attribute, if not the skill's usual one."""


class Opponent(Effort, Opposing):
    """The other side of an opposed test. Only a seat that controls them may spend their AP or Luck."""


class Task(ActorCommand):
    skill: Skill
    """The skill."""
    difficulty: Annotated[int, Field(ge=0, le=20), NOT_BOOL] | None = None
    """The successes needed. Without this it is 1, or the opponent's successes."""
    attribute: Attribute | None = None
    """The attribute, if not the skill's usual one."""
    label: Label | None = None
    """What it is for."""
    opponent: Opponent | None = None
    """Who rolls first, to set the difficulty."""
    helpers: Annotated[tuple[Name, ...], SHORT_LIST] = ()
    """Who assists, outside a fight, with the same skill. Otherwise helpers send `assist` first."""
    complication_range: Annotated[int, Field(ge=1, le=numbers.WIDEST_COMPLICATION_RANGE), NOT_BOOL] = 1
    """How many faces are complications: 1 is the 20, and 5 is 16 to 20."""
    by_sight: bool = False
    """Whether it relies on sight, so that a head injury adds 2."""
    free: bool = False
    """The GM calls for it in a fight, so it takes no action and needs no turn."""
    pause: Annotated[bool, needs("paused_tests"), ADDED] = False
    """Stop once the dice are shown, so that you can re-roll or keep them."""


class Test(Effort, Task):
    """Make a skill test. In a fight it is a major action."""

    key = "test"


class Assist(ActorCommand):
    """Add a d20 to someone's next test. In a fight it is a major action, good until the helper's turn."""

    key = "assist"

    target: Name
    """Whom to help."""
    skill: Skill | None = None
    """The helper's skill. Without this they roll what the leader rolls."""
    attribute: Attribute | None = None
    """The helper's attribute, if not that skill's usual one."""


class CommandNpc(ActorCommand):
    """Major action: give an allied NPC an order, and assist its next test."""

    key = "commandNpc"

    target: Name
    """The NPC."""
    order: Label | None = None
    """What it is told to do."""


class AssistOffered(GlimpsedByActorAndTarget):
    """A combatant will assist another's next test."""

    type: Literal["assistOffered"] = "assistOffered"
    actor: str
    """The helper."""
    target: str
    """The leader."""
    helping_skill: Skill | None = None
    """The helper's skill, if it is not to be the leader's."""
    helping_attribute: Attribute | None = None
    """The helper's attribute, if not that skill's usual one."""
    label: Text | None = None
    """The order that an NPC was given."""

    def apply(self, game: Fight) -> Fight:
        pledge = Pledge(leader=self.target, skill=self.helping_skill, attribute=self.helping_attribute)
        return game.changing_turn(self.actor, pledge=pledge)


def assist(play: Play[Fight], command: Assist) -> None:
    helper = actions.take_major_if_fighting(play, command.actor, ActionKind.ASSIST).actor
    leader = _someone_else(play.game, helper, command.target, "target")
    if command.skill:
        skill_tests.hand(helper, command.skill, command.attribute)
    elif command.attribute:
        raise Refusal(Code.INVALID_INPUT, "An assist with an attribute needs a skill too.", "skill")
    play.record(
        AssistOffered(
            actor=helper.name,
            target=leader.name,
            helping_skill=command.skill,
            helping_attribute=command.attribute,
        )
    )


def command_npc(play: Play[Fight], command: CommandNpc) -> None:
    actor = actions.take_major(play, command.actor, ActionKind.COMMAND_NPC).actor
    npc = _someone_else(play.game, actor, command.target, "target")
    if not npc.npc or not allied(actor, npc):
        raise Refusal(Code.INVALID_TARGET, "Only an NPC on the same side takes orders.", "target")
    attribute, skill = Attribute.CHA, Skill.SURVIVAL if npc.sheet.creature else Skill.SPEECH
    if npc.sheet.origin is Origin.ROBOT:
        attribute, skill = Attribute.INT, Skill.SCIENCE
    play.record(
        AssistOffered(
            actor=actor.name,
            target=npc.name,
            helping_skill=skill,
            helping_attribute=attribute,
            label=command.order,
        )
    )


def test(play: Play[Fight], command: Test) -> None:
    if command.free:
        play.require_gm("call for a test that takes no action", "free")
        make(play, command, actions.take_none(play, command.actor))
    else:
        make(play, command, actions.take_major_if_fighting(play, command.actor, ActionKind.TEST))


def make(play: Play[Fight], command: Test, taken: Taken, pause_if_worth_it: bool = False) -> None:
    actor, penalty = taken
    facts = [word for word, holds in (("sight", command.by_sight), ("opposed", command.opponent)) if holds]
    _enlist_helpers(play, actor, command)
    if command.opponent and command.difficulty is not None:
        message = "The opponent's successes are the difficulty. Leave out `difficulty` or `opponent`."
        raise Refusal(Code.INVALID_INPUT, message, "difficulty")

    # The difficulty is worked out again after the opponent's dice, when nothing may be refused.
    game = play.game

    def set_up(base: Term) -> Planned:
        return skill_tests.ordinary(
            game,
            actor,
            command,
            command.skill,
            command.attribute,
            (base, *penalty),
            *facts,
            foe=lookup(game.combatants, command.opponent.name) if command.opponent else None,
            complication_range=command.complication_range,
        )

    base = Term(code="difficulty", value=1 if command.difficulty is None else command.difficulty)
    planned, perks, payer = set_up(base)
    planned, rival = skill_tests.pay(play, planned, command, payer), None
    if command.opponent:
        rival = _oppose(play, actor, command.opponent)
        planned = planned.but(difficulty=set_up(Term(code="opponent", value=rival.successes)).test.difficulty)
        skill_tests.pay_for_sums(play, planned, payer)
    if command.pause:
        rolled = skill_tests.push_luck(
            play, skill_tests.roll(play, planned, command.buy_dice), command.miss_fortune
        )
    else:
        rolled = skill_tests.throw(play, planned, command, payer)
    against = rival.leader.roller if rival else None
    play.record(
        Tested(
            actor=actor.name,
            skill_test=rolled,
            test_purpose=Purpose.TEST,
            against=against,
            label=command.label,
        )
    )
    if command.pause or (pause_if_worth_it and _could_do_better(play.game[actor.name], rolled)):
        words = (*facts, *skill_tests.words_of(actor, command.skill, command.attribute, command))
        opened = OpenTest(test=rolled, label=command.label, against=against, words=words, use=payer.use)
        paused_tests.pause(play, opened)
    else:
        paused_tests.stand(play, rolled, perks, payer)


def _could_do_better(fighter: Fighter, test: SkillTest) -> bool:
    by_a_perk = (
        rule.stat == "d20Rerolls" for perk in fighter.sheet.perks if perk.optional for rule in perk.rules
    )
    troubled = not test.passed or test.complications > 0
    return (
        troubled
        and len(test.rerolls) < len(test.leader.faces)
        and (fighter.luck_points > 0 or any(by_a_perk))
    )


def _oppose(play: Play[Fight], actor: Fighter, effort: Opponent) -> SkillTest:
    opponent = _someone_else(play.game, actor, effort.name, "opponent")
    if effort.buy_dice or effort.stacked_deck or effort.miss_fortune or effort.use:
        play.require_control(opponent.name, "opponent")
    if effort.modifiers:
        message = "An opponent has no difficulty to modify. Put `modifiers` on the test itself."
        raise Refusal(Code.INVALID_INPUT, message, "opponent.modifiers")
    planned, perks, payer = skill_tests.ordinary(
        play.game, opponent, effort, effort.skill, effort.attribute, (), "opposed", foe=actor
    )
    planned = skill_tests.pay(play, planned.but(difficulty=at_least_zero()), effort, payer)
    rolled = skill_tests.throw(play, planned, effort, payer, even_if_passing=True)
    play.record(
        Tested(actor=opponent.name, skill_test=rolled, test_purpose=Purpose.OPPOSE, against=actor.name)
    )
    skill_tests.conclude(play, rolled, perks, payer)
    return rolled


def _enlist_helpers(play: Play[Fight], actor: Fighter, command: Test) -> None:
    if command.helpers and play.game.fighting:
        message = "In a fight, assisting is a major action: each helper sends `assist` on their own turn."
        raise Refusal(Code.AGAINST_THE_RULES, message, "helpers")
    for typed in command.helpers:
        helper = _someone_else(play.game, actor, typed, "helpers")
        play.require_control(helper.name, "helpers")
        play.record(AssistOffered(actor=helper.name, target=actor.name))


def _someone_else(game: Fight, actor: Fighter, typed: str, field: str) -> Fighter:
    other = game.find(typed, field)
    if other.name == actor.name:
        raise Refusal(Code.INVALID_TARGET, "That takes two. Choose someone else.", field)
    turns.require_active(other, field)
    return other
