"""Every command that a seat can send is offered at some moment, or is left out for a stated reason."""

from contextlib import suppress

import pytest

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.registry import all_rulesets
from rollkeeper.views.offers.hints import LeftOut
from rollkeeper.views.offers.menu import hints_of
from tests.support.casts import cast_of
from tests.support.fight import Fight, but
from tests.support.host import Host
from tests.support.offers import actions_of, listed, menu_of

# Each is sent where its system and version allow it.
MOMENTS = """
addSeat Player combatants=Pat
dispute 1 Why
roll 1d6 secret
addEffect Pat Buzz
addHouseRule rule={name: Fog}
awardXp Pat 5000
propose Pat sheet.maxHp=77
grant Pat caps count=5
drop Pat caps
addEffect Pat Flu untilCured
grant Pat apparel={name: Hat, layer: headgear, worn: true}
grant Pat apparel={name: Coat, layer: outfit}
correct Pat sheet.dr=[{physical: 1, locations: [torso]}] sheet.drLost=[{physical: 1}] reason=Staged
askTest sneak
addInjury Pat torso reason=Staged
luckOfTheDraw Pat Staged
start Pat without=Pal
bringIn Pal
start Pat
damage Pat 1 reason=Staged
reorder order=Foe,Pat,Pal turn=Foe reason=Staged
pauseClock
attack Foe Pat WEAPON
reorder turn=Pat reason=Staged
attack Pat Foe WEAPON pause
resume Pat
resume Pat
correct Foe hp=0 reason=Staged
end Staged
"""
VERSED = [{"name": "Spit", "rules": [{"at": "use", "stat": "hp", "add": 1}]}]
SURE_TO_HIT = {"stat": "attack", "value": 500, "source": "Staged"}
# These wait on the dice.
BY_LUCK = {"takeComplication", "stopPersistent"}


def staged(ruleset):
    pat = but(cast_of(ruleset.name)[0], maxHp=500) | {"name": "Pat", "side": "us"}
    options = {"turnSeconds": 60}
    if ruleset.name != "fallout2d20":
        pat = but(pat, items=[{"name": "Medkit", "heal": 5}])
    if ruleset.name == "d100":
        pat, options = but(pat, modifiers=[SURE_TO_HIT]), options | {"playerSplitsDamage": True}
    if ruleset.name == "fallout2d20":
        gun = pat["sheet"]["weapons"][0]
        pat = but(pat, weapons=[gun, gun | {"name": "Spare", "stowed": True}], tags=["smallGuns"], agi=10)
        pat = (
            but(pat, perks=[*VERSED, {"name": "Eye", "rules": [{"stat": "locationRerolls", "add": 1}]}])
            if ruleset.has("perks")
            else pat
        )
    others = [pat | {"name": "Pal", "npc": True}, pat | {"name": "Foe", "side": "them", "npc": True}]
    return Host(pat, *others, ruleset=ruleset.id, options=options), pat["sheet"]["weapons"][0]["name"]


def offered_now(host, wanted):
    menu = menu_of(host.encounter, now=host.now)
    return [each for key in wanted for actor in ("Pat", None) for each in listed(menu, actor, key)]


@pytest.mark.parametrize("ruleset", all_rulesets(), ids=lambda ruleset: ruleset.id)
def test_every_command_is_offered_or_left_out_for_a_reason(ruleset):
    hints, commands = hints_of(ruleset), catalogue(ruleset).for_seats
    wanted = {key for key in commands if ruleset.has(commands[key].needs)}
    wanted -= {key for key, hint in hints.items() if isinstance(hint, LeftOut) and hint.reason}
    host, weapon = staged(ruleset)
    for line in MOMENTS.replace("WEAPON", f'"{weapon}"').strip().splitlines():
        with suppress(Refusal):
            host.send(line)
            wanted -= {action.command for action in offered_now(host, wanted)}
    assert wanted - BY_LUCK == set()


def test_what_waits_on_the_dice_is_offered_once_they_fall():
    pat = but(cast_of("fallout2d20")[0], maxHp=500) | {"name": "Pat", "side": "us"}
    torch = {"name": "Torch", "skill": "unarmed", "damage": 1, "effects": {"persistent": True}}
    fight = Fight(
        "fallout2d20", pat, but(pat, weapons=[torch]) | {"name": "Foe", "side": "them", "npc": True}
    )
    fight.test(actor="Pat", skill="athletics", dice=[20, 19])
    fight.start(initiator="Foe")
    fight.attack("Foe", "Pat", dice=[1, 1, 5, 5])
    fight.reorder(turn="Pat", reason="Staged")
    assert {action["command"] for action in actions_of(fight.run.encounter)} >= BY_LUCK
