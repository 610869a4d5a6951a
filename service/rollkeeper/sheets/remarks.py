"""What an import has to say besides its combatants: warnings, and refusals that name a place."""

import math
import re
from collections.abc import Iterable

from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal

MOST_WARNINGS = 100
MOST_ENTRIES = 25_000


class Remarks:
    def __init__(self) -> None:
        self._warnings: dict[str, None] = {}
        self._unlisted = 0
        self._entries = 0

    def warn(self, where: str, message: str) -> None:
        if len(self._warnings) < MOST_WARNINGS:
            self._warnings[placed(where, message)] = None
        else:
            self._unlisted += 1

    def warn_of(self, where: str, heading: str, names: Iterable[str]) -> None:
        """One warning for a list, if it holds anything."""
        if listed := list(dict.fromkeys(names)):
            more = f" and {len(listed) - MOST_WARNINGS:,} more" if len(listed) > MOST_WARNINGS else ""
            self.warn(where, f"{heading}: {', '.join(map(shown, listed[:MOST_WARNINGS]))}{more}.")

    def unread(self, where: str, text: object) -> None:
        self.count()
        self.warn(where, f"{shown(text)} was not understood.")

    def count(self, entries: int = 1) -> None:
        """Every line, cell and value is counted, so that no input can keep the reader busy."""
        self._entries += entries
        if self._entries > MOST_ENTRIES:
            message = (
                f"An import is limited to {MOST_ENTRIES:,} lines and values. Split it, or cut the prose."
            )
            raise Refusal(Code.LIMIT_EXCEEDED, message)

    @property
    def warnings(self) -> tuple[str, ...]:
        more = [f"There are {self._unlisted:,} more warnings."] if self._unlisted else []
        return (*sorted(self._warnings, key=_line), *more)


def _line(warning: str) -> float:
    found = re.match(r"Line (\d+)", warning)
    return int(found[1]) if found else math.inf


def placed(where: str, message: str) -> str:
    return f"{where[0].upper()}{where[1:]}: {message}" if where else message


def doubt(where: str, message: str) -> Refusal:
    return Refusal(Code.INVALID_INPUT, placed(where, message))
