import gzip

import pytest

from rollkeeper.base.documents import decode
from rollkeeper.base.refusal import Refusal

WESTERN = ["Zoë", "José", "Müller", "“Ace”", "€", "½", "×", "…", "a\xa0b", "é # coding: latin-1", "!!!???***"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
SHAPES = ["name: {}\n", '{{"name":"{}"}}', "Joe,{},1\r\n", "# filler\n" * 999 + "title: {}"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
def test_text_reads_as_it_was_typed_however_short_and_however_saved(encoding):
    names = WESTERN + (["Łukasz", "Иван", "李雷", "🎲", "−2", "Ã©"] if encoding in UNICODE else [])
    for text in ("", *(shape.format(name) for shape in SHAPES for name in names)):
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", gzip.compress(b"Joe", mtime=0), b"name: Joe\0", b"\x81\x8d"]
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(Refusal, match="not a text file"):
        decode(data)
