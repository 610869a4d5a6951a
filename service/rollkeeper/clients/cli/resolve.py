"""`rollkeeper resolve`: the dry run."""

import time
from pathlib import Path
from typing import Annotated

import typer

from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.files import read_document
from rollkeeper.clients.cli.output import REFUSED, UNUSABLE, AsJson, console, print_json, refusals
from rollkeeper.clients.cli.scoreboard import scoreboard
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.files.dry_run import DryRun
from rollkeeper.rules.files.steps import play_step
from rollkeeper.rules.registry import read_setup
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.views.words.events import event_json, sentences


def resolve(
    file: Annotated[Path, typer.Argument(help="An encounter file with steps, in JSON or YAML.")],
    as_json: AsJson = False,
) -> None:
    """Play an encounter file's steps with the dice that it lists. No server or ledger is involved."""
    with refusals(as_json, UNUSABLE):
        document = read_document(file)
        steps = (document.pop("steps", None) or []) if isinstance(document, dict) else []
        if not isinstance(steps, list):
            raise Refusal(Code.INVALID_INPUT, f"steps should be a list, not {shown(steps)}.", "steps")
        run = DryRun(read_setup(document), now=int(time.time()) * 1000)

    results = [_attempt(run, step) for step in steps]
    state = Sight(run.encounter, gm=True).state().model_dump(mode="json")
    if as_json:
        played = [
            {"refused": r.as_json()} if isinstance(r, Refusal) else {"events": list(map(event_json, r))}
            for r in results
        ]
        print_json({"steps": played, "state": state})
    else:
        for number, result in enumerate(results, start=1):
            _print_step(number, result)
        console.print(scoreboard(state))
    if any(isinstance(result, Refusal) for result in results):
        raise typer.Exit(REFUSED)


def _attempt(run: DryRun, step: object) -> list[Event] | Refusal:
    try:
        return play_step(run, step)
    except Refusal as refusal:
        return refusal


def _print_step(number: int, result: list[Event] | Refusal) -> None:
    console.print(f"Step {number}", style="bold")
    if isinstance(result, Refusal):
        console.print(f"  Refused, {result.code}: {result.message}", style="red")
        return
    for text in [sentence.text for sentence in sentences(result)] or ["Nothing happens."]:
        console.print(f"  {text}")
