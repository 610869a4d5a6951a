"""CSV and TSV of gear or of a roll table, known by a row of headings."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rollkeeper.sheets.library.records import DICE_HEADING, heading, row_key
from rollkeeper.sheets.remarks import doubt

# The headings may lie under a title.
_HEADING_WITHIN = 10
_OF_A_TABLE = (
    *({roll, what} for roll in ("range", "from") for what in ("result", "thing", "table")),
    *({"weight", what} for what in ("result", "table")),
)


class Line(NamedTuple):
    where: str
    labels: Sequence[str]
    cells: Sequence[str]

    @property
    def record(self) -> dict[object, object]:
        filled = [
            (label, cell) for label, cell in zip(self.labels, self.cells, strict=False) if label and cell
        ]
        if len(filled) < sum(map(bool, self.cells)):
            raise doubt(self.where, "A cell has no heading. Put a cell that holds a comma in quotes.")
        if len(record := dict[object, object](filled)) < len(filled):
            raise doubt(self.where, "Two of its cells have the same heading. Keep one.")
        return record


def is_a_table(labels: Sequence[str]) -> bool:
    keys = {row_key(label) for label in labels if label}
    # Gear may have a range and an item too, but then it has other columns.
    plainly = None not in keys or dice_in(labels) or "result" in map(heading, labels)
    return bool(plainly) and any(keys >= pair for pair in _OF_A_TABLE)


def dice_in(labels: Sequence[str]) -> str | None:
    """A table's column of ranges is often headed by its dice."""
    return next(filter(DICE_HEADING.fullmatch, map(heading, labels)), None)


def lines_of(text: str, is_gear: Callable[[Sequence[str]], bool]) -> list[Line]:
    """Those under its headings. There are none if it is no such spreadsheet."""
    for delimiter in "\t;,":
        top = islice(_rows(text[:50_000], delimiter, strict=False), _HEADING_WITHIN)
        for first, labels in top:
            if not any(":" in label for label in labels) and (is_a_table(labels) or is_gear(labels)):
                under = ((n, cells) for n, cells in _rows(text, delimiter) if n > first and cells != labels)
                if not (lines := [Line(f"line {n}", labels, cells) for n, cells in under]):
                    raise doubt("", "It has headings, and nothing under them.")
                return lines
    return []


def _rows(text: str, delimiter: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Those that hold anything, each with the line at which it ends."""
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for record in reader:
            cells = [" ".join(cell.split()) for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not cells[0].startswith("```"):
                yield reader.line_num, cells
    except csv.Error:
        if strict:
            message = "Look for a quote that is never closed, or one inside a cell."
            raise doubt(f"line {reader.line_num}", message) from None
