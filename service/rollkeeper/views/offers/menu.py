"""All the actions of one seat."""

from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.names import fold
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.corrections import Corrected
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import ActorCommand, Command, Override, Sender
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.lines.reader import read_fields
from rollkeeper.rules.lines.shorthand import full_name
from rollkeeper.rules.lines.writer import write_pair
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.rules.state.game import Combatant, Phase
from rollkeeper.rules.state.register import Seat
from rollkeeper.views.display import label_of
from rollkeeper.views.offers import party, shared
from rollkeeper.views.offers.fields import Field, declared
from rollkeeper.views.offers.form import Form, Pause
from rollkeeper.views.offers.hints import Ask, Candidate, Group, Hints, LeftOut, Offer, Offers, Scene
from rollkeeper.views.offers.shapes import Action, Difference, Parameter, ParameterKind
from rollkeeper.views.words.changes import before_and_after

# The fields of a parameter that `Detail.OUTLINE` fills in.
OUTLINE = frozenset(("name", "label", "help", "kind", "required", "secondary", "many", "default"))
# A screen draws these on a map or a tray, before any action is chosen.
_PICKED_IN_SIGHT = (ParameterKind.ZONE, ParameterKind.POINT, ParameterKind.DIE)


class Detail(Enum):
    """How much to find out about an action's parameters. Their values are most of a menu's work."""

    NONE = auto()
    # Which there are, without what each allows.
    OUTLINE = auto()
    WHOLE = auto()


class Wanted(NamedTuple):
    """What to work out of each action. The rest is left empty."""

    parameters: Detail
    up_front: bool
    asks_more: bool
    # Whether to list an action that a player would expect, and that the rules refuse.
    unavailable: bool = False


EVERYTHING = Wanted(Detail.WHOLE, up_front=True, asks_more=True)


class Offered(NamedTuple):
    action: Action
    up_front: tuple[Parameter, ...]
    # Whether it has parameters besides those.
    asks_more: bool
    # If it has odds: its command, with its parameters at their defaults.
    attack: Command | None
    # Why it cannot be sent now.
    unavailable: str | None = None


@dataclass(frozen=True, eq=False)
class Variant:
    """One way in which a command is offered."""

    command: type[Command]
    offer: Offer
    # Its place among the command's variants.
    number: int

    @cached_property
    def owner(self) -> str | None:
        """The field that names the combatant to whom it belongs."""
        return "actor" if issubclass(self.command, ActorCommand) else self.offer.about

    @cached_property
    def label(self) -> str:
        return self.offer.label or label_of(self.command.key)

    @cached_property
    def help(self) -> str:
        return self.offer.help or " ".join((self.command.__doc__ or "").split())

    @cached_property
    def careful(self) -> bool:
        return self.offer.careful or (self.command.sender is Sender.GM and not self.offer.primary)

    @cached_property
    def group(self) -> Group:
        if issubclass(self.command, Override):
            return self.offer.group or Group.CORRECTIONS
        return self.offer.group or (Group.OTHER if self.owner else Group.TABLE)

    def field(self, ruleset: Ruleset, key: str, required: bool = False) -> Field:
        return _field(self, ruleset, key, required)


@cache
def _field(variant: Variant, ruleset: Ruleset, key: str, required: bool) -> Field:
    ask = variant.offer.asks.get(key) or offers_of(ruleset).asks.get(key) or shared.ASKS.get(key) or Ask()
    found = declared(ruleset, variant.command)[key]
    return Field(ruleset, found, ask, required or found.slot.required)


@cache
def _fields_to_ask(variant: Variant, ruleset: Ruleset, required: tuple[str, ...]) -> tuple[Field, ...]:
    """Those that its line does not hold."""
    offer = variant.offer
    return tuple(
        variant.field(ruleset, key, key in required)
        for key in dict.fromkeys((*offer.foremost, *declared(ruleset, variant.command)))
        if key not in (variant.owner, offer.each, *offer.fixed, *offer.without)
    )


def offers_of(ruleset: Ruleset) -> Offers:
    own: Offers = ruleset.offers() or Offers()
    return own


def hints_of(ruleset: Ruleset) -> Hints:
    return {**shared.COMMANDS, **party.COMMANDS, **offers_of(ruleset).commands}


