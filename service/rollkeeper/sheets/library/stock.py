"""What an upload comes to: the entries that it adds, and what it skips, each with its reason."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

from rollkeeper.base import limits
from rollkeeper.base.model import Model
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.library.entries import LibraryEntry
from rollkeeper.sheets.remarks import Remarks

# The work of one upload. A file or a thing counts 1, a Foundry document 2, and a sheet 20.
MOST_RECORDS = 40_000
MOST_WARNINGS = 1_000


class Skipped(Model):
    """Something that did not go into the library."""

    file: str
    """The file that holds it."""
    name: str | None = None
    """What it is called. Null for the whole file."""
    reason: str
    """Why."""


class TooMany(Refusal):
    """It refuses the whole upload, and not one record of it."""


@dataclass
class Stock:
    entries: dict[str, LibraryEntry] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    # What was left out of, or assumed about, an entry that went in. Each begins with its file.
    warnings: list[str] = field(default_factory=list)
    _records: int = 0

    @property
    def added(self) -> list[LibraryEntry]:
        return list(self.entries.values())

    def add(self, file: str, entry: LibraryEntry) -> str:
        """Returns its name. Of two different namesakes in one upload, the second is numbered."""
        name = entry.name
        numbered = (f"{name[: limits.NAME - 6]} {number}" if number > 1 else name for number in count(1))
        for choice in numbered:
            renamed = {"name": choice} if choice != name else {}
            candidate = entry.but(name=choice, content=entry.content | renamed)
            if self.entries.setdefault(candidate.key, candidate) == candidate:
                break
            self.count()
        if choice != name:
            self.warn(file, [f"Another {entry.kind} is called {shown(name)}, so this is {shown(choice)}."])
        return choice

    def warn(self, file: str, warnings: Iterable[str]) -> None:
        self.warnings += (f"{file}: {warning}" for warning in warnings)
        if len(self.warnings) > MOST_WARNINGS:
            self.warnings[MOST_WARNINGS:] = ["There are more warnings. Add fewer files to see them."]

    def count(self, records: int = 1) -> None:
        self._records += records
        if self._records > MOST_RECORDS:
            raise TooMany(Code.LIMIT_EXCEEDED, "This is too much for one upload. Split it.")

    @contextmanager
    def reading(self, file: str, name: object = None) -> Iterator[Remarks]:
        """One record, or a whole file. A refusal skips it, and nothing else."""
        self.count()
        remarks = Remarks()
        called = " ".join(str(name)[: limits.NAME].split()) if isinstance(name, str | int) else None
        try:
            yield remarks
        except TooMany:
            raise
        except Refusal as refusal:
            self.skipped.append(Skipped(file=file, name=called, reason=refusal.message))
        else:
            self.warn(
                file, (w if not called or called in w else f"{shown(called)}: {w}" for w in remarks.warnings)
            )
