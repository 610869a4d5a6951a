"""From what a player typed to a `Notation`, or to a refusal that gives the spelling to use."""

import re
from collections.abc import Callable
from functools import lru_cache

from rollkeeper.base import limits
from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.dice import combat
from rollkeeper.rules.dice.notation.cursor import Cursor, invalid, quoted, too_much
from rollkeeper.rules.dice.notation.expression import Chain, Notation, Operand, bounds_of
from rollkeeper.rules.dice.notation.label import read_label
from rollkeeper.rules.dice.notation.modifiers import read_modifiers
from rollkeeper.rules.dice.notation.pool import REPEATS, Pool
from rollkeeper.rules.dice.notation.rolled import DieKind

_SIGNS = re.compile(r"[-+ ]*")
_ADDITION = re.compile(r" *([-+])")
_MULTIPLICATION = re.compile(r" *([*/])")
_OPEN = re.compile(r"\(")
_CLOSE = re.compile(r" *\)")
_NUMBER = re.compile(r"[0-9]+")
_TAG = re.compile(r" *\[ *([^\[\] ][^\[\]]*)\]")
_DICE = r"(?:d *(?P<sides>[0-9]+|%)|d(?P<letter>[fc])|cd(?P<after>[0-9]+)?)"
_FIRST_POOL = re.compile(rf"(?:(?P<size>[0-9]+) *)?{_DICE}")
# Once there are dice, the 5 of `1d20+5 d6` or `1d20+5 DC 12` is more likely a bonus than a number of dice.
_LATER_POOL = re.compile(rf"(?:(?P<size>[0-9]+)(?: +(?=d ))?)?{_DICE}")
_REPEATED = re.compile(r" *#[-+*/(0-9 ]*(?:d *[0-9%]|cd[0-9]|(?<=[0-9])(?:d[fc]|cd)|(?:df|cd)\b)")
_SPACE_OUTSIDE_TAGS = re.compile(r"(\[[^\]]*\])| ")

_SPECIAL_DICE = {"%": (100, DieKind.NUMBERED), "f": (3, DieKind.FATE), "c": (combat.SIDES, DieKind.COMBAT)}


@lru_cache(maxsize=1024)
def parse(text: str, *, strict: bool = True) -> Notation:
    """Read notation, refusing whatever is unclear, past a limit, or able to go wrong once it is rolled.

    Version 1 ledgers hold spellings that mean something else in other dice tools. `strict=False` reads those.
    """
    if len(text) > limits.NOTATION_CHARACTERS:
        raise _too_long(f"This has {len(text):,}")
    parser = _Parser(Cursor(text, strict))
    term = parser.sum()
    if strict and not parser.dice:
        _refuse_repeats(parser.cursor, term)
    label = read_label(parser.cursor)
    return Notation(_canonical(term), label, parser.most_dice, term)


def parse_field(text: str, field: str, *, strict: bool) -> Notation:
    """The notation in one field of a command, which a refusal then names."""
    try:
        return parse(text, strict=strict)
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.message, field) from None


def _canonical(term: Operand) -> str:
    """It has to parse again, so it gives up its spaces sooner than pass the limit."""
    text = term.text
    if len(text) > limits.NOTATION_CHARACTERS:
        text = _SPACE_OUTSIDE_TAGS.sub(r"\1", text)
    if len(text) > limits.NOTATION_CHARACTERS:
        raise _too_long(f"Written in full, with 1d6 for d6, this has {len(text):,}")
    return text


def _too_long(found: str) -> Refusal:
    return too_much(f"Notation is limited to {limits.NOTATION_CHARACTERS} characters. {found}: shorten it.")


