"""The state of a Nukaloha fight, and how it is shown."""

from typing import Self

from rollkeeper.rules.perks.situation import sheet_total
from rollkeeper.rules.secrecy import views
from rollkeeper.rules.state.game import Combatant, Game
from rollkeeper.systems.nukaloha.rules.sheet import Options, Sheet
from rollkeeper.systems.nukaloha.rules.vocabulary import VOCABULARY

_FIELDS = {"str": "strength", "int": "intelligence"}


class Fighter(Combatant):
    sheet: Sheet
    criticals: int = 0
    sneak_approved: bool = False

    @property
    def max_hp(self) -> int:
        return max(1, sheet_total(self, "maxHp", self.sheet.max_hp))

    def number(self, name: str) -> int:
        if name in VOCABULARY.sheet_numbers:
            return int(getattr(self.sheet, _FIELDS.get(name, name)) or 0)
        return super().number(name)


class Fight(Game[Fighter]):
    options: Options
    # Who must post first, until they have.
    initiator: str | None = None
    # Those whose defeat an earlier fight has paid for, and who have not got up since.
    already_beaten: tuple[str, ...] = ()

    def without(self, names: tuple[str, ...]) -> Self:
        return (
            super().without(names).but(already_beaten=tuple(n for n in self.already_beaten if n not in names))
        )


class CombatantView(views.CombatantView):
    """Someone in a Nukaloha encounter."""

    sheet: Sheet | None = None
    """Its sheet as it stands."""
    xp_earned: int | None = None
    """The experience that it has earned in this encounter."""
    sneak_approved: bool | None = None
    """Whether the GM has approved its next sneak attack."""

    @classmethod
    def details(cls, game: Fight, combatant: Fighter) -> dict[str, object]:
        sheet = combatant.sheet
        return {"sheet": sheet, "xp_earned": sheet.xp_earned, "sneak_approved": combatant.sneak_approved}


class StateView(views.StateView):
    """A Nukaloha encounter as it stands."""

    combatants: tuple[CombatantView, ...]
    """Everyone in sight, in the order in which they joined."""
    options: Options
    """The house rules."""

    @classmethod
    def details(cls, game: Fight) -> dict[str, object]:
        return {"options": game.options}
