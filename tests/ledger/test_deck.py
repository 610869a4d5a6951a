from collections import Counter

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

from rollkeeper.base import limits
from rollkeeper.ledger import deck
from rollkeeper.ledger.entry import NO_HASH, canonical
from rollkeeper.ledger.fairness import chi_square_tail


def dice(index):
    return deck.deal(deck.card_at(bytes(32), "encounter", "epoch", index), index, NO_HASH)


def chance_of(counts, kinds):
    expected = counts.total() / kinds
    assert len(counts) == kinds
    return chi_square_tail(sum((count - expected) ** 2 / expected for count in counts.values()), kinds - 1)


@pytest.mark.parametrize("sides", [2, 3, 6, 20, 100])
def test_faces_are_uniform_along_one_card_and_across_cards(sides):
    one = dice(0)
    along = Counter(one.roll(sides) for _ in range(20_000))
    across = Counter(dice(index).roll(sides) for index in range(5_000))
    assert set(along) == set(range(1, sides + 1))
    assert min(chance_of(along, sides), chance_of(across, sides)) > 0.001


def test_one_die_says_nothing_of_the_next():
    one = dice(1)
    assert chance_of(Counter((one.roll(6), one.roll(6)) for _ in range(10_000)), 36) > 0.001


def test_low_faces_are_not_favoured_where_the_words_do_not_divide_evenly():
    # Without rejection, half of these would fall in the lowest third.
    third, one = 1 << 30, dice(2)
    assert chance_of(Counter((one.roll(3 * third) - 1) // third for _ in range(3_000)), 3) > 0.001


ascii_keys = st.text(st.characters(codec="ascii"), max_size=5)
integers = st.integers(-limits.SAFE_INTEGER, limits.SAFE_INTEGER)
ledger_json = st.recursive(
    st.none() | st.booleans() | integers | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(ascii_keys, inner, max_size=4),
    max_leaves=15,
)


@given(ledger_json)
def test_canonical_json_is_rfc_8785(value):
    assert canonical(value) == rfc8785.dumps(value)


def test_every_character_is_escaped_as_rfc_8785_says():
    text = "".join(map(chr, [*range(0x3000), 0xFEFF, 0xFFFF, 0x1F3B2]))
    assert canonical(text) == rfc8785.dumps(text)
