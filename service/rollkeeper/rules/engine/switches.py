"""What differs between versions, in the engine that all systems share.

A version is a frozen record of switches, which the rules read by name. No code compares version numbers.
"""

from dataclasses import dataclass, replace

from pydantic import AfterValidator, Field, ValidationInfo


@dataclass(frozen=True, kw_only=True)
class SharedSwitches:
    """The defaults are version 1."""

    # A second two rats are Rat 3 and Rat 4.
    count_goes_on: bool = False
    # `reorder` begins a turn afresh even if it is the current one.
    current_turn_restarts: bool = False
    # A weapon called Spike is sealed along with a hidden NPC called Spike.
    namesakes_are_secret: bool = True
    # Notation that means something else in another dice roller is refused.
    strict_notation: bool = False
    # "Players." is refused beside "players", rather than taken for their enemy.
    strict_sides: bool = False
    # Perks, keywords and house rules apply themselves.
    perks: bool = False
    # A party lasts: things change hands, experience is earned, and the fallen are dismissed.
    party: bool = False
    # A proposal of caps 146 to 126 takes 20 from whatever there is when it is accepted.
    proposals_merge: bool = False
    # A perk that could read a hidden sheet has its working veiled, and is paid for whatever it finds.
    veiled_perks: bool = False
    # The effect of a hidden sheet's item is called by what it does, and not by the item's name.
    veiled_items: bool = False
    # An entry in which a hidden sheet could have had a part is sealed, whether or not it had one.
    sealed_turns: bool = False
    # Someone who lies in wait keeps nobody from their name or number, and is renumbered if it is taken.
    lurkers_yield_names: bool = False
    # An event of healing or of saved points also says how much there was room for.
    exact_gains: bool = False
    # A number that the sheet wrote down, such as its maximum HP, moves by as much as its formula does.
    written_values_move: bool = False
    # `learn` with no rank keeps the rank that a perk has.
    learning_keeps_ranks: bool = False
    # Someone who was beaten and then taken out of the fight still counts for experience and loot.
    the_removed_stay_beaten: bool = False
    # An effect records that it came of an item, so that sleep can end it.
    effects_of_items: bool = False
    # Things have a price and a weight, and the GM can `trade` them.
    trading: bool = False
    # A weapon may be part of a body, and an NPC's claws are taken to be.
    natural_weapons: bool = False
    # Narration, new nights, bystanders, effects that last until cured, and naming the whole party.
    between_fights: bool = False
    # Commands take foes, things and roll tables from a library, and a grant's count may be dice.
    library: bool = False
    # What is typed into a command to bend a roll is marked, and a ruling says if its roll stays hidden.
    open_evidence: bool = False


SHARED_V1 = SharedSwitches()
SHARED_V2 = replace(
    SHARED_V1,
    count_goes_on=True,
    current_turn_restarts=True,
    namesakes_are_secret=False,
    strict_notation=True,
    strict_sides=True,
    perks=True,
    party=True,
)
SHARED_V3 = replace(
    SHARED_V2,
    veiled_perks=True,
    veiled_items=True,
    sealed_turns=True,
    lurkers_yield_names=True,
    proposals_merge=True,
    exact_gains=True,
    written_values_move=True,
    learning_keeps_ranks=True,
    the_removed_stay_beaten=True,
    effects_of_items=True,
    trading=True,
    natural_weapons=True,
    between_fights=True,
    library=True,
    open_evidence=True,
)

# For a field that a later version adds. While it is empty it is left out, so older ledgers read as they did.
ADDED = Field(exclude_if=lambda value: value is None or value is False or value == ())


@dataclass(frozen=True)
class _Needs(AfterValidator):
    # The importer reads this, and offers no field that a version lacks.
    switch: str


def needs(switch: str) -> AfterValidator:
    """For such a field: it is refused in a version without this switch, whose verifier would not know it."""

    def check(value: object, info: ValidationInfo) -> object:
        if value is not None and info.context and not (ruleset := info.context["ruleset"]).has(switch):
            raise ValueError(ruleset.too_new)
        return value

    return _Needs(check, switch)


@dataclass(frozen=True)
class _NeedsFor(AfterValidator):
    # The importer reads this too: the switch that each choice needs.
    choices: tuple[tuple[object, str], ...]


def needs_for(switch: str, *added: object) -> AfterValidator:
    """For an older field that has gained these choices."""

    def check(value: object, info: ValidationInfo) -> object:
        if value in added and info.context and not (ruleset := info.context["ruleset"]).has(switch):
            raise ValueError(f'cannot be "{value}", which {ruleset.too_new}')
        return value

    return _NeedsFor(check, tuple((choice, switch) for choice in added))
