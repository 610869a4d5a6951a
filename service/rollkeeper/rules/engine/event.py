"""What happened. An event applies its own change to the game, or announces one too large to repeat."""

from enum import Enum, auto
from typing import Any, ClassVar, Literal

from rollkeeper.base.model import Model
from rollkeeper.base.refusal import Code, Refusal


class Exposure(Enum):
    """When an event is kept from the players."""

    # Never: it holds nothing from any sheet.
    OPEN = auto()
    # When any of its fields names a combatant whose sheet is hidden. So an event that holds a number or a
    # name from a sheet must also name that sheet's owner.
    BY_NAME = auto()
    # Whenever its command is, because it repeats what the command says.
    WITH_COMMAND = auto()


class Event(Model):
    """Something that happened, with its working as codes and numbers."""

    exposure: ClassVar[Exposure] = Exposure.BY_NAME
    # The switch without which a version lacks it.
    needs: ClassVar[str | None] = None

    type: str
    """The event's name in the ledger."""

    def apply(self, game: Any) -> Any:
        """The game after this event."""
        return game

    def veiled(self) -> "Event | None":
        """What players are told in its place while it is kept from them. By default, nothing."""
        return None

    def without_perks(self) -> "Event | None":
        """What players are told where a perk could have read a hidden sheet, though this does not name it."""
        return self

    def refers_to(self) -> int | None:
        """The earlier entry that this voids, corrects, disputes or opens."""
        return None


class OpenEvent(Event):
    exposure = Exposure.OPEN


class OpenRefusal(Refusal):
    """It holds nothing from any sheet, so players get its words whomever it names."""


class OutOfRange(Refusal):
    """It begins with where someone is, which all can see. Only the rest could tell of a sheet."""

    where = ""

    @classmethod
    def of(cls, where: str, rest: str, field: str | None = "target") -> "OutOfRange":
        refusal = cls(Code.OUT_OF_RANGE, f"{where}, and {rest}", field)
        refusal.where = where
        return refusal


class Glimpsed(OpenEvent):
    """All that players see of an event that involves a hidden sheet."""

    type: Literal["glimpsed"] = "glimpsed"
    stands_for: str
    """The type of the event that this stands for."""
    subject: str
    """Who acted, or whom it befell."""
    against: str | None = None
    """Whom they acted on."""
    landed: bool | None = None
    """Whether it hit or succeeded."""
    dealt: int | None = None
    """The damage taken."""


class GlimpsedByName(Event):
    """While it is kept from the players, they are told its type and whom it befell."""

    name: str
    """Who."""

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.name)


class GlimpsedByActorAndTarget(Event):
    """While it is kept from the players, they are told its type, who acted and on whom."""

    actor: str
    target: str

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.actor, against=self.target)
