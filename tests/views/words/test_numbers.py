"""A rule's prose gives the numbers that the rules use."""

import ast
import re
from pathlib import Path

import pytest

import rollkeeper
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.views.words.events import rule_behind
from tests.golden.staging import staged
from tests.golden.test_ledgers import LEDGERS, entries_of

SYSTEMS = Path(rollkeeper.__file__).with_name("systems")
STATED = Path(__file__).with_name("numbered_rules.txt")
NUMBER = re.compile(r"(?<!\w)\d+|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|half|twice)\b")
# A die's own faces and a bare 0 HP are no numbers of the rulebook's.
FIXED = re.compile(r"\b0 HP|[Aa] (?:1|20)\b|round 1|2d20")


@pytest.mark.parametrize(
    "file",
    sorted({*SYSTEMS.glob("*/words.py"), *SYSTEMS.glob("*/words/*.py")}),
    ids=lambda f: "/".join(f.parts[-2:]),
)
def test_no_number_is_typed_into_a_sentence(file):
    texts = [n.value for n in ast.walk(ast.parse(file.read_text())) if isinstance(n, ast.Constant)]
    sentences = [FIXED.sub("", text) for text in texts if isinstance(text, str) and " " in text]
    assert [text for text in sentences if re.search(r"(?<!\w)\d", text)] == []


def numbered_rules(ledgers):
    rules = set()
    for entries in ledgers:
        known = catalogue(find_ruleset(entries[0]["command"]["open"]["ruleset"]))
        for entry in entries:
            # The needs of first aid are the table's own.
            events = (e for e in entry.get("body", entry)["events"] if e.get("aidNeeds", 50) == 50)
            rules.update(filter(None, map(rule_behind, map(known.read_event, events))))
    return set(filter(NUMBER.search, (part for rule in rules for part in re.split(r"(?<=\.) ", rule))))


def test_every_rule_with_a_number_in_it_reads_as_the_rulebook_does():
    first_release = (ledger for ledger in LEDGERS if ledger.parent.name.startswith("1.0"))
    assert sorted(numbered_rules(map(entries_of, first_release))) == STATED.read_text().splitlines()


def test_so_do_those_that_fallout_has_gained_since():
    ledgers = (host.lines()[:-1] for _, host in staged(find_ruleset("fallout2d20")))
    assert numbered_rules(ledgers) >= {
        "Arc hits another enemy in the zone for each Effect, for half the total, rounded up.",
        "It is damaged at 0 HP, or by 5 or more in a single hit.",
    }
