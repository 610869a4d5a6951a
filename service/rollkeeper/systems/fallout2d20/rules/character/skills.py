"""Attributes and skills, and which goes with which."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from rollkeeper.base.model import NOT_BOOL, Model

HIGHEST_SCORE = 30
Score = Annotated[int, Field(ge=0, le=HIGHEST_SCORE), NOT_BOOL]


class Attribute(StrEnum):
    """One of a character's seven attributes, or a creature's two."""

    STR = "str"
    PER = "per"
    END = "end"
    CHA = "cha"
    INT = "int"
    AGI = "agi"
    LCK = "lck"
    BODY = "body"
    MIND = "mind"


class Skill(StrEnum):
    """One of a character's seventeen skills, or a creature's three: melee, guns and other."""

    ATHLETICS = "athletics"
    BARTER = "barter"
    BIG_GUNS = "bigGuns"
    ENERGY_WEAPONS = "energyWeapons"
    EXPLOSIVES = "explosives"
    LOCKPICK = "lockpick"
    MEDICINE = "medicine"
    MELEE_WEAPONS = "meleeWeapons"
    PILOT = "pilot"
    REPAIR = "repair"
    SCIENCE = "science"
    SMALL_GUNS = "smallGuns"
    SNEAK = "sneak"
    SPEECH = "speech"
    SURVIVAL = "survival"
    THROWING = "throwing"
    UNARMED = "unarmed"
    MELEE = "melee"
    GUNS = "guns"
    OTHER = "other"


class Skills(Model):
    """A character's rank in each skill."""

    athletics: Score = 0
    """Athletics, which defends."""
    barter: Score = 0
    """Barter."""
    big_guns: Score = 0
    """Big Guns."""
    energy_weapons: Score = 0
    """Energy Weapons."""
    explosives: Score = 0
    """Explosives."""
    lockpick: Score = 0
    """Lockpick."""
    medicine: Score = 0
    """Medicine, for First Aid."""
    melee_weapons: Score = 0
    """Melee Weapons."""
    pilot: Score = 0
    """Pilot."""
    repair: Score = 0
    """Repair, for First Aid on a robot."""
    science: Score = 0
    """Science."""
    small_guns: Score = 0
    """Small Guns."""
    sneak: Score = 0
    """Sneak."""
    speech: Score = 0
    """Speech."""
    survival: Score = 0
    """Survival, which keeps the dying alive."""
    throwing: Score = 0
    """Throwing."""
    unarmed: Score = 0
    """Unarmed."""


CREATURE_ATTRIBUTES = (Attribute.BODY, Attribute.MIND)
CREATURE_SKILLS = (Skill.MELEE, Skill.GUNS, Skill.OTHER)
MELEE_SKILLS = (Skill.MELEE_WEAPONS, Skill.UNARMED, Skill.MELEE)
RANGED_SKILLS = (
    *(Skill.SMALL_GUNS, Skill.BIG_GUNS, Skill.ENERGY_WEAPONS),
    *(Skill.EXPLOSIVES, Skill.THROWING, Skill.GUNS),
)

USUAL_ATTRIBUTE = {
    **dict.fromkeys((Skill.MELEE_WEAPONS, Skill.UNARMED, Skill.ATHLETICS), Attribute.STR),
    **dict.fromkeys((Skill.ENERGY_WEAPONS, Skill.EXPLOSIVES, Skill.LOCKPICK, Skill.PILOT), Attribute.PER),
    **dict.fromkeys((Skill.BIG_GUNS, Skill.SURVIVAL), Attribute.END),
    **dict.fromkeys((Skill.BARTER, Skill.SPEECH), Attribute.CHA),
    **dict.fromkeys((Skill.MEDICINE, Skill.REPAIR, Skill.SCIENCE), Attribute.INT),
    **dict.fromkeys((Skill.SMALL_GUNS, Skill.THROWING, Skill.SNEAK), Attribute.AGI),
    **dict.fromkeys(CREATURE_SKILLS, Attribute.BODY),
}


def creature_attribute(attribute: Attribute) -> Attribute:
    """What a creature rolls where a character would roll this."""
    physical = (Attribute.STR, Attribute.END, Attribute.AGI, Attribute.BODY)
    return Attribute.BODY if attribute in physical else Attribute.MIND


def creature_skill(skill: Skill) -> Skill:
    return Skill.MELEE if skill in MELEE_SKILLS else Skill.GUNS if skill in RANGED_SKILLS else Skill.OTHER
