"""What a d100 rule may say. docs/systems/d100.md explains each word."""

from rollkeeper.rules.perks import triggers
from rollkeeper.rules.perks.vocabulary import Vocabulary

_PASSIVE = ("initiative", "speed", "defense", "damageTaken", "firstAid", "healing", "regained")

VOCABULARY = Vocabulary(
    stats=("str", "dex", "wis", "attack", "rangePenalty", "criticalAt", "damage", *_PASSIVE, "maxHp"),
    sheet_stats=("maxHp",),
    moments=triggers.MOMENTS,
    most=triggers.MOST,
    words=(
        "melee",
        "ranged",
        "handgun",
        "shotgun",
        "rifle",
        "bow",
        "critical",
        "recover",
        "firstAid",
        "item",
    ),
    sheet_numbers=("str", "dex", "wis"),
    action_numbers=("distance", "round"),
    costs=("ammo",),
    passive=(*_PASSIVE, "turnStart"),
)
