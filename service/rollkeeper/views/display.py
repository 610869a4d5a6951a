"""A state that describes itself: meters, conditions, places and sheets, for a client that knows no rules.

It is worked out from the views alone, which have been through the filter, so it can tell no secret.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from rollkeeper.base.model import Model
from rollkeeper.rules.perks.perk import Perk
from rollkeeper.rules.perks.rule import Rule
from rollkeeper.rules.registry import system_of
from rollkeeper.rules.secrecy.views import CombatantView, StateView
from rollkeeper.rules.state.game import Effect, SavedRoll, Status
from rollkeeper.rules.state.modifiers import Modifier
from rollkeeper.views.words.rules import rule_in_words, spelt
from rollkeeper.views.words.sentence import words


class Labelled(Model):
    label: str
    """What it is called."""
    secret: bool = False
    """Whether the reader is a GM, and the players cannot see it."""


class Meter(Labelled):
    """A number that goes up and down in play."""

    value: int
    """What it stands at."""
    max: int | None = None
    """The most that it can be, if there is such a thing."""
    of: str | None = None
    """The weapon, perk or other thing whose meter it is. A small screen can show it beside that."""


class Condition(Labelled):
    """Something that is so for now."""

    help: str | None = None
    """More about it."""


class Row(Model):
    """One line of a sheet."""

    label: str
    """What it is about."""
    value: str
    """Its value, in words. It may be empty."""
    help: str | None = None
    """More about it, such as what of a perk is left to the GM."""


class Section(Labelled):
    """One part of a sheet."""

    rows: tuple[Row, ...]
    """Its lines."""


class Place(Model):
    """Where someone is: a zone on a line, or a point on a map."""

    label: str
    """In words."""
    zone: int | None = None
    """The zone."""
    x: int | None = None
    """How far east."""
    y: int | None = None
    """How far north."""
    unit: str | None = None
    """What `x` and `y` count, such as `m`."""


class DieView(Model):
    """One die of a roll that awaits an answer."""

    value: str
    """The value of its option, in an action that takes dice."""
    label: str
    """What it counts as."""
    face: int
    """Its face."""
    sides: int
    """Its sides."""


@dataclass(frozen=True, kw_only=True)
class Display:
    """What a ruleset's `display` loads. Each function takes one of its views."""

    meters: Callable[[Any], Iterable[Meter]] = lambda _: ()
    conditions: Callable[[Any], Iterable[Condition]] = lambda _: ()
    place: Callable[[Any], Place | None] = lambda _: None
    # The sections that it words for itself, and the sheet's fields that they, or the above, cover.
    sections: Callable[[Any], Iterable[Section]] = lambda _: ()
    covered: tuple[str, ...] = ()

    state_meters: Callable[[Any], Iterable[Meter]] = lambda _: ()
    state_conditions: Callable[[Any], Iterable[Condition]] = lambda _: ()
    dice: Callable[[Any], Iterable[DieView]] = lambda _: ()


def _display(view: Model) -> Display:
    system = system_of(type(view))
    return (system and system.display()) or Display()


def label_of(key: str) -> str:
    text = spelt(key)
    return text[:1].upper() + text[1:]


def meters_of(view: CombatantView | StateView) -> tuple[Meter, ...]:
    if isinstance(view, StateView):
        return tuple(_display(view).state_meters(view))
    return _marked(_meters, view)


def conditions_of(view: CombatantView | StateView) -> tuple[Condition, ...]:
    if isinstance(view, StateView):
        return (*_display(view).state_conditions(view), *_table_conditions(view))
    return _marked(_conditions, view)


def place_of(view: CombatantView) -> Place | None:
    return _display(view).place(view)


def dice_of(view: StateView) -> tuple[DieView, ...]:
    return tuple(_display(view).dice(view))


def sections_of(view: CombatantView) -> tuple[Section, ...]:
    return tuple(section for section in _marked(_sections, view) if section.rows)


L = TypeVar("L", bound=Labelled)


def _marked(describe: Callable[[CombatantView], Iterable[L]], view: CombatantView) -> tuple[L, ...]:
    if not view.hidden_sheet or view.hp is None:
        return tuple(describe(view))
    public = list(describe(view.veiled()))
    return tuple(each if each in public else each.but(secret=True) for each in describe(view))


def _meters(view: CombatantView) -> Iterator[Meter]:
    if view.hp is not None:
        yield Meter(label="HP", value=view.hp, max=view.max_hp)
    yield from _display(view).meters(view)
    yield from (
        Meter(label=uses.perk, value=uses.left, max=uses.most, of=uses.perk) for uses in view.uses_left or ()
    )


