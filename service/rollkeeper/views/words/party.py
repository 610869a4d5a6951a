"""A party's things, experience and proposals, in words."""

from collections.abc import Iterable

from rollkeeper.rules.library import tables
from rollkeeper.rules.party import (
    dismissing,
    experience,
    handling,
    hazards,
    nights,
    proposals,
    supplies,
    trading,
    wearing,
)
from rollkeeper.rules.party.things import CAPS, Thing
from rollkeeper.views.words import notation
from rollkeeper.views.words.changes import fields_changed, values_changed
from rollkeeper.views.words.sentence import (
    Sentence,
    because,
    describe,
    listed,
    named,
    quoted,
    rule_of,
    sum_of,
)
from rollkeeper.views.words.things import thing_name


def _some(things: Iterable[Thing]) -> str:
    return ", ".join(
        named(thing_name(t.name)) + ("" if t.count == 1 and t.name != CAPS else f" ×{t.count}")
        for t in things
    )


@describe.register
def _(e: handling.Gave) -> Sentence:
    return Sentence(f"{named(e.actor)} gives {_some([e.thing])} to {named(e.target)}.")


@describe.register
def _(e: handling.Dropped) -> Sentence:
    return Sentence(f"{named(e.actor)} drops {_some([e.thing])}.")


@describe.register
def _(e: handling.PickedUp) -> Sentence:
    return Sentence(f"{named(e.actor)} picks up {_some([e.thing])}.")


@describe.register
def _(e: handling.Looted) -> Sentence:
    taken = (Thing(name=name, count=count) for name, count in zip(e.taken, e.counts, strict=True))
    return Sentence(f"{named(e.actor)} loots {named(e.target)}: {_some(taken)}.")


@describe.register
def _(e: supplies.Supplied) -> Sentence:
    what = f"takes {_some(e.given_up)} from" if e.given_up else f"gives {_some(e.gained) or 'nothing'} to"
    working = f"{notation.working(e.count_roll)}." if e.count_roll else ""
    return Sentence(f"The GM {what} {named(e.name)}{because(e.reason)}", working)


@describe.register
def _(e: trading.Traded) -> Sentence:
    partner = f" with {named(e.partner)}" if e.partner else ""
    swap = f"{_some(e.given_up) or 'nothing'} for {_some(e.gained) or 'nothing'}"
    return Sentence(f"{named(e.name)} trades {swap}{partner}{because(e.reason)}")


@describe.register
def _(e: wearing.Dressed) -> Sentence:
    deeds = (
        f"{verb} {listed(what)}" for verb, what in (("takes off", e.taken_off), ("puts on", e.put_on)) if what
    )
    return Sentence(f"{named(e.actor)} {' and '.join(deeds)}.")


@describe.register
def _(e: tables.TableRolled) -> Sentence:
    outcome = "; ".join(filter(None, (*map(quoted, e.results), f"found {_some(e.found)}" if e.found else "")))
    rows = f"row {', '.join(map(str, e.rows))}" if e.rows else "none"
    counts = "".join(f" Count: {notation.working(roll)}." for roll in e.count_rolls)
    return Sentence(
        f"A roll of {e.roll.total} on {quoted(e.table)}: {outcome or 'nothing'}.",
        f"{notation.working(e.roll)}: {rows} of the {e.row_count} fixed in this entry.{counts}",
    )


@describe.register
def _(e: nights.NightBegan) -> Sentence:
    return Sentence("A new night of play begins.")


@describe.register
def _(e: experience.LevelEarned) -> Sentence:
    return Sentence(f"{named(e.name)} has the XP for a new level.")


@describe.register
def _(e: supplies.GroundCleared) -> Sentence:
    return Sentence("What lay on the ground is left behind.")


@describe.register
def _(e: experience.XpEarned) -> Sentence:
    working = f"For {listed(e.beaten)}: {sum_of(e.xp)}." if e.beaten else ""
    return Sentence(f"{named(e.name)} earns {e.xp.total} XP{because(e.reason)}", working)


@describe.register
def _(e: dismissing.Dismissed) -> Sentence:
    return Sentence(f"The GM dismisses {listed(e.names)}.")


@describe.register
def _(e: proposals.Proposed) -> Sentence:
    asked = f"{named(e.name)} proposes a change to {fields_changed(e.changes)}{because(e.reason)}"
    asked += f" It takes the place of their proposal in entry {e.replaces}." if e.replaces else ""
    return Sentence(
        asked, f"{values_changed(e.changes, done=False)} The GM can accept or refuse entry {e.entry}."
    )


@describe.register
def _(e: proposals.ProposalAnswered) -> Sentence:
    verb = "accepts" if e.accepted else "refuses"
    return Sentence(f"The GM {verb} {named(e.name)}'s proposal in entry {e.entry}{because(e.reason)}")


@describe.register
def _(e: hazards.HazardRolled) -> Sentence:
    return Sentence(
        f"A hazard deals {e.roll.total} damage{because(e.reason)}", f"{notation.working(e.roll)}."
    )


@rule_of.register
def _(e: experience.XpEarned) -> str:
    return "Player characters who are not dead or out share the XP of the beaten. The GM may award more."


@rule_of.register
def _(e: tables.TableRolled) -> str:
    return "A table's rows are in the same entry as its dice. Each row whose range holds the total comes up."


@rule_of.register
def _(e: hazards.HazardRolled) -> str:
    return "A hazard's dice are rolled once, and each target takes the total through any armor."
