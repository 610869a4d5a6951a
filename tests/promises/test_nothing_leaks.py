"""Two tables that differ only in what is hidden look the same to a player, but for outcomes in sight."""

import json
import re
from functools import cache
from pathlib import Path

import pytest

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.lines import read_line
from rollkeeper.views.odds.attack import attack_odds
from rollkeeper.views.words.events import text_of
from tests.support.api import Api
from tests.support.following import over_sse
from tests.support.offers import actions_of
from tests.support.receivers import LOOPBACK, Receiver, add_webhook
from tests.support.servers import local_redis, serving
from tests.support.twin_casts import NOSY, SYSTEMS, WORD, WORDS
from tests.support.twins import SEAT_THE_PLAYER, as_json, game, within

RULESETS = [f"{system}/{version}" for system in SYSTEMS for version in (1, 2, 3)]
each_ruleset = pytest.mark.parametrize("ruleset", RULESETS)

# Hashes, signatures, ids, receipts and times, which differ between any two tables.
_INCIDENTAL = re.compile(r"[0-9a-z]{24,}|\d{4}-\d\d-\d\d(T| at )[\d:.+Z]+|\b\d{13}\b")


@cache
def steps_of(ruleset):
    """Fallout has the most rules, and the newest version allows the most perks beside a hidden sheet."""
    games = (12 if ruleset.endswith("/3") else 6) * (3 if "fallout" in ruleset else 1)
    return [played for seed in range(games) for played in game(ruleset, seed, steps=40)[1]]


def plain(value):
    return json.loads(_INCIDENTAL.sub("0", json.dumps(as_json(value))))


def entries_at(table):
    entries = [table.sight.entry(entry) for entry in table.written.entries]
    known = catalogue(table.encounter.ruleset)
    return plain([(entry, [text_of(known.read_event(e)) for e in entry["events"]]) for entry in entries])


def told(refusal):
    return [each.as_json() for each in (refusal, *refusal.others)]


def odds_at(table):
    for attack in ('Pat Rat "Plain gun"', 'Pat Rat "Plain bomb"', 'Pat Boss "Plain gun"', "Boss Pat Unarmed"):
        try:
            yield attack_odds(table.sight, read_line(table.encounter.ruleset, f"attack {attack}"))
        except Refusal as refusal:
            yield told(refusal)


def assert_same(one, other, played):
    assert one == other, played.step


@each_ruleset
def test_steps_with_the_same_outcomes_leave_the_same_entries_and_state(ruleset):
    alike = [played for played in steps_of(ruleset) if played.alike]
    for played in alike:
        assert_same(*map(entries_at, played.results), played)
        assert_same(*(as_json(table.sight.state()) for table in played.results), played)
    assert any(played.step.line.startswith(("attack Pat Boss", "attack Pat Pal")) for played in alike)


@each_ruleset
def test_a_player_is_offered_the_same_actions_and_odds(ruleset):
    waiting = [p for p in steps_of(ruleset) if p.alike and "Pat" in p.results[0].encounter.waiting_for]
    paused = [played for played in waiting if getattr(played.results[0].encounter.game, "paused", None)]
    assert waiting
    for played in waiting[:: 1 + len(waiting) // 4] + paused:
        assert_same(*(actions_of(table.encounter, "Mia", "Pat") for table in played.results), played)
    for played in waiting[:: 1 + len(waiting) // 4]:
        assert_same(*(as_json(list(odds_at(table))) for table in played.results), played)


@each_ruleset
def test_a_player_is_refused_in_the_same_words_or_else_has_guessed_wrong(ruleset):
    refused = [p for p in steps_of(ruleset) if p.step.seat == "Mia" and not all(p.allowed)]
    for played in refused:
        if any(played.allowed):
            assert played.results[played.allowed.index(False)].code is Code.HIDDEN, played.step
        else:
            assert_same(*map(told, played.results), played)
    assert any(played.step.params for played in refused)


@each_ruleset
def test_what_a_refusal_says_of_a_sheet_is_true_of_the_hidden_one(ruleset):
    """The words are worked out from stand-ins, and must not pass a stand-in's lack for the real sheet's."""
    about_sheets = {Code.NOTHING_TO_DO, Code.UNKNOWN_NAME, Code.NOT_ENOUGH, Code.AGAINST_THE_RULES}
    for played in steps_of(ruleset):
        for table, refusal in zip(played.before, played.results, strict=True):
            if played.step.seat == "Mia" and getattr(refusal, "code", None) in about_sheets:
                gms = table.attempt(played.step._replace(seat="GM"))
                assert isinstance(gms, Refusal), played.step
                # A command with two faults may be refused for either.
                assert gms.field != refusal.field or told(gms) == told(refusal), played.step


def nosy_perks_at(table):
    """Where an entry names a perk that asks about a foe, and what Pat has left to pay for one with."""
    names = (NOSY, "Black Widow", "Hunter", "Better Criticals")
    events = [entry["events"] for entry in table.written.entries]
    named = [e for e in within(events) if str(e.get("source") or e.get("perk")).startswith(names)]
    return named, table.sight.combatant(table.encounter.game["Pat"]).uses_left


@each_ruleset
def test_whatever_the_outcomes_no_perk_tells_what_it_read_and_nothing_hidden_is_named(ruleset):
    for played in steps_of(ruleset):
        if all(played.allowed):
            assert_same(*map(nosy_perks_at, played.results), played)
            if not played.step.line.startswith("loot"):
                for table in played.results:
                    assert table.word not in json.dumps([entries_at(table), as_json(table.sight.state())])


@pytest.fixture(scope="module")
def stacked(tmp_path_factory):
    """A server that gives every table the same dice. It has a Redis to itself, since it delivers webhooks."""
    folder = tmp_path_factory.mktemp("stacked")
    with local_redis(folder) as redis_url, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[1] / "support" / "stacked_deck"), prepend=":")
        with serving(folder / "data", redis_url, webhook_networks=LOOPBACK) as (url, _):
            patch.undo()
            yield Api(url)


