"""From a line to a command."""

import json
import re
from collections.abc import Sequence
from functools import cache
from itertools import chain

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.names import hint
from rollkeeper.base.paths import steps_of
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.slots import Slot, Takes, slots, squash
from rollkeeper.rules.engine.catalogue import Catalogue, catalogue
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.lines.grammar import grammar, takes_the_rest, usage
from rollkeeper.rules.lines.shorthand import assumed
from rollkeeper.rules.lines.values import list_of, nested, value_of
from rollkeeper.rules.lines.words import Word, mistyped, rejoin, split

# An object begins with a key, and no key begins with a number, a bracket, a sign or a die.
_GROUP_OF_DICE = re.compile(r"\{\s*(?:[\d{(+\-−]|cd|d[\d%fc ])", re.IGNORECASE)


def read_words(ruleset: Ruleset, words: Sequence[str]) -> Command:
    """Read words that a shell has split. A lone word may be a whole line."""
    return read_line(ruleset, words[0] if len(words) == 1 else " ".join(map(rejoin, words)))


def read_line(ruleset: Ruleset, line: str, unsaid: Json | None = None) -> Command:
    """Read any command that a seat may send, such as `attack Joe "Ghoul 1" Pistol sneak`.

    `unsaid` holds fields that the line is taken to leave out.
    """
    known = catalogue(ruleset)
    if len(line) > limits.BODY_BYTES:
        raise Refusal(Code.LIMIT_EXCEEDED, f"A line is limited to {limits.BODY_BYTES:,} characters.")
    line = line.strip()
    if line.startswith("{"):
        return known.read_command(nested(line))
    command, line = _command_in(ruleset, line)
    words: list[Word] = []
    try:
        words += split(line)
        return known.read(command, _fields(command, words, assumed(command, unsaid or {})))
    except Refusal as refusal:
        # A form names every field that it sends, and whoever filled it in has no use for the line's usage.
        if refusal.field and words and all(word.key for word in words):
            raise
        message = f"{refusal.message} Usage: {usage(command, ruleset.has)}"
        raise Refusal(refusal.code, message, refusal.field, others=refusal.others) from None


def read_fields(ruleset: Ruleset, line: str) -> tuple[type[Command], Json]:
    """What a line says so far, which may be less than its command needs."""
    command, rest = _command_in(ruleset, line.strip())
    fields = _fields(command, list(split(rest)), {})
    return command, fields if isinstance(fields, dict) else {}


def _command_in(ruleset: Ruleset, line: str) -> tuple[type[Command], str]:
    """The command that a line begins with, and the rest of the line."""
    known = catalogue(ruleset)
    if not line:
        raise mistyped(f"The line is empty. Begin with a command. {hint('', known.for_seats)}")
    commands = _by_squashed_key(known)
    first, *rest = line.split(maxsplit=2)
    # `end turn Joe` must never end the fight, with "turn Joe" as the reason.
    if rest and rest[0].isalpha() and squash(first + rest[0]) in commands:
        first, line = first + rest[0], "".join(rest[1:])
    else:
        line = line.removeprefix(first)
    command = commands.get(squash(first))
    if command is None and squash(first) == "help":
        message = (
            "`help` is a question, not a command. Ask `rollkeeper table help`, or the encounter's `help`."
        )
        raise Refusal(Code.UNKNOWN_COMMAND, message)
    if command is None:
        message = f"{ruleset.name} has no command {shown(first)}. {hint(first, known.for_seats)}"
        raise Refusal(Code.UNKNOWN_COMMAND, message)
    return command, line


@cache
def _by_squashed_key(known: Catalogue) -> dict[str, type[Command]]:
    return {squash(key): command for key, command in known.for_seats.items()}


