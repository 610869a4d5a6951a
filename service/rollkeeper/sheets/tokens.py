"""What a post or a table says, in order, before it is cut into sheets."""

from dataclasses import dataclass
from enum import Enum, auto

from rollkeeper.sheets.pairs import Pair


@dataclass(frozen=True)
class Fact:
    pair: Pair
    where: str
    # It follows a label that we do not know, and may belong to that: `Pet: Rex, HP: 30`.
    aside: bool = False


@dataclass(frozen=True)
class Title:
    text: str
    where: str
    heading: bool


class Break(Enum):
    BLANK = auto()
    RULE = auto()
    # A table's next row or column is certainly another sheet.
    SHEET = auto()


Token = Fact | Title | Break
