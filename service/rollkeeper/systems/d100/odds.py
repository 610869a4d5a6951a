"""The d100 system's odds and tactic."""

from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction

import icepool

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.systems.d100.rules import armor, movement, splits
from rollkeeper.systems.d100.rules.attack import Attack, Declared, size_up
from rollkeeper.systems.d100.rules.fight import Fight, Fighter
from rollkeeper.views.odds.analysis import Analysis, quarry
from rollkeeper.views.odds.notation import die_of
from rollkeeper.views.odds.prospect import Omission, Prospect, chance_to_drop
from rollkeeper.views.odds.triggers import at_their_turn, rehearsal, trigger_damage, until_fallen

_WORTH_TRYING = 25

_SPLIT = Omission(
    code="split", text="The target's player may spare their armor. Here it takes all that it can."
)


def prospect(sight: Sight, command: Attack) -> Prospect:
    game: Fight = at_their_turn(rehearsal(sight.known), command.actor)
    declared = size_up(game, command)
    target = game[declared.target]
    chooses = splits.chooses(game, target)
    spared = chooses and splits.spares_armor(target)
    dice, hits = die_of(declared.dice), _faces_that_hit(declared)
    criticals = max(0, min(hits, 101 - declared.critical_at.total))

    def damage_of(critical: bool) -> icepool.Die[int]:
        dealt: icepool.Die[int] = dice.map(
            lambda total: declared.dealt(declared.damage_roll(total, critical), critical)[0]
        )
        # Armor stops the same of every hit that gets through it, so the hardest tells how much.
        hardest = dealt.max_outcome()
        stopped = hardest - armor.soak(target.sheet.armor, hardest, wears=not spared)[1]
        more = trigger_damage(declared.attackers, critical) if target.active else []
        # Triggers go off while a split is awaited, before the hit has taken any HP.
        return (
            (dealt - stopped)
            .clip(0, None)
            .map(lambda through: through + until_fallen(more, target.hp - (0 if chooses else through)))
        )

    kinds = {False: hits - criticals, True: criticals}
    damage: icepool.Die[int] = icepool.Die(
        [0, *(damage_of(critical) if faces else 0 for critical, faces in kinds.items())],
        times=[100 - hits, *kinds.values()],
    )
    return Prospect(
        actor=declared.actor,
        target=declared.target,
        weapon=declared.weapon.name,
        hit=Fraction(hits, 100),
        critical=Fraction(criticals, 100),
        drop=chance_to_drop(target, damage),
        damage=damage,
        left_out=(_SPLIT,) if chooses and not spared else (),
    )


def _faces_that_hit(declared: Declared) -> int:
    return 100 - bisect_left(range(1, 101), True, key=lambda d100: declared.hits(declared.attack_roll(d100)))


def attempts(game: Fight, actor: Fighter) -> Iterator[Command]:
    if game.split:
        yield splits.SplitDamage(actor=actor.name, to_armor=splits.most_to_armor(game, game.split))
    if not (target := quarry(game, actor, lambda enemy: actor.metres_to(enemy) or 0)):
        return
    stated = game.options.reach if actor.metres_to(target) is None else None
    long_shots = []
    for weapon in actor.sheet.weapons:
        attack = Attack(actor=actor.name, target=target.name, weapon=weapon.name, distance=stated)
        try:
            hits = _faces_that_hit(size_up(game, attack))
        except Refusal:
            continue
        if hits >= _WORTH_TRYING:
            yield attack
        elif hits:
            long_shots.append(attack)
    if step := movement.step_towards(game, actor, target):
        yield movement.Move(actor=actor.name, to=step)
    yield from long_shots


ANALYSIS = Analysis(
    prospect=prospect,
    attempts=attempts,
    tactic=(
        "Everyone attacks the nearest enemy, or of those the one with the fewest HP, with their first listed "
        f"weapon that has at least a {_WORTH_TRYING}% chance to hit. With none they move closer or, failing "
        "that, take any chance. Those with no position are at reach. Armor takes all that it can. "
        "Nobody heals, retreats, or uses a perk that must be named."
    ),
)
