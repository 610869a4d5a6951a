"""Putting a mistake right where it stands, so that nothing has to be rolled again."""

from functools import reduce
from typing import Annotated, Any, Literal, cast

from pydantic import Field

from rollkeeper.base import limits
from rollkeeper.base.model import SHORT_LIST, Json, Model, Name, Points, PositivePoints, ThingName
from rollkeeper.base.names import hint
from rollkeeper.base.reading import read
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import turns
from rollkeeper.rules.commands.health import StatusChanged
from rollkeeper.rules.commands.hosting import require_house_rules
from rollkeeper.rules.commands.patches import Change, Settings, changes, merged, with_setting
from rollkeeper.rules.commands.roster import require_clear_side, require_short, require_within_maximum
from rollkeeper.rules.engine.command import Override
from rollkeeper.rules.engine.event import Event, Exposure, GlimpsedByName, OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.perk import Perk, Perks, with_perk
from rollkeeper.rules.state.game import Combatant, Game, Status


class Correction(Model):
    """New values for one combatant."""

    name: Name
    """Who."""
    hp: Points | None = None
    """Their hit points. Unless `status` is given, 0 drops them and more revives them."""
    status: Status | None = None
    """Their status."""
    side: ThingName | None = None
    """Their side."""
    sheet: Model | None = None
    """The parts of their sheet to change."""
    clear: Annotated[tuple[ThingName, ...], SHORT_LIST] = ()
    """Fields of the sheet to put back to their defaults."""
    set: Settings = ()
    """Single values of the sheet to change, each by its path."""
    learn: Perks = ()
    """Perks to add, or to have at a new rank."""


class Correct(Override, Correction):
    """Correct a combatant's hit points, status, side or sheet."""

    key = "correct"


class Reorder(Override):
    """Correct the order, the turn or the round. The order alone never moves the turn or ticks an effect."""

    key = "reorder"
    reveals_no_sheet = True

    order: Annotated[tuple[Name, ...], Field(max_length=limits.COMBATANTS)] | None = None
    """Everyone who has a place, first to last."""
    turn: Name | None = None
    """Whose turn it is. Those before them count as having acted, and those after as not."""
    round: PositivePoints | None = None
    """Which round it is."""


class ChangeOptions(Override):
    """Change the house rules, the clock's among them."""

    key = "changeOptions"

    options: Model
    """The options to change."""


class Overridden(Event):
    """What follows is the GM's doing, not the rules'."""

    exposure = Exposure.WITH_COMMAND

    type: Literal["overridden"] = "overridden"
    reason: str | None = None
    """Why. It is withheld while it may tell of a hidden sheet."""
    corrects: int | None = None
    """The entry that it puts right."""

    def veiled(self) -> Event:
        return self.but(reason=None)

    def refers_to(self) -> int | None:
        return self.corrects


class Corrected(GlimpsedByName):
    """The GM changed a combatant."""

    type: Literal["corrected"] = "corrected"
    changes: tuple[Change, ...]
    """What changed."""


class OptionsChanged(OpenEvent):
    """The GM changed the house rules."""

    type: Literal["optionsChanged"] = "optionsChanged"
    changes: tuple[Change, ...]
    """What changed."""


