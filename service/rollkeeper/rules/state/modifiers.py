"""Bonuses and penalties, and sums that show where each of their terms came from."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import ValidationInfo, field_validator

from rollkeeper.base.model import SHORT_LIST, Model, Signed, Text, ThingName
from rollkeeper.base.names import fold, hint


class Modifier(Model):
    """A bonus or a penalty: a perk, a chem, a weapon's condition, the weather."""

    stat: ThingName
    """What it changes: one of the ruleset's `stats`."""
    value: Signed
    """How much it adds."""
    source: ThingName
    """Where it comes from, as the working will show it."""
    only: ThingName | None = None
    """The one kind of attack that it counts for: one of the ruleset's `attackKinds`."""

    @field_validator("stat", "only")
    @classmethod
    def _known_to_the_ruleset(cls, word: str | None, info: ValidationInfo) -> str | None:
        if word is None or not info.context:
            return word
        known: tuple[str, ...] = info.context[info.field_name]
        for spelling in known:
            if fold(spelling) == fold(word):
                return spelling
        raise ValueError(f'cannot be "{word}" in this system. {hint(word, known)}')


Modifiers = Annotated[tuple[Modifier, ...], SHORT_LIST]


class Term(Model):
    """One term of a sum."""

    code: Text
    """What it is: a die such as `d100`, a stat such as `per`, `modifier`, or a rule's name."""
    value: int
    """The face, the stat or the amount."""
    times: int | None = None
    """What the value is multiplied by, if anything."""
    source: Text | None = None
    """A modifier's source, in its author's words, or a perk's name."""


class Working(Model):
    """A sum with every term shown."""

    terms: tuple[Term, ...]
    """The terms, in order."""
    total: int
    """What they add up to."""


def working(*terms: Term) -> Working:
    return Working(terms=terms, total=sum(t.value if t.times is None else t.value * t.times for t in terms))


def at_least_zero(*terms: Term) -> Working:
    total = working(*terms)
    return total if total.total >= 0 else working(*terms, Term(code="notBelowZero", value=-total.total))


def bonuses(modifiers: Iterable[Modifier], stat: str, *kinds: str) -> list[Term]:
    """The modifiers of `stat` that count for an attack of these kinds, as terms."""
    return [
        Term(code="modifier", value=modifier.value, source=modifier.source)
        for modifier in modifiers
        if modifier.stat == stat and (modifier.only is None or modifier.only in kinds)
    ]
