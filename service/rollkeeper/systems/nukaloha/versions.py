"""Every version of Nukaloha that a ledger may name. The last opens new encounters."""

from dataclasses import replace

from rollkeeper.systems.nukaloha.rules.ruleset import NUKALOHA
from rollkeeper.table.engine.rulings import TABLE_V2, TABLE_V3

V2 = replace(NUKALOHA, version=2, table_rulings=TABLE_V2)
V3 = replace(V2, version=3, table_rulings=TABLE_V3)

VERSIONS = (NUKALOHA, V2, V3)
