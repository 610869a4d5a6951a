"""Where an attack's damage goes, and what its Effects do there."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from rollkeeper.base.model import Text
from rollkeeper.base.names import lookup
from rollkeeper.rules.engine.event import Event, GlimpsedByName, OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.situation import Situation
from rollkeeper.rules.perks.using import PerksCounted, used_in
from rollkeeper.rules.state.game import Status, allied
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location, location_at
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter, StunCause
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType
from rollkeeper.systems.fallout2d20.rules.combat import damage, injuries
from rollkeeper.systems.fallout2d20.rules.combat.damage import Blow, Harm, Struck
from rollkeeper.systems.fallout2d20.rules.combat.persistent import PersistentBegan
from rollkeeper.systems.fallout2d20.rules.fight import Attempt, Fight
from rollkeeper.systems.fallout2d20.rules.perks import attacks, paying, triggers
from rollkeeper.systems.fallout2d20.rules.perks.paying import Payer


class AmmoChanged(Event):
    """Ammo was spent, or set by the GM."""

    type: Literal["ammoCounted"] = "ammoCounted"
    name: str
    """Whose."""
    weapon: Text
    """The weapon."""
    ammo_spent: int | None = None
    """How much was fired."""
    left: int
    """How much it has now."""

    def apply(self, game: Fight) -> Fight:
        return game.with_shots(self.name, self.weapon, self.left)


class CoverBroken(OpenEvent):
    """Breaking wore a combatant's cover away."""

    type: Literal["coverBroken"] = "coverBroken"
    name: str
    """Whose."""
    cover: int
    """The dice that it has now."""

    def apply(self, game: Fight) -> Fight:
        return game.changing_sheet(self.name, cover=self.cover)


class ArmorBroken(GlimpsedByName):
    """Breaking destroyed DR at one location."""

    type: Literal["armorBroken"] = "armorBroken"
    name: str
    """Whose."""
    broken_at: Location
    """Where."""
    broken_type: DamageType
    """Which DR."""
    amount: int
    """How much."""

    def apply(self, game: Fight) -> Fight:
        return game.with_combatant(game[self.name].broken(self.broken_type, self.broken_at, self.amount))


def victims(game: Fight, attempt: Attempt) -> list[Fighter]:
    """The target, and for a Blast everyone else in their zone, friend or foe."""
    target = game[attempt.target]
    return [target, *game.beside(target)] if attempt.weapon.qualities.blast else [target]


def next_in_line(game: Fight, attempt: Attempt) -> list[Fighter]:
    """The other enemies whom an attack may go on to."""
    if attempt.weapon.qualities.blast:
        return []
    if attempt.burst_targets:
        return [game[name] for name in attempt.burst_targets if game[name].present]
    attacker = game[attempt.actor]
    return [
        other for other in game.beside(game[attempt.target]) if other.active and not allied(other, attacker)
    ]


def next_in_burst(game: Fight, attempt: Attempt) -> list[Fighter]:
    return next_in_line(game, attempt) if attempt.effect("burst") else []


def pay_ammo_for_perks(play: Play[Fight], attempt: Attempt) -> Attempt:
    """Settle the perks that this command has used, before the attack pauses or ends."""
    if not attempt.use or not (used := [p for p in used_in(play, attempt.actor) if p not in attempt.paid]):
        return attempt
    fire(play, attempt, paying.attacker(play.game, attempt).cost_of(used).ammo)
    return attempt.but(paid=(*attempt.paid, *used))


