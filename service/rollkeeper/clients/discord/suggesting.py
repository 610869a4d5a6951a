"""Autocomplete. It cannot be deferred, so a server that is slow gives no suggestions."""

import asyncio
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress

from discord.app_commands import Choice

from rollkeeper.base.model import Json
from rollkeeper.base.names import fold
from rollkeeper.base.refusal import Refusal
from rollkeeper.clients.client.owner import Owner
from rollkeeper.clients.discord.bindings import BoundEncounter, User
from rollkeeper.clients.discord.bot import Interaction, binding_of, directory_of
from rollkeeper.clients.discord.controls import LONGEST_VALUE, MOST_OPTIONS

PATIENCE_SECONDS = 1.5

# How a line begins before a name from the library, and the kinds that may come next.
_FROM_A_LIBRARY = {
    "add +": "sheet, group",
    "roll +on +": "table",
    r'(?:grant|equip) +(?:"[^"]*"|\S+) +': "thing",
}


def systems_of(owner: Owner) -> list[Json]:
    return list(owner.server.query("{ rulesets { name title } }", owner.key, {}))


def system_meant(owner: Owner, typed: str) -> str:
    """Discord's client sometimes sends a suggestion's label in place of its value."""
    return next((each["name"] for each in systems_of(owner) if fold(each["title"]) == fold(typed)), typed)


async def systems(interaction: Interaction, typed: str) -> list[Choice[str]]:
    def suggest() -> Iterable[tuple[str, str]]:
        known = systems_of(directory_of(interaction).owner)
        return ((s["title"], s["name"]) for s in known if fold(typed) in fold(f"{s['title']} {s['name']}"))

    return await _in_time(suggest)


async def combatants(interaction: Interaction, typed: str) -> list[Choice[str]]:
    def suggest() -> Iterable[tuple[str, str]]:
        names = BoundEncounter.at(directory_of(interaction), binding_of(interaction)).combatants.values()
        return ((name, name) for name in names if fold(typed) in fold(name))

    return await _in_time(suggest)


async def lines(interaction: Interaction, typed: str) -> list[Choice[str]]:
    """What has been typed, and then with its last word completed: to a command at first, and then a name."""

    def suggest() -> Iterable[tuple[str, str]]:
        bound = BoundEncounter.at(directory_of(interaction), binding_of(interaction))
        before, space, word = typed.lstrip().rpartition(" ")
        if before:
            known = [json.dumps(n, ensure_ascii=False) if " " in n else n for n in bound.combatants.values()]
        else:
            known = [command["key"] for command in bound.reader_for(interaction.user).help()]
        ends = [each for each in known if fold(each.strip('"')).startswith(fold(word.strip('"')))]
        stocked = _from_the_library(bound, interaction.user, typed.lstrip())
        # Enter takes the first suggestion, which must not be another command than the one typed.
        found = dict.fromkeys((typed.strip(), *stocked, *(f"{before}{space}{end}" for end in ends)))
        return ((line, line) for line in found)

    return await _in_time(suggest)


def _from_the_library(bound: BoundEncounter, user: User, typed: str) -> list[str]:
    for beginning, kinds in _FROM_A_LIBRARY.items():
        if (found := re.fullmatch(rf'({beginning})"?([^"=]*)', typed, re.IGNORECASE)) and bound.is_gm(user):
            # An encounter that is in no campaign has no library.
            with suppress(Refusal):
                asked = f"library(search: $text, kinds: [{kinds}], first: {MOST_OPTIONS}) {{ name }}"
                items = bound.seat_of(user).ask(asked, "$text: String!", {"text": found[2]})["library"]
                return [found[1] + json.dumps(item["name"], ensure_ascii=False) for item in items]
    return []


async def _in_time(suggest: Callable[[], Iterable[tuple[str, str]]]) -> list[Choice[str]]:
    with suppress(Refusal, TimeoutError):
        found = await asyncio.wait_for(asyncio.to_thread(suggest), PATIENCE_SECONDS)
        fitting = [Choice(name=name, value=value) for name, value in found if 0 < len(name) <= LONGEST_VALUE]
        return fitting[:MOST_OPTIONS]
    return []
