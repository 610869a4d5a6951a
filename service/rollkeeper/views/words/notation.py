"""A roll's working as one line of plain text."""

import re

from rollkeeper.rules.dice.notation import DieKind, Roll, RolledDie, RolledPool

_TAG = re.compile(r"\[[^\]]*\]")
_FATE_FACES = {1: "-1", 2: "0", 3: "+1"}


def working(roll: Roll) -> str:
    """Such as `4d6kh3 (6, 5, 3, dropped 1) + 2 = 16`. The label is left to the caller."""
    # A tag may look like a pool, so pools are sought with the tags blanked out.
    untagged = _TAG.sub(lambda tag: " " * len(tag[0]), roll.notation)
    line, place = "", 0
    for pool in roll.pools:
        end = untagged.find(pool.notation, place) + len(pool.notation)
        if tag := _TAG.match(roll.notation, end):
            end = tag.end()
        line += f"{roll.notation[place:end]} ({_dice(pool)})"
        place = end
    return f"{line}{roll.notation[place:]} = {roll.total}{_effects(roll.effects)}"


def _effects(effects: int | None) -> str:
    return "" if effects is None else f", with {effects} Effect{'' if effects == 1 else 's'}"


def _dice(pool: RolledPool) -> str:
    kept = [_die(die, pool.kind) for die in pool.dice if not die.dropped]
    dropped = [f"dropped {_die(die, pool.kind)}" for die in pool.dice if die.dropped]
    return ", ".join(kept + dropped) or "no dice"


def _die(die: RolledDie, kind: DieKind) -> str:
    value = die.face if die.value is None else die.value
    if kind is DieKind.COMBAT:
        return f"{value} Effect" if die.effect else str(value)

    def shown(face: int) -> str:
        return _FATE_FACES.get(face, "?") if kind is DieKind.FATE else str(face)

    text = " then ".join(map(shown, (*(die.rerolled or ()), die.face)))
    text += "".join(f"!{shown(face)}" for face in die.added or ())
    if die.exploded:
        text += "!"
    if die.added or die.clamped_from is not None:
        text += f" as {value}"
    return f"{text} success" if die.success else text
