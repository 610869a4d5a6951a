"""A system's catalogue of perks by name. A new command copies from it, so editing it changes no replay."""

from collections.abc import Callable, Mapping
from functools import cache
from pkgutil import get_data
from typing import Any

from rollkeeper.base.documents import decode, parse_document
from rollkeeper.base.model import Json
from rollkeeper.rules.perks.perk import PerkCatalogue
from rollkeeper.rules.perks.vocabulary import halves


def catalogue_beside(module: str, *files: str) -> Callable[[], Mapping[str, PerkCatalogue]]:
    """The sections of these files beside the module. A later entry replaces its namesake."""

    @cache
    def sections() -> Mapping[str, PerkCatalogue]:
        read: list[Any] = [parse_document(decode(get_data(module, file) or b"")) for file in files]
        return {name: _by_name([entry for file in read for entry in file.get(name, ())]) for name in read[0]}

    return sections


def _by_name(entries: list[Json]) -> PerkCatalogue:
    return {half: entry for entry in entries for half in sorted(halves(entry["name"]))}
