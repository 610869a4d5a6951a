"""A d100 against defense, in melee and under each of the rules for shooting."""

from dataclasses import dataclass
from typing import Annotated, Literal

from rollkeeper.base.model import Count, Name, Text, ThingName
from rollkeeper.base.names import find
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import health
from rollkeeper.rules.dice.notation import Notation, Roll, parse
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import Event, Glimpsed, OutOfRange
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.perks import triggers, using
from rollkeeper.rules.perks.perk import Perk, PerkNames
from rollkeeper.rules.perks.situation import Situation, situation, weapon_words
from rollkeeper.rules.state.modifiers import Modifiers, Term, Working, bonuses, working
from rollkeeper.systems.d100.rules import actions, ammo, movement, splits
from rollkeeper.systems.d100.rules.fight import Fight, Fighter
from rollkeeper.systems.d100.rules.sheet import (
    EFFECTIVE_RANGE,
    Options,
    RangedRule,
    Weapon,
    WeaponKind,
    WeaponStat,
)

BASE_DEFENSE = 50
CRITICAL_TIMES = 2
# No d100 shows it.
_NEVER = 101


class Attack(ActorCommand):
    """Attack with a weapon. It takes one action."""

    key = "attack"

    target: Name
    """Who is attacked."""
    weapon: ThingName
    """One of the attacker's weapons."""
    distance: Count | None = None
    """The metres between them, which a shot needs where either has no position."""
    modifiers: Modifiers = ()
    """Modifiers for this attack alone, on either side of it."""
    use: PerkNames = ()
    """The perks to use, of those that count only when they are named."""


class Attacked(Event):
    """An attack was rolled."""

    type: Literal["attacked"] = "attacked"
    actor: str
    """Who attacked."""
    target: str
    """Whom."""
    weapon: Text
    """With what."""
    distance: int | None = None
    """From how many metres, if that is known."""
    to_hit: Working
    """The attack roll, less any penalty for range."""
    to_meet: Working
    """The target's defense, which the roll had to meet."""
    hit: bool
    """Whether it hit."""
    weapon_roll: Roll | None = None
    """The weapon's damage dice."""
    damage_roll: Working | None = None
    """Those dice, the weapon's stat and bonuses."""
    dealt: int | None = None
    """The damage dealt, before armor."""
    damage_taken: Annotated[Working | None, needs("perks"), ADDED] = None
    """What the target's perks made of the damage, if they changed it."""
    critical: Annotated[bool, needs("critical_hits"), ADDED] = False
    """Whether it was a critical hit."""
    critical_from: Annotated[Working | None, needs("critical_hits"), ADDED] = None
    """What the d100 had to show for one, if perks changed it."""

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.actor, against=self.target, landed=self.hit)


@dataclass(frozen=True)
class Declared:
    """An attack that is allowed, with all that will be added to its dice."""

    actor: str
    target: str
    weapon: Weapon
    distance: int | None
    to_hit: tuple[Term, ...]
    defense: Working
    dice: Notation
    damage: tuple[Term, ...]
    min_damage: int
    critical_at: Working
    critical_times: int
    attackers: Situation
    targets: Situation
    use: tuple[Perk, ...]

    def attack_roll(self, d100: int) -> Working:
        return working(Term(code="d100", value=d100), *self.to_hit)

    def hits(self, attack_roll: Working) -> bool:
        return attack_roll.total >= self.defense.total

    def damage_roll(self, dice: int, critical: bool) -> Working:
        terms = (Term(code="dice", value=dice), *self.damage)
        if not critical:
            return working(*self.attackers.extend("damage", *terms))
        again = Term(code="critical", value=dice * (self.critical_times - 1))
        return working(*self.attackers.given("critical").extend("damage", *terms, again))

    def dealt(self, damage_roll: Working, critical: bool) -> tuple[int, Working | None]:
        """What reaches the target's armor, and the sum for it if their perks had a say."""
        amount = max(self.min_damage, damage_roll.total)
        taken = (self.targets.given("critical") if critical else self.targets).changed(
            "damageTaken", "damage", amount
        )
        return taken.total if taken else amount, taken


