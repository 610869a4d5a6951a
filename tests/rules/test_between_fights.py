"""Trading, the whole party, bystanders, lasting effects and narration, in every system."""

import json

import pytest

from rollkeeper import verify
from rollkeeper.rules.files.saved_party import saved_party
from rollkeeper.rules.lines import read_line
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.sheets.importing import import_sheets
from rollkeeper.views.display import conditions_of
from rollkeeper.views.words.events import text_of
from tests.support.casts import cast_of, each_system
from tests.support.fight import Fight, but, refused
from tests.support.host import Host
from tests.support.offers import actions_of
from tests.support.party import NORA, PIPER, RAIDER

TRADER = but(
    RAIDER, caps=100, items=[{"kind": "stimpak", "count": 5, "price": 10}, {"kind": "misc", "name": "Map"}]
) | {"name": "Carla"}


def table(system, **foe):
    """Ann and Bo, against Foe and Trader."""
    one = cast_of(system.partition("/")[0])[0]
    party = [one | {"name": name, "side": "us"} for name in ("Ann", "Bo")]
    others = [but(one, **foe) | {"name": name, "side": "them", "npc": True} for name in ("Foe", "Trader")]
    return Host(*party, *others, ruleset=system)


def counts(fighter):
    return {item.name or item.kind: item.count for item in fighter.sheet.items}, fighter.sheet.caps


def test_a_trade_moves_things_and_caps_both_ways_in_one_entry_that_one_undo_takes_back():
    fight = Fight("fallout2d20", but(NORA, weapons=[NORA["sheet"]["weapons"][0] | {"price": 4}]), TRADER)
    fight.trade(target="Nora", with_="Carla", buys=["stimpak x3"], sells=["Pistol"])
    assert fight.text == "Nora trades Pistol, caps ×26 for stimpak ×3 with Carla."
    assert (counts(fight["Nora"]), counts(fight["Carla"])) == (
        ({"stimpak": 5}, 4),
        ({"stimpak": 2, "Map": 1}, 126),
    )
    assert [weapon.name for weapon in fight["Carla"].sheet.weapons] == ["Pistol", "Pistol 2"]
    fight.undo()
    assert counts(fight["Nora"]) == ({"stimpak": 2}, 30)


def test_a_trade_is_whole_or_not_at_all_and_nothing_is_free_for_want_of_a_price():
    fight = Fight("fallout2d20", NORA, TRADER)
    with refused("NOT_ENOUGH", "30 caps, not 40"):
        fight.trade(target="Nora", with_="Carla", buys=["stimpak x4"])
    with refused("INVALID_INPUT", "Map has no price"):
        fight.trade(target="Nora", with_="Carla", buys=["Map"])
    fight.trade(target="Nora", sells=["stimpak x2"], buys=["radAway"], earns=15)
    assert counts(fight["Nora"]) == ({"radAway": 1}, 45)


@each_system
def test_claws_stay_on_the_creature_unless_its_sheet_says_otherwise(system):
    plain = {key: value for key, value in cast_of(system)[0]["sheet"]["weapons"][0].items() if key != "ammo"}
    named = [plain | {"name": name} for name in ("Rusty Claws", "Claw Hammer")]
    said = [plain | {"name": "Gore", "natural": True}, plain | {"name": "Steel Claws", "natural": False}]
    host = table(system, weapons=named + said)
    for line in ("start with=Foe", "correct Foe hp=0 A fall", "loot Ann Foe"):
        host.send(line)
    assert [weapon.name for weapon in host.encounter.game["Foe"].sheet.weapons] == ["Rusty Claws", "Gore"]
    assert verify(host.export()).ok


@each_system
def test_the_whole_party_is_granted_awarded_and_healed_in_one_entry_each(system):
    host = table(system)
    entry = host.send("grant party caps count=2d6+1")
    faces = [draw["face"] for draw in entry["deal"]["draws"]]
    for line in ("awardXp party 30", "damage Ann 3 A fall", "damage Foe 3 A fall", "heal party 3 A spring"):
        host.send(line)
    ann, bo, foe, _ = host.encounter.game.combatants
    assert [c.sheet.caps for c in (ann, bo, foe)] == [sum(faces[:2]) + 1, sum(faces[2:]) + 1, None]
    assert (ann.sheet.xp_earned, bo.sheet.xp_earned, ann.hp, foe.hp) == (30, 30, ann.max_hp, foe.max_hp - 3)
    with refused("UNKNOWN_NAME"):
        table(f"{system}/2").send("awardXp party 30")


