"""Which of its two meanings "XP" has on a sheet."""

import re
from dataclasses import replace

from rollkeeper.base.reading import shown
from rollkeeper.base.slots import squash
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.finishing import LONE_XP, PLAYERS_SIDE
from rollkeeper.sheets.pairs import Pair

_BOUNTY = ("xpvalue", "xpreward", "bounty")
_TOWARDS = re.compile(r"(.*?\d(?: ?xp)?) ?(?:/|out of|of) ?(\d.*)", re.IGNORECASE)


def read_xp(draft: Draft, pair: Pair, where: str) -> None:
    """An NPC's XP is what defeating it is worth. A player's is what they have earned."""
    npc, side = draft.values.get(("npc",)), str(draft.values.get(("side",), PLAYERS_SIDE))
    bounty = npc or draft.exact or squash(pair.label) in _BOUNTY or ("sheet", "xpEarned") in draft.values
    if not bounty:
        draft.places[LONE_XP] = where
        pair = replace(
            _without_the_target(draft, pair, where), meaning=replace(pair.meaning, path=("sheet", "xpEarned"))
        )
        if npc is None and squash(side) != PLAYERS_SIDE:
            draft.remarks.warn(
                where, 'XP was taken for what a player has earned. For a bounty, add "NPC: yes".'
            )
    draft.read(pair, where)


def read_xp_earned(draft: Draft, pair: Pair, where: str) -> None:
    draft.read(_without_the_target(draft, pair, where), where)


def _without_the_target(draft: Draft, pair: Pair, where: str) -> Pair:
    """The 600 of `350 / 600` is what the next level takes."""
    if not (towards := _TOWARDS.fullmatch(pair.value)):
        return pair
    draft.remarks.warn(where, f"{shown(towards[2])} was taken for the next level's XP, and left out.")
    return replace(pair, value=towards[1])


XP_READERS = {"xpEarned": read_xp_earned, "xp": read_xp}
