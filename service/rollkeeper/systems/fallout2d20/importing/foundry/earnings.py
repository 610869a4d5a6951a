"""An actor's caps, and the XP that it has earned or is worth."""

from rollkeeper.base.model import Json
from rollkeeper.systems.fallout2d20.importing.foundry.effects import Actor

# What each category is worth, in thirds of a normal NPC.
_THIRDS = {"minion": 1, "notable": 6, "mighty": 6, "major": 9, "legendary": 9}


def earnings(actor: Actor, level: int) -> Json:
    xp = {"xp": _reward(actor, level)} if actor.is_npc else {"xpEarned": actor.number("level.currentXP")}
    found = xp | {"caps": actor.number("currency.caps")}
    kept = {key: n for key, n in found.items() if n > 0 and actor.draft.words.ruleset.has("party")}
    left_out = (f"{key} {n}" for key, n in found.items() if n and key not in kept)
    actor.warn_of(
        f"A sheet of {actor.draft.words.ruleset.id} cannot hold these, which were left out", left_out
    )
    return kept


def _reward(actor: Actor, level: int) -> int:
    """Foundry works it out as it loads and stores 0, unless the world lets the GM type it."""
    # Before there were categories, the GM typed it in place of the XP earned.
    typed = actor.number("level.rewardXP") or (
        0 if actor.text("category") else actor.number("level.currentXP")
    )
    normal = 0 if level <= 0 else 7 * level + (3 if level < 8 else 4)
    usual = actor.derived(
        "level.rewardXP", round(normal * _THIRDS.get(actor.text("category").lower(), 3) / 3)
    )
    if typed and typed != usual:
        actor.warn(
            f"Its XP is stored as {typed}, which was kept, though its level and category give {usual}."
        )
    return typed or usual