def test_a_count_in_dice_is_refused_before_them_if_the_most_would_not_fit():
    fight = Fight("fallout2d20", but(NORA, caps=999_990), PIPER)
    with refused("INVALID_INPUT", "caps"):
        fight.grant(target="party", item="caps", count="2d6")
    fight.grant(target="Piper", item="Jet", count="1dc", dice=[3])
    assert fight.text.startswith("The GM gives nothing to Piper.")


@each_system
@pytest.mark.parametrize("line", ["start with=Foe", "start without=Trader", "start with=party,Foe"])
def test_a_bystander_sits_the_fight_out_and_is_back_when_it_ends(system, line):
    host = table(system, xp=10)
    host.send(line)
    assert [c.name for c in host.encounter.game.combatants if c.active] == ["Ann", "Bo", "Foe"]
    host.send("correct Foe hp=0 A fall")
    game = host.encounter.game
    assert (game.phase, game["Trader"].status, game["Ann"].sheet.xp_earned) == ("ended", "active", 5)


def test_a_bystander_can_be_brought_in_and_is_saved_as_they_were():
    host = table("fallout2d20")
    host.send("start with=Ann,Foe")
    assert [c.get("status") for c in saved_party(Sight(host.encounter, gm=True), "R")["combatants"]] == [
        None,
        None,
    ]
    host.send("bringIn Trader")
    assert sorted(host.encounter.game.order) == ["Ann", "Foe", "Trader"]


@each_system
def test_a_disease_outlives_the_fight_and_the_encounter_until_it_is_cured(system):
    host, stat = table(system), find_ruleset(system).stats[0]
    for line in (
        f"addEffect Ann Flu untilCured modifiers={stat}-1:Flu",
        "addEffect Ann Buzz",
        "start",
        "end Truce",
    ):
        host.send(line)
    file = json.dumps(saved_party(Sight(host.encounter, gm=True), host.receipt()))
    fight = Fight(system, *import_sheets(file, find_ruleset(system)).combatants)
    (flu,) = conditions_of(fight.state.combatants[0])
    assert (flu.label, flu.help.endswith("until it is cured"), fight["Ann"].modifiers[-1].value) == (
        "Flu",
        True,
        -1,
    )
    assert [event.type for event in fight.cure(target="Ann", name="flu")] == ["effectEnded"]


def test_a_secret_note_is_sealed_and_a_players_copy_of_the_ledger_still_replays():
    host = table("nukaloha")
    host.send("addSeat Mia Ann")
    said = host.send("say actor=Ann Who goes there?", "Mia")
    host.send("say secret The trader is a synth.")
    host.send("start")
    assert said["events"][0]["narration"] == "Who goes there?"
    assert (b"synth" in host.export(), b"synth" in host.export(gm=False)) == (True, False)
    assert verify(host.export(gm=False)).problems == ()
    with refused("FORBIDDEN"):
        host.send("say actor=Foe I yield", "Mia")


def test_a_saved_rolls_button_names_the_roll_and_its_character():
    fight = Fight("fallout2d20", NORA)
    (button,) = (action for action in actions_of(fight.run.encounter) if action["label"] == "Roll scavenge")
    (rolled,) = fight.run.step(read_line(fight.run.encounter.ruleset, button["line"]), [20, 7])
    assert text_of(rolled).startswith('Nora rolls 27 for "scavenge".')


def test_no_two_of_the_gms_ways_to_grant_share_a_label():
    labels = [a["label"] for a in actions_of(table("fallout2d20").encounter) if a["command"] == "grant"]
    assert len(labels) == len(set(labels)) > 3


def test_a_forms_refusal_has_no_usage_and_a_typed_lines_has():
    host = table("nukaloha")
    with refused("INVALID_INPUT", "Usage: hazard"):
        host.send("hazard 2d6")
    with pytest.raises(Exception, match=r"^targets is required\.$"):
        host.send('hazard dice="2d6"')
