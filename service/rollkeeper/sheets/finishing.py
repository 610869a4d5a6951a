"""From drafts to combatants that the rules have accepted."""

import re
from typing import Any, NamedTuple

from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.base.slots import squash
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.files.dry_run import DryRun
from rollkeeper.rules.files.setup import EncounterFile, Setup
from rollkeeper.sheets.draft import HP, LONE_HP, MAX_HP, Draft
from rollkeeper.sheets.vocabulary import vocabulary

PLAYERS_SIDE, NPC_SIDE = "players", "enemies"
# The place of a bare "XP" that was taken for what a player has earned.
LONE_XP = ("loneXp",)
_GUESS = re.compile(r'Did you mean ".*"\?$')


class Unfinished(NamedTuple):
    """A sheet that was read, and cannot join as it is."""

    refusal: Refusal
    # The cause, without where the sheet stood in the text.
    reason: str
    # The required fields that it lacks. If it has them all, `fields` is the whole of its `join`.
    lacks: tuple[str, ...] = ()
    fields: Json | None = None


class Party:
    """Each combatant joins an encounter in memory, so whatever `join` would refuse is refused here."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.combatants: list[Json] = []
        self._ruleset = ruleset
        self._run = DryRun(Setup.read(ruleset, EncounterFile(ruleset=ruleset.id)))

    def add(self, draft: Draft) -> None:
        if unfinished := self.attempt(draft):
            raise unfinished.refusal

    def attempt(self, draft: Draft, supplied: Json | None = None) -> Unfinished | None:
        """`supplied` holds values for what an earlier attempt found lacking."""
        name = draft.values.get(("name",))
        who = "The sheet" if name is None else shown(name)
        who += f" ({draft.where})" if draft.where else ""
        at = f"combatants[{len(self.combatants)}]"
        draft.finish_reading()
        self._settle_health(draft)
        # Whose sheet it is may be said after its XP.
        if LONE_XP in draft.places and draft.values.get(("npc",)) and ("sheet", "xp") not in draft.values:
            draft.values["sheet", "xp"] = draft.values.pop(("sheet", "xpEarned"), None)
        for key in self._missing(draft):
            if supplied and key in supplied:
                draft.values[("name",) if key == "name" else ("sheet", key)] = supplied[key]
        if missing := self._missing(draft):
            lacks, first = ", ".join(map(draft.words.title, missing)), missing[0]
            message = f"{who} has no {lacks}. Add what is missing, as in {_example(first, draft)}."
            field = f"{at}.{'' if first == 'name' else 'sheet.'}{first}"
            return Unfinished(
                Refusal(Code.INVALID_INPUT, message, field), f"It has no {lacks}.", tuple(missing)
            )
        if ("side",) not in draft.values:
            draft.values["side",] = side = NPC_SIDE if draft.values.get(("npc",)) else PLAYERS_SIDE
            draft.remarks.warn(
                "", f"{shown(draft.values['name',])} has no side, and was put with the {side}."
            )
        fields = draft.as_json()
        draft.words.dialect.settle(fields["sheet"], draft)
        try:
            joined = self.join(fields)
        except Refusal as refusal:
            place = draft.places.get(tuple((refusal.field or "").split(".")))
            whose = f"{shown(name)} ({place})" if place else who
            code = Code.INVALID_INPUT if refusal.code is Code.NAME_TAKEN else refusal.code
            placed = Refusal(code, f"{whose}: {refusal.message}", f"{at}.{refusal.field or 'sheet'}")
            return Unfinished(placed, refusal.message, fields=fields)
        for perk in joined.sheet.perks:
            if guess := _GUESS.search(perk.left_to_gm or ""):
                draft.remarks.warn(draft.where, f"The perk {shown(perk.name)} has no rules. {guess[0]}")
        return None

    def join(self, fields: Json) -> Any:
        """Returns the command, with what the catalogue says of its perks."""
        read, model = catalogue(self._ruleset).read, vocabulary(self._ruleset).join
        self._run.step(joined := read(model, fields))
        # Without the catalogue's rules, so that a perk reads as its name and rank.
        sent = read(model, fields, new=False).as_sent()[model.key]
        self.combatants.append({"name": sent["name"], "side": sent["side"], "npc": False} | sent)
        return joined

    def _settle_health(self, draft: Draft) -> None:
        if LONE_HP not in draft.values:
            return
        points, where = draft.values.pop(LONE_HP), draft.places[LONE_HP]
        if MAX_HP in draft.values:
            draft.put(HP, points, where)
            return
        draft.put(MAX_HP, points, where)
        if (
            not draft.words.sheet["maxhp"].required
            and HP not in draft.values
            and not draft.values.get(("npc",))
        ):
            draft.remarks.warn(
                where, f"HP {points} was taken for the maximum. For someone hurt, write now/maximum."
            )

    def _missing(self, draft: Draft) -> list[str]:
        given = {path[1] for path in draft.values if len(path) > 1}
        wanted = [slot.key for slot in draft.words.sheet.values() if slot.required]
        wanted += draft.words.dialect.required(draft)
        return [key for key in wanted if key not in given] + ["name"] * (("name",) not in draft.values)


def _example(key: str, draft: Draft) -> str:
    if (slot := draft.words.sheet.get(squash(key))) and slot.choices:
        return " or ".join(f'"{key}: {choice}"' for choice in slot.choices)
    return {"name": '"Name: Joe"', "maxHp": '"HP: 100"'}.get(key, f'"{key.upper()}: 5"')
