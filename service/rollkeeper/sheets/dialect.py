"""What a system tells the importer beyond its models. A ruleset's `importer` loads it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rollkeeper.base.model import Json
from rollkeeper.rules.engine.ruleset import Ruleset

if TYPE_CHECKING:
    from rollkeeper.sheets.draft import Draft
    from rollkeeper.sheets.gear import Gear, Piece
    from rollkeeper.sheets.pairs import Pair, Split
    from rollkeeper.sheets.vocabulary import Vocabulary


@dataclass(frozen=True)
class Dialect:
    # Each line is the names of one field or choice, such as "dex, dexterity".
    synonyms: tuple[str, ...] = ()
    # Labels that say more than their field's name: each gives the field, and what it implies.
    labels: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    # Stats that are often given as one row of numbers, under the word that their initials spell.
    initials: tuple[str, ...] = ()
    # Stats whose names are everyday words, so that prose may follow them: `Body: wiry`.
    everyday: tuple[str, ...] = ()
    # A pattern for what singles out a stat, before or after its number.
    mark: str = r"\*"
    # Reads a line that has a form of its own, and returns None for any other.
    split: Callable[[str, "Vocabulary"], "Split | None"] = lambda text, words: None
    # The fields that the system reads itself. They are read in this order, after all the others.
    readers: Mapping[str, Callable[["Draft", "Pair", str], None]] = field(default_factory=dict)
    # Takes from a list the pieces that it can read as rules, before the rest are read.
    take_rules: Callable[["Draft", "Gear"], None] = lambda draft, gear: None
    # Reads a perk that is not all modifiers, and returns False if it cannot.
    read_perk: Callable[["Draft", "Piece"], bool] = lambda draft, piece: False
    # The words among a weapon's details that are its keywords.
    weapon_keywords: tuple[str, ...] = ()
    # The fields that this draft must give, though the model has defaults for them.
    required: Callable[["Draft"], list[str]] = lambda draft: []
    # Has the last word on the finished sheet.
    settle: Callable[[Json, "Draft"], None] = lambda sheet, draft: None
    # Knows and reads another program's JSON.
    is_export: Callable[[Json], bool] = lambda document: False
    read_export: Callable[[Json, "Draft"], None] = lambda document, draft: None
    # Puts JSON that is nearly a sheet, such as a character builder's, in the usual words.
    plain_sheet: Callable[[Json, "Draft"], Json] = lambda document, draft: document


def dialect_of(ruleset: Ruleset) -> Dialect:
    return ruleset.importer() or Dialect()
