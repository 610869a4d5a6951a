"""Nukaloha's events, in words."""

from rollkeeper.systems.nukaloha.rules import attack, posts, spoils
from rollkeeper.views.words.sentence import Sentence, describe, listed, named, quoted, rule_of, sum_of


@describe.register
def _(e: posts.PostingOpened) -> Sentence:
    first = f"{named(e.initiator)} goes first, then anyone" if e.initiator else "Anyone"
    return Sentence(f"{first} may post, and the order of posting becomes the turn order.")


@describe.register
def _(e: posts.Passed) -> Sentence:
    return Sentence(f"{named(e.actor)} passes.")


@describe.register
def _(e: attack.SneakApproved) -> Sentence:
    return Sentence(f"The GM approves a sneak attack by {named(e.actor)}.")


@describe.register
def _(e: attack.Attacked) -> Sentence:
    result = "a miss"
    if e.hit:
        result = f"a {'critical ' if e.critical else ''}hit for {e.dealt}"
    verb, reaction = ("sneak attacks", "Detection") if e.sneak else ("attacks", "To-Dodge")
    totals = f"{e.to_hit.total} against {e.to_dodge.total}"
    working = [f"To-Hit: {sum_of(e.to_hit)}.", f"{reaction}: {sum_of(e.to_dodge)}.", f"Attack: {e.margin}."]
    if len(e.critical_at.terms) > 1:
        working.append(f"A critical needs {sum_of(e.critical_at)}.")
    if e.damage_roll:
        working.append(f"Damage: {sum_of(e.damage_roll)}{', halved for the tie' if e.margin == 0 else ''}.")
    if e.damage_taken:
        working.append(f"Taken: {sum_of(e.damage_taken)}.")
    headline = f"{named(e.actor)} {verb} {named(e.target)} with {named(e.weapon)}: {totals}, {result}."
    return Sentence(headline, " ".join(working))


@describe.register
def _(e: spoils.XpEarned) -> Sentence:
    reason = f" for {quoted(e.reason)}" if e.reason else ""
    return Sentence(f"{named(e.name)} earns {e.xp.total} XP{reason}.", f"XP: {sum_of(e.xp)}.")


@describe.register
def _(e: spoils.Looted) -> Sentence:
    return Sentence(f"{named(e.actor)} loots {named(e.target)}: {listed(e.taken)}.")


@rule_of.register
def _(e: attack.Attacked) -> str:
    reaction = "Detection is d100 + (PER + LCK)" if e.sneak else "To-Dodge is d100 + (AGL + LCK)"
    critical = "Every sneak attack that hits" if e.sneak else f"A margin of {attack.CRITICAL_AT} or more"
    return (
        f"To-Hit is d100 + (STR or PER + LCK) x {attack.STAT_TIMES}, and {reaction} x {attack.STAT_TIMES}. "
        "A lower To-Hit misses, and a tie deals half. "
        f"Damage is d20 + STR or PER + WPN + level x {attack.LEVEL_TIMES}. "
        f"{critical} is a critical, for WPN x {attack.CRITICAL_WPN_TIMES} more."
    )


@rule_of.register
def _(e: spoils.XpEarned) -> str:
    return (
        "A side's surviving player characters share what its beaten enemies are worth, "
        "and each critical adds more."
    )
