"""One rule: where it applies, on what conditions, and what it does. It is checked when it is written."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from rollkeeper.base import limits
from rollkeeper.base.model import NOT_BOOL, Model, Positive, Signed, ThingName
from rollkeeper.rules.engine.switches import ADDED
from rollkeeper.rules.perks.vocabulary import Vocabulary, spelling
from rollkeeper.rules.state.modifiers import Modifiers

_Words = Annotated[tuple[ThingName, ...], Field(max_length=limits.RULE_CONDITIONS)]


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Words = Annotated[_Words, BeforeValidator(_listed, _Words | ThingName), ADDED]
Amount = Annotated[Signed | None, ADDED]


def vocabulary_in(info: ValidationInfo) -> Vocabulary | None:
    """What is read with no ruleset has been checked already."""
    return info.context["ruleset"].vocabulary if info.context else None


class Comparison(Model):
    """A condition on a number."""

    number: ThingName
    """The number, such as `fireRate` or `foe.level`."""
    percent_of: Annotated[ThingName | None, ADDED] = None
    """Compare it as a percentage of this other number."""
    at_least: Amount = None
    """It must be this or more."""
    at_most: Amount = None
    """It must be this or less."""
    below: Amount = None
    """It must be less than this."""

    @field_validator("number", "percent_of")
    @classmethod
    def _known(cls, number: str | None, info: ValidationInfo) -> str | None:
        known = vocabulary_in(info)
        return spelling(number, known.numbers) if known and number else number

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.at_least is None and self.at_most is None and self.below is None:
            raise ValueError("needs atLeast, atMost or below")
        return self


class Rule(Model):
    """One thing that a perk does. It has exactly one of `add`, `percent`, `set`, `floor` and `cap`."""

    at: Annotated[ThingName | None, ADDED] = None
    """The moment that sets it off, such as `turnStart`. Without one, it changes a number."""
    stat: ThingName
    """The number that it changes or, at a moment, what happens."""
    add: Amount = None
    """Add this much. At a moment, it is how much happens."""
    percent: Amount = None
    """Add this percentage, rounded down, after all that is added."""
    set_to: Amount = Field(None, alias="set")
    """Make the number this."""
    floor: Amount = None
    """Make the number at least this."""
    cap: Amount = None
    """Make the number at most this."""
    per: Words = ()
    """Multiply the amount by these numbers, such as `rank`."""
    every: Annotated[Positive | None, ADDED] = None
    """Count `per` only in whole steps of this size: 2 is "for every two"."""
    roll: Annotated[Annotated[int, Field(ge=1, le=limits.TRIGGER_DICE), NOT_BOOL] | None, ADDED] = None
    """At a moment: roll this many combat dice, and count the amount once for each Effect."""
    damage_type: Annotated[ThingName | None, ADDED] = None
    """At a moment: the type of the damage. Without this it ignores DR."""
    modifiers: Annotated[Modifiers, ADDED] = ()
    """At a moment: what the effect that it adds changes."""
    when: Words = ()
    """All of these must hold, such as `ranged` or `foe.mutated`."""
    when_any: Words = ()
    """One of these must hold."""
    unless: Words = ()
    """None of these may hold."""
    provided: Annotated[tuple[Comparison, ...], Field(max_length=limits.RULE_CONDITIONS), ADDED] = ()
    """All of these numbers must be within their bounds."""

    @field_validator("at", "stat", "damage_type")
    @classmethod
    def _known_word(cls, word: str | None, info: ValidationInfo) -> str | None:
        # A moment that was refused is missing, and its outcome cannot be judged.
        if (
            word is None
            or not (known := vocabulary_in(info))
            or (info.field_name == "stat" and "at" not in info.data)
        ):
            return word
        if info.field_name == "stat":
            return spelling(word, known.moments[info.data["at"]] if info.data["at"] else known.stats)
        return spelling(word, known.moments if info.field_name == "at" else known.damage_types)

    @field_validator("when", "when_any", "unless", "per")
    @classmethod
    def _known_words(cls, words: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if not (known := vocabulary_in(info)):
            return words
        if info.field_name == "per":
            return tuple(spelling(word, known.numbers) for word in words)
        return tuple(map(known.condition, words))

    @model_validator(mode="after")
    def _makes_sense(self, info: ValidationInfo) -> Self:
        if [self.add, self.percent, self.set_to, self.floor, self.cap].count(None) != 4:
            raise ValueError("needs exactly one of add, percent, set, floor and cap")
        if self.every and not self.per:
            raise ValueError("has `every`, which needs `per`")
        if self.at is None and (self.roll or self.damage_type or self.modifiers):
            raise ValueError("has roll, damageType or modifiers, which need a moment in `at`")
        if known := vocabulary_in(info):
            self._require_bounded(known)
        return self

    def _require_bounded(self, known: Vocabulary) -> None:
        if self.roll and not known.triggers_roll:
            raise ValueError("has `roll`, and this system's triggers roll no dice")
        if self.at and not 0 < (self.add or 0) <= known.most[self.stat]:
            raise ValueError(f"needs an `add` from 1 to {known.most[self.stat]:,} for {self.stat}")
        if self.at and self.stat.lower().endswith("effect") != bool(self.modifiers):
            raise ValueError("needs modifiers if it adds an effect, and otherwise takes none")
        if self.stat in known.sheet_stats:
            numbers = {*self.per, *(n for c in self.provided for n in (c.number, c.percent_of or "rank"))}
            if self.when or self.when_any or self.unless or numbers - {"rank", *known.sheet_numbers}:
                allowed = ", ".join(("rank", *known.sheet_numbers))
                raise ValueError(f"changes {self.stat}, which can depend only on: {allowed}")


Rules = Annotated[tuple[Rule, ...], Field(max_length=limits.PERK_RULES)]
