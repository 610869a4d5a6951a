import pytest

from rollkeeper import verify
from rollkeeper.base.refusal import Refusal
from rollkeeper.ledger.receipt import Receipt
from rollkeeper.ledger.signing import Keyring
from rollkeeper.ledger.writer import Writer
from rollkeeper.rules.commands.hosting import RotateKey
from tests.support.fight import refused
from tests.support.host import Host
from tests.support.servers import KEYRING, SIGNING_KEY


def history(*lines):
    host = Host()
    for line in lines:
        host.send(line)
    return host


def flaw(host, receipt):
    return [problem.code for problem in verify(host.export(), receipts=[receipt]).problems]


def test_every_receipt_is_in_its_own_history():
    host = history("roll 1d20", "roll 1d6")
    assert verify(host.export(), receipts=map(host.receipt, (1, 2, 3))).receipts == 3


def test_a_host_that_serves_two_histories_is_caught_once_their_receipts_meet():
    mias, noors = history("roll 1d20 to hit"), history("roll 1d20 for fun")
    assert flaw(mias, mias.receipt()) == flaw(noors, noors.receipt()) == []
    assert flaw(mias, noors.receipt()) == flaw(noors, mias.receipt()) == ["FORKED"]


def test_a_receipt_proves_that_a_tail_was_dropped():
    assert flaw(history("roll 1d20"), history("roll 1d20", "roll 1d6").receipt()) == ["CUT_SHORT"]


def test_altering_any_character_of_a_receipt_is_caught_and_never_blamed_on_the_host():
    host = history("roll 1d20", "roll 1d6")
    receipt = host.receipt(2)
    for at, character in enumerate(receipt):
        try:
            found = flaw(host, receipt[:at] + ("2" if character == "3" else "3") + receipt[at + 1 :])
        except Refusal as refusal:
            found = [refusal.code]
        assert found in (["FORGED_RECEIPT"], ["FOREIGN_RECEIPT"], ["INVALID_RECEIPT"])


def test_a_receipt_that_is_wrapped_in_a_quote_is_read():
    receipt = Host().receipt()
    assert str(Receipt.read(f"> {receipt[:70]}\n> > {receipt[70:]}")) == receipt


@pytest.mark.parametrize(
    "pasted", ["  {}\n", "`{}`", "[url=https://example.org/r/{}]it[/url]", "Receipt: {}. Cheat!", "{0} {0}"]
)
def test_a_receipt_is_found_in_what_was_pasted(pasted):
    receipt = history().receipt()
    assert str(Receipt.read(pasted.format(receipt))) == receipt


def test_a_receipt_survives_wrapping_and_capitals():
    receipt = history().receipt()
    assert str(Receipt.read(f"{receipt[:70]}\r\n{receipt[70:140]}\u200b{receipt[140:].upper()}")) == receipt


def test_two_receipts_at_once_are_ambiguous():
    host = history("roll 1d20")
    with refused("INVALID_RECEIPT", "2 receipts"):
        Receipt.read(f"{host.receipt(1)} {host.receipt(2)}")


def test_after_a_rotation_old_receipts_hold_and_either_key_can_be_pinned():
    host, keyring = history("roll 1d20"), Keyring(KEYRING.secret, [bytes(32), bytes.fromhex(SIGNING_KEY)])
    host.writer = Writer(keyring, host.writer.random_bytes)
    host.send(RotateKey())
    host.send("roll 1d20")
    for key in keyring.public_keys:
        report = verify(host.export(), receipts=[host.receipt(2), host.receipt(4)], key=key)
        assert (report.ok, report.keys) == (True, (KEYRING.current, keyring.current))
