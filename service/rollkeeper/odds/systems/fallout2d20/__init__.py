"""Fallout 2d20's odds and tactic."""

from rollkeeper.odds.systems.analysis import Analysis
from rollkeeper.odds.systems.fallout2d20.attack import prospect
from rollkeeper.odds.systems.fallout2d20.tactic import TACTIC, attempts

ANALYSIS = Analysis(prospect=prospect, attempts=attempts, tactic=TACTIC)
