"""What a witness says of a table that it has watched."""

from rollkeeper.base.model import Json, Model
from rollkeeper.ledger.answers import rolled_without
from rollkeeper.ledger.report import Flaw, Problem
from rollkeeper.store.access import Watch
from rollkeeper.views.words.audit import counted


class Testimony(Model):
    """What a witness has seen of an encounter."""

    ok: bool
    """Whether it has found no problem. An answer whose roll it still awaits is none: compare `used`."""
    entries: int
    """How many entries its copy has."""
    answers: int
    """How many answers it has given."""
    used: int
    """How many of those it has seen followed by their rolls."""
    problems: tuple[Problem, ...]
    """What shows that the host cheated, lost history, or removed it."""
    evidence: tuple[str, ...]
    """What the host signed that is not in the copy, each as JSON."""
    key: str
    """The public key with which it answers, for `rollkeeper verify --witness`."""
    since: int | None
    """The entry in which it took its seat."""
    removed_at: int | None
    """The entry in which it lost its seat, unless it has one again."""
    replayed: int
    """The entry up to which it could follow the rules. Its copy's state is as of then."""
    text: str
    """All of this in one sentence."""

    @classmethod
    def of(cls, watch: Watch, entries: int) -> "Testimony":
        kept: Json = {
            name: getattr(watch, name) for name in cls.model_fields.keys() & Watch.model_fields.keys()
        }
        kept["problems"] = (*watch.problems, *_gaps(watch))
        return cls(**kept, ok=not kept["problems"], entries=entries, text=_sentence(watch, entries))


def _gaps(watch: Watch) -> list[Problem]:
    """It would answer again after these, so they are not among the problems that it keeps."""
    if watch.missed:
        return [rolled_without(watch.last_removed_at, watch.missed)]
    message = "The witness was removed here, and is not told what is rolled without it."
    return [Problem(seq=watch.removed_at, code=Flaw.UNWITNESSED, message=message)] if watch.removed_at else []


def _sentence(watch: Watch, entries: int) -> str:
    if watch.problems:
        first = watch.problems[0]
        return f"This witness does not vouch for the table, because of entry {first.seq}: {first.message}"
    if watch.since is None:
        return "This witness has a copy of the ledger, but has not been given a seat."
    said = f"Every roll from entry {watch.since} to {entries} was answered"
    if watch.missed:
        said = f"Every roll was answered except {watch.missed:,} made while this witness had no seat"
    if watch.used < watch.answers:
        said += f", but the host has not yet shown the roll for answer {watch.answers}"
    else:
        said += f", and every answer was used ({watch.answers:,})"
    if watch.sealed:
        said += f", though a GM's secret keeps it from fully checking {counted(watch.sealed, 'roll')}"
    if watch.removed_at:
        said += f"; the GM removed this witness in entry {watch.removed_at}"
    return f"{said}."
