"""Tables with a sheet or a piece of gear to each row, and tables with a sheet to each column."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from rollkeeper.base.reading import shown
from rollkeeper.base.slots import squash
from rollkeeper.sheets.draft import TRUTH
from rollkeeper.sheets.markup import Row
from rollkeeper.sheets.pairs import MARKED, Pair
from rollkeeper.sheets.remarks import Remarks, doubt
from rollkeeper.sheets.tokens import Break, Fact, Token
from rollkeeper.sheets.vocabulary import Meaning, Role, Vocabulary

Meanings = Sequence[Meaning | None]

_TOTALS = ("total", "totals", "sum", "average")
# The headings of a table of scores, each in order of preference.
_SCORED = ("skill", "skills", "skillname", "attribute", "attributes", "stat", "stats", "special")
_SCORES = ("rank", "ranks", "value", "score", "rating", "level", "points")
_MARKS = ("tag", "tagged", "tagskill")
# A table of gear or of sheets has one of these, and a bonus leaves a score in doubt.
_NOT_SCORES = ("name", "weapon", "weapons", "damage", "bonus", "mod", "modifier")


def is_header(row: Row, meanings: Meanings) -> bool:
    known = [meaning for meaning in meanings if meaning]
    filled = [cell for cell in row.cells if cell]
    if any(cell[0].isdigit() or ":" in cell[:-1] for cell in filled):
        return False
    # `Type | Ranged` is a label and its value, though both words are labels.
    if len(filled) == 2 and known and known[-1].implies and not known[-1].is_amount:
        return False
    if _lists_rows(meanings[0]) and any(squash(cell) in known[0].slot.inner for cell in filled[1:]):
        return True
    return len(set(known)) >= 2 and len(known) * 3 >= len(filled)


def _lists_rows(meaning: Meaning | None) -> bool:
    """Whether it names a list of rows of numbers, whose columns follow it."""
    inner = meaning.slot.inner if meaning and meaning.slot.many and not meaning.implies else {}
    return bool(inner) and not inner.keys() & {"name", "source"}


def _detail(label: str, cell: str) -> str:
    if cell.strip("-–— "):
        return f"{label} {cell}"
    # An empty box says as much as a tick.
    return f"{label} no" if squash(label) in ("worn", "equipped") else ""


@dataclass
class Scores:
    """A stat to each row, in columns such as `Skill | Tag | Rank | Attribute`."""

    label: int
    value: int
    mark: int | None

    @classmethod
    def under(cls, header: Row, remarks: Remarks) -> "Scores | None":
        titles = [squash(cell[:60]) for cell in header.cells]
        filled = list(filter(None, titles))
        label, value, mark = (
            next((titles.index(word) for word in words if word in titles), None)
            for words in (_SCORED, _SCORES, _MARKS)
        )
        if label is None or value is None or not 2 < len(filled) == len(set(filled)):
            return None
        if not set(filled).isdisjoint(_NOT_SCORES) or any(map(str.isdigit, "".join(titles))):
            return None
        rest = (cell for index, cell in enumerate(header.cells) if cell and index not in (label, value, mark))
        remarks.warn_of(header.where, "These columns were left out", rest)
        return cls(label, value, mark)

    def read(self, row: Row, words: Vocabulary, remarks: Remarks) -> Fact | None:
        """None for a row that is not this table's."""
        cells: dict[int | None, str] = dict(enumerate(row.cells))
        label, value, tick = (cells.get(at, "") for at in (self.label, self.value, self.mark))
        meaning = words.meaning(label)
        if not (meaning and (meaning.is_stat or meaning.is_grouped)):
            return None
        ticked = TRUTH.get(tick.lower(), bool(words.mark.fullmatch(tick)))
        if not ticked and tick.lower() not in TRUTH and tick.strip("-–—☐□[] "):
            remarks.unread(row.where, f"{label}: {tick}")
        return Fact(Pair(meaning, label, f"{value} {MARKED}" if ticked else value), row.where)


@dataclass
class Rows:
    labels: Sequence[str]
    meanings: Meanings
    # The list that each row is a piece of, if it is no sheet.
    gear: Meaning | None
    records: int = 0

    @classmethod
    def under(cls, header: Row, meanings: Meanings, listing: Meaning | None, remarks: Remarks) -> "Rows":
        known = [meaning for meaning in meanings if meaning]
        first = known[0]
        if _lists_rows(meanings[0]) or (first.is_amount and not meanings[0]):
            return cls(header.cells, meanings, replace(first, implies=""))
        gear = first if first.slot.many and first.role is Role.FIELD else listing
        if gear and not first.is_amount and not any(m.is_stat and m.role is Role.FIELD for m in known):
            return cls(header.cells, meanings, gear)
        for cell, meaning in zip(header.cells, meanings, strict=True):
            if cell and not meaning:
                remarks.warn(header.where, f"The column {shown(cell)} was not understood.")
        return cls(header.cells, meanings, None)

    @property
    def has_names(self) -> bool:
        return any(meaning and meaning.is_name for meaning in self.meanings)

    def read(self, row: Row, remarks: Remarks) -> Iterator[Token]:
        if len(row.cells) > len(self.labels):
            message = f"There are {len(row.cells)} cells under {len(self.labels)} headings."
            raise doubt(row.where, f"{message} Name every column, and quote a cell that holds a comma.")
        cells = list(zip(self.labels, self.meanings, row.cells, strict=False))
        if self.gear:
            written = zip_longest(self.labels[1:], row.cells[1:], fillvalue="")
            details = ", ".join(filter(None, (_detail(label, cell) for label, cell in written)))
            yield Fact(Pair(self.gear, self.labels[0], f"{row.cells[0]} ({details})"), row.where)
            return
        if squash(next(filter(None, row.cells))[:60]) in _TOTALS:
            remarks.warn(row.where, "A row of totals was left out.")
            return
        named = any(meaning and (meaning.is_name or meaning.is_amount) and cell for _, meaning, cell in cells)
        if not named and not any(cell[:1].isdigit() for cell in row.cells):
            remarks.unread(row.where, " ".join(filter(None, row.cells)))
            return
        self.records += 1
        if self.records > 1 or self.has_names:
            yield Break.SHEET
        # A weapon's columns may stand before the one that names it.
        if (
            sum(
                bool(meaning and meaning.slot.many and meaning.role is Role.FIELD)
                for meaning in self.meanings
            )
            == 1
        ):
            cells.sort(key=lambda cell: bool(cell[1] and cell[1].role is Role.DETAIL))
        for label, meaning, cell in cells:
            if meaning:
                yield Fact(Pair(meaning, label, cell), f"{row.where}, column {shown(label)}")
            elif cell and not label:
                remarks.unread(row.where, cell)


class Columns:
    def __init__(self, count: int) -> None:
        self._sheets: list[list[Token]] = [[Break.SHEET] for _ in range(count)]

    def add(self, row: Row, start: int, meaning: Meaning) -> None:
        label, *values = row.cells[start:]
        if len(values) > len(self._sheets):
            raise doubt(row.where, f"There are {len(values)} values for {len(self._sheets)} names.")
        for number, (sheet, value) in enumerate(zip(self._sheets, values, strict=False), start + 2):
            sheet.append(Fact(Pair(meaning, label, value), f"{row.where}, column {number}"))

    def __iter__(self) -> Iterator[Token]:
        return (token for sheet in self._sheets for token in sheet)
