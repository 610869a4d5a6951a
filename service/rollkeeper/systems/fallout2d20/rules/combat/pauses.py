"""Answering a paused attack, and finishing or dropping one that gets no answer."""

from itertools import zip_longest
from typing import Annotated, Literal

from pydantic import Field

from rollkeeper.base.model import Positive, Text
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.dice import combat
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import Event, Glimpsed, OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.perk import PerkNames
from rollkeeper.rules.perks.using import at_hand, choose, usable
from rollkeeper.systems.fallout2d20.rules import numbers, workload
from rollkeeper.systems.fallout2d20.rules.character.weapons import Rating
from rollkeeper.systems.fallout2d20.rules.checks import paused_tests, points, skill_tests
from rollkeeper.systems.fallout2d20.rules.checks.points import LuckUse
from rollkeeper.systems.fallout2d20.rules.checks.rolls import RerollSource, require_fresh, unspent
from rollkeeper.systems.fallout2d20.rules.combat import attack, hits, targeting
from rollkeeper.systems.fallout2d20.rules.combat.damage import DamageRolled, Harm
from rollkeeper.systems.fallout2d20.rules.combat.targeting import ExtraDamage
from rollkeeper.systems.fallout2d20.rules.fight import Attempt, Fight
from rollkeeper.systems.fallout2d20.rules.perks import attacks, paying
from rollkeeper.systems.fallout2d20.rules.perks.paying import Payer


class RerollDice(ActorCommand):
    """In a paused attack or test, re-roll one d20 or up to three combat dice, free or for a Luck point."""

    key = "reroll"

    which: Annotated[tuple[Positive, ...], Field(min_length=1, max_length=numbers.MOST_COMBAT_DICE)]
    """The dice, by their places in the roll, counted from 1."""
    use: PerkNames = ()
    """The perks to use for it, which may allow more dice."""


class RerollLocation(ActorCommand):
    """In an attack that is paused after its damage, re-roll the hit location, if a perk allows that."""

    key = "rerollLocation"
    needs = "perks"

    use: PerkNames = ()
    """The perks to use for it."""


class Resume(ActorCommand):
    """Let the dice of a paused attack or test stand, and go on."""

    key = "resume"

    extra_ammo: Rating | None = None
    """After the test: the shots to add, if not those declared."""
    extra_damage: ExtraDamage | None = None
    """After the test: the AP to spend on combat dice, if not those declared."""
    use: PerkNames = ()
    """More perks to use, for what is still to come."""


class LocationRerolled(Event):
    """A perk re-rolled a paused attack's hit location."""

    needs = "perks"

    type: Literal["locationRerolled"] = "locationRerolled"
    actor: str
    """The attacker."""
    perk: Text
    """The perk."""
    location_die: int | None = None
    """The d20 now."""

    def without_perks(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.actor)


class PauseEnded(OpenEvent):
    """A paused attack went on, or was dropped."""

    type: Literal["pauseEnded"] = "pauseEnded"
    actor: str
    """The attacker."""
    abandoned: bool = False
    """Whether it was dropped, because the attacker, the target or the fight is gone."""

    def apply(self, game: Fight) -> Fight:
        return game.but(paused=None)


def reroll(play: Play[Fight], command: RerollDice) -> None:
    if (actor := play.game.find(command.actor, "actor")).open_test:
        paused_tests.reroll(play, actor.name, command.which, command.use)
        return
    attempt, named = _choosing(play, command)
    attack.pause(
        play, (_reroll_damage if attempt.damage else _reroll_d20)(play, attempt, command.which, named)
    )


def _reroll_d20(
    play: Play[Fight], attempt: Attempt, which: tuple[int, ...], named: tuple[str, ...]
) -> Attempt:
    if len(which) > 1:
        raise Refusal(Code.AGAINST_THE_RULES, "A re-roll is of one d20. Send one for each.", "which")
    test = attempt.test
    require_fresh(which, test.leader.faces, test.rerolls)
    perks = _paid_rerolls(
        play, attempt, test.perk_rerolls if named or not attempt.free_rerolls else [], named, 1
    )
    if perks:
        attempt = attempt.but(
            test=test.rerolled(which[0], play.roll(20, attempt.actor), RerollSource.PERK, perks[0])
        )
    else:
        source, *rest = attempt.free_rerolls or (RerollSource.LUCK,)
        attempt = attempt.but(test=skill_tests.reroll(play, test, which[0], source), free_rerolls=tuple(rest))
    attack.show_test(play, attempt)
    return attempt


def _reroll_damage(
    play: Play[Fight], attempt: Attempt, which: tuple[int, ...], named: tuple[str, ...]
) -> Attempt:
    rolled = attempt.damage
    assert rolled is not None
    require_fresh(which, rolled.faces, rolled.rerolls)
    perks = _paid_rerolls(play, attempt, attempt.damage_rerolls, named, len(which))
    if not perks:
        if len(which) > numbers.COMBAT_DICE_A_REROLL:
            message = f"A Luck point re-rolls at most {numbers.COMBAT_DICE_A_REROLL} combat dice."
            raise Refusal(Code.LIMIT_EXCEEDED, message, "which")
        points.spend_luck(play, attempt.actor, LuckUse.MISS_FORTUNE)
    for die, perk in zip_longest(which, perks):
        rolled = rolled.rerolled(die, play.roll(combat.SIDES, attempt.actor), perk)
    play.record(DamageRolled(actor=attempt.actor, harm=Harm.HIT, combat_roll=rolled))
    return attempt.but(damage=rolled)


