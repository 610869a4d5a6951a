"""A Fallout 2d20 sheet, for a character or a creature, and the table's options."""

from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from rollkeeper.base import limits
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
from rollkeeper.base.names import lookup, unique
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.switches import ADDED, needs, needs_for
from rollkeeper.rules.perks.perk import OwnRules, catalogue_in, entry_for
from rollkeeper.rules.state import game
from rollkeeper.rules.state.goods import Price, Weight
from rollkeeper.rules.state.modifiers import Modifiers
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.ammo import Ammo
from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS, Anatomy, Location
from rollkeeper.systems.fallout2d20.rules.character.apparel import (
    ROBOT_LAYERS,
    Apparel,
    Layer,
    Resistances,
    worn_dr,
)
from rollkeeper.systems.fallout2d20.rules.character.power_armor import PowerArmor
from rollkeeper.systems.fallout2d20.rules.character.skills import (
    CREATURE_ATTRIBUTES,
    CREATURE_SKILLS,
    Attribute,
    Score,
    Skill,
    Skills,
)
from rollkeeper.systems.fallout2d20.rules.character.weapons import UNARMED, DamageType, Notes, Rating, Weapon


class Origin(StrEnum):
    """What someone is, as far as radiation, poison and medicine care."""

    HUMAN = "human"
    GHOUL = "ghoul"
    SUPER_MUTANT = "superMutant"
    ROBOT = "robot"


class Rank(StrEnum):
    """How much an NPC matters, which gives it initiative and Luck."""

    NORMAL = "normal"
    NOTABLE = "notable"
    MAJOR = "major"


class Size(StrEnum):
    """A critical hit on a Big creature needs 7 damage, and any injury kills a Little one."""

    LITTLE = "little"
    NORMAL = "normal"
    BIG = "big"


class ItemKind(StrEnum):
    """What an item does."""

    STIMPAK = "stimpak"
    DILUTED_STIMPAK = "dilutedStimpak"
    SUPER_STIMPAK = "superStimpak"
    RAD_AWAY = "radAway"
    DILUTED_RAD_AWAY = "dilutedRadAway"
    REPAIR_KIT = "repairKit"
    FOOD = "food"
    DRINK = "drink"
    CHEM = "chem"
    MISC = "misc"


KIND_NAMES: dict[str, str] = {
    ItemKind.DILUTED_STIMPAK: "diluted stimpak",
    ItemKind.SUPER_STIMPAK: "super stimpak",
    ItemKind.RAD_AWAY: "RadAway",
    ItemKind.DILUTED_RAD_AWAY: "diluted RadAway",
    ItemKind.REPAIR_KIT: "repair kit",
}


class Item(Model):
    """Something that is used up."""

    kind: Annotated[ItemKind, needs_for("party", ItemKind.MISC)]
    """What it does."""
    count: Count = 1
    """How many are left."""
    name: Name | None = None
    """What it is called, to tell it from others of its kind."""
    heal: Count | None = None
    """The hit points that one restores, if not its kind's. Food, drink and chems have none of their own."""
    modifiers: Modifiers = ()
    """The effect that one gives."""
    turns: Positive | None = None
    """For how many of its taker's coming turns. Without this, the effect lasts the fight."""
    rules: OwnRules = ()
    """What else its effect does, written as a perk's rules are. A chem with none takes the catalogue's."""
    device: Annotated[bool, needs("devices"), ADDED] = False
    """Whether it is switched on rather than taken, so that a robot can use it."""
    price: Price = None
    """What one is worth, in caps."""
    weight: Weight = None
    """What one weighs, in pounds."""
    note: Annotated[Label | None, needs("trading"), ADDED] = None
    """Anything else that it does, which is left to the GM."""

    @model_validator(mode="before")
    @classmethod
    def _known_by_name(cls, sent: Any, info: ValidationInfo) -> Any:
        if (
            not isinstance(sent, dict)
            or sent.get("kind") != ItemKind.CHEM
            or not isinstance(sent.get("name"), str)
        ):
            return sent
        if sent.get("rules") or sent.get("modifiers") or not (chems := catalogue_in(info, "chems")):
            return sent
        given = {key: value for key, value in sent.items() if value not in (None, [], ())}
        return (entry_for(sent["name"][: limits.NAME], chems) or {}) | given


