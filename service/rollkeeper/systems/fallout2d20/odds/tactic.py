"""How simulated combatants fight in Fallout 2d20."""

from collections.abc import Iterator

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.state.game import Status, allied
from rollkeeper.systems.fallout2d20.rules.care.first_aid import FirstAid, Goal
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Part
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.skills import MELEE_SKILLS
from rollkeeper.systems.fallout2d20.rules.character.weapons import UNARMED, Range, Weapon
from rollkeeper.systems.fallout2d20.rules.combat.targeting import Attack, size_up
from rollkeeper.systems.fallout2d20.rules.fight import Fight, pool_of
from rollkeeper.systems.fallout2d20.rules.turn.movement import Move, Sprint
from rollkeeper.systems.fallout2d20.rules.turn.tactics import Aim, Draw
from rollkeeper.views.odds.analysis import quarry

TACTIC = (
    "Everyone attacks the nearest enemy, or of those the one with the fewest HP, once a turn, with their "
    "first listed weapon that they can use. They close to its range, unless shooting from cover. The minor "
    "action draws, moves, stands up, steps out of reach or aims. They buy one d20 if they have the AP, and "
    "spend no Luck or items. Perks count, but for those that must be chosen. "
    "Once no enemy stands, they try to stabilise their dying."
)


def attempts(game: Fight, actor: Fighter) -> Iterator[Command]:
    if not actor.active or actor.turn.majors or actor.stunned:
        return
    name, buy_dice = actor.name, min(1, game.ap.of(pool_of(actor)))
    if target := quarry(game, actor, lambda enemy: abs(enemy.sheet.zone - actor.sheet.zone)):
        weapon = next((w for w in actor.sheet.arms if _usable(game, actor, w, target)), UNARMED)
        if not actor.turn.minors:
            yield from _preparations(game, actor, weapon, target)
        yield Attack(actor=name, target=target.name, weapon=weapon.name, buy_dice=buy_dice)
    elif patient := next((c for c in game.combatants if c.status is Status.DYING and allied(actor, c)), None):
        yield from _approach(actor, patient, sprint=True)
        yield FirstAid(actor=name, target=patient.name, goal=Goal.STABILISE, buy_dice=buy_dice)


def _usable(game: Fight, actor: Fighter, weapon: Weapon, target: Fighter) -> bool:
    """Whether it could attack, once drawn and brought to the target."""
    ready = game.changing_weapon(actor.name, weapon.name, stowed=False) if weapon.stowed else game
    try:
        attack = Attack(actor=actor.name, target=target.name, weapon=weapon.name)
        size_up(ready.changing_sheet(actor.name, zone=target.sheet.zone), attack)
    except Refusal:
        return False
    return True


def _preparations(game: Fight, actor: Fighter, weapon: Weapon, target: Fighter) -> Iterator[Command]:
    if weapon.stowed:
        yield Draw(actor=actor.name, weapon=weapon.name)
    melee, gap = weapon.skill in MELEE_SKILLS, abs(target.sheet.zone - actor.sheet.zone)
    out_of_range = weapon.range is not Range.EXTREME and gap > tuple(Range).index(weapon.range)
    # On an injured leg any move costs the attack, so it is made only when there could be none.
    nimble = not actor.hurt_in(Part.LEG)
    if nimble and actor.sheet.prone:
        yield Move(actor=actor.name)
    if melee or (nimble and out_of_range and not actor.sheet.cover):
        yield from _approach(actor, target, sprint=melee)
    if nimble and not melee and not weapon.qualities.close_quarters and game.enemies_in_reach(actor):
        yield Move(actor=actor.name)
    yield Aim(actor=actor.name)


def _approach(actor: Fighter, other: Fighter, sprint: bool) -> Iterator[Command]:
    if gap := other.sheet.zone - actor.sheet.zone:
        step = 1 if gap > 0 else -1
        if sprint and abs(gap) > 1:
            yield Sprint(actor=actor.name, to=actor.sheet.zone + 2 * step)
        yield Move(actor=actor.name, to=actor.sheet.zone + step)
