"""From rows to what they say, whether it is laid out in lines, in lists or in tables."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from rollkeeper.base import limits
from rollkeeper.base.slots import Takes
from rollkeeper.sheets.details import detail_reader
from rollkeeper.sheets.entries import REQUIREMENTS, Entries
from rollkeeper.sheets.markup import Row
from rollkeeper.sheets.pairs import MARKED, Pair, Split, split_pairs, unmarked
from rollkeeper.sheets.pasted import NAMED_PROSE, unwrapped, with_columns
from rollkeeper.sheets.remarks import Remarks
from rollkeeper.sheets.tables import Columns, Meanings, Rows, Scores, is_header
from rollkeeper.sheets.tokens import Break, Fact, Title, Token
from rollkeeper.sheets.vocabulary import Meaning, Role, Vocabulary, is_heading

_NUMBERS = re.compile(r"[-+\d\s/]+")
_TICKS = ("x", "yes", "✓", "✔", "*")
_WIDEST = 30


class Layout:
    def __init__(self, words: Vocabulary, remarks: Remarks) -> None:
        self._words = words
        self._remarks = remarks
        # The list that the lines below a heading such as "Weapons" belong to.
        self._list: Meaning | None = None
        # A label that stood alone, whose value may be on the next line.
        self._label: Pair | None = None
        self._bulleted = False
        self._after_blank = False
        self._rows: Rows | None = None
        self._scores: Scores | None = None
        self._columns: Columns | None = None
        # Of the heading that opened the list.
        self._depth = 0
        # The rows still to read, the next one last.
        self._below: list[Row] = []

    def read(self, rows: Iterable[Row]) -> Iterator[Token]:
        below = self._below = list(self._with_marks(with_columns(rows, self._words)))[::-1]
        while below:
            row = self._spread(below.pop())
            if self._list and len(row.cells) == 1:
                row = unwrapped(row, below, self._list, self._words)
            if not row.cells:
                self._list = None if row.rule else self._list
                self._after_blank, self._scores = True, None
                yield Break.RULE if row.rule else Break.BLANK
                continue
            label, self._label = self._label, None
            if label and len(row.cells) == 1 and self._is_value(label, row.cells[0]):
                yield Fact(Pair(label.meaning, label.label, row.cells[0]), row.where)
            else:
                yield from self._cells(row) if len(row.cells) > 1 else self._line(row, row.cells[0])
            self._after_blank = False
        yield from self._end_columns()

    def _with_marks(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Among skills that have no bullets, the asterisk of `* Sneak 3` is a mark."""
        rows = list(rows)
        any_star = any(row.starred for row in rows)
        for skills, group in groupby(rows, lambda row: any_star and self._is_one_of_a_group(row)):
            run = list(group)
            marks = skills and not all(row.bullet for row in run)
            yield from (replace(r, cells=(f"*{r.cells[0]}",)) if marks and r.starred else r for r in run)

    def _is_one_of_a_group(self, row: Row) -> bool:
        label = row.cells[0][: limits.NAME].rstrip("0123456789:- ") if len(row.cells) == 1 else ""
        return bool(label and (meaning := self._words.meaning(label)) and meaning.is_grouped)

    def _spread(self, row: Row) -> Row:
        """A table may be laid out with spaces alone: `STR PER END` over `5 7 4`."""
        if len(row.cells) != 1 or ":" in row.cells[0]:
            return row
        (text,) = row.cells
        cells, wide = text.split(maxsplit=_WIDEST), text.split("  ", maxsplit=_WIDEST)
        if self._rows and len(wide) == len(self._rows.labels):
            return Row(row.line, tuple(wide))
        for labels in (wide, cells):
            if len(labels) >= 3 and all(map(self._words.meaning, labels)):
                return Row(row.line, tuple(labels))
        return Row(row.line, tuple(cells)) if self._rows and _NUMBERS.fullmatch(text) else row

    def _is_value(self, label: Pair, text: str) -> bool:
        if label.meaning.slot.takes is Takes.NUMBER:
            return text[0].isdigit()
        return not (":" in text or is_heading(text) or split_pairs(text, self._words).pairs)

    def _line(self, row: Row, text: str) -> Iterator[Token]:
        alone = None if any(map(str.isdigit, text[:60])) or ":" in text[:-1] else self._words.meaning(text)
        if is_heading(text) or (alone and alone.slot.many and alone.role is Role.FIELD):
            self._list, self._rows = alone if alone and alone.slot.many else None, None
            self._bulleted, self._depth = False, row.depth
            return
        if REQUIREMENTS.match(text):
            self._remarks.unread(row.where, text)
            return
        entries = self._list and Entries(self._list, self._below, self._words, self._remarks)
        if entries and not alone and entries.is_opened_by(row, self._depth):
            self._bulleted = False
            yield entries.gather(row, text.rstrip(":"))
            return
        if alone and not self._list and (alone.is_stat or text.endswith(":") or text.lower() == "name"):
            self._label = Pair(alone, text, "")
            return
        self._remarks.count(min(len(text), limits.NOTE) // 40)
        split = split_pairs(text, self._words, row.heading)
        if entries and self._is_listed(entries.gear, row, text, split):
            self._bulleted = row.bullet
            yield entries.gather(row, text)
            return
        last = split.pairs[-1].meaning if split.pairs else None
        # An `Ammo:` line may stand under each gun of a list.
        between = last and self._list and (self._list.slot.key, last.slot.key) == ("weapons", "ammo")
        if not (between or (last and last == self._list and self._words.dialect.split(text, self._words))):
            self._list = None
        self._rows = None if split.pairs else self._rows
        yield from self._pairs(row, split)

    def _pairs(self, row: Row, split: Split) -> Iterator[Token]:
        head = split.head.strip(" :-–—,(")
        if any(map(str.isalnum, head)) and not is_heading(head):
            if len(head) <= limits.NAME and ":" not in head and (split.pairs or not row.bullet):
                yield Title(head, row.where, row.heading or bool(split.pairs))
            else:
                self._remarks.unread(row.where, head)
        elif head and not unmarked(head, self._words):
            self._remarks.unread(row.where, head)
        self._remarks.count(len(split.pairs) // 2)
        for pair in split.pairs:
            if pair.holds_others:
                yield from self._pairs(Row(row.line, bullet=True), split_pairs(pair.value, self._words))
            else:
                yield Fact(pair, row.where, aside=":" in head)
        for text in split.unread:
            self._remarks.unread(row.where, text)

    def _is_listed(self, gear: Meaning, row: Row, text: str, split: Split) -> bool:
        # Among perks, "Rad Resistance 2" is a perk and its rank.
        perk = gear.slot.key == "modifiers" and self._words.entry("perks", re.split(r"[:(\d]", text)[0])
        if split.pairs and not split.head and (perk or all(gear.holds(pair.meaning) for pair in split.pairs)):
            return row.bullet or not (self._bulleted or self._after_blank)
        if split.pairs and (not split.head or sum(pair.meaning.is_stat for pair in split.pairs) >= 3):
            return False
        if row.bullet or (gear.slot.key == "modifiers" and NAMED_PROSE.match(text)):
            return True
        label, colon, rest = text.partition(":")
        if colon and len(text) <= limits.LABEL and gear.slot.model:
            self._remarks.count(len(text) // 8)
            details = detail_reader(gear.slot, self._words).read(rest)
            return bool(details.fields or details.modifiers)
        return not (row.heading or colon) and (not self._after_blank or any(map(str.isdigit, label)))

    def _cells(self, row: Row) -> Iterator[Token]:
        meanings = [self._words.meaning(cell) for cell in row.cells]
        first = meanings[0]
        if self._scores and (score := self._scores.read(row, self._words, self._remarks)):
            yield score
        elif scores := Scores.under(row, self._remarks):
            self._scores, self._rows, self._list = scores, None, None
        elif self._scores and not first and not is_header(row, meanings):
            self._remarks.unread(row.where, " | ".join(row.cells))
        elif all(
            is_heading(cell) or unmarked(cell.lower(), self._words) in ("", "rank", "field")
            for cell in row.cells
        ):
            self._rows = self._list = None
        elif is_header(row, meanings):
            yield from self._end_columns()
            self._scores = None
            self._rows = Rows.under(row, meanings, self._list, self._remarks)
            self._list = self._rows.gear
        elif self._rows and not self._leaves_the_table(row, first):
            yield from self._rows.read(row, self._remarks)
        else:
            self._rows = None
            yield from self._labelled(row, meanings)

    def _leaves_the_table(self, row: Row, first: Meaning | None) -> bool:
        """Whether a row below a header has labels of its own, and so is none of its records."""
        if ":" in row.cells[0][:-1]:
            return bool(split_pairs(row.cells[0], self._words).pairs)
        if first and self._rows and self._rows.records and not self._rows.has_names:
            return True
        return bool(first and (first.is_name or first.is_stat) and len(row.cells) == 2)

    def _labelled(self, row: Row, meanings: Meanings) -> Iterator[Token]:
        start = next(index for index, cell in enumerate(row.cells) if cell)
        first, label, values = meanings[start], row.cells[start], row.cells[start + 1 :]
        if is_heading(label) and len(values) > 1 and not any(map(str.isdigit, "".join(values))):
            first = self._words.meaning("name")
        if first and first.is_name:
            yield from self._end_columns()
            if len(values) > 1 and not any(meanings[start + 1 :]) and ":" not in "".join(values):
                self._columns = Columns(len(values))
        if self._columns and first:
            self._columns.add(row, start, first)
        elif self._list and not first and not split_pairs(label, self._words).pairs:
            yield Fact(Pair(self._list, label, f"{label} ({', '.join(values)})"), row.where)
        else:
            yield from self._side_by_side(row, meanings)

    def _side_by_side(self, row: Row, meanings: Meanings) -> Iterator[Token]:
        """`STR | 5 | PER | 7`, or `STR: 5 | PER: 7`."""
        cells = [(cell, meaning) for cell, meaning in zip(row.cells, meanings, strict=True) if cell][::-1]
        gear: Meaning | None = None
        while cells:
            cell, meaning = cells.pop()
            pairs = split_pairs(cell, self._words).pairs
            gear = (pairs[-1].meaning if pairs[-1].meaning.slot.many else None) if pairs else gear
            if gear and not (pairs or meaning) and cell.endswith(")"):
                yield Fact(Pair(gear, gear.slot.key, cell), row.where)
            elif meaning and cells and not cell[-1].isdigit():
                numeric = meaning.slot.takes is Takes.NUMBER
                if not (numeric and cells[-1][1]):
                    self._list = None
                    value = cells.pop()[0] + (_more_of_it(cells, self._words) if numeric else "")
                    yield Fact(Pair(meaning, cell, value), row.where)
            elif pairs or ":" in cell[:-1] or not cells or row.heading:
                text = cell + (_more_of_it(cells, self._words) if cell[-1].isdigit() else "")
                yield from self._line(Row(row.line, heading=row.heading, bullet=not row.heading), text)
            elif not is_heading(cell):
                value = "" if cells[-1][1] or ":" in cells[-1][0] else f": {cells.pop()[0]}"
                self._remarks.unread(row.where, cell.rstrip(":") + value)

    def _end_columns(self) -> Iterator[Token]:
        columns, self._columns = self._columns, None
        yield from columns or ()


def _more_of_it(cells: list[tuple[str, Meaning | None]], words: Vocabulary) -> str:
    """A second number makes the first doubtful, and a tick beside a stat marks it."""
    cell = cells[-1][0] if cells else ""
    if cell.lower() in _TICKS or (cell and not unmarked(cell, words)):
        cells.pop()
        return f" {MARKED}"
    return f" | {cells.pop()[0]}" if cell.lstrip("+-").isdecimal() else ""
