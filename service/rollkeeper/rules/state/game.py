"""The game state: all that undo restores. Each ruleset extends these models with its own fields.

What outlasts a fight belongs on the sheet, where the GM can correct it and an import can set it.
"""

from enum import StrEnum
from typing import Annotated, Generic, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, field_validator

from rollkeeper.base import limits
from rollkeeper.base.model import NOT_BOOL, SHORT_LIST, Json, Label, Model, Points, Text, ThingName
from rollkeeper.base.names import find, fold, unique
from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.dice.notation import parse
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.perks.perk import Keywords, OwnRules, Perks
from rollkeeper.rules.state.modifiers import Modifier, Modifiers

YEAR_SECONDS = 366 * 24 * 60 * 60


class Phase(StrEnum):
    """Whether a fight is yet to start, under way or over."""

    SETUP = "setup"
    FIGHTING = "fighting"
    ENDED = "ended"


class Status(StrEnum):
    """Whether a combatant can fight. Turns pass over the down, the dead and the out."""

    ACTIVE = "active"
    DYING = "dying"
    DOWN = "down"
    DEAD = "dead"
    OUT = "out"


class LapseRule(StrEnum):
    """What happens when a turn's time runs out: it is skipped, or marked overdue for the GM."""

    SKIP = "skip"
    GM = "gm"


def _off_is_zero(seconds: object) -> object:
    return 0 if seconds is None or seconds is False or seconds == "off" else seconds


_Seconds = Annotated[int, Field(ge=0, le=YEAR_SECONDS), NOT_BOOL]
TurnSeconds = Annotated[_Seconds, BeforeValidator(_off_is_zero, _Seconds | Literal["off", False] | None)]


class Options(Model):
    """The table's house rules."""

    turn_seconds: TurnSeconds = 0
    """How long a turn may take. 0 turns the clock off."""
    lapse: LapseRule = LapseRule.SKIP
    """What happens when that time runs out."""
    player_modifiers: bool = False
    """Whether players, and not only the GM, may put `modifiers` on a command."""
    house_rules: Perks = ()
    """Rules on everyone, written as perks are: the weather, or a rule to try."""
    scene: Keywords = ()
    """Keywords of the scene that a rule may ask about, such as `dark`."""


class SavedRoll(Model):
    """A roll that is made by its name."""

    name: ThingName
    """What to type after `roll`."""
    notation: Label
    """What is rolled."""

    @field_validator("notation")
    @classmethod
    def _can_be_rolled(cls, notation: str) -> str:
        try:
            parse(notation, strict=True)
        except Refusal as refusal:
            raise ValueError(f"cannot be rolled. {refusal.message}") from None
        return notation


Experience = Annotated[int, Field(ge=0, le=limits.XP), NOT_BOOL]


class Sheet(Model):
    """A character sheet."""

    hp: Points | None = None
    """Hit points on joining, if below the maximum."""
    modifiers: Modifiers = ()
    """Standing modifiers."""
    perks: Perks = ()
    """Its perks, traits and abilities, from the catalogue or with rules of their own."""
    keywords: Keywords = ()
    """What it is, for rules that ask, such as `mutated` or `mammal`."""
    xp: Annotated[Points | None, needs("party"), ADDED] = None
    """What defeating this combatant is worth."""
    xp_earned: Annotated[Experience | None, needs("party"), ADDED] = None
    """The experience that it has earned."""
    caps: Annotated[Points | None, needs("party"), ADDED] = None
    """Its money."""
    rolls: Annotated[tuple[SavedRoll, ...], SHORT_LIST, AfterValidator(unique), needs("party"), ADDED] = ()
    """Its saved rolls."""

    def as_written(self) -> Self:
        """Itself without the copies that `Combatant.readied` makes, so that each value stands once."""
        return self

    def can_part_with(self, thing: Model) -> bool:
        """Whether one of its things can be given or taken, as a claw cannot."""
        return not getattr(thing, "natural", None)

    def wearing(self, name: str, on: bool) -> Self:
        """Itself with that piece of its apparel put on, or taken off. It may refuse."""
        return self

    def weapon_that_is(self, thing: Model) -> Model | None:
        """For ammo that is its own weapon, as a grenade is: that weapon, which goes wherever it does."""
        return None

    def common_items(self) -> tuple[Model, ...]:
        """The items that its system knows by name alone."""
        return ()


class Countdown(Model):
    """How long an effect has left."""

    turns_of: str
    """Whose turns are counted."""
    at_start: bool
    """Whether it ends as the last of them starts, rather than as it ends."""
    left: int
    """How many of those turns have yet to begin."""


class Effect(Model):
    """Modifiers that sit on a combatant for a while."""

    name: Text
    """What it is called."""
    modifiers: tuple[Modifier, ...] = ()
    """What it changes."""
    rules: OwnRules = ()
    """What else it does."""
    countdown: Countdown | None = None
    """When it ends. Without one it lasts the fight."""
    of_an_item: Annotated[bool, needs("effects_of_items"), ADDED] = False
    """Whether an item gave it. Versions 1 and 2 do not record that."""
    until_cured: Annotated[bool, needs("between_fights"), ADDED] = False
    """Whether it outlasts fights and sleep, and goes with the party to its next encounter."""


class PerkUses(Model):
    perk: str
    # The fight and the turn in which it was last used.
    fight: str
    turn: str
    this_fight: int = 0
    this_turn: int = 0


