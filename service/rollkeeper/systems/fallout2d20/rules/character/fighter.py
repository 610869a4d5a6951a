"""A combatant: what its sheet works out to, and what sits on it for one fight."""

from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Self

from rollkeeper.base import limits
from rollkeeper.base.model import Model, Text
from rollkeeper.base.names import lookup
from rollkeeper.rules.engine.switches import ADDED
from rollkeeper.rules.party.things import APPAREL, carried
from rollkeeper.rules.perks.situation import sheet_total
from rollkeeper.rules.state.game import Combatant, Status
from rollkeeper.rules.state.modifiers import Term, Working, bonuses, working
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.ammo import loaded
from rollkeeper.systems.fallout2d20.rules.character.anatomy import (
    ARMS,
    LOCATIONS,
    Anatomy,
    Location,
    Part,
    part_of,
)
from rollkeeper.systems.fallout2d20.rules.character.apparel import Layer, counting, dr_in, with_loss
from rollkeeper.systems.fallout2d20.rules.character.power_armor import ArmorPiece
from rollkeeper.systems.fallout2d20.rules.character.sheet import Origin, Rank, Sheet
from rollkeeper.systems.fallout2d20.rules.character.skills import (
    HIGHEST_SCORE,
    Attribute,
    Skill,
    creature_attribute,
)
from rollkeeper.systems.fallout2d20.rules.character.weapons import HIGHEST_RATING, DamageType, Weapon
from rollkeeper.systems.fallout2d20.rules.checks.rolls import SkillTest

_INITIATIVE_BONUS = {Rank.NOTABLE: 2, Rank.MAJOR: 4}
_ATTRIBUTES = frozenset(Attribute)
_IMMUNITIES = {
    Origin.GHOUL: (DamageType.RADIATION,),
    Origin.SUPER_MUTANT: (DamageType.RADIATION, DamageType.POISON),
    Origin.ROBOT: (DamageType.RADIATION, DamageType.POISON),
}


class Pledge(Model):
    """An offer to assist. Without a skill, the helper rolls what the leader rolls."""

    leader: str
    attribute: Attribute | None = None
    skill: Skill | None = None


class Turn(Model):
    """What lasts until a combatant's next turn starts."""

    minors: int = 0
    majors: int = 0
    moved: bool = False
    aimed: bool = False
    attacked: bool = False
    defending: int = 0
    # What the readied action waits for.
    trigger: str | None = None
    readied_as_extra: bool = False
    pledge: Pledge | None = None
    # A torso injured in one's own turn first bleeds at the end of the next.
    newly_bleeding: bool = False


class Persistent(Model):
    """Damage that comes again as each of the victim's turns ends."""

    attacker: str
    dice: int
    types: tuple[DamageType, ...]
    location: Location
    difficulty: int
    turns_left: int
    # It began in the victim's own turn, whose end it lets pass.
    waits: bool = False


class StunCause(StrEnum):
    """What took a turn's normal actions away: a weapon's Stun, a head injury, or the GM."""

    WEAPON = "weapon"
    INJURY = "injury"
    GM = "gm"


class AskedTest(Model):
    """A test that the GM has asked for."""

    skill: Skill
    """The skill."""
    attribute: Attribute
    """The attribute."""
    difficulty: int
    """The successes needed."""
    complication_range: int
    """How many faces are complications."""
    label: Text | None = None
    """What it is for."""


class OpenTest(Model):
    """A test that has been rolled and paused, with all that it needs to finish."""

    test: SkillTest
    label: str | None = None
    against: str | None = None
    # What perks may ask of it, the optional ones that were chosen, and those of them that are paid for.
    words: tuple[str, ...]
    use: tuple[str, ...]
    paid: tuple[str, ...] = ()


class Conditions(Model):
    """What ends with the fight."""

    # For the turn under way, or else for the coming one.
    stuns: tuple[StunCause, ...] = ()
    # Those taken in the turn under way, for the one after it.
    later_stuns: tuple[StunCause, ...] = ()
    in_reach_of: tuple[str, ...] = ()
    persistent: tuple[Persistent, ...] = ()
    marked_by: str | None = None
    # The Reliable weapons that have had their complication.
    relied_on: tuple[str, ...] = ()
    asked: Annotated[AskedTest | None, ADDED] = None


