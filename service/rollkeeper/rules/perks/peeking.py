"""Perks that ask about a foe, and so could tell their owner what a hidden sheet holds.

Nothing here looks at the hidden sheet, so what a player sees is the same whatever it holds.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party.things import called
from rollkeeper.rules.perks.perk import Perk
from rollkeeper.rules.perks.rule import Rule
from rollkeeper.rules.perks.vocabulary import Vocabulary
from rollkeeper.rules.state.game import Combatant, Game
from rollkeeper.rules.state.register import Register

_IN_PLAIN_SIGHT = ("foe.npc", "foe.player")


def peeks(rule: Rule) -> bool:
    compared = (number for each in rule.provided for number in (each.number, each.percent_of or ""))
    asked = (*rule.when, *rule.when_any, *rule.unless, *rule.per, *compared)
    return any(word.startswith("foe.") and word not in _IN_PLAIN_SIGHT for word in asked)


def peeking_rules(game: Game[Any], holder: Combatant, optional: bool = True) -> Iterator[tuple[str, Rule]]:
    """Each with its source: the holder's perks, their things, the effects on them, and the house rules."""
    things = [thing for held in vars(holder.sheet).values() if isinstance(held, tuple) for thing in held]
    perks = (*game.options.house_rules, *(perk for thing in things for perk in getattr(thing, "perks", ())))
    for source in (*things, *perks, *holder.effects):
        if optional or not getattr(source, "optional", False):
            yield from ((called(source), rule) for rule in getattr(source, "rules", ()) if peeks(rule))


def paid_blind(play: Play[Any], chosen: Sequence[Perk], foes: Iterable[str | None]) -> list[Perk]:
    """The chosen perks to pay for before any die, since paying only if they count would tell of a foe."""
    if not chosen or not any(foe and play.register.hides(play.game[foe].id) for foe in foes):
        return []
    theirs = play.ruleset.vocabulary.built_on_the_foe
    blind = [p for p in chosen if any(peeks(r) or (r.stat in theirs and not r.add) for r in p.rules)]
    if play.ruleset.has("veiled_perks"):
        return blind
    if blind and not play.replaying:
        message = f"{blind[0].name} would give away a hidden sheet. Leave it out. {play.ruleset.way_out}"
        raise Refusal(Code.HIDDEN, message, "use")
    return []


def require_no_new_leak(play: Play[Any], register: Register, game: Game[Any]) -> None:
    """For a version that cannot veil a perk. One that always applies cannot be refused when it does."""
    known = play.ruleset.vocabulary
    # Only as it joins does one who lies in wait count, or a player's refusal could tell of it.
    joined = (secret.join or {} for secret in play.register.secrets if secret.seq == play.register.seq)
    hiding = any(join.get("hiddenSheet") for join in joined)
    if (leak := _leak(known, play.register, play.game, hiding)) and not _leak(known, register, game):
        message = (
            f"{leak} would give away a hidden sheet, so a table cannot have both. {play.ruleset.way_out}"
        )
        raise Refusal(Code.AGAINST_THE_RULES, message)


def _leak(known: Vocabulary, register: Register, game: Game[Any], hiding: bool = False) -> str | None:
    if hiding or any(register.hides(each.id) for each in game.combatants):
        for holder in (each for each in game.combatants if not register.hides(each.id)):
            for source, rule in peeking_rules(game, holder, optional=False):
                if rule.at or known.names_perks_beside_dice:
                    return f"{holder.name}'s {source}"
    return None