class Combatant(Model):
    # The seq of its `join` entry.
    id: int
    name: str
    side: str
    npc: bool
    sheet: Sheet
    hp: int = 0
    status: Status = Status.ACTIVE
    effects: tuple[Effect, ...] = ()
    away: bool = False
    perk_uses: Annotated[tuple[PerkUses, ...], ADDED] = ()
    # Whether a fight has paid experience for its defeat, since it last got up.
    paid_for: Annotated[bool, ADDED] = False
    # It is out, and was dead or down when it left.
    left_beaten: Annotated[bool, ADDED] = False
    # It is out only until this fight ends.
    sits_out: Annotated[bool, ADDED] = False

    @property
    def beaten(self) -> bool:
        return self.left_beaten if self.status is Status.OUT else self.status in (Status.DEAD, Status.DOWN)

    @property
    def max_hp(self) -> int:
        raise NotImplementedError

    @property
    def can_level_up(self) -> bool:
        return False

    @property
    def active(self) -> bool:
        return self.status is Status.ACTIVE

    @property
    def takes_turns(self) -> bool:
        return self.status is Status.ACTIVE or self.status is Status.DYING

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        """Those of its sheet and of the effects on it."""
        return (*self.sheet.modifiers, *(modifier for e in self.effects for modifier in e.modifiers))

    @property
    def keywords(self) -> tuple[str, ...]:
        """Those of its sheet, and whatever else a rule may ask of it as `self.` or `foe.`."""
        return (*self.sheet.keywords, "npc" if self.npc else "player")

    def number(self, name: str) -> int:
        """One of the numbers that a rule may ask of it. Raises `KeyError` if it has no such thing."""
        return self.max_hp if name == "maxHp" else {"hp": self.hp}[name]

    def status_at_zero(self) -> Status:
        """What 0 HP makes it, where no attack says otherwise."""
        return Status.DEAD

    def looking_like(self, real: Self) -> Self:
        """Itself, as a stand-in for a hidden sheet, with whatever anyone can see of the real one."""
        return self

    def by_formula(self) -> dict[str, tuple[int, int, int]]:
        """Each field that a sheet may give in a formula's place: the formula's value, and its bounds."""
        return {}

    def readied(self) -> Self:
        """Itself with whatever a new or corrected sheet leaves to be derived. It may refuse the sheet."""
        return self


class Clock(Model):
    deadline: int | None = None
    overdue: bool = False
    # The time that the turn has left, in milliseconds, while the clock is paused.
    paused_with: int | None = None
    # Who has let a turn lapse since anyone last acted.
    silent: tuple[str, ...] = ()


class Pile(Model):
    """A pile on the ground, with the field of a sheet that its thing came from."""

    name: str
    count: int
    field: str
    thing: Json
    place: tuple[int, ...]
    weapon: Json | None = None


class Proposal(Model):
    entry: int
    name: str
    # The command's fields, as they were sent.
    change: Json
    # The fields of the sheet that it changes, as they stood and as it would leave them.
    # Release 1.1 stored neither.
    before: Annotated[Json | None, ADDED] = None
    after: Annotated[Json | None, ADDED] = None


C = TypeVar("C", bound=Combatant)


class Game(Model, Generic[C]):
    # It is never published, and pydantic's search for docstrings can fail at a system's `Game[Fighter]`.
    model_config = ConfigDict(use_attribute_docstrings=False)

    options: Options
    combatants: tuple[C, ...] = ()
    phase: Phase = Phase.SETUP
    fight: int = 0
    round: int = 0
    order: tuple[str, ...] = ()
    turn: str | None = None
    # Whose turn has begun or been passed over in this round.
    acted: tuple[str, ...] = ()
    # Whose turn has begun and waits for someone who cut in, latest last.
    interrupted: tuple[str, ...] = ()
    clock: Clock = Clock()
    ground: Annotated[tuple[Pile, ...], ADDED] = ()
    proposals: Annotated[tuple[Proposal, ...], ADDED] = ()

    def __getitem__(self, name: str) -> C:
        """By its exact name, as events and the order hold it."""
        for combatant in self.combatants:
            if combatant.name == name:
                return combatant
        raise KeyError(name)

    def find(self, name: str, field: str | None = None) -> C:
        """By its name as someone typed it."""
        return find(self.combatants, name, "combatant", field)

    def with_combatant(self, changed: C) -> Self:
        return self.but(combatants=tuple([changed if c.id == changed.id else c for c in self.combatants]))

    def changing(self, name: str, /, **changes: object) -> Self:
        return self.with_combatant(self[name].but(**changes))

    def changing_sheet(self, name: str, /, **changes: object) -> Self:
        return self.changing(name, sheet=self[name].sheet.but(**changes))

    def without(self, names: tuple[str, ...]) -> Self:
        """Itself with no trace of these combatants, whose names may be used again."""
        return self.but(
            combatants=tuple(c for c in self.combatants if c.name not in names),
            order=tuple(name for name in self.order if name not in names),
            acted=tuple(name for name in self.acted if name not in names),
            proposals=tuple(proposal for proposal in self.proposals if proposal.name not in names),
            clock=self.clock.but(silent=tuple(name for name in self.clock.silent if name not in names)),
        )

    def engaged(self) -> tuple[str, ...]:
        """Those in an action that awaits an answer. The answer may draw on them without naming them."""
        return ()

    def options_to_carry(self) -> Options:
        """The options that open the party's next encounter, with whatever it holds in common."""
        return self.options

    def left_behind(self) -> tuple[str, ...]:
        """In words, what else of this system's the party holds, and no encounter file can."""
        return ()

    def is_decided(self) -> bool:
        sides = set(map(fold, {c.side for c in self.combatants if c.status is Status.ACTIVE}))
        return len(sides) <= 1 and all(c.status is not Status.DYING for c in self.combatants)


def allied(one: Combatant, other: Combatant) -> bool:
    return one.side == other.side or fold(one.side) == fold(other.side)
