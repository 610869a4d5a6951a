"""Effects, and the counting of the turns that end them."""

from collections.abc import Sized
from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from rollkeeper.base import limits
from rollkeeper.base.model import Model, Name, Positive, Text, ThingName
from rollkeeper.base.names import find, fold
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import Command, Override
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.perks.perk import OwnRules
from rollkeeper.rules.state.game import Countdown, Effect, Game
from rollkeeper.rules.state.modifiers import Modifiers

_HIDDEN = "Hidden effect"


class Until(Model):
    """When an effect ends. Only turns that begin after it was added are counted."""

    turn_end_of: Name | None = None
    """It ends as this combatant's turn ends."""
    turn_start_of: Name | None = None
    """It ends as this combatant's turn starts."""
    count: Positive = 1
    """Which of their coming turns: 1 is the next."""

    @model_validator(mode="after")
    def _one_moment(self) -> Self:
        if (self.turn_end_of is None) == (self.turn_start_of is None):
            raise ValueError("needs either turnEndOf or turnStartOf")
        return self


class AddEffect(Command):
    """Put modifiers on a combatant for a while. An effect of the same name is replaced."""

    key = "addEffect"

    target: Name
    """Whom it affects."""
    name: ThingName
    """What it is called."""
    modifiers: Modifiers = ()
    """What it changes."""
    until: Until | None = None
    """When it ends. Without this it lasts the fight."""
    rules: OwnRules = ()
    """What else it does, written as a perk's rules are."""
    until_cured: Annotated[bool, needs("between_fights"), ADDED] = False
    """It outlasts fights and sleep, as a disease does, until `cure` ends it."""


class LastingEffect(Model):
    """An effect that lasts until it is cured."""

    name: ThingName
    """What it is called."""
    modifiers: Modifiers = ()
    """What it changes."""
    rules: OwnRules = ()
    """What else it does, written as a perk's rules are."""


class Cure(Command):
    """End an effect that lasts until it is cured."""

    key = "cure"
    needs = "between_fights"

    target: Name
    """Whom it affects."""
    name: ThingName
    """The effect."""


class EndEffect(Override):
    """End an effect early."""

    key = "endEffect"

    target: Name
    """Whom it affects."""
    name: ThingName
    """The effect."""


class EffectAdded(Event):
    """An effect began."""

    type: Literal["effectAdded"] = "effectAdded"
    target: str
    """Whom it affects."""
    effect: Effect
    """The effect."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        others = (e for e in game[self.target].effects if fold(e.name) != fold(self.effect.name))
        return _with_effects(game, self.target, (*others, self.effect))


class EffectEnded(Event):
    """An effect ended."""

    type: Literal["effectEnded"] = "effectEnded"
    target: str
    """Whom it affected."""
    effect_name: Text
    """The effect."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        others = tuple(e for e in game[self.target].effects if e.name != self.effect_name)
        return _with_effects(game, self.target, others)


def _with_effects(game: Game[Any], name: str, effects: tuple[Effect, ...]) -> Game[Any]:
    """An effect may have changed the maximum HP."""
    bearer = game[name].but(effects=effects)
    return game.with_combatant(bearer if bearer.hp <= bearer.max_hp else bearer.but(hp=bearer.max_hp))


def require_room(game: Game[Any], target: str, name: str, modifiers: Sized = ()) -> None:
    """A rule takes the room of a modifier."""
    others = [effect for effect in game[target].effects if fold(effect.name) != fold(name)]
    if len(others) >= limits.EFFECTS:
        message = f"{target} is at the limit of {limits.EFFECTS} effects. End one first."
        raise Refusal(Code.LIMIT_EXCEEDED, message, "target")
    if len(modifiers) + sum(len(e.modifiers) + len(e.rules) for e in others) > limits.EFFECT_MODIFIERS:
        message = f"The effects on {target} are limited to {limits.EFFECT_MODIFIERS} modifiers. End one."
        raise Refusal(Code.LIMIT_EXCEEDED, message, "target")


