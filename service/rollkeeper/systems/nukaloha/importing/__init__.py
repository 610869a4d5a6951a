"""The words of a Nukaloha sheet that its models alone do not explain."""

from rollkeeper.sheets.dialect import Dialect
from rollkeeper.sheets.experience import XP_READERS
from rollkeeper.systems.nukaloha.importing.perks import take_rules

DIALECT = Dialect(
    synonyms=("wpn, cd, dc, combat dice", "xp, bounty", "xp earned, earned xp"),
    initials=("str", "per", "end", "cha", "int", "agl", "lck"),
    readers=XP_READERS,
    take_rules=take_rules,
)
