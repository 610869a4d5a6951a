"""Weapons, with their damage effects and qualities."""

from difflib import get_close_matches
from enum import StrEnum
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator, model_validator

from rollkeeper.base import limits
from rollkeeper.base.model import NOT_BOOL, SHORT_LIST, Json, Label, Model, Name, Points, ThingName
from rollkeeper.base.names import fold
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.perks.perk import Keywords, PerkCatalogue, Perks, catalogue_in, entry_for, looked_up
from rollkeeper.rules.state.goods import Natural, Price, Weight
from rollkeeper.rules.state.modifiers import Modifiers
from rollkeeper.systems.fallout2d20.rules.character.skills import (
    MELEE_SKILLS,
    RANGED_SKILLS,
    Attribute,
    Skill,
)

Notes = Annotated[tuple[Label, ...], SHORT_LIST]
CombatDice = Annotated[int, Field(ge=0, le=50), NOT_BOOL]
HIGHEST_RATING = 20
Rating = Annotated[int, Field(ge=0, le=HIGHEST_RATING), NOT_BOOL]

_ATTACK_SKILLS = (*MELEE_SKILLS, *RANGED_SKILLS, Skill.OTHER)


class DamageType(StrEnum):
    """The kind of damage, each with a DR of its own."""

    PHYSICAL = "physical"
    ENERGY = "energy"
    RADIATION = "radiation"
    POISON = "poison"


DamageTypes = Annotated[tuple[DamageType, ...], Field(min_length=1, max_length=len(DamageType))]


class Range(StrEnum):
    """A distance: the same zone, one zone away, two, or three and more."""

    CLOSE = "close"
    MEDIUM = "medium"
    LONG = "long"
    EXTREME = "extreme"


class DamageEffects(Model):
    """What the Effects on a weapon's combat dice do."""

    vicious: bool = False
    """Each adds 1 damage."""
    piercing: Rating = 0
    """Each ignores this much DR."""
    spread: bool = False
    """Each is another hit on the target, for half the damage."""
    burst: bool = False
    """Each hits another enemy in the target's zone, for another shot."""
    stun: bool = False
    """Any takes away the target's normal actions next turn."""
    breaking: bool = False
    """Each destroys a die of cover, or a point of DR."""
    persistent: bool = False
    """Each deals the weapon's damage again as one of the target's turns ends."""
    radioactive: bool = False
    """Each also deals 1 radiation damage."""


class Qualities(Model):
    """How a weapon handles. In a file, any other quality becomes one of the weapon's perks or notes."""

    accurate: bool = False
    """After Aim, up to 3 AP buy a combat die each, in place of extra ammo."""
    inaccurate: bool = False
    """Aim does nothing."""
    blast: bool = False
    """It hits everyone in a zone."""
    close_quarters: bool = False
    """An enemy in reach makes it no harder to use."""
    two_handed: bool = False
    """It is 2 harder to use with one hand."""
    gatling: bool = False
    """Ammo goes ten shots at a time, and each extra burst adds 2 dice."""
    debilitating: bool = False
    """Its injuries are 1 harder to treat."""
    parry: bool = False
    """Its wielder may spend 1 AP for +1 Defense against a melee attack."""
    reliable: bool = False
    """Its first complication in a fight is ignored."""
    unreliable: bool = False
    """Its complication range is 1 wider."""
    recon: bool = False
    """After Aim, the next ally to attack its target re-rolls a d20."""
    thrown: bool = False
    """It can be thrown, with AGI + Throwing."""


