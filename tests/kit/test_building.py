from rollkeeper import kit


class Fighter(kit.Combatant):
    sheet: kit.Sheet

    @property
    def max_hp(self):
        return 10


class Strike(kit.ActorCommand):
    """Strike."""

    key = "strike"

    target: kit.Name
    """Whom."""
    bonus_dice: kit.Count = 0
    """How many."""
    advantage: bool = False
    """Whether."""


def test_every_number_or_flag_of_a_command_is_taken_for_a_circumstance():
    ruleset = kit.system(
        name="brawl", title="Brawl", combatant=Fighter, start=print, commands={Strike: print}, events=()
    )
    assert ruleset.circumstances == {"strike": ("bonusDice", "advantage")}
