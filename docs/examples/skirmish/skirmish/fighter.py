"""What is written on a character's sheet, and what follows from it."""

from rollkeeper import kit


class Sheet(kit.Sheet):
    """A Skirmish character."""

    might: kit.Signed
    """Added to attacks, trips and damage."""
    agility: kit.Signed
    """Added to initiative and armor class."""
    max_hp: kit.Positive
    """Hit points when unhurt."""
    armor: kit.Count = 0
    """Added to armor class."""
    damage_die: kit.Positive = 4
    """The sides of the weapon's die."""


class Fighter(kit.Combatant):
    sheet: Sheet

    @property
    def max_hp(self) -> int:
        return self.sheet.max_hp

    @property
    def armor_class(self) -> kit.Working:
        return kit.working(
            kit.Term(code="base", value=10),
            kit.Term(code="agility", value=self.sheet.agility),
            kit.Term(code="armor", value=self.sheet.armor),
            *kit.bonuses(self.modifiers, "armorClass"),
        )


Play = kit.Play[kit.Game[Fighter]]
