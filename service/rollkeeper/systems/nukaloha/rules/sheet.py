"""A Nukaloha character sheet, and the table's options."""

from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, Field

from rollkeeper.base.model import NOT_BOOL, SHORT_LIST, Count, Model, Name, Points, PositivePoints
from rollkeeper.base.names import lookup, unique
from rollkeeper.rules.commands import items
from rollkeeper.rules.perks.perk import Keywords, Perks
from rollkeeper.rules.state import game
from rollkeeper.rules.state.goods import Natural, Price, Weight
from rollkeeper.rules.state.modifiers import Modifiers

TWO_DAYS = 2 * 24 * 60 * 60


class WeaponKind(StrEnum):
    """Melee attacks go by STR, and ranged attacks by PER."""

    MELEE = "melee"
    RANGED = "ranged"


class Weapon(Model):
    """A weapon."""

    name: Name
    """What it is called."""
    kind: WeaponKind
    """Melee or ranged."""
    wpn: Count
    """Its damage value."""
    modifiers: Modifiers = ()
    """Its condition and mods, which count for attacks made with it."""
    keywords: Keywords = ()
    """What it is, for rules that ask, such as `pistol`. Each word of its name is one already."""
    perks: Perks = ()
    """Its mods and qualities, which count in attacks with it."""
    natural: Natural = None
    """Whether it is part of a body, and so cannot be looted. Without this, an NPC's claws and bites are."""
    price: Price = None
    """What it is worth, in caps."""
    weight: Weight = None
    """What it weighs."""


UNARMED = Weapon(name="Unarmed", kind=WeaponKind.MELEE, wpn=0)


class Item(items.Item):
    """Something that is used up: a stimpak, a chem."""


class Sheet(game.Sheet):
    """A Nukaloha character sheet."""

    strength: Count = Field(alias="str")
    """Strength, for melee attacks."""
    per: Count
    """Perception, for ranged attacks and Detection."""
    end: Count | None = None
    """Endurance, which combat does not use."""
    cha: Count | None = None
    """Charisma, which combat does not use."""
    intelligence: Count | None = Field(None, alias="int")
    """Intelligence, which combat does not use."""
    agl: Count
    """Agility, for dodging."""
    lck: Count
    """Luck, for every opposed roll."""
    level: Count
    """Character level, which adds twice to damage."""
    max_hp: PositivePoints
    """Hit points when unhurt."""
    xp: Points = 0
    """What defeating this combatant is worth."""
    xp_earned: Annotated[int, Field(ge=0, le=2**31 - 1), NOT_BOOL] = 0
    """The experience that it has earned in this encounter."""
    weapons: Annotated[tuple[Weapon, ...], SHORT_LIST, AfterValidator(unique)] = ()
    """Its weapons. Everyone also has Unarmed."""
    items: Annotated[tuple[Item, ...], SHORT_LIST, AfterValidator(unique)] = ()
    """Its items."""

    @property
    def arms(self) -> tuple[Weapon, ...]:
        return self.weapons if lookup(self.weapons, UNARMED.name) else (*self.weapons, UNARMED)


class Options(game.Options):
    """The house rules of a Nukaloha table."""

    turn_seconds: game.TurnSeconds = TWO_DAYS
    """How long a turn may take. 0 turns the clock off."""
    crit_xp: Count = 10
    """The experience for each critical hit."""
    modifiers: Modifiers = ()
    """Modifiers on everyone, such as the weather."""