def _conditions(view: CombatantView) -> Iterator[Condition]:
    if view.status is not Status.ACTIVE:
        yield Condition(label=label_of(view.status))
    if view.away:
        yield Condition(label="Away", help="Their turns are skipped at once.")
    yield from _display(view).conditions(view)
    yield from (Condition(label=effect.name, help=_effect(effect)) for effect in view.effects or ())


def _effect(effect: Effect) -> str:
    lasts = "until it is cured" if effect.until_cured else "for the fight"
    if timer := effect.countdown:
        turn = f"turn {timer.left} from now" if timer.left > 1 else "next turn" if timer.left else "turn"
        lasts = f"until {timer.turns_of}'s {turn} {'starts' if timer.at_start else 'ends'}"
    return "; ".join((*map(in_words, (*effect.modifiers, *effect.rules)), lasts))


def _table_conditions(view: StateView) -> Iterator[Condition]:
    if view.ground:
        piles = (f"{pile.name} ({pile.count:,})" if pile.count > 1 else pile.name for pile in view.ground)
        yield Condition(label="On the ground", help=", ".join(piles))
    for proposal in view.proposals:
        yield Condition(label=f"{proposal.name} proposes a change", help=f"It is in entry {proposal.entry}.")
    if options := getattr(view, "options", None):
        yield from (Condition(label=label_of(word), help="The scene") for word in options.scene)
        for row in map(_perk, options.house_rules):
            yield Condition(label=row.label, help=" ".join(filter(None, (row.value, row.help))) or None)


def _sections(view: CombatantView) -> Iterator[Section]:
    """Whatever a system does not word for itself is told by its fields' names, so nothing is left off."""
    if (sheet := getattr(view, "sheet", None)) is None:
        return
    display, plain, lists = _display(view), [], []
    for name, field in type(sheet).model_fields.items():
        value, label = getattr(sheet, name), label_of(field.alias or name)
        if name in display.covered or not (value or field.is_required()):
            continue
        if isinstance(value, tuple) and isinstance(value[0], Model):
            lists.append(Section(label=label, rows=tuple(map(_row, value))))
        else:
            plain.append(Row(label=label, value=in_words(value)))
    yield Section(label="Stats", rows=tuple(plain))
    yield from display.sections(view)
    yield from lists


def _row(thing: Model) -> Row:
    if isinstance(thing, Perk):
        return _perk(thing)
    if isinstance(thing, Modifier):
        return Row(label=thing.source, value=_change(thing))
    if isinstance(thing, SavedRoll):
        return Row(label=thing.name, value=thing.notation)
    name = getattr(thing, "name", None)
    return Row(label=name or label_of(type(thing).__name__), value=fields_in_words(thing, "name"))


def _perk(perk: Perk) -> Row:
    parts = (f"rank {perk.rank}" if perk.rank > 1 else "", price_of(perk), *map(in_words, perk.rules))
    left = f"Left to the GM: {perk.left_to_gm}" if perk.left_to_gm else None
    return Row(label=perk.name, value="; ".join(filter(None, parts)), help=left)


def price_of(perk: Perk) -> str:
    paid = {label_of(what): amount for what, amount in perk.cost or ()}
    limited = {"a turn": perk.times_a_turn, "a fight": perk.times_a_fight}
    return ", ".join(f"{amount} {what}" for what, amount in (paid | limited).items() if amount)


def _change(modifier: Modifier) -> str:
    return f"{modifier.value:+} {words(modifier.stat)}" + (f" ({modifier.only})" if modifier.only else "")


def in_words(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case Modifier():
            return f"{_change(value)} from {value.source}"
        case Rule():
            return rule_in_words(value)
        case Perk():
            return value.name + (f" (left to the GM: {value.left_to_gm})" if value.left_to_gm else "")
        case Model():
            return fields_in_words(value)
        case tuple():
            return ", ".join(map(in_words, value))
        case _:
            return words(value) if isinstance(value, str) and type(value) is not str else str(value)


def fields_in_words(thing: Model, *but: str) -> str:
    """Such as `ranged, WPN 10, stowed`: each field that is not at its default."""
    phrases = []
    for name, field in type(thing).model_fields.items():
        value, label = getattr(thing, name), words(field.alias or name)
        if name not in but and value != field.default:
            phrases.append(label if value is True else f"{label} {in_words(value)}")
    return ", ".join(phrases)
