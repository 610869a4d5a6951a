"""Reading the modifiers after a pool, in every spelling that means one thing."""

import re
from copy import copy

from rollkeeper.base import limits
from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.dice.notation.cursor import Cursor, invalid, quoted, too_much
from rollkeeper.rules.dice.notation.dialects import refuse_foreign_modifiers
from rollkeeper.rules.dice.notation.pool import REPEATS, Condition, Pick, Pool
from rollkeeper.rules.dice.notation.rolled import DieKind

_CONDITION = r"(?: *(?P<comparison>[<>]=?|[=≤≥]) *(?P<minus>-)?(?=[0-9]))?"
_MODIFIER = re.compile(
    r"(?:(?P<pick>k[hl]?|[dp][hl])(?: +(?=[0-9]))?|(?P<drop>d)|(?P<clamp>min?|max?)(?=[0-9])"
    r"|(?P<test>ro|rr|cs|[re](?=[0-9]| *[<>=≤≥]=? *-?[0-9])|!!?|x)"
    rf"(?:(?<=x) +(?=[0-9]))?{_CONDITION})(?P<number>[0-9]+)?"
)
_FIRST_LETTER = re.compile(" *[a-z!]")
_GAP = re.compile(" +")
# After a space, `d6` may as well be a die as a drop.
_DIE = re.compile(r"d *[0-9%]")
_WORD_END = re.compile(r"$|[-+*/ )\[#]")
_COMMENT = re.compile(r" +(!!?)(?= +[^-+*/ )\[#<>=≤≥])")
_INCOMPLETE = ("ro", "rr", "cs")

_PICKS = {"k": "kh", "d": "dl", "ph": "dh", "pl": "dl"}
_COMPARISONS = {None: "=", "≤": "<=", "≥": ">="}
_LARGEST_NUMBER = limits.SIDES * (1 + REPEATS)


def read_modifiers(cursor: Cursor, pool: Pool) -> Pool:
    _refuse_touching_foreigners(cursor)
    while True:
        if cursor.strict:
            refuse_comment(cursor)
        if not (modifiers := take_modifiers(cursor)):
            return pool
        if pool.kind is DieKind.COMBAT:
            raise invalid(f"Combat dice take no modifiers. Write {pool}, or roll plain d6s.")
        for modifier in modifiers:
            pool = _modified(pool, modifier)


def _refuse_touching_foreigners(cursor: Cursor) -> None:
    """Before ours are applied, so that the `d` of Foundry's `df=1` is not explained as a drop."""
    if cursor.peek(_GAP) or not cursor.peek(_FIRST_LETTER):
        return
    ahead = copy(cursor)
    take_modifiers(ahead)
    if not ahead.peek(_WORD_END):
        refuse_foreign_modifiers(cursor)


def refuse_comment(cursor: Cursor) -> None:
    """Refuse a `!` that stands alone before words."""
    if not cursor.peek(_COMMENT):
        return
    ahead = copy(cursor)
    mark = ahead.take(_COMMENT)
    if mark and not take_modifiers(ahead):
        raise invalid(
            f'A "{mark[1]}" between spaces begins a comment in Dice Maiden, and explodes dice elsewhere. '
            f"For a label, write # in its place. To explode, write {mark[1]} straight after the dice."
        )


def take_modifiers(cursor: Cursor) -> list[re.Match[str]]:
    """The modifiers that touch the cursor, or else the next word, if it can be nothing but modifiers."""
    if not cursor.peek(_FIRST_LETTER):
        return []
    start = cursor.place
    spaced = cursor.take(_GAP)
    modifiers = []
    if not (spaced and cursor.peek(_DIE)):
        while modifier := cursor.take(_MODIFIER):
            modifiers.append(modifier)
    if spaced and not (modifiers and cursor.peek(_WORD_END) and not _could_be_a_word(modifiers)):
        cursor.place = start
        return []
    return modifiers


def _could_be_a_word(modifiers: list[re.Match[str]]) -> bool:
    """Letters such as `DX` spell two modifiers only by chance."""
    word = "".join(modifier[0] for modifier in modifiers)
    return word.isalpha() and (len(modifiers) > 1 or word in _INCOMPLETE)


