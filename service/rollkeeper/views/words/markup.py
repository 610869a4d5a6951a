"""The markup that a post can be written in, and how any text is made harmless in it."""

import re
from enum import StrEnum
from typing import NamedTuple


class PostFormat(StrEnum):
    """The markup of a post: none, Discord's Markdown, or a forum's BBCode."""

    PLAIN = "plain"
    DISCORD = "discord"
    BBCODE = "bbcode"


# BBCode has no escape that every forum knows, and a backslash does not stop a ping. So whatever could act
# gives way to a character that looks like it. A zero-width space would be lost wherever text is cleaned.
_LOOK_ALIKES = {"@": "＠", "[": "［", "]": "］", "<": "＜", "&": "＆", ":": "：", ".": "․"}
_ACTIVE = re.compile(
    r"""
      [@\[\]]                   # a ping or a tag
    | <(?![\d=\s])              # HTML or a Discord mention, but not the dice of d6r<3
    | &(?=\#?\w+;)              # an entity
    | :(?!\s|$|\d\d\ UTC)       # a scheme or an emoji code, but not the time of day
    | (?<=\S)\.(?=\w)           # a bare domain
    """,
    re.VERBOSE,
)


class Markup(NamedTuple):
    # Each is a template with one place.
    bold: str = "{}"
    italic: str = "{}"
    link: str = "{}"
    backslashed: str = ""
    shortens_links: bool = False

    def text(self, line: str) -> str:
        """It is safe anywhere but at the start of a line, where a post puts words of its own."""
        reveals_no_sheet = _ACTIVE.sub(lambda found: _LOOK_ALIKES[found[0]], " ".join(line.split()))
        return reveals_no_sheet.translate({ord(mark): f"\\{mark}" for mark in self.backslashed})


MARKUPS = {
    PostFormat.PLAIN: Markup(),
    # The angle brackets keep Discord from unfurling a link.
    PostFormat.DISCORD: Markup("**{}**", "*{}*", "<{}>", backslashed="\\*_~|`<"),
    # MyBB shows only the ends of a long link, so a copy of the post as it is shown would lose its receipt.
    PostFormat.BBCODE: Markup("[b]{}[/b]", "[i]{}[/i]", "[url]{}[/url]", shortens_links=True),
}


def length_of(text: str) -> int:
    """In UTF-16 units, which is never less than a count of characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
