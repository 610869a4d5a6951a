"""What a system tells the importer beyond its models. A ruleset's `importer` loads it."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.registry import newest_rulesets

if TYPE_CHECKING:
    from rollkeeper.sheets.draft import Draft
    from rollkeeper.sheets.gear import Gear, Piece
    from rollkeeper.sheets.pairs import Pair, Split
    from rollkeeper.sheets.remarks import Remarks
    from rollkeeper.sheets.vocabulary import Vocabulary

log = logging.getLogger(__name__)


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
    # For a library: reads another program's item as one of a sheet's lists and a thing, or returns None.
    read_item: Callable[[Json, "Vocabulary", "Remarks"], tuple[str, Json] | None] = lambda *_: None
    # For a library: has the last word on a thing of that list, from a spreadsheet or YAML.
    plain_thing: Callable[[str, Json, "Vocabulary"], Json] = lambda _, thing, __: thing


def dialect_of(ruleset: Ruleset) -> Dialect:
    try:
        return ruleset.importer() or Dialect()
    except Exception as error:
        message = f"The importer of {ruleset.name} failed to load: {type(error).__name__}: {error}"
        raise Refusal(Code.MISCONFIGURED, message, "ruleset") from error


def system_of_export(document: Json) -> Ruleset | None:
    """The installed system that knows this as another program's export. A faulty importer knows none."""
    for ruleset in newest_rulesets():
        try:
            if dialect_of(ruleset).is_export(document):
                return ruleset
        except Exception:
            log.debug("The importer of %s was passed over.", ruleset.name, exc_info=True)
    return None
