"""A perk's rule as a player would say it, such as `+1 damage dice per rank, if ranged`."""

from collections.abc import Iterable

from rollkeeper.rules.perks.rule import Comparison, Rule
from rollkeeper.views.words.sentence import words

_CAPITALS = {"hp": "HP", "ap": "AP", "xp": "XP", "dr": "DR", "gm": "GM", "npc": "NPC"}


def spelt(code: str) -> str:
    """`maxHp` as "max HP"."""
    return " ".join(_CAPITALS.get(word, word) for word in words(code).split())


def rule_in_words(rule: Rule) -> str:
    needs = (*map(_condition, rule.when), *map(_comparison, rule.provided))
    parts = (
        _change(rule),
        _clause("if", " and ", needs),
        _clause("if", " or ", map(_condition, rule.when_any)),
        _clause("unless", " or ", map(_condition, rule.unless)),
    )
    said = ", ".join(filter(None, parts))
    return f"on {spelt(rule.at)}: {said}" if rule.at else said


def _clause(lead: str, joint: str, parts: Iterable[str]) -> str:
    said = joint.join(parts)
    return said and f"{lead} {said}"


def _change(rule: Rule) -> str:
    stat = spelt(rule.stat)
    if rule.modifiers:
        changes = " and ".join(f"{each.value:+} {spelt(each.stat)}" for each in rule.modifiers)
        said = f"{stat} {rule.add}, of {changes}"
    elif rule.add is not None:
        said = " ".join(filter(None, (f"{rule.add:+}", rule.damage_type, stat)))
    elif rule.percent is not None:
        said = f"{rule.percent:+}% {stat}"
    else:
        bounds = {"is": rule.set_to, "is at least": rule.floor, "is at most": rule.cap}
        said = f"{stat} {_bounds(bounds)}"
    if rule.per:
        said += f" per {f'{rule.every} of ' if rule.every else ''}{' × '.join(map(_number, rule.per))}"
    return f"{said} for each Effect on {rule.roll} CD" if rule.roll else said


def _bounds(bounds: dict[str, int | None], unit: str = "") -> str:
    return " and ".join(f"{what} {amount}{unit}" for what, amount in bounds.items() if amount is not None)


def _comparison(each: Comparison) -> str:
    bounds = {"at least": each.at_least, "at most": each.at_most, "below": each.below}
    unit = f"% of {_number(each.percent_of)}" if each.percent_of else ""
    return f"{_number(each.number)} is {_bounds(bounds, unit)}"


def _number(number: str) -> str:
    owner, _, own = number.rpartition(".")
    return f"the {owner}'s {spelt(own)}" if owner else spelt(own)


def _condition(word: str) -> str:
    owner, _, keyword = word.partition(".")
    if not keyword:
        return spelt(word)
    return f"{'they are' if owner == 'self' else f'the {owner} is'} {keyword}"
