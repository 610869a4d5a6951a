"""The tables and campaigns that the command line remembers, in a file that only its owner can read.

A GM's token cannot be asked for again, so nothing here drops one, or writes over a file it cannot read.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationError

from rollkeeper.base.disk import whole_file
from rollkeeper.base.documents import decode
from rollkeeper.base.model import Model
from rollkeeper.base.names import fold
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.views.words.markup import PostFormat

FILE_VARIABLE = "ROLLKEEPER_TABLES_FILE"


class Remembered(Model):
    """One seat at one encounter."""

    server: str
    """The server's address."""
    encounter: str
    """The encounter's id."""
    title: str
    """What it is called."""
    seat: str | None = None
    """The seat's name. None for a spectator."""
    token: str | None = None
    """The seat's token."""
    format: PostFormat = PostFormat.PLAIN
    """The markup of its posts."""
    max_length: int | None = None
    """How long they may be."""

    @property
    def place(self) -> tuple[str, str, str | None]:
        return self.server, self.encounter, self.seat


class RememberedCampaign(Model):
    """One person's link to one campaign."""

    server: str
    id: str
    title: str
    ruleset: str
    person: str
    link: str


class Memory(Model):
    """The whole file."""

    tables: tuple[Remembered, ...] = ()
    """In the order in which they were first met, so that each keeps its number."""
    current: int = 0
    """The number of the one in use, counted from 1."""
    campaigns: Annotated[tuple[RememberedCampaign, ...], Field(exclude_if=lambda value: not value)] = ()
    """The one in use comes last."""

    def find_campaign(self, which: str | None) -> RememberedCampaign:
        """By its title or its id. By default, the one in use."""
        for known in reversed(self.campaigns):
            if which is None or fold(which) in (fold(known.title), known.id):
                return known
        titles = f" These are: {', '.join(known.title for known in self.campaigns)}." * bool(self.campaigns)
        advice = "Start with `rollkeeper campaign new`, or `rollkeeper campaign use LINK`."
        raise Refusal(Code.INVALID_INPUT, f"No such campaign is remembered.{titles} {advice}", "campaign")

    def find(self, which: str | None) -> Remembered:
        """By its number, its title or its id. By default, the one in use."""
        if not self.tables:
            message = (
                "No table is remembered yet. Start with `rollkeeper table new`, or `rollkeeper table use`."
            )
            raise Refusal(Code.INVALID_INPUT, message)
        wanted = fold(which or str(self.current))
        numbered = {str(number): table for number, table in enumerate(self.tables, start=1)}
        if wanted in numbered:
            return numbered[wanted]
        found = [n for n, table in numbered.items() if wanted in (fold(table.title), table.encounter)]
        if len(found) == 1:
            return numbered[found[0]]
        # What was typed may be a token, which no message may repeat.
        what = "that" if wanted.startswith("rk") else shown(which or wanted)
        advice = f"Tables {', '.join(found)} all match {what}" if found else f"No table matches {what}"
        raise Refusal(Code.INVALID_INPUT, f"{advice}. Give a number from `rollkeeper table list`.", "table")

    def number_of(self, table: Remembered) -> int | None:
        return next((n for n, old in enumerate(self.tables, start=1) if old.place == table.place), None)


def memory_file() -> Path:
    if named := os.environ.get(FILE_VARIABLE):
        return Path(named).expanduser()
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return Path(state) / "rollkeeper" / "tables.json"


def recall() -> Memory:
    file = memory_file()
    try:
        return Memory.model_validate_json(decode(file.read_bytes()))
    except FileNotFoundError:
        return Memory()
    except OSError as error:
        why = error.strerror
    except (ValidationError, Refusal):
        why = "it is damaged, or is some other file"
    message = f"Cannot read {file}: {why}. It was left as it is. Mend it, or name another in {FILE_VARIABLE}."
    raise Refusal(Code.UNREADABLE_FILE, message)


def remember(table: Remembered, *, use: bool) -> int:
    """Its number. It takes the place of the same seat's older token, and of no other."""
    with _locked():
        memory = recall()
        number = memory.number_of(table) or len(memory.tables) + 1
        tables = (*memory.tables[: number - 1], table, *memory.tables[number:])
        _save(memory.but(tables=tables, current=number if use else memory.current))
    return number


def remember_campaign(campaign: RememberedCampaign) -> None:
    """It becomes the one in use. A new link replaces the same person's old one, at its tables too."""
    with _locked():
        memory = recall()
        old = [c for c in memory.campaigns if (c.id, c.person) == (campaign.id, campaign.person)]
        links = {known.link for known in old}
        tables = tuple(t.but(token=campaign.link) if t.token in links else t for t in memory.tables)
        _save(memory.but(tables=tables, campaigns=(*(c for c in memory.campaigns if c not in old), campaign)))


def require_room() -> None:
    """Refuse now, and not once there is a token to lose."""
    with _locked():
        _save(recall())


@contextmanager
def _locked() -> Iterator[None]:
    file = memory_file().resolve()
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The folder is locked, because the file itself is replaced.
        folder = os.open(file.parent, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            yield
        finally:
            os.close(folder)
    except OSError as error:
        message = f"Cannot write {file}: {error.strerror}. Name another file in {FILE_VARIABLE}."
        raise Refusal(Code.UNREADABLE_FILE, message) from None


def _save(memory: Memory) -> None:
    with whole_file(memory_file().resolve()) as stream:
        stream.write(f"{memory.model_dump_json(indent=2)}\n".encode())
