"""The page's verifier, held against the Python's. They share no code, and must share every verdict."""

import json
from base64 import b64encode
from copy import deepcopy
from pathlib import Path

import pytest

from rollkeeper import verify
from rollkeeper.ledger import deck
from rollkeeper.ledger.signing import Keyring
from rollkeeper.ledger.writer import Writer
from rollkeeper.rules.commands.hosting import Reseal, RotateKey
from tests.support.host import Host, saved, signed_again
from tests.support.nukaloha import ghoul, joe
from tests.support.servers import KEYRING, SIGNING_KEY
from tests.support.witnesses import WITNESS_KEY, played_again_witnessed, signed_answer

pytestmark = pytest.mark.browser

VERIFY = """async ([ledgers, receipt, size]) => {
  const { verify } = await import("/static/check/verifier.js");
  const { readReceipt } = await import("/static/check/receipt.js");
  return Promise.all(ledgers.map((ledger) => {
    const bytes = Uint8Array.from(atob(ledger), (byte) => byte.charCodeAt(0));
    const start = (stream) => {
      for (let at = 0; at < bytes.length; at += size) stream.enqueue(bytes.slice(at, at + size));
      stream.close();
    };
    return verify(new ReadableStream({ start }), { receipt: receipt && readReceipt(receipt) });
  }));
}"""


@pytest.fixture
def check(page):
    """The browser's reports on some ledgers, each streamed in pieces of `size` bytes."""
    page.goto("/")
    return lambda *ledgers, receipt=None, size=4096: page.evaluate(
        VERIFY, [[b64encode(ledger).decode() for ledger in ledgers], receipt, size]
    )


@pytest.fixture
def host():
    """A history with a roll of each grade, secrets both opened and not, and a reseal."""
    host = Host(joe, ghoul | {"hiddenSheet": True}, title='Café "🎲" \\ {[\u2028')
    host.send("addSeat Mia Joe")
    host.send("attack Joe Ghoul Pistol", seat="Mia", entropy="abc")
    host.send("roll 1d20 secret=true")
    host.send("reveal Ghoul")
    host.send(Reseal(cause="restored"))
    host.send("roll 1d6", seat="Mia", entropy="def", saw=host.entries[-2]["hash"])
    return host


def first_bad(report):
    return report["problem"] and report["problem"]["seq"]


def changes_to(value):
    """Each copy of some JSON that has one value changed, one key dropped or one key added."""
    if isinstance(value, dict):
        yield value | {"extra": 1}
        for key, inner in value.items():
            yield {other: kept for other, kept in value.items() if other != key}
            yield from (value | {key: changed} for changed in changes_to(inner))
    elif isinstance(value, list):
        yield value[1:] if value else [1]
        for first in value[:1]:
            yield from ([changed, *value[1:]] for changed in changes_to(first))
    elif isinstance(value, str):
        yield value[:-1] + ("b" if value.endswith("a") else "a")
    else:
        yield (value or 0) + 1


def test_it_finds_the_grades_and_the_secrets_that_the_python_does(check, host):
    for ledger in (host.export(gm=False), host.export(gm=True)):
        (ours,), theirs = check(ledger), verify(ledger)
        assert ours["problem"] is None
        assert ours["grades"] == theirs.grades == {"cutBySender": 1, "cutByTable": 1, "uncut": 1}
        assert (ours["title"], tuple(ours["unopened"])) == (theirs.title, theirs.unopened)


def test_it_agrees_with_the_specifications_test_vector(check):
    (report,) = check((Path(__file__).parents[2] / "docs/examples/test-vector.jsonl").read_bytes())
    assert (report["problem"], report["entries"], report["dice"]) == (None, 3, 2)


def test_it_passes_over_a_word_that_would_favour_low_faces(check):
    host = Host(seed=1)
    for _ in range(8):
        dealt = host.send("roll 1000d999760")["deal"]
        words = deck.deal(bytes.fromhex(dealt["card"]), host.head.card - 1, host.head.cut)
        if any(draw["face"] != (words.roll(2**32) - 1) % 999_760 + 1 for draw in dealt["draws"]):
            break
    else:
        pytest.fail("No word was passed over. Choose another seed.")
    assert check(host.export())[0]["problem"] is None


