"""Adding one house rule, such as the weather, and ending it, without retyping the others."""

from typing import Any

from rollkeeper.base.model import ThingName
from rollkeeper.base.names import unknown
from rollkeeper.rules.commands.corrections import set_options
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.perk import NamedPerk, Perk, with_perk


class AddHouseRule(Command):
    """Put a rule on everyone, such as the weather. One of the same name is replaced."""

    key = "addHouseRule"
    needs = "perks"

    rule: NamedPerk
    """It is written as a perk is, or named from the catalogue."""


class EndHouseRule(Command):
    """End one house rule."""

    key = "endHouseRule"
    needs = "perks"

    name: ThingName
    """What it is called."""


def add_house_rule(play: Play[Any], command: AddHouseRule) -> None:
    _keep(play, *with_perk(play.game.options.house_rules, command.rule))


def end_house_rule(play: Play[Any], command: EndHouseRule) -> None:
    rules = play.game.options.house_rules
    if not any(rule.is_called(command.name) for rule in rules):
        raise unknown(command.name, [rule.name for rule in rules], "house rule", "name")
    _keep(play, *(rule for rule in rules if not rule.is_called(command.name)))


def _keep(play: Play[Any], *rules: Perk) -> None:
    set_options(play, {"houseRules": [rule.as_json() for rule in rules]})
