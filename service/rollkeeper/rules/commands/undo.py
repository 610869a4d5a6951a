"""Voiding game commands. Their entries, and their dice, stay in the ledger."""

from typing import Any, Literal

from rollkeeper.base import limits
from rollkeeper.base.model import Note, Seq
from rollkeeper.base.names import fold
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import ActorCommand, Command
from rollkeeper.rules.engine.event import Exposure
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.register import Move, Register, RegisterEvent


class Undo(Command):
    """Void the latest game command not yet voided. Free rolls, cuts, seats, reveals and disputes stand."""

    key = "undo"
    undoable = False
    may_undo = True
    reveals_no_sheet = True

    reason: Note | None = None
    """Why."""
    back_to: Seq | None = None
    """Void this entry, and every game command since."""


class Undone(RegisterEvent):
    """The GM voided an entry, and the game is as it was before it."""

    exposure = Exposure.OPEN

    type: Literal["undone"] = "undone"
    entry: int
    """The voided entry."""
    reason: str | None = None
    """Why."""

    def mark(self, register: Register) -> Register:
        *standing, move = register.undoable
        voided = (*register.voided, move)[-limits.UNDO_DEPTH :] if move.roller else register.voided
        return register.but(undoable=tuple(standing), voided=voided)

    def refers_to(self) -> int:
        return self.entry


class RolledAgain(RegisterEvent):
    """These dice replace a roll of the same combatant's that was undone."""

    exposure = Exposure.OPEN

    type: Literal["rolledAgain"] = "rolledAgain"
    entry: int
    """The voided entry."""

    def mark(self, register: Register) -> Register:
        return register.but(voided=tuple(move for move in register.voided if move.seq != self.entry))

    def refers_to(self) -> int:
        return self.entry


def undo(play: Play[Any], command: Undo) -> None:
    if not play.register.undoable:
        message = f"There is nothing to undo, which reaches {limits.UNDO_DEPTH} commands back. Use `correct`."
        raise Refusal(Code.NOTHING_TO_DO, message)
    rewind(play, command.back_to or play.register.undoable[-1].seq, command.reason, "backTo")


def rewind(play: Play[Any], seq: int, reason: str | None, field: str) -> None:
    voided = [move.seq for move in play.register.undoable if move.seq >= seq]
    if seq not in voided:
        message = (
            f"Entry {seq} is not among the last {limits.UNDO_DEPTH} game commands that stand, "
            "so it cannot be undone. Use `correct`."
        )
        raise Refusal(Code.AGAINST_THE_RULES, message, field)
    game = play.recall(seq)
    # A reveal stands, so whoever it brought in stays, as they were on arriving.
    if play.register.arrivals:
        for later in (*map(play.recall, voided[1:]), play.game):
            present = {combatant.id for combatant in game.combatants}
            new = (c for c in later.combatants if c.id in play.register.arrivals and c.id not in present)
            game = game.but(combatants=(*game.combatants, *new))
    names = [fold(other.name) for other in (*game.combatants, *play.register.secrets) if other.name]
    if len(set(names)) < len(names):
        message = "That would bring back someone whose name a hidden combatant has taken since."
        raise Refusal(Code.NAME_TAKEN, message, field)
    for entry in reversed(voided):
        play.announce(Undone(entry=entry, reason=reason), game)
    play.undoable = False
    play.restarts_clock = True


def remember(play: Play[Any], command: Command) -> None:
    """Put a game command within reach of undo, and name any voided roll that it replaces."""
    roller = None
    if play.draws:
        roller = play.game.find(command.actor).name if isinstance(command, ActorCommand) else command.key
        for move in play.register.voided:
            if move.roller == roller:
                play.record(RolledAgain(entry=move.seq))
    moves = (*play.register.undoable, Move(seq=play.register.seq, roller=roller))
    play.register = play.register.but(undoable=moves[-limits.UNDO_DEPTH :])