def _fields(command: type[Command], words: list[Word], unsaid: Json) -> object:
    if len(words) == 1 and words[0].bare and words[0].text.startswith("{") and not _is_dice(words[0]):
        whole, own = nested(words[0].text), list(slots(command).values())
        # In `addHouseRule {name: Fog}` the object is the command's one field.
        lone = len(own) == 1 and own[0].model and isinstance(whole, dict) and own[0].key not in whole
        return {own[0].key: whole} if lone else whole
    fields: Json = {}
    for word in words:
        if word.key is not None and _enters_a_list(command, word.key):
            value = json.dumps(word.text, ensure_ascii=False) if word.quoted or _is_dice(word) else word.text
            fields.setdefault("set", []).append({"path": word.key, "value": value})
        elif word.key is not None:
            _set(fields, _path(command, word.key), word.text)
    fields = unsaid | fields
    flags = grammar(command).flags
    waiting = [slot for slot in grammar(command).positions if slot.key not in fields]
    unnamed = [word for word in words if word.key is None]
    rest: list[Word] = []
    for index, word in enumerate(unnamed):
        if word.bare and word.text[-1].isalnum() and (flag := flags.get(squash(word.text))):
            if rest and waiting[0].takes is Takes.PROSE:
                _require_plainly_a_flag(flag, waiting[0], rest, unnamed[index + 1 :])
            _set(fields, [flag], "yes")
        elif not waiting:
            raise _left_over(word, command)
        elif takes_the_rest(waiting[0]):
            rest.append(word)
        else:
            _set(fields, [waiting.pop(0)], word.text)
    if rest:
        fields[waiting[0].key] = _the_rest(waiting[0], rest)
    return fields


def _is_dice(word: Word) -> bool:
    """A group such as `{1d8!,1d6!}kh1` begins as an object does."""
    return bool(_GROUP_OF_DICE.match(word.text))


def _require_plainly_a_flag(flag: Slot, text: Slot, before: list[Word], after: list[Word]) -> None:
    """It is in `roll 1d20 secret`, and is not in `roll 1d20 secret door` or `uphold 7 don't undo`."""
    ends_plainly = before[0].quoted or (not after and any(map(str.isdigit, before[0].text)))
    if len(before) > 1 or not ends_plainly:
        raise mistyped(
            f'"{flag.key}" could be part of the {text.key}, or the option. For the option, write '
            f"{flag.key}=yes. Otherwise put the {text.key} in quotes.",
            flag.key,
        )


def _left_over(word: Word, command: type[Command]) -> Refusal:
    flags = [slot.key for slot in grammar(command).flags.values()]
    near = hint(word.text, flags)
    advice = near if near.endswith("?") else "Put quotes around a name that has a space in it."
    return mistyped(f"{shown(word.text)} is left over. {advice}")


def _the_rest(slot: Slot, words: list[Word]) -> object:
    if slot.many:
        return [item for word in words for item in list_of(slot, word.text, whole=word.quoted)]
    if len(words) > 1:
        return "".join(word.typed for word in words)
    (word,) = words
    # `undo 3` does not undo three.
    if word.bare and word.text.lstrip("#").isdecimal() and not slot.required:
        message = f"{shown(word.text)} would only be the {slot.key}. Name the field that it is for."
        raise mistyped(message, slot.key)
    return word.text


def _enters_a_list(command: type[Command], key: str) -> bool:
    """As `sheet.weapons.Pistol.wpn` does, in a command that can set a value by its path."""
    steps, here = steps_of(key), slots(command)
    if "set" not in here or steps[0] != "sheet":
        return False
    for step in steps[:-1]:
        if (slot := here.get(squash(step))) is None or slot.many:
            return slot is not None
        here = slot.inner
    return False


def _path(command: type[Command], key: str) -> list[Slot]:
    """The fields that `sheet.str` passes through. `str` is enough, where only one object has it."""
    known, steps = slots(command), key.split(".")
    objects = [slot for slot in known.values() if slot.model and not slot.many]
    holders = [slot for slot in objects if squash(steps[0]) in slot.inner]
    path = holders if squash(steps[0]) not in known and len(holders) == 1 else []
    for step in steps:
        if "[" in step or (path and path[-1].many):
            raise mistyped(f"Cannot set {shown(key)}: a list is given whole, as in [{{...}}, {{...}}].")
        here = path[-1].inner if path else known
        if squash(step) not in here:
            deeper = () if path else (slot.inner.values() for slot in objects)
            near = hint(step, (slot.key for slot in chain(here.values(), *deeper)))
            raise mistyped(f"{shown(key)} is not a known field. {near} Put text with an = in quotes.")
        path.append(here[squash(step)])
    return path


def _set(fields: Json, path: list[Slot], text: str) -> None:
    *parents, slot = path
    name = ".".join(step.key for step in path)
    if not text.strip():
        raise mistyped(f"{name} is empty. Write its value straight after the =.", name)
    for parent in parents:
        fields = fields.setdefault(parent.key, {})
    if not isinstance(fields, dict) or (slot.key in fields and not isinstance(fields[slot.key], list)):
        raise mistyped(f"{name} is given twice. Keep one.", name)
    if slot.many:
        fields.setdefault(slot.key, []).extend(list_of(slot, text))
    else:
        fields[slot.key] = value_of(slot, text)
