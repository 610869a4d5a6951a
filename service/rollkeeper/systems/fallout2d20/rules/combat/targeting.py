"""Declaring an attack: whether it is allowed, how hard it is, and the dice that it would roll."""

from itertools import chain
from typing import Annotated

from pydantic import Field

from rollkeeper.base import limits
from rollkeeper.base.model import NOT_BOOL, SHORT_LIST, Name, ThingName
from rollkeeper.base.names import find, lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import health
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import OutOfRange
from rollkeeper.rules.perks.situation import Situation, situation
from rollkeeper.rules.perks.using import usable
from rollkeeper.rules.state.game import allied
from rollkeeper.rules.state.modifiers import Term, bonuses, working
from rollkeeper.systems.fallout2d20.rules import numbers, workload
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.skills import MELEE_SKILLS, Attribute, Skill
from rollkeeper.systems.fallout2d20.rules.character.weapons import Rating, Weapon
from rollkeeper.systems.fallout2d20.rules.checks import skill_tests
from rollkeeper.systems.fallout2d20.rules.checks.rolls import RerollSource
from rollkeeper.systems.fallout2d20.rules.checks.skill_tests import Effort
from rollkeeper.systems.fallout2d20.rules.combat import injuries
from rollkeeper.systems.fallout2d20.rules.fight import (
    Attempt,
    Fight,
    kinds_of,
    plain_ammo_a_shot,
    pool_of,
    zone_name,
)
from rollkeeper.systems.fallout2d20.rules.perks import attacks, paying, triggers
from rollkeeper.systems.fallout2d20.rules.perks.vocabulary import LATE_STATS, WEAPON_STATS

_HIGHEST_FIRE_RATE = 20

ExtraDamage = Annotated[int, Field(ge=0, le=numbers.MOST_AP_ON_DAMAGE), NOT_BOOL]


class Declaration(ActorCommand):
    target: Name
    """Who is attacked. A Blast hits everyone in their zone."""
    weapon: ThingName
    """One of the attacker's weapons, or Unarmed."""
    location: Location | None = None
    """The location to hit, at +1 difficulty."""
    extra_ammo: Rating = 0
    """Shots to add on a hit, up to the fire rate, for a combat die each."""
    extra_damage: ExtraDamage = 0
    """AP to spend on a melee, thrown or aimed Accurate hit, for a combat die each, as far as they reach."""
    sneak: bool = False
    """A sneak attack, which is the GM's to send."""
    pause: bool = False
    """Stop after the test and again after the damage roll, so that you can re-roll or keep the dice."""
    throw: bool = False
    """Throw a Thrown melee weapon at someone in the same zone. Further off, it is thrown anyway."""
    one_handed: bool = False
    """Use a Two-Handed weapon with one hand."""
    parry: bool = False
    """The target spends 1 AP to parry. Only a seat that controls the target may say so."""
    burst_targets: Annotated[tuple[Name, ...], SHORT_LIST] = ()
    """Whom a Burst goes on to. Without this, the active enemies in the target's zone, in turn order."""


class Attack(Effort, Declaration):
    """Major action: attack, and apply all that follows to the target."""

    key = "attack"


