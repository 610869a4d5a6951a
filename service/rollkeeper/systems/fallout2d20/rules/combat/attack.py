"""An attack in three steps: the test, the damage roll, and the hits. A pause falls between them."""

from typing import Literal

from rollkeeper.base.model import Text
from rollkeeper.base.names import lookup
from rollkeeper.rules.dice import combat
from rollkeeper.rules.engine.event import Event, Glimpsed, OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.modifiers import Term, Working, at_least_zero, working
from rollkeeper.systems.fallout2d20.rules import numbers, workload
from rollkeeper.systems.fallout2d20.rules.character.skills import MELEE_SKILLS
from rollkeeper.systems.fallout2d20.rules.checks import points, skill_tests
from rollkeeper.systems.fallout2d20.rules.checks.points import ApUse
from rollkeeper.systems.fallout2d20.rules.checks.rolls import RerollSource
from rollkeeper.systems.fallout2d20.rules.checks.skill_tests import TestEvent
from rollkeeper.systems.fallout2d20.rules.combat import damage, hits, targeting
from rollkeeper.systems.fallout2d20.rules.combat.damage import Harm
from rollkeeper.systems.fallout2d20.rules.combat.targeting import Attack
from rollkeeper.systems.fallout2d20.rules.fight import Attempt, Fight
from rollkeeper.systems.fallout2d20.rules.perks import attacks, paying
from rollkeeper.systems.fallout2d20.rules.perks.vocabulary import HIT_STATS, LATE_STATS
from rollkeeper.systems.fallout2d20.rules.turn import actions, movement
from rollkeeper.systems.fallout2d20.rules.turn.actions import ActionKind


class Attacked(TestEvent):
    """An attack's test was rolled, or one of its d20s rolled again."""

    type: Literal["attackTested"] = "attackTested"
    target: str
    """Who was attacked."""
    weapon: Text
    """With what."""
    sneak: bool
    """Whether it was a sneak attack."""
    hit: bool
    """Whether it hits, as the dice stand."""

    def apply(self, game: Fight) -> Fight:
        game = super().apply(game).changing_turn(self.actor, attacked=True)
        actor = game[self.actor]
        if actor.sheet.in_hand != self.weapon and any(
            weapon.name == self.weapon and actor.holds(weapon) for weapon in actor.sheet.weapons
        ):
            return game.changing_sheet(self.actor, in_hand=self.weapon)
        return game

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.actor, against=self.target, landed=self.hit)


class ReconChanged(Event):
    """A Recon weapon marked a target, or an ally's attack used the mark up."""

    type: Literal["reconChanged"] = "reconChanged"
    actor: str
    """Whose weapon made the mark."""
    target: str
    """Who bears it."""
    marked: bool
    """Whether the next ally to attack them re-rolls a d20."""

    def apply(self, game: Fight) -> Fight:
        return game.changing_conditions(self.target, marked_by=self.actor if self.marked else None)


class AttackPaused(OpenEvent):
    """An attack waits for its attacker to re-roll dice or to resume it."""

    type: Literal["attackPaused"] = "attackPaused"
    actor: str
    """The attacker."""
    after_damage: bool
    """Whether the damage has been rolled, or only the test."""


def declare(play: Play[Fight], command: Attack) -> Attempt:
    """All that comes before the first die: the action, every refusal and every payment."""
    if command.sneak:
        play.require_gm("allow a sneak attack, by sending it", "sneak")
    if command.parry:
        play.require_control(play.game.find(command.target, "target").name, "parry")
    weapon = lookup(play.game.find(command.actor, "actor").sheet.arms, command.weapon)
    reach = "melee" if weapon and weapon.skill in MELEE_SKILLS and not command.throw else "ranged"
    penalty = actions.take_major(play, command.actor, ActionKind.ATTACK, reach).penalty
    attempt = targeting.size_up(play.game, command, penalty, command.pause and play.ruleset.has("perks"))
    play.expect(lambda: workload.of_attack(play.game, attempt))
    if targeting.parried(attempt):
        points.spend_ap(play, attempt.target, numbers.AP_TO_PARRY, ApUse.DEFENSE, "A parry", "parry")
    payer = paying.attacker(play.game, attempt)
    attempt = attempt.but(test=skill_tests.pay(play, attempt.test, command, payer, armed=True))
    pay_blind(play, attempt)
    return attempt


def pay_blind(play: Play[Fight], attempt: Attempt) -> None:
    if attempt.use:
        others = (*hits.victims(play.game, attempt), *hits.next_in_burst(play.game, attempt))
        paying.pay_blind(play, paying.attacker(play.game, attempt), *others)


def attack(play: Play[Fight], command: Attack) -> None:
    attempt = declare(play, command)
    attempt = attempt.but(test=skill_tests.roll(play, attempt.test, command.buy_dice))
    if not command.pause:
        attempt = use_free_rerolls(play, attempt)
    attempt = attempt.but(test=skill_tests.push_luck(play, attempt.test, command.miss_fortune))
    show_test(play, attempt)
    _follow_through(play, attempt)
    if command.pause:
        pause(play, attempt)
    else:
        see_through(play, attempt)


