from types import SimpleNamespace

import pytest

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee.follow.cursor import Cursor


def ledger(seq, head="a"):
    return SimpleNamespace(head=SimpleNamespace(seq=seq, hash=head))


def caught_up_at(seq):
    cursor = Cursor("fight", seq)
    assert cursor.catch_up(ledger(seq))
    return cursor


def code_of(check, *arguments):
    with pytest.raises(Refusal) as refused:
        check(*arguments)
    return refused.value.code


def test_a_follower_may_start_from_any_distance():
    cursor, long = Cursor("fight", 0), ledger(50 * limits.ENTRIES_BEHIND)
    cursor.require_within(long)
    assert not cursor.catch_up(long)


def test_one_that_has_caught_up_may_not_fall_far_behind():
    cursor = caught_up_at(5)
    cursor.require_within(ledger(5 + limits.ENTRIES_BEHIND))
    assert code_of(cursor.require_within, ledger(6 + limits.ENTRIES_BEHIND)) is Code.TOO_SLOW


@pytest.mark.parametrize("rolled_back", [ledger(4), ledger(5, head="b")])
def test_a_ledger_that_was_rolled_back_is_noticed(rolled_back):
    assert code_of(caught_up_at(5).require_within, rolled_back) is Code.STATE_CHANGED


def test_an_entry_from_another_history_is_never_passed_on():
    assert code_of(caught_up_at(5).move_to, {"seq": 6, "prev": "b", "hash": "c"}) is Code.STATE_CHANGED
