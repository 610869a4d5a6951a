"""One sheet while it is being read, whatever the format: its values, and where each was written."""

import re
from collections import Counter
from typing import Any

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Refusal
from rollkeeper.base.slots import Slot, Takes, squash
from rollkeeper.sheets.gear import Gear, Piece, split_list
from rollkeeper.sheets.pairs import Pair, split_pairs
from rollkeeper.sheets.remarks import Remarks, doubt
from rollkeeper.sheets.vocabulary import Meaning, Role, Vocabulary, any_of, is_heading

_WHOLE = r"[-+±]?(?:\d{1,3}(?:[, '’]\d{3}){1,2}|\d{1,9})(?:[.,]00?)?"
_UNITS = ("m", "metres", "meters", "points", "pts")
# What may follow a number and leave it in no doubt: `8 - hauls nets`, `1 (2 from behind)`, but not `5 (+1)`.
_REMARK = re.compile(r" *+\((?![-+])(?=[^()]*?[a-z]{3})[^()]*+\)$| [-–—] [^\W\d]\D*+$", re.IGNORECASE)
_FULL_STOP = re.compile(r"(?<=\w\w)[.!]$")
OUT_OF = re.compile(r"/| of | out of ")
_NOTHING = ("", "-", "--", "–", "—", "n/a", "na", "none", "null")
TRUTH = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔", "on", "npc"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "off", "pc", "player"), False),
}

HP, MAX_HP = ("sheet", "hp"), ("sheet", "maxHp")
# An "HP" with one number: the maximum, unless the sheet gives that too.
LONE_HP = ("health",)


