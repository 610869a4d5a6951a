"""A d100 character sheet, and the table's options."""

from enum import StrEnum
from itertools import pairwise
from math import isqrt
from typing import Annotated, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from rollkeeper.base.model import (
    NOT_BOOL,
    SHORT_LIST,
    Count,
    Label,
    Model,
    Name,
    Points,
    Positive,
    PositivePoints,
    Signed,
)
from rollkeeper.base.names import unique
from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.commands import items
from rollkeeper.rules.dice.notation import parse
from rollkeeper.rules.engine.switches import ADDED, needs, needs_for
from rollkeeper.rules.perks.perk import Keywords, Perks
from rollkeeper.rules.state import game
from rollkeeper.rules.state.goods import Natural, Price, Weight

# With this bound, a total and all its bonuses still fit GraphQL's 32-bit Int.
_LARGEST_TOTAL = 1_000_000


def _rollable(text: str, info: ValidationInfo) -> str:
    # What is read with no ruleset has been accepted already.
    strict = bool(info.context and info.context["ruleset"].shared_switches.strict_notation)
    try:
        notation = parse(text, strict=strict)
    except Refusal as refusal:
        raise ValueError(f"cannot be rolled. {refusal.message.removesuffix('.')}") from None
    if max(notation.highest, -notation.lowest) > _LARGEST_TOTAL:
        raise ValueError(f"could total more than {_LARGEST_TOTAL:,}; use fewer or smaller dice")
    return text


DiceText = Annotated[Label, AfterValidator(_rollable)]


class Position(Model):
    """A place on the map, in whole metres."""

    x: Signed
    """Metres east."""
    y: Signed
    """Metres north."""

    def metres_to(self, other: "Position") -> int:
        """The straight line, rounded up. Whole numbers keep it the same on every machine."""
        squared = (self.x - other.x) ** 2 + (self.y - other.y) ** 2
        return isqrt(squared - 1) + 1 if squared else 0


class WeaponKind(StrEnum):
    """A melee weapon, one of the three kinds of gun, or a bow."""

    MELEE = "melee"
    HANDGUN = "handgun"
    SHOTGUN = "shotgun"
    RIFLE = "rifle"
    BOW = "bow"


EFFECTIVE_RANGE = {WeaponKind.HANDGUN: 50, WeaponKind.SHOTGUN: 100, WeaponKind.RIFLE: 550, WeaponKind.BOW: 60}


class WeaponStat(StrEnum):
    """The stat that a weapon goes by."""

    STR = "str"
    DEX = "dex"
    WIS = "wis"


class Weapon(Model):
    """A weapon."""

    name: Name
    """What it is called."""
    kind: Annotated[WeaponKind, needs_for("bows", WeaponKind.BOW)]
    """Melee, a bow, or which kind of gun."""
    stat: Annotated[WeaponStat, needs_for("wis_weapons", WeaponStat.WIS)]
    """What it adds to damage, and in melee to the attack roll too. WIS also aims a shot, in place of DEX."""
    damage: DiceText
    """Its damage, in dice notation."""
    accuracy: Signed = 0
    """What a gun adds to the attack roll."""
    range: Positive | None = None
    """Its effective range in metres, if not its kind's: handgun 50, bow 60, shotgun 100, rifle 550."""
    ammo: Annotated[Count | None, needs("ammo"), ADDED] = None
    """The attacks left in it. Without this, a gun or a bow has the table's `ammo`."""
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


class Armor(Model):
    """A piece of armor, which takes damage in its wearer's place and wears out."""

    name: Name
    """What it is called."""
    absorb: Count
    """The damage that it shrugs off each hit, while it has durability."""
    durability: Points
    """The damage that it can still take."""
    max_durability: Points | None = None
    """The most that repairs can bring it to. Without this, the durability that it starts with."""
    price: Price = None
    """What it is worth, in caps."""
    weight: Weight = None
    """What it weighs."""

    @model_validator(mode="after")
    def _no_better_than_new(self) -> Self:
        if self.max_durability is not None and self.durability > self.max_durability:
            raise ValueError(f"has a durability over its maxDurability of {self.max_durability}")
        return self

    @property
    def wear(self) -> int:
        return 0 if self.max_durability is None else self.max_durability - self.durability


class Item(items.Item):
    """Something that is used up: a medkit, a patch kit, a stimulant."""

    repair: Points = 0
    """The durability that one restores, to worn pieces in listed order."""


class SplitPreference(StrEnum):
    """Where damage goes when its taker is not there to split it: on the armor first, or all on hit points."""

    ARMOR = "armor"
    HP = "hp"