class Fighter(Combatant):
    sheet: Sheet
    turn: Turn = Turn()
    conditions: Conditions = Conditions()
    parries: bool = False
    luck_when_dying: bool = False
    open_test: Annotated[OpenTest | None, ADDED] = None

    @property
    def full_hp(self) -> int:
        """Its maximum before radiation."""
        return max(1, sheet_total(self, "maxHp", self.sheet.max_hp or self._hp_by_formula))

    @property
    def _hp_by_formula(self) -> int:
        sheet = self.sheet
        return sheet.level + ((sheet.end or 0) + (sheet.lck or 0) - 1 if sheet.body is None else sheet.body)

    def by_formula(self) -> dict[str, tuple[int, int, int]]:
        unwritten = self.sheet.but(initiative=None, defense=None, melee_bonus=None, modifiers=())
        plain = self.but(sheet=unwritten, effects=(), turn=Turn())
        return {
            "max_hp": (self._hp_by_formula, 1, limits.POINTS),
            "initiative": (plain.initiative.total, 0, limits.COUNT),
            "defense": (plain.defense()[0].value, 0, HIGHEST_SCORE),
            "melee_bonus": (plain.melee_bonus, 0, HIGHEST_RATING),
        }

    @property
    def present(self) -> bool:
        return self.status is not Status.DEAD and self.status is not Status.OUT

    @property
    def keywords(self) -> tuple[str, ...]:
        sheet = self.sheet
        facts = {
            "creature" if sheet.creature else "character": True,
            # Human is only the default origin, which says nothing of a creature.
            sheet.origin: not (sheet.creature and sheet.origin is Origin.HUMAN),
            "insect": sheet.anatomy is Anatomy.INSECT,
            "powerArmor": sheet.power_armor,
            "prone": sheet.prone,
            "inCover": sheet.cover,
        }
        return (*super().keywords, sheet.size, *(word for word, holds in facts.items() if holds))

    def number(self, name: str) -> int:
        if name in _ATTRIBUTES:
            attribute = Attribute(name)
            return self.sheet.score(creature_attribute(attribute) if self.sheet.creature else attribute)
        if name == "injuredArms":
            return len(ARMS.get(self.sheet.anatomy, ())) - len(self.good_arms)
        return self.sheet.level if name == "level" else super().number(name)

    @property
    def max_hp(self) -> int:
        return max(0, self.full_hp - self.sheet.radiation)

    def readied(self) -> Self:
        return self.but(sheet=self.sheet.but(**loaded(self.sheet.weapons, self.sheet.ammo)).dressed())

    @property
    def can_level_up(self) -> bool:
        return not self.npc and 0 < (self.sheet.xp_earned or 0) >= self.sheet.xp_for_next_level

    @property
    def load(self) -> Decimal:
        """In pounds. Power armor that has power carries itself."""
        powered = self.sheet.power_armor and self.sheet.power_armor.powered
        suit = {
            p.name
            for p in self.sheet.apparel
            if powered and p.worn and p.layer in (Layer.FRAME, Layer.POWER_ARMOR)
        }
        return sum(
            (lot.weight for lot in carried(self) if lot.field != APPAREL or lot.name not in suit), Decimal()
        )

    @property
    def most_load(self) -> int:
        sheet = self.sheet
        strength = 0 if sheet.origin is Origin.ROBOT else self.number(Attribute.STR)
        gear = sum(piece.carry for piece in sheet.apparel if piece.worn)
        return max(0, numbers.CARRIED + numbers.CARRIED_FOR_STR * strength + gear + (sheet.carry_bonus or 0))

    def status_at_zero(self) -> Status:
        return Status.DEAD if self.npc and not self.sheet.linger else Status.DYING

    def looking_like(self, real: Self) -> Self:
        sheet = self.sheet.but(zone=real.sheet.zone, cover=real.sheet.cover, prone=real.sheet.prone)
        stuns = {"stuns": (StunCause.GM,) * real.stunned, "in_reach_of": real.conditions.in_reach_of}
        taken = {"minors": real.turn.minors, "majors": real.turn.majors, "moved": real.turn.moved}
        return self.but(sheet=sheet, turn=self.turn.but(**taken), conditions=self.conditions.but(**stuns))

    @property
    def luck_points(self) -> int:
        return self.most_luck if self.sheet.luck_points is None else self.sheet.luck_points

    @property
    def most_luck(self) -> int:
        luck = self.sheet.score(Attribute.LCK)
        if self.npc and self.sheet.rank is not Rank.MAJOR:
            luck = (luck + 1) // 2 if self.sheet.rank is Rank.NOTABLE else 0
        return max(0, sheet_total(self, "luckPoints", luck, limits.COUNT))

    @property
    def initiative(self) -> Working:
        sheet = self.sheet
        if sheet.initiative is not None:
            terms = [Term(code="initiative", value=sheet.initiative)]
        else:
            pair = (Attribute.BODY, Attribute.MIND) if sheet.creature else (Attribute.PER, Attribute.AGI)
            terms = [Term(code=attribute, value=sheet.score(attribute)) for attribute in pair]
            if self.npc and sheet.rank in _INITIATIVE_BONUS:
                terms.append(Term(code=sheet.rank, value=_INITIATIVE_BONUS[sheet.rank]))
        return working(*terms, *bonuses(self.modifiers, "initiative"))

    def defense(self, *kinds: str) -> list[Term]:
        given, agile = self.sheet.defense, self.sheet.score(Attribute.AGI) >= 9
        terms = [Term(code="defense", value=1 + agile if given is None else given)]
        if self.turn.defending:
            terms.append(Term(code="defending", value=self.turn.defending))
        return terms + bonuses(self.modifiers, "defense", *kinds)

    @property
    def melee_bonus(self) -> int:
        if self.sheet.melee_bonus is not None:
            return self.sheet.melee_bonus
        return sum(self.sheet.score(Attribute.STR) >= step for step in (7, 9, 11))

    def dr(self, kind: DamageType, location: Location | None) -> int:
        """With no location, the lowest on the body."""
        if location is None:
            return min(self.dr(kind, place) for place in LOCATIONS[self.sheet.anatomy])
        plate: int = getattr(self.piece_at(location), kind, 0)
        if plate and self.sheet.apparel:
            # Of power armor and the clothing under it, the better counts.
            plate = max(0, plate - dr_in((row for row in self.sheet.dr if row.of_apparel), kind, location))
        return max(
            0, plate + dr_in(self.sheet.dr, kind, location) - dr_in(self.sheet.dr_lost, kind, location)
        )

    def broken(self, kind: DamageType, location: Location, amount: int) -> Self:
        """The loss falls on the apparel that gives that DR, and so goes wherever it does."""
        sheet = self.sheet
        plates = [piece for piece in sheet.apparel if piece.is_a_worn_plate and location in piece.covers]
        for piece in (plates if self.piece_at(location) else None) or counting(sheet.apparel, kind, location):
            if lost := min(amount, piece.dr(kind, location)):
                dented = piece.but(dr_lost=with_loss(piece.dr_lost, kind, location, lost))
                sheet = sheet.but(
                    apparel=tuple(dented if other is piece else other for other in sheet.apparel)
                )
                amount -= lost
        lost_besides = with_loss(sheet.dr_lost, kind, location, amount) if amount else sheet.dr_lost
        return self.but(sheet=sheet.but(dr_lost=lost_besides).dressed())

    def piece_at(self, location: Location | None) -> ArmorPiece | None:
        return self.sheet.power_armor.piece_at(location) if self.sheet.power_armor else None

    def immune_to(self, kind: DamageType) -> bool:
        return kind in self.sheet.immunities or kind in _IMMUNITIES.get(self.sheet.origin, ())

    def has(self, location: Location) -> bool:
        return location in LOCATIONS[self.sheet.anatomy]

    def hurt_in(self, part: Part) -> bool:
        """Whether it has an untreated injury of this kind."""
        return any(not i.treated and part_of(i.location) is part for i in self.sheet.injuries)

    @property
    def stunned(self) -> bool:
        """For the turn under way, or else for the coming one."""
        return self._feels(self.conditions.stuns)

    @property
    def stunned_again(self) -> bool:
        return self._feels(self.conditions.later_stuns)

    def _feels(self, stuns: tuple[StunCause, ...]) -> bool:
        """A head injury takes the actions away only until it is treated."""
        return any(cause is not StunCause.INJURY or self.hurt_in(Part.HEAD) for cause in stuns)

    @property
    def good_arms(self) -> tuple[Location, ...]:
        """The first holds its weapon."""
        useless = {injury.location for injury in self.sheet.injuries if not injury.treated}
        return tuple(arm for arm in ARMS.get(self.sheet.anatomy, ()) if arm not in useless)

    def holds(self, weapon: Weapon) -> bool:
        """Whether the weapon needs a hand. Fists, claws and whatever a creature has are never dropped."""
        return weapon.skill is not Skill.UNARMED and not self.sheet.creature and self.sheet.anatomy in ARMS

    def can_use(self, weapon: Weapon) -> bool:
        return not weapon.stowed and (not self.holds(weapon) or bool(self.good_arms))

    @property
    def in_hand(self) -> Weapon | None:
        held = [weapon for weapon in self.sheet.weapons if self.holds(weapon)]
        if self.sheet.in_hand is None:
            return next((weapon for weapon in held if not weapon.stowed), None)
        weapon = lookup(held, self.sheet.in_hand)
        return None if weapon is None or weapon.stowed else weapon
