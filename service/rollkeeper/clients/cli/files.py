"""Opening the files that a user names."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rollkeeper.base import limits
from rollkeeper.base.documents import decode, parse_document
from rollkeeper.base.refusal import Code, Refusal


@contextmanager
def opened(file: Path) -> Iterator[BinaryIO]:
    """`-` is standard input."""
    if str(file) == "-":
        yield sys.stdin.buffer
        return
    try:
        stream = file.open("rb")
    except OSError as error:
        raise Refusal(Code.UNREADABLE_FILE, f"Cannot read {file}: {error.strerror}.") from None
    with stream:
        yield stream


def read_bytes(file: Path) -> bytes:
    with opened(file) as stream:
        data = stream.read(limits.IMPORT_BYTES + 1)
    if len(data) > limits.IMPORT_BYTES:
        raise Refusal(Code.LIMIT_EXCEEDED, f"{file} is over the limit of {limits.IMPORT_BYTES >> 20} MiB.")
    return data


def read_document(file: Path) -> object:
    """JSON or YAML."""
    return parse_document(decode(read_bytes(file)))


def write_bytes(file: Path, data: bytes) -> None:
    try:
        file.write_bytes(data)
    except OSError as error:
        raise Refusal(Code.UNREADABLE_FILE, f"Cannot write {file}: {error.strerror}.") from None