def _modified(pool: Pool, modifier: re.Match[str]) -> Pool:
    name = modifier["pick"] or modifier["drop"] or modifier["clamp"] or modifier["test"]
    number = int(modifier["number"]) if modifier["number"] else None
    if number and number > _LARGEST_NUMBER:
        raise too_much(f"The number in {quoted(modifier[0])} is past the limit of {_LARGEST_NUMBER:,}.")
    if modifier["test"]:
        comparison = _COMPARISONS.get(modifier["comparison"], modifier["comparison"])
        condition = (
            None if number is None else Condition(comparison, -number if modifier["minus"] else number)
        )
        changed = _tested(pool, name, condition)
    elif modifier["clamp"]:
        changed = _clamped(pool, name, int(modifier["number"]))
    else:
        changed = _picked(pool, Pick(_PICKS.get(name, name), 1 if number is None else number))
    if _out_of_order(pool, changed):
        raise invalid(
            f"Dice tools disagree on {quoted(modifier[0])} after {pool}. Re-rolls come first, then "
            f"explosions, clamps, keeps or drops, and counting. For that order, write {changed} there."
        )
    return changed


def _out_of_order(pool: Pool, changed: Pool) -> bool:
    """Clamps may follow a keep or a drop, since either order gives the same total."""
    settled = bool(pool.picks) or pool.minimum is not None or pool.maximum is not None
    explodes = pool.explodes or pool.compounds
    if changed.reroll != pool.reroll:
        return bool(pool.success) or settled or explodes
    return bool(pool.success) or (settled and explodes != (changed.explodes or changed.compounds))


def _tested(pool: Pool, name: str, condition: Condition | None) -> Pool:
    if name in ("!", "!!", "x") and condition is None:
        return _exploding(pool, compounds=name == "!!")
    if condition is None:
        raise invalid(f'"{name}" needs a number to match, as in {name}1 or {name}>=5.')
    if name == "r":
        raise _unclear_reroll(condition)
    if name == "cs":
        if pool.success:
            raise invalid(f"{pool} already counts its dice. Give it one cs.")
        return pool._replace(success=condition)
    if name in ("ro", "rr"):
        return _rerolling(pool, condition, 1 if name == "ro" else REPEATS)
    raise _unclear_explosion(pool, name, condition)


def _unclear_reroll(condition: Condition) -> Refusal:
    message = (
        f'"r{condition}" re-rolls once in some dice tools and repeatedly in others. '
        f"Write ro{condition} for once, or rr{condition} to go on until it stops matching."
    )
    if inclusive := condition.inclusive:
        message += f" Roll20 includes the number: for that, write ro{inclusive} or rr{inclusive}."
    elif condition.comparison == "=" and condition.number > 1:
        message += f" Dice Maiden re-rolls lower faces too: for that, write ro<={condition}."
    return invalid(message)


def _unclear_explosion(pool: Pool, name: str, condition: Condition) -> Refusal:
    message = (
        f'Dice tools disagree on "{name}{condition}". Here only the top face explodes, as often as it shows'
    )
    lowest, top = pool.face_values
    if condition.matches(top) and not (condition.matches(top - 1) or condition.matches(lowest)):
        message += f": if you mean that, write {pool._replace(explodes=name != '!!', compounds=name == '!!')}"
    if name == "x" and condition.comparison == "=":
        message += f". To multiply, write {pool} * {condition.number}"
    return invalid(f"{message}.")


def _exploding(pool: Pool, compounds: bool) -> Pool:
    if pool.explodes or pool.compounds:
        raise invalid(f"{pool} already explodes. Give it one ! or one !!.")
    if pool.sides == 1:
        raise invalid("A d1 always shows its top face, so it would never stop exploding. Leave out the !.")
    return pool._replace(explodes=not compounds, compounds=compounds)


def _rerolling(pool: Pool, condition: Condition, most: int) -> Pool:
    if pool.reroll:
        raise invalid(f"{pool} already re-rolls. Give it one re-roll: ro<3 covers both 1 and 2.")
    if most > 1 and all(map(condition.matches, pool.face_values)):
        raise invalid(
            f"Every face of {pool} matches rr{condition}, so it would never stop. "
            f"Write ro{condition} to re-roll once."
        )
    return pool._replace(reroll=condition, most_rerolls=most)


def _clamped(pool: Pool, name: str, number: int) -> Pool:
    raises = name.startswith("mi")
    if (pool.minimum if raises else pool.maximum) is not None:
        raise invalid(f"{pool} is already clamped. Give it at most one min and one max.")
    pool = pool._replace(minimum=number) if raises else pool._replace(maximum=number)
    if pool.minimum is not None and pool.maximum is not None and pool.minimum > pool.maximum:
        raise invalid(f"In {pool} the minimum is above the maximum. Swap them, or leave one out.")
    return pool


def _picked(pool: Pool, pick: Pick) -> Pool:
    if pool.picks and "k" in (pick.name[0], pool.picks[0].name[0]):
        raise invalid(
            "Dice tools disagree on a keep beside another keep or a drop. "
            "Use one keep, or drops alone: 3d6dh1dl1 leaves the middle die."
        )
    return pool._replace(picks=(*pool.picks, pick))
