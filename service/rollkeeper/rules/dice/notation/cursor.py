"""A place in what the player typed, and the words in which it is refused."""

import re
import string

from rollkeeper.base.model import LINES, ONE_LINE
from rollkeeper.base.refusal import Code, Refusal

_SPACES = "\t\r\n\xa0\u1680\u202f\u205f\u2060\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200C)))
_FULL_WIDTH = {code + 0xFEE0: chr(code).lower() for code in range(0x21, 0x7F)}
# One character for one, so that a place in the plain text is the same place in the typed text.
_PLAIN = (
    _FULL_WIDTH
    | {ord(letter): letter.lower() for letter in string.ascii_uppercase}
    | dict.fromkeys(map(ord, _SPACES), " ")
    | dict.fromkeys(map(ord, "−‐‑‒–—➖"), "-")
    | dict.fromkeys(map(ord, "×✕✖⋅∗"), "*")
    | dict.fromkeys(map(ord, "÷∕➗"), "/")
    | {ord("➕"): "+"}
)
_PRINTABLE = re.compile(LINES)
_ONE_LINE = re.compile(ONE_LINE)
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_QUOTED_CHARACTERS = 40


def invalid(message: str) -> Refusal:
    return Refusal(Code.INVALID_NOTATION, message)


def too_much(message: str) -> Refusal:
    return Refusal(Code.LIMIT_EXCEEDED, message)


def quoted(text: str) -> str:
    """The player's text, on one line and short enough for a message."""
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= _QUOTED_CHARACTERS else f'"{line[:_QUOTED_CHARACTERS]}..."'


class Cursor:
    """Patterns read `plain`: lower case, with ASCII signs and spaces. Labels and tags come from `typed`."""

    def __init__(self, typed: str, strict: bool) -> None:
        if not _PRINTABLE.fullmatch(typed) or _SURROGATE.search(typed):
            raise invalid(
                "The notation holds a character that cannot be printed. Type it again as plain text."
            )
        self.typed = typed
        self.strict = strict
        self.plain = typed.translate(_PLAIN).rstrip(" ")
        self.place = 0

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.plain, self.place)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.plain, self.place):
            self.place = found.end()
        return found

    @property
    def rest(self) -> str:
        return self.plain[self.place :]

    def quote_rest(self) -> str:
        return quoted(self.typed[self.place :])

    def free_text(self, what: str, start: int, end: int) -> str:
        """A label or a tag, as it was typed."""
        text = self.typed[start:end].strip(_SPACES + " ")
        if not _ONE_LINE.fullmatch(text):
            raise invalid(f"A {what} is one line of text. Take out its line breaks and tabs.")
        return text
