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
    # A looted gun that counted no ammo has none, and a looted grenade is one.
    loot_counts_ammo: bool = False
    robots_rest: bool = True
    # An item may be a device, which a robot can use.
    devices: bool = False
    # A repair kit mends power armor.
    armor_repairs: bool = False
    # A chem that raises the maximum HP heals as much again, though it raises nothing the second time.
    a_second_dose_heals: bool = True
    # A perk's splash reaches the holder's enemies first, and the holder last.
    splash_spares_friends: bool = False
    # Armor and clothing are named things, and DR follows from those that are worn.
    apparel: bool = False
    # A test may pause for re-rolls, and the GM may ask for one.
    paused_tests: bool = False
    # Experience earns levels.
    levels: bool = False
