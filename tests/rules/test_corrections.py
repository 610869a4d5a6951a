import pytest

from tests.support.fight import but, refused
from tests.support.nukaloha import HIT_FOR_62, ghoul, in_round_two, joe, leilani, nukaloha


def test_a_correction_shows_as_the_gms_doing_with_its_reason_and_its_entry():
    fight = in_round_two(joe, ghoul)
    fight.correct(name="Ghoul", hp=180, reason="Forgot its hide", corrects=4)
    assert fight["Ghoul"].hp == 180
    assert fight.text == (
        'The GM corrects entry 4: "Forgot its hide". The GM changes Ghoul: hp. hp was 200, now 180.'
    )


def test_only_the_given_parts_of_a_sheet_change():
    fight = nukaloha(joe, ghoul)
    fight.correct(name="Joe", sheet={"per": 8, "xpEarned": 30}, clear=["weapons"], reason="Levelled up")
    sheet = fight["Joe"].sheet
    assert (sheet.per, sheet.xp_earned, sheet.weapons, sheet.lck) == (8, 30, (), 4)


def test_a_lower_maximum_lowers_hit_points_with_it():
    fight = nukaloha(joe, ghoul)
    fight.correct(name="Joe", sheet={"maxHp": 90}, reason="A typo")
    assert fight["Joe"].hp == 90


def test_hit_points_above_zero_revive_and_zero_drops():
    fight = in_round_two(joe, but(ghoul, hp=1), ghoul | {"name": "Other"})
    fight.attack("Joe", "Ghoul", dice=HIT_FOR_62)
    fight.correct(name="Ghoul", hp=5, reason="It had cover")
    fight.correct(name="Other", hp=0, reason="It was that one")
    assert (fight["Ghoul"].status, fight["Other"].status) == ("active", "dead")


@pytest.mark.parametrize(
    ("correction", "code"),
    [
        ({"hp": 151}, "INVALID_INPUT"),
        ({"hp": 0, "status": "active"}, "INVALID_INPUT"),
        ({"hp": 5, "status": "dead"}, "INVALID_INPUT"),
        ({"status": "dying"}, "INVALID_INPUT"),
        ({"clear": ["maxHp"]}, "INVALID_INPUT"),
        ({"clear": ["wepons"]}, "INVALID_INPUT"),
        ({"hp": 1, "corrects": 99}, "UNKNOWN_ENTRY"),
        ({"hp": 150}, "NOTHING_TO_DO"),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(correction, code):
    with refused(code):
        nukaloha(joe, ghoul).correct(name="Joe", reason="Because", **correction)


def test_every_override_needs_a_reason():
    with refused("INVALID_INPUT", "reason is required"):
        nukaloha(joe, ghoul).damage(target="Joe", amount=5)


def test_damage_outside_an_attack_can_end_the_fight():
    fight = in_round_two(joe, ghoul)
    fight.damage(target="Ghoul", amount=999, reason="The roof falls")
    assert (fight["Ghoul"].status, fight.game.phase) == ("dead", "ended")


def test_a_new_order_leaves_the_turn_and_gives_nobody_a_second():
    fight = in_round_two(joe, ghoul, leilani)
    fight.pass_(actor="Joe")
    fight.reorder(order=["ghoul", "Joe", "Leilani"], reason="Wrong order")
    fight.pass_(actor="Ghoul")
    assert fight.game.turn == "Leilani"
    fight.pass_(actor="Leilani")
    assert (fight.game.round, fight.game.turn) == (3, "Ghoul")


def test_the_turn_and_the_round_can_be_moved():
    fight = in_round_two(joe, ghoul, leilani)
    fight.reorder(turn="Leilani", round=5, reason="Played on the forum")
    assert (fight.game.round, fight.game.turn) == (5, "Leilani")
    fight.pass_(actor="Leilani")
    assert (fight.game.round, fight.game.turn) == (6, "Joe")


def test_an_order_must_name_everyone_once():
    with refused("INVALID_INPUT", "Joe, Ghoul"):
        in_round_two(joe, ghoul).reorder(order=["Joe", "Joe"], reason="Twice")


def test_the_turn_cannot_be_given_to_someone_with_no_place():
    fight = in_round_two(joe, ghoul)
    fight.reorder(round=1, reason="Miscounted")
    fight.join(**leilani)
    with refused("INVALID_INPUT", "no place"):
        fight.reorder(turn="Leilani", reason="She is next")


def test_a_sheet_is_bounded_whether_it_joins_or_is_corrected():
    perks = [{"stat": "toHit", "value": 1, "source": "Perk"}] * 100
    arsenal = [{"name": f"Gun {n}", "kind": "ranged", "wpn": 1, "modifiers": perks} for n in range(20)]
    fight = nukaloha(joe, ghoul)
    with refused("LIMIT_EXCEEDED", "50,000 characters"):
        fight.join(**but(leilani, weapons=arsenal), count=100)
    with refused("LIMIT_EXCEEDED", "50,000 characters"):
        fight.correct(name="Joe", sheet={"weapons": arsenal}, reason="Found a cache")


def test_a_changed_field_is_named_in_words():
    fight = in_round_two(joe, ghoul)
    fight.correct(name="Ghoul", sheet={"maxHp": 300}, reason="Glowing")
    assert "The GM changes Ghoul: max hp." in fight.text