def size_up(game: Fight, command: Attack) -> Declared:
    attacker, target = game.find(command.actor, "actor"), game.find(command.target, "target")
    weapon = find(attacker.sheet.weapons, command.weapon, f"weapon of {attacker.name}'s", "weapon")
    if target is attacker:
        raise Refusal(Code.INVALID_TARGET, "Nobody can attack themselves. Choose another target.", "target")
    health.require_present(target)
    distance = _distance(attacker, target, command.distance)

    options, melee = game.options, weapon.kind is WeaponKind.MELEE
    use = using.usable(game, attacker, command.use, weapon.perks)
    ammo.require(game, attacker.name, weapon, use)
    kinds = ["melee"] if melee else ["ranged", weapon.kind.value]
    words = (*kinds, *weapon_words(weapon.name, weapon.keywords))
    numbers = {"round": max(1, game.round)} | ({} if distance is None else {"distance": distance})
    chosen = tuple(perk.name for perk in use)
    mine = situation(game, attacker, target, words=words, gear=weapon.perks, use=chosen).given(**numbers)
    theirs = situation(game, target, attacker, words=words).given(**numbers)

    stat = mine.attribute(weapon.stat.value)
    base = BASE_DEFENSE if options.base_defense is None else options.base_defense
    defense = [Term(code="base", value=base), *theirs.attribute("dex")]
    if melee:
        movement.require_reach(game, target.name, distance)
        aim = [*stat]
    else:
        aim = [Term(code="accuracy", value=weapon.accuracy)]
        aim += stat if weapon.stat is WeaponStat.WIS else mine.attribute("dex")
        if penalty := _range_penalty(options, attacker, target, weapon, distance):
            aim.append(Term(code="range", value=-penalty))
        aim += (term.but(value=-term.value) for term in mine.terms("rangePenalty", penalty))
        if options.ranged_margin:
            defense.append(Term(code="margin", value=options.ranged_margin))

    for_attacker, for_target = (
        (*attacker.modifiers, *command.modifiers),
        (*target.modifiers, *command.modifiers),
    )
    return Declared(
        actor=attacker.name,
        target=target.name,
        weapon=weapon,
        distance=distance,
        to_hit=mine.extend("attack", *aim, *bonuses(for_attacker, "attack", *kinds)),
        defense=working(*theirs.extend("defense", *defense, *bonuses(for_target, "defense", *kinds))),
        dice=parse(weapon.damage, strict=False),
        damage=(*stat, *bonuses(for_attacker, "damage", *kinds)),
        min_damage=options.min_damage,
        critical_at=working(
            *mine.extend("criticalAt", Term(code="base", value=options.critical_at or _NEVER))
        ),
        critical_times=options.critical_times or CRITICAL_TIMES,
        attackers=mine,
        targets=theirs,
        use=use,
    )


def _distance(attacker: Fighter, target: Fighter, stated: int | None) -> int | None:
    measured = attacker.metres_to(target)
    if measured is not None and stated not in (None, measured):
        message = f"Their positions are {measured} m apart, not {stated}. Leave out `distance`."
        raise Refusal(Code.INVALID_INPUT, message, "distance")
    return stated if measured is None else measured


def _range_penalty(
    options: Options, attacker: Fighter, target: Fighter, gun: Weapon, distance: int | None
) -> int:
    if distance is None:
        message = "A shot needs a `distance` in metres, unless both combatants have a position."
        raise Refusal(Code.INVALID_INPUT, message, "distance")
    if options.ranged is RangedRule.PER_METRE:
        return options.penalty_per_metre * (distance // (options.penalty_every or 1))
    effective = gun.range or EFFECTIVE_RANGE[gun.kind]
    if options.ranged is RangedRule.BANDS:
        bands = [(row.up_to_metres, row.penalty) for row in options.range_bands]
    elif options.ranged is RangedRule.TABLE:
        bands = [(row.up_to_percent * effective // 100, row.penalty) for row in options.range_table]
    else:
        bands = [(effective, 0)]
    for metres, penalty in bands:
        if distance <= metres:
            return penalty
    carries = f"{attacker.name}'s {gun.name} carries {bands[-1][0]} m. Move closer."
    raise OutOfRange.of(f"{target.name} is {distance} m away", carries)


def attack(play: Play[Fight], command: Attack) -> None:
    play.allow_modifiers(command.modifiers)
    actions.spend(play, command.actor)
    declared = size_up(play.game, command)
    using.mark_blind(play, declared.actor, declared.use, declared.target)

    d100 = play.roll(100, declared.actor)
    to_hit = declared.attack_roll(d100)
    hit = declared.hits(to_hit)
    critical = hit and d100 >= declared.critical_at.total
    critical_from = declared.critical_at if declared.critical_at.terms[1:] else None
    dice = damage = dealt = taken = None
    if hit:
        dice = declared.dice.roll(play.dice(declared.actor))
        damage = declared.damage_roll(dice.total, critical)
        dealt, taken = declared.dealt(damage, critical)

    using.mark_used(play, declared.actor, declared.use, using.perks_in(to_hit, critical_from, damage))
    play.record(
        Attacked(
            actor=declared.actor,
            target=declared.target,
            weapon=declared.weapon.name,
            distance=declared.distance,
            to_hit=to_hit,
            to_meet=declared.defense,
            hit=hit,
            weapon_roll=dice,
            damage_roll=damage,
            dealt=dealt,
            damage_taken=taken,
            critical=critical,
            critical_from=critical_from,
        )
    )
    if dealt:
        splits.take_hit(play, declared.target, dealt)
    if hit:
        triggers.after_hit(play, declared.attackers, critical, declared.use)
    ammo.spend(play, declared.actor, declared.weapon, declared.use)
