"""Any event of any system, in words."""

from collections.abc import Iterable

from rollkeeper.model import Json
from rollkeeper.render import d100, fallout2d20, nukaloha, play, table  # noqa: F401  (each registers its events)
from rollkeeper.render.sentence import Sentence, describe
from rollkeeper.table.event import Event


def text_of(event: Event) -> str:
    return describe(event).text


def event_json(event: Event) -> Json:
    """An event as the ledger holds it, and its `text`."""
    return event.as_json() | {"text": text_of(event)}


def sentences(events: Iterable[Event]) -> list[Sentence]:
    """What a reader needs to be told, without the bookkeeping."""
    return [sentence for sentence in map(describe, events) if not sentence.routine]
