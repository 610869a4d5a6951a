"""The analysis of each ruleset."""

from rollkeeper.odds.systems import d100, fallout2d20, nukaloha
from rollkeeper.odds.systems.analysis import Analysis
from rollkeeper.refusal import Code, Refusal
from rollkeeper.table.ruleset import Ruleset

# By id, because a new version of the rules has other odds.
_ANALYSES = {"nukaloha/1": nukaloha.ANALYSIS, "fallout2d20/1": fallout2d20.ANALYSIS, "d100/1": d100.ANALYSIS}


def analysis_of(ruleset: Ruleset) -> Analysis:
    if ruleset.id not in _ANALYSES:
        message = f"There are no odds or simulations for {ruleset.id}, only for {', '.join(_ANALYSES)}."
        raise Refusal(Code.UNKNOWN_RULESET, message, "ruleset")
    return _ANALYSES[ruleset.id]
