"""A story as text to paste, in a markup and within a length.

A post is shortened by writing it again with less in it, never by cutting it, so no escape or tag breaks.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.secrecy.views import CombatantView
from rollkeeper.rules.state.game import Phase, Status
from rollkeeper.views.words.markup import MARKUPS, Markup, PostFormat, length_of
from rollkeeper.views.words.sentence import listed, named
from rollkeeper.views.words.story import Passage, Point, Story

_QUOTATION = re.compile(r'"([^"]*)"')
_SECRETS = "The GM's view, with secrets. Do not post it in public."


@dataclass(frozen=True)
class _Detail:
    """How much a post holds. None is no limit."""

    longest_quotation: int | None = None
    longest_working: int | None = None
    bystanders: bool = True
    hp: bool = True
    scene: bool = True
    links: bool = True
    most_awaited: int | None = None


# Each is given up on top of those before it.
_SAVINGS: tuple[dict[str, Any], ...] = (
    {"longest_quotation": 200},
    {"longest_working": 400},
    {"bystanders": False},
    {"longest_working": 0},
    {"longest_quotation": 30},
    {"most_awaited": 3},
    {"scene": False},
    {"hp": False},
    {"links": False},
)
_DETAILS = tuple(accumulate(_SAVINGS, lambda detail, saving: replace(detail, **saving), initial=_Detail()))


def post(story: Story, written_in: PostFormat, max_length: int | None = None) -> str:
    lengths = []
    for detail in _DETAILS:
        text = "\n".join(_Draft(story, MARKUPS[written_in], detail).lines())
        if max_length is None or length_of(text) <= max_length:
            return text
        lengths.append(length_of(text))
    fewer = ", or post fewer entries" if len(story.passages) > 1 else ""
    message = (
        f"This post needs {min(lengths):,} characters to keep its totals and its receipt, "
        f"and the limit given is {max_length:,}. Allow more{fewer}."
    )
    raise Refusal(Code.LIMIT_EXCEEDED, message, "maxLength")


class _Draft:
    """Every line starts with words of the post's own, so that no user's text can pass for a line."""

    def __init__(self, story: Story, markup: Markup, detail: _Detail) -> None:
        self._story, self._markup, self._detail = story, markup, detail
        self._left_out: dict[str, None] = {}

    def lines(self) -> Iterator[str]:
        story = self._story
        if story.has_secrets:
            yield self._markup.bold.format(_SECRETS)
        for passage in story.passages:
            yield from self._passage(passage)
        if story.state.combatants:
            yield from self._standing()
        receipt = story.receipt
        if story.public_url and self._detail.links:
            site, link = story.public_url.rstrip("/"), self._markup.link.format
            yield self._line("Follow:", link(f"{site}/e/{story.encounter}"))
            linked = link(f"{site}/r/{receipt}")
            receipt = f"{linked} {receipt}" if self._markup.shortens_links else linked
        elif story.public_url:
            self._leave_out("the links")
        if self._left_out:
            yield self._line("Left out to fit:", f"{', '.join(self._left_out)}.")
        yield self._line("Receipt:", receipt)

    def _passage(self, passage: Passage) -> Iterator[str]:
        points = passage.points
        if not self._detail.scene and not passage.sequels:
            points = [point for point in points if not point.sets_the_scene]
            if len(points) < len(passage.points):
                self._leave_out("lines with no total or ruling")
        since = f" ({', '.join(passage.sequels)})" if passage.sequels else ""
        for index, text in enumerate(map(self._point, points)):
            yield f"· {text}" if index else self._line(f"#{passage.seq}{since}", text)

    def _point(self, point: Point) -> str:
        headline, working = self._text(point.sentence.headline), point.sentence.working
        longest = self._detail.longest_working
        if working and longest is not None and len(working) > longest:
            self._leave_out("the longest working" if longest else "the working")
        elif working:
            return f"{headline} {self._markup.italic.format(self._markup.text(working))}"
        return headline

    def _standing(self) -> Iterator[str]:
        state = self._story.state
        # The state is today's, even where the entries are not.
        when = "" if state.seq == self._story.passages[-1].seq else f" as of #{state.seq}"
        combatants = list(state.combatants) if self._detail.hp else []
        if not self._detail.bystanders:
            told = " ".join(p.sentence.headline for passage in self._story.passages for p in passage.points)
            combatants = [c for c in combatants if re.search(rf"{re.escape(named(c.name))}(?!\w)", told)]
        if others := len(state.combatants) - len(combatants):
            self._leave_out(f"the HP of {others} more" if combatants else "HP")
        if combatants:
            yield self._line(f"HP{when}:", self._text(", ".join(map(_health, combatants))))
        if state.phase is Phase.FIGHTING:
            yield self._line(f"Next{when}:", self._text(self._awaited()))

    def _awaited(self) -> str:
        state = self._story.state
        names = state.waiting_for[: self._detail.most_awaited]
        more = f" and {others} more" if (others := len(state.waiting_for) - len(names)) else ""
        round_ = f"in round {state.round}" if state.round else "before round 1"
        clock = f", by {state.deadline:%Y-%m-%d %H:%M} UTC" if state.deadline else ""
        if state.overdue or state.clock_paused:
            clock = ", overdue" if state.overdue else ", with the clock paused"
        return f"{listed(names) or 'nobody'}{more}, {round_}{clock}."

    def _line(self, lead: str, rest: str) -> str:
        return f"{self._markup.bold.format(lead)} {rest}"

    def _text(self, text: str) -> str:
        return self._markup.text(_QUOTATION.sub(self._shortened, text))

    def _shortened(self, quotation: re.Match[str]) -> str:
        longest = self._detail.longest_quotation
        if longest is None or len(quotation[1]) <= longest:
            return quotation[0]
        self._leave_out("the ends of long text")
        return f'"{quotation[1][: longest - 1]}…"'

    def _leave_out(self, what: str) -> None:
        self._left_out[what] = None


def _health(combatant: CombatantView) -> str:
    hp = combatant.health if combatant.hp is None else f"{combatant.hp}/{combatant.max_hp}"
    status = "" if combatant.status is Status.ACTIVE else f", {combatant.status}"
    return f"{named(combatant.name)} ({hp}{status})"
