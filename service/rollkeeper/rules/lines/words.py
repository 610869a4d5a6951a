"""Splitting a line into words. Unlike a shell, it takes an apostrophe for an apostrophe."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rollkeeper.base import limits
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal

_MOST_WORDS = 5_000

# `d6r=1` is dice, not a field.
# In a path into a sheet, brackets may hold any name: `sheet.weapons[Hunting Rifle].damage=5`.
KEY = re.compile(r"(?![dD][\d%])([A-Za-z][\w.\[\]-]{0,200}|sheet\.(?:[\w.-]|\[[^\[\]]{1,80}\]){1,200})=")
_DOUBLE = r'"(?:\\.|[^"\\])*+"|[“„”](?:\\.|[^"“”\\])*+["“”]|«[^»]*+»'
_DOUBLE_QUOTED = re.compile(_DOUBLE, re.DOTALL)
_SINGLE_QUOTED = re.compile(rf"['‘].{{0,{limits.NOTE}}}?['’](?!\S)")
_DOUBLE_QUOTES = ('"', "“", "„", "”", "«")
_BRACKET = re.compile(rf"""{_DOUBLE}|(?<=[\s\[{{,:])'[^']*+'|[\[\]{{}}"“„”«]""", re.DOTALL)
# A quote may open after a comma or a colon, as in `Joe,"Ghoul 1"`.
_PLAIN = re.compile(r"[^\s,:]*+[,:]?")
_GAP = re.compile(r"\s*")
_ITEM = re.compile(rf"(?:(?<![^\s,:])(?:{_DOUBLE})|[^,])++", re.DOTALL)
_ESCAPE = re.compile(r'\\([\\"nrt])')
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


@dataclass(frozen=True)
class Word:
    key: str | None
    text: str
    quoted: bool
    # Exactly as typed, with the space before it.
    typed: str

    @property
    def bare(self) -> bool:
        return self.key is None and not self.quoted


def mistyped(message: str, field: str | None = None) -> Refusal:
    return Refusal(Code.INVALID_INPUT, message, field)


def split(line: str) -> Iterator[Word]:
    line, place = line.strip(), 0
    for _ in range(_MOST_WORDS + 1):
        if place == len(line):
            return
        start = _past(_GAP, line, place)
        if key := KEY.match(line, start):
            start = key.end()
        single = _SINGLE_QUOTED.match(line, start)
        end = single.end() if single else _end_of_word(line, start)
        text = line[start:end]
        quoted = bool(single or _DOUBLE_QUOTED.fullmatch(text))
        yield Word(key[1] if key else None, text[1:-1] if single else unquote(text), quoted, line[place:end])
        place = end
    raise Refusal(Code.LIMIT_EXCEEDED, f"A line is limited to {_MOST_WORDS:,} words. Send it as JSON.")


def _past(pattern: re.Pattern[str], line: str, place: int) -> int:
    found = pattern.match(line, place)
    return found.end() if found else place


def _end_of_word(line: str, place: int) -> int:
    if line.startswith(("{", "["), place):
        place = _end_of_brackets(line, place)
    while place < len(line) and not line[place].isspace():
        if not line.startswith(_DOUBLE_QUOTES, place):
            place = _past(_PLAIN, line, place)
        elif quotation := _DOUBLE_QUOTED.match(line, place):
            place = quotation.end()
        else:
            raise mistyped(f"The quote that opens {shown(line[place:])} is never closed.")
    return place


def _end_of_brackets(line: str, start: int) -> int:
    depth = 0
    for mark in _BRACKET.finditer(line, start):
        if mark[0] in _DOUBLE_QUOTES and not line[mark.start() - 1].isalnum():
            break
        depth += (mark[0] in ("[", "{")) - (mark[0] in ("]", "}"))
        if depth == 0:
            return mark.end()
    raise mistyped(f"A bracket or a quote in {shown(line[start:])} is never closed.")


def items(text: str) -> list[str]:
    """The parts of `Joe, "Smith, John"`, still in their quotes."""
    if sum(map(text.count, _DOUBLE_QUOTES)) > _MOST_WORDS:
        raise Refusal(Code.LIMIT_EXCEEDED, f"A list is limited to {_MOST_WORDS:,} quotes. Send it as JSON.")
    return [item for found in _ITEM.findall(text) if (item := found.strip())]


def unquote(text: str) -> str:
    if not _DOUBLE_QUOTED.fullmatch(text):
        return text
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), text[1:-1])


def quote(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def rejoin(word: str) -> str:
    """A word from a shell, as it would be typed in a line."""
    key = KEY.match(word)
    value = word[key.end() :] if key else word
    nested = value[:1] + value[-1:] in ("{}", "[]")
    if nested or (value.split() == [value] and not value.startswith(("'", '"'))):
        return word
    return (key[0] if key else "") + quote(value)
