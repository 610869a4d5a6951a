"""The one function that applies the rules, for the service, the dry run, the simulator and the verifier."""

from dataclasses import dataclass
from typing import Any

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import clock, disputes, fights, undo
from rollkeeper.rules.commands.corrections import Overridden
from rollkeeper.rules.commands.hosting import Open
from rollkeeper.rules.dice.source import Dice, WrongDice
from rollkeeper.rules.engine import workload
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import ActorCommand, Command, Override, Sender
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.play import Draw, Play, Recall
from rollkeeper.rules.engine.ruleset import Encounter, Ruleset
from rollkeeper.rules.perks.peeking import require_no_new_leak
from rollkeeper.rules.secrecy.marks import mark_typed
from rollkeeper.rules.state.game import Game, Phase
from rollkeeper.rules.state.register import Register, Seat


@dataclass(frozen=True, slots=True)
class Outcome:
    before: Encounter
    after: Encounter
    command: Command
    events: list[Event]
    draws: list[Draw]


class LateRefusal(RuntimeError):
    """A fault in a ruleset: a refusal that depends on a die would be a free re-roll."""


def unopened(ruleset: Ruleset, encounter_id: str, opening: Open) -> Encounter:
    """The encounter to which `opening` is the first command."""
    return Encounter(ruleset, Register(id=encounter_id), ruleset.game(options=opening.options))


def _no_past(seq: int) -> Game[Any]:
    raise LookupError(f"The game before entry {seq} was not loaded.")


def decide(
    encounter: Encounter,
    command: Command,
    seat: Seat | None,
    dice: Dice,
    now: int,
    recall: Recall = _no_past,
    *,
    replaying: bool = False,
) -> Outcome:
    """Play one command from a seat, or from the host if there is none. Raises `Refusal`."""
    ruleset, before = encounter.ruleset, encounter.game
    play = begin(encounter, command, seat, dice, now, recall)
    play.replaying, play.unweighed = replaying, not replaying
    try:
        carry_out(play, command)
        mark_typed(play, command)
        if play.game is not before or play.undoable or play.restarts_clock:
            if not isinstance(command, ActorCommand):
                _require_room_to_play(play, before)
            fights.settle(play)
            clock.wind(play, before, command)
    except Refusal as refusal:
        if play.draws and not isinstance(refusal, WrongDice):
            raise LateRefusal(f"`{command.key}` was refused after a die: {refusal.code}") from refusal
        raise
    if play.undoable:
        undo.remember(play, command, encounter)
    disputes.remember_if_hidden(play, command, before)
    # That a turn is overdue is no reason to refuse the command that it has been waiting for.
    if play.game is not before and not (isinstance(command, clock.Lapse) and play.game.clock.overdue):
        play.register = play.register.but(changed_at=play.register.seq)
    return Outcome(encounter, Encounter(ruleset, play.register, play.game), command, play.events, play.draws)


def begin(
    encounter: Encounter, command: Command, seat: Seat | None, dice: Dice, now: int, recall: Recall
) -> Play[Any]:
    register = encounter.register.but(seq=encounter.register.seq + 1)
    undoable = command.undoable and register.seq > register.opened_at
    return Play(encounter.ruleset, register, encounter.game, seat, now, dice, recall, undoable)


def carry_out(play: Play[Any], command: Command) -> None:
    """All that can be refused. What follows only moves the fight on."""
    register, game = play.register, play.game
    _authorise(play, command)
    if isinstance(command, Override):
        _own_up(play, command)
    catalogue(play.ruleset).handlers[command.key](play, command)
    if play.register.secrets and not (play.ruleset.has("veiled_perks") or play.draws or play.replaying):
        require_no_new_leak(play, register, game)


def _require_room_to_play(play: Play[Any], before: Game[Any]) -> None:
    """The GM cannot make a fight so heavy that a turn would be refused, and can always lighten one."""
    if play.unweighed and play.game.phase is Phase.FIGHTING:
        steps = play.ruleset.workload(play.game)
        if steps > workload.MOST_STEPS_SET_UP and steps > play.ruleset.workload(before):
            raise workload.too_many_turns()


def _authorise(play: Play[Any], command: Command) -> None:
    if play.seat is not None and play.seat.revoked:
        raise Refusal(Code.BAD_TOKEN, f'The seat "{play.seat.name}" was revoked. Ask the GM to reissue it.')
    if not play.ruleset.has(command.needs):
        raise Refusal(Code.UNKNOWN_COMMAND, f"`{command.key}` {play.ruleset.too_new}")
    if isinstance(command, ActorCommand):
        play.require_control(play.game.find(command.actor, "actor").name, "actor")
    elif command.sender is Sender.GM:
        play.require_gm(f"send `{command.key}`")
    elif command.sender is Sender.HOST and play.seat is not None:
        raise Refusal(Code.FORBIDDEN, f"Only the host sends `{command.key}`.")
    if play.register.seq > limits.ENTRIES and not command.allowed_when_full:
        message = (
            f"This encounter is at the limit of {limits.ENTRIES:,} entries. "
            "It can still be ended, revealed and ruled on. Play on in a new one."
        )
        raise Refusal(Code.LIMIT_EXCEEDED, message)


def _own_up(play: Play[Any], command: Override) -> None:
    if command.corrects is not None:
        play.require_entry(command.corrects, "corrects")
    play.record(Overridden(reason=command.reason, corrects=command.corrects))


class Past:
    """The games that undo can return to, for a caller that keeps an encounter in memory."""

    def __init__(self) -> None:
        self._games: dict[int, Game[Any]] = {}

    def __call__(self, seq: int) -> Game[Any]:
        return self._games[seq]

    def keep(self, outcome: Outcome) -> None:
        register = outcome.after.register
        if register.undoable is not outcome.before.register.undoable:
            self._games[register.seq] = outcome.before.game
            self._games = {move.seq: self._games[move.seq] for move in register.undoable}
