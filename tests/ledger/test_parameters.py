"""Every parameter of every command is marked when it is typed, or is listed here with the reason why not.

A new one that the rules take on the sender's word belongs in its ruleset's `circumstances`.
"""

import pytest

from rollkeeper.base.slots import slots
from rollkeeper.rules.engine.bends import SHARED_BENDS, Bend
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import ActorCommand, Override
from rollkeeper.rules.registry import find_ruleset

COUNTED = "the command is counted, whatever it holds"
BY_ITS_EFFECT = "what it sets off is counted"
PAID = "the rules charge for it"
CHECKED = "it picks from what the sheets and the fight allow"
SHOWN = "everyone sees what comes of it, though a sheet is hidden"
ASKS = "it changes nothing until the GM accepts it"
WORDS = "it changes no outcome"

EFFORT = "buyDice payGm stackedDeck missFortune use"

SHARED = {
    COUNTED: {
        "accept": "entry note",
        "add": "name count side hiddenSheet hidden",
        "addEffect": "target name until rules untilCured",
        "addHouseRule": "rule",
        "addSeat": "name combatants gm",
        "assignSeat": "name combatants",
        "awardXp": "name amount reason",
        "bringIn": "name",
        "changeOptions": "options",
        "correct": "name hp status side sheet clear set learn",
        "cure": "target name",
        "damage": "target amount",
        "dismiss": "name",
        "end": "reason",
        "endEffect": "target name",
        "endHouseRule": "name",
        "extendTurn": "seconds",
        "grant": "target item count reason countDice found weapons items",
        "hazard": "dice targets reason",
        "heal": "target amount",
        "join": "name side npc sheet count hiddenSheet hidden status effects",
        "markAway": "name away",
        "reissueSeat": "name",
        "remove": "name",
        "reorder": "order turn round",
        "revokeSeat": "name",
        "roll": "notation label actor secret",
        "rollOn": "table tables secret",
        "take": "target item count reason",
        "trade": "target with buys sells pays earns reason weapons items",
        "undo": "reason backTo",
    },
    BY_ITS_EFFECT: {"start": "with without", "reveal": "name entry all enter", "uphold": "undo correct"},
    CHECKED: {
        "attack": "target weapon use",
        "drop": "item count",
        "give": "target item count",
        "loot": "from items",
        "pickUp": "item count",
        "useItem": "item target",
    },
    ASKS: {"propose": "note sheet set learn"},
    WORDS: {
        "dispute": "entry note onBehalfOf",
        "refuse": "entry note",
        "reject": "dispute note revealRoll",
        "renameSeat": "name newName",
        "say": "text actor secret",
        "uphold": "dispute note revealRoll",
    },
}

OWN = {
    "nukaloha": {COUNTED: {"approveSneak": "actor"}, SHOWN: {"attack": "nonLethal"}},
    "d100": {
        COUNTED: {"grant": "armor", "trade": "armor", "repairArmor": "target armor amount"},
        CHECKED: {"firstAid": "target", "preferSplit": "preference", "splitDamage": "toArmor"},
        SHOWN: {"move": "to"},
        WORDS: {"start": "initiator"},
    },
    "fallout2d20": {
        COUNTED: {
            "addInjury": "target location treated",
            "damage": "type location",
            "grant": "apparel ammo",
            "hazard": "type location vicious piercing",
            "heal": "radiation",
            "levelUp": "skill perk attribute",
            "nameArmor": "target name row clothing",
            "refillLuck": "name",
            "removeInjury": "target location",
            "repairArmor": "target",
            "setAmmo": "target weapon ammo",
            "setAp": "party gm",
            "setConditions": "target stunned defending minorActions majorActions moved aimed inReachOf "
            "stopPersistent",
            "trade": "apparel ammo",
        },
        PAID: {
            **dict.fromkeys(("rally", "stopPersistent", "takeTest", "test"), EFFORT),
            "attack": f"{EFFORT} location extraAmmo extraDamage parry",
            "defend": f"{EFFORT} extraDefense",
            "firstAid": f"{EFFORT} extraHealing wake",
            "reroll": "which use",
            "rerollLocation": "use",
            "resume": "extraAmmo extraDamage use",
            "sleep": f"{EFFORT} extraInjuries",
            "standingOrders": "parry luckWhenDying",
        },
        CHECKED: {
            "assist": "target",
            "attack": "pause throw burstTargets",
            "commandNpc": "target",
            "draw": "weapon use",
            "equip": "item",
            "firstAid": "target goal location item",
            "rest": "actor",
            "sleep": "actor clearFirst",
            "stopPersistent": "target",
            "takeTest": "skill keep",
            "test": "skill pause",
            "unequip": "item",
            "useItem": "treat",
            "usePerk": "perk",
        },
        SHOWN: {"askTest": "skill targets", "move": "to prone", "ready": "trigger", "sprint": "to prone"},
        WORDS: {
            "askTest": "label",
            "commandNpc": "order",
            "interact": "label",
            "luckOfTheDraw": "detail",
            "test": "label",
        },
    },
}


def listed(system, reason=None):
    return {
        f"{key}.{field}"
        for classes in (SHARED, OWN[system])
        for why, commands in classes.items()
        for key, fields in commands.items()
        for field in fields.split()
        if reason in (None, why)
    }


def parameters(ruleset):
    """But for the actor that every action has, and the reason that every override gives."""
    for key, command in catalogue(ruleset).for_seats.items():
        bases = (base for base in (ActorCommand, Override) if issubclass(command, base))
        common = {slot.key for base in bases for slot in slots(base).values()}
        yield from (f"{key}.{slot.key}" for slot in slots(command).values() if slot.key not in common)


@pytest.mark.parametrize("system", OWN)
def test_every_parameter_is_marked_or_else_listed_with_a_reason(system):
    ruleset = find_ruleset(system)
    known = set(parameters(ruleset))
    marked = {f"{key}.{field}" for key, fields in ruleset.circumstances.items() for field in fields}
    marked |= {parameter for parameter in known if parameter.endswith(".modifiers")}
    assert known == marked | listed(system)
    assert not marked & listed(system)


@pytest.mark.parametrize("system", OWN)
def test_a_command_that_is_listed_as_counted_is(system):
    bends = {**SHARED_BENDS, **find_ruleset(system).bends}
    counted = {key for key, bend in bends.items() if isinstance(bend, Bend)}
    assert {parameter.partition(".")[0] for parameter in listed(system, COUNTED)} <= counted
