"""Other dice tools' modifiers that Rollkeeper does not read, and what to write for each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rollkeeper.rules.dice.notation.cursor import Cursor, invalid, quoted


class _Foreign(NamedTuple):
    pattern: str
    meaning: str
    # Only a spelling that rolls the same. `{0}` is the modifier's number.
    spelling: str | None = None


_TEST = r"(?:[<>]=?|=)?[0-9]+"
_FOREIGN = (
    _Foreign(r"t([0-9]+)", "counts dice of {0} or more in Dice Maiden", "cs>={0}"),
    _Foreign(r"tl([0-9]+)", "counts dice of {0} or less in Dice Maiden", "cs<={0}"),
    _Foreign(r"ir([0-9]+)", "keeps re-rolling {0} or less in Dice Maiden", "rr<={0}"),
    _Foreign(r"irg([0-9]+)", "keeps re-rolling {0} or more in Dice Maiden", "rr>={0}"),
    _Foreign(r"rg([0-9]+)", "re-rolls {0} or more once in Dice Maiden", "ro>={0}"),
    _Foreign(r"ie([0-9]+)", "explodes on {0} or more in Dice Maiden", "! (if {0} is the top face)"),
    _Foreign(r"ie", "explodes in Dice Maiden", "!"),
    _Foreign(r"ds[0-9]+|ds$", "counts some successes twice in Dice Maiden"),
    _Foreign(r"b[0-9]+|b$", "counts botches beside the total in Dice Maiden"),
    _Foreign(r"i[0-9]+|i$", "subtracts a further die in Dice Maiden"),
    _Foreign(r"km[0-9]+", "keeps the middle dice in Dice Maiden", "dh and dl (each with how many to drop)"),
    _Foreign(r"adv([0-9]+)", "is advantage in Dice Maiden", "dl{0} (and roll {0} more)"),
    _Foreign(r"dis([0-9]+)", "is disadvantage in Dice Maiden", "dh{0} (and roll {0} more)"),
    _Foreign(r"(?:hs[nkh]|gbs?|cp[rd]|wng|fitd|bnw|mnm|tdhc?)$", "applies one game's rules in Dice Maiden"),
    _Foreign(rf"xo(?:{_TEST})?|e$|ra(?:[hl][0-9]+|{_TEST})", "explodes only once in another dice tool"),
    _Foreign(r"r$", "re-rolls 1s in Foundry and Roll20", "ro1 (once) or rr1 (until it stops)"),
    _Foreign(rf"[ds]?f{_TEST}|sf$|(?<=.)df$", "deducts failures in another dice tool"),
    _Foreign(rf"cf{_TEST}|cf$", "counts failures in Foundry and marks fumbles in Roll20"),
    _Foreign(rf"ms{_TEST}|ms$", "gives the margin of success in Foundry"),
    _Foreign(r"(?:even|odd)$", "counts even or odd dice in Foundry"),
    _Foreign(rf"!p(?![hl])(?:{_TEST})?", "explodes and takes 1 from each further die in Roll20"),
    _Foreign(rf"mt?(?:{_TEST}){{1,2}}+|mt?$", "finds matching dice in Roll20"),
    _Foreign(r"s[ad]?$", "sorts the dice in Roll20"),
    _Foreign(r"[kp][<>][0-9]+|p[0-9]+", "keeps or drops dice by their value in Avrae"),
    _Foreign(r"(?:r[ro]|e)[hl][0-9]+", "rolls the highest or lowest dice again in Avrae"),
)
_PATTERNS = [(re.compile(foreign.pattern), foreign) for foreign in _FOREIGN]
# Ours may stand in the same word, as in `k3t8`.
_OURS = re.compile(rf"(?:k[hl]?|[dp][hl]|d|min?|max?)[0-9]+|(?:r[ro]?|cs|[ex]){_TEST}|k[hl]|!!?")
_WORD = re.compile(r" *(!*[a-z][a-z0-9<>=!]*)(?!\w)")
# Letters alone, such as the I of "I attack", begin many an honest label. These three do not.
_NEVER_WORDS = ("e", "ie", "xo")
_NO_MORE_WORDS = re.compile(r" *(?:$|[!#])")
_SPACE = re.compile(r" |$")
_MOST_EXPLAINED = 3


def refuse_foreign_modifiers(cursor: Cursor) -> None:
    """Refuse if the next word is all modifiers, and one of them is another tool's."""
    if found := list(_explanations(cursor.rest))[:_MOST_EXPLAINED]:
        raise invalid(" ".join([*found, "If it is a label, put # before it."]))


def _explanations(text: str) -> Iterator[str]:
    """All of a run such as `t8 f1`, since advice on `t8` alone would change the roll."""
    word = _WORD.match(text)
    if not word or not (explained := _explained(word[1])):
        return
    rest = text[word.end() :]
    following = list(_explanations(rest))
    if word[1].isalpha() and text.startswith(" "):
        stands_out = _SPACE.match(rest) and (following or word[1] in _NEVER_WORDS)
        if not (stands_out or _NO_MORE_WORDS.match(rest)):
            return
    yield from explained + following


def _explained(word: str) -> list[str]:
    explained, place = [], 0
    while place < len(word):
        for pattern, foreign in _PATTERNS:
            if found := pattern.match(word, place):
                explained.append(_explanation(found, foreign))
                break
        else:
            found = _OURS.match(word, place)
        # Letters such as `ies` spell two modifiers only by chance.
        if not found or (word.isalpha() and found[0] != word):
            return []
        place = found.end()
    return explained


def _explanation(found: re.Match[str], foreign: _Foreign) -> str:
    advice = (
        f": write {foreign.spelling} straight after the dice."
        if foreign.spelling
        else ", which Rollkeeper cannot do."
    )
    return f"{quoted(found[0])} {(foreign.meaning + advice).format(*found.groups())}"
