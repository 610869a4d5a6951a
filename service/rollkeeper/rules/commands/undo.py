"""Voiding game commands. Their entries, and their dice, stay in the ledger."""

from typing import TYPE_CHECKING, Any, Literal

from rollkeeper.base import limits
from rollkeeper.base.model import Note, Seq
from rollkeeper.base.names import fold
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.seats import AssignSeat
from rollkeeper.rules.engine.command import ActorCommand, Command
from rollkeeper.rules.engine.event import Exposure
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.register import Departure, Move, Register, RegisterEvent

if TYPE_CHECKING:
    from rollkeeper.rules.engine.ruleset import Encounter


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

    def parts(self, encounter: "Encounter") -> tuple[Command, ...]:
        moves = encounter.register.undoable
        return (self, *reseating(encounter, self.back_to or moves[-1].seq)) if moves else (self,)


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
    unseen = () if play.ruleset.has("lurkers_yield_names") else play.register.secrets
    names = [fold(other.name) for other in (*game.combatants, *unseen) if other.name]
    if len(set(names)) < len(names):
        message = "That would bring back someone whose name a hidden combatant has taken since."
        raise Refusal(Code.NAME_TAKEN, message, field)
    for entry in reversed(voided):
        play.announce(Undone(entry=entry, reason=reason), game)
    play.undoable = False
    play.restarts_clock = True


def reseating(encounter: "Encounter", seq: int) -> tuple[AssignSeat, ...]:
    """What must follow an undo back to `seq`, for those whom it brings back to have their own seats again.

    Undo leaves the seats alone. These are entries of their own, which every version's verifier replays.
    """
    register = encounter.register

    def there_afterwards(combatant_id: int) -> bool:
        return combatant_id < seq or combatant_id in register.arrivals

    gone = (each for move in register.undoable if move.seq >= seq for each in move.departures)
    back = {each.name: each.seats for each in gone if there_afterwards(each.id)}
    staying = {c.name for c in encounter.game.combatants if there_afterwards(c.id)}
    commands = []
    for seat in register.seats:
        # A seat that was given a later namesake was never given the one who comes back.
        own = [name for name, seats in back.items() if seat.id in seats]
        if set(own) != back.keys() & seat.combatants:
            others = [name for name in seat.combatants if name in staying and name not in back]
            commands.append(AssignSeat(name=seat.name, combatants=(*others, *own)))
    return tuple(commands)


def remember(play: Play[Any], command: Command, before: "Encounter") -> None:
    """Put a game command within reach of undo, and name any voided roll that it replaces."""
    roller = None
    if play.draws:
        roller = play.game.find(command.actor).name if isinstance(command, ActorCommand) else command.key
        for move in play.register.voided:
            if move.roller == roller:
                play.record(RolledAgain(entry=move.seq))
    move = Move(seq=play.register.seq, roller=roller, departures=_departures(before, play))
    play.register = play.register.but(undoable=(*play.register.undoable, move)[-limits.UNDO_DEPTH :])


def _departures(before: "Encounter", play: Play[Any]) -> tuple[Departure, ...]:
    if len(play.game.combatants) >= len(before.game.combatants):
        return ()
    staying, seats = {c.id for c in play.game.combatants}, before.register.seats
    return tuple(
        Departure(id=c.id, name=c.name, seats=tuple(seat.id for seat in seats if c.name in seat.combatants))
        for c in before.game.combatants
        if c.id not in staying
    )
