"""The steps of an encounter file, played in a dry run."""

from typing import Annotated

from pydantic import Field

from rollkeeper.base.model import NOT_BOOL, Model
from rollkeeper.base.reading import read
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.files.dry_run import DryRun


class Wait(Model):
    """Let time pass."""

    hours: Annotated[float, Field(ge=0, le=1_000_000), NOT_BOOL]
    """How much."""


class Faces(Model):
    dice: tuple[Annotated[int, NOT_BOOL], ...] | None = None


def play_step(run: DryRun, step: object) -> list[Event]:
    """A step is a command or a `wait`, with its `dice` beside it. A refused step changes nothing."""
    faces: tuple[int, ...] = ()
    if isinstance(step, dict):
        faces = read(Faces, {"dice": step.get("dice")}).dice or ()
        step = {key: value for key, value in step.items() if key != "dice"}
        if list(step) == ["wait"]:
            return run.wait(round(read(Wait, step["wait"], "wait").hours * 3_600_000), faces)
    return run.step(catalogue(run.encounter.ruleset).read_command(step), faces)
