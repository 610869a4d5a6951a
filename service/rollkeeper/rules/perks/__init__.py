"""Perks, chems, abilities and house rules as data: one vocabulary for every system."""
