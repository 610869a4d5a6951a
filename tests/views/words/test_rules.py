import pytest

from rollkeeper.rules.perks.rule import Rule
from rollkeeper.views.words.rules import rule_in_words


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        (
            {
                "stat": "damageDice",
                "add": 1,
                "per": "rank",
                "when": ["ranged", "oneHanded"],
                "unless": "heavy",
            },
            "+1 damage dice per rank, if ranged and one handed, unless heavy",
        ),
        (
            {"stat": "dr", "percent": -50, "provided": [{"number": "hp", "percentOf": "maxHp", "below": 25}]},
            "-50% DR, if HP is below 25% of max HP",
        ),
        (
            {"stat": "range", "cap": 0, "whenAny": ["foe.big", "scene.dark"]},
            "range is at most 0, if the foe is big or the scene is dark",
        ),
        (
            {
                "at": "kill",
                "stat": "damage",
                "add": 1,
                "damageType": "energy",
                "per": "foe.level",
                "every": 2,
            },
            "on kill: +1 energy damage per 2 of the foe's level",
        ),
    ],
)
def test_a_rule_reads_as_a_player_would_say_it(rule, said):
    assert rule_in_words(Rule.model_validate(rule)) == said