def test_any_one_change_is_caught_at_the_same_entry_as_in_python(check, host):
    lines = host.lines(gm=False)
    ledgers = [
        saved([*lines[:place], changed, *lines[place + 1 :]])
        for place in (0, 4, 5, 9)
        for changed in changes_to(lines[place])
    ]
    ledgers += [saved(lines[:place] + lines[place + 1 :]) for place in range(len(lines))]
    ledgers += [saved(lines[: place + 1] + lines[place:]) for place in range(len(lines))]
    expected = [verify(ledger).problems[0].seq for ledger in ledgers]
    reports = check(*ledgers)
    assert all(report["problem"] for report in reports)
    assert list(map(first_bad, reports)) == expected


def test_whatever_a_host_signs_again_is_caught_as_in_python_unless_only_the_rules_can_tell(check, host):
    lines, ledgers = host.lines(gm=False), []
    for place in (4, 5, 7, 8):
        for changed in changes_to(lines[place]):
            if changed.keys() >= {"encounter", "seq"} and changed["seq"] == place + 1:
                ledgers.append(signed_again(deepcopy([*lines[:place], changed, *lines[place + 1 :]])))
    seen = set()
    for ours, theirs in zip(check(*ledgers), map(verify, ledgers), strict=True):
        if theirs.ok:
            assert ours["problem"] is None
        elif (problem := theirs.problems[0]).code != "RULES_BROKEN":
            assert first_bad(ours) == problem.seq, problem
            seen.add(ours["problem"]["check"])
    assert seen == {"chain", "cards", "dice", "secrets"}


def test_time_may_stand_still_but_never_runs_backwards(check, host):
    still, backwards = host.lines(gm=False), host.lines(gm=False)
    still[4]["time"] = still[3]["time"]
    backwards[4]["time"] = still[3]["time"] - 1
    reports = check(*map(signed_again, (still, backwards)))
    assert (reports[0]["problem"], first_bad(reports[1])) == (None, 5)


def test_a_cut_from_the_gms_seat_and_a_secret_reseal_are_refused(check, host):
    gm_cuts, secret_reseal = host.lines(gm=False), host.lines(gm=False)
    gm_cuts[4]["seat"] = "GM"
    secret_reseal[5]["secret"]["kind"] = "reseal"
    cut, reseal = (report["problem"] for report in check(*map(signed_again, (gm_cuts, secret_reseal))))
    assert (cut["seq"], cut["message"]) == (5, "It cuts the deck, but does not come from a player's seat.")
    assert (reseal["seq"], reseal["message"]) == (6, "An opening, a reseal or a rotation cannot be secret.")


def test_it_follows_a_change_of_key_and_refuses_the_old_key_after_it(check, host):
    keyring = Keyring(KEYRING.secret, [bytes(32), bytes.fromhex(SIGNING_KEY)])
    host.writer = Writer(keyring, host.writer.random_bytes)
    host.send(RotateKey())
    host.send("roll 1d6")
    honest, stale = check(host.export(), signed_again(host.lines()), receipt=host.receipt(5))
    assert (honest["problem"], honest["keys"]) == (None, [KEYRING.current, keyring.current])
    assert (first_bad(stale), stale["problem"]["check"]) == (11, "signatures")


def test_a_receipt_that_is_foreign_forged_or_past_the_end_is_told_apart(check, host):
    ledger, receipt = host.export(), host.receipt()
    host.send("roll 1d6")
    for given, words in {
        receipt.replace("example2", "example3"): "for another encounter",
        receipt.replace("-9-", "-8-"): "invented or altered",
        host.receipt(): "the ledger ends before it",
    }.items():
        (report,) = check(ledger, receipt=given)
        assert words in report["problem"]["message"]
        assert report["held"] is None