def _paid_rerolls(
    play: Play[Fight], attempt: Attempt, left: list[str], named: tuple[str, ...], wanted: int
) -> list[str]:
    """The perk behind each of that many re-rolls, or none if perks do not reach so far."""
    name, payer = attempt.actor, paying.attacker(play.game, attempt)
    perks = [p for p in left if (p in named or not named) and paying.can_pay(play, payer, p)][:wanted]
    if len(perks) == wanted and all(paying.pay_for(play, payer, perk) for perk in perks):
        return perks
    if named:
        raise Refusal(
            Code.NOT_ENOUGH, f"Those perks of {name}'s allow {len(perks)} such re-rolls now.", "use"
        )
    return []


def reroll_location(play: Play[Fight], command: RerollLocation) -> None:
    attempt, named = _choosing(play, command)
    terms = attempt.perk_terms_for("locationRerolls") if attempt.location_die else []
    perks = _paid_rerolls(play, attempt, unspent(terms, (), 1), named, 1)
    if not perks or attempt.location_rerolled:
        message = f"{attempt.actor} needs a perk for that, and a location that was rolled and not re-rolled."
        raise Refusal(Code.AGAINST_THE_RULES, message)
    die = play.roll(20, attempt.actor)
    play.record(LocationRerolled(actor=attempt.actor, perk=perks[0], location_die=die))
    attack.pause(play, attempt.but(location_die=die, location_rerolled=True))


def _choosing(
    play: Play[Fight], command: RerollDice | RerollLocation | Resume
) -> tuple[Attempt, tuple[str, ...]]:
    """The paused attack with the perks that the command adds to it, and those perks' names."""
    game = play.game
    attempt = _own_pause(game, command.actor)
    if not command.use:
        return attempt, ()
    fighter = game[attempt.actor]
    named = tuple(p.name for p in choose(fighter, at_hand(game, fighter, attempt.weapon.perks), command.use))
    owed = usable(game, fighter, [name for name in named if name not in attempt.paid], attempt.weapon.perks)
    paying.require_affordable(game, Payer(fighter.name, owed), armed=True)
    new = [perk.name for perk in owed if perk.name not in attempt.use]
    attempt = attempt.but(use=(*attempt.use, *new))
    # The extra ammo that `resume` names is checked with it.
    if any(p.cost and p.cost.ammo for p in owed) and getattr(command, "extra_ammo", None) is None:
        targeting.require_ammo(game, attempt, 0 if attempt.damage else attempt.extra_ammo, "use")
    if attempt.damage is None:
        perks = attacks.of_attacker(game, attempt)
        more = (t for stat in ("d20Rerolls", "complications") for t in perks.terms(stat) if t.source in new)
        attempt = attempt.but(test=attempt.test.but(perk_terms=(*attempt.test.perk_terms, *more)))
    if attempt.damage is None or attempt.test.passed:
        attempt = targeting.with_perk_terms(game, attempt)
    attack.pay_blind(play, attempt)
    return attempt, named


def resume(play: Play[Fight], command: Resume) -> None:
    if (actor := play.game.find(command.actor, "actor")).open_test:
        if command.extra_ammo is not None or command.extra_damage is not None:
            raise Refusal(Code.INVALID_INPUT, "Ammo and AP add dice to an attack, and this is a test.")
        paused_tests.resume(play, actor.name, command.use)
        return
    attempt, _ = _choosing(play, command)
    if command.extra_ammo is not None or command.extra_damage is not None:
        if attempt.damage:
            message = "Ammo and AP add dice before the damage is rolled. Now only `reroll` can change it."
            raise Refusal(Code.AGAINST_THE_RULES, message)
        ammo = attempt.extra_ammo if command.extra_ammo is None else command.extra_ammo
        ap = attempt.extra_damage if command.extra_damage is None else command.extra_damage
        attempt = targeting.with_extras(play.game, attempt, ammo, ap, shots=0)
    play.expect(lambda: workload.of_attack(play.game, attempt))
    play.record(PauseEnded(actor=attempt.actor))
    if attempt.damage:
        hits.land(play, attempt)
    elif rolled := attack.roll_damage(play, attempt):
        attack.pause(play, rolled)
    else:
        hits.pay_ammo_for_perks(play, attempt)


def finish(play: Play[Fight], attempt: Attempt) -> None:
    """End the attack as if it had never been paused. No Luck is spent."""
    play.expect(lambda: workload.of_attack(play.game, attempt))
    play.record(PauseEnded(actor=attempt.actor))
    if attempt.damage:
        hits.land(play, attack.reroll_blanks(play, attempt))
        return
    aimed = attack.use_free_rerolls(play, attempt)
    if aimed.test is not attempt.test:
        attack.show_test(play, aimed)
    attack.see_through(play, aimed)


def drop_if_moot(play: Play[Fight]) -> None:
    if attempt := play.game.paused:
        target = play.game[attempt.target]
        in_sights = target.present and (attempt.called is None or target.has(attempt.called))
        if not (play.game.fighting and play.game[attempt.actor].active and in_sights):
            play.record(PauseEnded(actor=attempt.actor, abandoned=True))


def _own_pause(game: Fight, typed: str) -> Attempt:
    name = game.find(typed, "actor").name
    if game.paused is None or game.paused.actor != name:
        raise Refusal(Code.WRONG_PHASE, f"{name} has no paused attack or test. `pause` gives one.", "actor")
    return game.paused
