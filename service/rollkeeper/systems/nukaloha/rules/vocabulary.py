"""What a Nukaloha rule may say. docs/systems/nukaloha.md explains each word."""

from rollkeeper.rules.perks import triggers
from rollkeeper.rules.perks.vocabulary import Vocabulary

_PASSIVE = ("agl", "toDodge", "detection", "damageTaken", "healing", "regained")

VOCABULARY = Vocabulary(
    stats=("str", "per", "lck", "wpn", "toHit", "critThreshold", "damage", "critDamage", *_PASSIVE, "maxHp"),
    sheet_stats=("maxHp",),
    moments=triggers.MOMENTS,
    most=triggers.MOST,
    words=("melee", "ranged", "sneak", "critical"),
    sheet_numbers=("str", "per", "end", "cha", "int", "agl", "lck", "level"),
    action_numbers=("wpn", "round"),
    passive=(*_PASSIVE, "turnStart"),
)
