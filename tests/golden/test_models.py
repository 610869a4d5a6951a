"""A released model may grow, but keeps every field, default and value that it had."""

import pytest

from rollkeeper.rules.registry import find_ruleset
from tests.golden.growth import holds
from tests.golden.models import CEILINGS, FLOORS, described, released

RELEASED = released()


def keeps(fact, now, then):
    if fact == "required":
        return True
    if fact in FLOORS:
        return now.get(fact, then) <= then
    if fact in CEILINGS:
        return now.get(fact, then) >= then
    if fact == "enum":
        return set(then) <= set(now.get(fact, ()))
    return fact in now and holds(now[fact], then)


def breaks(now, then):
    for path, facts in then.items():
        if path not in now:
            yield f"{path} is gone"
            continue
        for fact, value in facts.items():
            if not keeps(fact, now[path], value):
                yield f"{path} had the {fact} {value}"
    for path, facts in now.items():
        parent = path.rpartition(".")[0]
        if facts.get("required") and parent in then and not then.get(path, {}).get("required"):
            yield f"{path} is newly required"


@pytest.mark.parametrize("ruleset_id", RELEASED)
def test_the_models_keep_all_that_was_released(ruleset_id):
    assert list(breaks(described(find_ruleset(ruleset_id)), RELEASED[ruleset_id])) == []


SIZE = {"default": "normal", "enum": ["normal", "big"]}
ZONE = {"default": 0, "minimum": -5, "maximum": 5}
SHEET = {"sheet": {}, "sheet.size": SIZE, "sheet.zone": ZONE}


def test_a_model_may_grow():
    grown = {
        "sheet.size": SIZE | {"enum": ["huge", "normal", "big"]},
        "sheet.zone": ZONE | {"maximum": 6},
        "sheet.perk": {"default": None},
        "sheet.perk.name": {"required": True},
    }
    assert list(breaks(SHEET | grown, SHEET)) == []


@pytest.mark.parametrize(
    "now",
    [
        {"sheet": {}, "sheet.size": SIZE},
        SHEET | {"sheet.size": SIZE | {"default": "big"}},
        SHEET | {"sheet.size": SIZE | {"enum": ["normal"]}},
        SHEET | {"sheet.zone": ZONE | {"minimum": 0}},
        SHEET | {"sheet.zone": ZONE | {"maximum": 4}},
        SHEET | {"sheet.perks": {"required": True}},
    ],
)
def test_a_model_may_not_change(now):
    assert len(list(breaks(now, SHEET))) == 1
