"""A player proposes a change to their own sheet, and the GM accepts or refuses it."""

from typing import Annotated, Any, Literal

from rollkeeper.base.model import Json, Model, Note, Seq, Text
from rollkeeper.base.paths import steps_of
from rollkeeper.base.reading import read
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import corrections
from rollkeeper.rules.commands.corrections import Correction
from rollkeeper.rules.commands.patches import Change, Settings, patch_of
from rollkeeper.rules.engine.command import ActorCommand, Command
from rollkeeper.rules.engine.event import Event, Glimpsed
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.party.merging import TALLIES, Conflict, merge
from rollkeeper.rules.perks.perk import Perks
from rollkeeper.rules.state.game import Combatant, Game, Proposal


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


_Replaced = Annotated[int | None, needs("proposals_merge"), ADDED]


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
    replaces: _Replaced = None
    """The entry of their earlier proposal, if that was still open."""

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
    owner = play.game.find(command.actor, "actor")
    change = {key: value for key, value in command.as_json().items() if key not in ("actor", "note")}
    proposal = Proposal(entry=play.register.seq, name=owner.name, change=change)
    correction = _as_sent(play, proposal)
    _, changes = corrections.corrected(play, correction)
    before, after = _fields(owner), _fields_after(play, correction)
    edited = _differing(before, after)
    proposal = proposal.but(before=_only(edited, before), after=_only(edited, after))
    others = (other for other in play.game.proposals if other.name != owner.name)
    earlier = (other.entry for other in play.game.proposals if other.name == owner.name)
    replaces = next(earlier, None) if play.ruleset.has("proposals_merge") else None
    play.announce(
        Proposed(
            name=owner.name, entry=proposal.entry, changes=changes, reason=command.note, replaces=replaces
        ),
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
    if not accepted:
        return
    if play.ruleset.shared_switches.proposals_merge:
        corrections.correct(play, _merged(play, proposal))
        return
    if not play.replaying:
        _require_no_loss(play, proposal)
    corrections.correct(play, _as_sent(play, proposal))


def _as_sent(play: Play[Any], proposal: Proposal) -> Correction:
    """It writes the proposal's values over whatever the sheet holds."""
    patch = patch_of(play.ruleset.sheet, ("hp",)).model_validate(proposal.change.get("sheet", {}))
    return Correction.model_validate(proposal.change | {"name": proposal.name, "sheet": patch})


def _merged(play: Play[Any], proposal: Proposal) -> Correction:
    """It changes the sheet as it now stands by as much as the proposal would have when it was made."""
    now = _fields(play.game[proposal.name])
    try:
        fields = merge(proposal.before or {}, proposal.after or {}, now)
    except Conflict as conflict:
        raise _outdated(proposal, str(conflict)) from None
    changed = [*_differing(now, fields), *proposal.change.get("sheet", ())]
    patch = read(patch_of(play.ruleset.sheet, ("hp",)), _only(changed, fields), "sheet")
    return Correction(name=proposal.name, sheet=patch, clear=tuple(_only(changed, now)))


def _require_no_loss(play: Play[Any], proposal: Proposal) -> None:
    """A version that cannot merge may accept only where writing over the sheet comes to the same."""
    if proposal.before is not None:
        merged = _fields_after(play, _merged(play, proposal))
        at_risk = _differing(_unordered(merged), _unordered(_fields_after(play, _as_sent(play, proposal))))
    elif play.register.changed_at > proposal.entry:
        # Nothing says what the sheet held then, so any amount or list may have grown since.
        sent = proposal.change.get("sheet", {})
        at_risk = [key for key, value in sent.items() if key in TALLIES or isinstance(value, list)]
        at_risk += (steps_of(setting["path"])[1] for setting in proposal.change.get("set", ()))
    else:
        return
    if at_risk:
        why = f"it would write over the {', '.join(dict.fromkeys(at_risk))} there now"
        refusal = _outdated(proposal, why)
        refusal.message += f" {play.ruleset.way_out}"
        raise refusal


def _outdated(proposal: Proposal, why: str) -> Refusal:
    message = (
        f"The proposal no longer fits {proposal.name}'s sheet: {why}. "
        f"Send `refuse {proposal.entry}`, and have the player propose it again."
    )
    return Refusal(Code.AGAINST_THE_RULES, message, "entry")


def _fields(owner: Combatant) -> Json:
    return owner.sheet.as_written().as_json()


def _fields_after(play: Play[Any], correction: Correction) -> Json:
    owner = play.game[correction.name]
    return _fields(owner.but(sheet=corrections.corrected_sheet(play, owner, correction)).readied())


def _differing(one: Json, other: Json) -> list[str]:
    return [key for key in one | other if one.get(key) != other.get(key)]


def _only(keys: list[str], fields: Json) -> Json:
    return {key: fields[key] for key in keys if key in fields}


def _unordered(fields: Json) -> Json:
    return {
        key: sorted(value, key=str) if isinstance(value, list) else value for key, value in fields.items()
    }