ENTRY = "seq seat kind line sealed json draws { face by } events { type text } post(format: plain)"
ACTIONS = "actions { label line cost odds { hit { percent } } parameters { name options { value } max } }"
SHOWN = "meters { label value max } conditions { label } sections { label }"
SHARED = f"line sealed json events {{ text }} encounter {{ state {{ combatants {{ hp {SHOWN} }} }} }}"


def all_that_is_served(api, file, word, steps):
    """To the player, as the steps are played and afterwards, and to a webhook."""
    table = api.open(*file["combatants"], ruleset=file["ruleset"], options=file["options"])
    with Receiver() as receiver:
        add_webhook(table, receiver.url)
        table.tokens["Mia"] = table.send(SEAT_THE_PLAYER.line)["token"]
        for step in steps:
            reply = table.attempt(step.line.replace(WORD, word), step.seat, **step.params)
            yield step, reply if step.seat == "Mia" else table.state("Mia")
        last = receiver.catch_up(table)
        yield "webhooks", receiver.accepted
    yield "export", table.entries("Mia")
    for question in (
        f"ledger(first: {last}) {{ nodes {{ {ENTRY} }} }}",
        *(f'ledger(combatant: "{name}") {{ nodes {{ seq }} }}' for name in ("Pat", "Boss", "Ghoul 1")),
        *(f"explain(seq: {seq}) {{ text rules }}" for seq in range(1, last, 3)),
        f"post(fromSeq: 1, toSeq: {last}, ownView: true)",
        f"state {{ combatants {{ {SHOWN} }} }}",
        ACTIONS,
        "actions { label asksMore upFront { name options { value } max } }",
        'choices(actor: "Pat") { line }',
        'odds(attack: {line: "attack Pat Boss Unarmed"}) { drop { percent } }',
        "fairness { text }",
        "party",
    ):
        answer = table.ask(question, "Mia")
        assert "data" in answer, answer
        yield question, answer
    for selection in (ENTRY, SHARED):
        query = f'subscription {{ entries(encounterId: "{table.id}", after: 0) {{ {selection} }} }}'
        # The GM's answers are kept for sharing by the time that the player asks the same.
        for seat in ("GM", "Mia"):
            with over_sse(api, query, table.tokens[seat]) as subscription:
                pushed = subscription.take(last)
        yield "subscription", pushed


@pytest.mark.parametrize("ruleset", [*(f"{system}/3" for system in SYSTEMS), "fallout2d20/2"])
def test_the_service_serves_a_player_the_same_from_both_tables(stacked, ruleset):
    files, played = game(ruleset, seed="served", steps=60)
    steps = [each.step for each in played if each.alike or not any(each.allowed)]
    served = (list(all_that_is_served(stacked, *twin, steps)) for twin in zip(files, WORDS, strict=True))
    for (what, one), (_, other) in zip(*served, strict=True):
        assert plain(one) == plain(other), (what, one, other)
