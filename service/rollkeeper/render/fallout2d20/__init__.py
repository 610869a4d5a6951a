"""Fallout 2d20's events, in words."""

from rollkeeper.render.fallout2d20 import harm, rules, turns  # noqa: F401  (each registers its events)
