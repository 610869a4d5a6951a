"""pyproject.toml and constraints.txt say what the code really uses."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
NEEDED = [Requirement(line) for line in PROJECT["dependencies"] + EXTRAS["discord"] + EXTRAS["plot"]]


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_every_package_that_is_imported_is_declared():
    modules = {name.partition(".")[0] for file in ROOT.glob("service/**/*.py") for name in imported_by(file)}
    providers, declared = packages_distributions(), {canonicalize_name(each.name) for each in NEEDED}
    foreign = modules - sys.stdlib_module_names - {"rollkeeper"}
    assert "strawberry" in foreign
    assert [name for name in foreign if declared.isdisjoint(map(canonicalize_name, providers[name]))] == []


def test_every_dependency_is_pinned_within_its_bounds():
    lines = (ROOT / "constraints.txt").read_text("utf-8").split()
    pins = {canonicalize_name(name): version for name, version in (line.split("==") for line in lines)}
    assert [each for each in NEEDED if pins[canonicalize_name(each.name)] not in each.specifier] == []
