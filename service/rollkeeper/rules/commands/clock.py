"""The turn clock. It is handed the time, and never reads one."""

from typing import Annotated, Any, Literal

from pydantic import Field

from rollkeeper.base.model import NOT_BOOL, BigInt, Moment, Name
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import turns
from rollkeeper.rules.engine.command import ActorCommand, Command, Sender
from rollkeeper.rules.engine.event import OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.game import YEAR_SECONDS, Clock, Game, LapseRule, Phase

_LONGEST_MS = 2 * YEAR_SECONDS * 1000


class Lapse(Command):
    """The clock's own command, when a turn's time has run out."""

    key = "lapse"
    sender = Sender.HOST


class Skip(Command):
    """Go on without whoever is awaited."""

    key = "skip"


class PauseClock(Command):
    """Stop the clock until it is resumed. Play goes on."""

    key = "pauseClock"


class ResumeClock(Command):
    """Start a paused or stopped clock."""

    key = "resumeClock"


class ExtendTurn(Command):
    """Give the current turn more time."""

    key = "extendTurn"

    seconds: Annotated[int, Field(ge=1, le=YEAR_SECONDS), NOT_BOOL]
    """How much more. An overdue turn gets this much from now."""


class MarkAway(Command):
    """Mark a combatant away, to be skipped at once whenever they are awaited, or mark them back."""

    key = "markAway"
    reveals_no_sheet = True

    name: Name
    """Who."""
    away: bool = True
    """False marks them back."""


class ClockSet(OpenEvent):
    """The clock was started, moved or stopped."""

    type: Literal["clockSet"] = "clockSet"
    deadline: Moment | None = None
    """When the turn lapses. Null stops the clock."""
    silent: tuple[str, ...] | None = None
    """Who has let a turn lapse since anyone last acted. When it is everyone, the clock stops."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.but(clock=Clock(deadline=self.deadline, silent=self.silent or ()))


class ClockPaused(OpenEvent):
    """The clock is paused."""

    type: Literal["clockPaused"] = "clockPaused"
    milliseconds_left: BigInt
    """What the turn will have when it is resumed."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.but(clock=Clock(paused_with=self.milliseconds_left))


class TurnOverdue(OpenEvent):
    """A turn's time ran out, at a table where only the GM skips."""

    type: Literal["turnOverdue"] = "turnOverdue"
    awaited: tuple[str, ...]
    """Who is late."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.but(clock=game.clock.but(overdue=True))


class AwayMarked(OpenEvent):
    """A combatant was marked away, or back."""

    type: Literal["awayMarked"] = "awayMarked"
    name: str
    """Who."""
    away: bool
    """Whether they are away now."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.changing(self.name, away=self.away)


def due_at(game: Game[Any]) -> int | None:
    """When the host must send `lapse`, if ever."""
    return None if game.clock.overdue else game.clock.deadline


def lapse(play: Play[Any], _: Lapse) -> None:
    due = due_at(play.game)
    if due is None or play.now < due:
        raise Refusal(Code.NOTHING_TO_DO, "No turn has run out of time.")
    if play.game.options.lapse is LapseRule.GM:
        play.undoable = False
        play.record(TurnOverdue(awaited=play.ruleset.awaited(play.game)))
    else:
        play.ruleset.lapse(play, turns.SkipCause.CLOCK)


def skip(play: Play[Any], _: Skip) -> None:
    turns.require_fighting(play.game)
    play.ruleset.lapse(play, turns.SkipCause.GM)


def pause_clock(play: Play[Any], _: PauseClock) -> None:
    clock = _running_clock(play.game)
    if clock.paused_with is not None:
        raise Refusal(Code.NOTHING_TO_DO, "The clock is already paused.")
    left = _full_turn(play.game) if clock.deadline is None else max(0, clock.deadline - play.now)
    play.record(ClockPaused(milliseconds_left=left))


def resume_clock(play: Play[Any], _: ResumeClock) -> None:
    clock = _running_clock(play.game)
    if clock.deadline is not None:
        raise Refusal(Code.NOTHING_TO_DO, "The clock is not paused. To give more time, use `extendTurn`.")
    left = _full_turn(play.game) if clock.paused_with is None else clock.paused_with
    play.record(ClockSet(deadline=play.now + left))


def extend_turn(play: Play[Any], command: ExtendTurn) -> None:
    clock = _running_clock(play.game)
    left = clock.paused_with if clock.deadline is None else max(0, clock.deadline - play.now)
    if left is None:
        raise Refusal(Code.NOTHING_TO_DO, "The clock has stopped, so this turn has no deadline to extend.")
    left += command.seconds * 1000
    if left > _LONGEST_MS:
        raise Refusal(Code.LIMIT_EXCEEDED, "A turn is limited to two years. Pause the clock.", "seconds")
    paused = clock.paused_with is not None
    play.record(ClockPaused(milliseconds_left=left) if paused else ClockSet(deadline=play.now + left))


def mark_away(play: Play[Any], command: MarkAway) -> None:
    play.record(AwayMarked(name=play.game.find(command.name, "name").name, away=command.away))


def wind(play: Play[Any], before: Game[Any], command: Command) -> None:
    """Set the clock for whatever a command has left the fight waiting on."""
    game, clock = play.game, play.game.clock
    if game.phase is not Phase.FIGHTING or not game.options.turn_seconds:
        if clock.deadline is not None or clock.paused_with is not None:
            play.record(ClockSet())
    elif isinstance(command, Lapse) and not clock.overdue:
        silent = tuple(dict.fromkeys((*clock.silent, *play.ruleset.awaited(before))))
        deserted = all(c.name in silent for c in game.combatants if c.active and not c.away)
        play.record(ClockSet(deadline=None if deserted else play.now + _full_turn(game), silent=silent))
    elif (
        play.restarts_clock
        or _waits_anew(play, before)
        or (clock.overdue and game.options.lapse is LapseRule.SKIP)
    ):
        _restart(play)
    elif isinstance(command, ActorCommand) and clock.silent:
        play.record(ClockSet(deadline=clock.deadline or play.now + _full_turn(game)))


def _restart(play: Play[Any]) -> None:
    """Give the current turn its full time."""
    if play.game.clock.paused_with is None:
        play.record(ClockSet(deadline=play.now + _full_turn(play.game)))
    elif play.game.clock.paused_with != _full_turn(play.game):
        play.record(ClockPaused(milliseconds_left=_full_turn(play.game)))


def _waits_anew(play: Play[Any], before: Game[Any]) -> bool:
    game = play.game
    if _stage(game) != _stage(before):
        return True
    awaited, earlier = play.ruleset.awaited(game), play.ruleset.awaited(before)
    if game.turn:
        return awaited != earlier
    # Where anyone may go next, each post is a new wait, and a newcomer is not.
    return len(game.acted) != len(before.acted) or set(awaited).isdisjoint(earlier)


def _stage(game: Game[Any]) -> tuple[object, ...]:
    return game.phase, game.fight, game.round, game.turn, game.options.turn_seconds


def _full_turn(game: Game[Any]) -> int:
    return game.options.turn_seconds * 1000


def _running_clock(game: Game[Any]) -> Clock:
    turns.require_fighting(game)
    if not game.options.turn_seconds:
        raise Refusal(Code.NOTHING_TO_DO, "This table has no clock. Set turnSeconds with `changeOptions`.")
    return game.clock
