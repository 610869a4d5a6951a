"""One blow landing: DR, radiation, criticals and dropping to 0 HP."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Annotated, Literal, NamedTuple

from rollkeeper.rules.commands import health
from rollkeeper.rules.dice import combat
from rollkeeper.rules.engine.event import Event, Glimpsed, GlimpsedByName
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.perks.situation import Situation, situation
from rollkeeper.rules.state.game import Status
from rollkeeper.rules.state.modifiers import Modifier, Term, Working, at_least_zero, bonuses, working
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.care.healing import regain
from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS, Location
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.sheet import Injury, Options, Origin, Size
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType
from rollkeeper.systems.fallout2d20.rules.checks.rolls import DamageRoll
from rollkeeper.systems.fallout2d20.rules.combat import injuries
from rollkeeper.systems.fallout2d20.rules.combat.injuries import InjuryCause
from rollkeeper.systems.fallout2d20.rules.fight import Fight
from rollkeeper.systems.fallout2d20.rules.perks import paying
from rollkeeper.systems.fallout2d20.rules.perks.paying import Payer
from rollkeeper.systems.fallout2d20.rules.turn import movement

STOPPED_BY_COVER = (DamageType.PHYSICAL, DamageType.ENERGY)


class Harm(StrEnum):
    """Where damage came from."""

    HIT = "hit"
    SPREAD = "spread"
    BURST = "burst"
    BLAST = "blast"
    RADIOACTIVE = "radioactive"
    PERSISTENT = "persistent"
    BLEEDING = "bleeding"
    GM = "gm"
    ARC = "arc"
    PERK = "perk"


@dataclass(frozen=True, slots=True, kw_only=True)
class Blow:
    target: str
    harm: Harm
    amount: int
    # With none, no DR or immunity counts.
    types: tuple[DamageType, ...] = ()
    # With none, it falls on the whole body.
    location: Location | None = None
    location_die: int | None = None
    attacker: str | None = None
    piercing: int = 0
    meets_cover: bool = False
    debilitating: bool = False
    # It is the rest of a hit that has already done damage, and so is no further hit.
    same_wound: bool = False
    modifiers: tuple[Modifier, ...] = ()
    kinds: tuple[str, ...] = ()
    # The target's perks as the attack found them, so that all its hits meet the same.
    guard: Situation | None = None
    # The attacker's perks that change what a critical needs.
    critical_at: tuple[Term, ...] = ()


class Wound(NamedTuple):
    """What a blow comes to, once it has met DR."""

    # The type whose DR it met, if any.
    kind: DamageType | None
    dealt: int = 0
    critical: bool = False
    immune: bool = False
    healing: int = 0
    # What a piece of power armor took in the target's place.
    to_piece: int = 0


class DamageRolled(Event):
    """Combat dice were rolled for damage, or some of them rolled again."""

    type: Literal["combatDiceRolled"] = "combatDiceRolled"
    actor: str
    """Whose attack, or whose bleeding, they are for."""
    harm: Harm
    """Why."""
    combat_roll: DamageRoll
    """The dice, and what they came to."""

    def without_perks(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.actor)


class Struck(Event):
    """Damage met a combatant's DR."""

    type: Literal["struck"] = "struck"
    target: str
    """Whom it fell on."""
    struck_by: str | None = None
    """Whose attack it came from."""
    harm: Harm
    """How."""
    hit_location: Location | None = None
    """Where. Null for the whole body."""
    location_die: int | None = None
    """The d20 that chose the location."""
    amount: int
    """The damage before DR, shown even if the target is immune."""
    harm_type: DamageType | None = None
    """The type whose DR it met. Null if it ignores DR."""
    cover_dice: tuple[int, ...] | None = None
    """The cover's combat dice, as d6 faces."""
    dr: Working | None = None
    """The DR that counted."""
    immune: bool = False
    """Whether the target is immune to it."""
    dealt: int | None = None
    """The damage after DR."""
    critical: bool
    """Whether that is enough to injure."""
    to_piece: Annotated[int | None, needs("power_armor"), ADDED] = None
    """The damage after DR that a piece of power armor took in their place."""

    def veiled(self) -> Event:
        against = self.target if self.struck_by else None
        return Glimpsed(
            stands_for=self.type, subject=self.struck_by or self.target, against=against, dealt=self.dealt
        )