class Sheet(game.Sheet):
    """A d100 character sheet."""

    strength: Count = Field(alias="str")
    """Strength, for the weapons that go by it."""
    dex: Count
    """Dexterity, for initiative, defense, shooting and the weapons that go by it."""
    wis: Count
    """Wisdom, for initiative and first aid."""
    max_hp: PositivePoints
    """Hit points when unhurt."""
    speed: Count | None = None
    """The metres in one move. Without this, the table's `speed`."""
    position: Position | None = None
    """Where it stands, if the table uses a map."""
    weapons: Annotated[tuple[Weapon, ...], SHORT_LIST, AfterValidator(unique)] = ()
    """Its weapons."""
    armor: Annotated[tuple[Armor, ...], SHORT_LIST, AfterValidator(unique)] = ()
    """Its armor, in the order in which the pieces take damage."""
    items: Annotated[tuple[Item, ...], SHORT_LIST, AfterValidator(unique)] = ()
    """Its items."""
    split_preference: SplitPreference = SplitPreference.ARMOR
    """How damage is split while its player is away."""


class RangedRule(StrEnum):
    """A shot's penalty: by the metre, by table, none up to effective range, or by bands of metres."""

    PER_METRE = "perMetre"
    TABLE = "table"
    EFFECTIVE_RANGE = "effectiveRange"
    BANDS = "bands"


# As a percentage of effective range.
_FARTHEST = 1_000


class RangeBand(Model):
    """One row of the range table."""

    up_to_percent: Annotated[
        int, Field(ge=1, le=_FARTHEST), NOT_BOOL, needs_for("more_range_rules", *range(101, _FARTHEST + 1))
    ]
    """It holds up to and including this much of the weapon's effective range."""
    penalty: Signed
    """What it takes off the attack roll."""


def _covers_effective_range(bands: tuple[RangeBand, ...]) -> tuple[RangeBand, ...]:
    percents = [band.up_to_percent for band in bands]
    if max(percents, default=0) < 100 or any(near >= far for near, far in pairwise(percents)):
        raise ValueError("must list its rows from near to far, and end with upToPercent 100 or more")
    return bands


_RANGE_TABLE = tuple(RangeBand(up_to_percent=25 * (row + 1), penalty=10 * row) for row in range(4))


class MetreBand(Model):
    """One band of distance, which is the same for every weapon."""

    up_to_metres: Positive
    """It holds up to and including this distance."""
    penalty: Signed
    """What it takes off the attack roll."""


def _near_to_far(bands: tuple[MetreBand, ...]) -> tuple[MetreBand, ...]:
    if any(near.up_to_metres >= far.up_to_metres for near, far in pairwise(bands)):
        raise ValueError("must list its rows from near to far")
    return bands


_OneToTen = Annotated[int, Field(ge=1, le=10), NOT_BOOL]
_Face = Annotated[int, Field(ge=1, le=100), NOT_BOOL]


class Options(game.Options):
    """The house rules of a d100 table."""

    ranged: Annotated[RangedRule, needs_for("more_range_rules", RangedRule.BANDS)] = (
        RangedRule.EFFECTIVE_RANGE
    )
    """Which rule for shooting is in play."""
    penalty_per_metre: Count = 2
    """What each metre costs under `perMetre`."""
    range_table: Annotated[tuple[RangeBand, ...], AfterValidator(_covers_effective_range)] = _RANGE_TABLE
    """The penalties under `table`."""
    ranged_margin: Signed = 0
    """By how much a shot must beat the defense."""
    player_splits_damage: bool = False
    """Whether players choose how much of a hit their armor takes."""
    speed: Count = 10
    """The metres in one move, for a sheet that gives none."""
    reach: Count = 2
    """How near, in metres, melee, first aid and items need their target."""
    min_damage: Count = 0
    """The least that a hit deals, before armor."""
    recover_heals: DiceText = "1d10"
    """What Recover restores."""
    first_aid_needs: Count = 50
    """What d100 + WIS must reach for first aid to work."""
    first_aid_heals: DiceText = "1d10"
    """What first aid restores."""
    base_defense: Annotated[Count | None, needs("base_defense"), ADDED] = None
    """Defense before DEX and bonuses, if not 50."""
    actions_a_turn: Annotated[_OneToTen | None, needs("actions_a_turn"), ADDED] = None
    """The actions in a turn, if not 2."""
    penalty_every: Annotated[Positive | None, needs("more_range_rules"), ADDED] = None
    """Under `perMetre`, count the penalty once for every so many whole metres, if not for each."""
    range_bands: Annotated[
        tuple[MetreBand, ...], SHORT_LIST, AfterValidator(_near_to_far), needs("more_range_rules"), ADDED
    ] = ()
    """The penalties under `bands`, whatever a weapon's effective range."""
    critical_at: Annotated[_Face | None, needs("critical_hits"), ADDED] = None
    """A hit whose d100 shows this or more is critical. Without this, none is."""
    critical_times: Annotated[_OneToTen | None, needs("critical_hits"), ADDED] = None
    """How many times a critical hit counts the weapon's dice, if not twice."""
    ammo: Annotated[Count | None, needs("ammo"), ADDED] = None
    """The shots in each gun or bow that has no `ammo` of its own. Without this, they never run out."""

    @model_validator(mode="after")
    def _has_its_bands(self) -> Self:
        if self.ranged is RangedRule.BANDS and not self.range_bands:
            raise ValueError("has `ranged: bands`, which needs `rangeBands`")
        return self
