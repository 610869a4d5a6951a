"""Nukaloha's odds and tactic."""

from collections.abc import Iterator

import icepool

from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.rules.state.modifiers import working
from rollkeeper.systems.nukaloha.rules.attack import Attack, Result, size_up
from rollkeeper.systems.nukaloha.rules.fight import Fight, Fighter
from rollkeeper.views.odds.analysis import Analysis, quarry
from rollkeeper.views.odds.prospect import Prospect, chance_to_drop, triggers_left_out

_OPPOSED = icepool.d(100) - icepool.d(100)


def prospect(sight: Sight, command: Attack) -> Prospect:
    game = sight.encounter.game
    assert isinstance(game, Fight)
    declared = size_up(game, command)
    margin = _OPPOSED + working(*declared.to_hit).total - working(*declared.to_dodge).total

    def damage(result: Result) -> icepool.Die[int]:
        rolls = (declared.damage_roll(d20, result.critical) for d20 in range(1, 21))
        return icepool.Die([declared.dealt(roll, result)[0] if result.hit else 0 for roll in rolls])

    results: icepool.Die[tuple[bool, ...]] = icepool.Die(
        [tuple(declared.result(m)) for m in margin], times=margin.quantities()
    )
    dealt: icepool.Die[int] = results.map(lambda *result: damage(Result(*result)), star=True)
    yet_to_start = () if game.turn == declared.actor else ("turnStart",)
    return Prospect(
        actor=declared.actor,
        target=declared.target,
        weapon=declared.weapon,
        hit=results.marginals[0].probability(True),
        critical=results.marginals[2].probability(True),
        drop=chance_to_drop(game[declared.target], dealt),
        damage=dealt,
        left_out=triggers_left_out(declared.attackers, "hit", "critical", *yet_to_start),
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
