"""All the commands and events of one ruleset, shared and its own, and reading them from JSON."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import Field, create_model

from rollkeeper.base.model import NO_COMBATANT, SHORT_LIST, Json, Model
from rollkeeper.base.names import hint
from rollkeeper.base.reading import read, shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import (
    bystanders,
    clock,
    corrections,
    disputes,
    effects,
    fights,
    health,
    hosting,
    house_rules,
    narration,
    rolls,
    roster,
    seats,
    turns,
    undo,
)
from rollkeeper.rules.commands.patches import patch_of
from rollkeeper.rules.engine import event
from rollkeeper.rules.engine.command import Command, Sender
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.ruleset import Handlers, Ruleset
from rollkeeper.rules.library import foes, tables
from rollkeeper.rules.party import (
    dismissing,
    experience,
    handling,
    hazards,
    nights,
    proposals,
    supplies,
    things,
    trading,
)
from rollkeeper.rules.perks import using
from rollkeeper.rules.perks.triggers import Triggered
from rollkeeper.rules.secrecy import marks, reveals

M = TypeVar("M", bound=Model)

# The same in every system, unless a ruleset replaces one.
SHARED_COMMANDS: Handlers = {
    fights.Start: fights.start,
    fights.End: fights.end,
    turns.EndTurn: turns.end_turn,
    roster.Remove: roster.remove,
    rolls.Roll: rolls.roll,
    hosting.Cut: hosting.cut,
    effects.AddEffect: effects.add_effect,
    effects.EndEffect: effects.end_effect,
    health.Damage: health.damage,
    health.Heal: health.heal,
    corrections.Reorder: corrections.reorder,
    house_rules.AddHouseRule: house_rules.add_house_rule,
    house_rules.EndHouseRule: house_rules.end_house_rule,
    undo.Undo: undo.undo,
    clock.Skip: clock.skip,
    clock.PauseClock: clock.pause_clock,
    clock.ResumeClock: clock.resume_clock,
    clock.ExtendTurn: clock.extend_turn,
    clock.MarkAway: clock.mark_away,
    seats.AddSeat: seats.add_seat,
    seats.AssignSeat: seats.assign_seat,
    seats.RevokeSeat: seats.revoke_seat,
    seats.ReissueSeat: seats.reissue_seat,
    seats.RenameSeat: seats.rename_seat,
    handling.Give: handling.give,
    handling.Drop: handling.drop,
    handling.PickUp: handling.pick_up,
    handling.Loot: handling.loot,
    supplies.Take: supplies.take,
    supplies.ClearGround: supplies.clear_ground,
    experience.AwardXp: experience.award_xp,
    hazards.Hazard: hazards.hazard,
    proposals.Accept: proposals.answer,
    proposals.Refuse: proposals.answer,
    dismissing.Dismiss: dismissing.dismiss,
    nights.NewNight: nights.new_night,
    narration.Say: narration.say,
    bystanders.BringIn: bystanders.bring_in,
    effects.Cure: effects.cure,
    foes.Add: foes.add,
    tables.RollOn: tables.roll_on,
    reveals.Reveal: reveals.reveal,
    disputes.OpenDispute: disputes.open_dispute,
    disputes.Reject: disputes.reject,
    clock.Lapse: clock.lapse,
    hosting.Reseal: hosting.reseal,
    hosting.RotateKey: hosting.rotate_key,
}

SHARED_EVENTS: tuple[type[Event], ...] = (
    *(hosting.Opened, hosting.DeckCut, hosting.Resealed, hosting.KeyRotated),
    *(seats.SeatAdded, seats.SeatAssigned, seats.SeatRevoked, seats.SeatReissued),
    *(roster.Joined, roster.SecretKept, roster.LayInWait, reveals.Appeared, reveals.Revealed, event.Glimpsed),
    *(fights.FightStarted, fights.FightEnded, turns.OrderSet, turns.Placed, turns.RoundStarted),
    *(turns.TurnStarted, turns.TurnResumed, turns.TurnEnded, turns.TurnSkipped, turns.PassedOver),
    *(clock.ClockSet, clock.ClockPaused, clock.TurnOverdue, clock.AwayMarked),
    *(health.Hurt, health.Healed, health.StatusChanged, health.HealthSeen),
    *(effects.EffectAdded, effects.EffectEnded, rolls.Rolled, using.PerkUsed, using.PerksCounted),
    *(Triggered, marks.TypedIn),
    *(corrections.Overridden, corrections.Corrected, corrections.OptionsChanged, corrections.TurnMoved),
    *(undo.Undone, undo.RolledAgain, disputes.Disputed, disputes.Ruled),
    *(handling.Gave, handling.Dropped, handling.PickedUp, handling.Looted, seats.SeatRenamed),
    *(supplies.Supplied, supplies.GroundCleared, experience.XpEarned, hazards.HazardRolled),
    *(proposals.Proposed, proposals.ProposalAnswered, dismissing.Dismissed),
    *(trading.Traded, experience.LevelEarned, nights.NightBegan, narration.Said, tables.TableRolled),
    *(bystanders.SatOut, bystanders.CameBack),
)


class Catalogue:
    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._context = ruleset.context
        handlers = {**ruleset.commands, **_fitted_commands(ruleset.sheet, ruleset.options), **SHARED_COMMANDS}
        handlers |= ruleset.commands
        own = {command.key: command for command in ruleset.commands}
        self.commands: Mapping[str, type[Command]] = {c.key: own.get(c.key, c) for c in handlers}
        self.handlers: Mapping[str, Callable[[Play[Any], Any], None]] = {
            key: handlers[command] for key, command in self.commands.items()
        }
        self.for_seats = {key: c for key, c in self.commands.items() if c.sender is not Sender.HOST}
        self.events: Mapping[str, type[Event]] = {
            kind.model_fields["type"].default: kind
            for kind in (*SHARED_EVENTS, *ruleset.events)
            if ruleset.has(kind.needs)
        }

    def read(self, model: type[M], data: object, at: str = "", new: bool = True) -> M:
        """What is `new` has its perks looked up by name. What a ledger holds has their rules already."""
        return read(model, data, at, self._context | {"new": new})

    def read_command(self, sent: object, from_host: bool = False) -> Command:
        """Read an object with one key, such as `{"endTurn": {"actor": "Joe"}}`."""
        if not isinstance(sent, dict) or len(sent) != 1:
            got = f"one with {len(sent)} keys" if isinstance(sent, dict) else shown(sent)
            if isinstance(sent, dict) and 1 < len(sent) < 5:
                got += f": {', '.join(map(shown, sent))}"
            message = f'A command is an object with one key, such as {{"start": {{}}}}, not {got}.'
            raise Refusal(Code.INVALID_INPUT, message)
        ((key, fields),) = sent.items()
        known = self.commands if from_host else self.for_seats
        if key not in known:
            message = f"{self._ruleset.name} has no command {shown(key)}. {hint(str(key), self.for_seats)}"
            raise Refusal(Code.UNKNOWN_COMMAND, message)
        # YAML reads `undo:` as null.
        return self.read(known[key], {} if fields is None else fields, key, new=not from_host)

    def read_event(self, stored: Json) -> Event:
        return self.events[stored["type"]].model_validate(stored)


@cache
def _fitted_commands(sheet: type[Model], options: type[Model]) -> Handlers:
    """The shared commands that hold a system's own sheet or options. All its versions share them."""

    def fitted(model: type[M], **kinds: Any) -> type[M]:
        fields: dict[str, Any] = {
            name: (
                kind,
                Field(model.model_fields[name].default, description=model.model_fields[name].description),
            )
            for name, kind in kinds.items()
        }
        return create_model(
            model.__name__, __base__=model, __module__=sheet.__module__, __doc__=model.__doc__, **fields
        )

    sheet_patch: Any = Annotated[patch_of(sheet, ("hp",)) | None, NO_COMBATANT]
    options_patch: Any = Annotated[patch_of(options), NO_COMBATANT]
    correction = fitted(corrections.Correction, sheet=sheet_patch)

    def versioning(name: str) -> list[object]:
        """A list that a later version added to the sheet is as new in a command."""
        return [note for note in sheet.model_fields[name].metadata if hasattr(note, "switch")]

    gear: dict[str, Any] = {
        name: (
            Annotated[sheet.model_fields[name].annotation, SHORT_LIST, NO_COMBATANT, *versioning(name)],
            Field((), description=f"New {name}, as a sheet lists them."),
        )
        for name in things.lists_of(sheet)
    }

    def with_gear(model: type[M]) -> type[M]:
        return create_model(
            model.__name__, __base__=model, __module__=sheet.__module__, __doc__=model.__doc__, **gear
        )

    return {
        with_gear(supplies.Grant): supplies.grant,
        with_gear(trading.Trade): trading.trade,
        fitted(proposals.Propose, sheet=sheet_patch): proposals.propose,
        fitted(hosting.Open, options=options): hosting.open_encounter,
        fitted(roster.Join, sheet=sheet): roster.join,
        fitted(corrections.Correct, sheet=sheet_patch): corrections.correct,
        fitted(corrections.ChangeOptions, options=options_patch): corrections.change_options,
        fitted(disputes.Uphold, correct=correction | None): disputes.uphold,
    }


@cache
def catalogue(ruleset: Ruleset) -> Catalogue:
    return Catalogue(ruleset)