def fire(play: Play[Fight], attempt: Attempt, shots: int) -> int:
    """Spend the ammo for as many of these shots as there is, and say how many that was."""
    weapon, each = lookup(play.game[attempt.actor].sheet.weapons, attempt.weapon.name), attempt.ammo_a_shot
    if weapon is None or weapon.ammo is None or not each:
        return shots
    if shots := min(shots, weapon.ammo // each):
        spent = shots * each
        play.record(
            AmmoChanged(name=attempt.actor, weapon=weapon.name, ammo_spent=spent, left=weapon.ammo - spent)
        )
    return shots


def land(play: Play[Fight], attempt: Attempt) -> None:
    """Apply the damage roll: to each victim with its Spread, and then to those whom it goes on to."""
    assert attempt.damage is not None
    payer = paying.attacker(play.game, attempt)
    landing = _Landing(
        play, attempt, payer, attempt.damage.total, attempt.damage.effects * attempt.test.passed
    )
    effects = landing.effects
    goes_on = attempt.effect("burst") or attempt.perk_terms_for("arc", "extraTargets")
    line = next_in_line(play.game, attempt) if goes_on else []
    for victim in victims(play.game, attempt):
        landing.hit(victim, Harm.BLAST if attempt.weapon.qualities.blast else Harm.HIT)
    # Perks that have counted get their ammo before a Burst can use it up.
    attempt = pay_ammo_for_perks(play, attempt)
    burst = line[:effects] if attempt.effect("burst") else []
    burst = burst[: fire(play, attempt, len(burst))]
    for victim in burst:
        landing.hit(victim, Harm.BURST)
    others = iter(line[len(burst) :])
    for victim in islice(others, effects * bool(attempt.effect("arc"))):
        landing.hit(victim, Harm.ARC)
    for term in attempt.perk_terms_for("extraTargets"):
        for victim in islice(others, max(0, term.value)):
            if _has_a_shot(play.game, attempt) and paying.pay_for(play, payer, term.source, again=True):
                fire(play, attempt, 1)
                play.record(
                    PerksCounted(name=attempt.actor, counted=(term.but(value=1),), against=attempt.target)
                )
                landing.hit(victim, Harm.HIT)
    pay_ammo_for_perks(play, attempt)


def _has_a_shot(game: Fight, attempt: Attempt) -> bool:
    weapon = lookup(game[attempt.actor].sheet.weapons, attempt.weapon.name)
    return weapon is None or weapon.ammo is None or weapon.ammo >= attempt.ammo_a_shot


@dataclass(slots=True)
class _Landing:
    play: Play[Fight]
    attempt: Attempt
    payer: Payer
    total: int
    effects: int
    killed: bool = False

    def hit(self, victim: Fighter, harm: Harm) -> None:
        """All that the attack does to one victim."""
        play, attempt = self.play, self.attempt
        guard = attacks.of_victim(play.game, attempt.words, play.game[attempt.actor], play.game[victim.name])
        spreads = (
            self.effects * bool(attempt.effect("spread"))
            if harm is not Harm.BURST and harm is not Harm.ARC
            else 0
        )
        for each in (harm, *[Harm.SPREAD] * spreads):
            alive = play.game[victim.name].present
            struck = self._strike(victim, each, guard)
            if each is not Harm.SPREAD:
                _apply_effects(play, attempt, struck, self.effects, guard)
            if attempt.words and alive and attempt.test.passed:
                self._set_off(struck)

    def _strike(self, victim: Fighter, harm: Harm, guard: Situation) -> Struck:
        play, attempt = self.play, self.attempt
        first = victim.name == attempt.target and harm is not Harm.SPREAD
        die = attempt.location_die if first else play.roll(20, attempt.actor)
        location = attempt.called if die is None else location_at(victim.sheet.anatomy, die)
        blow = blow_of(attempt, guard, harm, self.total, self.effects, location, die)
        if not blow.critical_at:
            return damage.strike(play, blow)
        # A perk that lowers what a critical needs is paid for only if that makes the difference.
        # Whether it does could tell of a hidden sheet.
        blind = play.ruleset.has("veiled_perks") and play.register.hides(victim.id)
        able = tuple(t for t in blow.critical_at if paying.can_pay(play, self.payer, t.source))
        struck = damage.strike(play, replace(blow, critical_at=able))
        if struck.dealt and (blind or struck.critical != (struck.dealt >= damage.critical_at(victim, guard))):
            paying.count(play, self.payer, able)
        return struck

    def _set_off(self, struck: Struck) -> None:
        victim = self.play.game[struck.target]
        kills = victim.status is Status.DEAD and not self.killed
        self.killed |= kills
        moments = {"hit": struck.harm is not Harm.SPREAD, "critical": struck.critical, "kill": kills}
        perks = attacks.of_attacker(self.play.game, self.attempt, victim).given(effects=self.effects)
        triggers.set_off(
            self.play, perks, *(moment for moment, due in moments.items() if due), payer=self.payer
        )


def blow_of(
    attempt: Attempt,
    guard: Situation,
    harm: Harm,
    total: int,
    effects: int,
    at: Location | None,
    die: int | None = None,
) -> Blow:
    """One of the hits of a damage roll."""
    name, halves = guard.holder.name, {Harm.SPREAD: total // 2, Harm.ARC: (total + 1) // 2}
    first = name == attempt.target and harm is not Harm.SPREAD
    return Blow(
        target=name,
        guard=guard,
        critical_at=tuple(attempt.perk_terms_for("criticalAt")) if first else (),
        harm=harm,
        amount=halves.get(harm, total),
        types=attempt.weapon.types,
        location=at,
        location_die=die,
        attacker=attempt.actor,
        piercing=attempt.effect("piercing") * effects,
        meets_cover=not attempt.melee,
        debilitating=attempt.weapon.qualities.debilitating,
        modifiers=attempt.modifiers,
        kinds=attempt.kinds,
    )


def radioactivity(attempt: Attempt, guard: Situation, effects: int, at: Location, same_wound: bool) -> Blow:
    return Blow(
        target=guard.holder.name,
        guard=guard,
        harm=Harm.RADIOACTIVE,
        amount=effects * attempt.effect("radioactive"),
        types=(DamageType.RADIATION,),
        location=at,
        attacker=attempt.actor,
        same_wound=same_wound,
        modifiers=attempt.modifiers,
        kinds=attempt.kinds,
    )


def breakage(
    victim: Fighter, covered: bool, kind: DamageType | None, at: Location, effects: int
) -> Event | None:
    """What Breaking destroys: cover if any counted, and otherwise the DR that the hit met."""
    if covered:
        return CoverBroken(name=victim.name, cover=max(0, victim.sheet.cover - effects))
    if kind and (lost := min(effects, victim.dr(kind, at))):
        return ArmorBroken(name=victim.name, broken_at=at, broken_type=kind, amount=lost)
    return None


def _apply_effects(
    play: Play[Fight], attempt: Attempt, struck: Struck, effects: int, guard: Situation
) -> None:
    """Those that count once for each victim, after the first hit on them."""
    name, location, weapon = struck.target, struck.hit_location, attempt.weapon
    assert location is not None
    if not effects or not play.game[name].present:
        return
    covered = bool(struck.cover_dice)
    if attempt.effect("breaking") and (
        broken := breakage(play.game[name], covered, struck.harm_type, location, effects)
    ):
        play.record(broken)
    if attempt.effect("stun"):
        injuries.stun(play, name, StunCause.WEAPON)
    if attempt.effect("persistent"):
        play.record(
            PersistentBegan(
                actor=attempt.actor,
                target=name,
                persistent_dice=weapon.damage,
                persistent_types=weapon.types,
                persistent_at=location,
                persistent_turns=effects,
            )
        )
    if attempt.effect("radioactive"):
        damage.strike(play, radioactivity(attempt, guard, effects, location, same_wound=bool(struck.dealt)))
