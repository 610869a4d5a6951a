import re
from pathlib import Path

from rollkeeper.base.documents import parse_document
from rollkeeper.rules.files.dry_run import DryRun
from rollkeeper.rules.files.steps import play_step
from rollkeeper.rules.registry import read_setup
from rollkeeper.systems.d100.rules.ruleset import D100

MANUAL = (Path(__file__).parents[3] / "docs/systems/d100.md").read_text()


def test_the_manuals_example_ends_as_it_says():
    document = parse_document(re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1])
    steps = document.pop("steps")
    run = DryRun(read_setup(document))
    for step in steps:
        play_step(run, step)
    assert f"left with {run.encounter.game['Drone'].hp} HP" in MANUAL


def test_the_manual_names_every_command_and_every_option_of_the_system():
    options = [D100.options.model_fields[name].alias for name in D100.options.__annotations__]
    assert [name for name in (*options, *(c.key for c in D100.commands)) if f"`{name}" not in MANUAL] == []
