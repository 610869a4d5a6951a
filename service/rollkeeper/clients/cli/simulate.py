"""`rollkeeper simulate`: play an encounter many times, to see whether it is fair."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.files import read_document, write_bytes
from rollkeeper.clients.cli.output import UNUSABLE, AsJson, console, errors, print_json, refusals
from rollkeeper.views.odds import simulation
from rollkeeper.views.odds.chart import chart_format, win_chart
from rollkeeper.views.odds.simulation import Simulation, Trial
from rollkeeper.views.odds.tally import Rate
from rollkeeper.views.odds.vary import variants


def simulate(
    file: Annotated[
        Path, typer.Argument(help="An encounter file, in JSON or YAML. Its steps are not played.")
    ],
    fights: Annotated[
        int, typer.Option(min=1, max=limits.SIMULATED_FIGHTS, help="Fights a variant.")
    ] = 2_000,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH=a,b,c", help="Compare values, as in combatants.Ghoul.count=2,3. Repeatable."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=limits.SAFE_INTEGER, help="Seeds the dice.")] = 1,
    round_cap: Annotated[
        int, typer.Option(min=1, max=limits.SIMULATED_ROUNDS, help="A longer fight is a draw.")
    ] = 100,
    workers: Annotated[int | None, typer.Option(min=1, help="Use fewer cores than all.")] = None,
    chart: Annotated[Path | None, typer.Option(help="Write the win rates to a .png, .svg or .pdf.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play thousands of seeded fights through the real rules, and report who wins."""
    with refusals(as_json, UNUSABLE):
        kind = chart_format(chart) if chart else None
        if chart and not chart.parent.is_dir():
            raise Refusal(Code.UNREADABLE_FILE, f"Cannot write {chart}: there is no such folder.", "chart")
        document = read_document(file)
        if isinstance(document, dict):
            document.pop("steps", None)
        compared = variants(document, vary or ())
        with _progress_bar() as bar:
            task = bar.add_task("Fighting", total=fights * len(compared))
            result = simulation.simulate(
                compared,
                fights=fights,
                seed=seed,
                round_cap=round_cap,
                workers=min(workers or _cores(), _cores()),
                progress=lambda done: bar.update(task, advance=done, refresh=True),
            )
        if chart and kind:
            write_bytes(chart, win_chart(result, kind))
    if as_json:
        print_json(result.as_json())
    else:
        _report(result)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _progress_bar() -> Progress:
    # Refreshing by hand starts no thread, so the workers can safely be forked.
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=errors,
        auto_refresh=False,
        transient=True,
        disable=not errors.is_terminal,
    )


def _report(result: Simulation) -> None:
    trials = result.variants
    each = " each" if len(trials) > 1 else ""
    console.print(f"{result.title} ({result.ruleset}): {result.fights:,} fights{each}, seed {result.seed}")
    abreast = 1
    while abreast < len(trials) and _fits(_table(trials[: abreast + 1], result.round_cap)):
        abreast += 1
    for first in range(0, len(trials), abreast):
        console.print()
        console.print(_table(trials[first : first + abreast], result.round_cap), soft_wrap=False)
    console.print(f"\nIn brackets, 95% confidence intervals. Tactic: {result.tactic}", soft_wrap=False)


def _fits(table: Table) -> bool:
    unbounded = console.options.update_width(10 * console.width)
    return console.measure(table, options=unbounded).maximum <= console.width


def _table(trials: tuple[Trial, ...], round_cap: int) -> Table:
    columns = [dict(_figures(trial, round_cap)) for trial in trials]
    table = Table(box=None, pad_edge=False, padding=(0, 1), show_header=bool(trials[0].varied))
    table.add_column(Text("\n".join(varied.path for varied in trials[0].varied)), overflow="fold")
    for trial in trials:
        heading = Text("\n".join(varied.value for varied in trial.varied))
        table.add_column(heading, justify="right", overflow="fold")
    # Variants may differ in who fights, so a row can be missing from some.
    for row in sorted(dict.fromkeys(row for column in columns for row in column), key=lambda row: row[0]):
        table.add_row(Text(row[1]), *(column.get(row, "") for column in columns))
    return table


def _figures(trial: Trial, round_cap: int) -> Iterator[tuple[tuple[int, str], str]]:
    """Each under its section's number and its heading."""
    for side in trial.sides:
        yield (0, f"{side.side} wins"), _with_interval(side.wins)
        yield (3, f"{side.side} deaths, mean"), f"{side.mean_deaths:.2f}"
    yield (1, f"draw at round {round_cap}"), _with_interval(trial.draws)
    if trial.no_survivors.count:
        yield (1, "no survivors"), _with_interval(trial.no_survivors)
    yield (2, "rounds, mean"), f"{trial.rounds.mean:.1f}"
    yield (2, "rounds, 9 in 10"), str(trial.rounds.nine_in_ten)
    for one in trial.combatants:
        yield (4, f"{one.name} drops/dies"), f"{one.dropped.percent:.1f}% / {one.died.percent:.1f}%"


def _with_interval(rate: Rate) -> str:
    return f"{rate.percent:.1f}% ({rate.low:.1f}-{rate.high:.1f})"
