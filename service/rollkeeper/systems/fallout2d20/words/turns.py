"""Actions, tests, Action Points and Luck, in words."""

from collections.abc import Iterable

from rollkeeper.systems.fallout2d20.rules import numbers, overrides
from rollkeeper.systems.fallout2d20.rules.character.fighter import AskedTest
from rollkeeper.systems.fallout2d20.rules.checks import asking, paused_tests, points, skill_tests, tasks
from rollkeeper.systems.fallout2d20.rules.checks.rolls import Hand, Reroll, SkillTest
from rollkeeper.systems.fallout2d20.rules.checks.skill_tests import Purpose
from rollkeeper.systems.fallout2d20.rules.combat import attack, pauses
from rollkeeper.systems.fallout2d20.rules.fight import Pool, zone_name
from rollkeeper.systems.fallout2d20.rules.turn import actions, movement, rounds, tactics
from rollkeeper.systems.fallout2d20.rules.turn.actions import ActionKind
from rollkeeper.views.words.sentence import Sentence, describe, listed, named, quoted, sum_of, words

_OWNERS = {Pool.PARTY: "The party", Pool.GM: "The GM"}
_AP_USES = {
    "d20s": "d20s",
    "minorAction": "a minor action",
    "majorAction": "a major action",
    "defense": "Defense",
    "perk": "a perk",
}
_AP_SOURCES = {
    "successes": "spare successes",
    "d20s": "a player's d20s",
    "complication": "a complication",
    "perk": "a perk",
}
_LUCK_USES = {
    "luckyTiming": "Lucky Timing",
    "stackedDeck": "Stacked Deck",
    "missFortune": "Miss Fortune",
    "luckOfTheDraw": "Luck of the Draw",
    "perk": "a perk",
}
_PURPOSES = {
    Purpose.DEFEND: "defends",
    Purpose.RALLY: "rallies",
    Purpose.DYING: "clings to life",
    Purpose.SLEEP: "sleeps on their injuries",
    Purpose.FIRST_AID: "gives First Aid to",
    Purpose.STOP_PERSISTENT: "tries to stop the Persistent damage on",
    Purpose.OPPOSE: "opposes",
}


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number} {one if number == 1 else many or f'{one}s'}"


def faces(dice: Iterable[int]) -> str:
    return ", ".join(map(str, dice)) or "none"


def rerolls(rerolled: Iterable[Reroll]) -> str:
    return "".join(
        f" Die {r.die} was {r.was}, re-rolled by {named(r.perk or r.allowed_by.capitalize())}."
        for r in rerolled
    )


def _hand(hand: Hand) -> str:
    tag = "" if hand.tag_rank is None else f", tagged at {hand.tag_rank}"
    return f"{faces(hand.faces)} against {sum_of(hand.target_number)}{tag}."


def _dice(test: SkillTest) -> str:
    helpers = "".join(f" {named(helper.roller)} assists: {_hand(helper)}" for helper in test.helpers)
    widened = f" Complications from {test.complication_from}." if test.complication_from < 20 else ""
    return f"d20s: {_hand(test.leader)}{rerolls(test.rerolls)}{helpers}{widened}"


def _working(test: SkillTest) -> str:
    return f"{_dice(test)} Difficulty: {sum_of(test.difficulty)}."


def _score(test: SkillTest) -> str:
    return f"{counted(test.successes, 'success', 'successes')} against difficulty {test.difficulty.total}"


@describe.register
def _(e: skill_tests.Tested) -> Sentence:
    test, whom = e.skill_test, f" {named(e.against)}" if e.against else ""
    if e.test_purpose is Purpose.TEST:
        rolled = " + ".join(words(term.code) for term in test.leader.target_number.terms[:2])
        deed = f"tests {rolled}{whom and f' against{whom}'}{f' for {quoted(e.label)}' if e.label else ''}"
    else:
        deed = f"{_PURPOSES[e.test_purpose]}{whom}"
    if e.test_purpose is Purpose.OPPOSE:
        return Sentence(
            f"{named(e.actor)} {deed}: {counted(test.successes, 'success', 'successes')}.", _dice(test)
        )
    return Sentence(
        f"{named(e.actor)} {deed}: {_score(test)}, {'passed' if test.passed else 'failed'}.", _working(test)
    )


