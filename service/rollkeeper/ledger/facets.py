"""What a ledger can be searched by. Only an entry's public part counts, so that a search reveals nothing."""

from collections.abc import Iterator
from enum import StrEnum

from rollkeeper.base.model import Json
from rollkeeper.base.names import fold
from rollkeeper.ledger.entry import kind_of
from rollkeeper.rules.engine.decide import Outcome

# The fields in which commands and events name those who act and those acted upon.
_NAMING = ("actor", "target", "name", "subject", "against", "rolledFor")
# Every entry that passes the turn names whoever is next, who is no party to it.
_BYSTANDING = {"turnStarted", "turnResumed", "passedOver"}


class Facet(StrEnum):
    SEAT = "s"
    COMBATANT = "c"
    ROUND = "r"
    KIND = "k"
    ABOUT = "a"

    def of(self, value: object) -> str:
        return self + fold(str(value))


def facets(entry: Json, outcome: Outcome) -> set[str]:
    found = {Facet.KIND.of(kind_of(entry))}
    if entry["seat"] is not None:
        found.add(Facet.SEAT.of(entry["seat"]))
    if "round" in entry:
        found.add(Facet.ROUND.of(entry["round"]))
    names = set(_names_in(entry))
    found.update(Facet.COMBATANT.of(c.name) for c in outcome.after.game.combatants if c.name in names)
    found.update(Facet.ABOUT.of(seq) for event in outcome.events if (seq := event.refers_to()))
    return found


def _names_in(entry: Json) -> Iterator[str]:
    for event in entry["events"]:
        if event["type"] not in _BYSTANDING:
            yield from (event[field] for field in _NAMING if isinstance(event.get(field), str))
