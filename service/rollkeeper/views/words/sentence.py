"""The makings of an event's prose. It is always one line of plain text, which a post then escapes whole."""

import re
from collections.abc import Iterable
from functools import lru_cache, singledispatch
from typing import NamedTuple

from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.state.modifiers import Term, Working

_PLAIN_NAME = re.compile(r"[^\W\d_][^\W\d]*(?:[ '’-][^\W\d]+){0,3}(?: \d{1,3})?")
# "Joe rolls 20" has the shape of "Lot Hound 2".
_DEED = re.compile(r"\b(?:rolls?|rolled|attacks|hits?|takes|has|earns|undoes)\b", re.IGNORECASE)
_QUOTE_MARKS = str.maketrans(dict.fromkeys('"“”„‟＂〝〞〟″', "'"))
_STATS = {"str", "per", "end", "cha", "int", "agl", "agi", "lck", "dex", "wis", "wpn"}


class Sentence(NamedTuple):
    # What happened, with its total. It must make sense alone, because a short post drops the working.
    headline: str
    working: str = ""
    # Bookkeeping that a post leaves out.
    routine: bool = False

    @property
    def text(self) -> str:
        return f"{self.headline} {self.working}" if self.working else self.headline


@singledispatch
def describe(event: Event) -> Sentence:
    """Each system registers its own events. One that has not still gets its facts across."""
    fields = (item for item in event.as_json().items() if item[0] != "type")
    facts = ", ".join(f"{words(key)} {quoted(str(value))}" for key, value in fields)
    return Sentence(f"{words(event.type).capitalize()}.", facts and f"{facts}.")


@singledispatch
def rule_of(event: Event) -> str | None:
    """The rule behind an event, for someone who disputes it. Each system registers its own."""
    return None


def quoted(text: str) -> str:
    """A user's label, note or reason, in quotes that it cannot close."""
    return f'"{" ".join(text.translate(_QUOTE_MARKS).split())}"'


@lru_cache(maxsize=4096)
def named(name: str) -> str:
    """A user's name: bare if it is plainly a name, else quoted so that it cannot pass for a roll."""
    return name if _PLAIN_NAME.fullmatch(name) and not _DEED.search(name) else quoted(name)


def because(reason: str | None) -> str:
    """The end of a sentence, with its reason if there is one."""
    return f": {quoted(reason)}." if reason else "."


def listed(names: Iterable[str]) -> str:
    return ", ".join(map(named, names))


@lru_cache(maxsize=1024)
def words(code: str) -> str:
    """`leftArm` as "left arm", and `per` as "PER"."""
    return code.upper() if code in _STATS else re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", code).lower()


def sum_of(working: Working) -> str:
    """Such as `d100 64 + PER 7×10 + "Rain" 5 = 139`."""
    text = " ".join(f"{'-' if term.value < 0 else '+'} {_term(term)}" for term in working.terms)
    return f"{text.removeprefix('+ ')} = {working.total}"


def _term(term: Term) -> str:
    amount = f"{abs(term.value)}" if term.times is None else f"{abs(term.value)}×{term.times}"
    return f"{quoted(term.source) if term.source else words(term.code)} {amount}"