def test_a_ledger_reads_alike_however_it_was_saved_and_wherever_its_pieces_break(check, host):
    text, lines = host.export().decode(), host.lines()
    ledgers = [
        text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        text.rstrip().encode("utf-16"),
        f"\ufeff{text}".encode("utf-16-be"),
        text.encode("utf-16-le"),
        json.dumps([dict(reversed(line.items())) for line in lines], indent=2).encode(),
    ]
    clean, *others = check(host.export(), *ledgers, size=3)
    assert clean["problem"] is None
    assert others == [clean] * len(ledgers)


def test_what_readers_could_read_in_two_ways_is_refused(check, host):
    cases = {
        b'"seq":1,"seq":2': '"seq" appears twice',
        b'"s\\u0065q":1,"seq":2': '"seq" appears twice',
        b'"seq":2.0': "not a whole number",
        b'"seq":9007199254740993': "not a whole number",
        b'"seq":"\\ud800"': "not valid Unicode",
        b'"seq":' + b"[" * 100_000: "nested too deeply",
    }
    reports = check(*(host.export().replace(b'"seq":2', written) for written in cases))
    for report, words in zip(reports, cases.values(), strict=True):
        assert first_bad(report) == 2
        assert words in report["problem"]["message"]


def test_a_torn_file_names_where_it_breaks_off_and_an_empty_one_is_no_ledger(check, host):
    torn, empty = check(host.export()[:-400], b"")
    assert (first_bad(torn), empty["problem"]["check"]) == (9, "file")
    assert "breaks off" in torn["problem"]["message"]


def test_it_follows_a_seat_through_its_renaming(check, host):
    host.send("renameSeat Mia Maya")
    host.send("roll 1d6", seat="Maya", entropy="ghi")
    lines = host.lines(gm=False)
    (report,) = check(saved(lines))
    assert (report["problem"], report["cutBy"]) == (None, ["Mia", "Maya"])
    lines[-2]["seat"] = "Mia"
    (report,) = check(signed_again(lines))
    assert (first_bad(report), report["problem"]["check"]) == (len(lines) - 1, "cards")


def witnessed_by_hand(*steps):
    """A number and a line is an answer for that line. A line alone is sent."""
    host = Host(joe, ghoul)
    host.send("addSeat Witness")
    host.send("cut", "Witness", entropy=f"key:{WITNESS_KEY}")
    for step in steps:
        if isinstance(step, str):
            host.send(step)
        else:
            answer = signed_answer(host, *step[:2])
            host.send("cut", "Witness", entropy=answer[:-8] + "A" * 8 if "forged" in step else answer)
    return host


def test_it_grades_witnessed_rolls_as_the_python_does(check, host):
    roll, secret = "roll 1d6", "roll 1d6 secret=yes"
    honest = ((1, roll), roll)
    histories = {
        (*honest, (2, roll), roll): 2,
        (*honest, (3, roll), roll): 1,
        (*honest, (2, roll), "roll 1d8", (3, roll), roll): 1,
        (*honest, (2, roll), "addSeat Bob", roll): 1,
        (*honest, roll, (2, roll), roll): 1,
        (*honest, (2, roll, "forged"), roll): 1,
        (*honest, (2, secret), secret): 1,
        (*honest, (2, secret), secret, "reveal all=yes"): 2,
        (*honest, "revokeSeat Witness", roll): 1,
    }
    ledgers = [witnessed_by_hand(*steps).export(gm=False) for steps in histories]
    assert [verify(ledger).grades["witnessed"] for ledger in ledgers] == list(histories.values())
    ledgers.append(saved(played_again_witnessed(host)))
    for ledger, ours in zip(ledgers, check(*ledgers), strict=True):
        theirs = verify(ledger)
        assert (ours["problem"], ours["grades"]) == (None, theirs.grades)
        assert ours["witnesses"] == [witness.model_dump(by_alias=True) for witness in theirs.witnesses]
