"""Autocomplete. It cannot be deferred, so a server that is slow gives no suggestions."""

import asyncio
import json
from collections.abc import Callable, Iterable
from contextlib import suppress

from discord.app_commands import Choice

from rollkeeper.base.model import Json
from rollkeeper.base.names import fold
from rollkeeper.base.refusal import Refusal
from rollkeeper.clients.client.owner import Owner
from rollkeeper.clients.discord.bindings import BoundEncounter
from rollkeeper.clients.discord.bot import Interaction, binding_of, directory_of
from rollkeeper.clients.discord.controls import LONGEST_VALUE, MOST_OPTIONS

PATIENCE_SECONDS = 1.5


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
        # Enter takes the first suggestion, which must not be another command than the one typed.
        found = dict.fromkeys((typed.strip(), *(f"{before}{space}{end}" for end in ends)))
        return ((line, line) for line in found)

    return await _in_time(suggest)


async def _in_time(suggest: Callable[[], Iterable[tuple[str, str]]]) -> list[Choice[str]]:
    with suppress(Refusal, TimeoutError):
        found = await asyncio.wait_for(asyncio.to_thread(suggest), PATIENCE_SECONDS)
        fitting = [Choice(name=name, value=value) for name, value in found if 0 < len(name) <= LONGEST_VALUE]
        return fitting[:MOST_OPTIONS]
    return []
