"""Every version of Nukaloha that a ledger may name. The last opens new encounters."""

from dataclasses import replace

from rollkeeper.rules.engine.switches import SHARED_V2, SHARED_V3
from rollkeeper.systems.nukaloha.rules.ruleset import NUKALOHA

V2 = replace(NUKALOHA, version=2, shared_switches=SHARED_V2)
V3 = replace(V2, version=3, shared_switches=SHARED_V3)

VERSIONS = (NUKALOHA, V2, V3)
