"""What a post has to tell, before it is given a markup and a length."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rollkeeper.rules.commands import (
    corrections,
    disputes,
    fights,
    hosting,
    rolls,
    roster,
    seats,
    turns,
    undo,
)
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.secrecy.views import StateView
from rollkeeper.views.words.events import sentence_of
from rollkeeper.views.words.sentence import Sentence, named

# These hold no total and no ruling, so the shortest post does without them.
_SCENE_SETTING = (
    *(hosting.Opened, hosting.DeckCut, roster.Joined, seats.SeatEvent),
    *(fights.FightStarted, turns.OrderSet, turns.RoundStarted),
)
_SEQUELS = {
    undo.Undone: "undone",
    undo.RolledAgain: "rolled again",
    corrections.Overridden: "corrected",
    disputes.Disputed: "disputed",
    disputes.Ruled: "ruled on",
}


class Point(NamedTuple):
    sentence: Sentence
    sets_the_scene: bool


@dataclass(frozen=True)
class Passage:
    """One entry."""

    seq: int
    points: Sequence[Point]
    # What has become of it since, such as "undone in #9".
    sequels: Sequence[str]


@dataclass(frozen=True)
class Story:
    passages: Sequence[Passage]
    state: StateView
    encounter: str
    # Of the last passage, which vouches for all before it.
    receipt: str
    public_url: str | None = None
    # Whether it was told from a view that players do not have.
    has_secrets: bool = False


def points_of(events: Sequence[Event], seat: str | None = None) -> list[Point]:
    points = [Point(_sentence(event, seat), isinstance(event, _SCENE_SETTING)) for event in events]
    told = [point for point in points if not point.sentence.routine]
    # An entry of nothing but bookkeeping still gets a line, so that the numbers have no gap.
    return told or [Point(points[0].sentence if points else Sentence("Nothing is seen to happen."), True)]


def _sentence(event: Event, seat: str | None) -> Sentence:
    sentence = sentence_of(event)
    # A free roll that names no combatant would otherwise be anyone's to claim.
    if isinstance(event, rolls.Rolled) and event.rolled_for is None and seat:
        return sentence._replace(headline=f"{sentence.headline} Sent by {named(seat)}.")
    return sentence


def sequels_of(later: Iterable[tuple[int, Event]]) -> list[str]:
    """`later` holds the events that refer to one entry, each with the seq of its own entry."""
    found: dict[str, list[int]] = {}
    for seq, event in later:
        if what := _SEQUELS.get(type(event)):
            found.setdefault(what, []).append(seq)
    return [
        f"{what} in #{seqs[0]}" if len(seqs) == 1 else f"{what} {len(seqs)} times from #{seqs[0]}"
        for what, seqs in found.items()
    ]
