"""Initiative, Lucky Timing, and what happens as a turn starts and ends."""

from functools import partial
from typing import Literal

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import turns
from rollkeeper.rules.commands.health import StatusChanged
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import Event, OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party.members import party_of
from rollkeeper.rules.perks.situation import situation
from rollkeeper.rules.state.game import Status
from rollkeeper.rules.state.modifiers import Term, Working
from rollkeeper.systems.fallout2d20.rules.character.fighter import Conditions, Fighter, Turn
from rollkeeper.systems.fallout2d20.rules.character.skills import Attribute, Skill
from rollkeeper.systems.fallout2d20.rules.checks import paused_tests, points, skill_tests
from rollkeeper.systems.fallout2d20.rules.checks.points import LuckUse, PoolsSet
from rollkeeper.systems.fallout2d20.rules.checks.skill_tests import NO_EFFORT, Purpose, Tested
from rollkeeper.systems.fallout2d20.rules.combat import pauses, persistent
from rollkeeper.systems.fallout2d20.rules.fight import Fight
from rollkeeper.systems.fallout2d20.rules.perks import triggers
from rollkeeper.systems.fallout2d20.rules.perks.paying import Payer
from rollkeeper.systems.fallout2d20.rules.turn import actions, movement

_FRESH = Turn()
_UNTROUBLED = Conditions()


class LuckyTiming(ActorCommand):
    """Spend a Luck point to take this round's turn now, before the current combatant has done anything."""

    key = "luckyTiming"


class InitiativeCounted(Event):
    """A combatant's initiative was worked out. It is never rolled."""

    type: Literal["initiativeCounted"] = "initiativeCounted"
    name: str
    """Whose."""
    initiative_score: Working
    """Their initiative."""


class ActionsRenewed(OpenEvent):
    """A combatant has their actions again. Their Defend, readied action and assist lapse."""

    type: Literal["actionsRenewed"] = "actionsRenewed"
    name: str
    """Who."""

    def apply(self, game: Fight) -> Fight:
        return game.changing(self.name, turn=_FRESH)


class StunWaned(OpenEvent):
    """A stunned combatant's turn ended."""

    type: Literal["stunWaned"] = "stunWaned"
    name: str
    """Who."""
    still_stunned: bool
    """Whether they were stunned during it, and so lose the next."""

    def apply(self, game: Fight) -> Fight:
        stuns = game[self.name].conditions.later_stuns if self.still_stunned else ()
        return game.changing_conditions(self.name, stuns=stuns, later_stuns=())


class ConditionsCleared(OpenEvent):
    """All that lasts only a fight is gone: stun, reach, Persistent damage, readied actions and assists."""

    type: Literal["conditionsCleared"] = "conditionsCleared"

    def apply(self, game: Fight) -> Fight:
        fresh = tuple(fighter.but(turn=_FRESH, conditions=_UNTROUBLED) for fighter in game.combatants)
        return game.but(combatants=fresh)


def start(play: Play[Fight], initiator: str | None) -> None:
    play.record(ConditionsCleared())
    play.record(PoolsSet(ap=play.game.ap))
    fighters = sorted((f for f in play.game.combatants if f.takes_turns), key=partial(_precedence, play.game))
    for fighter in fighters:
        _enter(play, fighter)
    play.record(turns.OrderSet(order=tuple(fighter.name for fighter in fighters)))
    play.record(turns.RoundStarted(round=0, only_for=initiator) if initiator else turns.RoundStarted(round=1))


def place(play: Play[Fight], name: str) -> None:
    """By initiative. If the round has gone past that place, their first turn is in the next."""
    game, newcomer = play.game, play.game[name]
    mine = _precedence(game, newcomer)
    at = next(
        (n for n, other in enumerate(game.order) if _precedence(game, game[other]) > mine), len(game.order)
    )
    gone_by = at < len(game.order) and set(game.order[: at + 1]) <= set(game.acted)
    _enter(play, newcomer)
    play.record(turns.Placed(name=name, place=at + 1, waits=gone_by or game.round == 0))


def _enter(play: Play[Fight], fighter: Fighter) -> None:
    play.record(InitiativeCounted(name=fighter.name, initiative_score=play.game.initiative_of(fighter)))
    triggers.set_off(play, situation(play.game, fighter), "fightStart")


def _precedence(game: Fight, fighter: Fighter) -> tuple[int, bool, int]:
    return -game.initiative_of(fighter).total, fighter.npc, fighter.id


