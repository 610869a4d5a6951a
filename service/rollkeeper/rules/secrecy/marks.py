"""The mark on a command into which something was typed that bends a roll.

It is worked out from the command alone and holds no value, so it tells nothing of a hidden sheet.
"""

from typing import Any, Literal

from rollkeeper.base.model import Json
from rollkeeper.rules.commands.effects import AddEffect
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.ruleset import Ruleset


class TypedIn(OpenEvent):
    """The sender typed something into the command that comes from no sheet, and bends a roll."""

    needs = "open_evidence"

    type: Literal["typedIn"] = "typedIn"
    seat: str
    """The seat that sent it."""
    typed: tuple[str, ...]
    """The command's fields: `modifiers`, or a circumstance such as `difficulty`."""


def typed_into(ruleset: Ruleset, sent: Json) -> tuple[str, ...]:
    """`sent` is a command as a ledger holds it, which leaves out every default."""
    ((key, fields),) = sent.items()
    # An effect's own rules are modifiers in another form.
    typed = {*fields, "modifiers"} if key == AddEffect.key and "rules" in fields else fields
    return tuple(field for field in ("modifiers", *ruleset.circumstances.get(key, ())) if field in typed)


def mark_typed(play: Play[Any], command: Command) -> None:
    if play.seat is None or not play.ruleset.has(TypedIn.needs):
        return
    # Where nothing is secret, the working shows a circumstance for what it is.
    could_be_hidden = play.register.secrets and command.key in play.ruleset.circumstances
    modifies = vars(command).get("modifiers") or isinstance(command, AddEffect)
    if (modifies or could_be_hidden) and (typed := typed_into(play.ruleset, command.as_sent())):
        play.record(TypedIn(seat=play.seat.name, typed=typed))
