"""Nukaloha's odds and tactic."""

from collections.abc import Iterator

import icepool

from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.rules.state.modifiers import working
from rollkeeper.systems.nukaloha.rules.attack import Attack, Result, size_up
from rollkeeper.systems.nukaloha.rules.fight import Fight, Fighter
from rollkeeper.views.odds.analysis import Analysis, quarry
from rollkeeper.views.odds.prospect import Prospect, chance_to_drop
from rollkeeper.views.odds.triggers import at_their_turn, rehearsal, trigger_damage, until_fallen

_OPPOSED = icepool.d(100) - icepool.d(100)


def prospect(sight: Sight, command: Attack) -> Prospect:
    game: Fight = at_their_turn(rehearsal(sight.known), command.actor)
    declared = size_up(game, command)
    target = game[declared.target]
    margin = _OPPOSED + working(*declared.to_hit).total - working(*declared.to_dodge).total

    def damage(result: Result) -> icepool.Die[int]:
        if not result.hit:
            return icepool.Die([0])
        rolls = (declared.damage_roll(d20, result.critical) for d20 in range(1, 21))
        more = trigger_damage(declared.attackers, result.critical) if target.active else []
        amounts = (declared.dealt(roll, result)[0] for roll in rolls)
        return icepool.Die([amount + until_fallen(more, target.hp - amount) for amount in amounts])

    results: icepool.Die[tuple[bool, ...]] = icepool.Die(
        [tuple(declared.result(m)) for m in margin], times=margin.quantities()
    )
    dealt: icepool.Die[int] = results.map(lambda *result: damage(Result(*result)), star=True)
    return Prospect(
        actor=declared.actor,
        target=declared.target,
        weapon=declared.weapon,
        hit=results.marginals[0].probability(True),
        critical=results.marginals[2].probability(True),
        drop=chance_to_drop(target, dealt),
        damage=dealt,
    )


def attempts(game: Fight, actor: Fighter) -> Iterator[Command]:
    if target := quarry(game, actor):
        yield Attack(actor=actor.name, target=target.name, weapon=actor.sheet.arms[0].name)


ANALYSIS = Analysis(
    prospect=prospect,
    attempts=attempts,
    tactic=(
        "Round 1 is posted in a random order. Everyone attacks the enemy with the fewest HP, "
        "with their first listed weapon. Nobody sneaks, or uses an item or a perk that must be named."
    ),
)
