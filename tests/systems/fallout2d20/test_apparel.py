import pytest

from rollkeeper.rules.files.saved_party import saved_party
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location
from rollkeeper.views.display import conditions_of, sections_of
from tests.support.fallout2d20 import HIT, TORSO, ada, armed, brute, doc, fallout, shoot, started
from tests.support.fight import Fight, but, refused

SUIT = {"name": "Jumpsuit", "layer": "clothing", "energy": 1, "radiation": 2, "weight": 1}
CHEST = {
    "name": "Chest Piece",
    "layer": "armor",
    "locations": ["torso"],
    "physical": 2,
    "energy": 3,
    "weight": 5.5,
}
COAT = {"name": "Lab Coat", "layer": "outfit", "physical": 1}
FRAME = {"name": "Frame", "layer": "frame", "weight": 150}
PLATE = {
    "name": "Plate",
    "layer": "powerArmor",
    "locations": ["torso"],
    "physical": 1,
    "energy": 4,
    "maxHp": 9,
}


def worn(*pieces):
    return [piece | {"worn": True} for piece in pieces]


def torso(fighter):
    return tuple(fighter.dr(kind, Location.TORSO) for kind in ("physical", "energy", "radiation"))


def test_the_better_of_armor_and_clothing_counts_and_adds_to_the_sheets_own():
    fight = fallout(but(ada, apparel=[SUIT, CHEST], dr=[{"physical": 1}]))
    assert torso(fight["Ada"]) == (1, 0, 0)
    fight.equip(actor="Ada", item="jumpsuit")
    fight.equip(actor="Ada", item="Chest Piece")
    assert (torso(fight["Ada"]), fight["Ada"].dr("energy", "leftArm"), fight["Ada"].dr("energy", "head")) == (
        (3, 3, 2),
        1,
        0,
    )
    fight.unequip(actor="Ada", item="Chest Piece")
    assert torso(fight["Ada"]) == (1, 1, 2)


def test_an_outfit_takes_the_place_of_armor_and_clothing():
    fight = fallout(but(ada, apparel=[*worn(SUIT, CHEST), COAT]))
    fight.equip(actor="Ada", item="Lab Coat")
    assert (fight.text, torso(fight["Ada"])) == (
        "Ada takes off Jumpsuit, Chest Piece and puts on Lab Coat.",
        (1, 0, 0),
    )


def test_a_robots_plating_and_armor_add_and_it_wears_nothing_else():
    layers = [{"name": layer, "layer": layer, "physical": 2} for layer in ("plating", "robotArmor")]
    fight = fallout(but(ada, origin="robot", anatomy="handy", apparel=[*worn(*layers), SUIT]))
    assert fight["Ada"].dr("physical", "optics") == 4
    with refused("AGAINST_THE_RULES", "only plating"):
        fight.equip(actor="Ada", item="Jumpsuit")


def test_in_a_fight_it_takes_a_minor_action():
    fight = started(but(ada, apparel=[CHEST]), brute)
    fight.equip(actor="Ada", item="Chest Piece")
    assert fight["Ada"].turn.minors == 1


def test_what_breaking_destroys_goes_with_the_piece_until_it_is_repaired():
    fight = started(armed(effects={"breaking": True}), but(brute, apparel=worn(CHEST)))
    shoot(fight, HIT, TORSO, [5, 3, 3])
    fight.damage(target="Brute", amount=99, reason="A fall")
    fight.loot(actor="Ada", from_="Brute")
    assert (torso(fight["Brute"]), torso(fight["Ada"])) == ((0, 0, 0), (0, 0, 0))
    fight.equip(actor="Ada", item="Chest Piece")
    assert torso(fight["Ada"]) == (1, 3, 0)
    fight.repair_armor(target="Ada")
    assert torso(fight["Ada"]) == (2, 3, 0)


def test_power_armor_needs_its_frame_and_keeps_its_dents_when_it_changes_hands():
    fight = fallout(but(ada, apparel=[*worn(SUIT), FRAME, PLATE]), but(doc, apparel=worn(FRAME)))
    with refused("AGAINST_THE_RULES", "needs a frame"):
        fight.equip(actor="Ada", item="Plate")
    fight.equip(actor="Ada", item="Frame")
    fight.equip(actor="Ada", item="Plate")
    assert (torso(fight["Ada"]), fight["Ada"].number("str"), fight["Ada"].load) == ((1, 4, 2), 11, 1)
    fight.damage(target="Ada", amount=4, type="physical", location="torso", reason="A beam")
    fight.give(actor="Ada", target="Doc", item="Plate")
    fight.equip(actor="Doc", item="Plate")
    assert (fight["Ada"].piece_at(Location.TORSO), fight["Doc"].piece_at(Location.TORSO).hp) == (None, 6)
    fight.unequip(actor="Doc", item="Frame")
    assert (fight.text, fight["Doc"].sheet.power_armor) == ("Doc takes off Frame, Plate.", None)


def test_the_sheet_shows_the_load_against_what_can_be_carried():
    cells = {"name": "Cell", "count": 30, "weight": 1, "pack": 20}
    fight = fallout(
        but(ada, apparel=[CHEST], ammo=[cells], items=[{"kind": "stimpak", "count": 3, "weight": 0.1}])
    )
    view = fight.state.combatants[0]
    assert [row.value for part in sections_of(view) if part.label == "Load" for row in part.rows] == [
        "7.3 of 200 lb"
    ]
    assert conditions_of(view) == ()
    fight.grant(target="Ada", apparel=[FRAME], count=2)
    assert [condition.label for condition in conditions_of(fight.state.combatants[0])] == ["Overloaded"]


@pytest.mark.parametrize("version", [1, 2])
def test_a_carried_partys_rows_of_dr_still_count_and_can_be_made_apparel(version):
    rows = [{"locations": ["torso"], "physical": 2}, {"radiation": 1}]
    old = Fight(f"fallout2d20/{version}", but(ada, dr=rows), doc)
    with refused("INVALID_INPUT", "is newer than"):
        Fight(f"fallout2d20/{version}", but(ada, apparel=[CHEST]))
    fight = fallout(*saved_party(Sight(old.run.encounter, gm=True), "A receipt")["combatants"])
    fight.name_armor(target="Ada", name="Old Vest")
    assert torso(fight["Ada"]) == (2, 0, 1)
    fight.give(actor="Ada", target="Doc", item="Old Vest")
    assert torso(fight["Ada"]) == (0, 0, 1)


def test_a_saved_party_wears_what_it_wore():
    before = fallout(but(ada, apparel=worn(SUIT, FRAME, PLATE)))
    before.damage(target="Ada", amount=3, type="physical", location="torso", reason="A beam")
    after = fallout(*saved_party(Sight(before.run.encounter, gm=True), "A receipt")["combatants"])
    assert (torso(after["Ada"]), after["Ada"].piece_at(Location.TORSO).hp) == ((1, 4, 2), 7)
