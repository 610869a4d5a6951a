"""The manual page's examples are run, so that it cannot drift from the parser."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rollkeeper.base.refusal import Refusal
from rollkeeper.clients.cli.main import application
from rollkeeper.rules.dice.notation import parse
from rollkeeper.views.odds.cost import check_cost

PAGE = (Path(__file__).parents[4] / "docs/game-masters/notation.md").read_text(encoding="utf-8")


def examples(heading):
    """The code in each cell of each row, in the tables whose first heading cells these are."""
    tables = re.findall(rf"^\| {re.escape(heading)} .*\n.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    rows = "".join(tables).splitlines()
    assert rows
    return [[re.findall("`(.+?)`", cell) for cell in row.split("|")[1:]] for row in rows]


def test_each_spelling_has_the_canonical_form_beside_it():
    for (canonical,), others, *_ in examples("Canonical"):
        assert {parse(text).canonical for text in (canonical, *others)} == {canonical}


def test_each_refused_spelling_is_refused_and_its_replacement_is_not():
    for refused, _, replacements, *_ in examples("Typed"):
        for text in refused:
            with pytest.raises(Refusal):
                parse(text)
        assert all(map(parse, replacements))


def test_the_odds_caps_fall_between_their_examples():
    for _, answered, refused, *_ in examples("Limit on"):
        for within, past in zip(answered, refused, strict=True):
            check_cost(parse(within))
            with pytest.raises(Refusal, match="exact odds"):
                check_cost(parse(past))


@pytest.mark.parametrize(("command", "output"), re.findall(r"\$ rollkeeper (.*)\n([^`]*)```", PAGE))
def test_each_command_prints_what_the_page_shows(command, output):
    assert CliRunner().invoke(application(("roll", "odds")), command).stdout == output
