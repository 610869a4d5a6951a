"""A system's catalogue of perks by name. A new command copies from it, so editing it changes no replay."""

from collections.abc import Callable, Mapping
from functools import cache
from pkgutil import get_data
from typing import Any

from rollkeeper.base.documents import decode, parse_document
from rollkeeper.base.model import Json
from rollkeeper.rules.perks.perk import PerkCatalogue
from rollkeeper.rules.perks.vocabulary import halves


def catalogue_beside(module: str) -> Callable[[], Mapping[str, PerkCatalogue]]:
    """The sections of the `perks.yaml` in this module's folder, read when they are first needed."""

    @cache
    def sections() -> Mapping[str, PerkCatalogue]:
        file: Any = parse_document(decode(get_data(module, "perks.yaml") or b""))
        return {section: _by_name(entries) for section, entries in file.items()}

    return sections


def _by_name(entries: list[Json]) -> PerkCatalogue:
    return {half: entry for entry in entries for half in sorted(halves(entry["name"]))}
