"""Limits in bytes. They are the host's and no part of the rules, so a ledger that is over them verifies.

Each is judged from the command and what is already written, so that no refusal depends on a die.
"""

from collections.abc import Sequence

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.entry import canonical
from rollkeeper.rules.commands.rolls import Roll
from rollkeeper.rules.dice.notation import parse_field
from rollkeeper.rules.engine.command import Command
from rollkeeper.store.changeset import Changeset

# The most that one die takes, in the deal and in the event, besides the name of whose it is.
_DIE_BYTES = 72


def require_room(changeset: Changeset, command: Command, parts: Sequence[Command]) -> None:
    record = changeset.record
    allowed = limits.LEDGER_BYTES + limits.LEDGER_BYTES_AN_ENTRY * record.head.seq
    if record.ledger_size > allowed and not command.allowed_when_full:
        message = (
            f"This encounter's ledger is at its limit of {allowed >> 20} MiB. "
            "It can still be ended, revealed and ruled on. Play on in a new one."
        )
        raise Refusal(Code.LIMIT_EXCEEDED, message)
    if len(parts) > 1:
        changeset.copied += len(parts) * len(canonical(parts[0].as_sent()))
        if changeset.copied > limits.COPIED_BYTES and not command.allowed_when_full:
            message = (
                f"The copies that one request makes are limited to {limits.COPIED_BYTES >> 20} MiB. "
                "Lower `count`, and send the rest separately."
            )
            raise Refusal(Code.LIMIT_EXCEEDED, message)
    if isinstance(command, Roll) and command.actor is not None:
        _require_short(changeset, command, command.actor)


def _require_short(changeset: Changeset, roll: Roll, actor: str) -> None:
    """Each die repeats its owner's name, so `limits.DRAWS` alone bounds only a roll that is nobody's."""
    encounter = changeset.record.encounter
    most = limits.ROLL_BYTES // (_DIE_BYTES + len(canonical(encounter.game.find(actor, "actor").name)))
    if most >= limits.DRAWS:
        return
    strict = encounter.ruleset.shared_switches.strict_notation
    if parse_field(roll.notation, "notation", strict=strict).most_dice > most:
        message = (
            f"A roll's entry is limited to {limits.ROLL_BYTES >> 20} MiB, which is {most:,} dice for this "
            "combatant, and this could draw more. Split it into smaller rolls."
        )
        raise Refusal(Code.LIMIT_EXCEEDED, message, "notation")
