"""What lies around the game: seats, secrets and disputes. Undo never rolls any of it back."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated

from rollkeeper.base.model import Json, Model
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.switches import ADDED


class Seat(Model):
    # The seq of the entry that added it.
    id: int
    name: str
    gm: bool = False
    combatants: tuple[str, ...] = ()
    revoked: bool = False

    def controls(self, name: str) -> bool:
        """Whether it may act for that combatant, as a GM may for anyone."""
        return self.gm or name in self.combatants


class SecretKind(StrEnum):
    """What a secret hides: a combatant's numbers, a whole combatant, or a roll or a note."""

    SHEET = "sheet"
    COMBATANT = "combatant"
    ROLL = "roll"


class Secret(Model):
    seq: int
    kind: SecretKind
    # A hidden combatant's name and `join`. A verifier that cannot open the entry goes on without them.
    name: str | None = None
    join: Json | None = None


class Dispute(Model):
    """A dispute that awaits the GM's ruling."""

    seq: int
    """The entry that opened it, by which it is known."""
    entry: int
    """The entry in dispute."""
    seat: str
    """The seat that opened it."""


class HiddenRoll(Model):
    """A roll whose working is sealed, and the hidden sheets that seal it."""

    seq: int
    sheets: tuple[int, ...]


class Departure(Model):
    """A combatant who left the encounter, and the seats that played them, by id."""

    id: int
    name: str
    seats: tuple[int, ...]


class Move(Model):
    """A game command, as much of it as undo has to remember."""

    seq: int
    # Its actor's name, or else its key, if it rolled dice.
    roller: str | None = None
    departures: Annotated[tuple[Departure, ...], ADDED] = ()


class Find(Model):
    """Something that a roll table found, and the GM has yet to grant."""

    name: str
    count: int


class Register(Model):
    id: str
    title: str = ""
    private: bool = False
    seq: int = 0
    # The last entry of its opening.
    opened_at: int = 0
    # The latest entry that changed the game.
    changed_at: int = 0
    seats: tuple[Seat, ...] = ()
    # Those not yet revealed.
    secrets: tuple[Secret, ...] = ()
    # The combatants that came in by being revealed.
    arrivals: tuple[int, ...] = ()
    disputes: tuple[Dispute, ...] = ()
    undoable: tuple[Move, ...] = ()
    # Undone rolls that nobody has rolled again yet.
    voided: tuple[Move, ...] = ()
    # The latest, and those in dispute.
    hidden_rolls: Annotated[tuple[HiddenRoll, ...], ADDED] = ()
    # No outcome may depend on these, since a verifier that cannot open a secret roll goes on without them.
    finds: Annotated[tuple[Find, ...], ADDED] = ()

    def hides(self, combatant_id: int) -> bool:
        """Whether that combatant's sheet is still secret."""
        return any(secret.seq == combatant_id for secret in self.secrets)

    def secrets_of(self, roll: int) -> tuple[int, ...]:
        """Those known to keep the roll in that entry from the players."""
        sheets = next((each.sheets for each in self.hidden_rolls if each.seq == roll), ())
        return tuple(
            secret.seq
            for secret in self.secrets
            if secret.seq in sheets or (secret.seq == roll and secret.kind is SecretKind.ROLL)
        )

    def played_by(self, seat: Seat, names: Iterable[str]) -> tuple[str, ...]:
        """Those of these combatants whose turns are that seat's to take. A GM plays whomever no seat does."""
        played = {name for each in self.seats if not each.revoked for name in each.combatants}
        own = (name for name in names if name in seat.combatants or (seat.gm and name not in played))
        return () if seat.revoked else tuple(own)

    def with_seat(self, changed: Seat) -> "Register":
        return self.but(seats=tuple(changed if seat.id == changed.id else seat for seat in self.seats))

    def seat(self, name: str) -> Seat:
        return next(seat for seat in self.seats if seat.name == name)


class RegisterEvent(Event):
    """An event that changes the register rather than the game."""

    def mark(self, register: Register) -> Register:
        """The register after this event. `register.seq` is already that of the event's entry."""
        raise NotImplementedError
