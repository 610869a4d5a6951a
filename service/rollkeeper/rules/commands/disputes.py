"""Disputing an entry, and the GM's ruling on it."""

from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from rollkeeper.base import limits
from rollkeeper.base.model import Name, Note, Seq
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.corrections import Correction, Overridden, correct
from rollkeeper.rules.commands.undo import reseating, rewind
from rollkeeper.rules.engine.command import Command, Sender
from rollkeeper.rules.engine.event import Exposure
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.secrecy.naming import hidden_sheets, sheets_touched
from rollkeeper.rules.secrecy.reveals import Reveal
from rollkeeper.rules.state.game import Game
from rollkeeper.rules.state.register import Dispute, HiddenRoll, Register, RegisterEvent

_OPEN_FOR_A_PLAYER = 10
_HIDDEN_ROLLS_REMEMBERED = 100


class OpenDispute(Command):
    """Dispute an entry. Play goes on while it awaits the GM's ruling."""

    key = "dispute"
    sender = Sender.ANY_SEAT
    undoable = False
    reveals_no_sheet = True

    entry: Seq
    """The entry in dispute."""
    note: Note
    """What is wrong with it. Everyone can read this."""
    on_behalf_of: Name | None = None
    """The player with no seat for whom the GM opens it."""


class Ruling(Command):
    undoable = False
    allowed_when_full = True

    dispute: Seq
    """The entry that opened the dispute."""
    note: Note
    """The GM's reasons. Everyone can read them."""
    # A line takes a bare word for a flag, and a note may well begin with "reveal".
    reveal_roll: Annotated[bool, needs("open_evidence"), ADDED] = False
    """First reveal the disputed roll, and with it every hidden sheet that had a part in it."""

    def parts(self, encounter: Encounter) -> tuple[Command, ...]:
        """Each reveal is an entry of its own, as if the GM had sent it first."""
        entry = self._disputed(encounter)
        secrets = encounter.register.secrets_of(entry) if self.reveal_roll and entry else ()
        return (*(Reveal(entry=seq) for seq in secrets), self.but(reveal_roll=False)) if secrets else (self,)

    def _disputed(self, encounter: Encounter) -> int | None:
        return next((d.entry for d in encounter.register.disputes if d.seq == self.dispute), None)


class Reject(Ruling):
    """Rule that a disputed entry stands."""

    key = "reject"
    reveals_no_sheet = True


class Uphold(Ruling):
    """Rule for a dispute, and either undo the entry, correct a combatant, or leave the game as it is."""

    key = "uphold"
    may_undo = True

    undo: bool = False
    """Void the disputed entry, and every game command since."""
    correct: Correction | None = None
    """The correction to make."""

    @model_validator(mode="after")
    def _one_remedy(self) -> Self:
        if self.undo and self.correct:
            raise ValueError("can undo or correct, but not both")
        return self

    def parts(self, encounter: Encounter) -> tuple[Command, ...]:
        entry = self._disputed(encounter)
        return (*super().parts(encounter), *(reseating(encounter, entry) if self.undo and entry else ()))


class Disputed(RegisterEvent):
    """An entry was disputed."""

    exposure = Exposure.OPEN

    type: Literal["disputed"] = "disputed"
    entry: int
    """The entry in dispute."""
    seat: str
    """The seat that disputes it."""
    note: str
    """What is said to be wrong."""
    on_behalf_of: str | None = None
    """The player with no seat for whom the GM opened it."""

    def mark(self, register: Register) -> Register:
        return register.but(
            disputes=(*register.disputes, Dispute(seq=register.seq, entry=self.entry, seat=self.seat))
        )

    def refers_to(self) -> int:
        return self.entry


class Ruled(RegisterEvent):
    """The GM ruled on a dispute."""

    exposure = Exposure.OPEN

    type: Literal["ruled"] = "ruled"
    dispute: int
    """The entry that opened the dispute."""
    entry: int
    """The entry that was in dispute."""
    upheld: bool
    """Whether the GM found for the dispute."""
    note: str
    """The GM's reasons."""
    stays_hidden: Annotated[bool | None, needs("open_evidence")] = None
    """Whether the disputed roll is hidden, and the GM did not reveal it. Null before version 3."""

    def mark(self, register: Register) -> Register:
        return register.but(disputes=tuple(d for d in register.disputes if d.seq != self.dispute))

    def refers_to(self) -> int:
        return self.entry


def open_dispute(play: Play[Any], command: OpenDispute) -> None:
    assert play.seat is not None
    play.require_entry(command.entry, "entry")
    if command.on_behalf_of:
        play.require_gm("open a dispute for someone else", "onBehalfOf")
    # Counted by seat, so that one player cannot use up everyone's disputes.
    most = limits.OPEN_DISPUTES if play.seat.gm else _OPEN_FOR_A_PLAYER
    if sum(dispute.seat == play.seat.name for dispute in play.register.disputes) >= most:
        raise Refusal(Code.LIMIT_EXCEEDED, f"This seat is limited to {most} open disputes. Await a ruling.")
    play.record(
        Disputed(
            entry=command.entry, seat=play.seat.name, note=command.note, on_behalf_of=command.on_behalf_of
        )
    )


def reject(play: Play[Any], command: Reject) -> None:
    _rule(play, command, upheld=False)


def uphold(play: Play[Any], command: Uphold) -> None:
    entry = _rule(play, command, upheld=True)
    if command.undo:
        rewind(play, entry, None, "undo")
    elif command.correct:
        play.record(Overridden(corrects=entry))
        correct(play, command.correct)
        play.undoable = True


def remember_if_hidden(play: Play[Any], command: Command, before: Game[Any]) -> None:
    """The rules cannot read the ledger, and a ruling must know which sheets hide a disputed roll."""
    register = play.register
    if not (play.draws and register.secrets and play.ruleset.has("open_evidence")):
        return
    after = Encounter(play.ruleset, register, play.game)
    touched, _ = sheets_touched(before, after, command, play.events)
    if sheets := tuple(c.id for name, c in hidden_sheets(after).items() if name in touched):
        rolls = (*register.hidden_rolls, HiddenRoll(seq=register.seq, sheets=sheets))
        disputed = {dispute.entry for dispute in register.disputes}
        older = (roll for roll in rolls[:-_HIDDEN_ROLLS_REMEMBERED] if roll.seq in disputed)
        play.register = register.but(hidden_rolls=(*older, *rolls[-_HIDDEN_ROLLS_REMEMBERED:]))


def _rule(play: Play[Any], command: Ruling, upheld: bool) -> int:
    for dispute in play.register.disputes:
        if dispute.seq == command.dispute:
            hidden = bool(play.register.secrets_of(dispute.entry))
            if command.reveal_roll and not hidden:
                message = (
                    f"Entry {dispute.entry} is not known to hold a hidden roll. If it is sealed, "
                    "send `reveal` with the name of each hidden sheet in it, and then rule."
                )
                raise Refusal(Code.NOTHING_TO_DO, message, "revealRoll")
            ruled = Ruled(dispute=dispute.seq, entry=dispute.entry, upheld=upheld, note=command.note)
            play.record(ruled.but(stays_hidden=hidden) if play.ruleset.has("open_evidence") else ruled)
            return dispute.entry
    waiting = ", ".join(f"{d.seq} (about entry {d.entry})" for d in play.register.disputes[:12]) or "none"
    message = f"Entry {command.dispute} is no open dispute. The open ones are: {waiting}."
    raise Refusal(Code.UNKNOWN_ENTRY, message, "dispute")
