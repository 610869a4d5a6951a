"""The events that every system's fights share, in words."""

from rollkeeper.rules.commands import (
    bystanders,
    clock,
    effects,
    fights,
    health,
    items,
    narration,
    rolls,
    roster,
    turns,
)
from rollkeeper.rules.engine import event
from rollkeeper.rules.perks import using
from rollkeeper.rules.perks.triggers import Triggered
from rollkeeper.rules.secrecy.sight import moment
from rollkeeper.rules.state.game import Status
from rollkeeper.views.words import notation
from rollkeeper.views.words.sentence import Sentence, describe, listed, named, quoted, rule_of, words

_GLIMPSED_VERBS = {
    "attacked": "attacks",
    "attackTested": "attacks",
    "struck": "strikes",
    "looted": "loots",
    "gave": "gives something to",
    "treated": "treats",
    "traded": "trades with",
}


@describe.register
def _(e: roster.Joined) -> Sentence:
    return Sentence(f"{named(e.name)} joins on the side of {named(e.side)}.")


@describe.register
def _(e: fights.FightStarted) -> Sentence:
    return Sentence("The fight begins." if e.fight == 1 else f"Fight {e.fight} begins.")


@describe.register
def _(e: fights.FightEnded) -> Sentence:
    if e.reason:
        return Sentence(f"The GM ends the fight: {quoted(e.reason)}.")
    return Sentence(f"The fight is over. Left standing: {named(e.winner) if e.winner else 'nobody'}.")


@describe.register
def _(e: bystanders.SatOut) -> Sentence:
    return Sentence(f"Sitting this fight out: {listed(e.names)}.")


@describe.register
def _(e: bystanders.CameBack) -> Sentence:
    return Sentence(f"No longer out: {listed(e.names)}.")


@describe.register
def _(e: narration.Said) -> Sentence:
    who = f"{named(e.speaker)} says" if e.speaker else f"{named(e.seat)} writes"
    stop = "" if e.narration.rstrip().endswith((".", "!", "?", "…")) else "."
    return Sentence(f"{who}: {quoted(e.narration)}{stop}")


@describe.register
def _(e: turns.OrderSet) -> Sentence:
    return Sentence(f"The order is: {listed(e.order)}.")


@describe.register
def _(e: turns.Placed) -> Sentence:
    when = ", from the next round" if e.waits else ""
    return Sentence(f"{named(e.name)} takes place {e.place} in the order{when}.", routine=True)


@describe.register
def _(e: turns.RoundStarted) -> Sentence:
    return Sentence(f"{named(e.only_for)} acts before round 1." if e.only_for else f"Round {e.round} begins.")


@describe.register
def _(e: turns.TurnStarted) -> Sentence:
    return Sentence(f"It is {named(e.name)}'s turn.", routine=True)


@describe.register
def _(e: turns.TurnResumed) -> Sentence:
    return Sentence(f"The turn goes back to {named(e.name)}.", routine=True)


@describe.register
def _(e: turns.TurnEnded) -> Sentence:
    return Sentence(f"{named(e.name)}'s turn ends.", routine=True)


@describe.register
def _(e: turns.TurnSkipped) -> Sentence:
    why = {"clock": "their time ran out", "away": "they are away", "gm": "the GM says so"}[e.skip_cause]
    return Sentence(f"The fight goes on without {named(e.name)}: {why}.")


@describe.register
def _(e: turns.PassedOver) -> Sentence:
    return Sentence(f"The turn passes over {named(e.name)}.", routine=True)


@describe.register
def _(e: clock.ClockSet) -> Sentence:
    if e.deadline is not None:
        return Sentence(f"The turn lapses on {moment(e.deadline):%Y-%m-%d at %H:%M} UTC.", routine=True)
    if e.silent:
        return Sentence("A whole round has lapsed, so the clock stops until someone acts.")
    return Sentence("The clock stops.", routine=True)


