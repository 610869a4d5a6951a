"""The GM asks for a test, and each player answers with a tap."""

from typing import Annotated, Literal

from pydantic import Field

from rollkeeper.base.model import NOT_BOOL, SHORT_LIST, Label, Name
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import turns
from rollkeeper.rules.engine.command import ActorCommand, Command
from rollkeeper.rules.engine.event import OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party.members import PARTY, one_or_all
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.fighter import AskedTest
from rollkeeper.systems.fallout2d20.rules.character.skills import (
    CREATURE_ATTRIBUTES,
    CREATURE_SKILLS,
    USUAL_ATTRIBUTE,
    Attribute,
    Skill,
)
from rollkeeper.systems.fallout2d20.rules.checks import tasks
from rollkeeper.systems.fallout2d20.rules.checks.skill_tests import Effort
from rollkeeper.systems.fallout2d20.rules.fight import Fight
from rollkeeper.systems.fallout2d20.rules.turn import actions


class AskTest(Command):
    """Ask the party, or some of it, for a skill test. It replaces any that they have yet to answer."""

    key = "askTest"
    needs = "paused_tests"
    reveals_no_sheet = True

    skill: Skill
    """The skill."""
    difficulty: Annotated[int, Field(ge=0, le=20), NOT_BOOL] = 1
    """The successes needed."""
    attribute: Attribute | None = None
    """The attribute, if not the skill's usual one."""
    label: Label | None = None
    """What it is for."""
    targets: Annotated[tuple[Name, ...], SHORT_LIST] = ()
    """Who is asked, if not every player character who can act."""
    complication_range: Annotated[int, Field(ge=1, le=numbers.WIDEST_COMPLICATION_RANGE), NOT_BOOL] = 1
    """How many faces are complications: 1 is the 20, and 5 is 16 to 20."""


class WithdrawTest(Command):
    """Stop waiting for those who have not answered a test."""

    key = "withdrawTest"
    needs = "paused_tests"


class Answer(ActorCommand):
    skill: Skill | None = None
    """The skill that was asked for, so that a late tap never answers another test."""
    keep: bool = False
    """Let the dice stand. Otherwise it pauses if a re-roll could help, and Luck or a perk allows one."""


class TakeTest(Effort, Answer):
    """Roll the test that the GM asked for. It takes no action."""

    key = "takeTest"
    needs = "paused_tests"


class TestAsked(OpenEvent):
    """The GM asked for a test, or stopped waiting for one."""

    needs = "paused_tests"
    type: Literal["testAsked"] = "testAsked"
    names: tuple[str, ...]
    """Of whom."""
    asked_test: AskedTest | None = None
    """The test. Null withdraws it."""

    def apply(self, game: Fight) -> Fight:
        for name in self.names:
            game = game.changing_conditions(name, asked=self.asked_test)
        return game


def ask_test(play: Play[Fight], command: AskTest) -> None:
    if command.skill in CREATURE_SKILLS or command.attribute in CREATURE_ATTRIBUTES:
        message = "Ask for a character's skill and attribute. A creature rolls its own nearest."
        raise Refusal(
            Code.INVALID_INPUT, message, "skill" if command.skill in CREATURE_SKILLS else "attribute"
        )
    named = [
        c for typed in dict.fromkeys(command.targets or [PARTY]) for c in one_or_all(play, typed, "targets")
    ]
    if not (names := tuple(dict.fromkeys(fighter.name for fighter in named if fighter.active))):
        turns.require_active(named[0], "targets")
    asked = AskedTest(
        skill=command.skill,
        attribute=command.attribute or USUAL_ATTRIBUTE[command.skill],
        difficulty=command.difficulty,
        complication_range=command.complication_range,
        label=command.label,
    )
    play.record(TestAsked(names=names, asked_test=asked))


def yet_to_answer(game: Fight) -> tuple[str, ...]:
    return tuple(fighter.name for fighter in game.combatants if fighter.conditions.asked and fighter.active)


def withdraw_test(play: Play[Fight], _: WithdrawTest) -> None:
    if not (names := tuple(fighter.name for fighter in play.game.combatants if fighter.conditions.asked)):
        raise Refusal(Code.NOTHING_TO_DO, "Nobody has a test to answer.")
    play.record(TestAsked(names=names))


def take_test(play: Play[Fight], command: TakeTest) -> None:
    taken = actions.take_none(play, command.actor)
    name, asked = taken.actor.name, taken.actor.conditions.asked
    if asked is None:
        raise Refusal(
            Code.WRONG_PHASE, f"The GM has asked {name} for no test. Make one with `test`.", "actor"
        )
    if command.skill not in (None, asked.skill):
        raise Refusal(Code.STATE_CHANGED, f"The GM now asks {name} for {asked.skill}.", "skill")
    play.game = play.game.changing_conditions(name, asked=None)
    effort = {field: getattr(command, field) for field in Effort.model_fields}
    test = tasks.Test(actor=name, **vars(asked), **effort)
    tasks.make(play, test, taken, pause_if_worth_it=not command.keep)
