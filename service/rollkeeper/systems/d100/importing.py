"""The words of a d100 sheet that its models alone do not explain."""

from rollkeeper.sheets.dialect import Dialect
from rollkeeper.sheets.experience import XP_READERS

DIALECT = Dialect(
    synonyms=(
        "dex, dexterity",
        "wis, wisdom",
        "speed, movement, move, spd",
        "position, pos",
        "armor, dr, damage resistance, resistance, resistances",
        "handgun, pistol",
        "accuracy, acc",
        "absorb, absorbs, absorption, absorb dr",
        "durability, dur",
        "repair, repairs",
    ),
    readers=XP_READERS,
    everyday=("position",),
)
