import pytest

from rollkeeper.views.odds.vary import variants
from tests.support.fight import refused

sheet = {"dex": 1}
FILE = {"title": "T", "combatants": [{"name": "Ash", "sheet": sheet}, {"name": "Dr. No", "sheet": sheet}]}


@pytest.mark.parametrize("who", [".1", "[1]", "[dr. no]"])
def test_a_list_item_is_found_by_place_or_name_and_changed_alone(who):
    found = variants(FILE, [f"combatants{who}.sheet.dex=5, 6"])
    assert [[c["sheet"]["dex"] for c in v.document["combatants"]] for v in found] == [[1, 5], [1, 6]]


def test_values_are_read_as_yaml_and_may_be_absent_from_the_file():
    found = variants(FILE, ["options.x=2d6+1,true,{x: 1, y: 2},'a,b'"])
    assert [v.document["options"]["x"] for v in found] == ["2d6+1", True, {"x": 1, "y": 2}, "a,b"]
    assert [v.varied[0].value for v in found] == ["2d6+1", "true", '{"x": 1, "y": 2}', "a,b"]


def test_several_variations_give_every_combination():
    found = variants(FILE, ["a=1,2", "b=3,4"])
    assert [(v.document["a"], v.document["b"]) for v in found] == [(1, 3), (1, 4), (2, 3), (2, 4)]


@pytest.mark.parametrize(
    ("variations", "saying"),
    [
        (["options.ranged"], "Write PATH=a,b,c"),
        (["..=1"], "Write PATH=a,b,c"),
        (["title="], "Cannot read the values"),
        (["title=a,,b"], "Cannot read the values"),
        (["combatants.Asj.count=1"], 'Did you mean "Ash"?'),
        (["combatants[2].count=1"], "Choose from: Ash, Dr. No"),
        (["title.x=1"], "End the path sooner"),
        (["combatants.Ash.count=1", "combatants[ash].count=2"], "varied twice"),
    ],
)
def test_a_variation_that_is_unclear_is_refused(variations, saying):
    with refused("INVALID_INPUT", saying):
        variants(FILE, variations)


def test_too_many_combinations_are_refused():
    with refused("LIMIT_EXCEEDED", "128 variants"):
        variants(FILE, [f"{key}=1,2" for key in "abcdefg"])
