"""What a host with the real key might slip in where a secret keeps the rules from being replayed."""

import pytest

from rollkeeper import verify
from rollkeeper.base import limits
from rollkeeper.ledger import deck
from tests.support.host import Host, signed_again
from tests.support.nukaloha import ghoul, joe


@pytest.fixture
def host():
    host = Host(joe, ghoul | {"hiddenSheet": True})
    host.send("addSeat Deputy gm=true")
    host.send("addSeat Mia Joe")
    host.send("roll 1d20", seat="Mia", entropy="abc")
    return host


def caught(lines):
    (problem,) = verify(signed_again(lines)).problems
    return problem.seq, problem.code


def test_a_players_cut_earns_its_grade_there(host):
    report = verify(host.export(gm=False))
    assert (report.verdict, report.rolls["cutBySender"], report.cut_by) == ("pending", (6,), ("Mia",))


@pytest.mark.parametrize("seat", ["GM", "Deputy", "Nobody", None])
def test_a_cut_from_no_players_seat_is_caught(host, seat):
    lines = host.lines(gm=False)
    lines[5]["seat"] = seat
    assert caught(lines) == (6, "BAD_CARD")


@pytest.mark.parametrize("name", ["GM", "\x1b[2JMia", "M" * 81])
def test_no_seat_with_a_taken_or_impossible_name_can_cut(host, name):
    lines = host.lines(gm=False)
    lines[4]["events"][0]["seat"] = lines[5]["seat"] = name
    assert caught(lines) == (6, "BAD_CARD")


def test_no_seat_beyond_the_limit_can_cut(host):
    lines = host.lines(gm=False)
    lines[3]["events"] += [{"type": "seatAdded", "seat": f"S{n}", "gm": False} for n in range(limits.SEATS)]
    assert caught(lines) == (6, "BAD_CARD")


def test_entropy_without_saw_is_caught(host):
    lines = host.lines(gm=False)
    del lines[5]["saw"]
    assert caught(lines) == (6, "MALFORMED")


@pytest.mark.parametrize("kind", ["reseal", "rotateKey"])
def test_new_cards_or_a_new_key_cannot_pass_for_a_secret_roll(kind):
    host = Host()
    host.send("roll 1d20 secret=true")
    lines = host.lines(gm=False)
    del lines[1]["card"], lines[1]["seals"]
    lines[1]["secret"]["kind"] = kind
    lines[1] |= {"seals": ["0" * 64] * deck.SEALED_AHEAD} if kind == "reseal" else {"key": host.head.key}
    assert caught(lines) == (2, "MALFORMED")
