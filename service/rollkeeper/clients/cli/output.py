"""What every subcommand shares: two kinds of output, and three exit statuses."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated

import typer
from rich.console import Console

from rollkeeper.base.refusal import Code, Refusal

REFUSED = 1
UNUSABLE = 2

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, whatever the outcome.")]

# Markup is off so that users' text stays text: style with `style=` or `rich.text.Text`.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
errors = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

_UNUSABLE_INPUT = {
    Code.INVALID_INPUT,
    Code.INVALID_NOTATION,
    Code.INVALID_RECEIPT,
    Code.UNREADABLE_FILE,
    Code.UNKNOWN_RULESET,
    Code.MISCONFIGURED,
}


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result), flush=True)


def print_result(as_json: bool, result: Mapping[str, object], text: str, note: str | None = None) -> None:
    """`result` with --json, and otherwise `text`. A `note` goes before that, to standard error."""
    if as_json:
        print_json(result)
        return
    if note:
        errors.print(note)
    console.print(text)


def print_refusal(refusal: Refusal, as_json: bool) -> None:
    if as_json:
        print_json({"refused": refusal.as_json()})
    else:
        errors.print(f"{refusal.code}: {refusal.message}", style="red")


@contextmanager
def refusals(as_json: bool, status: int | None = None) -> Iterator[None]:
    """Report a refusal and exit, with `status` or else the one that its code calls for."""
    try:
        yield
    except Refusal as refusal:
        print_refusal(refusal, as_json)
        raise typer.Exit(status or (UNUSABLE if refusal.code in _UNUSABLE_INPUT else REFUSED)) from None
