"""A released version of the rules gives the same outcomes, and the same refusals, for ever."""

import gzip
import json
from pathlib import Path

import pytest

from rollkeeper import verify
from rollkeeper.ledger.replay import Replay
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.choices import check
from rollkeeper.rules.registry import find_ruleset
from tests.golden.models import released
from tests.support.fight import refused

GOLDEN = Path(__file__).parent
LEDGERS = sorted([*GOLDEN.glob("*/*-[0-9].jsonl"), *GOLDEN.glob("*/*.jsonl.gz")])
REFUSALS = sorted(GOLDEN.glob("*/*.refused.json"))


def named(path):
    return f"{path.parent.name}/{path.name.partition('.')[0]}"


def bytes_of(ledger):
    return gzip.decompress(ledger.read_bytes()) if ledger.suffix == ".gz" else ledger.read_bytes()


def entries_of(ledger):
    return [json.loads(line) for line in bytes_of(ledger).splitlines()[:-1]]


@pytest.mark.parametrize("ledger", LEDGERS, ids=named)
def test_a_golden_ledger_verifies(ledger):
    report = verify(bytes_of(ledger))
    assert (report.problems, report.verdict) == ((), "verified")


@pytest.mark.parametrize("file", REFUSALS, ids=named)
def test_what_a_version_refused_it_still_refuses(file):
    """Or a host could write what the released verifier would call cheating."""
    replay, refusals = Replay(), json.loads(file.read_text(encoding="utf-8"))
    entries = entries_of(file.with_name(file.name.replace(".refused.json", ".jsonl.gz")))
    encounters = [replay.add(entry).after for entry in entries[: max(each["after"] for each in refusals)]]
    for refusal in refusals:
        encounter = encounters[refusal["after"] - 1]
        with refused(refusal["code"]):
            command = catalogue(encounter.ruleset).read_command(refusal["command"])
            check(encounter, command.parts(encounter)[0], encounter.register.seat(refusal["seat"]))


def test_every_released_event_is_in_a_golden_ledger_of_its_version():
    seen = {}
    for entries in map(entries_of, LEDGERS):
        parts = (part for entry in entries for part in (entry, entry.get("body", entry)))
        events = seen.setdefault(entries[0]["command"]["open"]["ruleset"], set())
        events |= {event["type"] for part in parts for event in part["events"]}
    shared = set().union(*seen.values())
    for ruleset_id, facts in released().items():
        kinds = {path.removeprefix("event ") for path in facts if "exposure" in facts[path]}
        own = {kind.model_fields["type"].default for kind in find_ruleset(ruleset_id).events}
        assert (kinds - shared, kinds & own - seen[ruleset_id]) == (set(), set())
