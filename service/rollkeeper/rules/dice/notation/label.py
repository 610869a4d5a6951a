"""Reading what follows the last term. It is a label, unless it looks like more of the roll."""

import re

from rollkeeper.rules.dice.notation.cursor import Cursor, invalid, quoted
from rollkeeper.rules.dice.notation.dialects import refuse_foreign_modifiers
from rollkeeper.rules.dice.notation.modifiers import refuse_comment, take_modifiers

_COMPARISON = re.compile(r" *((?:[<>]=?|[=≤≥]) *-?[0-9]+)")
_HIDDEN = re.compile(
    r"""
      ^\W* (?: \d+ (?!\d|st\b|nd\b|rd\b|th\b) | (?:dc|cd)\b (?!\W*\d) | d\ +\d )  # 5, but not 2nd or DC 15
    | [-+*/^<>=≤≥] [(\ ]*   (?: \.?\d | d[\d%] | (?:df|dc|cd)\b )                 # fire +5
    | (?<![^\W_]) (?: \d*d (?:\d|%|f\b) | \d+(?:dc|cd)\b | cd\d )                 # fire 2d6
    | \b (?: k[hl]? | [dp][hl] | r[or]? | cs | min? | max? | [ex] ) \d+ \b         # stats k3
    | ^\ * (?: r[or]? | cs | min | max ) \ +\d                                     # min 10
    """,
    re.VERBOSE,
)
_ADVANTAGE = re.compile(r" +(adv|dis)(?: |$)")


def read_label(cursor: Cursor) -> str | None:
    if not cursor.rest:
        return None
    bare = cursor.rest.partition("#")[0]
    if bare.strip(" "):
        _refuse_leftovers(cursor, bare)
        start = cursor.place
    else:
        start = cursor.place + len(bare) + 1
    return cursor.free_text("label", start, len(cursor.plain)) or None


def _refuse_leftovers(cursor: Cursor, bare: str) -> None:
    rest = cursor.quote_rest()
    if comparison := cursor.peek(_COMPARISON):
        condition = comparison[1].replace(" ", "")
        inclusive = re.sub("^([<>])(?!=)", r"\1=", condition)
        roll20 = f", or cs{inclusive} to include the number as Roll20 does" if inclusive != condition else ""
        raise invalid(
            f"{quoted(condition)} tests the sum in some dice tools and each die in others. To count the dice "
            f"that match, write cs{condition} straight after them{roll20}. For the sum, leave it out."
        )
    if bare.lstrip(" ").startswith(")"):
        raise invalid('A ")" closes nothing. Take it out, or add its "(".')
    if bare.lstrip(" ").startswith("["):
        raise invalid(f"Cannot read {rest} as a tag. A term takes one, with text in it, as in 1d6[fire].")
    if not bare.startswith(" "):
        raise invalid(
            f"Cannot read {rest}. Numbers are whole, terms are joined by + - * or /, "
            "modifiers follow their dice, and a label follows a space or a #."
        )
    if cursor.peek(_ADVANTAGE):
        raise invalid(
            f"{rest} changes the roll in some dice tools and is a label in others. "
            "In place of 1d20, write 2d20kh1 for advantage or 2d20kl1 for disadvantage. "
            "If it is a label, put # before it."
        )
    if cursor.strict:
        refuse_comment(cursor)
        refuse_foreign_modifiers(cursor)
    if _HIDDEN.search(bare) or take_modifiers(cursor):
        raise invalid(
            f"{rest} looks like part of the roll. Join a term with + or -, put a modifier straight after "
            "its dice, as in 4d6kh3+2, and write the label last. If it is all label, put # before it."
        )
