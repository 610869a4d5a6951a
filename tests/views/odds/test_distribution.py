from fractions import Fraction

import icepool

from rollkeeper.views.odds.distribution import chance_of, distribution_of


def test_a_distribution_gives_each_chance_in_lowest_terms_and_as_a_percentage():
    assert distribution_of(icepool.Die({-1: 2, 4: 6})).as_json() == {
        "lowest": -1,
        "highest": 4,
        "mean": {"fraction": "11/4", "decimal": 2.75},
        "values": [
            {"value": -1, "chance": {"fraction": "1/4", "percent": 25}, "percentAtLeast": 100},
            {"value": 4, "chance": {"fraction": "3/4", "percent": 75}, "percentAtLeast": 75},
        ],
    }


def test_never_and_always_are_whole_numbers():
    assert [chance_of(Fraction(ways)).fraction for ways in (0, 1)] == ["0", "1"]


def test_a_fraction_may_have_more_digits_than_python_will_print():
    chance = chance_of(Fraction(1, 10**5000))
    assert (chance.fraction, chance.percent) == ("1/1" + "0" * 5000, 0)
