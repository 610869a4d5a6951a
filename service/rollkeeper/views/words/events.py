"""Any event of any system, in words."""

from collections.abc import Iterable
from functools import cache

from rollkeeper.base.model import Json
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.registry import system_of
from rollkeeper.views.words import party, play, table  # noqa: F401  (each registers its events)
from rollkeeper.views.words.sentence import Sentence, describe, rule_of


@cache
def _load_words(kind: type[Event]) -> None:
    if system := system_of(kind):
        system.words()


def sentence_of(event: Event) -> Sentence:
    _load_words(type(event))
    return describe(event)


def rule_behind(event: Event) -> str | None:
    _load_words(type(event))
    return rule_of(event)


def text_of(event: Event) -> str:
    return sentence_of(event).text


def event_json(event: Event) -> Json:
    """An event as the ledger holds it, and its `text`."""
    return event.as_json() | {"text": text_of(event)}


def sentences(events: Iterable[Event]) -> list[Sentence]:
    """What a reader needs to be told, without the bookkeeping."""
    return [sentence for sentence in map(sentence_of, events) if not sentence.routine]