def size_up(
    game: Fight, command: Attack, penalty: tuple[Term, ...] = (), open_ended: bool = False
) -> Attempt:
    """The attack before any die or payment. `penalty` is for a second major action.

    It is `open_ended` if rules that nobody has yet may be chosen or added before it ends.
    """
    attacker, target = game.find(command.actor, "actor"), game.find(command.target, "target")
    weapon = find(attacker.sheet.arms, command.weapon, f"weapon of {attacker.name}'s", "weapon")
    skill, attribute = _way_to_use(attacker, target, weapon, command)
    melee = skill in MELEE_SKILLS
    _require_allowed(attacker, target, weapon, melee, command)
    kinds = kinds_of(melee, command.sneak)
    modifiers = (*attacker.modifiers, *weapon.modifiers, *command.modifiers)
    band = attacks.band_between(attacker, target)
    use = tuple(perk.name for perk in usable(game, attacker, command.use, weapon.perks))
    words = chain(
        attacks.words_of(weapon, melee, command.sneak, command.location, band),
        skill_tests.words_of(attacker, skill, attribute, command),
    )
    perks = situation(game, attacker, target, words=words, gear=weapon.perks, use=use)
    perks = attacks.with_numbers(perks, weapon, band)
    if forbidding := next((term for term in perks.terms("forbidden") if term.value > 0), None):
        message = f"{forbidding.source} forbids that attack by {attacker.name}."
        raise Refusal(Code.AGAINST_THE_RULES, message, "weapon")
    aimed = attacker.turn.aimed and not attacker.turn.attacked and game.turn == attacker.name
    aimed = aimed and not weapon.qualities.inaccurate
    weapon, aimed, handling = _as_handled(weapon, aimed, perks)
    if command.location and weapon.qualities.blast:
        message = f"{attacker.name}'s {weapon.name} is a Blast, which cannot pick a location."
        raise Refusal(Code.AGAINST_THE_RULES, message, "location")
    if aimed:
        perks, words = perks.given("aimed"), chain(words, ["aimed"])
    # With no rules of the attacker's the words are still unread, and the target's rules may want them.
    holding = tuple(sorted(perks.words or (words if open_ended or _anyone_has_rules(game) else ())))
    spotter = target.conditions.marked_by
    spotted = spotter is not None and spotter != attacker.name and allied(game[spotter], attacker)

    dice = [Term(code="weapon", value=weapon.damage)]
    if melee and attacker.melee_bonus:
        dice.append(Term(code="meleeBonus", value=attacker.melee_bonus))
    if command.sneak and weapon.effects.vicious:
        dice.append(Term(code="sneak", value=2))
    burst_targets = _burst_targets(game, attacker, target, weapon, command)
    test = skill_tests.set_up(
        skill_tests.hand(attacker, skill, attribute, attack=True),
        (*_difficulty(game, perks, holding, weapon, melee, command), *penalty),
        modifiers,
        perks,
        command,
        kinds,
        skill_tests.helpers(game, attacker.name, skill, attribute),
        complication_range=1 + weapon.qualities.unreliable,
    )
    attempt = Attempt(
        actor=attacker.name,
        target=target.name,
        weapon=weapon,
        melee=melee,
        sneak=command.sneak,
        aimed=aimed,
        by_hand=melee or skill is Skill.THROWING or weapon.qualities.thrown,
        called=command.location,
        burst_targets=burst_targets,
        modifiers=command.modifiers,
        free_rerolls=(RerollSource.AIM,) * aimed + (RerollSource.RECON,) * spotted,
        test=test.but(perk_terms=(*handling, *test.perk_terms)) if handling else test,
        words=holding,
        use=use,
        dice=(*dice, *bonuses(modifiers, "damageDice", *kinds, *weapon.types)),
    )
    _require_within_limits(game, attempt)
    return with_extras(game, attempt, command.extra_ammo, command.extra_damage, shots=1)


def _anyone_has_rules(game: Fight) -> bool:
    return any(c.sheet.perks or any(effect.rules for effect in c.effects) for c in game.combatants)


def _as_handled(weapon: Weapon, aimed: bool, perks: Situation) -> tuple[Weapon, bool, list[Term]]:
    """The weapon and the aim as perks make them for this attack, with the terms that did it."""
    if not perks.rules:
        return weapon, aimed, []
    plain = {
        "aim": int(aimed),
        "ammo": plain_ammo_a_shot(weapon),
        "blast": int(weapon.qualities.blast),
        "fireRate": weapon.fire_rate,
        "range": attacks.BANDS.index(weapon.range),
    }
    terms = [term for stat in WEAPON_STATS for term in perks.terms(stat, plain[stat])]
    now = {
        stat: max(0, value + sum(t.value for t in terms if t.code == stat)) for stat, value in plain.items()
    }
    if any(term.code not in ("aim", "ammo") for term in terms):
        weapon = weapon.but(
            qualities=weapon.qualities.but(blast=now["blast"] > 0),
            fire_rate=min(now["fireRate"], _HIGHEST_FIRE_RATE),
            range=attacks.BANDS[min(now["range"], len(attacks.BANDS) - 1)],
        )
    return weapon, now["aim"] > 0, terms


