"""What a system says of its commands that their models do not. All of it is optional."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

from rollkeeper.base.model import Json
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.rules.state.game import Game
from rollkeeper.rules.state.register import Seat
from rollkeeper.views.display import Place
from rollkeeper.views.offers.shapes import ParameterKind


class Group(StrEnum):
    """The headings, in order."""

    ANSWER = "Answer"
    ATTACK = "Attack"
    MOVE = "Move"
    TURN = "Turn"
    HELP = "Help"
    THINGS = "Things"
    OTHER = "Other"
    FIGHT = "Fight"
    TABLE = "Table"
    COMBATANTS = "Combatants"
    CORRECTIONS = "Corrections"
    SECRETS = "Secrets"
    CLOCK = "Clock"
    SEATS = "Seats"
    DISPUTES = "Disputes"
    RULES = "Rules"


@dataclass(frozen=True)
class Scene:
    """All that a hint may look at. A hidden sheet is not in it."""

    encounter: Encounter
    seat: Seat
    # The combatant whose action it is, or None.
    actor: Any
    # The command's fields so far, as JSON.
    values: Json

    @property
    def game(self) -> Any:
        return self.encounter.game

    @property
    def plays(self) -> list[str]:
        """Everyone for whom the seat may act."""
        return [c.name for c in self.game.combatants if self.seat.controls(c.name)]

    def named_by(self, key: str) -> Any:
        """The combatant in one of those fields, or else the actor."""
        game: Game[Any] = self.game
        return game.find(self.values[key], key) if key in self.values else self.actor

    def given(self, **values: object) -> "Scene":
        return Scene(self.encounter, self.seat, self.actor, self.values | values)


class Candidate(NamedTuple):
    # As it stands in the command's JSON.
    value: Any
    label: str | None = None
    face: int | None = None
    sides: int | None = None


@dataclass(frozen=True, kw_only=True)
class Ask:
    """How to ask for one field."""

    label: str | None = None
    kind: ParameterKind | None = None
    # The values worth trying, best first: each a `Candidate`, or only its value.
    among: Callable[[Scene], Iterable[Any]] | None = None
    # All of those are allowed, and trying each would be slow.
    trusted: bool = False
    # Where to look for a number's bounds, if its type's are too wide.
    between: Callable[[Scene], tuple[int, int]] | None = None
    # For a point: from where, and how far.
    reach: Callable[[Scene], tuple[Place, int] | None] = lambda _: None
    # A value by which to tell whether text or an object may be given at all. No form shows it.
    sample: Callable[[Scene], Any] | None = None
    # For a value that replaces or changes another: that other, as it stands.
    current: Callable[[Scene], object] | None = None
    # Each of its values may be followed by how many, as in `Stimpak x2`.
    counted: bool = False
    # It is optional, and yet not folded away.
    main: bool = False


@dataclass(frozen=True, kw_only=True)
class Offer:
    """How to offer one command. A command may be offered in several ways."""

    label: str | None = None
    # In place of the command's own description.
    help: str | None = None
    group: Group | None = None
    primary: bool = False
    # A wrong choice does harm, so none is made for the user. That holds for a GM's commands without this.
    careful: bool = False
    # When a player will look for it, and so should be told why the rules refuse it.
    expected: Callable[[Scene], object] = lambda _: False
    # False where the rules would allow it and it would be pointless.
    when: Callable[[Scene], object] = lambda _: True
    asks: Mapping[str, Ask] = field(default_factory=dict)
    # The optional fields that it needs.
    requires: Callable[[Scene], Sequence[str]] = lambda _: ()
    without: tuple[str, ...] = ()
    # The folded fields that are wanted most often, which then come first.
    foremost: tuple[str, ...] = ()
    fixed: Json = field(default_factory=dict)
    # There is one action for each value of this field, because the rest depend on it. `label` may hold `{}`.
    each: str | None = None
    # A GM's command that belongs to one combatant, whose name goes in this field.
    about: str | None = None
    # Whether `choices` lists it. It has one choice for each value of the required fields, and of `varies`.
    button: bool = True
    varies: tuple[str, ...] = ("target", "weapon")

    def asking(self, **asks: Ask) -> "Offer":
        return replace(self, asks={**self.asks, **asks})


@dataclass(frozen=True)
class LeftOut:
    reason: str


Hints = Mapping[str, Offer | tuple[Offer, ...] | LeftOut]


@dataclass(frozen=True, kw_only=True)
class Offers:
    """What a system's `offers` module hands over, as `OFFERS`."""

    # By a command's key.
    commands: Hints = field(default_factory=dict)
    # By a field's name, in any command.
    asks: Mapping[str, Ask] = field(default_factory=dict)
    # The parts of a combatant's action's cost, in words, from what it does before its first die.
    cost: Callable[[Scene, str, Sequence[Event]], Iterable[str]] = lambda *_: ()
