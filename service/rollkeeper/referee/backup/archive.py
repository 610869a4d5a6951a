"""A backup as a file: JSON Lines in sections, each closed by a check that only the server's secret makes."""

import gzip
import hmac
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from hashlib import sha256
from io import BufferedIOBase, BufferedReader, TextIOWrapper
from pathlib import Path
from typing import IO, NamedTuple

import orjson

from rollkeeper.base.disk import whole_file
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.entry import canonical

FORMAT = 1

_KIND = "rollkeeper backup"
_LONGEST_LINE = 32 << 20
_GZIP = b"\x1f\x8b"

Stream = IO[bytes] | BufferedIOBase


class _Checks:
    """Each check vouches for every line before it, so none can be changed, moved or left out."""

    def __init__(self, secret: bytes) -> None:
        self._secret = secret
        self._lines = sha256()
        self.owner = self._mac("owner")

    def add(self, line: bytes) -> None:
        self._lines.update(line + b"\n")

    def digest(self) -> str:
        return self._lines.hexdigest()

    def so_far(self) -> bytes:
        return canonical({"check": self._mac(self.digest())})

    def _mac(self, subject: str) -> str:
        return hmac.digest(self._secret, f"rollkeeper/1 backup {subject}".encode(), "sha256").hex()


class ArchiveWriter:
    def __init__(self, stream: Stream, secret: bytes, now: int) -> None:
        self._stream, self._checks = stream, _Checks(secret)
        self.add(canonical({"kind": _KIND, "format": FORMAT, "time": now, "owner": self._checks.owner}))

    def add(self, line: bytes) -> None:
        self._checks.add(line)
        self._stream.write(line + b"\n")

    def end_section(self) -> None:
        self.add(self._checks.so_far())

    def end(self) -> None:
        """The digest needs no secret, so it shows damage to a host who has lost theirs."""
        self.add(canonical({"end": True, "sha256": self._checks.digest()}))
        self.end_section()


@contextmanager
def written(file: Path | IO[bytes], secret: bytes, now: int) -> Iterator[ArchiveWriter]:
    """A file appears whole or not at all, for its owner alone. A stream or a .gz file is compressed."""
    try:
        with whole_file(file) if isinstance(file, Path) else nullcontext(file) as plain:
            zipped = not isinstance(file, Path) or file.suffix == ".gz"
            with gzip.GzipFile("", "wb", 3, plain) if zipped else nullcontext(plain) as stream:
                archive = ArchiveWriter(stream, secret, now)
                yield archive
                archive.end()
            plain.flush()
    except OSError as error:
        name = file if isinstance(file, Path) else "the backup"
        raise Refusal(Code.UNREADABLE_FILE, f"Cannot write {name}: {error.strerror}.") from None


class ArchiveReader:
    """A section's lines are to be trusted only once it has been read to its end."""

    def __init__(self, name: str, stream: BufferedReader | gzip.GzipFile, secret: bytes) -> None:
        self._name, self._lines, self._checks = name, _lines_in(stream), _Checks(secret)
        self._number = self._checked = 0
        heading = self._read_heading()
        self.time = int(heading["time"]) if isinstance(heading.get("time"), int) else 0
        # If it was made under another secret, its checks cannot be tested, and only signatures vouch for it.
        self.is_own: bool = heading.get("owner") == self._checks.owner

    def sections(self) -> Iterator[tuple[Json, Iterator[Json]]]:
        """Each one's first line, and the rest."""
        while True:
            lines = self._section()
            first = next(lines, {})
            if "end" not in first:
                yield first, lines
            for _ in lines:
                pass
            if "end" in first:
                break
        if self._next_line() is not None:
            raise self._refusal(f"has more after its end, at line {self._number}. Keep one backup to a file")

    def _read_heading(self) -> Json:
        line = self._next_line() or b""
        heading = _parsed(line) or {}
        if heading.get("kind") != _KIND:
            if "prev" in heading:
                raise self._refusal("is one encounter's exported ledger, not a backup")
            raise self._refusal("is not a Rollkeeper backup. `rollkeeper backup FILE` makes one")
        if isinstance(found := heading.get("format"), int) and found > FORMAT:
            raise self._refusal(f"is in format {found}, and this Rollkeeper reads format {FORMAT}. Upgrade")
        self._checks.add(line)
        return heading

    def _section(self) -> Iterator[Json]:
        while (line := self._next_line()) is not None:
            parsed = _parsed(line)
            if parsed is None and self._next_line() is None:
                break
            if parsed is None or self._fails_its_check(line, parsed):
                where = f"between lines {self._checked + 1} and {self._number}"
                raise self._refusal(f"was altered or damaged {where}. Use another copy")
            self._checks.add(line)
            if "check" in parsed:
                self._checked = self._number if self.is_own else 0
                return
            yield parsed
        raise self._torn()

    def _fails_its_check(self, line: bytes, parsed: Json) -> bool:
        if "check" in parsed:
            return self.is_own and not hmac.compare_digest(line, self._checks.so_far())
        return "end" in parsed and parsed.get("sha256", self._checks.digest()) != self._checks.digest()

    def _next_line(self) -> bytes | None:
        """Blank lines and carriage returns do not count, since copying may add them."""
        try:
            for line in self._lines:
                self._number += 1
                if line := line.strip():
                    return line
        except EOFError:
            raise self._torn() from None
        except (OSError, zlib.error) as error:
            raise self._refusal(f"is damaged after line {self._number} ({error}). Use another copy") from None
        return None

    def _torn(self) -> Refusal:
        return self._refusal(f"is cut short: it breaks off at line {self._number}. Copy it again")

    def _refusal(self, complaint: str) -> Refusal:
        return Refusal(Code.UNREADABLE_FILE, f"{self._name} {complaint}.")


@contextmanager
def opened(file: Path, secret: bytes, name: str = "") -> Iterator[ArchiveReader]:
    if file.exists() and not file.is_file():
        raise Refusal(
            Code.UNREADABLE_FILE, f"{file} is a folder or a pipe. Name a file, or - for standard input."
        )
    try:
        plain = file.open("rb")
    except OSError as error:
        raise Refusal(Code.UNREADABLE_FILE, f"Cannot read {file}: {error.strerror}.") from None
    with plain, gzip.open(plain) if plain.peek().startswith(_GZIP) else nullcontext(plain) as stream:
        yield ArchiveReader(name or str(file), stream, secret)


class CheckedBackup(NamedTuple):
    """A backup that has been read to its end, and is as it was made."""

    file: Path
    time: int
    is_own: bool


def check_backup(file: Path, secret: bytes, name: str = "") -> CheckedBackup:
    """`name` is what to call it in a refusal, if not by its path."""
    with opened(file, secret, name) as archive:
        for _ in archive.sections():
            pass
        return CheckedBackup(file, archive.time, archive.is_own)


def _lines_in(stream: BufferedReader | gzip.GzipFile) -> Iterator[bytes]:
    """In UTF-8, as they were checked. A byte that cannot be decoded fails its section's check."""
    encoding = json.detect_encoding(stream.peek(4))
    with TextIOWrapper(stream, encoding, errors="replace") as text:
        while line := text.readline(_LONGEST_LINE):
            yield line.encode()


def _parsed(line: bytes) -> Json | None:
    try:
        parsed = orjson.loads(line)
    except orjson.JSONDecodeError:
        return None
    return parsed if isinstance(parsed, dict) else None
