"""The shapes in which actions are published."""

from enum import StrEnum

from pydantic import Field

from rollkeeper.base.model import Model
from rollkeeper.views.display import Place


class ParameterKind(StrEnum):
    """What to draw for a parameter. Of a kind that is unknown, offer its options, or else ask for text."""

    TEXT = "text"
    FLAG = "flag"
    NUMBER = "number"
    CHOICE = "choice"
    COMBATANT = "combatant"
    DIE = "die"
    ZONE = "zone"
    POINT = "point"
    ENTRY = "entry"
    OBJECT = "object"


class Option(Model):
    """One value of a parameter."""

    value: str
    """What to send."""
    label: str
    """What to show."""
    face: int | None = None
    """For a die: its face."""
    sides: int | None = None
    """For a die: its sides."""


class Parameter(Model):
    """One thing to ask before sending an action. What it allows holds with the others at their defaults."""

    name: str
    """It is sent as `name="value"`."""
    label: str
    """What to call it."""
    help: str
    """What it means."""
    kind: ParameterKind
    """What to draw."""
    required: bool
    """Whether it must be sent."""
    secondary: bool
    """Whether it can be folded away."""
    many: bool
    """Whether it takes several values, which are sent as a JSON array."""
    counted: bool = False
    """With `many`: whether a value may be followed by how many, as in `Stimpak x2`."""
    most: int | None = None
    """With `many`: how many at most."""
    default: str | None = None
    """What leaving it out means. If it is required: the value to begin with, if one is safe."""
    current: str | None = None
    """What it would replace or change, to start a form from. An object, or several values, is JSON."""
    min: int | None = None
    """The lowest number allowed now."""
    max: int | None = None
    """The highest number allowed now."""
    max_length: int | None = None
    """For text: the most characters."""
    options: tuple[Option, ...] = ()
    """What is allowed now, the default first. For text, a point or an object, they are suggestions."""
    guesses: tuple[Option, ...] = ()
    """More values, which a hidden sheet may or may not allow. A wrong guess is refused, and costs nothing."""
    around: Place | None = None
    """For a point: where it is measured from. Null if it may be anywhere."""
    within: int | None = None
    """For a point: how far from there it may be, in a straight line."""
    json_schema: str | None = Field(None, alias="schema")
    """For an object: its JSON Schema, as JSON text. With `many`, that of one item."""


class Difference(Model):
    """One value of a sheet, before and after an action."""

    label: str
    """Which value."""
    before: str
    """As it stands, in words. Of a list, only what it would lose."""
    after: str
    """As it would be. Of a list, only what it would gain."""


class Action(Model):
    """Something that a seat can do now."""

    id: str
    """At most 32 characters, and the same from one turn to the next."""
    command: str
    """The key of its command, such as `attack`."""
    actor: str | None
    """The combatant that it belongs to. Null for the table's."""
    label: str
    """What to call it."""
    help: str
    """What it does."""
    group: str
    """The heading that it goes under."""
    cost: str | None
    """What it costs, with its parameters at their defaults. Null if it is free."""
    primary: bool
    """Whether it is what the fight expects next, such as the ordinary attack."""
    line: str
    """What to send, followed by ` name="value"` for each parameter that is given."""
    parameters: tuple[Parameter, ...]
    """What to ask, the main ones first."""
    differences: tuple[Difference, ...] = ()
    """For a GM who has given all that it requires: how it would change a sheet."""
