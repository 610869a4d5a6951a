"""Systems that are installed for some processes only: those with a temporary folder on their path."""

import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.servers import serving

TUG = Path(__file__).parents[1] / "systems" / "tug"
SKIRMISH = Path(__file__).parents[2] / "docs" / "examples" / "skirmish"


def install(folder, *packages, **entry_points):
    """Leave in `folder` what pip would: the packages, and metadata that lists their entry points."""
    for package in packages:
        shutil.copytree(package, folder / package.name)
    name = "_".join(entry_points)
    metadata = folder / f"{name}-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    listed = "".join(f"{system} = {target}\n" for system, target in entry_points.items())
    (metadata / "entry_points.txt").write_text(f"[rollkeeper.systems]\n{listed}")
    return folder


def with_skirmish(folder):
    project = tomllib.loads((SKIRMISH / "pyproject.toml").read_text("utf-8"))["project"]
    return install(folder, SKIRMISH / "skirmish", **project["entry-points"]["rollkeeper.systems"])


def python(folder, *arguments):
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)


@contextmanager
def serving_with(folder, redis_url, **settings):
    """The URL of a server that has what is installed in `folder`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder))
        with serving(folder / "data", redis_url, **settings) as (url, _):
            patch.undo()
            yield url
