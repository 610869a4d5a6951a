"""The most steps that turns, attacks and triggers could take. `rules/engine/workload.py` says what for."""

from collections.abc import Iterable, Sequence

from rollkeeper.base import limits
from rollkeeper.rules.engine.workload import (
    A_TURN,
    DICE_A_STEP,
    ROUNDS,
    of_effects,
    own_rules,
    rules_of,
    weighted,
)
from rollkeeper.rules.perks.rule import Rule
from rollkeeper.rules.perks.using import at_hand
from rollkeeper.rules.state.game import Status
from rollkeeper.rules.state.modifiers import working
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.combat import hits
from rollkeeper.systems.fallout2d20.rules.fight import Attempt, Fight
from rollkeeper.systems.fallout2d20.rules.perks.vocabulary import VOCABULARY

# The damage, the perks that counted, a drop, a fall, and the injuries with what each does at once.
_A_BLOW = 6
_AN_AIMED_BLOW = 10
_A_TEST = 8
_A_TRIGGER = 4
# Each gain of AP asks every player character's perks for the limit, and a newcomer everyone's initiative.
_ASKED_IN_A_STEP = 4
_COMPARED_IN_A_STEP = 40


def of_blow(victim: Fighter) -> int:
    """One that falls on a location, where it strains every treated injury."""
    return _AN_AIMED_BLOW + 2 * sum(injury.treated for injury in victim.sheet.injuries)


def _of_trigger(game: Fight, rule: Rule) -> int:
    amount = VOCABULARY.most[rule.stat] if rule.per or rule.roll else rule.add or 0
    steps = _A_TRIGGER + (rule.roll or 0) // DICE_A_STEP
    match rule.stat:
        case "ap":
            return steps + len(game.combatants) // _ASKED_IN_A_STEP
        case "injury":
            return steps + 2 * amount
        case "damage" | "selfDamage":
            return steps + amount // DICE_A_STEP + _A_BLOW
        case "splashDamage":
            return steps + amount // DICE_A_STEP + _A_BLOW * amount
        case "zoneDamage":
            return steps + amount // DICE_A_STEP + _A_BLOW * sum(c.present for c in game.combatants)
    return steps


def of_triggers(game: Fight, rules: Iterable[Rule], *moments: str) -> int:
    each = sorted((_of_trigger(game, rule) for rule in rules if rule.at in moments), reverse=True)
    return sum(each[: limits.TRIGGERS])


def _of_a_turn_end(fighter: Fighter) -> int:
    """Bleeding, and each Persistent damage."""
    dice = (numbers.BLEEDING_DICE, *(each.dice for each in fighter.conditions.persistent))
    return sum(1 + count // DICE_A_STEP + of_blow(fighter) for count in dice)


def of_turns(game: Fight) -> int:
    """A turn passes by itself if its holder is away or dying, or drops as it starts."""
    house = [rule for rule in rules_of(game.options.house_rules) if rule.at]
    steps, awaited = 0, 0
    for fighter in (fighter for fighter in game.combatants if fighter.present):
        rules = [*house, *own_rules(fighter)]
        start = of_triggers(game, rules, "turnStart") if rules else 0
        turn = A_TURN
        if Status.DYING in (fighter.status, fighter.status_at_zero()) or fighter.open_test:
            turn += _A_TEST + (of_triggers(game, rules, "complication", "failure") if rules else 0)
        if fighter.away or fighter.conditions.persistent or fighter.name == game.turn:
            turn += _of_a_turn_end(fighter)
        if fighter.away:
            turn += start
        elif any(rule.at == "turnStart" and rule.stat == "selfDamage" for rule in rules):
            steps += start
        else:
            awaited = max(awaited, start)
        entering = 2 + len(game.combatants) // _COMPARED_IN_A_STEP
        steps += ROUNDS * turn + entering + (of_triggers(game, rules, "fightStart") if rules else 0)
    unanswered = of_attack(game, game.paused) if game.paused and game[game.paused.actor].away else 0
    return weighted(game, steps + awaited) + of_effects(game) + unanswered


def of_attack(game: Fight, attempt: Attempt) -> int:
    attacker = game[attempt.actor]
    gear = attempt.weapon.perks
    rules = [*own_rules(attacker), *rules_of((*gear, *game.options.house_rules))]
    on_a_hit = of_triggers(game, rules, "hit", "critical")
    # Each victim may also be irradiated, broken and stunned, and burn as their turns pass.
    besides = 3 + bool(attempt.effect("radioactive")) * _AN_AIMED_BLOW
    steps = _A_TEST + of_triggers(game, rules, "complication", "failure") + of_triggers(game, rules, "kill")
    victims = most_hits(game, attempt)
    if attempt.perk_terms_for("extraTargets") and attempt.effect("spread"):
        victims += [(victim, most_dice(attempt)) for victim in hits.next_in_line(game, attempt)]
    for victim, count in victims:
        blow = of_blow(victim) + (1 + victim.sheet.cover) // DICE_A_STEP
        steps += count * (blow + on_a_hit) + besides + bool(attempt.effect("persistent")) * ROUNDS * 2 * blow
    chosen = (perk for perk in at_hand(game, attacker, gear) if perk.name in attempt.use)
    paid = sum(2 + (perk.cost.luck if perk.cost else 0) for perk in chosen)
    again = len(hits.next_in_line(game, attempt)) if attempt.perk_terms_for("extraTargets") else 0
    return weighted(game, steps) + paid * (1 + again)


def of_sleep(game: Fight, sleepers: Iterable[Fighter]) -> int:
    house = list(rules_of(game.options.house_rules))
    each = (
        _A_TEST + len(f.effects) + of_triggers(game, [*house, *own_rules(f)], "complication", "failure")
        for f in sleepers
    )
    return weighted(game, sum(each))


def of_using(game: Fight, rules: Sequence[Rule]) -> int:
    return weighted(game, of_triggers(game, rules, "use"))


def most_dice(attempt: Attempt) -> int:
    """In its damage roll."""
    added = sum(max(0, term.value) for term in attempt.perk_terms_for("damageDice", "meleeBonus"))
    bought = attempt.weapon.fire_rate * attempt.dice_a_shot + numbers.MOST_AP_ON_DAMAGE
    return working(*attempt.dice).total + added + bought


def most_hits(game: Fight, attempt: Attempt) -> list[tuple[Fighter, int]]:
    """Everyone whom it could hit, and how often."""
    each = 1 + max(0, most_dice(attempt)) * bool(attempt.effect("spread"))
    victims = [(victim, each) for victim in hits.victims(game, attempt)]
    victims += [(victim, 1) for victim in hits.next_in_burst(game, attempt)]
    if attempt.perk_terms_for("arc", "extraTargets"):
        victims += [(victim, 2) for victim in hits.next_in_line(game, attempt)]
    return victims
