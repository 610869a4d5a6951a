"""The ways in which a GM can bend a fight with fair dice, and which command is which."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum


class Bend(StrEnum):
    """Something that a GM may rightly do, and that can change a fight however the dice fall."""

    CIRCUMSTANCE = "circumstance"
    HIDDEN_SHEET = "hiddenSheet"
    COMBATANT = "combatant"
    EFFECT = "effect"
    RULES = "rules"
    ORDER = "order"
    SKIP = "skip"
    CLOCK = "clock"
    ACTED_FOR_A_PLAYER = "actedForAPlayer"
    REINFORCEMENT = "reinforcement"
    REMOVAL = "removal"
    SUPPLIES = "supplies"
    ENDING = "ending"
    FREE_ROLL = "freeRoll"
    UNDO = "undo"
    ROLLED_AGAIN = "rolledAgain"
    SEATING = "seating"
    SEAT_TAKEN = "seatTaken"
    WITNESS_REMOVED = "witnessRemoved"
    UNREVEALED_ROLL = "unrevealedRoll"
    UNREVEALED_RULING = "unrevealedRuling"
    OTHER = "other"


# Between fights these are how a GM prepares the next one.
ONLY_IN_A_FIGHT = frozenset(
    (Bend.RULES, Bend.CLOCK, Bend.REINFORCEMENT, Bend.REMOVAL, Bend.SUPPLIES, Bend.FREE_ROLL, Bend.SEATING)
)


@dataclass(frozen=True)
class Harmless:
    reason: str


# By a command's key. What a combatant does need not be listed: it counts when the GM sends it for a player.
Bends = Mapping[str, Bend | Harmless]

SHARED_BENDS: Bends = {
    **dict.fromkeys(("correct", "damage", "heal", "hazard"), Bend.COMBATANT),
    **dict.fromkeys(("addEffect", "endEffect", "cure"), Bend.EFFECT),
    **dict.fromkeys(("changeOptions", "addHouseRule", "endHouseRule"), Bend.RULES),
    "reorder": Bend.ORDER,
    **dict.fromkeys(("skip", "markAway"), Bend.SKIP),
    **dict.fromkeys(("pauseClock", "resumeClock", "extendTurn"), Bend.CLOCK),
    **dict.fromkeys(("join", "add", "bringIn"), Bend.REINFORCEMENT),
    **dict.fromkeys(("remove", "dismiss"), Bend.REMOVAL),
    **dict.fromkeys(("grant", "take", "trade", "clearGround", "awardXp", "accept"), Bend.SUPPLIES),
    "newNight": Bend.SUPPLIES,
    "end": Bend.ENDING,
    # A GM who hosts can foresee the next card, and spend a bad one on nothing.
    **dict.fromkeys(("roll", "rollOn"), Bend.FREE_ROLL),
    "undo": Bend.UNDO,
    **dict.fromkeys(("addSeat", "assignSeat"), Bend.SEATING),
    **dict.fromkeys(("reissueSeat", "revokeSeat"), Bend.SEAT_TAKEN),
    "start": Harmless("Every fight needs it. An initiator is a circumstance, and sitting out a removal."),
    "reveal": Harmless("It opens what was committed. Whoever it brings into a fight is a reinforcement."),
    "uphold": Harmless("A ruling changes nothing. Its undo or its correction counts as any other does."),
    "reject": Harmless("It changes nothing. A roll that stays hidden is counted."),
    "dispute": Harmless("It changes nothing."),
    "refuse": Harmless("It leaves the sheet as it was."),
    "say": Harmless("It is only words."),
    "renameSeat": Harmless("The seat keeps its token and its combatants."),
    "cut": Harmless("A GM's seat is refused it."),
}
