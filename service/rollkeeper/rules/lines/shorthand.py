"""Less typing. All of it is spelt out before the ledger, and only where the command as typed would fail."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar, cast

from rollkeeper.base import limits
from rollkeeper.base.model import Json, Model
from rollkeeper.base.names import UnknownName, fold, hint, lookup
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.rolls import Roll
from rollkeeper.rules.commands.roster import Join
from rollkeeper.rules.dice.notation import parse
from rollkeeper.rules.engine.choices import check
from rollkeeper.rules.engine.command import ActorCommand, Command
from rollkeeper.rules.library.foes import Add
from rollkeeper.rules.library.spelling import Fetched, from_library
from rollkeeper.rules.party.things import weapons_of
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.rules.state.register import Seat

T = TypeVar("T")
M = TypeVar("M", bound=Model)

# Stands for what was left out, until the encounter says what it is.
UNSAID = "(unsaid)"

# Reads the command again, as if these fields had been given.
Read = Callable[[Json], Command]

_LEFT_OUT: tuple[Json, ...] = ({}, {"weapon": UNSAID}, {"actor": UNSAID}, {"actor": UNSAID, "weapon": UNSAID})
_MOST_SHORTENED = 12
_BONUS = re.compile(r"(.+?)( ?[-+] ?[0-9]{1,6})?", re.DOTALL)
_QUOTES = str.maketrans("", "", '"“”')
_PROSE = ("notation", "label", "reason", "note", "text")


def assumed(command: type[Command], fields: Json) -> Json:
    """Those of these fields that the command could not do without."""
    known = command.model_fields if issubclass(command, ActorCommand) else {}
    return {key: value for key, value in fields.items() if key in known and known[key].is_required()}


def readings(read: Read) -> Iterator[Command]:
    """The ways to read what was sent, those that leave out least first. With none, it is refused as typed."""
    found = False
    for left_out in _LEFT_OUT:
        try:
            command = read(left_out)
        except Refusal:
            continue
        found = True
        yield command
    if not found:
        read({})


def spelt_out(
    first: Command, read: Read, sight: Sight, seat: Seat, fetched: Fetched | None = None
) -> Command:
    """`first` is the first of the readings, which is nearly always the one that was meant.

    `fetched` is what it wants of the campaign's library, as `library/spelling.py` describes.
    """
    if isinstance(first, Roll):
        first = _saved_roll(first, sight, seat)
    elif isinstance(first, ActorCommand):
        first = _with_weapon(_with_actor(first, read, sight, seat), sight, seat)
    if fetched:
        spelt = from_library(first, sight.encounter, seat, fetched)
        return spelt if isinstance(first, Add) else _with_full_names(spelt, sight, seat)
    return _with_full_names(first, sight, seat)


def _with_actor(first: ActorCommand, read: Read, sight: Sight, seat: Seat) -> Any:
    everyone = sight.encounter.game.combatants
    if lookup(everyone, first.actor) and getattr(first, "weapon", None) != UNSAID:
        return first
    own = [c.name for c in everyone if seat.controls(c.name)]
    ways: list[Any] = list(readings(read))
    for way in ways:
        if way.actor == UNSAID:
            if len(seat.combatants) == 1:
                return way.but(actor=seat.combatants[0])
        elif (named := lookup(everyone, way.actor)) is not None:
            if named.name in own:
                return way
        elif full := _completed(way.actor, own, "actor", sight):
            return way.but(actor=full)
    if first.actor == UNSAID:
        try:
            read({})
        except Refusal as refusal:
            plays = f" This seat plays {', '.join(seat.combatants)}." if seat.combatants else ""
            raise Refusal(refusal.code, refusal.message + plays, refusal.field) from None
    return first


def _with_weapon(command: Any, sight: Sight, seat: Seat) -> Command:
    actor = lookup(sight.encounter.game.combatants, command.actor)
    if getattr(command, "weapon", None) == UNSAID and actor and seat.controls(actor.name):
        sight.require_sheets([actor.name])
        names = [weapon.name for weapon in weapons_of(actor.sheet) or getattr(actor.sheet, "arms", ())]
        if len(names) != 1:
            raise Refusal(Code.INVALID_INPUT, f"weapon is required. {hint('', names)}", "weapon")
        command = command.but(weapon=names[0])
    return cast(Command, command)


def _saved_roll(command: Roll, sight: Sight, seat: Seat) -> Roll:
    """`roll sneak`, or `roll sneak + 2`. Notation is never taken for a name."""
    try:
        parse(command.notation, strict=False)
    except Refusal:
        pass
    else:
        return command
    everyone = sight.encounter.game.combatants
    own = [c for c in everyone if seat.controls(c.name) and sight.sees_sheet(c.name)]
    if command.actor:
        name = command.actor if lookup(everyone, command.actor) else None
        name = name or _completed(command.actor, [c.name for c in own], "actor", sight) or command.actor
        own = [c for c in own if fold(c.name) == fold(name)]
    typed, bonus = _BONUS.fullmatch(command.notation).groups("")  # type: ignore[union-attr]
    saved = [(c, roll) for c in own for roll in c.sheet.rolls]
    found = [(c, roll) for c, roll in saved if fold(roll.name) == fold(typed)]
    found = found or [(c, roll) for c, roll in saved if _begins(roll.name, typed)]
    if not found:
        return command
    if len(found) > 1:
        some = ", ".join(f"{c.name}'s {roll.name}" for c, roll in found[:_MOST_SHORTENED])
        message = f'"{typed}" could be {some}. Type more of it, or give actor=NAME.'
        raise Refusal(Code.UNKNOWN_NAME, message, "notation")
    ((owner, roll),) = found
    # A free roll is open to all, so it would show what a hidden sheet holds.
    if not command.secret and not Sight(sight.encounter, gm=False).sees_sheet(owner.name):
        message = f"{owner.name}'s sheet is hidden. Make the roll `secret`, or type its notation."
        raise Refusal(Code.HIDDEN, message, "notation")
    dice = parse(roll.notation, strict=True)
    if bonus and dice.label:
        raise Refusal(
            Code.INVALID_INPUT, f"{roll.name} ends in a label, so nothing can be added.", "notation"
        )
    label = command.label or (None if dice.label else roll.name)
    return command.but(notation=roll.notation + bonus, label=label, actor=owner.name)


def _with_full_names(command: Command, sight: Sight, seat: Seat) -> Command:
    """The rules say which name they do not know, and which they do, so this need not know any command."""
    if isinstance(command, Join) or _is_plainly_whole(command, sight):
        return command
    for _ in range(_MOST_SHORTENED):
        try:
            check(sight.known, command.parts(sight.encounter)[0], seat)
        except UnknownName as refusal:
            if longer := _lengthened(command, refusal, sight):
                command = longer
                continue
        except Refusal:
            pass
        break
    return command


def with_own_actor(read: Read, sight: Sight, seat: Seat | None) -> Command:
    """For a question about a command: the actor and the weapon that were left out, if they are the seat's."""
    if seat and isinstance(first := next(readings(read)), ActorCommand):
        command = _with_weapon(_with_actor(first, read, sight, seat), sight, seat)
        if getattr(command, "weapon", None) != UNSAID:
            return command
    return read({})


