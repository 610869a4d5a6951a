import pytest

from rollkeeper import verify
from rollkeeper.rules.commands.hosting import Reseal
from tests.support.fight import refused
from tests.support.host import Host


@pytest.fixture
def host():
    host = Host()
    host.send("addSeat Mia")
    return host


def last_grade(host):
    return next(grade for grade, seqs in verify(host.export()).rolls.items() if host.head.seq in seqs)


def test_a_roll_that_nobody_cut_is_uncut(host):
    host.send("roll 1d20", seat="Mia")
    assert last_grade(host) == "uncut"


def test_entropy_sent_having_seen_the_last_entry_is_a_cut_by_the_sender(host):
    host.send("roll 1d20", seat="Mia", entropy="abc")
    assert last_grade(host) == "cutBySender"
    assert verify(host.export()).cut_by == ("Mia",)


def test_entropy_sent_an_entry_behind_is_only_a_cut_by_the_table(host):
    host.send("roll 1d20", seat="Mia", entropy="abc", saw=host.entries[0]["hash"])
    assert last_grade(host) == "cutByTable"


def test_a_cut_covers_the_32_cards_that_were_sealed_and_no_more(host):
    host.send("cut", seat="Mia", entropy="abc")
    for _ in range(33):
        host.send("roll 1d20")
    assert verify(host.export()).grades == {"cutBySender": 0, "cutByTable": 32, "uncut": 1}


def test_a_reseal_ends_the_cover_of_earlier_cuts(host):
    host.send("cut", seat="Mia", entropy="abc")
    seen = host.head.hash
    host.send(Reseal(cause="restored"))
    host.send("roll 1d20", seat="Mia", entropy="def", saw=seen)
    assert last_grade(host) == "uncut"


def test_having_seen_an_entry_that_is_not_in_the_ledger_earns_nothing(host):
    host.send("roll 1d20", seat="Mia", entropy="abc", saw="f" * 64)
    assert last_grade(host) == "uncut"


def test_the_gm_never_cuts(host):
    with refused("FORBIDDEN", "never cuts"):
        host.send("roll 1d20", entropy="abc")
    with refused("FORBIDDEN", "never cuts"):
        host.send("cut")


def test_a_cut_needs_entropy(host):
    with refused("INVALID_INPUT", "entropy"):
        host.send("cut", seat="Mia")


def test_entropy_changes_the_dice_and_a_label_or_the_time_does_not():
    def dice(line, later=0, **cut):
        host = Host()
        host.send("addSeat Mia")
        host.now += later
        return host.send(line, seat="Mia", **cut)["deal"]["draws"]

    assert dice("roll 9d20") == dice("roll 9d20 for luck") == dice("roll 9d20", later=5)
    assert dice("roll 9d20") != dice("roll 9d20", entropy="a") != dice("roll 9d20", entropy="b")


@pytest.mark.parametrize("ruleset", ["nukaloha/2", "nukaloha"])
def test_a_renamed_seat_cuts_as_it_did(ruleset):
    host = Host(ruleset=ruleset)
    for line in ("addSeat Ann", "renameSeat Ann Anna", "renameSeat GM Ann"):
        host.send(line)
    host.send("roll 1d6", "Anna", entropy="mine")
    assert verify(host.export()).grades["cutBySender"] == 1