class TurnMoved(OpenEvent):
    """The GM took the turn from whoever had it, or changed the round."""

    type: Literal["turnMoved"] = "turnMoved"
    round: int
    """The round now."""
    acted: tuple[str, ...] | None = None
    """Who counts as having acted in it, if the turn was taken."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        if self.acted is None:
            return game.but(round=self.round)
        return game.but(round=self.round, acted=self.acted, turn=None, interrupted=())


def corrected(play: Play[Any], correction: Correction) -> tuple[Combatant, tuple[Change, ...]]:
    """What the correction would make of its combatant, and what would have changed."""
    old = play.game.find(correction.name, "name")
    new = old.but(side=correction.side or old.side, sheet=corrected_sheet(play, old, correction)).readied()
    if play.ruleset.has("written_values_move"):
        new = _with_written_values_moved(old, new, correction)
    if correction.side:
        require_clear_side(play, new)
    if correction.sheet or correction.set or correction.learn:
        require_short(new.sheet)
    hp = min(old.hp, new.max_hp) if correction.hp is None else correction.hp
    require_within_maximum(new, hp, "hp")
    new = _with_status(play, new.but(hp=hp), correction)
    new = new.but(
        left_beaten=new.status is Status.OUT and old.beaten and play.ruleset.has("the_removed_stay_beaten")
    )
    found = tuple(changes(_correctable(old), _correctable(new), by_name=play.ruleset.has("party")))
    if not found:
        raise Refusal(Code.NOTHING_TO_DO, f"That would change nothing about {old.name}.")
    return new, found


def _with_written_values_moved(old: Combatant, new: Combatant, correction: Correction) -> Combatant:
    """A level adds 1 to a maximum HP that was written down, unless the correction gives that too."""
    given = {key for key, value in correction.sheet or () if value is not None}
    before, moved = old.by_formula(), {}
    for key, (value, least, most) in new.by_formula().items():
        if key not in given and (written := getattr(old.sheet, key)) == getattr(new.sheet, key) is not None:
            moved[key] = max(least, min(most, written + value - before[key][0]))
    return new.but(sheet=new.sheet.but(**moved))


def _as_learnt(play: Play[Any], perk: Perk, had: tuple[Perk, ...]) -> Perk:
    """A ledger cannot tell rank 1 from no rank, so neither lowers a perk."""
    rank = max((own.rank for own in had if own.is_called(perk.name)), default=1)
    if perk.rank > 1 or rank == 1:
        return perk
    if play.ruleset.has("learning_keeps_ranks"):
        return perk.but(rank=rank)
    if play.replaying:
        return perk
    message = (
        f"That would lower {perk.name} from rank {rank}. To mean it, set sheet.perks[{perk.name}].rank=1."
    )
    raise Refusal(Code.AGAINST_THE_RULES, message, "learn")


def correct(play: Play[Any], correction: Correction) -> None:
    new, found = corrected(play, correction)
    old = play.game[new.name]
    play.announce(Corrected(name=old.name, changes=found), play.game.with_combatant(new))
    if new.status is not old.status:
        play.record(StatusChanged(name=new.name, status=new.status))


def corrected_sheet(play: Play[Any], old: Combatant, correction: Correction) -> Model:
    sheet = old.sheet.as_written().model_dump(mode="json")
    for field in correction.clear:
        if field not in sheet:
            message = f'A sheet has no field "{field}". {hint(field, sheet)}'
            raise Refusal(Code.INVALID_INPUT, message, "clear")
    kept = {field: value for field, value in sheet.items() if field not in correction.clear}
    patched = merged(kept, correction.sheet.as_json() if correction.sheet else {})
    if correction.learn:
        had = tuple(map(Perk.model_validate, patched.get("perks", ())))
        learnt = (_as_learnt(play, perk, had) for perk in correction.learn)
        patched["perks"] = [perk.as_json() for perk in reduce(with_perk, learnt, had)]
    # The rest was checked against its ruleset when the command was read.
    context = play.ruleset.context | {"new": False} if correction.set else None
    return read(
        play.ruleset.sheet, reduce(with_setting, correction.set, cast(object, patched)), "sheet", context
    )


def _with_status(play: Play[Any], combatant: Combatant, correction: Correction) -> Combatant:
    status, lifeless = correction.status, (Status.DYING, Status.DEAD)
    if status is None:
        if combatant.hp == 0 and combatant.active:
            return combatant.but(status=combatant.status_at_zero())
        revived = correction.hp and combatant.status is not Status.OUT
        return combatant.but(status=Status.ACTIVE) if revived else combatant
    if status not in play.ruleset.statuses:
        known = ", ".join(play.ruleset.statuses)
        raise Refusal(
            Code.INVALID_INPUT, f"Nobody is {status} in this system. Choose from: {known}.", "status"
        )
    if status is Status.ACTIVE and combatant.hp == 0:
        raise Refusal(Code.INVALID_INPUT, f"{combatant.name} cannot be active at 0 HP. Give `hp` too.", "hp")
    if status in lifeless and correction.hp:
        raise Refusal(Code.INVALID_INPUT, f"The {status} have 0 HP. Leave out `hp` or `status`.", "hp")
    return combatant.but(status=status, hp=0 if status in lifeless else combatant.hp)


def _correctable(combatant: Combatant) -> Json:
    return combatant.model_dump(mode="json", include={"hp", "status", "side", "sheet"})


def reorder(play: Play[Any], command: Reorder) -> None:
    game = play.game
    turns.require_fighting(game)
    if command.order is None and command.turn is None and command.round is None:
        raise Refusal(Code.INVALID_INPUT, "`reorder` needs an order, a turn or a round.")
    if game.turn is None and (command.turn or command.round):
        message = "The order is still open, so there is no turn to move. `skip` those awaited first."
        raise Refusal(Code.WRONG_PHASE, message)
    order = game.order
    if command.order is not None:
        order = tuple(game.find(name, "order").name for name in command.order)
        if sorted(order) != sorted(game.order):
            message = f"The order must name each of these once: {', '.join(game.order) or 'nobody yet'}."
            raise Refusal(Code.INVALID_INPUT, message, "order")
        play.record(turns.OrderSet(order=order))
    acted = None
    if command.turn is not None:
        holder = game.find(command.turn, "turn")
        turns.require_active(holder, "turn")
        if holder.name not in order:
            raise Refusal(Code.INVALID_INPUT, f"{holder.name} has no place in the order yet.", "turn")
        if holder.name != game.turn:
            acted = order[: order.index(holder.name)]
        elif play.ruleset.shared_switches.current_turn_restarts:
            acted, play.restarts_clock = order[: order.index(holder.name)], True
    if acted is not None or command.round is not None:
        play.record(TurnMoved(round=command.round or game.round, acted=acted))


def change_options(play: Play[Any], command: ChangeOptions) -> None:
    set_options(play, command.options.as_json())


def set_options(play: Play[Any], patch: Json) -> None:
    old = play.game.options.as_json()
    new = read(play.ruleset.options, merged(old, patch), "options")
    require_house_rules(play, new)
    found = tuple(changes(old, new.as_json()))
    if not found:
        raise Refusal(Code.NOTHING_TO_DO, "That would change no option.", "options")
    play.announce(OptionsChanged(changes=found), play.game.but(options=new))
