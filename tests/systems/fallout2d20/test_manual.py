import re
from pathlib import Path

import yaml

from rollkeeper.rules.engine.command import Override
from rollkeeper.rules.files.dry_run import DryRun
from rollkeeper.rules.files.steps import play_step
from rollkeeper.rules.registry import read_setup
from rollkeeper.systems.fallout2d20.rules.ruleset import FALLOUT_2D20
from rollkeeper.views.words.events import sentences

MANUAL = (Path(__file__).parents[3] / "docs/systems/fallout2d20.md").read_text()


def block(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def test_the_example_plays_as_the_manual_says():
    file = yaml.safe_load(block("yaml"))
    start, attack = file.pop("steps")
    run = DryRun(read_setup(file))
    play_step(run, start)
    assert [s.headline for s in sentences(play_step(run, attack))] == block("text").splitlines()


def test_the_manual_names_every_command_and_its_fields_and_every_field_of_the_sheet():
    models = (*FALLOUT_2D20.commands, FALLOUT_2D20.sheet)
    names = {command.key for command in FALLOUT_2D20.commands} | {
        field.alias
        for model in models
        for name, field in model.model_fields.items()
        if name not in Override.model_fields
    }
    assert names - set(re.findall(r"`(\w+)", MANUAL)) == set()
