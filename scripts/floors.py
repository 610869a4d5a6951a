"""Print the oldest version of each dependency that pyproject.toml allows, as constraints for pip."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
for requirement in map(Requirement, project["dependencies"] + project["optional-dependencies"]["discord"]):
    for bound in requirement.specifier:
        if bound.operator in (">=", "=="):
            print(f"{requirement.name}=={bound.version}")
