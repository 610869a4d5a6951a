"""Stimpaks, repair kits, RadAway, chems, food and drink."""

from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from rollkeeper.base.model import Name, Text, ThingName
from rollkeeper.base.names import fold, lookup, unknown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import effects, health
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import GlimpsedByActorAndTarget
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.party import things
from rollkeeper.rules.perks.situation import situation
from rollkeeper.rules.state.game import Effect, Status, allied
from rollkeeper.systems.fallout2d20.rules.care import repairs
from rollkeeper.systems.fallout2d20.rules.care.healing import regain
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.sheet import Item, ItemKind, Origin
from rollkeeper.systems.fallout2d20.rules.combat import damage, injuries
from rollkeeper.systems.fallout2d20.rules.fight import Fight
from rollkeeper.systems.fallout2d20.rules.perks import triggers
from rollkeeper.systems.fallout2d20.rules.turn import actions
from rollkeeper.systems.fallout2d20.rules.turn.actions import ActionKind

STIMPAK_HP = {
    ItemKind.STIMPAK: 4,
    ItemKind.DILUTED_STIMPAK: 2,
    ItemKind.SUPER_STIMPAK: 8,
    ItemKind.REPAIR_KIT: 4,
}

RADIATION_LIFTED = {ItemKind.RAD_AWAY: 4, ItemKind.DILUTED_RAD_AWAY: 2}


class UseItem(ActorCommand):
    """Minor action: use an item on oneself or on someone in the zone. Outside a fight it is free."""

    key = "useItem"

    item: ThingName
    """Its kind, such as `stimpak`, or its name."""
    target: Name | None = None
    """Who gets it, if not the actor."""
    treat: Annotated[tuple[Location, ...], Field(max_length=2)] = ()
    """The injury that a stimpak treats in place of healing, or two for a super one. Or a piece of armor."""


class ItemUsed(GlimpsedByActorAndTarget):
    """An item was used up."""

    type: Literal["consumableUsed"] = "consumableUsed"
    actor: str
    """Who used it."""
    target: str
    """On whom."""
    item: Text
    """Its name, or else its kind."""
    item_place: int
    """Its place among the actor's items, counted from 1."""
    left: int
    """How many its owner still has."""
    owner: Annotated[str | None, needs("party"), ADDED] = None
    """The fallen ally whose it was, if not the actor's."""

    def apply(self, game: Fight) -> Fight:
        items = enumerate(game[self.owner or self.actor].sheet.items, 1)
        counted = tuple(item.but(count=self.left) if n == self.item_place else item for n, item in items)
        return game.changing_sheet(self.owner or self.actor, items=counted)


class Dose(NamedTuple):
    item: Item
    effect: Effect | None


def called(item: Item) -> str:
    return item.name or item.kind.value


def use_up(play: Play[Fight], actor: Fighter, typed: str, target: Fighter, on_armor: bool = False) -> Dose:
    """Take the item from the actor, provided that the target can have it."""
    owner = target if _is_theirs(play, actor, typed, target) else actor
    place, item = _find(owner, typed)
    robot = target.sheet.origin is Origin.ROBOT
    if robot != (item.kind is ItemKind.REPAIR_KIT) and not (item.device or (on_armor and not robot)):
        rule = (
            "is a robot, and takes only repair kits"
            if robot
            else "is no robot, and has no use for a repair kit"
        )
        raise Refusal(Code.INVALID_TARGET, f"{target.name} {rule}.", "item")
    if item.kind in (ItemKind.FOOD, ItemKind.DRINK):
        if play.game.fighting:
            raise Refusal(Code.AGAINST_THE_RULES, "Food and drink heal only outside a fight.", "item")
        if target.status is Status.DYING:
            raise Refusal(
                Code.INVALID_TARGET, "The dying cannot eat or drink. Stabilise them first.", "target"
            )
    effect = effects.of_item(play, item, called(item), owner.name, target.name)
    play.record(
        ItemUsed(
            actor=actor.name,
            target=target.name,
            item=called(item),
            item_place=place,
            left=item.count - 1,
            owner=None if owner is actor else owner.name,
        )
    )
    return Dose(item, effect)


