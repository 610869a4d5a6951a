from rollkeeper.systems.d100.rules.movement import step_towards
from tests.support.casts import cast_of
from tests.support.fight import Fight, but


def test_a_step_towards_someone_ends_a_metre_inside_the_reach():
    one, other = (
        but(each, position={"x": x, "y": 0}, speed=30)
        for each, x in zip(cast_of("d100"), (0, 10), strict=False)
    )
    game = Fight("d100", one, other, reach=3).game
    assert step_towards(game, *game.combatants[:2]).x == 8