class Injury(Model):
    """An injury."""

    location: Location
    """Where it is."""
    treated: bool = False
    """Whether its penalty is lifted. It may reopen, and only sleep clears it."""
    debilitating: bool = False
    """Whether it is 1 harder to treat."""


class Sheet(game.Sheet):
    """A Fallout 2d20 sheet. A character has the seven attributes, and a creature has Body and Mind."""

    strength: Score | None = Field(None, alias="str")
    """Strength."""
    per: Score | None = None
    """Perception."""
    end: Score | None = None
    """Endurance."""
    cha: Score | None = None
    """Charisma."""
    intelligence: Score | None = Field(None, alias="int")
    """Intelligence."""
    agi: Score | None = None
    """Agility."""
    lck: Score | None = None
    """Luck."""
    skills: Skills = Skills()
    """A character's skills."""
    tags: Annotated[tuple[Skill, ...], SHORT_LIST] = ()
    """The tag skills. A creature's attacks always count as tagged."""

    body: Score | None = None
    """A creature's Body, in place of STR, END and AGI."""
    mind: Score | None = None
    """A creature's Mind, in place of the other attributes."""
    melee: Score = 0
    """A creature's skill in melee."""
    guns: Score = 0
    """A creature's skill at range."""
    other: Score = 0
    """A creature's skill at all else."""

    level: Count = 1
    """The level."""
    rank: Rank = Rank.NORMAL
    """An NPC's rank."""
    origin: Origin = Origin.HUMAN
    """What it is."""
    anatomy: Anatomy = Anatomy.HUMANOID
    """The shape of its body."""
    size: Size = Size.NORMAL
    """Whether it is Big or Little."""
    immunities: Annotated[tuple[DamageType, ...], SHORT_LIST] = ()
    """Damage that cannot harm it, besides what its origin gives."""
    dr: Resistances = ()
    """Its damage resistance. What its apparel gives is added here."""
    weapons: Annotated[tuple[Weapon, ...], SHORT_LIST, AfterValidator(unique)] = ()
    """Its weapons. Everyone also has Unarmed."""
    items: Annotated[tuple[Item, ...], SHORT_LIST] = ()
    """Its items."""
    notes: Notes = ()
    """Anything else that the GM should know."""

    max_hp: PositivePoints | None = None
    """Its maximum before radiation, if not END + LCK + level - 1, or a creature's Body + level."""
    initiative: Count | None = None
    """Its initiative, if not PER + AGI, or Body + Mind, with its rank's bonus."""
    defense: Score | None = None
    """Its Defense, if not 1, or 2 from AGI 9."""
    melee_bonus: Rating | None = None
    """The dice that it adds in melee, if not those for its STR."""

    radiation: Points = 0
    """The radiation damage that it carries, which lowers its maximum HP."""
    luck_points: Count | None = None
    """The Luck points that it has left, if not all of them."""
    injuries: Annotated[tuple[Injury, ...], SHORT_LIST] = ()
    """Its injuries."""
    dr_lost: Resistances = ()
    """The DR that Breaking has destroyed."""
    in_hand: Name | None = None
    """The weapon that it last used or drew, if not its first."""
    zone: Signed = 0
    """Where it is, on a line of zones."""
    cover: Rating = 0
    """The combat dice of its cover."""
    prone: bool = False
    """Whether it is on the ground."""
    linger: bool = False
    """Whether this NPC is dying at 0 HP, like a player character, rather than dead."""
    power_armor: Annotated[PowerArmor | None, needs("power_armor"), ADDED] = None
    """The power armor that it is wearing."""
    ammo: Annotated[tuple[Ammo, ...], SHORT_LIST, AfterValidator(unique), needs("party"), ADDED] = ()
    """Its ammo, by kind, for the weapons that have an `ammoKind`."""
    apparel: Annotated[tuple[Apparel, ...], SHORT_LIST, AfterValidator(unique), needs("apparel"), ADDED] = ()
    """Its armor and clothing, worn or carried."""
    carry_bonus: Annotated[Signed | None, needs("apparel"), ADDED] = None
    """The pounds that it can carry beyond the usual, as by a perk or a pack."""

    @model_validator(mode="after")
    def _character_or_creature(self) -> Self:
        creature = self.body is not None or self.mind is not None
        for attribute in Attribute:
            wanted = (attribute in CREATURE_ATTRIBUTES) == creature
            if wanted == (getattr(self, _FIELDS[attribute]) is None):
                raise ValueError(
                    f"{'lacks' if wanted else 'cannot also have'} {attribute}. A character has str, per, "
                    "end, cha, int, agi and lck, and a creature has body and mind"
                )
        if creature and any(vars(self.skills).values()):
            raise ValueError("is a creature's, so it has melee, guns and other in place of skills")
        return self if creature else self._without_creature_stats()

    def _without_creature_stats(self) -> Self:
        if self.melee or self.guns or self.other:
            raise ValueError("is a character's, so it has skills in place of melee, guns and other")
        for weapon in self.weapons:
            if weapon.skill in CREATURE_SKILLS or weapon.attribute in CREATURE_ATTRIBUTES:
                raise ValueError(
                    f"is a character's, but \"{weapon.name}\" has a creature's skill or attribute"
                )
        return self

    @model_validator(mode="after")
    def _fits_its_anatomy(self) -> Self:
        own = LOCATIONS[self.anatomy]
        covered = (
            place for row in (*self.dr, *self.dr_lost) if not row.of_apparel for place in row.locations or ()
        )
        pieces = (piece.location for piece in self.power_armor.pieces) if self.power_armor else ()
        for place in (*covered, *pieces, *(injury.location for injury in self.injuries)):
            if place not in own:
                raise ValueError(f"names {place}, but its anatomy is {self.anatomy}, with: {', '.join(own)}")
        return self

    @property
    def creature(self) -> bool:
        return self.body is not None

    @property
    def arms(self) -> tuple[Weapon, ...]:
        return self.weapons if lookup(self.weapons, UNARMED.name) else (*self.weapons, UNARMED)

    def as_written(self) -> Self:
        weapons = tuple(w.but(ammo=None) if w.ammo_kind else w for w in self.weapons)
        return self._undressed().but(weapons=weapons)

    def _undressed(self) -> Self:
        """Without what `dressed` worked out. What has befallen its power armor goes back to the apparel."""
        sheet = self.but(dr=tuple(row for row in self.dr if not row.of_apparel))
        if not (suit := self.power_armor) or not self.apparel:
            return sheet
        unnamed, apparel, framed = {piece.location: piece for piece in suit.pieces}, [], False
        for piece in self.apparel:
            if piece.is_a_worn_plate and (plate := unnamed.pop(piece.covers[0], None)):
                apparel.append(
                    piece if plate.hp == piece.plate.hp else piece.but(hp=plate.hp, max_hp=plate.max_hp)
                )
            elif piece.worn and piece.layer is Layer.FRAME:
                apparel.append(piece.but(unpowered=not suit.powered))
                framed = True
            else:
                apparel.append(piece)
        rest = None if framed and not unnamed else suit.but(pieces=tuple(unnamed.values()))
        return sheet.but(apparel=tuple(apparel), power_armor=rest)

    def dressed(self) -> Self:
        """With the DR and the power armor that its apparel comes to."""
        if not self.apparel and not any(row.of_apparel for row in self.dr):
            return self
        sheet, own = self._undressed(), LOCATIONS[self.anatomy]
        if len(sheet.dr) > (most := limits.LIST_ITEMS - len(own)):
            raise Refusal(
                Code.LIMIT_EXCEEDED, f"A sheet with apparel is limited to {most} rows of DR.", "sheet.dr"
            )
        frame = next((piece for piece in sheet.apparel if piece.worn and piece.layer is Layer.FRAME), None)
        suit = sheet.power_armor or (frame and PowerArmor(powered=not frame.unpowered))
        plates, apparel = {piece.location: piece for piece in suit.pieces} if suit else {}, []
        for piece in sheet.apparel:
            # A piece of power armor comes off with its frame.
            fitted = piece.is_a_worn_plate and suit and piece.covers[0] in set(own) - plates.keys()
            plates |= {piece.covers[0]: piece.plate} if fitted else {}
            apparel.append(piece.but(worn=False) if piece.is_a_worn_plate and not fitted else piece)
        return sheet.but(
            apparel=tuple(apparel),
            dr=(*sheet.dr, *worn_dr(tuple(piece for piece in apparel if piece.worn), self.anatomy)),
            power_armor=suit and suit.but(pieces=tuple(plates.values())),
        )

    def wearing(self, name: str, on: bool) -> Self:
        piece = next(piece for piece in self.apparel if piece.name == name)
        if on and (why := self._why_not(piece)):
            raise Refusal(Code.AGAINST_THE_RULES, f"That cannot be worn: {why}.", "item")
        rest = (
            other.but(worn=False) if on and other.clashes_with(piece) else other for other in self.apparel
        )
        return self.but(apparel=tuple(piece.but(worn=on) if other.name == name else other for other in rest))

    def _why_not(self, piece: Apparel) -> str | None:
        suit, robot = self.power_armor, self.origin is Origin.ROBOT
        if robot != (piece.layer in ROBOT_LAYERS):
            return "a robot takes only plating and robot armor" if robot else "it is made for a robot"
        if piece.covers and set(piece.covers).isdisjoint(LOCATIONS[self.anatomy]):
            return "it is made for another shape of body"
        if piece.layer is Layer.POWER_ARMOR and not self.dressed().power_armor:
            return "a piece of power armor needs a frame to be worn first"
        if suit and piece.layer is Layer.POWER_ARMOR and any(p.location in piece.covers for p in suit.pieces):
            return "a piece of power armor with no name is there already"
        return None

    @property
    def xp_for_next_level(self) -> int:
        return numbers.XP_A_LEVEL * self.level * (self.level + 1) // 2

    def can_part_with(self, thing: Model) -> bool:
        if not isinstance(thing, Weapon):
            return True
        natural = thing.natural or thing.skill in CREATURE_SKILLS or thing.attribute in CREATURE_ATTRIBUTES
        bare = thing.skill is Skill.UNARMED and (self.creature or thing.name.startswith(UNARMED.name))
        return not natural and not bare and not thing.is_its_own_ammo

    def weapon_that_is(self, thing: Model) -> Weapon | None:
        weapon = lookup(self.weapons, thing.name) if isinstance(thing, Ammo) else None
        return weapon if weapon and weapon.is_its_own_ammo else None

    def common_items(self) -> tuple[Item, ...]:
        described = (ItemKind.FOOD, ItemKind.DRINK, ItemKind.CHEM, ItemKind.MISC)
        return tuple(Item(kind=kind) for kind in ItemKind if kind not in described)

    def score(self, attribute: Attribute) -> int:
        if attribute is Attribute.STR and self.power_armor and self.power_armor.powered:
            return numbers.POWER_ARMOR_STR
        return getattr(self, _FIELDS[attribute]) or 0

    def rank_in(self, skill: Skill) -> int:
        rank: int = getattr(self if skill in CREATURE_SKILLS else self.skills, skill.name.lower())
        return rank


_FIELDS = {a: a.value for a in Attribute} | {Attribute.STR: "strength", Attribute.INT: "intelligence"}


_AVERAGE: dict[str, object] = dict.fromkeys(("str", "per", "end", "cha", "int", "agi", "lck"), 5)

# An unhurt human, and a body of each shape that is injured all over, two of them robots.
BLANK_SHEETS: tuple[dict[str, object], ...] = (
    _AVERAGE,
    *(
        _AVERAGE
        | {
            "anatomy": anatomy,
            "origin": Origin.ROBOT if anatomy in (Anatomy.HANDY, Anatomy.HUMANOID) else Origin.HUMAN,
            "injuries": [{"location": location} for location in LOCATIONS[anatomy]],
        }
        for anatomy in reversed(Anatomy)
    ),
)


class Options(game.Options):
    """The house rules of a Fallout 2d20 table."""

    starting_ap: Annotated[int, Field(ge=0, le=numbers.PARTY_AP_LIMIT), NOT_BOOL] = 0
    """The Action Points with which the party begins."""
    radiation_criticals: bool = True
    """Whether 5 radiation damage in one hit causes an injury."""
