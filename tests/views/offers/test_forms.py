"""What a form begins with, and which fields each way of correcting has."""

from tests.support.fallout2d20 import ada, brute
from tests.support.fight import Fight
from tests.support.offers import listed, menu_of, narrowed

ENCOUNTER = Fight("fallout2d20", ada | {"name": "Ada Byron"}, brute).run.encounter


def parameters_of(label, *which):
    (action,) = (action for action in listed(menu_of(ENCOUNTER), *which) if action.label == label)
    return {parameter.name: parameter for parameter in action.parameters}


def test_text_and_objects_begin_empty_though_something_was_tried_in_their_place():
    asked = parameters_of("Add a combatant", None, "join", True)
    assert (asked["name"].default, asked["sheet"].default, asked["count"].default) == (None, None, "1")


def test_only_the_change_of_a_sheet_offers_perks_to_learn():
    assert "learn" in parameters_of("Change the sheet", "Ada Byron", "correct")
    assert "learn" not in parameters_of("Set HP", "Ada Byron", "correct")


def test_a_short_name_gets_the_menu_and_the_line_of_the_full_one():
    menu = menu_of(ENCOUNTER)
    assert listed(menu, "ada") == listed(menu, "Ada Byron")
    assert narrowed(menu, "test ada sneak").line == 'test actor="Ada Byron"'