class Weapon(Model):
    """A weapon, or a creature's attack."""

    name: Name
    """What it is called."""
    skill: Skill
    """The skill that attacks with it. A bow's is Athletics."""
    damage: CombatDice
    """Its combat dice, without any bonus for Strength."""
    types: DamageTypes = (DamageType.PHYSICAL,)
    """Its kinds of damage. A mix meets the lowest of their DRs."""
    effects: DamageEffects = DamageEffects()
    """What its Effects do."""
    qualities: Qualities = Qualities()
    """How it handles."""
    range: Range = Range.CLOSE
    """The distance at which it is best."""
    fire_rate: Rating = 0
    """The most extra ammo that one attack may spend."""
    ammo: Points | None = None
    """The shots left. Without this they are not counted."""
    attribute: Attribute | None = None
    """The attribute that attacks with it, if not the skill's usual one."""
    stowed: bool = False
    """Whether it is put away or dropped, and needs a `draw`."""
    modifiers: Modifiers = ()
    """Modifiers that count for attacks made with it."""
    notes: Notes = ()
    """Qualities and mods that are left to the GM."""
    keywords: Keywords = ()
    """What it is, for rules that ask, such as `shotgun` or `bladed`. Each word of its name is one too."""
    perks: Perks = ()
    """Its mods and later qualities, such as Recoil at rank 6, which count for attacks made with it."""
    ammo_kind: Annotated[ThingName | None, needs("party"), ADDED] = None
    """The kind of the sheet's `ammo` that it fires, and shares with every weapon of that kind."""
    natural: Natural = None
    """Whether it is part of a body, and so cannot be looted. Without this, an NPC's claws and bites are."""
    price: Price = None
    """What it is worth, in caps."""
    weight: Weight = None
    """What it weighs, in pounds."""

    @property
    def is_its_own_ammo(self) -> bool:
        return self.ammo_kind is not None and fold(self.ammo_kind) == fold(self.name)

    @field_validator("skill")
    @classmethod
    def _attacks(cls, skill: Skill, info: ValidationInfo) -> Skill:
        bows = not info.context or info.context["ruleset"].has("bows")
        if skill not in (known := (*_ATTACK_SKILLS, Skill.ATHLETICS) if bows else _ATTACK_SKILLS):
            raise ValueError(f"cannot be {skill}. Choose from: {', '.join(known)}")
        return skill

    @model_validator(mode="before")
    @classmethod
    def _other_qualities(cls, sent: Any, info: ValidationInfo) -> Any:
        if isinstance(sent, dict) and (catalogue := catalogue_in(info, "qualities")):
            sent = _as_perks(_as_perks(sent, "qualities", catalogue), "effects", catalogue)
        return _as_notes(sent)

    @field_validator("perks", mode="before")
    @classmethod
    def _qualities_first(cls, sent: Any, info: ValidationInfo) -> Any:
        """A quality may share its name with a creature's ability."""
        catalogue = catalogue_in(info, "qualities", "perks")
        if catalogue is None or not isinstance(sent, list | tuple) or len(sent) > limits.LIST_ITEMS:
            return sent
        return [looked_up(perk, catalogue) for perk in sent]


def _as_perks(sent: Json, part: str, catalogue: PerkCatalogue) -> Json:
    """A later quality or effect is an entry of the catalogue, with its rating as the rank."""
    given, perks = sent.get(part), sent.get("perks") or ()
    if not isinstance(given, dict) or len(given) > limits.LIST_ITEMS or not isinstance(perks, list | tuple):
        return sent
    known = {key: entry for key in given if (entry := entry_for(str(key)[: limits.NAME], catalogue))}
    if not known:
        return sent
    more = [
        entry | {"rank": 1 if given[key] is True else given[key]}
        for key, entry in known.items()
        if given[key]
    ]
    return sent | {part: {key: given[key] for key in given if key not in known}, "perks": [*perks, *more]}


def _as_notes(sent: Any) -> Any:
    if not isinstance(sent, dict) or not isinstance(qualities := sent.get("qualities"), dict):
        return sent
    notes = sent.get("notes", ())
    if len(qualities) > limits.LIST_ITEMS or not isinstance(notes, list | tuple):
        return sent
    others = {key: value for key, value in qualities.items() if _is_another_quality(key, value)}
    return sent | {
        "qualities": {key: value for key, value in qualities.items() if key not in others},
        "notes": (*notes, *(key if v is True else f"{key} {v}" for key, v in others.items() if v)),
    }


_QUALITIES = {name.replace("_", "") for name in Qualities.model_fields}


def _is_another_quality(key: object, value: object) -> bool:
    """A near miss of an automated quality is not: it is left to be refused as a misspelling."""
    if not isinstance(key, str) or not isinstance(value, int):
        return False
    plain = key[: limits.NAME].replace("_", "").lower()
    return plain not in _QUALITIES and not get_close_matches(plain, _QUALITIES, n=1, cutoff=0.8)


UNARMED = Weapon(name="Unarmed", skill=Skill.UNARMED, damage=2)
