"""A player proposes a change to their own sheet, and the GM accepts or refuses it."""

from typing import Any, Literal

from rollkeeper.base.model import Model, Note, Seq, Text
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import corrections
from rollkeeper.rules.commands.patches import Change, Settings, patch_of
from rollkeeper.rules.engine.command import ActorCommand, Command
from rollkeeper.rules.engine.event import Event, Glimpsed
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.perk import Perks
from rollkeeper.rules.state.game import Game, Proposal


class Propose(ActorCommand):
    """Ask the GM for a change to one's own sheet. It replaces any that one has asked for already."""

    key = "propose"
    needs = "party"

    note: Note | None = None
    """Why."""
    sheet: Model | None = None
    """The parts of the sheet to change."""
    set: Settings = ()
    """Single values to change, each by its path."""
    learn: Perks = ()
    """Perks to add, or to have at a new rank."""


class Answer(Command):
    needs = "party"

    entry: Seq
    """The entry that holds the proposal."""
    note: Note | None = None
    """A word to the player."""


class Accept(Answer):
    """Make the change that a player proposed."""

    key = "accept"


class Refuse(Answer):
    """Turn down the change that a player proposed."""

    key = "refuse"


class Proposed(Event):
    """A player asked for a change to their sheet."""

    needs = "party"

    type: Literal["proposed"] = "proposed"
    name: str
    """Whose sheet."""
    entry: int
    """This entry, by which the GM answers."""
    changes: tuple[Change, ...]
    """What would change."""
    reason: Text | None = None
    """Why."""

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.name)


class ProposalAnswered(Event):
    """The GM accepted or refused a proposal."""

    needs = "party"

    type: Literal["proposalAnswered"] = "proposalAnswered"
    name: str
    """Whose sheet it was for."""
    entry: int
    """The entry that holds it."""
    accepted: bool
    """Whether the change is made."""
    reason: Text | None = None
    """The GM's word to the player."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.but(proposals=tuple(p for p in game.proposals if p.entry != self.entry))

    def veiled(self) -> Event:
        return self.but(reason=None)

    def refers_to(self) -> int:
        return self.entry


def propose(play: Play[Any], command: Propose) -> None:
    name = play.game.find(command.actor, "actor").name
    change = {key: value for key, value in command.as_json().items() if key not in ("actor", "note")}
    proposal = Proposal(entry=play.register.seq, name=name, change=change)
    _, changes = corrections.corrected(play, _correction(play, proposal))
    others = (other for other in play.game.proposals if other.name != name)
    play.announce(
        Proposed(name=name, entry=proposal.entry, changes=changes, reason=command.note),
        play.game.but(proposals=(*others, proposal)),
    )


def answer(play: Play[Any], command: Answer) -> None:
    proposal = next((p for p in play.game.proposals if p.entry == command.entry), None)
    if proposal is None:
        waiting = ", ".join(f"{p.entry} ({p.name})" for p in play.game.proposals) or "none"
        message = f"Entry {command.entry} holds no open proposal. Those that do: {waiting}."
        raise Refusal(Code.UNKNOWN_ENTRY, message, "entry")
    accepted = isinstance(command, Accept)
    play.record(
        ProposalAnswered(name=proposal.name, entry=proposal.entry, accepted=accepted, reason=command.note)
    )
    if accepted:
        corrections.correct(play, _correction(play, proposal))


def _correction(play: Play[Any], proposal: Proposal) -> corrections.Correction:
    patch = patch_of(play.ruleset.sheet, ("hp",)).model_validate(proposal.change.get("sheet", {}))
    return corrections.Correction.model_validate(proposal.change | {"name": proposal.name, "sheet": patch})
