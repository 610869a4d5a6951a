"""Commands whose substance is in an entry's envelope: the opening, a cut, a reseal and a change of key."""

from enum import StrEnum
from typing import Any, Literal

from rollkeeper.base.model import Count, Label
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.seats import SeatAdded
from rollkeeper.rules.engine.command import Command, Sender
from rollkeeper.rules.engine.event import Exposure, OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.game import Options
from rollkeeper.rules.state.register import Register, RegisterEvent

FIRST_GM = "GM"


class HostCommand(Command):
    sender = Sender.HOST
    undoable = False
    reveals_no_sheet = True
    allowed_when_full = True


class Open(HostCommand):
    """Open an encounter. It is the first entry of every ledger."""

    key = "open"

    title: Label
    """What the encounter is called."""
    ruleset: str
    """The rules and their version, such as `nukaloha/1`, under which it replays for ever."""
    options: Options
    """The house rules."""
    private: bool = False
    """Whether only its seats may read it."""
    founders: Count = 0
    """How many `join` entries follow as part of the opening, beyond the reach of undo."""


class Cut(Command):
    """Stir a player's entropy into the dice, and do nothing else."""

    key = "cut"
    sender = Sender.ANY_SEAT
    undoable = False


class ResealCause(StrEnum):
    """Why all the cards were replaced: the store restarted or failed over, or a backup was restored."""

    STORE_CHANGED = "storeChanged"
    RESTORED = "restored"


class Reseal(HostCommand):
    """Replace all the sealed cards, because some may have been shown in a history that was lost."""

    key = "reseal"

    cause: ResealCause
    """Why."""


class RotateKey(HostCommand):
    """Hand the ledger on to a new signing key."""

    key = "rotateKey"


class Opened(RegisterEvent):
    """The encounter was opened."""

    exposure = Exposure.OPEN

    type: Literal["opened"] = "opened"
    title: str
    """What it is called."""
    ruleset: str
    """The rules and their version."""
    private: bool
    """Whether only its seats may read it."""
    founders: int | None = None
    """How many combatants it opened with, if any."""

    def mark(self, register: Register) -> Register:
        return register.but(
            title=self.title, private=self.private, opened_at=register.seq + (self.founders or 0)
        )


class DeckCut(OpenEvent):
    """A player cut the deck."""

    type: Literal["deckCut"] = "deckCut"
    seat: str
    """The seat that cut."""


class Resealed(OpenEvent):
    """The host replaced all the sealed cards."""

    type: Literal["resealed"] = "resealed"
    reseal_cause: ResealCause
    """Why."""


class KeyRotated(OpenEvent):
    """The host signs with a new key from the next entry on."""

    type: Literal["keyRotated"] = "keyRotated"


def open_encounter(play: Play[Any], command: Open) -> None:
    if play.register.seq != 1:
        raise Refusal(Code.WRONG_PHASE, "The encounter is already open.")
    require_house_rules(play, command.options)
    play.record(
        Opened(
            title=command.title,
            ruleset=command.ruleset,
            private=command.private,
            founders=command.founders or None,
        )
    )
    play.record(SeatAdded(seat=FIRST_GM, gm=True, combatants=()))


def require_house_rules(play: Play[Any], options: Options) -> None:
    for perk in options.house_rules:
        for rule in perk.rules:
            if rule.stat in play.ruleset.vocabulary.sheet_stats:
                message = f'"{perk.name}" changes {rule.stat}, which only a perk on a sheet or an effect can.'
                raise Refusal(Code.INVALID_INPUT, message, "options.houseRules")


def cut(play: Play[Any], _: Cut) -> None:
    if play.seat is None or play.seat.gm:
        raise gm_never_cuts()
    play.record(DeckCut(seat=play.seat.name))


def gm_never_cuts() -> Refusal:
    message = "A GM's seat never cuts, since a GM who also hosts knows the cards. Cut from a player's seat."
    return Refusal(Code.FORBIDDEN, message, "entropy")


def reseal(play: Play[Any], command: Reseal) -> None:
    play.record(Resealed(reseal_cause=command.cause))


def rotate_key(play: Play[Any], _: RotateKey) -> None:
    play.record(KeyRotated())
