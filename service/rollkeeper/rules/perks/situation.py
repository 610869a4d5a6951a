"""Applying rules. The rules, the odds and the views all ask a `Situation` what perks do to a number."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from math import prod
from threading import Lock
from typing import Any, NamedTuple

from cachetools import LRUCache, cached

from rollkeeper.base import limits
from rollkeeper.rules.perks.perk import Perk
from rollkeeper.rules.perks.rule import Comparison, Rule
from rollkeeper.rules.perks.vocabulary import plain
from rollkeeper.rules.state.game import Combatant, Game, Options
from rollkeeper.rules.state.modifiers import Term, Working, at_least_zero, working


class Ranked(NamedTuple):
    """A rule, with the name and the rank of the perk that it is from."""

    source: str
    rank: int
    rule: Rule


class Trigger(NamedTuple):
    source: str
    rule: Rule
    amount: int


# By their stat or, for triggers, under None.
_Rules = Mapping[str | None, list[Ranked]]
# Perks and rules, each of which takes about 1 KB.
_MOST_INDEXED = 20_000


@dataclass(frozen=True, slots=True)
class Situation:
    """One combatant's rules, and what is true as they apply."""

    holder: Combatant
    rules: _Rules
    options: Options | None = None
    foe: Combatant | None = None
    words: frozenset[str] = frozenset()
    numbers: Mapping[str, int] = field(default_factory=dict)

    def given(self, *words: str, **numbers: int) -> "Situation":
        if not self.rules:
            return self
        known = self.words.union(words), {**self.numbers, **numbers}
        return Situation(self.holder, self.rules, self.options, self.foe, *known)

    def only(self, source: str) -> "Situation":
        return replace(
            self, rules={key: [r for r in rules if r.source == source] for key, rules in self.rules.items()}
        )

    def terms(self, stat: str, base: int = 0) -> list[Term]:
        """What each rule adds to `base`: flat amounts, then percentages, then each set, floor and cap."""
        if stat not in self.rules:
            return []
        return [Term(code=stat, value=value, source=source) for source, value in self._amounts(stat, base)]

    def _amounts(self, stat: str, base: int) -> list[tuple[str, int]]:
        counting = [
            (r.source, r.rule, times) for r in self.rules[stat] if (times := self._times(r)) is not None
        ]
        found, total = [], base
        for source, rule, times in counting:
            if rule.add:
                found.append((source, _bounded(rule.add * times)))
                total += found[-1][1]
        added = total
        for source, rule, times in counting:
            if rule.percent:
                found.append((source, _bounded(added * rule.percent * times // 100)))
                total += found[-1][1]
        for source, rule, times in counting:
            if rule.add is None and rule.percent is None:
                found.append((source, _bounded(_bound_by(rule, times, total) - total)))
                total += found[-1][1]
        return [each for each in found if each[1]]

    def extend(self, stat: str, *terms: Term) -> tuple[Term, ...]:
        """These terms, and after them what the rules add to their sum."""
        return (*terms, *self.terms(stat, working(*terms).total)) if stat in self.rules else terms

    def attribute(self, stat: str, times: int | None = None) -> tuple[Term, ...]:
        """One of the holder's own numbers, such as STR, and what the rules add to it."""
        value = self.holder.number(stat)
        changes = (term.but(times=times) for term in self.terms(stat, value))
        return (Term(code=stat, value=value, times=times), *changes)

    def changed(self, stat: str, code: str, base: int) -> Working | None:
        """A sum of its own for a number, never below 0, if any rule changes it."""
        terms = self.terms(stat, base)
        return at_least_zero(Term(code=code, value=base), *terms) if terms else None

    def total(self, stat: str, base: int = 0) -> int:
        return base + sum(value for _, value in self._amounts(stat, base)) if stat in self.rules else base

    def waiting_for(self, *moments: str) -> list[Ranked]:
        """The triggers at these moments, whatever their conditions."""
        return [ranked for ranked in self.rules.get(None, ()) if ranked.rule.at in moments]

    def triggers(self, *moments: str) -> list[Trigger]:
        """Those that these moments set off, in the order of the sheet's perks."""
        due = self.waiting_for(*moments)
        found = (Trigger(r.source, r.rule, (r.rule.add or 0) * (self._times(r) or 0)) for r in due)
        return [trigger for trigger in found if trigger.amount > 0][: limits.TRIGGERS]

    def _times(self, ranked: Ranked) -> int | None:
        """What its amount is multiplied by, or None if it does not count."""
        rule = ranked.rule
        if rule.when and not all(map(self._holds, rule.when)):
            return None
        if rule.unless and any(map(self._holds, rule.unless)):
            return None
        if rule.when_any and not any(map(self._holds, rule.when_any)):
            return None
        try:
            if rule.provided and not all(self._within(each, ranked.rank) for each in rule.provided):
                return None
            if not rule.per:
                return 1
            return prod([self._number(name, ranked.rank) for name in rule.per]) // (rule.every or 1)
        except KeyError:
            # It asks about a number that there is none of here, such as a fire rate with no weapon.
            return None

    def _holds(self, word: str) -> bool:
        owner, _, keyword = word.partition(".")
        if owner == "scene" and self.options:
            return keyword in map(
                plain, (*self.options.scene, *(rule.name for rule in self.options.house_rules))
            )
        if keyword and (someone := {"self": self.holder, "foe": self.foe}.get(owner)):
            return keyword in _each_word(someone.keywords)
        return word in self.words

    def _number(self, name: str, rank: int) -> int:
        if name == "rank":
            return rank
        if name in self.numbers:
            return self.numbers[name]
        if name.startswith("foe.") and self.foe:
            return self.foe.number(name.removeprefix("foe."))
        return self.holder.number(name)

    def _within(self, bounds: Comparison, rank: int) -> bool:
        value, unit = self._number(bounds.number, rank), 1
        if bounds.percent_of:
            value, unit = 100 * value, self._number(bounds.percent_of, rank)
        return (
            (bounds.at_least is None or value >= bounds.at_least * unit)
            and (bounds.at_most is None or value <= bounds.at_most * unit)
            and (bounds.below is None or value < bounds.below * unit)
        )


def _bound_by(rule: Rule, times: int, total: int) -> int:
    """What a set, a floor or a cap makes of it."""
    if rule.floor is not None:
        return max(total, rule.floor * times)
    return (rule.set_to or 0) * times if rule.cap is None else min(total, rule.cap * times)


def _bounded(value: int) -> int:
    return max(-limits.RULE_AMOUNT, min(limits.RULE_AMOUNT, value))


def situation(
    game: Game[Any] | None,
    holder: Combatant,
    foe: Combatant | None = None,
    *,
    words: Iterable[str] = (),
    gear: tuple[Perk, ...] = (),
    use: tuple[str, ...] = (),
) -> Situation:
    """The rules of its perks, of the `gear` in its hand, of the effects on it, and of the house.

    `use` holds the exact names of the optional perks that count. With no game, there are no house rules.
    """
    rules = _of_sheet(holder.sheet.perks, use)[1] if holder.sheet.perks else {}
    others = (*gear, *(game.options.house_rules if game else ()))
    if others or holder.effects:
        of_effects = (Ranked(effect.name, 1, rule) for effect in holder.effects for rule in effect.rules)
        rules = _by_stat(*rules.values(), _ranked(others, use), of_effects)
    return Situation(holder, rules, game.options if game else None, foe, frozenset(words if rules else ()))


def _size(indexed: tuple[tuple[Perk, ...], _Rules]) -> int:
    return sum(1 + len(perk.rules) for perk in indexed[0])


@cached(LRUCache(_MOST_INDEXED, _size), key=lambda perks, use: (id(perks), use), lock=Lock())
def _of_sheet(perks: tuple[Perk, ...], use: tuple[str, ...]) -> tuple[tuple[Perk, ...], _Rules]:
    """One attack asks a dozen times. The perks are kept beside their rules, so that their id stays theirs."""
    return perks, _by_stat(_ranked(perks, use))


def _ranked(perks: tuple[Perk, ...], use: tuple[str, ...]) -> Iterator[Ranked]:
    for perk in perks:
        if not perk.optional or perk.name in use:
            for rule in perk.rules:
                yield Ranked(perk.name, perk.rank, rule)


def _by_stat(*groups: Iterable[Ranked]) -> _Rules:
    rules: dict[str | None, list[Ranked]] = {}
    for ranked in chain(*groups):
        rules.setdefault(None if ranked.rule.at else ranked.rule.stat, []).append(ranked)
    return rules


def sheet_total(holder: Combatant, stat: str, base: int, most: int = limits.POINTS) -> int:
    """A number that the sheet and the effects on it settle alone. `most` is what a sheet could store."""
    return (
        min(most, situation(None, holder).total(stat, base)) if holder.sheet.perks or holder.effects else base
    )


def weapon_words(name: str, keywords: Iterable[str]) -> Iterator[str]:
    """Each word of its name is a keyword too, so a Combat Shotgun is a `weapon.shotgun` unasked."""
    return (f"weapon.{word}" for word in _each_word((name, *keywords)))


def _each_word(keywords: Iterable[str]) -> Iterator[str]:
    """A Mutated Mammal is that, and `mutated`, and a `mammal`."""
    for keyword in keywords:
        yield plain(keyword)
        if " " in keyword:
            yield from map(plain, keyword.split())
