"""First Aid: healing, treating an injury, and stabilising the dying."""

from enum import StrEnum

from rollkeeper.base.model import Count, Name, ThingName
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.health import StatusChanged, restore
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.game import Status
from rollkeeper.rules.state.modifiers import Term
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.care import healing, items
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.sheet import Injury, Origin
from rollkeeper.systems.fallout2d20.rules.character.skills import Attribute, Skill
from rollkeeper.systems.fallout2d20.rules.checks import skill_tests
from rollkeeper.systems.fallout2d20.rules.checks.points import ApUse, Surplus
from rollkeeper.systems.fallout2d20.rules.checks.skill_tests import Effort, Purpose
from rollkeeper.systems.fallout2d20.rules.combat import injuries
from rollkeeper.systems.fallout2d20.rules.fight import Fight
from rollkeeper.systems.fallout2d20.rules.perks import paying
from rollkeeper.systems.fallout2d20.rules.turn import actions
from rollkeeper.systems.fallout2d20.rules.turn.actions import ActionKind


class Goal(StrEnum):
    """What First Aid is for: hit points, an injury's penalty, or a dying patient's life."""

    HEAL = "heal"
    TREAT = "treat"
    STABILISE = "stabilise"


class Care(ActorCommand):
    target: Name
    """The patient, who may be the actor."""
    goal: Goal
    """What to do for them."""
    location: Location | None = None
    """The injury to treat. Without this, the oldest untreated one."""
    extra_healing: Count = 0
    """AP to spend on a success, for 1 HP each or 2 with a stimpak, as far as they reach and are needed."""
    wake: bool = False
    """On a success, spend 1 AP to wake a patient who is down or has just been stabilised."""
    item: ThingName | None = None
    """A stimpak or repair kit to give with it, which works even if the test fails."""


class FirstAid(Effort, Care):
    """Major action: INT + Medicine, or Repair on a robot, against the patient's injuries."""

    key = "firstAid"


def first_aid(play: Play[Fight], command: FirstAid) -> None:
    medic, penalty = actions.take_major_if_fighting(play, command.actor, ActionKind.FIRST_AID)
    patient = actions.within_zone(play.game, medic, command.target)
    injury = _require_need(patient, command)
    stimpak = items.use_up(play, medic, command.item, patient) if command.item else None
    if stimpak and stimpak.item.kind not in items.STIMPAK_HP:
        raise Refusal(Code.AGAINST_THE_RULES, "First Aid gives only a stimpak or a repair kit.", "item")
    robot = patient.sheet.origin is Origin.ROBOT
    harder = {
        "onOneself": numbers.AID_ON_ONESELF * (patient.name == medic.name),
        "robot": numbers.AID_ON_A_ROBOT * robot,
        "debilitating": int(injury is not None and injury.debilitating),
    }
    difficulty = (
        Term(code="injuries", value=len(patient.sheet.injuries)),
        *(Term(code=code, value=value) for code, value in harder.items() if value),
        *penalty,
    )
    skill = Skill.REPAIR if robot else Skill.MEDICINE
    planned = skill_tests.ordinary(
        play.game, medic, command, skill, Attribute.INT, difficulty, "firstAid", command.goal, foe=patient
    )

    passed, surplus = skill_tests.make(play, planned, command, Purpose.FIRST_AID, patient.name)
    if patient.name == medic.name and not play.game[medic.name].active:
        # What the test set off has felled them.
        return
    if stimpak:
        items.take_effect(play, stimpak, patient.name)
    if not passed:
        return
    if injury:
        injuries.treat(play, patient.name, injury)
    elif command.goal is Goal.HEAL:
        rank = planned.test.leader.target_number.terms[1].value
        amount = max(0, rank + paying.count(play, planned.payer, planned.perks.terms("healing", rank)))
        restore(play, patient.name, healing.with_perks(play, patient.name, amount))
    elif play.game[patient.name].status is Status.DYING:
        restore(play, patient.name, numbers.STABILISED_HP)
        play.record(StatusChanged(name=patient.name, status=Status.DOWN))
    _spend_ap(play, surplus, patient.name, command)


def _require_need(patient: Fighter, command: FirstAid) -> Injury | None:
    """The injury to treat, if that is the goal."""
    dying = patient.status is Status.DYING
    if command.location and command.goal is not Goal.TREAT:
        raise Refusal(Code.INVALID_INPUT, "A location goes only with the goal `treat`.", "location")
    if command.goal is Goal.STABILISE and not dying:
        raise Refusal(Code.INVALID_TARGET, f"{patient.name} is not dying. Choose `heal` or `treat`.", "goal")
    if command.goal is Goal.HEAL and dying and not command.item:
        raise Refusal(Code.INVALID_TARGET, f"{patient.name} is dying. `stabilise` them first.", "goal")
    if command.goal is not Goal.TREAT:
        if patient.max_hp == 0:
            message = f"Radiation has left {patient.name} a maximum of 0 HP. Give RadAway first."
            raise Refusal(Code.AGAINST_THE_RULES, message, "goal")
        return None
    if command.extra_healing and not command.item:
        raise Refusal(
            Code.AGAINST_THE_RULES, "Treating an injury heals no HP, unless with a stimpak.", "extraHealing"
        )
    if not (untreated := injuries.untreated(patient)):
        raise Refusal(Code.NOTHING_TO_DO, f"{patient.name} has no untreated injury.", "goal")
    wanted = [command.location or untreated[0].location]
    return injuries.chosen(patient, untreated, wanted, "untreated injury", "location")[0]


def _spend_ap(play: Play[Fight], surplus: Surplus, name: str, command: FirstAid) -> None:
    patient = play.game[name]
    if (
        command.wake
        and patient.status is Status.DOWN
        and patient.hp
        and surplus.buy(1, ApUse.WAKING, numbers.AP_TO_WAKE)
    ):
        play.record(StatusChanged(name=name, status=Status.ACTIVE))
    each = numbers.HP_AN_AP_WITH_A_STIMPAK if command.item else numbers.HP_AN_AP
    useful = (patient.max_hp - patient.hp + each - 1) // each
    if bought := surplus.buy(min(command.extra_healing, useful), ApUse.HEALING):
        restore(play, name, bought * each)
    surplus.save()
