"""The odds of an attack: its test, then how many combat dice that earns, then what they do."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from math import lcm
from typing import Any

import icepool

from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.systems.fallout2d20.odds.cost import TooMuchWork, Work
from rollkeeper.systems.fallout2d20.odds.doubts import Perks
from rollkeeper.systems.fallout2d20.odds.turn_start import Declared, every_declaration
from rollkeeper.systems.fallout2d20.odds.wounds import Result, Victim, combat_dice
from rollkeeper.systems.fallout2d20.rules.checks.rolls import Hand, damage_total
from rollkeeper.systems.fallout2d20.rules.combat import hits
from rollkeeper.systems.fallout2d20.rules.combat.attack import (
    dice_on_a_hit,
    dice_on_a_miss,
    pay_for_perks,
    without_perk_terms,
)
from rollkeeper.systems.fallout2d20.rules.combat.targeting import Attack
from rollkeeper.systems.fallout2d20.rules.fight import Attempt, Fight, pool_of
from rollkeeper.views.odds.prospect import Inexact, Omission, Prospect
from rollkeeper.views.words.sentence import listed

_MISS = -1
# In steps of work.
_A_TEST = 5_000

_OMISSIONS = {
    "blast": "The Blast also hits everyone else in the target's zone.",
    "burst": "The Burst may go on to other enemies.",
    "persistent": "Persistent damage may follow on the target's later turns.",
    "pause": "What is chosen during a pause is not counted. These are the odds without one.",
}


def prospect(sight: Sight, command: Attack) -> Prospect:
    game, work, hit = sight.encounter.game, Work(), None
    assert isinstance(game, Fight)
    sight.require_sheets(_others_who_count(game, command))
    try:
        cases = every_declaration(sight.known, command, work)
        tests = [_surplus(case.attempt, command, work) for case in cases]
        hit = _mixed(cases, tests).probability(">", _MISS)
        dice, splashes = zip(
            *map(lambda case, test: _results(case, test, work, hit), cases, tests), strict=True
        )
    except TooMuchWork as reason:
        raise Inexact.because(str(reason), hit) from None
    results: icepool.Die[Result] = _mixed(cases, list(dice))
    critical = results.marginals[1].probability(True)
    if splash := next(filter(None, splashes), None):
        raise Inexact.because(f"There are no exact odds of the damage, because {splash}.", hit, critical)
    play, attempt, _ = cases[0]
    return Prospect(
        actor=attempt.actor,
        target=attempt.target,
        weapon=attempt.weapon.name,
        hit=hit,
        critical=critical,
        drop=results.marginals[2].probability(True) * game[attempt.target].active,
        damage=results.marginals[0],
        left_out=tuple(_left_out(play.game, attempt, command)),
    )


def _others_who_count(game: Fight, command: Attack) -> Iterator[str]:
    """Those whose sheets could change the figures, whatever those sheets hold."""
    actor, target = game.find(command.actor, "actor"), game.find(command.target, "target")
    # As a fight starts, any NPC's perk may add to the GM's AP.
    gm_pays = not game.fighting and ((actor.npc and command.extra_damage) or (target.npc and target.parries))
    for other in game.combatants:
        if gm_pays or (other.active and other.turn.pledge and other.turn.pledge.leader == actor.name):
            yield other.name


def _mixed(cases: list[Declared], dice: list[icepool.Die[Any]]) -> icepool.Die[Any]:
    common = lcm(*(case.chance.denominator for case in cases))
    return icepool.Die(dice, times=[int(case.chance * common) for case in cases])


def _results(
    case: Declared, surplus: icepool.Die[int], work: Work, hit: Fraction
) -> tuple[icepool.Die[Result], str | None]:
    play, attempt, _ = case
    missed = Victim(play, without_perk_terms(attempt), work)
    attempt = pay_for_perks(play, attempt)
    perks = Perks(play, attempt)
    if doubt := next(perks.doubts(), None):
        raise Inexact.because(f"There are no exact odds of the damage, because {doubt}.", hit)
    ap, rerolls = play.game.ap.of(pool_of(play.game[attempt.actor])), len(attempt.damage_rerolls)
    victim = Victim(play, attempt, work, perks)
    most = dice_on_a_hit(attempt, attempt.extra_ammo, attempt.extra_damage)
    victim.require_room(max(most.total, dice_on_a_miss(attempt).total), 1 + attempt.extra_damage, rerolls)

    def rolled(surplus: int) -> icepool.Die[tuple[bool, int, int]]:
        if surplus == _MISS:
            return combat_dice(dice_on_a_miss(attempt).total).map(lambda value, _: (False, value, 0))
        dice = dice_on_a_hit(attempt, attempt.extra_ammo, min(attempt.extra_damage, surplus + ap))
        work.add(20 * dice.total**2)
        return combat_dice(dice.total, rerolls).map(
            lambda value, e: (True, damage_total(value, e, attempt.vicious), e * victim.feels_effects)
        )

    rolls: icepool.Die[tuple[bool, int, int]] = surplus.clip(None, attempt.extra_damage).map(rolled)
    return rolls.map(lambda hits, total, e: (victim if hits else missed).results(total, e)), perks.splash()


def _surplus(attempt: Attempt, command: Attack, work: Work) -> icepool.Die[int]:
    """The test's spare successes, or `_MISS`."""
    work.add(_A_TEST)
    test, d20 = attempt.test, _worth(attempt.test.leader)

    def spare(own: int, helped: int) -> int:
        return max(_MISS, (own + helped if own else 0) - test.difficulty.total)

    @cache
    def rerolling(own: int, failed: int, helped: int, free: int, luck: int) -> icepool.Die[int]:
        """Free re-rolls are always taken, and Luck only while failing. Each is of a fresh failed die."""
        if not failed or not (free or (luck and spare(own, helped) == _MISS)):
            return icepool.Die([spare(own, helped)])
        left = (free - 1, luck) if free else (0, luck - 1)
        return d20.map(lambda worth: rerolling(own + worth, failed - 1, helped, *left))

    hand = test.d20s(command.buy_dice) @ d20.map(lambda worth: icepool.Vector((worth, int(not worth))))
    help_given: icepool.Die[int] = icepool.Die([0])
    for helper in test.helpers:
        # No more than this can be of any use.
        help_given = (help_given + _worth(helper)).clip(None, test.difficulty.total + attempt.extra_damage)
    free, luck = len(attempt.free_rerolls) + len(test.perk_rerolls), command.miss_fortune
    return help_given.map(
        lambda helped: hand.map(lambda own, failed: rerolling(own, failed, helped, free, luck))
    )


def _worth(hand: Hand) -> icepool.Die[int]:
    return icepool.Die([hand.worth(face) for face in range(1, 21)])


def _left_out(game: Fight, attempt: Attempt, command: Attack) -> Iterator[Omission]:
    applies = {
        "blast": len(hits.victims(game, attempt)) > 1,
        "burst": hits.next_in_burst(game, attempt),
        "persistent": attempt.effect("persistent"),
        "pause": command.pause,
    }
    yield from (Omission(code=code, text=_OMISSIONS[code]) for code, holds in applies.items() if holds)
    if hits.next_in_line(game, attempt) and (terms := attempt.perk_terms_for("arc", "extraTargets")):
        perks = listed(dict.fromkeys(term.source or "" for term in terms))
        yield Omission(code="perks", text=f"The attack may go on to other enemies by {perks}.")
