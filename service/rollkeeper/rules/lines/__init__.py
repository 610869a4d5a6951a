"""Commands as one short line, for a moderator's terminal and for chat. The models drive all of it."""

from rollkeeper.rules.lines.grammar import usage
from rollkeeper.rules.lines.reader import read_line, read_words
from rollkeeper.rules.lines.writer import write_line

__all__ = ["read_line", "read_words", "usage", "write_line"]
