"""The ledger's entries, and pages of them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import strawberry

from rollkeeper.api.graphql.derive import output_type
from rollkeeper.api.graphql.posts import Format, MaxLength, OwnView
from rollkeeper.api.graphql.scalars import DateTime
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.answers import looks_like_an_answer
from rollkeeper.ledger.entry import canonical
from rollkeeper.referee import EntryView, Reader, post_of
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.lines import write_line
from rollkeeper.views.words.markup import PostFormat

if TYPE_CHECKING:
    from rollkeeper.api.graphql.encounters import Encounter

EVENTS: Any = list[output_type(Event)]  # type: ignore[misc]


@strawberry.type(description="One die, as it was dealt.")
class Draw:
    sides: int = strawberry.field(description="Its size.")
    face: int = strawberry.field(description="What it showed.")
    by: str | None = strawberry.field(default=None, description="The combatant whose luck it was.")


@strawberry.type(description="One signed entry of a ledger, as far as the reader may see it.")
class Entry:
    view: strawberry.Private[EntryView]

    @strawberry.field(description="Its id, for ever.")
    def id(self) -> strawberry.ID:
        return strawberry.ID(f"{self.view.entry['encounter']}/entry/{self.view.entry['seq']}")

    @strawberry.field(description="Its number, counted from 1 with no gaps.")
    def seq(self) -> int:
        return int(self.view.entry["seq"])

    @strawberry.field(description="When the host says that it was written.")
    def time(self) -> DateTime:
        return DateTime(self.view.entry["time"])

    @strawberry.field(description="The seat that sent it. Null for the host and its clock.")
    def seat(self) -> str | None:
        return self.view.entry.get("seat")

    @strawberry.field(description="Whether a client key sent it in the seat's name.")
    def by_client(self) -> bool:
        return "client" in self.view.entry

    @strawberry.field(description="The round in which it was sent. Null outside a fight.")
    def round(self) -> int | None:
        return self.view.entry.get("round")

    @strawberry.field(description="The key of its command, such as `attack`.")
    def kind(self) -> str:
        return self.view.kind

    @strawberry.field(description="Its command as one line. Null while it is sealed.")
    def line(self) -> str | None:
        command = self.view.command
        return write_line(command) if command else None

    @strawberry.field(description="Whether it touches a secret, so that the reader has only its summary.")
    def sealed(self) -> bool:
        return self.view.sealed

    @strawberry.field(description="Whether players have only its summary, whoever the reader is.")
    def secret(self) -> bool:
        return self.view.secret

    @strawberry.field(description="What happened, or the summary of that.", graphql_type=EVENTS)
    def events(self) -> list[Event]:
        return self.view.events

    @strawberry.field(
        description="For a GM, while it is `secret`: the summary that players have. Otherwise null.",
        graphql_type=EVENTS | None,
    )
    def public_events(self) -> list[Event] | None:
        return self.view.in_public().events if self.view.secret and not self.view.sealed else None

    @strawberry.field(description="The combatants who act in it or are acted on, and are still listed.")
    def combatants(self) -> list[str]:
        return self.view.combatants

    @strawberry.field(
        description="Its dice, in the order drawn. Those of an unrevealed secret roll are left out."
    )
    def draws(self) -> list[Draw]:
        return [Draw(**draw) for draw in self.view.draws]

    @strawberry.field(description="Whether it has the form of a witness's answer, which a log can fold away.")
    def witness_answer(self) -> bool:
        return looks_like_an_answer(self.view.entry)

    @strawberry.field(
        description="Whether it is a roll that follows an answer. Its explanation's `grade` checks that.",
        graphql_type=bool,
    )
    def follows_answer(self) -> Any:
        # A table with no witness awaits nothing.
        return self.view.may_be_witnessed and self.view.follows_an_answer()

    @strawberry.field(description="The entropy with which its sender cut the deck.")
    def entropy(self) -> str | None:
        return self.view.entry.get("entropy")

    @strawberry.field(description="The hash of the last entry that its sender had seen, if they cut.")
    def saw(self) -> str | None:
        return self.view.entry.get("saw")

    @strawberry.field(description="Its SHA-256 hash, in hex.")
    def hash(self) -> str:
        return str(self.view.entry["hash"])

    @strawberry.field(description="One line that proves that the host signed it.")
    def receipt(self) -> str:
        return self.view.receipt

    @strawberry.field(description="It as text to paste, with HP, who is next and its receipt.")
    async def post(
        self,
        format: Format = PostFormat.PLAIN,  # noqa: A002
        max_length: MaxLength = None,
        own_view: OwnView = False,
    ) -> str | None:
        return await post_of([self.view], format, max_length, own_view)

    @strawberry.field(description="Its line of the export, for a verifier.")
    def json(self) -> str:
        return canonical(self.view.entry).decode()

    @strawberry.field(description="The later entries that undo, replace, correct, dispute or reveal it.")
    async def later(self) -> list["Entry"]:
        reader = self.view.reader
        return entries_of(reader, await reader.later(self.view.entry["seq"]))

    @strawberry.field(description="The encounter as it stands, which may be later than this entry.")
    def encounter(self) -> Annotated["Encounter", strawberry.lazy(".encounters")]:
        from rollkeeper.api.graphql.encounters import Encounter

        return Encounter(reader=self.view.reader)


def entries_of(reader: Reader, entries: Sequence[Json]) -> list[Entry]:
    return [Entry(view=EntryView(reader, entry)) for entry in entries]


@strawberry.type(description="Where a page lies among the rest.")
class PageInfo:
    has_next_page: bool = strawberry.field(description="When paging forwards, whether more follows.")
    has_previous_page: bool = strawberry.field(
        description="When paging backwards, whether more comes before."
    )
    start_cursor: str | None = strawberry.field(description="The first edge's cursor.")
    end_cursor: str | None = strawberry.field(description="The last edge's cursor.")

    @classmethod
    def of(cls, cursors: Sequence[str], more: bool, backwards: bool = False) -> "PageInfo":
        return cls(
            has_next_page=more and not backwards,
            has_previous_page=more and backwards,
            start_cursor=cursors[0] if cursors else None,
            end_cursor=cursors[-1] if cursors else None,
        )


@strawberry.type(description="An entry, and its place in a page.")
class EntryEdge:
    cursor: str = strawberry.field(description="The entry's seq, as text.")
    node: Entry = strawberry.field(description="The entry.")


@strawberry.type(description="A page of entries, oldest first.")
class EntryConnection:
    nodes: list[Entry] = strawberry.field(description="The entries.")
    page_info: PageInfo = strawberry.field(description="Where the page lies.")

    @strawberry.field(description="The entries, with their cursors.")
    def edges(self) -> list[EntryEdge]:
        return [EntryEdge(cursor=str(node.view.entry["seq"]), node=node) for node in self.nodes]


def seq_in(cursor: str, field: str) -> int:
    if not (cursor.isascii() and cursor.isdecimal() and len(cursor) <= 10):
        raise Refusal(
            Code.INVALID_INPUT, f"`{field}` is no cursor. An entry's cursor is its seq, as text.", field
        )
    return int(cursor)
