"""What people call a sheet's fields. The fields come from the models, and synonyms from a list."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.slots import Slot, Takes, slots, squash
from rollkeeper.rules.commands.roster import Join
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.perks.perk import PerkCatalogue, entry_for
from rollkeeper.sheets.dialect import dialect_of

# Each line is one field, which a model may know by any of these names. A dialect adds its own.
_SYNONYMS = (
    "name, character, character name, char, char name, full name, pc name, npc name, combatant",
    "side, team",
    "npc, is npc",
    "count, quantity, qty, x",
    "str, strength",
    "per, perception",
    "end, endurance",
    "cha, charisma, chr",
    "int, intelligence",
    "agl, agility, agi",
    "lck, luck, luc, luk",
    "level, lvl, lv",
    "hp, hit points, hlp, health, health points",
    "xp, experience, exp, xp value, xp reward",
    "weapons, weapon, attacks, attack",
    "armor, armour",
    "items, item, inventory, gear, equipment, consumables, aid, chems",
    "modifiers, perks, perk, traits, abilities, special abilities, bonuses",
    "turns, turn",
    "price, cost",
    "weight, wt",
    "kind, type",
    "wpn, damage, dmg, dam",
    "heal, heals, healing, restores, hp",
)
_MAXIMUM, _CURRENT = ("max", "maximum", "total"), ("current", "cur", "curr", "now")
_HEADINGS = (
    "sheet, character sheet, stats, stat, statistics, attributes, attribute, special, special stats, "
    "base stats, derived, derived stats, derived statistics, combat, combat stats, "
    "skills, skill, value, score"
)
_HEADING_WORDS = frozenset(map(squash, _HEADINGS.split(", ")))


class Role(Enum):
    FIELD = auto()
    # "HP" may be the hit points now, their maximum, or both.
    HEALTH = auto()
    # One field of the weapon or armor that was named last.
    DETAIL = auto()


@dataclass(frozen=True)
class Meaning:
    path: tuple[str, ...]
    slot: Slot
    role: Role = Role.FIELD
    # What the label itself says of a piece of gear, as "Ranged weapon" does.
    implies: str = ""

    @property
    def is_name(self) -> bool:
        return self.path == ("name",)

    @property
    def is_amount(self) -> bool:
        """Whether its label names one number in a list's rows, so that a number follows as for a stat."""
        slot = self.slot.inner.get(self.implies)
        return bool(slot and slot.takes is Takes.NUMBER)

    def holds(self, other: "Meaning") -> bool:
        """Whether, in this list, the other's label is one of its own words, and no field of the sheet."""
        key = other.slot.key
        return key in self.slot.choices or (
            other.is_stat and key in self.slot.inner and "name" not in self.slot.inner
        )

    @property
    def is_grouped(self) -> bool:
        """Whether it is one number of a group, as a skill is."""
        return self.role is Role.FIELD and len(self.path) == 3

    @property
    def is_stat(self) -> bool:
        return self.slot.takes is Takes.NUMBER and len(self.path) == 2


