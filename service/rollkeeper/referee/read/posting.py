"""Gathering what a post tells: some entries, what has become of them since, and where the fight stands."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.sharing import in_a_thread_if
from rollkeeper.ledger.facets import Facet
from rollkeeper.referee.pace import is_heavy
from rollkeeper.referee.read.entry_view import EntryView
from rollkeeper.referee.read.reader import Reader
from rollkeeper.rules.engine.event import Event
from rollkeeper.views.words.markup import PostFormat
from rollkeeper.views.words.post import post
from rollkeeper.views.words.story import Passage, Story, points_of, sequels_of


async def entries_between(reader: Reader, first: int | None, last: int | None) -> list[EntryView]:
    """`last` defaults to the latest entry, and `first` to `last`."""
    head = reader.seq
    last = head if last is None else last
    first = last if first is None else first
    for seq, field in ((last, "toSeq"), (first, "fromSeq")):
        if not 1 <= seq <= head:
            message = f"There is no entry {seq}: the ledger runs from 1 to {head}."
            raise Refusal(Code.UNKNOWN_ENTRY, message, field)
    if first > last:
        raise Refusal(Code.INVALID_INPUT, f"Entry {first} comes after entry {last}. Swap them.", "fromSeq")
    if last - first >= limits.PAGE:
        message = (
            f"A post is limited to {limits.PAGE} entries. Post {first} to {first + limits.PAGE - 1} first."
        )
        raise Refusal(Code.LIMIT_EXCEEDED, message, "toSeq")
    entries = await reader.some_entries(first, last)
    if (fits := first + len(entries) - 1) < last:
        message = (
            f"A post is limited to {limits.PAGE_BYTES >> 20} MiB of entries. Post {first} to {fits} first."
        )
        raise Refusal(Code.LIMIT_EXCEEDED, message, "toSeq")
    return [EntryView(reader, entry) for entry in entries]


async def post_of(
    entries: Sequence[EntryView], written_in: PostFormat, max_length: int | None, own_view: bool
) -> str | None:
    """`entries` follow one another, and have one reader. None if there are none."""
    if not entries:
        return None
    story = await _story_of(entries, own_view)
    # To fit, it may be written many times over.
    return await in_a_thread_if(
        is_heavy(entries[0].reader.record), partial(post, story, written_in, max_length)
    )


async def _story_of(entries: Sequence[EntryView], own_view: bool) -> Story:
    if not own_view:
        entries = [view.in_public() for view in entries]
    reader, last = entries[-1].reader, entries[-1].entry["seq"]
    within: defaultdict[int | None, list[tuple[int, Event]]] = defaultdict(list)
    for view in entries:
        for event in view.events:
            within[event.refers_to()].append((view.entry["seq"], event))
    passages = [await _passage(view, within[view.entry["seq"]], last) for view in entries]
    return Story(
        passages=passages,
        state=reader.sight.state(),
        encounter=reader.id,
        receipt=entries[-1].receipt,
        public_url=reader.deps.settings.public_url,
        has_secrets=reader.sight.gm and bool(reader.record.encounter.register.secrets),
    )


async def _passage(view: EntryView, within: list[tuple[int, Event]], last: int) -> Passage:
    reader, seq, head = view.reader, view.entry["seq"], view.reader.seq
    points = points_of(view.events, view.entry["seat"])
    if last == head:
        return Passage(seq, points, sequels_of(within))
    page = await reader.page([Facet.ABOUT.of(seq)], last + 1, head, limits.PAGE, backwards=False)
    beyond = [
        (entry["seq"], event)
        for entry in page.entries
        for event in EntryView(reader, entry).events
        if event.refers_to() == seq
    ]
    unread = [f"and more after #{page.entries[-1]['seq']}"] if page.more else []
    return Passage(seq, points, sequels_of(within + beyond) + unread)
