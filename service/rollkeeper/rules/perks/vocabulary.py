"""What a system offers to rules: where they apply, and what they may ask about."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from rollkeeper.base.names import fold, hint

# Whose keywords a condition may ask about, as in `foe.mutated`.
OWNERS = ("self", "foe", "weapon", "scene")

# Of ASCII alone, because what counts as a letter grows with Unicode, and a ledger must replay alike for ever.
_PUNCTUATION = re.compile(r"[ -/:-@\[-`{-~]")
_SEVERAL = re.compile(rf"[,;]| (?:{'|'.join(OWNERS)})\.", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    # The numbers that a rule may change.
    stats: tuple[str, ...] = ()
    # Those of them that a sheet settles alone, with no fight or table to ask about.
    sheet_stats: tuple[str, ...] = ()
    # Each moment, with what a rule may make happen at it.
    moments: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The largest amount of each of those outcomes, which bounds the dice that a trigger can draw.
    most: Mapping[str, int] = field(default_factory=dict)
    # What may be true of an action.
    words: tuple[str, ...] = ()
    # A combatant's numbers, which `foe.` may come before, and an action's.
    sheet_numbers: tuple[str, ...] = ()
    action_numbers: tuple[str, ...] = ()
    damage_types: tuple[str, ...] = ()
    # Whether a trigger may `roll` the system's own dice.
    triggers_roll: bool = False
    # What a perk may cost.
    costs: tuple[str, ...] = ()
    # The stats and moments that no command with a `use` reaches, so that a chosen perk would never count.
    passive: tuple[str, ...] = ()
    # The stats that begin from a number on the foe's sheet, so that a cap or a floor on one asks about it.
    built_on_the_foe: tuple[str, ...] = ()
    # Whether a perk's terms also show in events that do not name the foe.
    names_perks_beside_dice: bool = False

    @property
    def numbers(self) -> tuple[str, ...]:
        own = ("hp", "maxHp", *self.sheet_numbers)
        return ("rank", *own, *(f"foe.{number}" for number in own), *self.action_numbers)

    def condition(self, typed: str) -> str:
        owner, _, keyword = typed.partition(".")
        if _SEVERAL.search(keyword):
            raise ValueError(
                f'reads "{typed}" as one keyword. Write several as a list: [foe.mutated, ranged]'
            )
        if plain(keyword):
            return f"{spelling(owner, OWNERS)}.{plain(keyword)}"
        try:
            return spelling(typed, self.words)
        except ValueError as unknown:
            raise ValueError(f"{unknown} For a keyword, say whose, as in foe.{plain(typed)}") from None


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """The form in which `Nerd Rage!` and `nerd rage` are one name."""
    return _PUNCTUATION.sub("", fold(name))


def halves(name: str) -> set[str]:
    """A double name such as `Action Boy / Action Girl` answers to either half."""
    return {plain(name), *map(plain, name.split("/"))} - {""}


def spelling(typed: str, known: Iterable[str]) -> str:
    known = tuple(known)
    for word in known:
        if plain(word) == plain(typed):
            return word
    raise ValueError(f'cannot be "{typed}" here. {hint(typed, known)}')
