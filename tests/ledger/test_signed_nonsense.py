"""A ledger that is signed, and wrong in any way at all, gets a flaw by name and never a traceback."""

import random

from rollkeeper import verify
from rollkeeper.base import limits
from rollkeeper.ledger.entry import digest
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.views.words.audit import report_lines
from tests.support.host import Host, signed_again
from tests.support.nukaloha import ghoul, joe

NOISE = "\x1b[2J\x9b2J\u202e\x7f"


def fought():
    host = Host(joe, ghoul | {"hiddenSheet": True})
    host.send("addSeat Mia Joe")
    host.send("attack Joe Ghoul Pistol", seat="Mia", entropy="abc")
    host.send("roll 1d6", seat="Mia", entropy="def")
    host.send("undo")
    return host


def places(value):
    for key in value if isinstance(value, dict) else range(min(len(value), 3)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_a_time_so_late_that_no_ledger_could_hold_its_deadline_is_a_flaw():
    host = Host(joe, ghoul)
    host.send("start")
    lines = host.lines()
    lines[3]["time"] = limits.SAFE_INTEGER
    assert [(p.seq, p.code) for p in verify(signed_again(lines)).problems] == [(4, "RULES_BROKEN")]


def test_a_value_that_the_rules_did_not_give_is_quoted_without_its_control_characters():
    lines = Host(joe).lines()
    lines[1]["events"][0]["name"] = NOISE
    (problem,) = verify(signed_again(lines)).problems
    assert "events[0].name" in problem.message
    assert problem.message.isprintable()


def test_any_value_in_any_place_gets_a_report_that_is_safe_to_print():
    host, chance = fought(), random.Random(1)
    for _ in range(150):
        lines = host.lines(gm=chance.random() < 0.5)
        entry = chance.choice(lines[:-1])
        holder, key = chance.choice(list(places(entry)))
        holder[key] = chance.choice([None, True, 0, -1, limits.SAFE_INTEGER, NOISE, [], {}, {NOISE: [{}]}])
        if "body" in entry and isinstance(entry["secret"], dict):
            entry["secret"]["commitment"] = digest(entry["body"])
        assert all(line.isprintable() for line in report_lines(verify(signed_again(lines)), pinned=False))


def test_an_entry_on_which_the_rules_themselves_fail_is_a_flaw(monkeypatch):
    host = fought()
    monkeypatch.setitem(
        catalogue(host.encounter.ruleset).handlers, "undo", lambda play, _: play.game["Nobody"]
    )
    assert [(p.seq, p.code) for p in verify(host.export()).problems] == [(7, "RULES_BROKEN")]
