"""Finding things by the name that a player typed."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Protocol, TypeVar
from unicodedata import ucd_3_2_0

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal

_LISTED = 12


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def fold(name: str) -> str:
    """The form in which two names count as the same. A phone curls the apostrophe in O'Neil."""
    if name.isascii():
        return " ".join(name.lower().split())
    # By the one version of Unicode that every Python carries, or a later one could replay a ledger otherwise.
    letters = ucd_3_2_0.normalize("NFKC", name).replace("’", "'").replace("ẞ", "ß")
    return " ".join("".join(c if ucd_3_2_0.category(c) == "Cn" else c.casefold() for c in letters).split())


def hint(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or lists them."""
    by_fold = {fold(name): name for name in known}
    if near := get_close_matches(fold(typed[: limits.NAME]), by_fold, n=1):
        return f'Did you mean "{by_fold[near[0]]}"?'
    names = list(by_fold.values())
    if not names:
        return "There are none."
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return f"Choose from: {', '.join(names[:_LISTED])}{more}."


def lookup(things: Iterable[N], name: str) -> N | None:
    wanted = fold(name)
    return next((thing for thing in things if fold(thing.name) == wanted), None)


def find(things: Iterable[N], name: str, what: str, field: str | None = None) -> N:
    """The thing called `name`, in any letter case. `what` words the refusal: "weapon of Joe's"."""
    things = tuple(things)
    for thing in things:
        if thing.name == name:
            return thing
    if (found := lookup(things, name)) is not None:
        return found
    raise unknown(name, [thing.name for thing in things], what, field)


class UnknownName(Refusal):
    """It keeps the names that would have done, one of which may begin with what was typed."""

    what: str = ""
    typed: str = ""
    known: Sequence[str] = ()


def unknown(typed: str, known: Sequence[str], what: str, field: str | None = None) -> UnknownName:
    refusal = UnknownName(Code.UNKNOWN_NAME, f'No {what} is called "{typed}". {hint(typed, known)}', field)
    refusal.what, refusal.typed, refusal.known = what, typed, known
    return refusal


def unique(things: tuple[N, ...]) -> tuple[N, ...]:
    """A validator for a list whose items are addressed by name."""
    seen: set[str] = set()
    for thing in things:
        if fold(thing.name) in seen:
            raise ValueError(f'lists "{thing.name}" twice; give each its own name')
        seen.add(fold(thing.name))
    return things
