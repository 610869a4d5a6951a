"""Every version of the d100 system that a ledger may name. The last opens new encounters."""

from dataclasses import replace

from rollkeeper.systems.d100.rules.ruleset import D100
from rollkeeper.systems.d100.rules.rulings import Rulings
from rollkeeper.table.engine.rulings import TABLE_V2, TABLE_V3

V2 = replace(
    D100,
    version=2,
    table_rulings=TABLE_V2,
    rulings=Rulings(
        ammo=True,
        bows=True,
        wis_weapons=True,
        critical_hits=True,
        more_range_rules=True,
        base_defense=True,
        actions_a_turn=True,
    ),
    attack_kinds=(*D100.attack_kinds, "bow"),
)
V3 = replace(V2, version=3, table_rulings=TABLE_V3)

VERSIONS = (D100, V2, V3)
