"""Every version of the d100 system that a ledger may name. The last opens new encounters."""

from dataclasses import replace

from rollkeeper.rules.engine.switches import SHARED_V2, SHARED_V3
from rollkeeper.systems.d100.rules.ruleset import D100
from rollkeeper.systems.d100.rules.switches import Switches

V2 = replace(
    D100,
    version=2,
    shared_switches=SHARED_V2,
    switches=Switches(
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
V3 = replace(V2, version=3, shared_switches=SHARED_V3)

VERSIONS = (D100, V2, V3)
