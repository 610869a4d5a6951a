import codecs
import gzip

import pytest

from rollkeeper.base.refusal import Refusal
from rollkeeper.referee.backup.archive import check_backup, opened, written

SECRET = b"s" * 32


def write(file):
    with written(file, SECRET, 1_000) as archive:
        for section in (b"1", b"2"):
            archive.add(b'{"section":%s}' % section)
            archive.add(b'{"name":"Zo\xc3\xab"}')
            archive.end_section()
    return file.read_bytes()


def sections(file):
    with opened(file, SECRET) as archive:
        return [[first, *rest] for first, rest in archive.sections()]


def complaint(file, data):
    file.write_bytes(data)
    with pytest.raises(Refusal) as refused:
        check_backup(file, SECRET)
    return refused.value.message


@pytest.mark.parametrize(
    "copied",
    [
        bytes,
        gzip.compress,
        bytes.rstrip,
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
        lambda data: gzip.compress(data.decode().encode("utf-16-be")),
        lambda data: codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n") + b"\r\n",
    ],
)
def test_a_backup_reads_the_same_however_it_was_copied(file, copied):
    file.write_bytes(copied(write(file)))
    assert sections(file) == [[{"section": number}, {"name": "Zoë"}] for number in (1, 2)]


def test_a_backup_cut_short_anywhere_after_its_heading_says_so(file):
    data = write(file)
    for length in range(data.index(b"\n"), len(data) - 1):
        assert "cut short" in complaint(file, data[:length])


def test_no_byte_can_be_changed_unnoticed(file):
    data = write(file)
    for at in range(len(data) - 1):
        assert complaint(file, data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])


def test_an_alteration_is_placed_between_two_lines(file):
    assert "between lines 5 and 7" in complaint(file, write(file).replace(b'"section":2', b'"section":3'))


def test_a_section_cannot_be_left_out(file):
    lines = write(file).splitlines(keepends=True)
    assert "altered" in complaint(file, b"".join(lines[:4] + lines[7:]))


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        (lambda data: b"", "not a Rollkeeper backup"),
        (lambda data: b'{"prev": "0"}\n', "exported ledger"),
        (lambda data: data + data, "more after its end"),
        (lambda data: data.decode().encode("cp1252"), "altered or damaged"),
        (lambda data: data.replace(b'"format":1', b'"format":2'), "format 2"),
        (lambda data: gzip.compress(data)[:-8] + bytes(8), "damaged"),
    ],
)
def test_what_is_wrong_with_a_file_is_named(file, changed, said):
    assert said in complaint(file, changed(write(file)))


def test_a_backup_that_fails_leaves_the_last_one_as_it_was(file):
    last = write(file)
    with pytest.raises(KeyboardInterrupt), written(file, SECRET, 2_000):
        raise KeyboardInterrupt
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], last)
