"""A perk: a name, a rank and some rules. Traits, abilities, weapon mods and house rules are perks too."""

import re
from collections import ChainMap
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from rollkeeper.base import limits
from rollkeeper.base.model import NOT_BOOL, SHORT_LIST, Json, Label, Model, Positive, ThingName
from rollkeeper.base.names import fold, unique
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.perks.rule import Rules, vocabulary_in
from rollkeeper.rules.perks.vocabulary import halves, plain

Price = Annotated[int, Field(ge=0, le=100), NOT_BOOL]

_RANKED = re.compile(r"(.+?) ([0-9]{1,2})")


class Cost(Model):
    """What a perk costs each time that it takes effect."""

    luck: Price = 0
    """Luck points."""
    ap: Price = 0
    """Action Points."""
    ammo: Price = 0
    """Shots of the attack's weapon."""


class Perk(Model):
    """A perk, trait, ability, weapon mod or house rule. A name alone takes its rules from the catalogue."""

    name: ThingName
    """What it is called."""
    rank: Annotated[int, Field(ge=1, le=30), NOT_BOOL] = 1
    """Its rank, or its rating."""
    rules: Annotated[Rules, ADDED] = ()
    """What it does. The catalogue's are copied here, so that the ledger holds what the name meant."""
    cost: Annotated[Cost | None, ADDED] = None
    """What it costs. It then counts only when `use` names it."""
    times_a_turn: Annotated[Positive | None, ADDED] = None
    """How often it can be used in a turn. It then counts only when `use` names it."""
    times_a_fight: Annotated[Positive | None, ADDED] = None
    """How often it can be used in a fight. It then counts only when `use` names it."""
    chosen: Annotated[bool, ADDED] = False
    """Whether it counts only when `use` names it, though it is free."""
    left_to_gm: Annotated[Label | None, ADDED] = None
    """What of it no rule applies, and so is the GM's to judge."""

    @property
    def optional(self) -> bool:
        return bool(self.chosen or self.cost or self.times_a_turn or self.times_a_fight)

    def is_called(self, name: str) -> bool:
        return fold(name) == fold(self.name) or not halves(name).isdisjoint(halves(self.name))

    @model_validator(mode="before")
    @classmethod
    def _copy_from_the_catalogue(cls, sent: Any, info: ValidationInfo) -> Any:
        catalogue = catalogue_in(info, "perks", "qualities")
        return sent if catalogue is None else looked_up(sent, catalogue)

    @model_validator(mode="after")
    def _can_be_paid_for(self, info: ValidationInfo) -> Self:
        if (known := vocabulary_in(info)) and self.optional:
            for kind, price in self.cost or ():
                if price and kind not in known.costs:
                    raise ValueError(f"cannot cost {kind} in this system")
            for rule in self.rules:
                if (where := rule.at or rule.stat) in (*known.sheet_stats, *known.passive):
                    does = "is set off at" if rule.at else "changes"
                    raise ValueError(f"{does} {where}, so it cannot have a cost or a limit, or be chosen")
        return self


# Each entry by the plain form of its name, and of each half of a double name.
PerkCatalogue = Mapping[str, Json]


def catalogue_in(info: ValidationInfo, *sections: str) -> PerkCatalogue | None:
    """None unless this is a new command in a version with perks. A replay never looks a name up."""
    if info.context and info.context["new"] and (ruleset := info.context["ruleset"]).has("perks"):
        return ChainMap(*(ruleset.perk_catalogue().get(section, {}) for section in sections))
    return None


def entry_for(name: str, catalogue: PerkCatalogue) -> Json | None:
    return next((catalogue[half] for half in sorted(halves(name)) if half in catalogue), None)


def looked_up(sent: object, catalogue: PerkCatalogue) -> object:
    """A perk as it was written, with what its name means unless it has rules of its own."""
    sent = _by_name(sent)
    if not isinstance(sent, dict) or not isinstance(sent.get("name"), str):
        return sent
    given = {key: value for key, value in sent.items() if value not in (None, [], ())}
    return sent if "rules" in given else _meaning_of(sent["name"][: limits.NAME], catalogue) | given


def _meaning_of(name: str, catalogue: PerkCatalogue) -> Json:
    if len({catalogue[half]["name"] for half in halves(name) if half in catalogue}) > 1:
        return {"leftToGm": "All of it: it names two perks. Keep one of the names."}
    if entry := entry_for(name, catalogue):
        return entry
    # Most real perks have no rules, so only a slip of a letter or two is taken for a mistake.
    about_as_long = [known for known in catalogue if abs(len(known) - len(plain(name))) <= 2]
    near = get_close_matches(plain(name), about_as_long, n=1, cutoff=0.8)
    guess = f' Did you mean "{catalogue[near[0]]["name"]}"?' if near else ""
    return {"leftToGm": f"All of it: it has no rules.{guess}"}


def _by_name(sent: object) -> object:
    """`Toughness 2` is short for a name and a rank."""
    if not isinstance(sent, str):
        return sent
    ranked = _RANKED.fullmatch(sent.strip()[: limits.NAME + 4])
    return {"name": ranked[1], "rank": ranked[2]} if ranked else {"name": sent}


def with_perk(perks: tuple[Perk, ...], new: Perk) -> tuple[Perk, ...]:
    """It takes the place of any that answers to its name."""
    place = next((n for n, perk in enumerate(perks) if perk.is_called(new.name)), len(perks))
    return (*perks[:place], new, *(perk for perk in perks[place:] if not perk.is_called(new.name)))


def _each_once(perks: tuple[Perk, ...]) -> tuple[Perk, ...]:
    seen: set[str] = set()
    for perk in unique(perks):
        if not seen.isdisjoint(names := halves(perk.name)):
            raise ValueError(f'lists "{perk.name}" twice, in two spellings. Keep one, at its full rank')
        seen |= names
    return perks


def _bounded(perks: tuple[Perk, ...]) -> tuple[Perk, ...]:
    rules = [rule for perk in perks for rule in perk.rules]
    if len(rules) > limits.RULES:
        raise ValueError(f"has {len(rules):,} rules, and the limit is {limits.RULES}")
    for moment in dict.fromkeys(filter(None, (rule.at for rule in rules))):
        if sum(rule.at == moment for rule in rules) > limits.TRIGGERS:
            raise ValueError(f"has more than the limit of {limits.TRIGGERS} rules at {moment}")
    return perks


NamedPerk = Annotated[Perk, BeforeValidator(_by_name, Perk | ThingName)]
Perks = Annotated[
    tuple[NamedPerk, ...],
    SHORT_LIST,
    AfterValidator(_each_once),
    AfterValidator(_bounded),
    needs("perks"),
    ADDED,
]
Keywords = Annotated[tuple[ThingName, ...], SHORT_LIST, needs("perks"), ADDED]
PerkNames = Keywords
OwnRules = Annotated[Rules, needs("perks"), ADDED]