def with_extras(game: Fight, attempt: Attempt, extra_ammo: int, extra_damage: int, shots: int) -> Attempt:
    """`shots` are those that the attack has yet to fire, hit or miss."""
    name, weapon = attempt.actor, attempt.weapon
    if extra_ammo > weapon.fire_rate:
        message = (
            f"Extra ammo stops at the fire rate, which for {name}'s {weapon.name} is {weapon.fire_rate}."
        )
        raise Refusal(Code.AGAINST_THE_RULES, message, "extraAmmo")
    if extra_damage and not attempt.by_hand:
        if not (attempt.aimed and weapon.qualities.accurate):
            message = (
                f"AP add damage only in melee, to a throw, or with Aim and Accurate: not to {name}'s attack."
            )
            raise Refusal(Code.AGAINST_THE_RULES, message, "extraDamage")
        if extra_ammo:
            message = f"{name}'s Accurate weapon takes AP in place of extra ammo. Choose one."
            raise Refusal(Code.AGAINST_THE_RULES, message, "extraDamage")
    require_ammo(game, attempt, shots + extra_ammo, "extraAmmo" if extra_ammo else "weapon")
    attempt = attempt.but(extra_ammo=extra_ammo, extra_damage=extra_damage)
    return with_perk_terms(game, attempt) if attempt.words else attempt


def require_ammo(game: Fight, attempt: Attempt, shots: int, field: str) -> None:
    """For these shots, and for the chosen perks that are still to be paid for."""
    name, weapon = attempt.actor, attempt.weapon
    shots += paying.attacker(game, attempt).cost_of(set(attempt.use) - set(attempt.paid)).ammo
    needed, now = shots * attempt.ammo_a_shot, lookup(game[name].sheet.weapons, weapon.name)
    if now and now.ammo is not None and now.ammo < needed:
        message = f"That needs {needed} ammo, and {name}'s {weapon.name} has {now.ammo}."
        raise Refusal(Code.NOT_ENOUGH, message, field)


def with_perk_terms(game: Fight, attempt: Attempt) -> Attempt:
    """Once the damage is rolled, a perk can change only what is still to come."""
    perk_terms = attacks.perk_terms(game, attempt)
    if attempt.damage:
        settled = (term for term in attempt.perk_terms if term.code not in LATE_STATS)
        perk_terms = (*settled, *(term for term in perk_terms if term.code in LATE_STATS))
    attempt = attempt.but(perk_terms=perk_terms)
    _require_within_limits(game, attempt)
    return attempt


def parried(attempt: Attempt) -> bool:
    return any(term.code == "parry" for term in attempt.test.difficulty.terms)


def _way_to_use(
    attacker: Fighter, target: Fighter, weapon: Weapon, command: Attack
) -> tuple[Skill, Attribute | None]:
    if command.throw and not weapon.qualities.thrown and weapon.skill is not Skill.THROWING:
        raise Refusal(Code.AGAINST_THE_RULES, f"{attacker.name}'s {weapon.name} is not Thrown.", "throw")
    at_range = command.throw or target.sheet.zone != attacker.sheet.zone or weapon.skill not in MELEE_SKILLS
    # A grenade is Thrown too, but keeps its own skill.
    if weapon.qualities.thrown and at_range and weapon.skill is not Skill.EXPLOSIVES:
        return Skill.THROWING, None
    if weapon.skill is Skill.ATHLETICS:
        return weapon.skill, weapon.attribute or Attribute.AGI
    return weapon.skill, weapon.attribute or (Attribute.BODY if attacker.sheet.creature else None)


def _require_allowed(
    attacker: Fighter, target: Fighter, weapon: Weapon, melee: bool, command: Attack
) -> None:
    if target.name == attacker.name:
        raise Refusal(Code.INVALID_TARGET, "Nobody can attack themselves. Choose another target.", "target")
    health.require_present(target)
    if not attacker.can_use(weapon):
        why = "is stowed or dropped. `draw` it" if weapon.stowed else "needs an uninjured arm. Treat one"
        raise Refusal(Code.AGAINST_THE_RULES, f"{attacker.name}'s {weapon.name} {why} first.", "weapon")
    if melee and target.sheet.zone != attacker.sheet.zone:
        where = f"{target.name} is in {zone_name(target.sheet.zone)}"
        raise OutOfRange.of(where, "a melee attack needs the same zone.")
    if command.location:
        injuries.require_location(target, command.location)


