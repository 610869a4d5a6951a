"""The labels and values in one line of text, such as `STR 5, PER: 7, Weapon: Pistol (ranged, WPN 12)`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from rollkeeper.base import limits
from rollkeeper.base.slots import Takes
from rollkeeper.sheets.vocabulary import Meaning, Role, Vocabulary, any_of, is_heading

# How a value says that its stat was singled out, whatever the mark was.
MARKED = "(*)"
_SEPARATORS = ",;•·/ "
_EMPTY_BOX = re.compile(r"\[ ?\] ?|[☐□] ?")
# Where a number ends and a label that we do not know begins.
_STRANGER = re.compile(
    r"(?<=[^A-Za-z ,;/+-])(?:[,; ]++(?=[^\W\d][\w ]{0,30}+:|[A-Z][a-z]{3,30}+ \d)| *+[,;] *+(?=[A-Z]))"
)


@dataclass(frozen=True)
class Pair:
    meaning: Meaning
    label: str
    value: str

    @property
    def holds_others(self) -> bool:
        """As `Skills: Sneak 2, Repair 1` does."""
        slot = self.meaning.slot
        return (
            bool(slot.model)
            and not slot.many
            and is_heading(self.label)
            and self.label.lower() not in self.value.lower()
        )


@dataclass(frozen=True)
class Split:
    # What comes before the first label.
    head: str
    pairs: list[Pair]
    unread: list[str]


@cache
def _label_pattern(words: Vocabulary) -> re.Pattern[str]:
    return re.compile(
        rf"""(?<![^\W_])(?<!['’])(?=[a-z])
        (?P<label> (?:{any_of(words.phrases)}) (?:\ ?\#?\d\d?(?=:))? (?:\ ?\([a-z/ ]{{1,20}}\))?? )
        (?P<mark> \ ?(?:{words.dialect.mark}) )?
        (?: (?P<colon> \.?\ *+[:=→] | \.?\ *+[-–—](?=\ ) ) | (?: \.?[-–—] | [.\ ]*+ ) (?=[(\[]?[-+]?\d) )""",
        re.IGNORECASE | re.VERBOSE,
    )


def split_pairs(text: str, words: Vocabulary, heading: bool = False) -> Split:
    if len(text) > limits.NOTE:
        return Split(text, [], [])
    if own := words.dialect.split(text, words):
        return own
    text = _spelt_out(_EMPTY_BOX.sub("", text), words.dialect.initials)
    labels = [
        (found, meaning)
        for found in _label_pattern(words).finditer(text)
        if (meaning := words.meaning(found["label"])) and (found["colon"] or _needs_no_colon(meaning))
    ]
    # Prose may mention a "level 5". A heading, or a run of stats, means it.
    loose = heading or sum(meaning.is_stat for _, meaning in labels) >= 3
    starts: list[tuple[re.Match[str], Meaning]] = []
    for found, meaning in labels:
        before = text[starts[-1][0].end() if starts else 0 : found.start()]
        if _begins_a_pair(before, found, meaning, starts[-1][1] if starts else None, loose, words):
            starts.append((found, meaning))
    begins = [*_beginnings(text, starts, words), len(text)]
    split = Split(text[: begins[0]], [], [])
    for (found, meaning), begin, end in zip(starts, begins, begins[1:], strict=False):
        marked = found["mark"] or begin < found.start()
        value = text[found.end() : end].strip().rstrip(_SEPARATORS).removesuffix(" -")
        if meaning.slot.takes is Takes.NUMBER:
            value, *strangers = _STRANGER.split(value, maxsplit=1)
            split.unread.extend(strangers)
        split.pairs.append(Pair(meaning, found["label"], f"{value} {MARKED}" if marked else value))
    return split


def _beginnings(text: str, starts: list[tuple[re.Match[str], Meaning]], words: Vocabulary) -> Iterator[int]:
    """Where each pair begins: at its label, or at a mark before it that does not end the pair before."""
    after, marks_lead, follows_text = 0, False, False
    for found, meaning in starts:
        marks = words.mark.finditer(text, after, found.start()) if meaning.is_grouped else ()
        mark = next((mark for mark in marks if not text[mark.end() : found.start()].strip()), None)
        before = text[after : mark.start()] if mark else ""
        apart = before.rstrip().endswith(tuple(",;•·/")) or (
            before.endswith(" ") and text[found.start() - 1] != " "
        )
        marks_lead = marks_lead or bool(mark and not any(map(str.isdigit, before)) and not follows_text)
        yield mark.start() if mark and (marks_lead or apart) else found.start()
        after, follows_text = found.end(), meaning.slot.takes is Takes.NAME


def unmarked(value: str, words: Vocabulary) -> str:
    return re.sub(rf"{re.escape(MARKED)}|{words.dialect.mark}", "", value, flags=re.IGNORECASE).strip(" ,")


def _spelt_out(text: str, stats: tuple[str, ...]) -> str:
    """A row of numbers under the word that their stats' initials spell, with a label for each."""
    word = "".join(rf"{stat[0]}\.?" for stat in stats)
    row = re.fullmatch(rf"{word}[:= ]++((?:\d{{1,2}}+[-/,. ]*+){{{len(stats)}}})", text, re.IGNORECASE)
    if not (stats and row):
        return text
    return ", ".join(map("{}: {}".format, stats, re.findall(r"\d+", row[1])))


def _needs_no_colon(meaning: Meaning) -> bool:
    """`STR 5` is plain enough, but the `x2` in "Drone x2" is no place on the map."""
    numeric = meaning.slot.takes is Takes.NUMBER or meaning.is_amount
    return numeric and "position" not in meaning.path


def _begins_a_pair(
    before: str, found: re.Match[str], meaning: Meaning, last: Meaning | None, loose: bool, words: Vocabulary
) -> bool:
    colon = (found["colon"] or "").endswith((":", "="))
    # The A of "Model A 2" is not Agility.
    loose = loose and len(found["label"]) > 1
    if last is None and not any(map(str.isalnum, unmarked(before, words))):
        return True
    tail = before.rstrip(" ")[-1:]
    apart = before.endswith("  ") or tail in tuple(",;•·/)]*-–—") or tail.isdigit()
    if last is None:
        return (loose and (apart or tail in ":(" or meaning.is_stat)) or (colon and apart)
    if not tail:
        # In `Level: Body: 5`, the level was left empty.
        return colon and last.is_stat and meaning.is_stat
    if before.count("(") > before.count(")"):
        return False
    if meaning.is_amount and last.is_amount:
        return True
    if meaning.slot == last.slot and any(
        found["label"].lower() in words.spellings(key) for key in last.slot.inner
    ):
        # It is one more detail of the same piece.
        return False
    if last.slot.many or last.role is Role.DETAIL:
        return colon and apart and (meaning.role is not Role.DETAIL or not last.slot.many)
    return (
        apart
        or (last.slot.takes is not Takes.NUMBER and (colon or loose))
        or unmarked(before, words) != before.strip(" ,")
    )
