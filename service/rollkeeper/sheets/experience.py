"""Which of its two meanings "XP" has on a sheet."""

from dataclasses import replace

from rollkeeper.base.slots import squash
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.finishing import LONE_XP, PLAYERS_SIDE
from rollkeeper.sheets.pairs import Pair

_BOUNTY = ("xpvalue", "xpreward", "bounty")


def read_xp(draft: Draft, pair: Pair, where: str) -> None:
    """An NPC's XP is what defeating it is worth. A player's is what they have earned."""
    npc, side = draft.values.get(("npc",)), str(draft.values.get(("side",), PLAYERS_SIDE))
    bounty = npc or draft.exact or squash(pair.label) in _BOUNTY or ("sheet", "xpEarned") in draft.values
    if not bounty:
        draft.places[LONE_XP] = where
        pair = replace(pair, meaning=replace(pair.meaning, path=("sheet", "xpEarned")))
        if npc is None and squash(side) != PLAYERS_SIDE:
            draft.remarks.warn(
                where, 'XP was taken for what a player has earned. For a bounty, add "NPC: yes".'
            )
    draft.read(pair, where)