def see_through(play: Play[Fight], attempt: Attempt) -> None:
    """From a test that stands to the end, with no pause."""
    if rolled := roll_damage(play, attempt):
        hits.land(play, reroll_blanks(play, rolled))
    else:
        hits.pay_ammo_for_perks(play, attempt)


def reroll_blanks(play: Play[Fight], attempt: Attempt) -> Attempt:
    rolled = attempt.damage
    assert rolled is not None
    spent = {reroll.die for reroll in rolled.rerolls}
    blanks = [n for n, face in enumerate(rolled.faces, 1) if not combat.value_of(face) and n not in spent]
    for perk in attempt.damage_rerolls:
        if blanks and paying.pay_for(play, paying.attacker(play.game, attempt), perk):
            rolled = rolled.rerolled(blanks.pop(0), play.roll(combat.SIDES, attempt.actor), perk)
    if rolled is attempt.damage:
        return attempt
    play.record(damage.DamageRolled(actor=attempt.actor, harm=Harm.HIT, combat_roll=rolled))
    return attempt.but(damage=rolled)


def use_free_rerolls(play: Play[Fight], attempt: Attempt) -> Attempt:
    test = attempt.test
    for source in attempt.free_rerolls:
        if die := test.worst_failure:
            test = skill_tests.reroll(play, test, die, source)
    return attempt.but(test=skill_tests.use_perk_rerolls(play, test, paying.attacker(play.game, attempt)))


def show_test(play: Play[Fight], attempt: Attempt) -> None:
    play.record(
        Attacked(
            actor=attempt.actor,
            target=attempt.target,
            weapon=attempt.weapon.name,
            sneak=attempt.sneak,
            skill_test=attempt.test,
            hit=attempt.test.passed,
        )
    )


def pause(play: Play[Fight], attempt: Attempt) -> None:
    attempt = hits.pay_ammo_for_perks(play, attempt)
    paused = AttackPaused(actor=attempt.actor, after_damage=attempt.damage is not None)
    play.announce(paused, play.game.but(paused=attempt))


def roll_damage(play: Play[Fight], attempt: Attempt) -> Attempt | None:
    """Let the test stand, and roll what damage there is."""
    name, weapon, hit = attempt.actor, attempt.weapon, attempt.test.passed
    reliable = weapon.qualities.reliable and weapon.name not in play.game[name].conditions.relied_on
    perks = attacks.of_attacker(play.game, attempt) if attempt.words else None
    payer = paying.attacker(play.game, attempt)
    surplus = skill_tests.conclude(play, attempt.test, perks, payer, weapon.name if reliable else None)
    attempt = pay_for_perks(play, attempt) if hit else without_perk_terms(attempt)
    if hit:
        shots = hits.fire(play, attempt, attempt.extra_ammo)
        dice = dice_on_a_hit(attempt, shots, surplus.buy(attempt.extra_damage, ApUse.DAMAGE))
        surplus.save()
    elif not (dice := dice_on_a_miss(attempt)).total:
        return None
    location_die = None if attempt.called else play.roll(20, name)
    rolled = damage.roll_dice(play, name, Harm.HIT, dice, vicious=hit and attempt.vicious)
    return attempt.but(location_die=location_die, damage=rolled)


def pay_for_perks(play: Play[Fight], attempt: Attempt) -> Attempt:
    """Pay for what perks add to a hit's dice and effects. One that can no longer be paid for is dropped."""
    if not attempt.perk_terms:
        return attempt
    payer = paying.attacker(play.game, attempt)
    kept = [t for t in attempt.perk_terms if t.code in LATE_STATS or paying.pay_for(play, payer, t.source)]
    paying.count(play, payer, (term for term in kept if term.code in HIT_STATS))
    return attempt.but(perk_terms=tuple(kept))


def without_perk_terms(attempt: Attempt) -> Attempt:
    """Perks add nothing to a Blast that misses."""
    return attempt.but(perk_terms=()) if attempt.perk_terms else attempt


def dice_on_a_hit(attempt: Attempt, extra_shots: int, ap: int) -> Working:
    extras = {"extraAmmo": extra_shots * attempt.dice_a_shot, "ap": ap}
    return at_least_zero(
        *attempt.dice,
        *attempt.perk_terms_for("meleeBonus", "damageDice"),
        *(Term(code=c, value=v) for c, v in extras.items() if v),
    )


def dice_on_a_miss(attempt: Attempt) -> Working:
    """A Blast still rolls half. Anything else rolls none."""
    whole = working(*attempt.dice).total
    half = max(0, whole // 2) if attempt.weapon.qualities.blast else 0
    return working(*attempt.dice, Term(code="missed", value=half - whole))


def _follow_through(play: Play[Fight], attempt: Attempt) -> None:
    """What an attack does, hit or miss."""
    hits.fire(play, attempt, 1)
    if attempt.melee:
        movement.close_with(play, attempt.actor, attempt.target)
    spotter = play.game[attempt.target].conditions.marked_by
    if spotter and RerollSource.RECON in attempt.free_rerolls:
        play.record(ReconChanged(actor=spotter, target=attempt.target, marked=False))
    if attempt.aimed and attempt.weapon.qualities.recon:
        play.record(ReconChanged(actor=attempt.actor, target=attempt.target, marked=True))