def lucky_timing(play: Play[Fight], command: LuckyTiming) -> None:
    game = play.game
    turns.require_fighting(game)
    actor = actions.take_none(play, command.actor).actor
    if actor.name in game.acted or game.turn is None:
        message = f"Lucky Timing moves a turn up, and {actor.name} has none still to come in this round."
        raise Refusal(Code.AGAINST_THE_RULES, message, "actor")
    if game[game.turn].turn.minors or game[game.turn].turn.majors:
        message = f"{game.turn} has already acted. Lucky Timing must wait until the next turn begins."
        raise Refusal(Code.NOT_YOUR_TURN, message, "actor")
    points.spend_luck(play, actor.name, LuckUse.LUCKY_TIMING)
    turns.begin_turn(play, actor.name)


def end_turn(play: Play[Fight], command: turns.EndTurn) -> None:
    actions.require_no_pause(play.game, command.actor)
    turns.end_turn(play, command)


def awaited(game: Fight) -> tuple[str, ...]:
    return (game.paused.actor,) if game.paused else turns.whose_turn(game)


def lapse(play: Play[Fight], cause: turns.SkipCause) -> None:
    attempt = play.game.paused
    if attempt is None:
        if play.game.turn and play.game[play.game.turn].open_test:
            paused_tests.resume(play, play.game.turn)
        turns.skip_turn(play, cause)
        return
    play.record(turns.TurnSkipped(name=attempt.actor, skip_cause=cause))
    pauses.finish(play, attempt)
    # A readied attack was made in another's turn, which goes on.
    if play.game.turn == attempt.actor:
        turns.finish_turn(play)


def turn_started(play: Play[Fight], name: str) -> None:
    if play.game[name].turn != _FRESH:
        play.record(ActionsRenewed(name=name))
    cling_to_life(play, name)
    if play.game[name].active:
        triggers.set_off(play, situation(play.game, play.game[name]), "turnStart")


def cling_to_life(play: Play[Fight], name: str) -> None:
    """The test with which a dying character's turn starts, even if Lucky Timing has put it off."""
    fighter = play.game[name]
    if fighter.status is not Status.DYING:
        return
    words = ("dying", *skill_tests.words_of(fighter, Skill.SURVIVAL, Attribute.END, NO_EFFORT))
    perks, payer = situation(play.game, fighter, words=words), Payer(name)
    test = skill_tests.set_up(
        skill_tests.hand(fighter, Skill.SURVIVAL, Attribute.END),
        [Term(code="injuries", value=len(fighter.sheet.injuries))],
        fighter.modifiers,
        perks,
        complication_range=2,
    )
    skill_tests.count_perks(play, test, payer)
    luck = NO_EFFORT.but(miss_fortune=fighter.luck_points * fighter.luck_when_dying)
    test = skill_tests.throw(play, test, luck, payer)
    play.record(Tested(actor=fighter.name, skill_test=test, test_purpose=Purpose.DYING))
    skill_tests.conclude(play, test, perks, payer)
    if not test.passed:
        play.record(StatusChanged(name=fighter.name, status=Status.DEAD))


def turn_ending(play: Play[Fight], name: str) -> None:
    # A lapsed attack may have just won the fight, and the winner would not have had to end this turn.
    if not play.game.is_decided():
        persistent.bleed(play, name)
        persistent.persist(play, name)
    fighter = play.game[name]
    if fighter.conditions.stuns or fighter.conditions.later_stuns:
        play.record(StunWaned(name=name, still_stunned=fighter.stunned_again))


def _drop_the_spent(play: Play[Fight]) -> None:
    """A chem that wears off can leave someone no more HP than their radiation."""
    for fighter in play.game.combatants:
        if fighter.hp == 0 and fighter.active and play.ruleset.has("drop_when_a_chem_ends"):
            play.record(StatusChanged(name=fighter.name, status=fighter.status_at_zero()))


def at_rest(play: Play[Fight]) -> None:
    _drop_the_spent(play)
    paused_tests.drop_if_moot(play)
    movement.stand_up(play)


def tidy(play: Play[Fight]) -> None:
    _drop_the_spent(play)
    paused_tests.drop_if_moot(play)
    pauses.drop_if_moot(play)
    for fighter in play.game.combatants:
        if fighter.conditions.in_reach_of and not fighter.active:
            movement.leave_reach(play, fighter.name)


def night_began(play: Play[Fight]) -> None:
    """The GM begins with a point for each player character, and nothing from earlier complications."""
    play.game = play.game.but(complications=0)
    play.record(PoolsSet(ap=play.game.ap.but(gm=len(party_of(play.game)))))


def fight_ended(play: Play[Fight]) -> None:
    pauses.drop_if_moot(play)
    play.record(ConditionsCleared())