def full_name(sight: Sight, typed: str, field: str) -> str:
    """For a question about a combatant, whose name may be typed as short as in a command."""
    game, typed = sight.encounter.game, typed[: limits.NAME + 1]
    if typed.strip() and not lookup(game.combatants, typed):
        typed = _completed(typed, (c.name for c in game.combatants), field, sight) or typed
    return str(game.find(typed, field).name)


def asked_in_full(question: Callable[[Sight, Command], T], sight: Sight, command: Command) -> T:
    """The answer, once the names that were typed short are whole. It need not be the actor's turn."""
    for _ in range(_MOST_SHORTENED):
        try:
            return question(sight, command)
        except UnknownName as refusal:
            if not (longer := _lengthened(command, refusal, sight)):
                raise
            command = longer
    return question(sight, command)


def _lengthened(command: Command, refusal: UnknownName, sight: Sight) -> Command | None:
    seen = sight.refusal(refusal) is refusal
    full = _completed(refusal.typed, refusal.known, refusal.field, sight) if seen else None
    return longer if full and (longer := _renamed(command, refusal, full)) != command else None


def _is_plainly_whole(command: Command, sight: Sight) -> bool:
    """Most commands name only combatants and their weapons, in full. Those need not be tried twice."""
    everyone = sight.encounter.game.combatants
    known = {c.name for c in everyone}
    actor = next((c for c in everyone if c.name == vars(command).get("actor")), None)
    for key, value in vars(command).items():
        if key == "weapon" and actor and any(w.name == value for w in weapons_of(actor.sheet)):
            continue
        texts = (
            vars(value).values() if isinstance(value, Model) else value if type(value) is tuple else (value,)
        )
        if key not in _PROSE and any(type(text) is str and text not in known for text in texts):
            return False
    return True


def _renamed(part: M, refusal: UnknownName, full: str) -> M:
    """The name may lie in an object, as in `until.turnEndOf` and an `uphold`'s `correct.name`."""

    def whole(value: object) -> object:
        if isinstance(value, Model):
            return value.but(**{key: full for key, inner in value if inner == refusal.typed})
        if isinstance(value, tuple):
            return tuple(full if each == refusal.typed else each for each in value)
        return full if value == refusal.typed else value

    for name, field in type(part).model_fields.items():
        if (field.alias or name) == refusal.field:
            return part.but(**{name: whole(getattr(part, name))})
    return part.but(
        **{key: _renamed(inner, refusal, full) for key, inner in part if isinstance(inner, Model)}
    )


def _completed(typed: str, known: Iterable[str], field: str | None, sight: Sight) -> str | None:
    # The GM who types the name of someone who lies in wait means nobody else.
    if sight.gm and any(
        fold(secret.name or "") == fold(typed) for secret in sight.encounter.register.secrets
    ):
        return None
    found = [name for name in dict.fromkeys(known) if _begins(name, typed)]
    if len(found) > 1:
        raise Refusal(Code.UNKNOWN_NAME, f'"{typed}" begins more than one name. {hint("", found)}', field)
    return found[0] if found else None


def _begins(name: str, typed: str) -> bool:
    """Raider 1 is not the beginning of Raider 12. A nickname's quotes need not be typed."""
    whole, part = (fold(text).translate(_QUOTES) for text in (name, typed))
    return whole.startswith(part) and not (part[-1:].isdigit() and whole[len(part) :][:1].isdigit())
