"""Each row of the manual's limits gives the figures that the code enforces, and no limit lacks a row."""

import re
from pathlib import Path

from rollkeeper.base import limits
from rollkeeper.base.documents import _MOST_YAML_VALUES
from rollkeeper.referee.read.questions import _MOST_CANDIDATES
from rollkeeper.rules.commands.disputes import _OPEN_FOR_A_PLAYER
from rollkeeper.rules.dice.notation.modifiers import _LARGEST_NUMBER
from rollkeeper.rules.dice.notation.pool import REPEATS
from rollkeeper.rules.engine.workload import MOST_STEPS, MOST_STEPS_SET_UP
from rollkeeper.rules.lines.words import _MOST_WORDS
from rollkeeper.rules.state.game import YEAR_SECONDS
from rollkeeper.sheets.importing import MOST_CHARACTERS
from rollkeeper.sheets.library.archive import MOST_BYTES, MOST_FILES
from rollkeeper.sheets.library.stock import MOST_RECORDS
from rollkeeper.sheets.remarks import MOST_ENTRIES
from rollkeeper.systems.fallout2d20.rules.numbers import MOST_COMBAT_DICE

PAGE = Path(__file__).parents[2] / "docs/hosts/limits.md"

# By how the row begins. A string is a name in `limits`.
ROWS = {
    "a request's URL": ["HEAD_BYTES"],
    "a request's body": ["BODY_BYTES"],
    "a sheet sent": ["IMPORT_BYTES"],
    "a WebSocket message": ["BODY_BYTES"],
    "operations at once": ["OPERATIONS_A_SOCKET"],
    "how far a subscriber": ["ENTRIES_BEHIND"],
    "slow questions": ["QUESTIONS_FROM_ONE", "QUESTIONS_FROM_ONE_IN_A_CROWD", "QUESTIONS_WAITING"],
    "bytes that": ["VISITOR_BYTES", "VISITOR_DAYS"],
    "how full Redis": ["FULL_PERCENT_FOR_NEW_TABLES"],
    "subscriptions": ["FOLLOWERS_FROM_ONE"],
    "of those, to the webhooks": ["DELIVERIES_FOR_ONE"],
    "YAML": ["BODY_BYTES", _MOST_YAML_VALUES],
    "an imported post": [MOST_CHARACTERS],
    "`resolve`": ["RESOLVED_STEPS", "RESOLVED_EVENTS", "RESOLVED_SECONDS"],
    "any import": [MOST_ENTRIES],
    "a [command line]": [_MOST_WORDS],
    "commands from one seat": ["COMMANDS_A_SECOND"],
    "new encounters": ["ENCOUNTERS_AN_HOUR"],
    "bad fields": ["FAULTS_LISTED"],
    "depth": ["GRAPHQL_DEPTH"],
    "tokens": ["GRAPHQL_TOKENS"],
    "aliases": ["GRAPHQL_ALIASES"],
    "a name": ["GRAPHQL_NAME"],
    "a page": ["PAGE", "PAGE_BYTES"],
    "an answer": ["GRAPHQL_VALUES", "GRAPHQL_TEXT"],
    "costly reads": ["READ_COST_A_MINUTE"],
    "a ledger's bytes": ["LEDGER_BYTES", "LEDGER_BYTES_AN_ENTRY"],
    "the copies": ["COPIED_BYTES"],
    "a free roll": ["ROLL_BYTES"],
    "cost": ["GRAPHQL_COST"],
    "overlap": ["GRAPHQL_OVERLAP"],
    "entries": ["ENTRIES"],
    "combatants": ["COMBATANTS"],
    "seats": ["SEATS"],
    "effects on one": ["EFFECTS", "EFFECT_MODIFIERS"],
    "a sheet, as JSON": ["SHEET_CHARACTERS"],
    "items in any other list": ["LIST_ITEMS"],
    "a count on a sheet": ["COUNT", "POINTS"],
    "a stack": ["STACK", "XP"],
    "[rules]": ["PERK_RULES", "RULES"],
    "words in a rule": ["RULE_CONDITIONS", "RULE_AMOUNT"],
    "triggers": ["TRIGGERS", "TRIGGER_DICE"],
    "unrevealed secrets": ["OPEN_SECRETS"],
    "open disputes": ["OPEN_DISPUTES", _OPEN_FOR_A_PLAYER],
    "days for which": ["DELETED_DAYS"],
    "the time that a witness": ["WITNESS_SECONDS"],
    "steps in one": [MOST_STEPS, MOST_STEPS_SET_UP],
    "people": ["PEOPLE"],
    "a campaign's": ["CAMPAIGN_ENCOUNTERS"],
    "a [library]": ["LIBRARY_ENTRIES", "LIBRARY_BYTES"],
    "files in one": [MOST_FILES, MOST_BYTES],
    "records in one": [MOST_RECORDS],
    "undo": ["UNDO_DEPTH"],
    "a turn's time": [YEAR_SECONDS // 86_400],
    "`choices`": [_MOST_CANDIDATES],
    "combatants whose `actions`": ["ACTORS_OFFERED"],
    "sets of defaults": ["TRIES_AN_ACTION"],
    "the work on one answer": ["ACTIONS_SECONDS"],
    "a client's data": ["CLIENT_DATA"],
    "a name; a label; a note": ["NAME", "LABEL", "NOTE"],
    "webhooks of one": ["WEBHOOKS"],
    "a webhook's address": ["WEBHOOK_ADDRESS"],
    "the time that a receiver": ["WEBHOOK_SECONDS"],
    "deliveries under way": ["DELIVERIES_AT_ONCE"],
    "of those, to one host": ["DELIVERIES_TO_ONE"],
    "[notation]": ["NOTATION_CHARACTERS", "NOTATION_NESTING"],
    "dice in one roll": ["DICE"],
    "a number in a modifier": [_LARGEST_NUMBER],
    "sides": ["SIDES"],
    "dice that one roll could draw": ["DRAWS"],
    "explosions": [REPEATS],
    "a total": ["SAFE_INTEGER"],
    "Combat Dice": [MOST_COMBAT_DICE],
    "exact [odds]": ["ODDS_VALUES", "ODDS_DIGITS", "ODDS_ANSWER_DIGITS", "ODDS_STEPS"],
    "a simulation": ["SIMULATED_FIGHTS", "SIMULATED_ROUNDS", "SIMULATED_VARIANTS"],
}
UNITS = {"": 1, "KiB": 1 << 10, "MiB": 1 << 20}


def figures_in(cell):
    cell = re.sub(r"2\^(\d+) − 1", lambda power: str(2 ** int(power[1]) - 1), cell)
    found = re.findall(r"(\d+(?:,\d{3})*)(?: ([KM]iB))?", cell)
    return [int(digits.replace(",", "")) * UNITS[unit] for digits, unit in found]


def rows_of_the_manual():
    tables = re.findall(r"(?m)^\| What \| Limit \|.*\n.*\n((?:\|.*\n)+)", PAGE.read_text(encoding="utf-8"))
    for what, limit in re.findall(r"(?m)^\| (.*?) \| (.*?) \|", "".join(tables)):
        yield max(filter(what.startswith, ROWS), key=len, default=what), figures_in(limit)


def test_each_row_gives_the_figures_that_the_code_enforces():
    enforced = [
        (row, [getattr(limits, each) if isinstance(each, str) else each for each in figures])
        for row, figures in ROWS.items()
    ]
    assert sorted(rows_of_the_manual()) == sorted(enforced)


def test_every_limit_has_a_row():
    listed = {each for figures in ROWS.values() for each in figures}
    assert [name for name in dir(limits) if name.isupper() and name not in listed] == []
