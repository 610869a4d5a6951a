"""Repairing Redis's append-only files after a torn write, while Redis is stopped.

Redis cuts off a half-written command, but leaves the MULTI before it open and appends after it. At the
next start, the first EXEC that follows commits the half transaction too.

This file imports only the standard library, so that it runs beside any Redis: `python3 aof.py FOLDER`.
"""

import fcntl
import io
import mmap
import os
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

_EXEC = b"*1\r\n$4\r\nEXEC\r\n"
_INCREMENTAL = re.compile(rb'^file "?(.+?)"? seq \d+ type i\b', re.MULTILINE)
_LONE_KEYS = (b"rk:clients", b"rk:deadlines", b"rk:owned:", b"rk:signers", b"rk:secret")


class Unrepairable(Exception):
    pass


class _Command(NamedTuple):
    start: int
    end: int
    name: bytes
    arguments: list[bytes]

    @property
    def key(self) -> bytes:
        return self.arguments[0] if self.arguments else b""

    def stands_alone(self) -> bool:
        """Whether release 1.0, the last to write after a tear, sent it outside any transaction."""
        return self.key.startswith(_LONE_KEYS) or (self.name == b"UNLINK" and len(self.arguments) > 1)


class _Edit(NamedTuple):
    start: int
    end: int
    replacement: bytes = b""


@dataclass
class _Tear:
    """A transaction that has no EXEC. Its commands begin with its MULTI."""

    commands: list[_Command]
    ends_the_file: bool
    kept: bool = False

    def head(self) -> tuple[bytes, int] | None:
        """For an append, its encounter's key prefix and the seq to which it moved the head."""
        for command in self.commands:
            match command.name, command.arguments:
                case b"HSET", [key, b"hash", _, b"seq", seq, *_] if key.endswith(b"}:state"):
                    return key.removesuffix(b"state"), int(seq)
        return None

    def may_have_been_answered(self) -> bool:
        """Once Redis had committed its request ids, which follow its entries, a retry got a receipt."""
        return not self.ends_the_file and any(c.key.endswith(b"}:requests") for c in self.commands)

    def edit(self, data: mmap.mmap) -> _Edit:
        start, end = self.commands[0].start, self.commands[-1].end
        if self.kept:
            return _Edit(end, end, _EXEC)
        # A SELECT just after the MULTI is the next run's first word or, in a newer Redis, its own.
        lone = [command for command in self.commands if command.stands_alone()]
        if lone and self.commands[1].name == b"SELECT":
            return _Edit(start, end, b"".join(data[c.start : c.end] for c in (self.commands[1], *lone)))
        return _Edit(start, end)


class _History:
    """Finds the tears. One that Redis has committed and a table has built on is kept, and the rest go."""

    def __init__(self) -> None:
        self._undecided: defaultdict[bytes, list[tuple[_Tear, int]]] = defaultdict(list)

    def read(self, data: mmap.mmap) -> tuple[list[_Tear], int]:
        """One file's tears, and where its last whole command ends."""
        tears: list[_Tear] = []
        pending: list[_Command] = []
        end = 0
        with suppress(EOFError, ValueError, OverflowError):
            for command in _commands(data):
                end = command.end
                if command.name == b"MULTI":
                    tears += self._tear(pending, ends_the_file=False)
                    pending = [command]
                elif command.name == b"EXEC":
                    self._follow(pending)
                    pending = []
                elif pending:
                    pending.append(command)
                else:
                    self._follow([command])
        return tears + self._tear(pending, ends_the_file=True), end

    def finish(self) -> None:
        for prefix in list(self._undecided):
            self._decide(prefix, None)

    def _tear(self, commands: list[_Command], ends_the_file: bool) -> list[_Tear]:
        if not commands:
            return []
        # Each run of Redis writes a SELECT before its first command.
        restart = next((at for at, c in enumerate(commands) if at > 1 and c.name == b"SELECT"), len(commands))
        tear = _Tear(commands[:restart], ends_the_file and restart == len(commands))
        if head := tear.head():
            self._undecided[head[0]].append((tear, head[1]))
        self._follow(commands[restart:])
        return [tear]

    def _follow(self, committed: Sequence[_Command]) -> None:
        for command in committed if self._undecided else ():
            match command.name, command.arguments:
                case b"XADD", [key, *_] if key.endswith(b"}:ledger"):
                    self._decide(key.removesuffix(b"ledger"), _seq(command) - 1)
                case b"HSET", [key, b"seq", seq] if key.endswith(b"}:state"):
                    self._decide(key.removesuffix(b"state"), int(seq))

    def _decide(self, prefix: bytes, built_on: int | None) -> None:
        """`built_on` is the seq that the encounter's next write took for its head, if there was one."""
        for tear, head in reversed(self._undecided.pop(prefix, [])):
            tear.kept = tear.may_have_been_answered() if built_on is None else built_on == head
            if tear.kept:
                built_on = next((_seq(c) - 1 for c in tear.commands if c.name == b"XADD"), built_on)


