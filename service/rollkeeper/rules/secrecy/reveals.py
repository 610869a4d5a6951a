"""Opening what the GM has kept secret."""

from typing import Any, Literal, Self

from pydantic import model_validator

from rollkeeper.base.model import Name, Seq
from rollkeeper.base.names import fold, hint
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import roster
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Exposure
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.game import Game
from rollkeeper.rules.state.register import Register, RegisterEvent, Secret, SecretKind


class Reveal(Command):
    """Open one secret, or all. A hidden combatant whose sheet is also hidden takes two reveals by name."""

    key = "reveal"
    undoable = False
    reveals_no_sheet = True
    allowed_when_full = True

    name: Name | None = None
    """The combatant who is hidden, or whose sheet is."""
    entry: Seq | None = None
    """The entry that committed to the secret."""
    all: bool = False
    """Every secret, whole."""
    enter: bool = True
    """False opens a hidden combatant's entry without bringing it into the encounter."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.name is not None) + (self.entry is not None) + self.all != 1:
            raise ValueError("needs exactly one of name, entry and all")
        return self


class Appeared(RegisterEvent):
    """A hidden combatant came into sight."""

    exposure = Exposure.OPEN

    type: Literal["appeared"] = "appeared"
    entry: int
    """The entry that committed to it."""
    name: str
    """Who."""

    def mark(self, register: Register) -> Register:
        sheet = Secret(seq=self.entry, kind=SecretKind.SHEET)
        secrets = tuple(sheet if secret.seq == self.entry else secret for secret in register.secrets)
        return register.but(secrets=secrets, arrivals=(*register.arrivals, self.entry))

    def refers_to(self) -> int:
        return self.entry


class Revealed(RegisterEvent):
    """A secret was opened, and with it every entry that touched no other."""

    exposure = Exposure.OPEN

    type: Literal["revealed"] = "revealed"
    entry: int
    """The entry that committed to it."""

    def mark(self, register: Register) -> Register:
        return register.but(secrets=tuple(secret for secret in register.secrets if secret.seq != self.entry))

    def refers_to(self) -> int:
        return self.entry


def name_behind(secret: Secret, game: Game[Any]) -> str | None:
    return secret.name or next((c.name for c in game.combatants if c.id == secret.seq), None)


def reveal(play: Play[Any], command: Reveal) -> None:
    for secret in _chosen(play, command):
        sheet_stays_hidden = False
        if secret.join is not None and command.enter:
            sheet = play.ruleset.sheet.model_validate(secret.join["sheet"])
            name = roster.name_on_arrival(play.game, secret.join["name"])
            join = roster.Join.model_validate(secret.join | {"name": name, "sheet": sheet})
            play.record(Appeared(entry=secret.seq, name=join.name))
            roster.bring_in(play, roster.enlist(play, join, secret.seq))
            sheet_stays_hidden = join.hidden_sheet and not command.all
        if not sheet_stays_hidden:
            play.record(Revealed(entry=secret.seq))


def _chosen(play: Play[Any], command: Reveal) -> tuple[Secret, ...]:
    secrets = play.register.secrets
    if not secrets:
        raise Refusal(Code.NOTHING_TO_DO, "Nothing is secret.")
    if command.name is not None:
        names = [name_behind(secret, play.game) or "" for secret in secrets]
        found = [s for s, name in zip(secrets, names, strict=True) if fold(name) == fold(command.name)]
        if len(found) == 1:
            return (found[0],)
        if found:
            both = " or ".join(f"entry={secret.seq} for the hidden {secret.kind}" for secret in found)
            raise Refusal(
                Code.INVALID_INPUT, f'Two secrets are called "{command.name}". Give {both}.', "name"
            )
        message = f'Nothing hidden is called "{command.name}". {hint(command.name, filter(None, names))}'
        raise Refusal(Code.UNKNOWN_NAME, message, "name")
    if command.entry is not None:
        if found := [secret for secret in secrets if secret.seq == command.entry]:
            return (found[0],)
        latest = ", ".join(str(secret.seq) for secret in secrets[-12:])
        message = f"Entry {command.entry} commits to no unrevealed secret. The latest that do: {latest}."
        raise Refusal(Code.UNKNOWN_ENTRY, message, "entry")
    return secrets