def _difficulty(
    game: Fight, perks: Situation, words: tuple[str, ...], weapon: Weapon, melee: bool, command: Attack
) -> list[Term]:
    attacker, target = game[perks.holder.name], game.find(command.target)
    qualities, kinds = weapon.qualities, kinds_of(melee, command.sneak)
    band = attacks.band_between(attacker, target)
    one_handed = command.one_handed or (attacker.holds(weapon) and len(attacker.good_arms) < 2)
    if qualities.blast:
        terms = [Term(code="blast", value=numbers.BLAST_DIFFICULTY)]
    else:
        terms = target.defense(*kinds) + bonuses(command.modifiers, "defense", *kinds)
        terms += attacks.of_victim(game, words, attacker, target).terms("defense", working(*terms).total)
    prone = numbers.PRONE_FURTHER if band else numbers.PRONE_NEARBY
    circumstances = {
        "parry": numbers.PARRY * _parries(game, target, melee and not qualities.blast, command),
        "calledShot": numbers.CALLED_SHOT if command.location else 0,
        "range": 0 if melee else numbers.A_RANGE_BAND * abs(band - attacks.BANDS.index(weapon.range)),
        "sneak": numbers.SNEAKING * command.sneak,
        "prone": prone if target.sheet.prone and not qualities.blast else 0,
        "oneHanded": numbers.ONE_HANDED * (qualities.two_handed and one_handed),
    }
    terms += [Term(code=code, value=value) for code, value in circumstances.items() if value]
    if command.location:
        terms += perks.terms("calledShot", numbers.CALLED_SHOT)
    return terms + skill_tests.hindrances(
        game, attacker, by_sight=True, at_close=melee or qualities.close_quarters
    )


def _parries(game: Fight, target: Fighter, melee: bool, command: Attack) -> bool:
    if not command.parry and not target.parries:
        return False
    able = (
        melee and target.active and any(w.qualities.parry and target.can_use(w) for w in target.sheet.weapons)
    )
    if command.parry and not able:
        message = (
            f"{target.name} can parry only a melee attack, while active and with a Parry weapon at hand."
        )
        raise Refusal(Code.AGAINST_THE_RULES, message, "parry")
    return command.parry or (
        able and not command.sneak and game.ap.of(pool_of(target)) >= numbers.AP_TO_PARRY
    )


def _burst_targets(
    game: Fight, attacker: Fighter, target: Fighter, weapon: Weapon, command: Attack
) -> tuple[str, ...]:
    if command.burst_targets and not weapon.effects.burst:
        raise Refusal(
            Code.AGAINST_THE_RULES, f"{attacker.name}'s {weapon.name} has no Burst.", "burstTargets"
        )
    others = [game.find(typed, "burstTargets") for typed in command.burst_targets]
    for other in others:
        health.require_present(other, "burstTargets")
        if other.name == target.name or allied(other, attacker) or other.sheet.zone != target.sheet.zone:
            message = (
                f"A Burst goes on only to other enemies in the target's zone, and {other.name} is not one."
            )
            raise Refusal(Code.INVALID_TARGET, message, "burstTargets")
    return tuple(dict.fromkeys(other.name for other in others))


def _require_within_limits(game: Fight, attempt: Attempt) -> None:
    """The worst case is refused up front, since nothing can be once the dice show it."""
    dice, victims = workload.most_dice(attempt), workload.most_hits(game, attempt)
    triggered = (
        triggers.most_dice(attacks.of_attacker(game, attempt), "hit", "critical") if attempt.words else 0
    )
    draws = sum(count * (1 + v.sheet.cover + len(v.sheet.injuries) + triggered) for v, count in victims)
    if (
        dice > numbers.MOST_COMBAT_DICE
        or sum(count for _, count in victims) > limits.DICE
        or draws > limits.DRAWS
    ):
        message = (
            f"An attack is limited to {numbers.MOST_COMBAT_DICE} combat dice, {limits.DICE:,} hits and "
            f"{limits.DRAWS:,} dice in all, and {attempt.actor}'s could pass that. Lower its damage."
        )
        raise Refusal(Code.LIMIT_EXCEEDED, message, "weapon")