@cache
def variants_of(ruleset: Ruleset) -> tuple[Variant, ...]:
    """By group, and then as the hints list them. A command with no hint is offered as its model has it."""
    known, hints = catalogue(ruleset).for_seats, hints_of(ruleset)
    variants: list[Variant] = []
    for key in dict.fromkeys((*hints, *known)):
        hint = hints.get(key, Offer())
        if key in known and ruleset.has(known[key].needs) and not isinstance(hint, LeftOut):
            each = hint if isinstance(hint, tuple) else (hint,)
            variants += (Variant(known[key], offer, number) for number, offer in enumerate(each))
    return tuple(sorted(variants, key=lambda variant: list(Group).index(variant.group)))


@dataclass(frozen=True)
class Menu:
    sight: Sight
    seat: Seat
    now: int
    pause: Pause
    wanted: Wanted = EVERYTHING

    async def actions(
        self, actor: str | None = None, command: str | None = None, table: bool = False
    ) -> list[Offered]:
        """One combatant's, the table's or both. By default, the likeliest actors' and the table's."""
        game = self.sight.known.game
        owners: list[Combatant | None] = (
            [] if actor is None else [game[full_name(self.sight, actor, "actor")]]
        )
        if table:
            owners.append(None)
        owners = owners or [*self._likely_actors(), None]
        variants = [
            variant
            for variant in variants_of(self.sight.known.ruleset)
            if command is None or fold(command) == fold(variant.command.key)
        ]
        found = []
        for owner in owners:
            for variant in variants:
                if (variant.owner is None) == (owner is None) and self._may_send(variant, owner):
                    found += [offered async for offered in self._offered(variant, owner)]
        return found

    async def action(self, line: str, action_id: str | None = None) -> Offered:
        """The action that a line begins, with what the line gives as its defaults. Raises `Refusal`."""
        known = self.sight.known
        command, given = read_fields(known.ruleset, line)
        fitting = []
        for variant in variants_of(known.ruleset):
            if variant.command is command and all(
                key in given for key in filter(None, (variant.owner, variant.offer.each))
            ):
                owner = None
                if variant.owner:
                    owner = known.game[full_name(self.sight, str(given[variant.owner]), variant.owner)]
                scene = Scene(
                    known,
                    self.seat,
                    owner,
                    given | ({variant.owner: owner.name} if variant.owner and owner else {}),
                )
                if all(key in given for key in variant.offer.fixed) and action_id in (
                    None,
                    _id(variant, scene),
                ):
                    lacking = sum(key not in given for key in variant.offer.requires(scene))
                    fitting.append(((lacking, -len(variant.offer.fixed)), variant, scene))
        if not fitting:
            raise Refusal(Code.INVALID_INPUT, "No action begins so. Begin with an action's own line.", "line")
        _, variant, scene = min(fitting, key=lambda found: found[0])
        if scene.actor and not command.reveals_no_sheet:
            self.sight.require_sheets([scene.actor.name])
        return await self._filled_in(variant, scene, guessing=True)

    @cached_property
    def _likeness(self) -> Callable[[str], object]:
        """A name at a time, since all the sheets of a crowd are too much to read between two pauses."""
        game = self.sight.known.game
        present = {combatant.name: combatant for combatant in game.combatants}
        first: dict[object, int] = {}

        @cache
        def likeness(name: str) -> object:
            if (each := present.get(name)) is None:
                return name
            standing = name in game.order, name in game.acted, name == game.turn, name in self.seat.combatants
            own = each.model_dump_json(exclude={"id", "name"}), self.sight.sees_sheet(name), standing
            return first.setdefault(own, each.id)

        return likeness

    def _likely_actors(self) -> list[Combatant]:
        ruleset, game = self.sight.known.ruleset, self.sight.known.game
        awaited = ruleset.awaited(game) if game.phase is Phase.FIGHTING else ()
        own = self.seat.combatants or [c.name for c in game.combatants if self.seat.gm and not awaited]
        names = dict.fromkeys((*(name for name in awaited if self.seat.gm or name in own), *own))
        present = {combatant.name: combatant for combatant in game.combatants}
        return [present[name] for name in names if name in present][: limits.ACTORS_OFFERED]

    def _may_send(self, variant: Variant, owner: Combatant | None) -> bool:
        if variant.command.sender is Sender.GM:
            return self.seat.gm
        return owner is None or variant.command.reveals_no_sheet or self.sight.sees_sheet(owner.name)

    async def _offered(self, variant: Variant, owner: Combatant | None) -> AsyncIterator[Offered]:
        offer = variant.offer
        values = ({variant.owner: owner.name} if variant.owner and owner else {}) | offer.fixed
        scene = Scene(self.sight.known, self.seat, owner, values)
        if not offer.when(scene):
            return
        scenes = [scene]
        if offer.each:
            each = variant.field(scene.encounter.ruleset, offer.each).candidates(scene)
            scenes = [scene.given(**{offer.each: value}) for value in dict.fromkeys(c.value for c in each)]
        for scene in scenes:
            try:
                yield await self._filled_in(variant, scene)
            except Refusal as refusal:
                if self.wanted.unavailable and offer.expected(scene):
                    yield Offered(self._action(variant, scene), (), False, None, refusal.message)

    async def _filled_in(self, variant: Variant, scene: Scene, guessing: bool = False) -> Offered:
        ruleset, offer, key = scene.encounter.ruleset, variant.offer, variant.command.key
        fields = _fields_to_ask(variant, ruleset, tuple(offer.requires(scene)))
        form = Form(
            self.sight, self.now, variant.command, fields, self._likeness, self.pause, variant.careful
        )
        complete = await form.complete(scene, guessing)
        events = (await form.judge(complete)).events
        costs = offers_of(ruleset).cost(complete, key, events) if variant.owner == "actor" else ()
        all_given = complete.values == scene.values
        detail, shown = self.wanted.parameters, _up_front(offer, fields)
        parameters = await form.parameters(
            complete, scene.values, () if detail is Detail.NONE else fields, whole=detail is Detail.WHOLE
        )
        up_front = await form.parameters(
            complete, scene.values, shown if self.wanted.up_front else (), whole=True
        )
        rest = [field for field in fields if not (shown and field.main)]
        asks_more = self.wanted.asks_more and await form.asks_any(complete, rest)
        differences = tuple(_differences(events)) if self.seat.gm and all_given else ()
        action = self._action(variant, scene, ", ".join(costs) or None, parameters, differences)
        attack = form.read(complete) if variant.command is ruleset.odds_of else None
        return Offered(action, up_front, asks_more, attack)

    def _action(
        self,
        variant: Variant,
        scene: Scene,
        cost: str | None = None,
        parameters: tuple[Parameter, ...] = (),
        differences: tuple[Difference, ...] = (),
    ) -> Action:
        pairs = (
            write_pair(name, variant.field(scene.encounter.ruleset, name).text(value))
            for name, value in _in_line(variant, scene).items()
        )
        return Action(
            id=_id(variant, scene),
            command=variant.command.key,
            actor=scene.actor.name if scene.actor else None,
            label=self._label(variant, scene),
            help=variant.help,
            group=variant.group,
            cost=cost,
            primary=variant.offer.primary,
            line=" ".join((variant.command.key, *pairs)),
            parameters=parameters,
            differences=differences,
        )

    def _label(self, variant: Variant, scene: Scene) -> str:
        if variant.offer.each is None:
            return variant.label
        field, value = (
            variant.field(scene.encounter.ruleset, variant.offer.each),
            scene.values[variant.offer.each],
        )
        candidate = next((c for c in field.candidates(scene) if c.value == value), Candidate(value))
        return variant.label.format(field.option(candidate).label)


def _differences(events: Sequence[Event]) -> Iterator[Difference]:
    for change in (each for event in events if isinstance(event, Corrected) for each in event.changes):
        what, before, after = before_and_after(change)
        yield Difference(label=what[:1].upper() + what[1:], before=before, after=after)


def _up_front(offer: Offer, fields: Sequence[Field]) -> list[Field]:
    main = [field for field in fields if field.main]
    return main if offer.primary or any(field.kind in _PICKED_IN_SIGHT for field in main) else []


def _in_line(variant: Variant, scene: Scene) -> Json:
    keys = filter(None, (variant.owner, variant.offer.each))
    return {key: scene.values[key] for key in keys} | variant.offer.fixed


def _id(variant: Variant, scene: Scene) -> str:
    each: Any = scene.values[variant.offer.each] if variant.offer.each else ""
    which = f"{variant.command.key} {variant.number} {scene.actor and scene.actor.id} {fold(str(each))}"
    return f"{variant.command.key[:19]}-{sha256(which.encode()).hexdigest()[:12]}"
