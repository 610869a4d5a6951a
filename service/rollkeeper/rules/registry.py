"""Every ruleset, in every version that a ledger may name. The last of a name opens new encounters."""

from rollkeeper.names import fold, hint
from rollkeeper.reading import read, shown
from rollkeeper.refusal import Code, Refusal
from rollkeeper.rules.d100.ruleset import D100
from rollkeeper.rules.fallout2d20.ruleset import FALLOUT_2D20
from rollkeeper.rules.nukaloha.ruleset import NUKALOHA
from rollkeeper.table.ruleset import Ruleset
from rollkeeper.table.setup import EncounterFile, Setup

RULESETS: tuple[Ruleset, ...] = (NUKALOHA, FALLOUT_2D20, D100)


CURRENT = tuple({ruleset.name: ruleset for ruleset in RULESETS}.values())


def find_ruleset(name: str) -> Ruleset:
    """By its name, or by its id with a version."""
    for ruleset in reversed(RULESETS):
        if fold(name) in (ruleset.name, ruleset.id):
            return ruleset
    message = f"There is no ruleset {shown(name)}. {hint(name, (ruleset.name for ruleset in RULESETS))}"
    raise Refusal(Code.UNKNOWN_RULESET, message, "ruleset")


def read_setup(data: object) -> Setup:
    """Read an encounter file that has no steps."""
    file = read(EncounterFile, data)
    return Setup.read(find_ruleset(file.ruleset), file)
