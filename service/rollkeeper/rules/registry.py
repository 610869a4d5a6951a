"""The installed systems, found by their entry points. Each names a tuple of rulesets, oldest first.

Nothing is loaded until it is asked for, so a system can import the engine before the engine imports it.
"""

import copyreg
import logging
import re
from functools import cache
from importlib.metadata import entry_points
from importlib.resources import files
from traceback import extract_tb

from rollkeeper.base.names import fold, hint
from rollkeeper.base.reading import read, shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.files.setup import EncounterFile, Setup

GROUP = "rollkeeper.systems"

log = logging.getLogger(__name__)

# Why each system that is installed cannot be played, by its name.
_failures: dict[str, str] = {}


def set_aside(name: str, error: BaseException) -> None:
    """Report a system that does not work, and go on without it."""
    _failures[name] = f"The system {shown(name)} is installed, but failed to load."
    importing = [frame for frame in extract_tb(error.__traceback__) if frame.name == "<module>"]
    at = "".join(f" ({frame.filename}, line {frame.lineno})" for frame in importing[-1:])
    log.warning("%s %s: %s%s", _failures[name], type(error).__name__, error, at)


@cache
def _loaded() -> tuple[Ruleset, ...]:
    found: list[Ruleset] = []
    # Ours come first, so that no package can take the name of one.
    for point in sorted(entry_points(group=GROUP), key=lambda p: (not is_built_in(p.module), p.name)):
        try:
            found += _checked(point.name, point.load(), found)
        except (Exception, SystemExit) as error:
            taken = any(ruleset.name == point.name for ruleset in found)
            set_aside(point.value if taken else point.name, error)
    return tuple(sorted(found, key=lambda ruleset: (ruleset.listed_at, ruleset.name, ruleset.version)))


def is_built_in(module: str) -> bool:
    return module.startswith(f"{GROUP}.")


def _checked(name: str, versions: object, others: list[Ruleset]) -> tuple[Ruleset, ...]:
    if not (isinstance(versions, tuple) and versions and all(isinstance(v, Ruleset) for v in versions)):
        raise TypeError("Its entry point should name a tuple of rulesets, such as `(V1,)`.")
    if [(v.name, v.version) for v in versions] != [(name, n + 1) for n in range(len(versions))]:
        raise ValueError(f"Its rulesets should be called {name}, as its entry point is, and count from 1.")
    newest = versions[-1]
    if not re.fullmatch("[a-z][a-z0-9_]*", name) or not re.fullmatch("[A-Z][A-Za-z0-9]*", newest.prefix):
        raise ValueError("Its name should be such as `my_game2`, and its prefix such as `MyGame2`.")
    for other in others:
        if name == other.name or newest.prefix == other.prefix or newest.package == other.package:
            raise ValueError(f"It has the name, the prefix or the package of {other.title}.")
    return versions


def all_rulesets() -> tuple[Ruleset, ...]:
    return tuple(ruleset for ruleset in _loaded() if ruleset.name not in _failures)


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
    why = _failures.get(fold(name).partition("/")[0]) or hint(name, known)
    raise Refusal(Code.UNKNOWN_RULESET, f"There is no ruleset {shown(name)}. {why}", "ruleset")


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
