"""CSV and TSV, known by their labels: a row of them across the top, or a column of them down the side."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.sheets.markup import Row, tidy
from rollkeeper.sheets.remarks import Remarks
from rollkeeper.sheets.vocabulary import Vocabulary

_ENOUGH_LABELS = 3


def find_delimiter(text: str, words: Vocabulary) -> str | None:
    lines = list(islice(filter(str.strip, text[:50_000].split("\n")), 40))

    def stats(cells: list[str]) -> int:
        meanings = (words.meaning(cell) for cell in cells if ":" not in cell)
        return len({meaning for meaning in meanings if meaning and (meaning.is_stat or meaning.is_name)})

    for delimiter in "\t;,":
        rows = [row[:100] for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1]
        first_column = [next(filter(str.strip, row), "") for row in rows]
        # A post may line its values up with tabs, and is read as a post.
        if any(
            stats(cells) >= _ENOUGH_LABELS for cells in (rows if delimiter == "\t" else [*rows, first_column])
        ):
            return delimiter
    return None


def rows_of_spreadsheet(text: str, delimiter: str, remarks: Remarks) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            remarks.count(1 + len(record) // 2)
            cells = [tidy(cell.replace("\n", "; ")) for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not (line == 1 and cells[0].startswith("sep=")):
                yield Row(line, tuple(cells))
            line = reader.line_num + 1
    except csv.Error:
        message = f"Line {line}: a cell is too long. Look for a quote that is never closed."
        raise Refusal(Code.UNREADABLE_FILE, message) from None
