"""What follows a piece of gear's name, such as `ranged, damage 4, +5 to hit`, read by the gear's model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from rollkeeper.base.model import Json
from rollkeeper.base.slots import Slot, Takes, squash
from rollkeeper.rules.state.goods import weight_in
from rollkeeper.sheets.vocabulary import Vocabulary, any_of

DICE = r"\d{0,4}d(?:\d{1,7}|%)[a-z!\d]*+(?: ?[-+] ?(?:\d{0,4}d)?\d{1,7}+)*+"
_NUMBER = re.compile(r"[-+]?\d{1,9}")
_KIND = re.compile(
    r"(?:(?:type|kind) )?+(?P<kind>(?:(?!(?:[-+]?\d++|x) )[\w.'’]++ )++)"
    r"(?:(?:\( )?(?:x )?(?P<count>\d{1,9}) (?![^\W\d]))?",
    re.IGNORECASE,
)
_MARKS = frozenset(",;()[]/")
_FILLER = frozenset(("and", "for", "m", "metres", "meters", "all", "dice", "weapon", "effects", "qualities"))
_CONDITIONS = frozenset(("if", "when", "while", "unless", "vs", "versus", "against", "after", "only", "at"))
_DENIALS = ("no", "not", "non", "never")

Path = tuple[str, ...]


@dataclass
class Details:
    fields: dict[Path, Any] = field(default_factory=dict)
    modifiers: list[Json] = field(default_factory=list)
    # Ranks, by name.
    perks: dict[str, int] = field(default_factory=dict)
    # Numbers with no label.
    numbers: list[int] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    twice: list[str] = field(default_factory=list)

    def put(self, path: Path, slot: Slot, value: object) -> None:
        if slot.many:
            self.fields[path] = list(dict.fromkeys([*self.fields.get(path, ()), value]))
        elif self.fields.setdefault(path, value) != value:
            self.twice.append(slot.key)


class DetailReader:
    def __init__(self, gear: Slot, words: Vocabulary) -> None:
        ruleset, self._spellings = words.ruleset, words.spellings
        self.labels: dict[str, tuple[Path, Slot]] = {}
        self._choices: dict[str, tuple[Path, Slot, str]] = {}
        self._learn(gear.inner, ())
        self._fields = gear.inner
        self._qualities = words.entries("qualities") if "perks" in gear.inner else {}
        for word in words.dialect.weapon_keywords if "keywords" in gear.inner else ():
            self._choices[word] = ("keywords",), gear.inner["keywords"], word
        takes_modifiers = "modifiers" in gear.inner or gear.key == "modifiers"
        self._stats = {squash(stat): stat for stat in ruleset.stats if takes_modifiers}
        self._attack_kinds = {squash(only): only for only in ruleset.attack_kinds}
        numbered = any_of(
            w for _, s in self.labels.values() if s.takes is Takes.NUMBER for w in self._spellings(s.key)
        )
        damage = any_of(words.spellings("damage"))
        self._token = re.compile(
            rf"{DICE}|[-+]?\d{{1,9}}+(?:(?![\w.])|(?=(?:{damage}|m|x|hp)\b|\.(?!\d)))"
            r"|x(?=\d)|\.?[^\W_][\w'’.]*+|[,;()\[\]/%]",
            re.IGNORECASE,
        )
        self.end_of_name = re.compile(
            rf" *+[(\[:,]| [-–—/] | (?=[x×] ?\d|{DICE}|\d++ ?(?:{damage})\b|[-+]\d|(?:{numbered})[:= ]++\d)",
            re.IGNORECASE,
        )

    def _learn(self, fields: Mapping[str, Slot], outer: Path) -> None:
        for slot in fields.values():
            path = (*outer, slot.key)
            if slot.model and not slot.many:
                self._learn(slot.inner, path)
            elif (
                not slot.model
                and (slot.takes is not Takes.NAME or slot.key == "weight")
                and slot.key not in ("notes", "note")
            ):
                for word in self._spellings(slot.key):
                    self.labels.setdefault(squash(word), (path, slot))
                for choice in slot.choices:
                    for word in self._spellings(choice):
                        self._choices.setdefault(squash(word), (path, slot, choice))

    def read(self, text: str) -> Details:
        details, place = Details(), 0
        tokens: list[str] = self._token.findall(text.replace("×", "x"))
        words = [squash(token) or token for token in tokens]
        unread: list[str] = []
        while place < len(tokens):
            ahead, plain = tokens[place : place + 8], words[place : place + 8]
            # The 4 of "weight 4" is no damage.
            theirs = bool(unread and _NUMBER.fullmatch(ahead[0])) and not _longest(self.labels, plain[1:])[0]
            denied = bool(unread and unread[-1].lower() in _DENIALS)
            theirs = theirs or denied or any(word.lower() in _CONDITIONS for word in unread[:2])
            if unread and ahead[0::2][:2] == ["(", ")"] and ahead[1].isdecimal():
                # Nor is the 4 of "weight (4)".
                unread.append(ahead[1])
                place += 3
                continue
            taken = self._modifier(ahead, plain, details) or (
                not theirs and (self._quality(plain, details) or self._field(ahead, plain, details))
            )
            if not taken and tokens[place] not in _MARKS and (unread or words[place] not in _FILLER):
                unread.append(tokens[place])
            elif unread:
                details.unread.append(" ".join(unread))
                unread = []
            place += taken or 1
        details.unread += [" ".join(unread)] if unread else []
        return details

    def _modifier(self, tokens: list[str], words: list[str], details: Details) -> int:
        """`+10 to hit` or `damage +5 melee`. One with a condition that we cannot read is left unread."""
        first = tokens[0][0] in "+-"
        start = first + (first and words[1:2] == ["to"] and words[2:3] != ["hit"] and words[2:3] != ["dodge"])
        stat, length = _longest(self._stats, words[start:])
        end = start + length + (not first)
        amount = tokens[0] if first else "".join(tokens[end - 1 : end])
        if not stat or amount[:1] not in ("+", "-") or not _NUMBER.fullmatch(amount):
            return 0
        only, length = _longest(self._attack_kinds, words[end:])
        end += length
        after = words[end : end + 2]
        timed = (
            after[:1] == ["for"]
            and "turns" in self.labels
            and words[end + 2 : end + 3] in (["turn"], ["turns"])
        )
        # The condition may stand apart, as in `+10 damage, at night`.
        end += bool(after[1:] and after[0] in ",(" and after[1] in _CONDITIONS)
        if end < len(tokens) and tokens[end] not in _MARKS and not timed:
            end = next((index for index in range(end, len(tokens)) if tokens[index] in _MARKS), len(tokens))
            details.unread.append(" ".join(tokens[:end]))
        else:
            details.modifiers.append({"stat": stat, "value": int(amount), "only": only})
        return end

    def _quality(self, words: list[str], details: Details) -> int:
        """One from the catalogue, such as `Recoil (6)`."""
        entry, length = _longest(self._qualities, words)
        after = [*words[length:], "", ""]
        bracket = after[0] == "(" and after[1].isdecimal()
        # In `Arc 4 CD`, the number is the damage.
        rated = after[bracket].isdecimal() and self.labels.get(after[1], [()])[0] != ("damage",)
        if not entry or next(filter(str.isalpha, after[:3]), "") in _CONDITIONS:
            return 0
        rank = int(after[bracket]) if rated else 1
        if details.perks.setdefault(entry["name"], rank) != rank:
            details.twice.append(entry["name"])
        return length + bracket + rated

    def _field(self, tokens: list[str], words: list[str], details: Details) -> int:
        if _NUMBER.fullmatch(tokens[0]):
            return self._number_first(tokens, words, details)
        if re.fullmatch(DICE, tokens[0], re.IGNORECASE):
            path, slot = self.labels.get("damage", ((), None))
            if not slot or slot.takes is not Takes.PROSE:
                return 0
            details.put(path, slot, tokens[0])
            return 1
        label, length = _longest(self.labels, words)
        choice, choice_length = _longest(self._choices, words)
        if choice and choice_length >= length:
            details.put(*choice)
            return choice_length
        return self._label_first(label[0], label[1], tokens, length, details) if label else 0

    def _number_first(self, tokens: list[str], words: list[str], details: Details) -> int:
        label, length = _longest(self.labels, ["range"] if words[1:2] in (["m"], ["metres"]) else words[1:])
        # In `4 Piercing 1`, the label has a number of its own. In `2 physical 1 energy` it has not.
        follows = words[length + 1 : length + 3]
        own = follows[:1] and follows[0].isdigit() and not _longest(self.labels, follows[1:])[0]
        if label and label[1].takes is Takes.NUMBER and not own:
            details.put(label[0], label[1], int(tokens[0]))
            return 1 + length
        # Nor is the 4 of "4 lbs".
        after = words[1:] or [","]
        if not (after[0] in _MARKS or after[0].isdigit() or label or _longest(self._choices, after)[0]):
            return 0
        details.numbers.append(int(tokens[0]))
        return 1

    def _label_first(self, path: Path, slot: Slot, tokens: list[str], length: int, details: Details) -> int:
        length += tokens[length : length + 1] == ["("] and slot.takes is Takes.NUMBER
        kind = self._fields.get(f"{squash(slot.key)}kind")
        if kind and (taken := _kind_and_count(tokens[length:], kind, slot, details)):
            return length + taken
        value, mark, most = (*tokens[length:], "", "", "")[:3]
        then = next((word for word in (value, mark, most) if word[:1].isalpha()), "")
        if len(path) > 1 and (then.lower() in _CONDITIONS or value.lower() == "in"):
            # What holds only at times would otherwise hold always.
            return 0
        if slot.key == "weight":
            if (
                (weight := weight_in(value.rstrip("."))) is None
                or mark.isdecimal()
                or (mark == "," and most.isdecimal())
            ):
                return 0
            details.put(path, slot, weight)
            return length + 1 + (mark.lower().rstrip(".") in ("lb", "lbs"))
        if slot.takes is Takes.FLAG:
            details.put(path, slot, True)
        elif slot.takes is not Takes.CHOICE and _NUMBER.fullmatch(value) and mark != "%":
            details.put(path, slot, int(value))
            if mark == "/" and most.isdecimal() and (maximum := self.labels.get(f"max{slot.key}")):
                details.put(maximum[0], maximum[1], int(most))
                return length + 3
            return length + 1
        elif len(value) == 1 and len(near := [c for c in slot.choices if c[0] == value.lower()]) == 1:
            details.put(path, slot, near[0])
            return length + 1
        elif len(path) > 1:
            return 0
        return length


def _kind_and_count(tokens: list[str], kind: Slot, count: Slot, details: Details) -> int:
    """In place of a count there may be the kind of what is counted: `ammo .38`, `ammo type 10mm x12`."""
    found = _KIND.match(" ".join(tokens) + " ")
    if not found:
        return 0
    details.put((kind.key,), kind, found["kind"].strip())
    if found["count"]:
        details.put((count.key,), count, int(found["count"]))
    return len(found[0].split())


def _longest(known: Mapping[str, Any], words: list[str]) -> tuple[Any, int]:
    """What the longest run of the first words means, and how many they are."""
    for length in range(min(3, len(words)), 0, -1):
        if (found := known.get("".join(words[:length]))) is not None:
            return found, length
    return None, 0


@cache
def detail_reader(gear: Slot, words: Vocabulary) -> DetailReader:
    return DetailReader(gear, words)
