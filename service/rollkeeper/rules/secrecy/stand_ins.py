"""An encounter with a stand-in for each hidden sheet, so that what is worked out from it tells nothing."""

from collections.abc import Collection
from functools import cache

from rollkeeper.rules.commands.health import Health, health_of
from rollkeeper.rules.engine.ruleset import Encounter, Ruleset
from rollkeeper.rules.state.game import Combatant, Sheet

_EVERY_NUMBER = 8
_QUARTERS = {Health.UNHURT: 4, Health.HURT: 3, Health.WOUNDED: 2, Health.CRITICAL: 1, Health.FALLEN: 0}


def with_stand_ins(encounter: Encounter, hidden: Collection[int]) -> tuple[Encounter, ...]:
    """One encounter for each of the system's blank sheets. `hidden` holds combatants' ids."""
    ruleset, game = encounter.ruleset, encounter.game

    def replaced(blank: Sheet) -> Encounter:
        everyone = tuple(_stand_in(ruleset, c, blank) if c.id in hidden else c for c in game.combatants)
        return Encounter(ruleset, encounter.register, game.but(combatants=everyone))

    return tuple(map(replaced, blank_sheets(ruleset)))


@cache
def blank_sheets(ruleset: Ruleset) -> tuple[Sheet, ...]:
    """The plainest comes first."""
    needed = {
        name: _EVERY_NUMBER for name, field in ruleset.sheet.model_fields.items() if field.is_required()
    }
    return tuple(ruleset.sheet.model_validate(needed | dict(own)) for own in ruleset.blank_sheets)


def _stand_in(ruleset: Ruleset, real: Combatant, blank: Sheet) -> Combatant:
    seen = {field: getattr(real, field) for field in ("id", "name", "side", "npc", "status", "away")}
    stand_in = ruleset.combatant(sheet=blank, **seen).looking_like(real)
    return stand_in.but(hp=stand_in.max_hp * _QUARTERS[health_of(real)] // 4)