def is_heading(text: str) -> bool:
    """Whether it only introduces some stats."""
    return len(text) < 60 and squash(text) in _HEADING_WORDS


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for these phrases, however their words are joined. The longest is tried first."""
    ordered = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    return "|".join(r"[ _.-]{0,2}".join(map(re.escape, phrase.split())) for phrase in ordered)


class Vocabulary:
    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.dialect = dialect_of(ruleset)
        self._synonyms = [line.split(", ") for line in (*_SYNONYMS, *self.dialect.synonyms)]
        self.mark = re.compile(self.dialect.mark, re.IGNORECASE)
        self.join = catalogue(ruleset).commands[Join.key]
        self.sheet = slots(ruleset.sheet, ruleset.has)
        phrases: dict[str, Meaning] = {}
        for phrase, meaning in self._phrases():
            phrases.setdefault(phrase, meaning)
        self.phrases: Mapping[str, Meaning] = phrases
        self._meanings = {squash(phrase): meaning for phrase, meaning in reversed(phrases.items())}

    def spellings(self, key: str) -> list[str]:
        """A field's own name in words, and then its synonyms."""
        own = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key).lower()
        return [own, *(word for group in self._synonyms if own in group for word in group if word != own)]

    @property
    def has_perks(self) -> bool:
        return "perks" in self.sheet

    def entries(self, section: str) -> PerkCatalogue:
        """A section of the version's catalogue of perks."""
        return self.ruleset.perk_catalogue().get(section, {})

    def entry(self, section: str, name: str) -> Json | None:
        return entry_for(name[: limits.NAME], self.entries(section))

    def title(self, key: str) -> str:
        """How a message names a field: `STR (strength)`."""
        long = next((group[1] for group in self._synonyms if key in group), None)
        if len(key) > 3 or not long:
            return "maxHp (maximum HP)" if key == "maxHp" else key
        return f"{key.upper()} ({long})"

    def meaning(self, label: str) -> Meaning | None:
        """Weapons may be numbered, and a label may be glossed, as in `Strength (STR)` or `Speed (m)`."""
        if len(label) > 60:
            return None
        word = squash(label.removeprefix("sheet."))
        if found := self._meanings.get(word):
            return found
        if found := self._meanings.get(squash(self.mark.sub("", label))):
            return found if found.is_grouped else None
        plain, _, gloss = label.partition("(")
        if gloss and (found := self._meanings.get(squash(plain))):
            is_unit = squash(gloss) in ("m", "metres", "meters", "currentmax", "s")
            other = self._meanings.get(squash(gloss))
            # A number in a group may name the stat that it goes with.
            goes_with = other and other.is_stat and found.is_grouped
            return found if is_unit or goes_with or other == found else None
        found = self._meanings.get(re.sub(r"(?<=[a-z])\d{1,2}", "", word, count=1))
        return found if found and (found.slot.many or found.role is Role.DETAIL) else None

    def _phrases(self) -> Iterator[tuple[str, Meaning]]:
        """Where two fields could have a name, the first has it."""
        fields = {key: Meaning(("sheet", slot.key), slot) for key, slot in self.sheet.items()}
        for word in self.spellings("hp"):
            yield word, Meaning(("sheet", "hp"), self.sheet["hp"], Role.HEALTH)
            for key, marks in (("maxhp", _MAXIMUM), ("hp", _CURRENT)):
                phrases = (both for mark in marks for both in (f"{mark} {word}", f"{word} {mark}"))
                yield from ((phrase, fields[key]) for phrase in phrases if key in fields)
        for slot in slots(self.join, self.ruleset.has).values():
            if not slot.model:
                yield from (
                    (word, Meaning((slot.key,), slot)) for word in self.spellings(slot.key) if word != "x"
                )
        # "Perks" leads to `modifiers`, whose reader sorts them into modifiers, perks and notes.
        for field in fields.values():
            yield from ((word, field) for word in self.spellings(field.slot.key) if not field.slot.deep)
        for outer in self.sheet.values():
            for slot in () if outer.many or outer.deep else outer.inner.values():
                inner = Meaning(("sheet", outer.key, slot.key), slot)
                for word in self.spellings(slot.key):
                    yield from ((word, inner), (f"{outer.key} {word}", inner))
        yield from ((key[0], fields[key]) for key in self.dialect.initials)
        for phrase, (key, implies) in self.dialect.labels.items():
            yield phrase, Meaning(("sheet", key), self.sheet[squash(key)], implies=implies)
        for key, nouns in (("weapons", ("weapon", "weapons")), ("armor", ("armor", "armour"))):
            if gear := self.sheet.get(key):
                yield from self._piece_phrases(gear, nouns)

    def _piece_phrases(self, gear: Slot, nouns: tuple[str, ...]) -> Iterator[tuple[str, Meaning]]:
        path = ("sheet", gear.key)
        for kind in gear.inner["kind"].choices if "kind" in gear.inner else ():
            for phrase in (kind, *(f"{kind} {noun}" for noun in nouns)):
                yield phrase, Meaning(path, gear, implies=kind)
        for noun in nouns:
            yield f"{noun} name", Meaning(path, gear)
            yield from (
                (f"{which} {noun}", Meaning(path, gear)) for which in ("primary", "secondary", "equipped")
            )
        # On a line of their own, these are as likely the character's.
        for slot in (slot for slot in gear.inner.values() if slot.key not in ("price", "weight", "natural")):
            detail = Meaning((*path, slot.key), slot, Role.DETAIL)
            for word in self.spellings(slot.key):
                yield from ((phrase, detail) for phrase in (word, *(f"{noun} {word}" for noun in nouns)))


@cache
def vocabulary(ruleset: Ruleset) -> Vocabulary:
    return Vocabulary(ruleset)
