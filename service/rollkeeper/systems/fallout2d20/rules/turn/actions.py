"""A turn's minor and major action, the second of each that AP can buy, and readied actions."""

from enum import StrEnum
from typing import Literal, NamedTuple

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import health, turns
from rollkeeper.rules.engine.event import OpenEvent, OutOfRange
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.situation import Situation, situation
from rollkeeper.rules.perks.using import usable
from rollkeeper.rules.state.modifiers import Term
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.checks.points import ApUse, spend_ap
from rollkeeper.systems.fallout2d20.rules.fight import Fight, zone_name
from rollkeeper.systems.fallout2d20.rules.perks import paying
from rollkeeper.systems.fallout2d20.rules.perks.paying import Payer

_SECOND_ACTION = Term(code="secondAction", value=numbers.SECOND_ACTION)


class ActionKind(StrEnum):
    """Something that takes a minor or a major action."""

    AIM = "aim"
    MOVE = "move"
    USE_ITEM = "useItem"
    DRAW = "draw"
    INTERACT = "interact"
    ATTACK = "attack"
    DEFEND = "defend"
    FIRST_AID = "firstAid"
    RALLY = "rally"
    SPRINT = "sprint"
    ASSIST = "assist"
    READY = "ready"
    COMMAND_NPC = "commandNpc"
    TEST = "test"
    STOP_PERSISTENT = "stopPersistent"
    PASS = "pass"
    USE_PERK = "usePerk"


class ActionTaken(OpenEvent):
    """A combatant used a minor or a major action."""

    type: Literal["actionTaken"] = "actionTaken"
    actor: str
    """Who."""
    action_kind: ActionKind
    """On what."""
    major: bool
    """Whether it was a major action."""
    triggered_by: str | None = None
    """The trigger, if this was a readied action taken in another's turn."""

    def apply(self, game: Fight) -> Fight:
        if self.triggered_by:
            return game.changing_turn(self.actor, trigger=None)
        turn, kind = game[self.actor].turn, self.action_kind
        return game.changing_turn(
            self.actor,
            minors=turn.minors + (not self.major),
            majors=turn.majors + self.major,
            moved=turn.moved or kind in (ActionKind.MOVE, ActionKind.SPRINT),
            aimed=turn.aimed or kind is ActionKind.AIM,
        )


class Taken(NamedTuple):
    actor: Fighter
    # What the action's test, if it has one, adds to its difficulty.
    penalty: tuple[Term, ...] = ()


def require_no_pause(game: Fight, typed: str) -> None:
    if (actor := game.find(typed, "actor")).open_test:
        raise Refusal(Code.WRONG_PHASE, f"{actor.name}'s test is paused. They `reroll` or `resume` it first.")
    if game.paused:
        message = f"{game.paused.actor}'s attack is paused. They `resume` it, or the GM can `skip`."
        raise Refusal(Code.WRONG_PHASE, message)


def take_minor(play: Play[Fight], typed: str, kind: ActionKind, use: tuple[str, ...] = ()) -> Taken:
    require_no_pause(play.game, typed)
    actor = turns.acting(play.game, typed)
    payer = Payer(actor.name, usable(play.game, actor, use))
    paying.require_affordable(play.game, payer)
    perks = situation(play.game, actor, words=(kind,), use=payer.use)
    if kind is ActionKind.DRAW and paying.count(play, payer, perks.terms("freeDraw")) > 0:
        return Taken(play.game[actor.name])
    if _is_extra(actor, actor.turn.minors, "minor"):
        _buy(play, perks, payer, "minor", numbers.AP_FOR_A_MINOR_ACTION, ApUse.MINOR_ACTION)
    play.record(ActionTaken(actor=actor.name, action_kind=kind, major=False))
    return Taken(play.game[actor.name])


def take_major(play: Play[Fight], typed: str, kind: ActionKind, *words: str) -> Taken:
    require_no_pause(play.game, typed)
    actor = play.game.find(typed, "actor")
    if actor.turn.trigger and play.game.turn != actor.name and kind is not ActionKind.READY:
        turns.require_active(actor)
        extra, trigger = actor.turn.readied_as_extra, actor.turn.trigger
    else:
        turns.acting(play.game, actor.name)
        extra, trigger = _is_extra(actor, actor.turn.majors, "major"), None
    penalty: tuple[Term, ...] = ()
    if extra:
        perks = situation(play.game, actor, words=(kind, *words))
        penalty = (_SECOND_ACTION, *perks.terms("secondAction", _SECOND_ACTION.value))
        if not trigger:
            _buy(play, perks, Payer(actor.name), "major", numbers.AP_FOR_A_MAJOR_ACTION, ApUse.MAJOR_ACTION)
    play.record(ActionTaken(actor=actor.name, action_kind=kind, major=True, triggered_by=trigger))
    return Taken(play.game[actor.name], penalty)


def _buy(play: Play[Fight], perks: Situation, payer: Payer, size: str, price: int, use: ApUse) -> None:
    actor = play.game[perks.holder.name]
    if (price := price + paying.count(play, payer, perks.terms(f"{size}ActionCost", price))) > 0:
        spend_ap(play, actor.name, price, use, _extra(actor, size))


def take_minor_if_fighting(
    play: Play[Fight], typed: str, kind: ActionKind, use: tuple[str, ...] = ()
) -> Taken:
    return take_minor(play, typed, kind, use) if play.game.fighting else take_none(play, typed)


def take_major_if_fighting(play: Play[Fight], typed: str, kind: ActionKind) -> Taken:
    return take_major(play, typed, kind) if play.game.fighting else take_none(play, typed)


def take_none(play: Play[Fight], typed: str) -> Taken:
    require_no_pause(play.game, typed)
    actor = play.game.find(typed, "actor")
    turns.require_active(actor)
    return Taken(actor)


def within_zone(game: Fight, actor: Fighter, typed: str | None) -> Fighter:
    """Someone to lay hands on, by default oneself. Outside a fight, distance does not matter."""
    target = game.find(typed or actor.name, "target")
    health.require_present(target)
    if game.fighting and target.sheet.zone != actor.sheet.zone:
        where = f"{target.name} is in {zone_name(target.sheet.zone)}"
        raise OutOfRange.of(where, "that needs the same zone. `move` there first.")
    return target


def _is_extra(actor: Fighter, taken: int, size: str) -> bool:
    """Being stunned uses up the normal action of each size."""
    used = taken + actor.stunned
    if used >= 2:
        rule = "being stunned, only the one that AP buy" if actor.stunned else "never a third"
        message = f"{actor.name} has no {size} action left this turn: {rule}. `endTurn` passes the turn."
        raise Refusal(Code.NO_ACTIONS_LEFT, message, "actor")
    return used == 1


def _extra(actor: Fighter, size: str) -> str:
    return f"{actor.name} is stunned, so a {size} action" if actor.stunned else f"A second {size} action"
