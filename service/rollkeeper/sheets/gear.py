"""Weapons, armor, items and perks, as people list them: `Pistol (ranged, WPN 12), Stimpak x2`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.slots import Slot, Takes, squash
from rollkeeper.sheets.details import Details, detail_reader
from rollkeeper.sheets.remarks import Remarks, doubt
from rollkeeper.sheets.vocabulary import Vocabulary

_COUNT_FIRST = re.compile(r"(\d{1,4})(?: ?[x×] | (?=[^\W\d]))")
_AND = re.compile(r"\),? (?:and|&) ")
_KIND_LAST = re.compile(r" (melee|ranged)$", re.IGNORECASE)


@dataclass
class Piece:
    name: str
    details: str
    where: str

    @property
    def text(self) -> str:
        return self.name or self.details.strip(", ")


class Gear:
    """One of a sheet's lists."""

    def __init__(self, slot: Slot, words: Vocabulary, remarks: Remarks) -> None:
        self.slot = slot
        self.pieces: list[Piece] = []
        # The piece that a detail on a line of its own belongs to, where that is not in doubt.
        self.last: Piece | None = None
        self._reader = detail_reader(slot, words)
        self._words = words
        self._title = words.title
        self._remarks = remarks
        self._named = "name" in slot.inner or "source" in slot.inner

    def add(self, text: str, where: str, implies: str = "") -> None:
        last: Piece | None = None
        before = len(self.pieces)
        for mark, part in split_list(_AND.sub("); ", text)):
            self._remarks.count(1 + len(part) // 8)
            if last and mark == "," and self._continues(last, part, implies):
                last.details += f", {part}"
            else:
                self.pieces.append(last := self._piece(part, where, implies))
            if len(self.pieces) > limits.LIST_ITEMS or len(last.details) > limits.LABEL:
                raise doubt(where, f"{self.slot.key} is too long: list at most {limits.LIST_ITEMS}, briefly.")
        self.last = last if len(self.pieces) == before + 1 else None

    def _continues(self, last: Piece, part: str, implies: str) -> bool:
        if not self._named:
            self._remarks.count(len(last.details) // 8)
            new, old = self._reader.read(part), self._reader.read(last.details)
            return not (implies or new.unread or last.details.endswith(")") or new.fields.keys() & old.fields)
        new = self._reader.read(part)
        if "kind" in self.slot.inner and ("kind",) in new.fields:
            # In `Knife (melee, 1d4), Rifle (2d8)` and `Stimpak, RadAway`, the kind is a name.
            return not (new.unread or "(" in part or last.details.endswith(")") or self.slot.key == "items")
        # A word that we do not know begins the next piece, unless it is all that stands between two details.
        return not new.unread or (self.slot.key == "weapons" and _is_open(last, part))

    def _piece(self, text: str, where: str, implies: str) -> Piece:
        count = ""
        if "count" in self.slot.inner and (first := _COUNT_FIRST.match(text)):
            count, text = f"x{first[1]}, ", text[first.end() :]
        end = self._reader.end_of_name.search(text)
        name, details = (text[: end.start()], text[end.start() :]) if end else (text, "")
        if not self._named:
            if self._reader.read(name).fields or not end or name[:1].isdigit():
                name, details = "", text
            return Piece(name, f"{implies} {details}", where)
        if kind := _KIND_LAST.search(name):
            name, details = name[: kind.start()], f"{kind[1]}, {details}"
        return Piece(name.strip(), f"{implies}, {count}{details}", where)

    def claim(self, items: "Gear") -> None:
        """Take from a list of equipment whatever has all of a weapon's or an armor's numbers."""
        needed = {(slot.key,) for slot in self.slot.inner.values() if slot.required and slot.key != "name"}
        for piece in list(items.pieces):
            self._remarks.count(len(piece.details) // 8)
            if needed and needed <= self._reader.read(piece.details).fields.keys():
                items.pieces.remove(piece)
                self.pieces.append(piece)

    def are_modifiers(self, text: str) -> bool:
        return len(text) <= limits.LABEL and bool(self.modifiers(Piece("", text, "")))

    def is_understood(self, piece: Piece) -> bool:
        details = self._reader.read(piece.details)
        return not (details.unread or details.numbers)

    def modifiers(self, piece: Piece) -> list[Json] | None:
        """A perk's, if they are all that it says."""
        details = self._reader.read(piece.details)
        return None if details.unread or details.numbers else _sourced(details, piece) or None

    def read(self, piece: Piece) -> Json | None:
        """Gear that is only a name is left out. Gear with half of its numbers is refused."""
        details = self._reader.read(piece.details)
        if details.twice:
            raise doubt(
                piece.where, f"{shown(piece.text)} gives {self._title(details.twice[0])} twice. Keep one."
            )
        described = bool(details.fields)
        fields = self._fields(piece, details)
        if details.numbers and described:
            message = f"{shown(piece.text)} has a number with no label: {details.numbers[0]}. Say what it is."
            raise doubt(piece.where, message)
        missing = [slot for slot in self.slot.inner.values() if slot.required and slot.key not in fields]
        if missing and described and self.slot.key != "items":
            wanted = " or ".join(self._wanted(slot) for slot in missing)
            raise doubt(piece.where, f"{shown(piece.text)} has no {wanted}. Add it after the name.")
        if missing or not fields:
            lacks = f": it has no {self._title(missing[-1].key)}" if missing else ""
            self._remarks.warn(piece.where, f"{shown(piece.text)} was left out of {self.slot.key}{lacks}.")
            return None
        if unread := [*details.unread, *map(str, details.numbers)]:
            self._remarks.warn(
                piece.where, f"{shown(', '.join(unread))} was not understood, in {shown(piece.text)}."
            )
            fields |= {"notes": unread} if "notes" in self.slot.inner else {}
        return fields

    def _wanted(self, slot: Slot) -> str:
        few = 0 < len(slot.choices) <= 4
        return f"{slot.key} ({', '.join(slot.choices)})" if few else self._title(slot.key)

    def _fields(self, piece: Piece, details: Details) -> Json:
        inner = self.slot.inner
        fields: Json = {"name": piece.name} if "name" in inner else {}
        for (*outer, key), value in details.fields.items():
            (fields.setdefault(outer[0], {}) if outer else fields)[key] = value
        if details.perks:
            fields["perks"] = [{"name": name, "rank": rank} for name, rank in details.perks.items()]
        if details.modifiers:
            fields["modifiers"] = _sourced(details, piece)
        needed = [s for s in inner.values() if s.takes is Takes.NUMBER and (s.required or s.key == "count")]
        if len(needed) == len(details.numbers) == 1 and needed[0].key not in fields:
            fields[needed[0].key] = details.numbers.pop()
        if (kind := inner.get("kind")) and "kind" not in fields:
            if not inner["name"].required:
                del fields["name"]
                fields |= self._item_called(piece.name, details.unread, kind)
            elif chosen := kind.choose(piece.name.rpartition(" ")[2]):
                fields["kind"] = chosen
        return fields

    def _item_called(self, name: str, unread: list[str], kind: Slot) -> Json:
        """A word among the details may be part of its name, as in `Stimpak (Diluted)`, and is then read."""
        kinds = {squash(word): choice for choice in kind.choices for word in self._words.spellings(choice)}
        for word in (*unread, ""):
            for whole in (f"{name} {word}".strip(), f"{word} {name}".strip()):
                chosen = kinds.get(squash(whole).removesuffix("s"))
                if chosen or self._words.entry("chems", whole):
                    unread[:] = [other for other in unread if other != word]
                    return {"kind": chosen} if chosen else {"kind": "chem", "name": whole}
        return {"name": name}


def _is_open(last: Piece, part: str) -> bool:
    """Whether `part` is one more of the comma-separated details after `Pistol:`."""
    return last.details.lstrip(", ")[:1] in (":", "-", "–", "—") and not re.search(r"[(:\d]| [-–—] ", part)


def _sourced(details: Details, piece: Piece) -> list[Json]:
    return [modifier | {"source": piece.name} for modifier in details.modifiers]


def split_list(text: str) -> Iterator[tuple[str, str]]:
    """Split at commas and semicolons outside brackets. Each part comes with the mark before it."""
    depth, start, before = 0, 0, ";"
    for mark in re.finditer(r"[()\[\],;]|$", text):
        depth = max(0, depth + (mark[0] in ("(", "[")) - (mark[0] in (")", "]")))
        if not mark[0] or (mark[0] in ",;" and not depth):
            if part := text[start : mark.start()].strip():
                yield before, part
            start, before = mark.end(), mark[0]
