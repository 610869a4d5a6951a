"""A post without its BBCode, Markdown or HTML: rows of plain cells, with what the markup said of each."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from rollkeeper.sheets.remarks import Remarks

_TAGS = (
    "b|i|u|s|strike|del|em|strong|colou?r|size|font|span|sub|sup|url|a|img|center|centre|left|right|align|justify|"
    "glow|shadow|highlight|mark|box|float|"
    "indent|quote|code|pre|spoiler|hide|list|ul|ol|li|table|thead|tbody|tr|td|th|hr|br|p|div|h[1-6]|heading"
)
_MARK = re.compile(
    rf"\n|\[\*\]|\[(/?)({_TAGS})(?:[= ][^\[\]\n]{{0,300}}+)?\]|<(/?)({_TAGS})(?:[ /][^<>\n]{{0,300}}+)?>",
    re.IGNORECASE,
)
# A struck-out number is an old one.
_DROPPED = re.compile(
    r"\[(s|strike|del|img)\][^\[\n]{0,500}+\[/\1\]|<(s|strike|del)>[^<\n]{0,500}+</\2>|~~[^~\n]{1,500}+~~",
    re.IGNORECASE,
)
_BREAKS = {"tr", "table", "br", "p", "div", "li", "list", "ul", "ol", "hr", "quote", "spoiler"}
_LOUD = {"b", "strong", "size", "heading", *(f"h{level}" for level in range(1, 7))}

_LINK = re.compile(r"!?\[([^\[\]]{0,200}+)\]\((?:https?:|/)[^()\s]{0,500}+\)")
_WIKI_LINK = re.compile(r"!?\[\[(?:[^\[\]|\n]{1,300}+\|)?([^\[\]|\n]{1,300}+)\]\]")
# Obsidian's Dice Roller: `dice: 2d20|render|text(what is shown)`.
_INLINE_DICE = re.compile(
    r"`dice[-+\w]{0,4}+: *+([^`|\n]{0,80}+)(?:\|(?!text\()[^`|\n]{0,20}+){0,5}+"
    r"(?:\|text\(([^`|\n]{0,300})\)(?:\|[^`\n]{0,80}+)?)?`"
)
_EMPHASIS = re.compile(r"(?<![\w*])([*_])(?=[^\s*_])([^*_]{1,200}+)\1(?![\w*])")
_LEAD = re.compile(
    r"[>\s]*+(?:\[![\w|-]{1,40}+\][-+]?\ *+)?(?:(#{1,6}\s|#{2,6})|([-+*]\s|[•·▪◦‣►]|\d{1,2}[.)]\s(?=\D)))?"
)
_BOLD = re.compile(r"(\*\*|__)[^*_]++\1:?")
_BOLD_DEPTH = 7
_RULE = re.compile(r"[-=_*~─━═—\s]{3,}")
_TABLE_RULE = re.compile(r"[-:|+=\s]+")
_SPACES = re.compile(r"\s{2,}")
_ODD_SIGNS = str.maketrans("\u00a0\u202f\u2009\u3000：＝−│", "    :=-|", "\u200b\u200e\u200f\ufeff\u00ad")


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...] = ()
    heading: bool = False
    bullet: bool = False
    rule: bool = False
    # Of a heading: 1 for `#` to 6, and more for bold type.
    depth: int = 0
    # Its bullet is an asterisk, which may also mark a skill.
    starred: bool = False

    @property
    def where(self) -> str:
        return f"line {self.line}"


def tidy(text: str) -> str:
    return _SPACES.sub("  ", text.translate(_ODD_SIGNS)).strip()


def unlinked(text: str) -> str:
    """With wiki links and inline dice replaced by the words that they show."""
    return _INLINE_DICE.sub(lambda dice: dice[2] or dice[1], _WIKI_LINK.sub(r"\1", text))


def rows_of_post(text: str, remarks: Remarks) -> Iterator[Row]:
    for line, plain, loud in _untagged(_DROPPED.sub("", unlinked(text)), remarks):
        if row := _row(line, html.unescape(plain) if len(plain) < 4_000 else plain, loud):
            remarks.count(len(row.cells))
            yield row


def _untagged(text: str, remarks: Remarks) -> Iterator[tuple[int, str, bool]]:
    """Each row with its line, and whether it is all in bold or large type. Tabs part a table's cells."""
    line = began = 1
    parts: list[str] = []
    place, loud, quiet, in_row = 0, 0, False, False
    for index, mark in enumerate(_MARK.finditer(text + "\n")):
        remarks.count(index % 4 == 0)
        between, place = text[place : mark.start()], mark.end()
        if between.strip():
            began, quiet = began if parts else line, quiet or not loud
        if parts or between.strip():
            parts.append(between.replace("\t", " ") if in_row else between)
        closing, tag = bool(mark[1] or mark[3]), (mark[2] or mark[4] or "").lower()
        if tag in _LOUD:
            loud = max(0, loud + (-1 if closing else 1))
        elif tag in ("td", "th") and closing:
            began = began if parts else line
            parts.append("\t" if parts else "|")
        in_row = not closing and tag == "tr" if tag in ("tr", "table") else in_row
        ends = tag in ("tr", "table") or (not in_row and (not tag or tag in _BREAKS)) or place > len(text)
        if ends:
            if parts or (mark[0] == "\n" and text[mark.start() - 1 : mark.start()] in ("\n", " ")):
                yield began, "".join(parts), not quiet
            parts, quiet = (["- "] if mark[0] == "[*]" or (tag == "li" and not closing) else []), False
            began = line
        if tag == "hr":
            yield line, "---", False
        line += mark[0] == "\n"


def _row(line: int, text: str, loud: bool) -> Row | None:
    if _RULE.fullmatch(text) and text.strip():
        return Row(line, rule=True)
    if (_TABLE_RULE.fullmatch(text) and "-" in text) or text.lstrip().startswith("```"):
        return None
    lead = _LEAD.match(text)
    assert lead
    text = text[lead.end() :].strip(" ")
    heading = bool(lead[1]) or (not lead[2] and (loud or bool(_BOLD.fullmatch(text))))
    depth = len(lead[1].strip()) if lead[1] else _BOLD_DEPTH * heading
    text = _LINK.sub(r"\1", text).replace("**", "").replace("__", "").replace("`", "")
    text = _EMPHASIS.sub(r"\2", text.rstrip("# ") if lead[1] else text).translate(_ODD_SIGNS)
    cells = [tidy(cell) for cell in re.split(r"[|\t]", text.removeprefix("|"))]
    while cells and not cells[-1]:
        cells.pop()
    return Row(
        line,
        tuple(cells),
        heading and bool(cells),
        bool(lead[2]),
        depth=depth,
        starred=(lead[2] or "").startswith("*"),
    )
