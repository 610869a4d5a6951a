"""A zip, judged by its directory before any of it is unpacked."""

import zlib
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal

MOST_FILES = 10_000
# Of one upload, once its zips are unpacked.
MOST_BYTES = 64 << 20

_DIRECTORY_ENTRY = b"PK\x01\x02"
_OF_A_WORKBOOK = {"[Content_Types].xml", "mimetype"}
_FAULTS = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unpacked(data: bytes, room: int) -> Iterator[tuple[str, bytes | Refusal]]:
    """Each file by its path, or why it cannot be read. `room` is how many bytes they may come to."""
    # Opening a zip reads its whole directory, whatever number of files it claims.
    if data.count(_DIRECTORY_ENTRY) > MOST_FILES:
        raise Refusal(Code.LIMIT_EXCEEDED, f"A zip is limited to {MOST_FILES:,} files. Split it.")
    try:
        archive = ZipFile(BytesIO(data))
    except _FAULTS:
        raise Refusal(Code.UNREADABLE_FILE, "This zip is damaged or cut short. Make it again.") from None
    with archive:
        if not _OF_A_WORKBOOK.isdisjoint(archive.namelist()):
            raise Refusal(
                Code.UNREADABLE_FILE, "This is a workbook or a document. Save it as CSV, or as text."
            )
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        if sum(member.file_size for member in members if member.file_size <= limits.IMPORT_BYTES) > room:
            message = f"One upload is limited to {MOST_BYTES >> 20} MiB, once unpacked. Split it."
            raise Refusal(Code.LIMIT_EXCEEDED, message)
        for member in members:
            yield member.filename, _read(archive, member)


def _read(archive: ZipFile, member: ZipInfo) -> bytes | Refusal:
    if member.file_size > limits.IMPORT_BYTES:
        return Refusal(Code.LIMIT_EXCEEDED, f"A file is limited to {limits.IMPORT_BYTES >> 20} MiB.")
    # Python bounds what it unpacks at a time only for these two methods.
    if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return Refusal(Code.UNREADABLE_FILE, "It has a password or an unusual compression. Zip it plainly.")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _FAULTS:
        return Refusal(Code.UNREADABLE_FILE, "It is damaged. Make the zip again.")