def repair(folder: Path) -> list[str]:
    """Take the torn writes out of an `appendonlydir`, and say what was done. It is safe to interrupt."""
    history, found, done = _History(), [], []
    with ExitStack() as stack:
        for file in _incremental_files(folder):
            if not file.stat().st_size:
                continue
            opened = stack.enter_context(file.open("rb"))
            data = stack.enter_context(mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ))
            tears, end = history.read(data)
            if not _is_cut_short(data[end:]):
                raise Unrepairable(f"{file} is damaged after byte {end:,}, and not by a torn write.")
            found.append((file, opened, data, tears, end))
        history.finish()
        for file, opened, data, tears, end in found:
            edits = [tear.edit(data) for tear in tears]
            if edits and edits[-1].end == end and not edits[-1].replacement:
                end = edits.pop().start
            if edits or end < len(data):
                _require_idle(file, opened)
                done.append(_rewrite(file, data, edits, end) if edits else _truncate(file, end))
    return done


def _incremental_files(folder: Path) -> Iterator[Path]:
    """Oldest first. A base file is renamed into place whole, so it is never torn."""
    for manifest in folder.glob("*.manifest"):
        if not manifest.name.startswith("temp-"):
            for name in _INCREMENTAL.findall(manifest.read_bytes()):
                yield folder / os.fsdecode(name)


def _commands(data: mmap.mmap | IO[bytes]) -> Iterator[_Command]:
    """Raises `EOFError` at one that is cut short, and `ValueError` at what is no command."""

    def number(line: bytes, mark: bytes) -> int:
        if line.startswith(mark) and line.endswith(b"\r\n") and line[1:-2].isdigit():
            return int(line[1:-2])
        raise EOFError if line.rstrip(b"0123456789\r") in (mark, b"") else ValueError

    while line := data.readline():
        if line.startswith(b"#"):
            continue
        start, words = data.tell() - len(line), []
        for _ in range(number(line, b"*")):
            size = number(data.readline(), b"$")
            word = data.read(size + 2)
            if word[size:] != b"\r\n":
                raise EOFError if len(word) < size + 2 else ValueError
            words.append(word[:size])
        name, *arguments = words
        yield _Command(start, data.tell(), name.upper(), arguments)


def _is_cut_short(rest: bytes) -> bool:
    """A power cut can also leave zeros where the end of a write should be."""
    try:
        return next(_commands(io.BytesIO(rest.rstrip(b"\0"))), None) is None
    except EOFError:
        # Otherwise a damaged length has swallowed later transactions.
        return _EXEC not in rest
    except (ValueError, OverflowError):
        return False


def _seq(xadd: _Command) -> int:
    return int(xadd.arguments[1].partition(b"-")[0])


def _require_idle(file: Path, opened: IO[bytes]) -> None:
    """Linux grants a write lease only on a file that nobody else has open, in any container."""
    if sys.platform != "linux":
        return
    try:
        fcntl.fcntl(opened, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        fcntl.fcntl(opened, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except BlockingIOError:
        raise Unrepairable(f"{file} needs repair, but is in use. Stop Redis first.") from None
    except OSError:
        # Not every file system has leases.
        return


def _truncate(file: Path, end: int) -> str:
    """In place, because a full disk is a common cause of the tear."""
    with file.open("r+b") as opened:
        cut = opened.seek(0, os.SEEK_END) - end
        opened.truncate(end)
        os.fsync(opened)
    return f"Cut a torn write of {cut:,} bytes from the end of {file}. It had not been acknowledged."


def _rewrite(file: Path, data: mmap.mmap, edits: Sequence[_Edit], end: int) -> str:
    original, repaired = (file.with_name(f"{file.name}.{suffix}") for suffix in ("torn", "repairing"))
    for copy, changes in ((original, []), (repaired, [*edits, _Edit(end, len(data))])):
        with copy.open("wb") as out, memoryview(data) as view:
            shutil.copymode(file, copy)
            if os.geteuid() == 0:
                os.chown(copy, file.stat().st_uid, file.stat().st_gid)
            at = 0
            for edit in changes:
                out.writelines((view[at : edit.start], edit.replacement))
                at = edit.end
            out.write(view[at:])
            out.flush()
            os.fsync(out)
    repaired.replace(file)
    # Or a power cut could bring back the old file, without what Redis has written to the new one.
    folder = os.open(file.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
    return (
        f"Repaired {file}, in which Redis had written on after a torn write. The original is "
        f"{original.name}. Run `rollkeeper backup`, which names any ledger that is still damaged."
    )


def main(arguments: Sequence[str]) -> str | None:
    """What went wrong, if anything."""
    if len(arguments) != 1 or not any(Path(arguments[0]).glob("*.manifest")):
        return "Give the appendonlydir of a stopped Redis: the folder that holds appendonly.aof.manifest."
    try:
        print("\n".join(repair(Path(arguments[0]))) or "No write is torn.")
    except (Unrepairable, OSError) as error:
        return str(error)
    return None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
