"""A packed game reads back as it was, whatever it reuses of the one before."""

import pytest

from rollkeeper.store.games import NOTHING_PACKED, pack_game, unpack_game
from tests.support.casts import cast_of, each_system
from tests.support.fight import but
from tests.support.host import Host

PERK = {"name": 'Odd "sheet":{ }', "rules": [{"stat": "healing", "add": 0}]}


@each_system
@pytest.mark.parametrize("name", ["Joe", '"sheet":{'])
def test_a_game_with_perks_reads_back_after_each_change(system, name):
    first, *others = cast_of(system)
    host, packed = Host(but(first, perks=[PERK]) | {"name": name}, *others, ruleset=system), NOTHING_PACKED
    changes = ({"hp": 2}, {"hp": 3}, {"learn": [PERK | {"name": "Another"}]}, {"sheet": {"perks": []}})
    for change in changes:
        host.send({"correct": {"name": name, "reason": "Why not", **change}})
        packed = pack_game(host.encounter.game, packed)
        assert unpack_game(host.encounter.ruleset, packed.data)[0] == host.encounter.game
