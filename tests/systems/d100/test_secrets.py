import json

import pytest

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.dice.source import ScriptedDice
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.decide import decide
from rollkeeper.rules.secrecy.sight import Sight, summarise
from tests.support.d100 import ash, at, under_way
from tests.support.fight import but

# Everything on its sheet holds 777, so that a leak is easy to spot.
boss = {
    "name": "Boss",
    "side": "security",
    "npc": True,
    "hiddenSheet": True,
    "sheet": {"str": 1, "dex": 1, "wis": 1, "maxHp": 77_799, "hp": 77_750, "speed": 777}
    | {
        "position": {"x": 1, "y": 0},
        "modifiers": [{"stat": stat, "value": 1, "source": "777"} for stat in ("attack", "defense")],
        "weapons": [{"name": "Gun 777", "kind": "rifle", "stat": "dex", "damage": "1d4[777]", "range": 777}],
        "armor": [{"name": "Shell 777", "absorb": 1, "durability": 7_777, "maxDurability": 77_777}],
        "items": [{"name": "Kit 777", "heal": 1, "repair": 777}],
    },
}


@pytest.mark.parametrize(
    ("sent", "dice"),
    [
        ({"attack": {"actor": "Ash", "target": "Boss", "weapon": "Baton"}}, [99, 1, 1]),
        ({"attack": {"actor": "Boss", "target": "Ash", "weapon": "Gun 777"}}, [99, 1]),
        ({"useItem": {"actor": "Boss", "item": "Kit 777"}}, []),
        ({"recover": {"actor": "Boss"}}, [3]),
        ({"firstAid": {"actor": "Boss"}}, [99, 3]),
        ({"repairArmor": {"target": "Boss", "amount": 777, "reason": "777"}}, []),
    ],
)
def test_players_learn_nothing_from_a_hidden_sheet(sent, dice):
    first = next(iter(sent.values())).get("actor") == "Boss"
    encounter = (under_way(boss, at(ash, 0)) if first else under_way(ash, boss)).run.encounter
    command = catalogue(encounter.ruleset).read_command(sent)
    outcome = decide(encounter, command, None, ScriptedDice(dice), now=0)
    assert "777" in json.dumps([event.as_json() for event in outcome.events])
    assert "777" not in json.dumps([event.as_json() for event in summarise(outcome).events])
    assert "777" not in Sight(outcome.after, gm=False).state().model_dump_json()


def test_position_is_in_plain_sight():
    seen = Sight(under_way(ash, boss).run.encounter, gm=False).state().combatants[1]
    assert (seen.position.x, seen.armor, seen.initiative_total) == (1, None, None)


def test_a_refusal_tells_of_distance_but_not_of_a_hidden_weapon():
    def told(fight, *attack):
        with pytest.raises(Refusal) as caught:
            fight.attack(*attack)
        return Sight(fight.run.encounter, gm=False).refusal(caught.value).message

    far = at(but(ash, speed=1), 901)
    assert "Boss is 900 m away" in told(under_way(far, boss), "Ash", "Boss")
    assert "777" not in told(under_way(boss, far), "Boss", "Ash")
