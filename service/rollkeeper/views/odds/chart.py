"""Charts. Matplotlib is an optional extra, so it is imported only when one is asked for."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import PurePath
from textwrap import fill
from typing import TYPE_CHECKING

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.views.odds.simulation import Simulation
from rollkeeper.views.odds.tally import CONFIDENCE, Rate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = ("png", "svg", "pdf")


def chart_format(file: PurePath) -> str:
    """Refuse now, before the work, a chart that could not be drawn after it."""
    if (kind := file.suffix.lower().removeprefix(".")) not in _FORMATS:
        raise Refusal(Code.INVALID_INPUT, f"A chart's name must end in .png, .svg or .pdf: {file}.", "chart")
    if find_spec("matplotlib") is None:
        message = "A chart needs matplotlib. Install it with: pip install 'rollkeeper[plot]'"
        raise Refusal(Code.MISCONFIGURED, message, "chart")
    return kind


@contextmanager
def drawing(out: io.BytesIO, kind: str, width: float, height: float) -> Iterator["Figure"]:
    """A figure, in inches, that is saved to `out` once it is drawn."""
    from matplotlib import rc_context, style
    from matplotlib.figure import Figure

    # Without math parsing, a $ in a user's text stays a $.
    with (
        style.context("tableau-colorblind10"),
        rc_context({"text.parse_math": False}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(width, height), dpi=110, layout="constrained")
        yield figure
        figure.savefig(out, format=kind)


def win_chart(simulation: Simulation, kind: str) -> bytes:
    """Each side's win rate in each variant, with its interval."""
    trials, out = simulation.variants, io.BytesIO()
    series: dict[str, dict[int, Rate]] = {}
    for place, trial in enumerate(trials):
        for side in trial.sides:
            series.setdefault(f"{side.side} wins", {})[place] = side.wins
    for label, rates in (
        ("draw", [t.draws for t in trials]),
        ("no survivors", [t.no_survivors for t in trials]),
    ):
        if any(rate.count for rate in rates):
            series[label] = dict(enumerate(rates))

    thickness = 0.8 / len(series)
    with drawing(out, kind, 8, min(40, 2 + 0.22 * len(series) * len(trials))) as figure:
        axes = figure.subplots()
        bars = [
            axes.barh(
                [place - 0.4 + thickness * (row + 0.5) for place in by_place],
                [rate.percent for rate in by_place.values()],
                thickness,
                xerr=[
                    [r.percent - r.low for r in by_place.values()],
                    [r.high - r.percent for r in by_place.values()],
                ],
                capsize=2,
            )
            for row, by_place in enumerate(series.values())
        ]
        axes.axvline(50, color="grey", linewidth=0.8, linestyle=":")
        axes.set_yticks(range(len(trials)), [fill(trial.label, 30) for trial in trials])
        axes.set_xlabel(f"% of {simulation.fights:,} fights, with {CONFIDENCE}% intervals")
        axes.set_ylabel("\n".join(varied.path for varied in trials[0].varied))
        axes.set(xlim=(0, 100), title=fill(simulation.title, 70))
        axes.invert_yaxis()
        figure.legend(
            [bar[0] for bar in bars],
            list(series),
            loc="outside lower center",
            ncols=min(4, len(series)),
            frameon=False,
        )
    return out.getvalue()