class _Parser:
    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.depth = 0
        self.dice = 0
        self.most_dice = 0

    def sum(self) -> Operand:
        term = self._chain(_ADDITION, self._product)
        if self.cursor.strict:
            _refuse_marked_critical(term)
        return term

    def _product(self) -> Operand:
        return self._chain(_MULTIPLICATION, self._term)

    def _chain(self, signs: re.Pattern[str], read_operand: Callable[[], Operand]) -> Operand:
        first = read_operand()
        text, lowest, highest = first.text, first.lowest, first.highest
        rest = []
        while found := self.cursor.take(signs):
            sign, operand = found[1], read_operand()
            rest.append((sign, operand))
            text += f" {sign} {operand.text}"
            if sign == "/":
                _check_divisor(operand)
            lowest, highest = bounds_of(lowest, highest, sign, operand)
            _check_size(text, max(-lowest, highest))
        return Operand(Chain(first, tuple(rest)), text, lowest, highest) if rest else first

    def _term(self) -> Operand:
        signs = self.cursor.take(_SIGNS)
        body, text, lowest, highest = self._body()
        tag = None
        if found := self.cursor.take(_TAG):
            tag = self.cursor.free_text("tag", *found.span(1))
            text += f"[{tag}]"
        if signs and signs[0].count("-") % 2:
            return Operand(body, f"-{text}", -highest, -lowest, negated=True, tag=tag)
        return Operand(body, text, lowest, highest, tag=tag)

    def _body(self) -> tuple[int | Pool | Chain, str, int, int]:
        if found := self.cursor.take(_LATER_POOL if self.dice else _FIRST_POOL):
            pool = self._pool(found)
            return pool, str(pool), *pool.bounds
        if found := self.cursor.take(_NUMBER):
            number = int(found[0])
            _check_size(found[0], number)
            return number, str(number), number, number
        if self.cursor.take(_OPEN):
            inner = self._parenthesised()
            return Chain(inner, ()), f"({inner.text})", inner.lowest, inner.highest
        if self.cursor.rest.startswith("{"):
            raise invalid(
                f"{self.cursor.quote_rest()} groups rolls as Roll20 and Foundry do, which Rollkeeper cannot. "
                "Make each roll alone or, for dice of one size, write as in 2d8kh1."
            )
        where = f"at {self.cursor.quote_rest()}" if self.cursor.rest else "at the end"
        raise invalid(
            f"Expected dice or a number {where}. Write a roll such as 2d6 + 3, with any label after it."
        )

    def _parenthesised(self) -> Operand:
        self.depth += 1
        if self.depth > limits.NOTATION_NESTING:
            raise too_much(f"Parentheses are limited to {limits.NOTATION_NESTING} deep. Take some out.")
        inner = self.sum()
        if not self.cursor.take(_CLOSE):
            where = f"before {self.cursor.quote_rest()}" if self.cursor.rest else "at the end"
            raise invalid(f'Expected ")" {where}. Close every "(", and write any label after the whole roll.')
        self.depth -= 1
        return inner

    def _pool(self, found: re.Match[str]) -> Pool:
        if found["size"] and found["after"]:
            raise invalid(
                f"{quoted(found[0])} gives the number of combat dice twice. Write it once, as in 4dc."
            )
        size = int(found["size"] or found["after"] or 1)
        name = found["sides"] or found["letter"] or "c"
        sides, kind = _SPECIAL_DICE.get(name) or (int(name), DieKind.NUMBERED)
        if sides == 0:
            raise invalid("A d0 has no faces. Give the die at least one side, or write 0.")
        if sides > limits.SIDES:
            raise too_much(f"A die is limited to {limits.SIDES:,} sides, and {quoted(found[0])} has more.")
        self.dice += size
        if self.dice > limits.DICE:
            raise too_much(f"A roll is limited to {limits.DICE:,} dice. Split it into smaller rolls.")
        pool = read_modifiers(self.cursor, Pool(size, sides, kind))
        self.most_dice += pool.most_dice
        if self.most_dice > limits.DRAWS:
            raise too_much(
                f"A die may explode or re-roll {REPEATS} times, so this roll could draw {self.most_dice:,} "
                f"dice, and the limit is {limits.DRAWS:,}. Split it into smaller rolls."
            )
        return pool


def _refuse_repeats(cursor: Cursor, term: Operand) -> None:
    if cursor.peek(_REPEATED):
        repeated = cursor.typed[cursor.plain.index("#", cursor.place) + 1 :]
        raise invalid(
            f"{quoted(term.text + '#')} repeats a roll in some dice tools, and here it would roll no dice. "
            f"Roll {quoted(repeated)} by itself, once for each result."
        )


def _refuse_marked_critical(term: Operand) -> None:
    """Counts may be added to counts, as in `1d8cs>=6 + 1d10cs>=6`, which is a pool of mixed dice."""
    if not isinstance(term.body, Chain) or not any(sign in "+-" for sign, _ in term.body.rest):
        return
    counts = [_count_in(term.body.first), *(_count_in(operand) for _, operand in term.body.rest)]
    if all(counts):
        return
    for pool in filter(None, counts):
        if len(pool.kept(pool.size)) == 1:
            unmarked = re.sub(rf"\b{re.escape(str(pool))}\b", str(pool._replace(success=None)), term.text)
            raise invalid(
                f"{pool} marks criticals in Roll20, but here it counts one die, as 0 or 1. "
                f"To add to the die, write {unmarked}. To count it, roll {pool} by itself."
            )


def _count_in(term: Operand) -> Pool | None:
    """The pool, if this is one with `cs`, in parentheses or not."""
    if isinstance(term.body, Chain):
        return None if term.body.rest else _count_in(term.body.first)
    return term.body if isinstance(term.body, Pool) and term.body.success else None


def _check_divisor(operand: Operand) -> None:
    if operand.lowest <= 0 <= operand.highest:
        raise invalid(
            f"The divisor {quoted(operand.text)} could be 0, since it lies from {operand.lowest} to "
            f"{operand.highest}. Divide by something that is always above 0, or always below."
        )


def _check_size(text: str, size: int) -> None:
    if size > limits.SAFE_INTEGER:
        raise too_much(
            f"{quoted(text)} could pass {limits.SAFE_INTEGER:,}, the limit on a total. Make it smaller."
        )
