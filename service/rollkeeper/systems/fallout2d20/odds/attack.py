"""The odds of an attack: its test, then how many combat dice that earns, then what they do."""

from collections.abc import Iterator
from functools import cache

import icepool

from rollkeeper.rules.dice.source import ScriptedDice
from rollkeeper.rules.engine.decide import Past
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.rules.state.game import Phase
from rollkeeper.systems.fallout2d20.odds.wounds import Result, Victim, check_cost, combat_dice
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter, Turn
from rollkeeper.systems.fallout2d20.rules.checks.rolls import Hand, damage_total
from rollkeeper.systems.fallout2d20.rules.combat import hits
from rollkeeper.systems.fallout2d20.rules.combat.attack import (
    count_boons,
    declare,
    dice_on_a_hit,
    dice_on_a_miss,
    without_boons,
)
from rollkeeper.systems.fallout2d20.rules.combat.targeting import Attack
from rollkeeper.systems.fallout2d20.rules.fight import Attempt, Fight, pool_of
from rollkeeper.systems.fallout2d20.rules.perks import attacks, paying
from rollkeeper.views.odds.prospect import Omission, Prospect
from rollkeeper.views.words.sentence import listed

_MISS = -1

_OMISSIONS = {
    "blast": "The Blast also hits everyone else in the target's zone.",
    "burst": "The Burst may go on to other enemies.",
    "persistent": "Persistent damage may follow on the target's later turns.",
    "powerArmor": "A Spread may damage more power armor. Here it stays as the first hit leaves it.",
    "pause": "What is chosen during a pause is not counted. These are the odds without one.",
}


def prospect(sight: Sight, command: Attack) -> Prospect:
    encounter, game = sight.encounter, sight.encounter.game
    assert isinstance(game, Fight)
    actor = game.find(command.actor, "actor")
    sight.require_sheets(
        c.name for c in game.combatants if c.active and c.turn.pledge and c.turn.pledge.leader == actor.name
    )
    play = Play(
        encounter.ruleset,
        encounter.register,
        _at_their_turn(game, actor),
        None,
        0,
        ScriptedDice(()),
        Past(),
        False,
    )
    attempt = declare(play, command)
    game, target, weapon = play.game, play.game[attempt.target], attempt.weapon
    missed = Victim(play, without_boons(attempt))
    attempt = count_boons(play, attempt)
    ap, rerolls = play.game.ap.of(pool_of(actor)), len(attempt.damage_rerolls)
    victim = Victim(play, attempt)
    most = dice_on_a_hit(attempt, attempt.extra_ammo, attempt.extra_damage)
    check_cost(victim, most.total, 1 + attempt.extra_damage, rerolls)

    def rolled(surplus: int) -> icepool.Die[tuple[bool, int, int]]:
        if surplus == _MISS:
            return combat_dice(dice_on_a_miss(attempt).total).map(lambda value, _: (False, value, 0))
        dice = dice_on_a_hit(attempt, attempt.extra_ammo, min(attempt.extra_damage, surplus + ap))
        return combat_dice(dice.total, rerolls).map(
            lambda value, e: (True, damage_total(value, e, attempt.vicious), e * victim.feels_effects)
        )

    surplus = _surplus(attempt, command).map(lambda spare: min(spare, attempt.extra_damage))
    rolls: icepool.Die[tuple[bool, int, int]] = surplus.map(rolled)
    results: icepool.Die[Result] = rolls.map(
        lambda hit, total, e: (victim if hit else missed).results(total, e)
    )
    return Prospect(
        actor=attempt.actor,
        target=attempt.target,
        weapon=weapon.name,
        hit=surplus.probability(">", _MISS),
        critical=results.marginals[1].probability(True),
        drop=results.marginals[2].probability(True) * target.active,
        damage=results.marginals[0],
        left_out=(
            *(Omission(code=c, text=_OMISSIONS[c]) for c in _left_out(game, attempt, command)),
            *_perks_left_out(game, attempt),
        ),
    )


def _at_their_turn(game: Fight, actor: Fighter) -> Fight:
    """Someone who cannot attack yet is asking about the start of their next turn."""
    if game.fighting and game.turn == actor.name:
        return game
    if game.fighting and actor.turn.trigger:
        return game.but(paused=None)
    return game.but(phase=Phase.FIGHTING, turn=actor.name, paused=None).changing(actor.name, turn=Turn())


def _surplus(attempt: Attempt, command: Attack) -> icepool.Die[int]:
    """The test's spare successes, or `_MISS`."""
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


def _left_out(game: Fight, attempt: Attempt, command: Attack) -> Iterator[str]:
    applies = {
        "blast": len(hits.victims(game, attempt)) > 1,
        "burst": hits.next_in_burst(game, attempt),
        "persistent": attempt.effect("persistent"),
        "powerArmor": attempt.effect("spread") and any(map(game[attempt.target].piece_at, Location)),
        "pause": command.pause,
    }
    return (code for code, holds in applies.items() if holds)


def _perks_left_out(game: Fight, attempt: Attempt) -> Iterator[Omission]:
    perks = attacks.of_attacker(game, attempt)
    moments = ("hit", "critical", "kill", "complication", "failure")
    names = [ranked.source for ranked in perks.waiting_for(*moments)]
    if hits.next_in_line(game, attempt):
        names += [term.source or "" for term in attempt.boons_to("arc", "extraTargets")]
    if attempt.extra_damage:
        # Whether these are paid for, and so how many AP are left for dice, depends on the roll.
        late = (term.source or "" for term in attempt.test.boons_to("d20Rerolls", "complications"))
        names += [name for name in late if paying.attacker(game, attempt).cost_of([name]).ap]
    if names:
        yield Omission(
            code="perks",
            text=f"What these perks may do besides is not counted: {listed(dict.fromkeys(names))}.",
        )
