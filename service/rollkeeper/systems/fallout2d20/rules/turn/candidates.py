"""What a combatant might do. The table weeds out what would be refused, and this what would be pointless."""

from collections.abc import Iterator

from rollkeeper.rules.commands.turns import EndTurn
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.state.game import Status, allied
from rollkeeper.systems.fallout2d20.rules.care import items
from rollkeeper.systems.fallout2d20.rules.care.first_aid import FirstAid, Goal
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.skills import Skill
from rollkeeper.systems.fallout2d20.rules.checks import points, tasks
from rollkeeper.systems.fallout2d20.rules.combat import pauses
from rollkeeper.systems.fallout2d20.rules.combat.persistent import StopPersistent
from rollkeeper.systems.fallout2d20.rules.combat.targeting import Attack
from rollkeeper.systems.fallout2d20.rules.fight import Attempt, Fight
from rollkeeper.systems.fallout2d20.rules.turn import movement, rounds, tactics


def candidates(game: Fight, actor: Fighter) -> Iterator[Command]:
    if game.paused:
        yield from _answers(game.paused, actor.name)
        return
    for other in game.combatants:
        if allied(actor, other):
            yield from _help(actor, other)
        else:
            for weapon in actor.sheet.arms:
                yield Attack(actor=actor.name, target=other.name, weapon=weapon.name)
    yield from _moves(actor)
    yield from _on_their_own(actor)


def _answers(attempt: Attempt, name: str) -> Iterator[Command]:
    yield pauses.Resume(actor=name)
    for die in range(len((attempt.damage or attempt.test.leader).faces)):
        yield pauses.RerollDice(actor=name, which=(die + 1,))


def _help(actor: Fighter, ally: Fighter) -> Iterator[Command]:
    name = actor.name
    for item in dict.fromkeys(map(items.called, actor.sheet.items)):
        yield items.UseItem(actor=name, item=item, target=ally.name)
    for goal in Goal:
        if goal is not Goal.HEAL or ally.hp < ally.max_hp or ally.status is Status.DOWN:
            yield FirstAid(actor=name, target=ally.name, goal=goal, wake=not ally.active)
    if ally.conditions.persistent:
        yield StopPersistent(actor=name, target=ally.name)
    yield tasks.Assist(actor=name, target=ally.name)
    if ally.npc:
        yield tasks.CommandNpc(actor=name, target=ally.name)


def _moves(actor: Fighter) -> Iterator[Command]:
    if actor.sheet.prone or actor.conditions.in_reach_of:
        yield movement.Move(actor=actor.name)
    for kind, step in ((movement.Move, 1), (movement.Sprint, 2)):
        for zone in (actor.sheet.zone - step, actor.sheet.zone + step):
            if abs(zone) <= 10_000:
                yield kind(actor=actor.name, to=zone)


def _on_their_own(actor: Fighter) -> Iterator[Command]:
    name = actor.name
    if not actor.turn.aimed and not actor.turn.attacked:
        yield tactics.Aim(actor=name)
    for weapon in actor.sheet.weapons:
        if weapon.stowed:
            yield tactics.Draw(actor=name, weapon=weapon.name)
    yield tactics.Defend(actor=name)
    yield tactics.Rally(actor=name)
    yield tactics.Ready(actor=name, trigger="An enemy acts")
    yield tactics.Interact(actor=name, label="Uses something nearby")
    yield tasks.Test(actor=name, skill=Skill.ATHLETICS)
    yield rounds.LuckyTiming(actor=name)
    yield points.LuckOfTheDraw(actor=name, detail="Something useful is at hand")
    if not actor.turn.majors and not actor.stunned:
        yield tactics.Pass(actor=name)
    yield EndTurn(actor=name)
