"""What copying from a page loses: a table's columns, and where a long entry ends."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby

from rollkeeper.base import limits
from rollkeeper.base.reading import shown
from rollkeeper.sheets.details import detail_reader
from rollkeeper.sheets.markup import Row
from rollkeeper.sheets.pairs import split_pairs
from rollkeeper.sheets.remarks import doubt
from rollkeeper.sheets.vocabulary import Meaning, Vocabulary, any_of, is_heading

# An entry of a list that is a name and then prose.
NAMED_PROSE = re.compile(
    r"[^\W\d][^:,]{0,40}?(?:[.:]| [–—])(?=.*(?: [a-z’']++){3}| .*\.$)"
    r"|[A-Z][A-Z'’ .()/-]{2,60}+(?:[:–—] .|(?<=\.)$)"
)

_LONGEST_LABEL = 3
_WIDEST = 30


@cache
def _value(words: Vocabulary) -> re.Pattern[str]:
    """One cell: a number with its unit, a dash or a word, and more of them after a comma."""
    units = any_of((*words.spellings("damage"), "d6", "lb", "lbs", "kg", "m"))
    unit = rf"(?: ?\[?(?:{units})\b[.\]]?)?"
    one = rf"(?:[-+±]?\d++(?:/\d++)?{unit}|[-–—/]|n/a|[a-z]++)(?: ?\([^()]*+\){unit})?"
    return re.compile(rf"{one}(?:[;,] ?{one})*+", re.IGNORECASE)


def with_columns(rows: Iterable[Row], words: Vocabulary) -> Iterator[Row]:
    """`STR PER END` over `5 7 4`, with nothing but spaces between them."""
    labels: list[str] = []
    waiting: list[Row] = []
    for row in rows:
        text = row.cells[0] if len(row.cells) == 1 and len(row.cells[0]) <= limits.LABEL else ""
        if waiting and not row.cells:
            continue
        if waiting and ":" not in text and re.match(r"[-+±–—/\d]", text):
            values = _value(words).findall(text)
            if len(values) > len(labels):
                # Then words that stand together are one value.
                values = [
                    " ".join(run) for _, run in groupby(values, lambda cell: cell.isalpha() or object())
                ]
            # A dash for the first value looks like a bullet.
            values = ["-"] * (row.bullet and len(values) < len(labels)) + values
            if len(values) != len(labels) or _value(words).sub("", text).strip():
                message = f"It is not clear which value is whose under {shown(waiting[0].cells[0])}."
                raise doubt(row.where, f"{message} Part the columns with |, and write - for none.")
            yield from (Row(waiting.pop().line, tuple(labels)), Row(row.line, tuple(values)))
            continue
        yield from waiting
        labels = [] if ":" in text or any(map(str.isdigit, text)) else _labels(text, words)
        known = [meaning for meaning in map(words.meaning, labels) if meaning]
        numeric = len(known) >= max(2, len(labels) - 1) and all(m.is_stat or m.is_amount for m in known)
        waiting = [row] if numeric else []
        if not waiting:
            yield row
    yield from waiting


def _labels(text: str, words: Vocabulary) -> list[str]:
    """The longest labels that we know. The words between two of them are one label that we do not."""
    rest, labels, known = text.split()[:_WIDEST], list[str](), True
    while rest:
        runs = (" ".join(rest[:length]) for length in range(_LONGEST_LABEL, 0, -1))
        label = next(filter(words.meaning, runs), "")
        if label or known:
            labels.append(label or rest[0])
        else:
            labels[-1] += f" {rest[0]}"
        rest, known = rest[len(label.split()) or 1 :], bool(label)
    return labels


def unwrapped(row: Row, below: list[Row], gear: Meaning, words: Vocabulary) -> Row:
    """A list's entry with the lines that it runs on to, which are taken off the end of `below`."""
    (text,) = row.cells
    while below and len(text) < limits.NOTE and _runs_on(text, below[-1], gear, words):
        more = below.pop().cells[0]
        text += more if text.endswith("-") and text[-2:-1].isalpha() else f" {more}"
    return replace(row, cells=(text[: limits.NOTE],))


def _runs_on(text: str, row: Row, gear: Meaning, words: Vocabulary) -> bool:
    if len(row.cells) != 1 or row.bullet or row.heading or len(text) < 40:
        return False
    (more,) = row.cells
    own_form = words.dialect.split(text, words)
    prose = gear.slot.key in ("modifiers", "items") and NAMED_PROSE.match(text)
    if not (own_form or prose) or words.dialect.split(more, words):
        return False
    if re.match(r"\w[^.,]{0,40}?(?::| [–—] )", more) or is_heading(more):
        return False
    if own_form:
        details = detail_reader(gear.slot, words).read(more[: limits.LABEL])
        if text.endswith((",", "-")) or len(details.fields) > len(details.unread):
            return True
    split = split_pairs(more, words)
    labelled = words.meaning(more) or (split.pairs and not split.head and len(split.pairs[0].value) < 12)
    if labelled and not (more[0].islower() and more.endswith(".")):
        return False
    return more[0].islower() or (not text.endswith(".") and (more.endswith(".") or len(more) >= 40))
