"""Who sits at the table, and whom they play. Their tokens are no part of the ledger."""

from typing import Annotated, Any, Literal

from pydantic import Field

from rollkeeper.base import limits
from rollkeeper.base.model import Name, ThingName
from rollkeeper.base.names import find, lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Exposure
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.register import Register, RegisterEvent, Seat

Names = Annotated[tuple[Name, ...], Field(max_length=limits.COMBATANTS)]


class SeatCommand(Command):
    undoable = False
    reveals_no_sheet = True

    name: Name
    """The seat's name, as the ledger shows it."""


class AddSeat(SeatCommand):
    """Seat a player, or another GM. The reply holds the seat's token."""

    key = "addSeat"

    combatants: Names = ()
    """Whom the seat plays."""
    gm: bool = False
    """Whether it is a GM's seat, which may act for anyone and sees every secret."""


class AssignSeat(SeatCommand):
    """Change whom a seat plays."""

    key = "assignSeat"

    combatants: Names
    """Everyone that it plays from now on."""


class RevokeSeat(SeatCommand):
    """Make a seat's token stop working."""

    key = "revokeSeat"
    allowed_when_full = True


class ReissueSeat(SeatCommand):
    """Give a seat a new token, in the reply. The old one stops working."""

    key = "reissueSeat"
    allowed_when_full = True


class RenameSeat(SeatCommand):
    """Give a seat another name. Its token goes on working, and earlier entries keep the old name."""

    key = "renameSeat"
    needs = "party"

    new_name: ThingName
    """Its name from now on."""


class SeatEvent(RegisterEvent):
    exposure = Exposure.OPEN

    seat: str
    """The seat's name."""


class SeatAdded(SeatEvent):
    """Someone was seated."""

    type: Literal["seatAdded"] = "seatAdded"
    gm: bool
    """Whether it is a GM's seat."""
    combatants: tuple[str, ...]
    """Whom it plays."""

    def mark(self, register: Register) -> Register:
        seat = Seat(id=register.seq, name=self.seat, gm=self.gm, combatants=self.combatants)
        return register.but(seats=(*register.seats, seat))


class SeatAssigned(SeatEvent):
    """A seat now plays other combatants."""

    type: Literal["seatAssigned"] = "seatAssigned"
    combatants: tuple[str, ...]
    """Whom it plays."""

    def mark(self, register: Register) -> Register:
        return register.with_seat(register.seat(self.seat).but(combatants=self.combatants))


class SeatRevoked(SeatEvent):
    """A seat's token stopped working."""

    type: Literal["seatRevoked"] = "seatRevoked"

    def mark(self, register: Register) -> Register:
        return register.with_seat(register.seat(self.seat).but(revoked=True))


class SeatReissued(SeatEvent):
    """A seat was given a new token."""

    type: Literal["seatReissued"] = "seatReissued"

    def mark(self, register: Register) -> Register:
        return register.with_seat(register.seat(self.seat).but(revoked=False))


class SeatRenamed(SeatEvent):
    """A seat was given another name."""

    needs = "party"

    type: Literal["seatRenamed"] = "seatRenamed"
    new_name: str
    """Its name from now on."""

    def mark(self, register: Register) -> Register:
        disputes = tuple(d.but(seat=self.new_name) if d.seat == self.seat else d for d in register.disputes)
        return register.with_seat(register.seat(self.seat).but(name=self.new_name)).but(disputes=disputes)


def add_seat(play: Play[Any], command: AddSeat) -> None:
    if lookup(play.register.seats, command.name):
        message = f'A seat is already called "{command.name}". Choose another name, or use `reissueSeat`.'
        raise Refusal(Code.NAME_TAKEN, message, "name")
    if len(play.register.seats) >= limits.SEATS:
        raise Refusal(Code.LIMIT_EXCEEDED, f"An encounter is limited to {limits.SEATS} seats. Reissue one.")
    play.record(SeatAdded(seat=command.name, gm=command.gm, combatants=_played(play, command.combatants)))


def assign_seat(play: Play[Any], command: AssignSeat) -> None:
    play.record(SeatAssigned(seat=_seat(play, command).name, combatants=_played(play, command.combatants)))


def revoke_seat(play: Play[Any], command: RevokeSeat) -> None:
    seat = _seat(play, command)
    if seat.revoked:
        raise Refusal(Code.NOTHING_TO_DO, f'The seat "{seat.name}" is already revoked.', "name")
    if not any(other.gm and not other.revoked and other is not seat for other in play.register.seats):
        message = "That is the last GM's seat. Seat another GM first, or use `reissueSeat`."
        raise Refusal(Code.AGAINST_THE_RULES, message, "name")
    play.record(SeatRevoked(seat=seat.name))


def reissue_seat(play: Play[Any], command: ReissueSeat) -> None:
    play.record(SeatReissued(seat=_seat(play, command).name))


def rename_seat(play: Play[Any], command: RenameSeat) -> None:
    seat = _seat(play, command)
    if command.new_name == seat.name or lookup(play.register.seats, command.new_name) not in (None, seat):
        raise Refusal(Code.NAME_TAKEN, f'A seat is already called "{command.new_name}".', "newName")
    play.record(SeatRenamed(seat=seat.name, new_name=command.new_name))


def _seat(play: Play[Any], command: SeatCommand) -> Seat:
    return find(play.register.seats, command.name, "seat", "name")


def _played(play: Play[Any], names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(play.game.find(name, "combatants").name for name in names))