def unnamed(effect: Effect) -> Effect:
    """Its bearer sees what it does, so it is named for that. Like effects then still replace each other."""

    def plain(modifiers: Modifiers) -> Modifiers:
        return tuple(modifier.but(source=_HIDDEN) for modifier in modifiers)

    does = ", ".join((*(f"{m.stat} {m.value:+}" for m in effect.modifiers), *(r.stat for r in effect.rules)))
    return effect.but(
        name=f"{_HIDDEN} ({does})"[: limits.NAME].strip(),
        modifiers=plain(effect.modifiers),
        rules=tuple(rule.but(modifiers=plain(rule.modifiers)) for rule in effect.rules),
    )


def of_item(play: Play[Any], item: Any, name: str, owner: str, target: str) -> Effect | None:
    """The effect that an item would give, if any. It is refused if the target has no room for it."""
    if not item.modifiers and not item.rules:
        return None
    countdown = Countdown(turns_of=target, at_start=False, left=item.turns) if item.turns else None
    effect = Effect(name=name, modifiers=item.modifiers, rules=item.rules, countdown=countdown)
    effect = effect.but(of_an_item=play.ruleset.has("effects_of_items"))
    if owner != target and play.register.hides(play.game[owner].id):
        if play.ruleset.has("veiled_items"):
            effect = unnamed(effect)
        elif not play.replaying and not play.register.hides(play.game[target].id):
            message = f"Its effect would name an item of {owner}'s hidden sheet. Use `addEffect`."
            raise Refusal(Code.AGAINST_THE_RULES, f"{message} {play.ruleset.way_out}", "item")
    require_room(play.game, target, effect.name, (*item.modifiers, *item.rules))
    return effect


def add_effect(play: Play[Any], command: AddEffect) -> None:
    target = play.game.find(command.target, "target")
    require_room(play.game, target.name, command.name, (*command.modifiers, *command.rules))
    countdown = None
    if until := command.until:
        if command.until_cured:
            raise Refusal(
                Code.INVALID_INPUT, "It cannot both count turns and last until it is cured.", "untilCured"
            )
        anchor = play.game.find(until.turn_end_of or until.turn_start_of, "until")
        countdown = Countdown(turns_of=anchor.name, at_start=until.turn_end_of is None, left=until.count)
    effect = Effect(name=command.name, modifiers=command.modifiers, rules=command.rules, countdown=countdown)
    play.record(EffectAdded(target=target.name, effect=effect.but(until_cured=command.until_cured)))


def cure(play: Play[Any], command: Cure) -> None:
    target = play.game.find(command.target, "target")
    lasting = (effect for effect in target.effects if effect.until_cured)
    effect = find(lasting, command.name, f"lasting effect on {target.name}", "name")
    play.record(EffectEnded(target=target.name, effect_name=effect.name))


def end_effect(play: Play[Any], command: EndEffect) -> None:
    target = play.game.find(command.target, "target")
    effect = find(target.effects, command.name, f"effect on {target.name}", "name")
    play.record(EffectEnded(target=target.name, effect_name=effect.name))


def counted_by(game: Game[Any]) -> list[str]:
    """Those whose turns some effect counts, in the order in which they joined."""
    names = {e.countdown.turns_of for c in game.combatants for e in c.effects if e.countdown}
    return [combatant.name for combatant in game.combatants if combatant.name in names]


def counting_turn_of(game: Game[Any], name: str) -> Game[Any]:
    """The game once a turn of `name`'s has begun."""

    def counted(effect: Effect) -> Effect:
        countdown = effect.countdown
        if countdown is None or countdown.turns_of != name:
            return effect
        return effect.but(countdown=countdown.but(left=max(0, countdown.left - 1)))

    for combatant in game.combatants:
        if combatant.effects and any(e.countdown and e.countdown.turns_of == name for e in combatant.effects):
            game = game.with_combatant(combatant.but(effects=tuple(map(counted, combatant.effects))))
    return game


def expire(play: Play[Any], name: str, at_start: bool) -> None:
    """End the effects that run out as this turn of `name`'s starts, or as it ends."""
    for combatant in play.game.combatants:
        for effect in combatant.effects:
            timer = effect.countdown
            if timer and timer.left == 0 and timer.turns_of == name and (timer.at_start or not at_start):
                play.record(EffectEnded(target=combatant.name, effect_name=effect.name))
