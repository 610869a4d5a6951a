"""`rollkeeper resolve`: the dry run."""

import time
from pathlib import Path
from typing import Annotated

import typer

from rollkeeper.base.refusal import Refusal
from rollkeeper.clients.cli.files import read_document
from rollkeeper.clients.cli.output import REFUSED, UNUSABLE, AsJson, console, print_json, refusals
from rollkeeper.clients.cli.scoreboard import scoreboard
from rollkeeper.rules.engine.event import Event
from rollkeeper.views import resolving
from rollkeeper.views.words.events import sentences


def resolve(
    file: Annotated[Path, typer.Argument(help="An encounter file with steps, in JSON or YAML.")],
    as_json: AsJson = False,
) -> None:
    """Play an encounter file's steps with the dice that it lists. No server or ledger is involved."""
    with refusals(as_json, UNUSABLE):
        played = resolving.resolve(read_document(file), now=int(time.time()) * 1000)
    if as_json:
        print_json(played.as_json())
    else:
        for number, result in enumerate(played.steps, start=1):
            _print_step(number, result)
        console.print(scoreboard(played.state.model_dump(mode="json")))
    if any(isinstance(result, Refusal) for result in played.steps):
        raise typer.Exit(REFUSED)


def _print_step(number: int, result: list[Event] | Refusal) -> None:
    console.print(f"Step {number}", style="bold")
    if isinstance(result, Refusal):
        console.print(f"  Refused, {result.code}: {result.message}", style="red")
        return
    for text in [sentence.text for sentence in sentences(result)] or ["Nothing happens."]:
        console.print(f"  {text}")
