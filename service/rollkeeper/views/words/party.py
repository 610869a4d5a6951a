"""A party's things, experience and proposals, in words."""

from collections.abc import Iterable

from rollkeeper.rules.party import dismissing, experience, handling, hazards, proposals, supplies
from rollkeeper.rules.party.things import Thing
from rollkeeper.views.words import notation
from rollkeeper.views.words.changes import fields_changed, values_changed
from rollkeeper.views.words.sentence import Sentence, because, describe, listed, named, rule_of, sum_of


def _some(things: Iterable[Thing]) -> str:
    return ", ".join(named(t.name) if t.count == 1 else f"{named(t.name)} ×{t.count}" for t in things)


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
    what = f"gives {_some(e.gained)} to" if e.gained else f"takes {_some(e.given_up)} from"
    return Sentence(f"The GM {what} {named(e.name)}{because(e.reason)}")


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
    return Sentence(asked, f"{values_changed(e.changes)} The GM can accept or refuse entry {e.entry}.")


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
def _(e: hazards.HazardRolled) -> str:
    return "A hazard's dice are rolled once, and each target takes the total through any armor."
