"""What differs between versions of Fallout 2d20. The defaults are version 1."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Switches:
    # Whoever is active stands up when a fight ends, and when they are back on their feet outside one.
    stand_up_after_fights: bool = False
    robots_sleep: bool = True
    # A weapon may go by Athletics.
    bows: bool = False
    power_armor: bool = False
    # Whoever is left with 0 HP when a chem wears off drops.
    drop_when_a_chem_ends: bool = False
