"""Each event as a headline and its working. A ledger holds none of this, so it can be reworded freely."""

from rollkeeper.kit import Sentence, describe, named, sum_of
from skirmish.rules import Attacked, InitiativeRolled, Tripped


@describe.register
def _(e: InitiativeRolled) -> Sentence:
    return Sentence(f"{named(e.name)} has initiative {e.initiative.total}.", f"{sum_of(e.initiative)}.")


@describe.register
def _(e: Attacked) -> Sentence:
    result = "a hit" if e.damage else "a miss"
    working = f"To hit: {sum_of(e.to_hit)}. Armor class: {sum_of(e.armor_class)}."
    if e.damage:
        working += f" Damage: {sum_of(e.damage)}."
    return Sentence(f"{named(e.actor)} attacks {named(e.target)}: {result}.", working)


@describe.register
def _(e: Tripped) -> Sentence:
    verb = "trips" if e.fell else "fails to trip"
    working = f"Push: {sum_of(e.push)}. Footing: {sum_of(e.footing)}."
    return Sentence(f"{named(e.actor)} {verb} {named(e.target)}.", working)
