"""An entry of a list that takes several lines: a name or a heading, and its details below it."""

import re
from dataclasses import dataclass
from itertools import islice, takewhile

from rollkeeper.base import limits
from rollkeeper.base.slots import squash
from rollkeeper.sheets.details import detail_reader
from rollkeeper.sheets.markup import Row
from rollkeeper.sheets.pairs import Pair, split_pairs
from rollkeeper.sheets.remarks import Remarks
from rollkeeper.sheets.tokens import Fact
from rollkeeper.sheets.vocabulary import Meaning, Role, Vocabulary, is_heading

# The stats that a perk asks for are not the sheet's.
REQUIREMENTS = re.compile(r"(?:requirements?|requires|prerequisites?|prereqs?)\b", re.IGNORECASE)

_RANK = re.compile(r"rank:? *+(\d\d?)(?: ?(?:/|of) ?\d++)?", re.IGNORECASE)
_FURTHEST = 20


@dataclass
class Entries:
    gear: Meaning
    # The rows still to read, the next one last.
    below: list[Row]
    words: Vocabulary
    remarks: Remarks

    @property
    def _are_perks(self) -> bool:
        return self.gear.slot.key == "modifiers"

    def is_opened_by(self, row: Row, depth: int) -> bool:
        """Whether it is the heading of an entry, and not the next sheet's title. `depth` is the list's."""
        if not (row.heading and row.cells and self.gear.slot.model) or row.depth < depth:
            return False
        ahead = islice(reversed(self.below), _FURTHEST)
        under = [
            other for other in takewhile(lambda o: not o.heading or o.depth > row.depth, ahead) if other.cells
        ]
        self.remarks.count(len(under))
        lines = [line for line in map(_line, under) if not REQUIREMENTS.match(line)]
        if self._is_a_sheet(lines) or self._is_a_field(row.cells[0]):
            return False
        known = self._are_perks and self.words.entry("perks", re.split(r"[:(\d]", row.cells[0])[0])
        return bool(0 < depth < row.depth or known or (lines and self._detail(lines[0])))

    def gather(self, row: Row, name: str) -> Fact:
        """The whole entry as one line. The rows that it takes are taken off `below`."""
        details, prose, after_blank = list[str](), list[str](), False
        while self.below and not (self.below[-1].heading or self.below[-1].rule):
            other = self.below[-1]
            line, apart = _line(other), after_blank and bool(details or prose)
            if not (row.heading or (len(other.cells) == 1 and self._goes_with_the_line_above(other, line))):
                break
            if not line or all(map(is_heading, other.cells)):
                pass
            elif (detail := self._detail(line)) and not (apart and self._is_a_field(line)):
                details.append(detail)
            elif self._is_a_field(line) or len(other.cells) > 2 or self._is_an_entry(other, line):
                break
            elif self._are_perks and not REQUIREMENTS.match(line):
                prose.append(line)
            else:
                self.remarks.unread(other.where, line)
            after_blank = not self.below.pop().cells
        text = name + f" ({', '.join(details)})" * bool(details) + f": {' '.join(prose)}" * bool(prose)
        return Fact(Pair(self.gear, self.gear.slot.key, text), row.where)

    def _goes_with_the_line_above(self, row: Row, line: str) -> bool:
        """With no heading over it, `Radiation: 2` is the sheet's. But `Quantity: 2` is the entry's."""
        meaning = self.words.meaning(line.partition(":")[0])
        if ":" not in line or not self._detail(line):
            return False
        own = not meaning or meaning.role is Role.DETAIL or meaning.slot.key in ("count", "rank")
        return own or bool(meaning and meaning.slot.many and row.bullet)

    def _detail(self, line: str) -> str:
        """The line as it would be written in brackets after the name, if it is one of the details."""
        if self._are_perks:
            return f"rank {rank[1]}" if (rank := _RANK.fullmatch(line)) else ""
        if not self.gear.slot.model or len(line) > limits.LABEL:
            return ""
        self.remarks.count(len(line) // 8)
        reader, (label, colon, value) = detail_reader(self.gear.slot, self.words), line.partition(":")
        if not colon:
            read = reader.read(line)
            return line if (read.fields or read.modifiers) and not read.unread else ""
        meaning = self.words.meaning(label)
        if meaning and meaning.role is Role.DETAIL and meaning.path[:2] == self.gear.path:
            named = "" if meaning.slot.many or meaning.slot.model else meaning.slot.key
            return f"{named} {value.strip()}".strip()
        return f"{label} {value.strip()}" if squash(label) in (*reader.labels, "worn", "equipped") else ""

    def _is_a_field(self, line: str) -> bool:
        split = split_pairs(line, self.words)
        return bool(split.pairs and not split.head) or is_heading(line) or bool(self.words.meaning(line))

    def _is_an_entry(self, row: Row, line: str) -> bool:
        """Then the heading above it only groups some entries."""
        if self._are_perks:
            return row.bullet and bool(self.words.entry("perks", re.split(r"[:(\d]", line)[0]))
        return row.bullet and (":" not in line or "," in line) and not line.endswith(".")

    def _is_a_sheet(self, lines: list[str]) -> bool:
        splits = (split_pairs(line, self.words) for line in lines if not self._detail(line))
        meanings = {pair.meaning for split in splits for pair in split.pairs}
        return any(m.is_name for m in meanings) or sum(m.is_stat for m in meanings) >= 3


def _line(row: Row) -> str:
    return ": ".join(cell.rstrip(":") for cell in row.cells) if row.cells[1:] else "".join(row.cells)
