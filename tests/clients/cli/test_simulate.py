import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rollkeeper.clients.cli.main import application

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
PLAYTEST = EXAMPLES / "d100-playtest.yaml"


def simulate(*arguments, file=PLAYTEST):
    given = ["simulate", str(file), "--fights", "10", *map(str, arguments)]
    return CliRunner().invoke(application(("simulate",)), given)


def test_json_holds_each_variants_results():
    answer = json.loads(simulate("--json", "--vary", "combatants.Blade.sheet.maxHp=1,9999").stdout)
    assert (answer["fights"], answer["seed"], answer["roundCap"]) == (10, 1, 100)
    assert [(v["varied"][0]["value"], v["sides"][0]["wins"]["count"]) for v in answer["variants"]] == [
        ("1", 10),
        ("9999", 0),
    ]


def test_the_report_sets_variants_side_by_side_and_keeps_text_as_text():
    text = simulate("--vary", "combatants.Blade.sheet.maxHp=1,9999", "--vary", "title='[red]x'").stdout
    assert text.startswith("[red]x (d100/3): 10 fights each, seed 1")
    assert text.count("[red]x") == 3
    assert "gun wins 100.0% (72.2-100.0) 0.0% (0.0-27.8)" in " ".join(text.split())


def test_a_files_steps_are_not_played(tmp_path):
    file = tmp_path / "post.yaml"
    file.write_text(PLAYTEST.read_text() + "steps: [{remove: {name: Blade}}]\n")
    assert simulate("--json", file=file).stdout == simulate("--json").stdout


@pytest.mark.parametrize(
    ("arguments", "saying"),
    [
        (["--vary", "options.rangd=table"], 'Did you mean "ranged"?'),
        (["--vary", "options.ranged=table,far"], "With options.ranged=far: "),
        (["--chart", "wins.docx"], ".png, .svg or .pdf"),
        (["--chart", "no/such/wins.png"], "no such folder"),
    ],
)
def test_unusable_input_exits_with_2(arguments, saying):
    result = simulate("--json", *arguments)
    assert result.exit_code == 2
    assert saying in json.loads(result.stdout)["refused"]["message"]


def test_a_chart_shows_each_side_whatever_it_is_called(tmp_path):
    chart = tmp_path / "wins.svg"
    assert simulate("--chart", chart, "--vary", r"combatants.Blade.side=_$\nope$").exit_code == 0
    assert r"_$\nope$ wins" in chart.read_text()


def test_without_matplotlib_only_a_chart_is_refused(tmp_path):
    def without_matplotlib(*arguments):
        program = "import sys; sys.modules['matplotlib'] = None; import rollkeeper.__main__"
        command = [sys.executable, "-c", program, "simulate", PLAYTEST, "--fights", "1", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    assert without_matplotlib().returncode == 0
    assert "rollkeeper[plot]" in without_matplotlib("--chart", tmp_path / "wins.png").stderr


def test_the_manuals_range_chart_is_drawn_from_the_rules():
    chances = runpy.run_path(str(EXAMPLES.parents[1] / "scripts/d100_range_chart.py"))["chances"]
    assert chances("rifle", "perMetre", range(0, 29, 14)) == [56, 28, 0]
    assert chances("handgun", "table", range(12, 52, 13)) == [56, 46, 26, 0]
