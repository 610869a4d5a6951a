"""`rollkeeper odds`: the exact chance of every total that some dice notation can roll."""

from collections.abc import Iterator

from rollkeeper.clients.cli.output import AsJson, console, print_json, refusals
from rollkeeper.clients.cli.roll import CONTEXT_SETTINGS, NotationWords, notation_text
from rollkeeper.views.odds.notation import NotationOdds, notation_odds

__all__ = ["CONTEXT_SETTINGS", "odds"]

# A tail that is this unlikely, in percent, would show as rows of 0.00%.
_FAINT = 0.005
_LONGEST_FRACTION = 24
_BAR = 30


def odds(words: NotationWords, as_json: AsJson = False) -> None:
    """Show the exact chance of every total of some dice notation."""
    with refusals(as_json):
        answer = notation_odds(notation_text(words))
    if as_json:
        summary = answer.model_dump(mode="json", exclude={"values"})
        fractions = {str(row.value): row.chance.fraction for row in answer.values}
        percents = {str(row.value): row.chance.percent for row in answer.values}
        print_json(summary | {"distribution": fractions, "percent": percents})
    else:
        console.out("\n".join(_table(answer)))


def _table(answer: NotationOdds) -> Iterator[str]:
    rows = [
        row for row in answer.values if _FAINT <= row.percent_at_least <= 100 - _FAINT + row.chance.percent
    ]
    width = max(len("total"), *(len(str(row.value)) for row in rows))
    longest = max(len(row.chance.fraction) for row in rows)
    exact_width = max(longest, len("exactly")) if longest <= _LONGEST_FRACTION else 0
    peak = max(row.chance.percent for row in rows)

    def line(total: object, chance: str, at_least: str, exactly: str, bar: str) -> str:
        fraction = f"{exactly:>{exact_width}}  " if exact_width else ""
        return f"{total:>{width}}  {chance:>7}  {at_least:>8}  {fraction}{bar}".rstrip()

    label = f"{answer.label}: " if answer.label else ""
    mean = answer.mean.decimal
    yield f"{label}{answer.notation} rolls {answer.lowest} to {answer.highest}, mean {mean:.2f}"
    yield line("total", "chance", "at least", "exactly", "")
    for row in rows:
        bar = "#" * round(_BAR * row.chance.percent / peak)
        yield line(
            row.value, f"{row.chance.percent:.2f}%", f"{row.percent_at_least:.2f}%", row.chance.fraction, bar
        )
    if left_out := len(answer.values) - len(rows):
        yield f"Not shown: {left_out:,} of the totals, in tails under {_FAINT}%. --json lists them all."
