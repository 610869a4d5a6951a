"""What differs between versions of the d100 system. The defaults are version 1."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Switches:
    # Guns and bows can run out.
    ammo: bool = False
    bows: bool = False
    # A weapon may go by WIS.
    wis_weapons: bool = False
    critical_hits: bool = False
    # Bands in metres, a penalty for every so many metres, and rows beyond effective range.
    more_range_rules: bool = False
    # The options of these names.
    base_defense: bool = False
    actions_a_turn: bool = False