class Draft:
    def __init__(self, words: Vocabulary, remarks: Remarks, where: str) -> None:
        self.words = words
        self.remarks = remarks
        self.where = where
        self.values: dict[tuple[str, ...], Any] = {}
        self.places: dict[tuple[str, ...], str] = {}
        # Set when the source is in the form that `join` takes, where a default is not a guess.
        self.exact = False
        # Set for a printed stat block, where one odd piece of gear is left out and the rest is kept.
        self.forgiving = False
        # For the dialect: how much of each number may be a bonus that the rules will add again.
        self.totals = Counter[tuple[str, ...]]()
        self._gear: dict[str, Gear] = {}
        # What waits for the dialect's own readers, by field.
        self._waiting: dict[str, list[tuple[Pair, str]]] = {}

    def put(self, path: tuple[str, ...], value: object, where: str) -> None:
        if self.values.setdefault(path, value) != value:
            name, first = self.words.title("hp" if path == LONE_HP else path[-1]), shown(self.values[path])
            raise doubt(
                where, f"{name} is {shown(value)} here, but {first} at {self.places[path]}. Keep one."
            )
        self.places.setdefault(path, where)

    def extend(self, key: str, values: list[Any]) -> None:
        self.values.setdefault(("sheet", key), []).extend(values)

    def note(self, text: str, name: str, where: str) -> None:
        self.extend("notes", [text if len(text) <= limits.LABEL else name])
        self.remarks.warn(where, f"{shown(name)} is only a note, and its rules are left to the GM.")

    def take(self, pair: Pair, where: str) -> None:
        """Read a value from the text in which it was typed."""
        self.remarks.count()
        meaning, text = pair.meaning, _unquoted(pair.value.strip())
        # Left unsaid, ammo would never run out.
        text = "0" if (meaning.slot.key, text.lower()) == ("ammo", "none") else text
        if not text or (text.lower() in _NOTHING and not meaning.is_name):
            return
        if len(text) > limits.NOTE and meaning.slot.key != "modifiers":
            raise doubt(
                where,
                f"{self.words.title(meaning.slot.key)} is over the limit of {limits.NOTE:,} characters.",
            )
        pair, key = Pair(meaning, pair.label, text), "".join(meaning.path[1:2])
        if pair.holds_others and (split := split_pairs(text, self.words)).pairs:
            for each in split.pairs:
                self.take(each, where)
            for rest in filter(str.strip, (split.head, *split.unread)):
                self.remarks.unread(where, rest)
        elif key in self.words.dialect.readers:
            self._waiting.setdefault(key, []).append((pair, where))
        else:
            self.read(pair, where)

    def finish_reading(self) -> None:
        for key, reader in self.words.dialect.readers.items():
            for pair, where in self._waiting.pop(key, ()):
                reader(self, pair, where)

    def read(self, pair: Pair, where: str) -> None:
        """By the field's model alone."""
        meaning, text = pair.meaning, pair.value
        if meaning.role is Role.DETAIL:
            self._detail(pair, text, where)
        elif meaning.slot.many:
            self._list(meaning, text, where)
        elif meaning.slot.takes in (Takes.NUMBER, Takes.OBJECT):
            self._numbers(pair, text.partition(" #")[0].strip(), where)
        elif meaning.slot.takes is Takes.FLAG:
            if (word := text.lower().rstrip(".!")) not in TRUTH:
                raise doubt(where, f"{meaning.slot.key} should be yes or no, not {shown(text)}.")
            self.put(meaning.path, TRUTH[word], where)
        elif meaning.slot.takes is Takes.CHOICE:
            self._choice(pair, text, where)
        else:
            text = " ".join(text.partition(" # ")[0].split())
            # With its full stop, "players." would be a side of its own, and fight the players.
            self.put(meaning.path, _FULL_STOP.sub("", text) if meaning.slot.key == "side" else text, where)

    def _choice(self, pair: Pair, text: str, where: str) -> None:
        slot = pair.meaning.slot
        if choice := slot.choose(text):
            self.put(pair.meaning.path, choice, where)
        else:
            self.remarks.warn(
                where, f"{shown(text)} is no {slot.key}. Choose from: {', '.join(slot.choices)}."
            )

    def _numbers(self, pair: Pair, text: str, where: str) -> None:
        meaning = pair.meaning
        if remark := _REMARK.search(text, 1):
            text = text[: remark.start()]
        paths, parts = [LONE_HP if meaning.role is Role.HEALTH else meaning.path], [text]
        if meaning.slot.model:
            paths = [(*meaning.path, slot.key) for slot in meaning.slot.inner.values()]
            parts = re.split(r"[,;] *| +", text.strip("()[]"))
        elif meaning.path == HP and OUT_OF.search(text):
            paths, parts = [HP, MAX_HP], OUT_OF.split(text)
        # The `38 XP` below an empty `Level:` is no level.
        own = (unit for unit in ("hp", "xp") if unit in meaning.slot.key.lower())
        units = any_of((*_UNITS, *own, *self.words.spellings("damage")))
        pattern = rf"[(\['=]?({_WHOLE})[)\]]?\.?(?: ?(?:{units}))?( *+\([^\d()]*+\))?\)?"
        found = [number for part in parts if (number := re.fullmatch(pattern, part.strip(), re.IGNORECASE))]
        if len(found) == len(parts) == len(paths):
            for path, number in zip(paths, found, strict=True):
                self.put(path, int(re.sub(r"[.,]00?$|[, '’±]", "", number[1])), where)
                if number[2]:
                    self.remarks.unread(where, number[2].strip())
            if remark:
                self.remarks.unread(where, remark[0].lstrip(" -–—"))
        elif self._may_be_prose(pair, text):
            self.remarks.unread(where, f"{pair.label}: {pair.value}")
        else:
            name = self.words.title(meaning.slot.key)
            form = (
                "80 or 80/100" if meaning.path == HP else "5,7" if meaning.slot.model else "one whole number"
            )
            raise doubt(where, f"{name} is {shown(text)}, which is doubtful. Write {form}.")

    def _may_be_prose(self, pair: Pair, text: str) -> bool:
        key = pair.meaning.slot.key
        wordy = not text[0].isdigit() and (key in self.words.dialect.everyday or len(pair.label) == 1)
        return wordy or key == "xp" or is_heading(pair.label)

    def _list(self, meaning: Meaning, text: str, where: str) -> None:
        slot = meaning.slot
        if slot.model:
            self.gear(slot).add(text, where, meaning.implies)
        elif slot.takes is Takes.NAME:
            self.extend(slot.key, [word[: limits.NAME] for _, word in split_list(text)])
        elif not slot.choices:
            self.extend(slot.key, [text[: limits.LABEL]])
        else:
            for word in filter(str.strip, re.split(r"[,;/&]| and ", text)):
                self.remarks.count()
                if choice := next(
                    filter(None, map(slot.choose, self.words.spellings(word.strip().lower()))), None
                ):
                    self.extend(slot.key, [choice])
                else:
                    self.remarks.unread(where, word.strip())

    def gear(self, slot: Slot) -> Gear:
        if slot.key not in self._gear:
            self._gear[slot.key] = Gear(slot, self.words, self.remarks)
        return self._gear[slot.key]

    def _detail(self, pair: Pair, text: str, where: str) -> None:
        gear = self._gear.get(pair.meaning.path[1])
        if squash(pair.label) in ("type", "kind") and text.lower() in ("npc", "pc", "player"):
            self.put(("npc",), TRUTH[text.lower()], where)
        elif gear and gear.last and len(gear.last.details) < limits.LABEL:
            self.remarks.count(len(text) // 8)
            label = "" if pair.meaning.slot.many else pair.meaning.slot.key
            gear.last.details += f", {label} {re.sub(r'(?<=[0-9])[.,]00?$', '', text)}"
        else:
            self.remarks.unread(where, f"{pair.label}: {text}")

    def as_json(self) -> Json:
        """Call it once, when all has been read."""
        for key in ("weapons", "armor"):
            if "items" in self._gear and key in self.words.sheet:
                self.gear(self.words.sheet[key]).claim(self._gear["items"])
        for gear in tuple(self._gear.values()):
            self.words.dialect.take_rules(self, gear)
        for key, gear in self._gear.items():
            if key == "modifiers":
                self._perks(gear)
            else:
                self.extend(
                    key, [fields for piece in gear.pieces if (fields := self.read_piece(gear, piece))]
                )
        combatant: Json = {"sheet": {}}
        for (*outer, key), value in self.values.items():
            here = combatant
            for step in outer:
                here = here.setdefault(step, {})
            here[key] = value
        return combatant

    def read_piece(self, gear: Gear, piece: Piece) -> Json | None:
        try:
            return gear.read(piece)
        except Refusal as refusal:
            if not self.forgiving:
                raise
            self.remarks.warn("", f"{refusal.message} It was left out.")
            return None

    def _perks(self, gear: Gear) -> None:
        for piece in gear.pieces:
            text = f"{piece.name} {piece.details.strip(', ')}".strip()
            if modifiers := gear.modifiers(piece):
                self.extend("modifiers", modifiers)
            elif self.words.dialect.read_perk(self, piece):
                continue
            elif "notes" in self.words.sheet:
                self.note(text, piece.name, piece.where)
            else:
                self.remarks.warn(
                    piece.where,
                    f"{shown(text)} was left out. Only a modifier, such as +5 damage, can be used.",
                )


def _unquoted(text: str) -> str:
    quoted = len(text) > 1 and text[0] + text[-1] in ('""', "''", "“”") and text[0] not in text[1:-1]
    return text[1:-1].strip() if quoted else text
