"""From rows to what they say: labelled values, titles and breaks, whether in lines, lists or tables."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from rollkeeper import limits
from rollkeeper.reading import shown
from rollkeeper.sheets.details import detail_reader
from rollkeeper.sheets.markup import Row
from rollkeeper.sheets.pairs import Pair, split_pairs
from rollkeeper.sheets.remarks import Remarks, doubt
from rollkeeper.sheets.vocabulary import HEADINGS, Meaning, Role, Vocabulary
from rollkeeper.slots import Takes, squash

_NUMBERS = re.compile(r"[\d\s/]+")


@dataclass(frozen=True)
class Fact:
    pair: Pair
    where: str


@dataclass(frozen=True)
class Title:
    text: str
    where: str
    heading: bool


class Break(Enum):
    BLANK = auto()
    RULE = auto()
    # A table's next row or column is certainly another sheet.
    SHEET = auto()


Said = Fact | Title | Break


class Layout:
    def __init__(self, words: Vocabulary, remarks: Remarks) -> None:
        self._words = words
        self._remarks = remarks
        # The list that the lines below a heading such as "Weapons" belong to.
        self._list: Meaning | None = None
        self._after_blank = False
        self._header: Row | None = None
        self._meanings: list[Meaning | None] = []
        # The sheets of a table that has one to a column.
        self._columns: list[list[Said]] = []

    def read(self, rows: Iterable[Row]) -> Iterator[Said]:
        for row in rows:
            if not row.cells:
                self._list = None if row.rule else self._list
                self._after_blank = True
                yield Break.RULE if row.rule else Break.BLANK
                continue
            row = self._spread(row)
            yield from self._cells(row) if len(row.cells) > 1 else self._line(row, row.cells[0])
            self._after_blank = False
        yield from self._end_columns()

    def _spread(self, row: Row) -> Row:
        """A table may be laid out with spaces alone: `STR PER END` over `5 7 4`."""
        if len(row.cells) == 1 and 3 <= len(cells := row.cells[0].split(maxsplit=30)) <= 30:
            wide = row.cells[0].split("  ", maxsplit=30)
            if self._header and len(wide) == len(self._header.cells) and ":" not in row.cells[0]:
                return Row(row.line, tuple(wide))
            if (self._header and _NUMBERS.fullmatch(row.cells[0])) or all(map(self._words.meaning, cells)):
                return Row(row.line, tuple(cells))
        return row

    def _line(self, row: Row, text: str) -> Iterator[Said]:
        alone = self._words.meaning(text) if not any(map(str.isdigit, text[:60])) else None
        if (alone and alone.slot.many and alone.role is Role.FIELD) or squash(text[:60]) in HEADINGS:
            self._list, self._header = alone if alone and alone.slot.many else None, None
            return
        split = split_pairs(text, self._words, row.heading)
        head = split.head.strip(" :-–—,(")
        if self._list and self._is_listed(row, text, head, split.pairs):
            yield Fact(Pair(self._list, self._list.slot.key, text), row.where)
            return
        self._list = None
        if split.pairs:
            self._header = None
        if any(map(str.isalnum, head)) and squash(head[:60]) not in HEADINGS:
            if len(head) <= limits.NAME and ":" not in head and not row.bullet:
                yield Title(head, row.where, row.heading or bool(split.pairs))
            else:
                self._remarks.unread(row.where, head)
        for pair in split.pairs:
            if pair.meaning.slot.key == "skills":
                yield from self._line(Row(row.line, bullet=True), pair.value.replace("skills", ""))
            else:
                yield Fact(pair, row.where)
        for text in split.unread:
            self._remarks.unread(row.where, text)

    def _is_listed(self, row: Row, text: str, head: str, pairs: list[Pair]) -> bool:
        if pairs and (not head or sum(pair.meaning.is_stat for pair in pairs) >= 3):
            return False
        if row.bullet:
            return True
        label, colon, rest = text.partition(":")
        if colon and len(text) <= limits.LABEL and self._list and self._list.slot.model:
            self._remarks.count(len(text) // 8)
            details = detail_reader(self._list.slot, self._words.ruleset).read(rest)
            return bool(details.fields or details.modifiers)
        return not (row.heading or colon) and (not self._after_blank or any(map(str.isdigit, label)))

    def _cells(self, row: Row) -> Iterator[Said]:
        meanings = [self._words.meaning(cell) for cell in row.cells]
        if self._is_header(row, meanings):
            yield from self._end_columns()
            self._begin_table(row, meanings)
        elif self._header and not self._is_labelled(row, meanings):
            yield from self._record(row, self._header)
        else:
            self._header = None
            yield from self._labelled(row, meanings)

    def _is_header(self, row: Row, meanings: list[Meaning | None]) -> bool:
        known = [meaning for meaning in meanings if meaning]
        filled = [cell for cell in row.cells if cell]
        if any(cell[0].isdigit() or ":" in cell[:-1] for cell in filled):
            return False
        if all(squash(cell[:60]) in HEADINGS | {"rank", "tag", "field"} for cell in filled):
            return True
        # `Type | Ranged` is a label and its value, though both words are labels.
        return (
            len(known) >= 2
            and len(known) * 3 >= len(filled)
            and not any(m.implies for m in known[1:2] if len(filled) == 2)
        )

    def _begin_table(self, row: Row, meanings: list[Meaning | None]) -> None:
        if squash(row.cells[0]) in HEADINGS | {"field"}:
            self._header = self._list = None
            return
        first = next(meaning for meaning in [*meanings, None] if meaning or meaning is meanings[-1])
        if not any(meaning and meaning.is_stat and meaning.role is Role.FIELD for meaning in meanings):
            self._list = first if first and first.slot.many else self._list
        else:
            self._list = None
        self._header, self._meanings = row, meanings
        for cell, meaning in zip(row.cells, meanings, strict=True):
            if cell and not meaning and not self._list:
                self._remarks.warn(row.where, f"The column {shown(cell)} was not understood.")

    def _is_labelled(self, row: Row, meanings: list[Meaning | None]) -> bool:
        """Whether a row below a header has labels of its own, and so is not one of its records."""
        first = meanings[0]
        return bool(
            first
            and (first.is_name or first.is_stat)
            and len(row.cells) < len(self._meanings) - 1
            and len(row.cells) == 2
        )

    def _record(self, row: Row, header: Row) -> Iterator[Said]:
        if len(row.cells) > len(header.cells):
            message = f"There are {len(row.cells)} cells under {len(header.cells)} headings."
            raise doubt(
                row.where, f"{message} Name every column, and put quotes around a cell that holds a comma."
            )
        cells = list(zip(header.cells, self._meanings, row.cells, strict=False))
        if self._list:
            details = ", ".join(f"{label} {cell}" for label, _, cell in cells[1:] if cell.strip("-–— "))
            yield Fact(Pair(self._list, header.cells[0], f"{row.cells[0]} ({details})"), row.where)
            return
        name = next((cell for _, meaning, cell in cells if meaning and meaning.is_name), None)
        if any(
            squash(cell[:60]) in ("total", "totals", "sum", "average") for cell in (name or "", row.cells[0])
        ):
            self._remarks.warn(row.where, "A row of totals was left out.")
            return
        if any(meaning and meaning.is_name for meaning in self._meanings):
            yield Break.SHEET
        for label, meaning, cell in cells:
            if meaning:
                yield Fact(Pair(meaning, label, cell), f"{row.where}, column {shown(label)}")
            elif cell and not label:
                self._remarks.unread(row.where, cell)

    def _labelled(self, row: Row, meanings: list[Meaning | None]) -> Iterator[Said]:
        start = next(index for index, cell in enumerate(row.cells) if cell)
        first, label, values = meanings[start], row.cells[start], row.cells[start + 1 :]
        if first and first.is_name:
            yield from self._end_columns()
            if len(values) > 1 and not any(meanings[start + 1 :]) and ":" not in "".join(values):
                self._columns = [[Break.SHEET] for _ in values]
        if self._columns and first:
            if len(values) > len(self._columns):
                raise doubt(row.where, f"There are {len(values)} values for {len(self._columns)} names.")
            for number, (column, value) in enumerate(zip(self._columns, values, strict=False), start + 2):
                column.append(Fact(Pair(first, label, value), f"{row.where}, column {number}"))
        elif self._list and not first and not split_pairs(label, self._words).pairs:
            yield Fact(Pair(self._list, label, f"{label} ({', '.join(values)})"), row.where)
        else:
            yield from self._side_by_side(row, meanings)

    def _side_by_side(self, row: Row, meanings: list[Meaning | None]) -> Iterator[Said]:
        """`STR | 5 | PER | 7`, or `STR: 5 | PER: 7`."""
        cells = [(cell, meaning) for cell, meaning in zip(row.cells, meanings, strict=True) if cell][::-1]
        while cells:
            cell, meaning = cells.pop()
            if meaning and cells:
                if cells[-1][1] and meaning.slot.takes is Takes.NUMBER:
                    continue
                value = cells.pop()[0]
                if cells and meaning.slot.takes is Takes.NUMBER and not cells[-1][1]:
                    value += _more_of_it(cells)
                self._list = None
                yield Fact(Pair(meaning, cell, value), row.where)
            elif split_pairs(cell, self._words).pairs or ":" in cell[:-1] or not cells or row.heading:
                yield from self._line(Row(row.line, heading=row.heading, bullet=not row.heading), cell)
            else:
                self._remarks.unread(
                    row.where, cell if cells[-1][1] else f"{cell.rstrip(':')}: {cells.pop()[0]}"
                )

    def _end_columns(self) -> Iterator[Said]:
        columns, self._columns = self._columns, []
        for column in columns:
            yield from column


def _more_of_it(cells: list[tuple[str, Meaning | None]]) -> str:
    """A second number makes the first doubtful, and a tick beside a skill tags it."""
    cell = cells[-1][0]
    if cell.lower() in ("x", "yes", "tag", "tagged", "✓", "*"):
        cells.pop()
        return " (tag)"
    return f" | {cells.pop()[0]}" if cell.lstrip("+-").isdecimal() else ""
