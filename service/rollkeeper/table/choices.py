"""What a combatant may do right now, found by trying each candidate up to its first die."""

from collections.abc import Iterator

from rollkeeper.refusal import Refusal
from rollkeeper.table.command import Command
from rollkeeper.table.decide import decide
from rollkeeper.table.ruleset import Encounter
from rollkeeper.table.table import Seat


class _Allowed(Exception):
    """Every refusal comes before the first die, so a command that reaches for one is allowed."""


class _NoDice:
    def roll(self, sides: int) -> int:
        raise _Allowed


def check(encounter: Encounter, command: Command, seat: Seat | None) -> None:
    """Raise the refusal that the command would get, if any. Nothing is drawn or changed."""
    try:
        decide(encounter, command, seat, _NoDice(), now=0)
    except _Allowed:
        return


def allowed(encounter: Encounter, name: str, seat: Seat | None) -> Iterator[Command]:
    for command in encounter.ruleset.candidates(encounter.game, encounter.game.find(name, "actor")):
        try:
            check(encounter, command, seat)
        except Refusal:
            continue
        yield command
