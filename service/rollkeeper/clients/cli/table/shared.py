"""What the table's subcommands share: their flags, a remembered seat, and where their output goes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from rollkeeper.base.refusal import Refusal
from rollkeeper.clients.cli.output import console, errors, refusals
from rollkeeper.clients.cli.table.memory import Remembered, recall, remember
from rollkeeper.clients.client.seat import Posting, Seat
from rollkeeper.clients.client.server import connected
from rollkeeper.views.words.markup import PostFormat

# GraphQL's Int.
LARGEST = 2**31 - 1

Which = Annotated[
    str | None,
    typer.Option(
        "--table", envvar="ROLLKEEPER_TABLE", help="A remembered table, in place of the one in use."
    ),
]
Format = Annotated[PostFormat | None, typer.Option("--format", case_sensitive=False, help="A post's markup.")]
MaxLength = Annotated[
    int | None,
    typer.Option(min=0, max=LARGEST, help="A post's longest length. Discord's is 2000, and 0 is no limit."),
]
OwnView = Annotated[bool, typer.Option("--own-view", help="Include the secrets that your seat can see.")]


@contextmanager
def seated(which: str | None, as_json: bool) -> Iterator[tuple[Seat, Remembered]]:
    with refusals(as_json):
        table = recall().find(which)
        with connected(table.server) as server:
            yield Seat(server, table.encounter, table.token), table


def restyled(table: Remembered, written_in: PostFormat | None, max_length: int | None) -> Remembered:
    longest = table.max_length if max_length is None else max_length or None
    return table.but(format=written_in or table.format, max_length=longest)


def posting_of(table: Remembered, own_view: bool = False) -> Posting:
    return Posting(table.format, table.max_length, own_view)


def keep(table: Remembered, *, use: bool) -> int:
    """Remember a token that the server has just given, and will not give again."""
    try:
        return remember(table, use=use)
    except Refusal as refusal:
        message = f"{refusal.message} Keep this token, and give it to `rollkeeper table use`: {table.token}"
        raise Refusal(refusal.code, message) from None


def print_post(post: str | None, warnings: Iterable[str] = (), notes: Iterable[str] = ()) -> None:
    """Standard output holds the post alone, so that it can be piped to a clipboard."""
    if post is not None:
        console.out(post)
    for warning in warnings:
        errors.print(f"Warning: {warning}", style="yellow")
    for note in notes:
        errors.print(note, style="cyan")
