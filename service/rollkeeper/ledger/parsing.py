"""Reading an exported ledger as a stream, however it has been saved since."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NoReturn

from rollkeeper.base.documents import without_repeats
from rollkeeper.ledger.report import Flaw, Flawed

_LONGEST_ENTRY = 32 << 20

# Whatever lies between entries, in JSON Lines or in one JSON array.
_BETWEEN = re.compile(r"[\s,\[\]\ufeff]*")


def _not_whole(number: str) -> NoReturn:
    raise ValueError(f"{number[:20]} is not a whole number")


_decoder = json.JSONDecoder(
    object_pairs_hook=without_repeats, parse_float=_not_whole, parse_constant=_not_whole
)


def lines_in(chunks: Iterable[bytes]) -> Iterator[object]:
    """Each JSON value in turn. Raises `Flawed`."""
    more = _decoded(chunks)
    text, at, ended = "", 0, False
    while True:
        at = _BETWEEN.match(text, at).end()  # type: ignore[union-attr]
        if at == len(text) and ended:
            return
        try:
            line, at = _decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            # What fails before a later line break cannot be mended by reading on.
            if text.find("\n", error.pos) >= 0 and text[error.pos :].strip():
                raise Flawed(
                    Flaw.MALFORMED, f"It is not valid JSON: {error.msg.removesuffix(' at')}."
                ) from None
            if ended:
                raise Flawed(Flaw.TORN, "The file breaks off in the middle of it. Export it again.") from None
            if len(text) - at > _LONGEST_ENTRY:
                raise Flawed(Flaw.MALFORMED, "It is longer than any entry can be.") from None
            text, ended = _doubled(text[at:], more)
            at = 0
        except (ValueError, RecursionError) as error:
            why = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)[:120]
            raise Flawed(Flaw.MALFORMED, f"It cannot be read: {why}.") from None
        else:
            yield line


def _doubled(text: str, more: Iterator[str]) -> tuple[str, bool]:
    """Read on far enough that a long entry is parsed only a few times."""
    pieces, wanted = [text], len(text)
    for piece in more:
        pieces.append(piece)
        if (wanted := wanted - len(piece)) < 0:
            return "".join(pieces), False
    return "".join(pieces), True


def _decoded(chunks: Iterable[bytes]) -> Iterator[str]:
    rest, start = iter(chunks), b""
    while len(start) < 4 and (chunk := next(rest, None)) is not None:
        start += chunk
    # A byte that cannot be decoded then fails the hash of the entry that holds it, which names that entry.
    return codecs.iterdecode(chain([start], rest), json.detect_encoding(start), errors="replace")
