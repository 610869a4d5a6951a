"""Each system's own demo, for tests that hold of every system."""

from importlib.resources import files

import pytest

from rollkeeper.base.documents import parse_document
from rollkeeper.rules.registry import newest_rulesets

each_system = pytest.mark.parametrize("system", [ruleset.name for ruleset in newest_rulesets()])


def cast_of(system):
    demo = files(f"rollkeeper.systems.{system}").joinpath("demo.yaml").read_text(encoding="utf-8")
    return [combatant | {"count": 1} for combatant in parse_document(demo)["combatants"]]