def asked_in_words(asked: AskedTest) -> str:
    purpose = f", for {quoted(asked.label)}" if asked.label else ""
    return f"{words(asked.attribute)} + {words(asked.skill)} at difficulty {asked.difficulty}{purpose}"


@describe.register
def _(e: asking.TestAsked) -> Sentence:
    if e.asked_test is None:
        return Sentence(f"The GM no longer asks a test of {listed(e.names)}.")
    return Sentence(f"The GM asks {listed(e.names)} to test {asked_in_words(e.asked_test)}.")


@describe.register
def _(e: paused_tests.TestPaused) -> Sentence:
    return Sentence(f"The test is paused: {named(e.actor)} may re-roll a d20, or keep the dice.")


@describe.register
def _(e: paused_tests.TestRerolled) -> Sentence:
    test = e.skill_test
    outcome = "passing" if test.passed else "failing"
    return Sentence(f"{named(e.actor)} re-rolls a d20: {_score(test)}, {outcome}.", _working(test))


@describe.register
def _(e: paused_tests.TestSettled) -> Sentence:
    test = f"{named(e.actor)}'s test{f' for {quoted(e.label)}' if e.label else ''}"
    return Sentence(
        f"{test} is dropped." if e.passed is None else f"{test} stands: {'passed' if e.passed else 'failed'}."
    )


@describe.register
def _(e: attack.Attacked) -> Sentence:
    verb = "sneak attacks" if e.sneak else "attacks"
    deed = f"{named(e.actor)} {verb} {named(e.target)} with {named(e.weapon)}"
    return Sentence(
        f"{deed}: {_score(e.skill_test)}, {'a hit' if e.hit else 'a miss'}.", _working(e.skill_test)
    )


@describe.register
def _(e: skill_tests.Complicated) -> Sentence:
    suffered = f"{named(e.name)} suffers {counted(e.complications, 'complication')}."
    if e.ignored_by is None:
        return Sentence(suffered)
    ignored = f"{named(e.name)}'s {named(e.ignored_by)} is Reliable, and ignores a complication."
    return Sentence(f"{ignored} {suffered}" if e.complications else ignored)


@describe.register
def _(e: attack.AttackPaused) -> Sentence:
    dice = f"up to {numbers.COMBAT_DICE_A_REROLL} combat dice" if e.after_damage else "a d20"
    return Sentence(f"The attack is paused: {named(e.actor)} may re-roll {dice}, or keep the dice.")


@describe.register
def _(e: pauses.PauseEnded) -> Sentence:
    outcome = "is dropped" if e.abandoned else "goes on"
    return Sentence(f"{named(e.actor)}'s paused attack {outcome}.", routine=not e.abandoned)


@describe.register
def _(e: pauses.LocationRerolled) -> Sentence:
    return Sentence(f"{named(e.actor)} re-rolls the hit location by {named(e.perk)}: d20 {e.location_die}.")


@describe.register
def _(e: attack.ReconChanged) -> Sentence:
    if e.marked:
        return Sentence(f"{named(e.actor)} marks {named(e.target)}: the next ally to attack re-rolls a d20.")
    return Sentence(f"{named(e.actor)}'s mark on {named(e.target)} is used up.", routine=True)


@describe.register
def _(e: points.PoolsSet) -> Sentence:
    return Sentence(f"The party has {e.ap.party} AP, and the GM {e.ap.gm}.")


@describe.register
def _(e: points.ApSpent) -> Sentence:
    spare = f", {e.from_successes} from spare successes" if e.from_successes else ""
    spent = f"{named(e.name)} spends {e.amount} AP on {_AP_USES.get(e.ap_use, e.ap_use)}{spare}."
    return Sentence(f"{spent} {_OWNERS[e.ap_pool]} has {e.ap_left}.")


