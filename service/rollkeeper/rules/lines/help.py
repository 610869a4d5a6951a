"""The commands that a seat may send, and how each is typed."""

from rollkeeper.base.model import Model
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import Sender
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.lines.grammar import usage
from rollkeeper.rules.state.register import Seat


class CommandHelp(Model):
    """A command that a seat may send."""

    key: str
    """Its name."""
    usage: str
    """How it is typed."""
    summary: str
    """What it does."""


def commands_of(ruleset: Ruleset, seat: Seat | None) -> list[CommandHelp]:
    """Those of its version. A spectator has none."""
    return [
        CommandHelp(
            key=key, usage=usage(command, ruleset.has), summary=" ".join((command.__doc__ or "").split())
        )
        for key, command in sorted(catalogue(ruleset).for_seats.items())
        if seat and ruleset.has(command.needs) and (seat.gm or command.sender is not Sender.GM)
    ]
