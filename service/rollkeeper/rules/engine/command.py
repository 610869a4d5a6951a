"""What a seat can ask for. Commands are imperative, and the events that answer them are past tense."""

from enum import Enum, auto
from typing import TYPE_CHECKING, ClassVar

from rollkeeper.base.model import Json, Model, Name, Note, Seq

if TYPE_CHECKING:
    from rollkeeper.rules.engine.ruleset import Encounter


class Sender(Enum):
    """Who may send a command. The GM may send any but the host's."""

    GM = auto()
    CONTROLLER = auto()
    ANY_SEAT = auto()
    HOST = auto()


class Command(Model):
    key: ClassVar[str]
    sender: ClassVar[Sender] = Sender.GM

    # Undo voids game commands, and passes over the rest.
    undoable: ClassVar[bool] = True
    # It needs the game as it stood before earlier commands.
    may_undo: ClassVar[bool] = False
    # It tells nothing of a hidden sheet, whomever it names.
    reveals_no_sheet: ClassVar[bool] = False
    # It still works in an encounter whose ledger is full.
    allowed_when_full: ClassVar[bool] = False
    # The switch without which a version lacks it.
    needs: ClassVar[str | None] = None

    def parts(self, encounter: "Encounter") -> tuple["Command", ...]:
        """The commands that this one stands for, or itself and those that must follow. Each gets an entry."""
        return (self,)

    def as_sent(self) -> Json:
        return {self.key: self.model_dump(mode="json", exclude_defaults=True)}


class ActorCommand(Command):
    """Something that a combatant does, sent by a seat that controls it."""

    sender = Sender.CONTROLLER

    actor: Name
    """Who acts."""


class Override(Command):
    """The GM's hand on the game state, which is shown as such wherever the fight is read."""

    reason: Note
    """Why the GM steps in."""
    corrects: Seq | None = None
    """The entry that this puts right."""