@describe.register
def _(e: clock.ClockPaused) -> Sentence:
    hours, seconds = divmod(e.milliseconds_left // 1000, 3600)
    return Sentence(f"The clock is paused, with {hours} h {seconds // 60} min {seconds % 60} s left.")


@describe.register
def _(e: clock.TurnOverdue) -> Sentence:
    return Sentence(f"Overdue: {listed(e.awaited)}. The GM may skip.")


@describe.register
def _(e: clock.AwayMarked) -> Sentence:
    return Sentence(f"The GM marks {named(e.name)} {'away' if e.away else 'back'}.")


@describe.register
def _(e: health.Hurt) -> Sentence:
    return Sentence(f"{named(e.name)} takes {e.amount} damage and has {e.hp} HP.")


@describe.register
def _(e: health.Healed) -> Sentence:
    if e.amount_gained == 0:
        return Sentence(f"{named(e.name)} regains nothing, and has {e.hp} HP.")
    much = f"up to {e.amount}" if e.amount_gained is None else e.amount_gained
    over = e.amount - e.amount_gained if e.amount_gained else 0
    return Sentence(
        f"{named(e.name)} is healed for {much} and has {e.hp} HP.",
        f"{over} more would pass their maximum." * bool(over),
    )


@describe.register
def _(e: health.StatusChanged) -> Sentence:
    state = {Status.ACTIVE: "back on their feet", Status.OUT: "out of the fight"}.get(e.status, e.status)
    return Sentence(f"{named(e.name)} is {state}.")


@describe.register
def _(e: health.HealthSeen) -> Sentence:
    look = {"critical": "critically wounded", "fallen": "beaten"}.get(e.health, e.health)
    return Sentence(f"{named(e.name)} looks {look}.")


@describe.register
def _(e: event.Glimpsed) -> Sentence:
    if e.dealt is not None and e.against is None:
        return Sentence(f"{named(e.subject)} takes {e.dealt} damage.")
    verb = _GLIMPSED_VERBS.get(e.stands_for) if e.against else None
    whom = f" {verb or 'on'} {named(e.against)}" if e.against else ""
    facts = [] if verb else [words(e.stands_for)]
    if e.landed is not None:
        hit, miss = ("a hit", "a miss") if verb == "attacks" else ("a success", "a failure")
        facts.append(hit if e.landed else miss)
    if e.dealt is not None:
        facts.append(f"{e.dealt} damage")
    told = f": {', '.join(facts)}" if facts else ""
    return Sentence(f"{named(e.subject)}{whom}{told}.", "The working is hidden.")


@describe.register
def _(e: effects.EffectAdded) -> Sentence:
    lasting = "until it is cured" if e.effect.until_cured else "for the fight"
    if countdown := e.effect.countdown:
        turn = "next turn" if countdown.left == 1 else f"next {countdown.left} turns"
        edge = "into" if countdown.at_start else "through"
        lasting = f"{edge} {named(countdown.turns_of)}'s {turn}"
    changes = ", ".join(f"{words(m.stat)} {m.value:+}" for m in e.effect.modifiers)
    return Sentence(
        f"{named(e.target)} is under {named(e.effect.name)} {lasting}.", changes and f"It gives {changes}."
    )


@describe.register
def _(e: using.PerkUsed) -> Sentence:
    return Sentence(f"{named(e.name)} uses {named(e.perk)}.")


@describe.register
def _(e: Triggered) -> Sentence:
    outcome = "takes effect" if e.takes_effect else "does nothing"
    dice = f"Combat dice: {', '.join(map(str, e.trigger_dice))}." if e.trigger_dice else ""
    return Sentence(f"{named(e.name)}'s {named(e.perk)} {outcome}.", dice)


@describe.register
def _(e: using.PerksCounted) -> Sentence:
    counted = ", ".join(f"{named(t.source or '')} ({words(t.code)} {t.value:+})" for t in e.counted)
    return Sentence(f"Counting for {named(e.name)}: {counted}.")


@describe.register
def _(e: effects.EffectEnded) -> Sentence:
    return Sentence(f"{named(e.effect_name)} ends for {named(e.target)}.")


@describe.register
def _(e: items.ItemUsed) -> Sentence:
    on = "" if e.target == e.actor else f" on {named(e.target)}"
    return Sentence(f"{named(e.actor)} uses {named(e.item)}{on}, and has {e.left} left.")


@describe.register
def _(e: rolls.Rolled) -> Sentence:
    who = f"{named(e.rolled_for)} rolls" if e.rolled_for else "A roll of"
    label = f" for {quoted(e.roll.label)}" if e.roll.label else ""
    return Sentence(f"{who} {e.roll.total}{label}.", f"{notation.working(e.roll)}.")


@rule_of.register
def _(e: turns.TurnSkipped) -> str:
    return (
        "Whoever is awaited loses their turn when its time runs out, when they are away, or at the GM's word."
    )


@rule_of.register
def _(e: fights.FightEnded) -> str:
    return "A fight ends when at most one side is active and nobody is dying, or when the GM ends it."


@rule_of.register
def _(e: rolls.Rolled) -> str:
    return "A free roll follows its notation, and its label is fixed in the same entry as its dice."


@rule_of.register
def _(e: event.Glimpsed) -> str:
    return "The usual rules apply to a hidden sheet. Its working is sealed until the GM reveals it."
