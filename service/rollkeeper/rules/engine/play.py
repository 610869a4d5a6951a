"""One command being played out: the state so far, the dice, and the events that it has produced."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.dice.source import Dice
from rollkeeper.rules.engine import workload
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.state.game import Game, Phase
from rollkeeper.rules.state.modifiers import Modifier
from rollkeeper.rules.state.register import Register, RegisterEvent, Seat

if TYPE_CHECKING:
    from rollkeeper.rules.engine.ruleset import Ruleset

G = TypeVar("G", bound=Game[Any])

# The game as it stood before the game command at this seq.
Recall = Callable[[int], Game[Any]]


class Draw(NamedTuple):
    sides: int
    face: int
    # The combatant whose luck it was.
    by: str | None


@dataclass(slots=True)
class Play(Generic[G]):
    ruleset: "Ruleset"
    register: Register
    game: G
    # None for the host and its clock.
    seat: Seat | None
    now: int
    source: Dice
    recall: Recall
    undoable: bool
    # The command is in a ledger already. A refusal that a released version gained later must let it pass.
    replaying: bool = False
    # Its work has yet to be judged. A replay's never is, and nor is a trial's, which does none.
    unweighed: bool = False
    restarts_clock: bool = False
    events: list[Event] = field(default_factory=list)
    draws: list[Draw] = field(default_factory=list)

    def record(self, event: Event) -> None:
        """Say that something happened. `game` or `register` shows it from here on."""
        assert self.ruleset.has(event.needs), f"{event.type} {self.ruleset.too_new}"
        self.events.append(event)
        # On a pydantic model, `isinstance` and a `hasattr` that fails each cost many times this.
        if RegisterEvent in type(event).__mro__:
            assert isinstance(event, RegisterEvent)
            self.register = event.mark(self.register)
        else:
            self.game = event.apply(self.game)
            assert self.game is not None, f"{type(event).__name__}.apply must return the game."

    def announce(self, event: Event, game: G) -> None:
        """Record a change whose content is in the command, or in the past, and too large to repeat."""
        self.game = game
        self.record(event)

    def roll(self, sides: int, by: str | None) -> int:
        """Draw one die for a combatant. Nothing may be refused after this."""
        if self.unweighed and self.undoable:
            self.expect_turns()
        face = self.source.roll(sides)
        self.draws.append(Draw(sides, face, by))
        return face

    def expect(self, steps: Callable[[], int]) -> None:
        """Refuse a command whose own work could pass the limit."""
        if self.unweighed and len(self.events) + steps() > workload.MOST_STEPS:
            raise workload.too_much()

    def expect_turns(self, most: int = workload.MOST_STEPS) -> None:
        """Refuse to let turns pass if they could take more steps than that."""
        if self.unweighed and self.game.phase is Phase.FIGHTING and self.ruleset.workload(self.game) > most:
            raise workload.too_many_turns()
        self.unweighed = False

    def dice(self, by: str | None) -> Dice:
        return _DiceOf(self, by)

    @property
    def by_gm(self) -> bool:
        return self.seat is None or self.seat.gm

    def require_gm(self, to: str, field: str | None = None) -> None:
        if not self.by_gm:
            raise Refusal(Code.FORBIDDEN, f"Only the GM may {to}.", field)

    def require_control(self, name: str, field: str | None = None) -> None:
        if self.seat is None or self.seat.controls(name):
            return
        own = ", ".join(self.seat.combatants) or "nobody yet"
        message = f'The seat "{self.seat.name}" does not control {name}. It plays {own}.'
        raise Refusal(Code.FORBIDDEN, message, field)

    def allow_modifiers(self, modifiers: Sequence[Modifier]) -> None:
        if modifiers and not self.game.options.player_modifiers:
            self.require_gm(
                "put modifiers on a command, unless the option playerModifiers is on", "modifiers"
            )

    def require_entry(self, seq: int, field: str) -> None:
        if seq >= self.register.seq:
            message = f"There is no entry {seq}: the ledger ends at {self.register.seq - 1}."
            raise Refusal(Code.UNKNOWN_ENTRY, message, field)


@dataclass(slots=True)
class _DiceOf:
    play: Play[Any]
    by: str | None

    def roll(self, sides: int) -> int:
        return self.play.roll(sides, self.by)
