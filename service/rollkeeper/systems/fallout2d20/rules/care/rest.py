"""Recovering outside a fight: a short rest, and a night's sleep."""

from typing import Annotated, Literal

from pydantic import Field

from rollkeeper.base.model import NOT_BOOL, SHORT_LIST, Count, Name, PositivePoints
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import health
from rollkeeper.rules.commands.effects import EffectEnded
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party.members import one_or_all
from rollkeeper.rules.state.game import Status
from rollkeeper.rules.state.modifiers import Term
from rollkeeper.systems.fallout2d20.rules import numbers, workload
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.sheet import Origin
from rollkeeper.systems.fallout2d20.rules.character.skills import Attribute, Skill
from rollkeeper.systems.fallout2d20.rules.checks import skill_tests
from rollkeeper.systems.fallout2d20.rules.checks.points import ApUse
from rollkeeper.systems.fallout2d20.rules.checks.skill_tests import Effort, Purpose
from rollkeeper.systems.fallout2d20.rules.combat import injuries
from rollkeeper.systems.fallout2d20.rules.fight import Fight


class Rest(Command):
    """A short rest outside a fight, which heals by the GM's amount."""

    key = "rest"

    actor: Name
    """Who rests. From version 3, `party` is every player character who can."""
    amount: PositivePoints
    """The hit points that it restores."""


class Night(Command):
    actor: Name
    """Who sleeps. From version 3, `party` is every player character who can."""
    difficulty: Annotated[int, Field(ge=1, le=4), NOT_BOOL] = 1
    """How hard the day was: from 1, restful, to 4, heavy."""
    extra_injuries: Count = 0
    """How many more injuries to clear on a success, for 2 AP each, as far as they reach."""
    clear_first: Annotated[tuple[Location, ...], SHORT_LIST] = ()
    """The injuries to clear first. After these come the untreated, oldest first."""


class Sleep(Effort, Night):
    """Six hours' sleep: chems end, all HP return, and the injured test END + Survival to clear an injury."""

    key = "sleep"


class RestMissed(Event):
    """The party rested or slept, and one of it could not."""

    needs = "between_fights"
    type: Literal["restMissed"] = "restMissed"
    name: str
    """Who."""
    dying: bool
    """Whether that is because they are dying. Otherwise they are a robot."""


def rest(play: Play[Fight], command: Rest) -> None:
    for resting in _resting(play, command.actor):
        if not play.ruleset.has("robots_rest"):
            _require_flesh(resting, "gains nothing by resting")
        health.mend(play, resting.name, command.amount)


def sleep(play: Play[Fight], command: Sleep) -> None:
    sleepers = _resting(play, command.actor)
    # Any of these could be refused for the second sleeper, after the first one's dice.
    if len(sleepers) > 1 and (own := command.as_sent()[command.key].keys() - {"actor", "difficulty"}):
        raise Refusal(Code.INVALID_INPUT, f"{min(own)} is for one sleeper. Name them.", min(own))
    play.expect(lambda: workload.of_sleep(play.game, sleepers))
    for sleeper in sleepers:
        _sleep(play, command, sleeper)


def _sleep(play: Play[Fight], command: Sleep, sleeper: Fighter) -> None:
    if not play.ruleset.has("robots_sleep"):
        _require_flesh(sleeper, "cannot sleep")
    for chem in (effect for effect in sleeper.effects if effect.of_an_item):
        play.record(EffectEnded(target=sleeper.name, effect_name=chem.name))
    sleeper = play.game[sleeper.name]
    queue = sorted(sleeper.sheet.injuries, key=lambda injury: injury.treated)
    for injury in reversed(injuries.chosen(sleeper, queue, command.clear_first, "injury", "clearFirst")):
        queue.remove(injury)
        queue.insert(0, injury)
    health.mend(play, sleeper.name, sleeper.max_hp - sleeper.hp)
    if not queue:
        return
    difficulty, width = [Term(code="day", value=command.difficulty)], 1 + len(injuries.untreated(sleeper))
    planned = skill_tests.ordinary(
        play.game,
        sleeper,
        command,
        Skill.SURVIVAL,
        Attribute.END,
        difficulty,
        "sleep",
        complication_range=width,
    )
    passed, surplus = skill_tests.make(play, planned, command, Purpose.SLEEP)
    if passed:
        more = surplus.buy(
            min(command.extra_injuries, len(queue) - 1), ApUse.RECOVERY, each=numbers.AP_FOR_AN_INJURY
        )
        for injury in queue[: 1 + more]:
            play.record(injuries.InjuryCleared(name=sleeper.name, injury=injury))
    surplus.save()


def _require_flesh(fighter: Fighter, lack: str) -> None:
    if fighter.sheet.origin is Origin.ROBOT:
        message = f"{fighter.name} is a robot, and {lack}. Repair it, by `firstAid` or a repair kit."
        raise Refusal(Code.AGAINST_THE_RULES, message, "actor")


def _resting(play: Play[Fight], typed: str) -> list[Fighter]:
    """Of the whole party, robots and the dying are passed over, and the table is told."""
    if play.game.fighting:
        raise Refusal(Code.WRONG_PHASE, "Nobody rests during a fight. `end` it first.")
    fighter, *_ = named = one_or_all(play, typed, "actor")
    able = [
        each for each in named if each.status is not Status.DYING and each.sheet.origin is not Origin.ROBOT
    ]
    if len(named) > 1 and able:
        for other in (each for each in named if each not in able):
            play.record(RestMissed(name=other.name, dying=other.status is Status.DYING))
        return able
    health.require_present(fighter, "actor")
    if fighter.status is Status.DYING:
        raise Refusal(Code.CANNOT_ACT, f"{fighter.name} is dying, and must be stabilised first.", "actor")
    return [fighter]
