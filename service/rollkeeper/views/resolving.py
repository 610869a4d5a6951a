"""An encounter file played through its steps, with the dice that it lists and nothing stored."""

from dataclasses import dataclass

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.files.dry_run import DryRun
from rollkeeper.rules.files.steps import play_step
from rollkeeper.rules.registry import read_setup
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.rules.secrecy.views import StateView
from rollkeeper.views.words.events import event_json


@dataclass(frozen=True)
class PlayedFile:
    ruleset: str
    steps: list[list[Event] | Refusal]
    # As a GM sees it, since whoever wrote the file knows its secrets.
    state: StateView

    def as_json(self) -> Json:
        steps = [
            {"refused": step.as_json()} if isinstance(step, Refusal) else {"events": [*map(event_json, step)]}
            for step in self.steps
        ]
        state = self.state.model_dump(mode="json")
        return {"signed": False, "ruleset": self.ruleset, "steps": steps, "state": state}


def resolve(document: object, now: int, bounded: bool = False) -> PlayedFile:
    """`now` is in milliseconds. A server's answer is `bounded`, and the command line's is not."""
    steps: object = []
    if isinstance(document, dict):
        document = dict(document)
        steps = document.pop("steps", None) or []
    if not isinstance(steps, list):
        raise Refusal(Code.INVALID_INPUT, f"steps should be a list, not {shown(steps)}.", "steps")
    if bounded and len(steps) > limits.RESOLVED_STEPS:
        raise too_long(f"{limits.RESOLVED_STEPS:,} steps")
    run = DryRun(read_setup(document), now)
    played: list[list[Event] | Refusal] = []
    events = 0
    for step in steps:
        try:
            played.append(happened := play_step(run, step))
            events += len(happened)
        except Refusal as refusal:
            played.append(refusal)
        if bounded and events > limits.RESOLVED_EVENTS:
            raise too_long(f"{limits.RESOLVED_EVENTS:,} events")
    return PlayedFile(run.encounter.ruleset.id, played, Sight(run.encounter, gm=True).state())


def too_long(limit: str) -> Refusal:
    message = f"A server resolves at most {limit}. Send fewer steps, or use `rollkeeper resolve`."
    return Refusal(Code.LIMIT_EXCEEDED, message, "steps")
