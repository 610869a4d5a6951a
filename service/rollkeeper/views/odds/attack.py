"""The exact odds of an attack, in the encounter as it stands. No die is drawn."""

from rollkeeper.base.model import Model
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.views.odds.analysis import analysis_of
from rollkeeper.views.odds.distribution import Chance, Distribution, chance_of, distribution_of
from rollkeeper.views.odds.prospect import Omission


class AttackOdds(Model):
    """The chances of an attack, were it made now."""

    actor: str
    """Who would attack."""
    target: str
    """Whom."""
    weapon: str
    """With what."""
    hit: Chance
    """The chance that it hits."""
    critical: Chance
    """The chance of a critical hit, out of all attempts."""
    drop: Chance
    """The chance that the target, if active now, is left down, dying or dead."""
    damage: Distribution
    """The damage that gets past the target's armor, radiation included, counting a miss as 0."""
    left_out: tuple[Omission, ...]
    """What these figures do not count."""


def attack_odds(sight: Sight, command: Command) -> AttackOdds:
    """It need not be the actor's turn, nor the fight begun."""
    ruleset = sight.encounter.ruleset
    if type(command) is not ruleset.odds_of:
        only = f" Odds are worked out for `{ruleset.odds_of.key}`." if ruleset.odds_of else ""
        raise Refusal(Code.INVALID_INPUT, f"{ruleset.title} has no odds for `{command.key}`.{only}")
    # First, because any other refusal could tell of a hidden sheet.
    fields = vars(command)
    sight.require_sheets(filter(None, (fields["actor"], fields["target"])))
    prospect = analysis_of(ruleset).prospect(sight, command)
    return AttackOdds(
        actor=prospect.actor,
        target=prospect.target,
        weapon=prospect.weapon,
        hit=chance_of(prospect.hit),
        critical=chance_of(prospect.critical),
        drop=chance_of(prospect.drop),
        damage=distribution_of(prospect.damage),
        left_out=prospect.left_out,
    )