_WholeAt = Annotated[int | None, needs("armor_repairs"), ADDED]


class PieceStruck(GlimpsedByName):
    """A piece of power armor took a hit in its wearer's place."""

    needs = "power_armor"

    type: Literal["pieceStruck"] = "pieceStruck"
    name: str
    """Whose."""
    piece_at: Location
    """Where."""
    hp: int
    """What the piece has now. At 0 it is damaged."""
    whole_at: _WholeAt = None
    """How far it can be repaired."""

    def apply(self, game: Fight) -> Fight:
        armor = game[self.name].sheet.power_armor
        assert armor is not None
        armor = armor.changing(self.piece_at, hp=self.hp, max_hp=self.whole_at)
        return game.changing_sheet(self.name, power_armor=armor)


class RadiationChanged(GlimpsedByName):
    """A combatant's radiation, and so their maximum HP, changed."""

    type: Literal["radiationChanged"] = "radiationChanged"
    amount: int
    """The radiation taken or, below 0, lifted."""
    radiation: int
    """What they carry now."""
    max_hp: int
    """Their maximum HP now."""
    hp: int
    """Their HP now."""

    def apply(self, game: Fight) -> Fight:
        return game.changing_sheet(self.name, radiation=self.radiation).changing(self.name, hp=self.hp)


def roll_dice(play: Play[Fight], name: str, harm: Harm, dice: Working, vicious: bool = False) -> DamageRoll:
    faces = tuple([play.roll(combat.SIDES, name) for _ in range(dice.total)])
    rolled = DamageRoll(dice=dice, vicious=vicious).showing(faces)
    play.record(DamageRolled(actor=name, harm=harm, combat_roll=rolled))
    return rolled


def change_radiation(play: Play[Fight], name: str, amount: int) -> None:
    fighter = play.game[name]
    radiation = max(0, min(fighter.full_hp, fighter.sheet.radiation + amount))
    most = fighter.full_hp - radiation
    play.record(
        RadiationChanged(name=name, amount=amount, radiation=radiation, max_hp=most, hp=min(fighter.hp, most))
    )


def strike(play: Play[Fight], blow: Blow) -> Struck:
    target = play.game[blow.target]
    if blow.guard is None:
        blow = replace(blow, guard=situation(play.game, target))
    cover = tuple([play.roll(combat.SIDES, target.name) for _ in range(cover_dice(target, blow))])
    kind, dr = weakest_dr(target, blow, sum(map(combat.value_of, cover)) if cover else None)
    wound = wound_of(play.game.options, target, blow, kind, dr)
    struck = Struck(
        target=target.name,
        struck_by=blow.attacker,
        harm=blow.harm,
        hit_location=blow.location,
        location_die=blow.location_die,
        amount=blow.amount,
        harm_type=kind,
        cover_dice=cover or None,
        dr=dr,
        immune=wound.immune,
        dealt=wound.dealt,
        critical=wound.critical,
        to_piece=wound.to_piece or None,
    )
    play.record(struck)
    if wound.dealt and blow.location and blow.guard:
        payer = Payer(target.name, against=blow.attacker)
        paying.count(play, payer, blow.guard.terms("injuredAt", plain_critical_at(target)))
    if dent := dented(play.ruleset, target, blow, wound):
        play.record(dent)
    suffer(play, blow, wound)
    return struck


def cover_dice(target: Fighter, blow: Blow) -> int:
    covered = blow.meets_cover and any(kind in STOPPED_BY_COVER for kind in blow.types)
    return target.sheet.cover if covered else 0


def weakest_dr(target: Fighter, blow: Blow, cover: int | None) -> tuple[DamageType | None, Working | None]:
    """The type that meets least DR, and that DR. There is none if the blow ignores it, or cannot harm."""
    return min(
        ((kind, dr_against(target, blow, kind, cover)) for kind in blow.types if not target.immune_to(kind)),
        key=lambda pair: pair[1].total,
        default=(next(iter(blow.types), None), None),
    )


