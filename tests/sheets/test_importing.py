import json
import pickle
import random
from importlib.resources import files

import pytest

from rollkeeper.base import limits
from rollkeeper.base.documents import parse_document
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.files.dry_run import DryRun
from rollkeeper.rules.registry import all_rulesets, find_ruleset, read_setup
from rollkeeper.sheets.importing import import_sheets
from tests.sheets.support import JOE, POST, SAMPLES, STATS, imported, refused

SCRAPS = [
    *"\n\t,;:|()[]{}\"'*#-/0",
    "[td]",
    "[/tr]",
    "STR",
    "Name",
    "Weapons",
    "null",
    "[]",
    "{}",
    " x2",
    "\ud800",
]


def test_a_sheet_with_no_side_is_told_its_default():
    result = imported(f"Name: Joe\n{STATS}")
    assert result.combatants == (JOE,)
    assert result.warnings == ("'Joe' has no side, and was put with the players.",)


def test_the_caller_overrules_the_sheet():
    (boss,) = imported(POST, side="raiders", npc=True, name="Boss").combatants
    assert boss == JOE | {"name": "Boss", "side": "raiders", "npc": True}


def test_one_name_cannot_serve_two_sheets():
    assert "there are 2 sheets" in refused(POST + POST, name="Boss").message


def test_the_result_can_cross_to_another_process():
    assert pickle.loads(pickle.dumps(imported(POST))) == imported(POST)


@pytest.mark.parametrize("ruleset", all_rulesets(), ids=lambda ruleset: ruleset.name)
def test_an_encounter_file_imports_as_the_combatants_that_it_has(ruleset):
    text = (files("rollkeeper.systems") / ruleset.name / "demo.yaml").read_text()
    file = parse_document(text)
    again = file | {"combatants": import_sheets(text, ruleset).combatants}
    assert read_setup(again).joins == read_setup(file).joins


@pytest.mark.parametrize("sample", sorted(SAMPLES.iterdir()), ids=lambda sample: sample.name)
def test_a_damaged_file_is_refused_or_gives_combatants_that_can_join(sample):
    ruleset, chance = find_ruleset(sample.stem.partition("-")[0]), random.Random(sample.name)
    text, accepted = sample.read_text(encoding="utf-8"), 0
    for _ in range(100):
        place = chance.randrange(len(text))
        damaged = text[:place] + chance.choice(SCRAPS) + text[place + chance.choice([0, 1, 9]) :]
        try:
            combatants = json.loads(json.dumps(import_sheets(damaged, ruleset).combatants))
        except Refusal:
            continue
        DryRun(read_setup({"ruleset": ruleset.id, "combatants": combatants}))
        accepted += 1
    assert accepted > 5


@pytest.mark.parametrize(
    "data",
    [
        "x" * (limits.IMPORT_BYTES + 1),
        "x" * (limits.BODY_BYTES + 1),
        "a\n" * 50_000,
        json.dumps([{}] * 201),
        "".join(f"Name: Joe {n}\n{STATS}" for n in range(201)),
        POST + "Count: 201",
    ],
    ids=["bytes", "text", "lines", "objects", "sheets", "count"],
)
def test_too_much_is_refused_by_its_limit(data):
    assert refused(data).code is Code.LIMIT_EXCEEDED


def test_warnings_stop_at_a_hundred():
    warnings = imported(POST + "".join(f"Fact {n}: true\n" for n in range(150))).warnings
    assert (len(warnings), warnings[-1]) == (101, "There are 50 more warnings.")


@pytest.mark.parametrize("data", [b"", " \n", b"PK\x03\x04\x14", b"\x89PNG\r\n\x1a\n\0\0", "{a: " * 5_000])
def test_what_is_no_text_or_no_document_is_unreadable(data):
    assert refused(data).code is Code.UNREADABLE_FILE


def test_the_released_way_to_import_from_python_still_works():
    from rollkeeper.rules.registry import find_ruleset as released

    imported = import_sheets(
        "Name: Ash\nSTR 1\nDEX 2\nWIS 3\nHP 9", released("d100"), side="a", npc=True, name="Bo"
    )
    assert imported.combatants[0]["name"] == "Bo"
