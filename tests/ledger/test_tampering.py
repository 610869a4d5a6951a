"""What someone without the host's key can do to an export, and what they cannot."""

import copy
import json

import pytest

from rollkeeper import verify
from tests.support.host import Host, saved
from tests.support.nukaloha import ghoul, joe


@pytest.fixture(scope="module")
def host():
    host = Host(joe, ghoul | {"hiddenSheet": True}, title="Café “ambush”")
    host.send("addSeat Mia Joe")
    host.send("attack Joe Ghoul Pistol", seat="Mia", entropy="abc")
    host.send("roll 1d6 secret=true")
    host.send("undo")
    return host


def places(value, path=()):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key)
            yield from places(inner, (*path, key))


def holder_of(lines, path):
    for key in path[:-1]:
        lines = lines[key]
    return lines


def others(value):
    if isinstance(value, bool):
        return [not value, int(value)]
    if isinstance(value, int):
        return [value + 1, value == 1, str(value)]
    if isinstance(value, str):
        return [
            value[:-1] + ("1" if value[-1] == "0" else "0"),
            value.swapcase() + " " * value.isdecimal(),
            None,
        ]
    return [0]


def test_an_honest_ledger_verifies(host):
    report = verify(host.export())
    assert (report.ok, report.verdict, report.entries, report.replayed) == (True, "verified", 7, 7)


def test_changing_any_one_value_fails_at_that_entry(host):
    lines, tried = host.lines(), 0
    for path in places(lines):
        holder = holder_of(lines, path)
        value = holder[path[-1]]
        for other in others(value):
            holder[path[-1]] = other
            (problem,) = verify(saved(lines)).problems
            assert problem.seq in (path[0] + 1, None if path[0] == 0 else min(path[0] + 1, 7)), (path, other)
            tried += 1
        holder[path[-1]] = value
    assert tried > 500


def test_dropping_any_one_value_fails_unless_it_is_a_body_that_is_still_secret(host):
    for path in places(host.lines()):
        lines = host.lines()
        del holder_of(lines, path)[path[-1]]
        assert verify(saved(lines)).verdict == ("pending" if path[1:] == ("body",) else "failed"), path


def test_adding_a_field_fails(host):
    for at in range(8):
        lines = host.lines()
        lines[at]["note"] = "Joe wins"
        assert verify(saved(lines)).problems[0].code == "MALFORMED"


def test_repeating_or_swapping_lines_fails(host):
    lines = host.lines()
    for one in range(len(lines)):
        assert not verify(saved([*lines[: one + 1], *lines[one:]])).ok
        for other in range(one):
            swapped = copy.copy(lines)
            swapped[one], swapped[other] = lines[other], lines[one]
            assert verify(saved(swapped)).problems[0].seq == other + 1


def test_a_file_cut_off_anywhere_fails(host):
    export = host.export().rstrip()
    first_line = export.index(b"\n")
    for length in range(first_line, len(export), 97):
        assert verify(export[:length]).problems[0].code == "TORN"


def test_a_key_that_appears_twice_is_refused_even_if_the_last_is_honest(host):
    forged = host.export().replace(b'"seq":5,', b'"seq":4,"seq":5,')
    (problem,) = verify(forged).problems
    assert (problem.seq, problem.code) == (5, "MALFORMED")
    assert "appears twice" in problem.message


def backwards(value):
    if isinstance(value, dict):
        return {key: backwards(value[key]) for key in reversed(value)}
    return list(map(backwards, value)) if isinstance(value, list) else value


SAVINGS = {
    "CRLF": lambda export, _: export.replace(b"\n", b"\r\n"),
    "a BOM": lambda export, _: b"\xef\xbb\xbf" + export,
    "blank lines": lambda export, _: b"\n \n" + export.replace(b"\n", b"\n\n\t\n"),
    "no last line break": lambda export, _: export.rstrip(),
    "UTF-16": lambda export, _: export.decode().encode("utf-16"),
    "other key order and spacing": lambda _, lines: "\n".join(map(json.dumps, backwards(lines))).encode(),
    "one indented array": lambda _, lines: json.dumps(lines, indent=2).encode(),
    "indented objects": lambda _, lines: "\n".join(json.dumps(line, indent=1) for line in lines).encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("piece", [1, 61, 1 << 16])
def test_the_same_ledger_saved_another_way_passes(host, saving, piece):
    data = SAVINGS[saving](host.export(), host.lines())
    assert verify(data[at : at + piece] for at in range(0, len(data), piece)) == verify(host.export())


@pytest.mark.parametrize(
    "data",
    [b"", b"\n", b"[]", b"Dear GM,\nhello", b'{"title": "x"}', b"\x89PNG\r\n\x1a\n\x00", b'{"a":' * 5000],
)
def test_a_foreign_file_is_called_that(data):
    (problem,) = verify(data).problems
    assert (problem.seq, problem.code) == (None, "NOT_A_LEDGER")
