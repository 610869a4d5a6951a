"""The installed systems, found by their entry points. Each names a tuple of rulesets, oldest first.

Nothing is loaded until it is asked for, so a system can import the engine before the engine imports it.
"""

import copyreg
import logging
from functools import cache
from importlib.metadata import entry_points
from importlib.resources import files

from rollkeeper.base.names import fold, hint
from rollkeeper.base.reading import read, shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.files.setup import EncounterFile, Setup

GROUP = "rollkeeper.systems"

log = logging.getLogger(__name__)


@cache
def all_rulesets() -> tuple[Ruleset, ...]:
    found = [ruleset for point in entry_points(group=GROUP) for ruleset in point.load()]
    return tuple(sorted(found, key=lambda ruleset: (ruleset.listed_at, ruleset.name, ruleset.version)))


def newest_rulesets() -> tuple[Ruleset, ...]:
    """The version of each system that its bare name opens."""
    return tuple({ruleset.name: ruleset for ruleset in all_rulesets()}.values())


def versions_of(system: Ruleset) -> list[str]:
    return [ruleset.id for ruleset in all_rulesets() if ruleset.name == system.name]


def find_ruleset(name: str) -> Ruleset:
    """By its name, or by its id with a version."""
    for ruleset in reversed(all_rulesets()):
        if fold(name) in (ruleset.name, ruleset.id):
            return ruleset
    known = dict.fromkeys(ruleset.id if "/" in name else ruleset.name for ruleset in all_rulesets())
    message = f"There is no ruleset {shown(name)}. {hint(name, known)}"
    raise Refusal(Code.UNKNOWN_RULESET, message, "ruleset")


# A ruleset is made of functions, so it crosses to a worker process by its id.
copyreg.pickle(Ruleset, lambda ruleset: (find_ruleset, (ruleset.id,)))


@cache
def system_of(declared: type) -> Ruleset | None:
    """The system in whose package a type is declared. A shared type has none."""
    module = f"{declared.__module__}."
    return next((r for r in newest_rulesets() if module.startswith(f"{r.package}.")), None)


def demo_of(ruleset: Ruleset) -> str | None:
    demo = files(ruleset.package).joinpath("demo.yaml")
    return demo.read_text("utf-8") if demo.is_file() else None


def read_setup(data: object) -> Setup:
    """Read an encounter file that has no steps."""
    file = read(EncounterFile, data)
    return Setup.read(find_ruleset(file.ruleset), file)