def take_effect(play: Play[Fight], dose: Dose, name: str, heals: bool = True) -> None:
    item, effect = dose
    healing = STIMPAK_HP.get(item.kind, 0) if item.heal is None else item.heal
    if heals and healing and (item.kind in STIMPAK_HP or play.game[name].status is not Status.DYING):
        regain(play, name, healing)
    elif item.kind in STIMPAK_HP and not play.game[name].active:
        # It stabilises and wakes, whatever else it is used for.
        health.mend(play, name, int(play.game[name].hp == 0))
    if lifted := RADIATION_LIFTED.get(item.kind):
        damage.change_radiation(play, name, -lifted)
    if effect:
        again = lookup(play.game[name].effects, effect.name) and not play.ruleset.has("a_second_dose_heals")
        play.record(effects.EffectAdded(target=name, effect=effect))
        perks = situation(play.game, play.game[name]).only(effect.name)
        if again and "maxHp" in (rule.stat for rule in effect.rules):
            perks = replace(
                perks, rules={None: [r for r in perks.waiting_for("taken") if r.rule.stat != "hp"]}
            )
        triggers.set_off(play, perks, "taken")


def use_item(play: Play[Fight], command: UseItem) -> None:
    actor = actions.take_minor_if_fighting(play, command.actor, ActionKind.USE_ITEM).actor
    target = actions.within_zone(play.game, actor, command.target)
    in_armor = target.sheet.power_armor is not None and play.ruleset.has("armor_repairs")
    dose = use_up(play, actor, command.item, target, in_armor)
    if dose.item.kind is ItemKind.REPAIR_KIT and target.sheet.origin is not Origin.ROBOT:
        repairs.mend_a_piece(play, target, dose.item.heal or STIMPAK_HP[dose.item.kind], command.treat)
        return
    if len(command.treat) > (dose.item.kind in STIMPAK_HP) + (dose.item.kind is ItemKind.SUPER_STIMPAK):
        message = "A stimpak or a repair kit treats one injury, a super stimpak two, and nothing else any."
        raise Refusal(Code.AGAINST_THE_RULES, message, "treat")
    for injury in injuries.chosen(
        target, injuries.untreated(target), command.treat, "untreated injury", "treat"
    ):
        injuries.treat(play, target.name, injury)
    take_effect(play, dose, target.name, heals=not command.treat)


def _is_theirs(play: Play[Fight], actor: Fighter, typed: str, target: Fighter) -> bool:
    """A fallen ally's own stimpak or repair kit is used on them if the actor has none."""
    if not play.ruleset.has("party") or target.active or not allied(actor, target):
        return False
    mine, theirs = (
        [lot for lot in things.matching(list(things.carried(owner)), typed) if lot.count]
        for owner in (actor, target)
    )
    return not mine and any(getattr(lot.thing, "kind", None) in STIMPAK_HP for lot in theirs)


def _find(actor: Fighter, typed: str) -> tuple[int, Item]:
    """By name, or else by kind: "super stimpak" finds `superStimpak`."""
    items, wanted = list(enumerate(actor.sheet.items, 1)), fold(typed)
    matching = [(n, item) for n, item in items if item.name and fold(item.name) == wanted]
    matching += [(n, item) for n, item in items if fold(item.kind) == wanted.replace(" ", "")]
    if not matching:
        raise unknown(typed, [called(item) for item in actor.sheet.items], f"item of {actor.name}'s", "item")
    for place, item in matching:
        if item.count:
            return place, item
    raise Refusal(Code.NOT_ENOUGH, f"{actor.name} has no {called(matching[0][1])} left.", "item")