def dr_against(target: Fighter, blow: Blow, kind: DamageType, cover: int | None) -> Working:
    terms = [
        Term(code="dr", value=target.dr(kind, blow.location)),
        *bonuses((*target.modifiers, *blow.modifiers), "dr", kind, *blow.kinds),
    ]
    if blow.guard:
        terms += blow.guard.given(kind).terms("dr", working(*terms).total)
    if cover is not None and kind in STOPPED_BY_COVER:
        terms.append(Term(code="cover", value=cover))
    if blow.piercing:
        terms.append(Term(code="piercing", value=-blow.piercing))
    return at_least_zero(*terms)


def wound_of(
    options: Options, target: Fighter, blow: Blow, kind: DamageType | None, dr: Working | None
) -> Wound:
    if kind and not dr:
        heals = DamageType.RADIATION in blow.types and target.sheet.origin is Origin.GHOUL
        return Wound(kind, immune=True, healing=blow.amount // numbers.RADIATION_A_GHOULS_HP if heals else 0)
    dealt = max(0, blow.amount - (dr.total if dr else 0))
    if kind in STOPPED_BY_COVER and target.piece_at(blow.location):
        return Wound(kind, to_piece=dealt)
    injures = (
        blow.location is not None
        and target.status is not Status.DEAD
        and (kind is not DamageType.RADIATION or options.radiation_criticals)
    )
    needed = critical_at(target, blow.guard) + sum(term.value for term in blow.critical_at)
    return Wound(kind, dealt, critical=injures and dealt >= max(1, needed))


def plain_critical_at(target: Fighter) -> int:
    return numbers.CRITICAL_AT_IF_BIG if target.sheet.size is Size.BIG else numbers.CRITICAL_AT


def critical_at(target: Fighter, guard: Situation | None) -> int:
    return guard.total("injuredAt", plain_critical_at(target)) if guard else plain_critical_at(target)


def dented(ruleset: Ruleset, target: Fighter, blow: Blow, wound: Wound) -> PieceStruck | None:
    if not wound.to_piece or not (piece := target.piece_at(blow.location)):
        return None
    hp = 0 if wound.to_piece >= numbers.CRITICAL_AT else max(0, piece.hp - wound.to_piece)
    whole_at = (piece.max_hp or piece.hp) if ruleset.has("armor_repairs") else None
    return PieceStruck(name=target.name, piece_at=piece.location, hp=hp, whole_at=whole_at)


def suffer(play: Play[Fight], blow: Blow, wound: Wound) -> None:
    if wound.healing:
        regain(play, blow.target, wound.healing)
    if not (dealt := wound.dealt):
        return
    before, name = play.game[blow.target], blow.target
    if before.status is Status.DEAD:
        # The hits of a Spread land together, so which dice are drawn never depends on which of them kills.
        _strain(play, blow)
        return
    was_dying = before.status is Status.DYING
    at_zero = Status.DYING if was_dying else before.status_at_zero()
    radiation = wound.kind is DamageType.RADIATION
    if not radiation:
        health.hurt(play, name, dealt, at_zero)
    else:
        change_radiation(play, name, dealt)
        if play.game[name].hp == 0 and not was_dying:
            play.record(health.StatusChanged(name=name, status=at_zero))

    _strain(play, blow)
    causes = [InjuryCause.CRITICAL] if wound.critical else []
    if play.game[name].hp == 0 and not (was_dying and blow.same_wound):
        movement.fall(play, name)
        if blow.location or not radiation:
            causes.append(InjuryCause.DYING if was_dying else InjuryCause.DROPPED)
    for cause in causes:
        injury = Injury(location=blow.location or torso_of(before), debilitating=blow.debilitating)
        injuries.injure(play, name, injury, cause)


def _strain(play: Play[Fight], blow: Blow) -> None:
    if blow.location and blow.harm is not Harm.BLEEDING and not blow.same_wound:
        injuries.strain(play, blow.target, blow.location)


def torso_of(fighter: Fighter) -> Location:
    return LOCATIONS[fighter.sheet.anatomy][1]
