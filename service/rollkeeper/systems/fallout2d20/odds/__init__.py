"""Fallout 2d20's odds and tactic."""

from rollkeeper.systems.fallout2d20.odds.attack import prospect
from rollkeeper.systems.fallout2d20.odds.tactic import TACTIC, attempts
from rollkeeper.views.odds.analysis import Analysis

ANALYSIS = Analysis(prospect=prospect, attempts=attempts, tactic=TACTIC)
