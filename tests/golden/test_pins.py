"""A released version accepts and writes exactly what it did, or its released verifier would cry foul."""

from dataclasses import replace

import pytest

from rollkeeper.rules.registry import find_ruleset
from tests.golden.models import released
from tests.golden.pins import differences, pin_of, released_pins
from tests.golden.playing import played

PINS = released_pins()


def test_every_released_version_is_pinned():
    assert PINS.keys() == released().keys()


@pytest.mark.parametrize("ruleset_id", PINS)
def test_a_released_version_is_exactly_as_it_was_pinned(ruleset_id):
    assert list(differences(pin_of(find_ruleset(ruleset_id)), PINS[ruleset_id])) == []


def test_a_trigger_added_to_a_released_vocabulary_is_named():
    old = find_ruleset("fallout2d20/2")
    grown = replace(old.vocabulary, moments={**old.vocabulary.moments, "turnEnd": ("hp",)})
    found = differences(pin_of(replace(old, vocabulary=grown)), PINS[old.id])
    assert list(found) == ["rule at turnEnd hp is new"]


def test_a_perk_edited_in_a_released_catalogue_is_named():
    old = find_ruleset("fallout2d20/2")
    sections = old.perk_catalogue()
    edited = {**sections, "perks": {**sections["perks"], "toughness": {"name": "Toughness"}}}
    (found,) = differences(pin_of(replace(old, perk_catalogue=lambda: edited)), PINS[old.id])
    assert found.startswith("catalogue perks toughness was")


def paths_in(value, path):
    yield path
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from paths_in(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from paths_in(inner, f"{path}[]")


@pytest.mark.parametrize("ruleset_id", PINS)
def test_play_under_a_released_version_writes_no_field_that_it_lacks(ruleset_id):
    """A command's new field is refused as it is read, but nothing reads an event before it is written."""
    hosts = filter(None, (played(find_ruleset(ruleset_id), seed) for seed in range(4)))
    parts = [part for host in hosts for entry in host.lines()[:-1] for part in (entry, entry.get("body", {}))]
    events = [event for part in parts for event in part.get("events", ())]
    written = {path for event in events for path in paths_in(event, f"event {event['type']}")}
    assert len(events) > 100
    assert written - PINS[ruleset_id].keys() == set()
