"""An Obsidian note for the Fantasy Statblocks plugin: YAML in a `statblock` fence, or as front matter."""

import re
from collections.abc import Iterator

from rollkeeper.base.documents import parse_document
from rollkeeper.base.reading import shown
from rollkeeper.base.slots import squash
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.markup import unlinked
from rollkeeper.sheets.remarks import Remarks, doubt
from rollkeeper.sheets.structured import fill
from rollkeeper.sheets.vocabulary import Vocabulary

_BLOCK = re.compile(
    r"^(?P<margin>[ >]{0,20}+)(?P<fence>```++|~~~++) *+statblock *+\n"
    r"(?P<fenced>.*?)(?:^[ >]{0,20}+(?P=fence)|\Z)"
    r"|\A\s*+---\n(?=(?:(?!---)[^\n]*+\n)*?statblock: *+true)(?P<front>.*?)^---",
    re.MULTILINE | re.DOTALL,
)
# These are for the plugin's display and its initiative tracker.
_DISPLAY = frozenset(
    (
        *("statblock", "layout", "image", "desc", "description", "source", "bestiary", "dice", "render"),
        *(
            "columns",
            "columnwidth",
            "columnheight",
            "forcecolumns",
            "modifier",
            "ac",
            "aliases",
            "cssclasses",
        ),
    )
)


def is_note(text: str) -> bool:
    return bool(_BLOCK.search(text))


def read_note(text: str, words: Vocabulary, remarks: Remarks) -> Iterator[Draft]:
    for block in _BLOCK.finditer(text):
        part = "front" if block["fenced"] is None else "fenced"
        above = text.count("\n", 0, block.start(part))
        source = re.sub(rf"(?m)^{block['margin'] or ''}", "", unlinked(block[part]))
        # Blank lines in place of what is above it keep the parser's line numbers true.
        document, where = parse_document("\n" * above + source), f"line {above}"
        if not isinstance(document, dict):
            raise doubt(where, "A statblock should be lines such as `name: Joe`.")
        remarks.count(len(document))
        draft = Draft(words, remarks, where)
        fields = {key: value for key, value in document.items() if squash(str(key)) not in _DISPLAY}
        fill(draft, {key: _plain(str(key), value, words) for key, value in fields.items()}, "")
        yield draft
    if any(map(str.isalpha, re.sub(r"!\[\[.{0,300}?\]\]", "", _BLOCK.sub("", text)))):
        remarks.warn("", "The text outside the statblock was left out.")


def _plain(key: str, value: object, words: Vocabulary) -> object:
    """The plugin writes every list as pairs of `name` and `desc`."""
    if isinstance(value, str):
        return _text(value)
    if not isinstance(value, list) or not all(
        isinstance(e, dict) and {*e} <= {"name", "desc"} for e in value
    ):
        return value
    entries = [(_text(entry.get("name")).rstrip(":. "), _text(entry.get("desc"))) for entry in value]
    meaning = words.meaning(key)
    if meaning and not meaning.slot.many:
        return {name: desc for name, desc in entries if name}
    return [(", " if ":" in name else ": ").join(filter(None, (name, desc))) for name, desc in entries]


def _text(value: object) -> str:
    plain = value if isinstance(value, str) else "" if value is None else shown(value)
    return " ".join(plain.replace("**", "").replace("\\n", " ").split())