@describe.register
def _(e: points.ApGained) -> Sentence:
    may_be_full = e.ap_pool is Pool.PARTY and e.ap_left >= numbers.PARTY_AP_LIMIT
    much = (
        e.amount_gained if e.amount_gained is not None else f"up to {e.amount}" if may_be_full else e.amount
    )
    working = [f"{named(term.source or '')} lets it save {term.value} more." for term in e.limit_raised]
    if e.amount_gained is not None and e.amount_gained < e.amount:
        working.append(f"It has no room for {e.amount - e.amount_gained} more.")
    return Sentence(
        f"{_OWNERS[e.ap_pool]} gains {much} AP for {_AP_SOURCES[e.ap_source]}, and has {e.ap_left}.",
        " ".join(working),
    )


@describe.register
def _(e: points.LuckSpent) -> Sentence:
    detail = f": {quoted(e.detail)}" if e.detail else ""
    return Sentence(f"{named(e.name)} spends Luck on {_LUCK_USES[e.luck_use]}, leaving {e.left}{detail}.")


@describe.register
def _(e: actions.ActionTaken) -> Sentence:
    if e.triggered_by:
        return Sentence(f"{named(e.actor)} takes the action readied for {quoted(e.triggered_by)}.")
    if verb := {ActionKind.AIM: "aims", ActionKind.PASS: "passes"}.get(e.action_kind):
        return Sentence(f"{named(e.actor)} {verb}.")
    size = "major" if e.major else "minor"
    return Sentence(f"{named(e.actor)} takes a {size} action: {words(e.action_kind)}.", routine=True)


@describe.register
def _(e: tasks.AssistOffered) -> Sentence:
    order = f", with the order {quoted(e.label)}" if e.label else ""
    return Sentence(f"{named(e.actor)} will assist {named(e.target)}'s next test{order}.")


@describe.register
def _(e: movement.Moved) -> Sentence:
    cover = f", behind {counted(e.cover, 'die', 'dice')} of cover" if e.cover else ""
    return Sentence(
        f"{named(e.actor)} moves, and is {'prone' if e.prone else 'standing'} in {zone_name(e.zone)}{cover}."
    )


@describe.register
def _(e: movement.ReachChanged) -> Sentence:
    return Sentence(f"{named(e.name)} is in reach of {listed(e.in_reach_of) or 'nobody'}.", routine=True)


@describe.register
def _(e: tactics.WeaponDrawn) -> Sentence:
    return Sentence(f"{named(e.actor)} takes {named(e.weapon)} in hand.")


@describe.register
def _(e: tactics.Interacted) -> Sentence:
    return Sentence(f"{named(e.actor)} interacts: {quoted(e.deed)}.")


@describe.register
def _(e: tactics.Defended) -> Sentence:
    return Sentence(f"{named(e.actor)} has +{e.amount} Defense until their next turn.")


@describe.register
def _(e: tactics.Readied) -> Sentence:
    return Sentence(f"{named(e.actor)} readies an action for {quoted(e.trigger)}.")


@describe.register
def _(e: tactics.OrdersGiven) -> Sentence:
    parry, luck = ("will" if order else "will not" for order in (e.parries, e.luck_when_dying))
    return Sentence(f"{named(e.actor)} {parry} parry, and {luck} spend Luck when dying.")


@describe.register
def _(e: rounds.InitiativeCounted) -> Sentence:
    score = e.initiative_score
    return Sentence(f"{named(e.name)} has initiative {score.total}.", f"{sum_of(score)}.", routine=True)


@describe.register
def _(e: rounds.ActionsRenewed) -> Sentence:
    return Sentence(f"{named(e.name)} has their actions again.", routine=True)


@describe.register
def _(e: rounds.StunWaned) -> Sentence:
    state = "stunned for their next turn" if e.still_stunned else "no longer stunned"
    return Sentence(f"{named(e.name)} is {state}.", routine=True)


@describe.register
def _(e: rounds.ConditionsCleared) -> Sentence:
    return Sentence("Whatever lasts only a fight is cleared.", routine=True)


@describe.register
def _(e: overrides.ConditionsSet) -> Sentence:
    values = ((key, value) for key, value in e.as_json().items() if key not in ("type", "name"))
    changes = ", ".join(f"{words(key)} {str(value).lower()}" for key, value in values)
    return Sentence(f"The GM changes {named(e.name)}'s turn: {changes}.")
