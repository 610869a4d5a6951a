"""To-Hit against To-Dodge, and the damage that follows."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from rollkeeper.base.model import Name, Text, ThingName
from rollkeeper.base.names import find
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import fights, health, turns
from rollkeeper.rules.engine.command import ActorCommand, Command
from rollkeeper.rules.engine.event import Event, Glimpsed
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.perks import triggers, using
from rollkeeper.rules.perks.perk import Perk, PerkNames
from rollkeeper.rules.perks.situation import Situation, situation, weapon_words
from rollkeeper.rules.state.game import Phase, Status
from rollkeeper.rules.state.modifiers import Modifiers, Term, Working, bonuses, working
from rollkeeper.systems.nukaloha.rules import posts
from rollkeeper.systems.nukaloha.rules.fight import Fight
from rollkeeper.systems.nukaloha.rules.sheet import WeaponKind

CRITICAL_AT = 80
STAT_TIMES = 10
LEVEL_TIMES = 2
CRITICAL_WPN_TIMES = 4


class Attack(ActorCommand):
    """Attack, which takes the turn. The first attack starts the fight."""

    key = "attack"

    target: Name
    """Who is attacked."""
    weapon: ThingName
    """One of the attacker's weapons, or Unarmed."""
    sneak: bool = False
    """A sneak attack: free if it opens the fight, and afterwards only with the GM's approval."""
    non_lethal: bool = False
    """Leave the target down, not dead, at 0 HP."""
    modifiers: Modifiers = ()
    """Modifiers for this attack alone, on either side of it."""
    use: PerkNames = ()
    """The perks to use, of those that count only when they are named."""


class ApproveSneak(Command):
    """Allow a combatant one sneak attack in mid-fight."""

    key = "approveSneak"

    actor: Name
    """Who may make it."""


class SneakApproved(Event):
    """The GM allowed a sneak attack."""

    type: Literal["sneakApproved"] = "sneakApproved"
    actor: str
    """Who may make it."""

    def apply(self, game: Fight) -> Fight:
        return game.changing(self.actor, sneak_approved=True)


class Attacked(Event):
    """An attack was rolled."""

    type: Literal["attacked"] = "attacked"
    actor: str
    """Who attacked."""
    target: str
    """Whom."""
    weapon: Text
    """With what."""
    sneak: bool
    """Whether it was a sneak attack, met by Detection in place of To-Dodge."""
    to_hit: Working
    """The attacker's To-Hit."""
    to_dodge: Working
    """The target's To-Dodge, or Detection."""
    margin: int
    """The Attack value: the one less the other. Below 0 misses, and exactly 0 hits for half."""
    hit: bool
    """Whether it hit."""
    critical: bool
    """Whether it was a critical hit."""
    critical_at: Working
    """The Attack value that a critical needed."""
    damage_roll: Working | None = None
    """The damage, with any critical's, before halving."""
    dealt: int | None = None
    """The damage dealt."""
    damage_taken: Annotated[Working | None, needs("perks"), ADDED] = None
    """What the target's perks made of the damage, if they changed it."""

    def apply(self, game: Fight) -> Fight:
        if not self.critical and not self.sneak:
            return game
        actor = game[self.actor]
        approved = actor.sneak_approved and not self.sneak
        return game.changing(actor.name, criticals=actor.criticals + self.critical, sneak_approved=approved)

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.actor, against=self.target, landed=self.hit)


class Result(NamedTuple):
    hit: bool
    tied: bool
    critical: bool


@dataclass(frozen=True)
class Declared:
    """An attack that is allowed, with all that will be added to its dice."""

    actor: str
    target: str
    weapon: str
    sneak: bool
    to_hit: tuple[Term, ...]
    to_dodge: tuple[Term, ...]
    critical_at: Working
    damage: tuple[Term, ...]
    critical_damage: tuple[Term, ...]
    attackers: Situation
    targets: Situation
    use: tuple[Perk, ...]

    def result(self, margin: int) -> Result:
        hit = margin >= 0
        return Result(
            hit, tied=margin == 0, critical=hit and (self.sneak or margin >= self.critical_at.total)
        )

    def damage_roll(self, d20: int, critical: bool) -> Working:
        terms = (Term(code="d20", value=d20), *self.damage, *(self.critical_damage if critical else ()))
        return working(
            *(self.attackers.given("critical") if critical else self.attackers).extend("damage", *terms)
        )

    def dealt(self, damage: Working, result: Result) -> tuple[int, Working | None]:
        """What the target loses, and the sum for it if their perks had a say."""
        amount = max(0, damage.total // 2 if result.tied else damage.total)
        perks = self.targets.given("critical") if result.critical else self.targets
        taken = perks.changed("damageTaken", "damage", amount)
        return taken.total if taken else amount, taken


def size_up(game: Fight, command: Attack) -> Declared:
    attacker, target = game.find(command.actor, "actor"), game.find(command.target, "target")
    weapon = find(attacker.sheet.arms, command.weapon, f"weapon of {attacker.name}'s", "weapon")
    if target is attacker:
        raise Refusal(Code.INVALID_TARGET, "Nobody can attack themselves. Choose another target.", "target")
    health.require_present(target)

    kinds = (weapon.kind, "sneak") if command.sneak else (weapon.kind,)
    everyones = (*game.options.modifiers, *command.modifiers)
    for_attacker = (*attacker.modifiers, *weapon.modifiers, *everyones)
    for_target = (*target.modifiers, *everyones)
    use = using.usable(game, attacker, command.use, weapon.perks)
    words = (*kinds, *weapon_words(weapon.name, weapon.keywords))
    chosen = tuple(perk.name for perk in use)
    mine = situation(game, attacker, target, words=words, gear=weapon.perks, use=chosen)
    theirs = situation(game, target, attacker, words=words)
    mine, theirs = (perks.given(wpn=weapon.wpn, round=max(1, game.round)) for perks in (mine, theirs))
    stat = "str" if weapon.kind is WeaponKind.MELEE else "per"
    guard, reaction = ("per", "detection") if command.sneak else ("agl", "toDodge")
    wpn = mine.extend("wpn", Term(code="wpn", value=weapon.wpn))

    return Declared(
        actor=attacker.name,
        target=target.name,
        weapon=weapon.name,
        sneak=command.sneak,
        to_hit=mine.extend(
            "toHit",
            *mine.attribute(stat, STAT_TIMES),
            *mine.attribute("lck", STAT_TIMES),
            *bonuses(for_attacker, "toHit", *kinds),
        ),
        to_dodge=theirs.extend(
            reaction,
            *theirs.attribute(guard, STAT_TIMES),
            *theirs.attribute("lck", STAT_TIMES),
            *bonuses(for_target, reaction, *kinds),
        ),
        critical_at=working(
            *mine.extend(
                "critThreshold",
                Term(code="base", value=CRITICAL_AT),
                *bonuses(for_attacker, "critThreshold", *kinds),
            )
        ),
        damage=(
            *mine.attribute(stat),
            *wpn,
            Term(code="level", value=attacker.sheet.level, times=LEVEL_TIMES),
            *bonuses(for_attacker, "damage", *kinds),
        ),
        critical_damage=mine.given("critical").extend(
            "critDamage",
            Term(code="critical", value=working(*wpn).total, times=CRITICAL_WPN_TIMES),
            *bonuses(for_attacker, "critDamage", *kinds),
        ),
        attackers=mine,
        targets=theirs,
        use=use,
    )


def attack(play: Play[Fight], command: Attack) -> None:
    play.allow_modifiers(command.modifiers)
    if play.game.phase is Phase.SETUP:
        initiator = play.game.find(command.actor, "actor")
        turns.require_active(initiator)
        fights.open_fight(play, initiator.name)
    opens_the_fight = play.game.round == 1 and not play.game.acted
    actor = posts.take_turn(play, command.actor)
    if not actor.active:
        return
    if command.sneak and not opens_the_fight and not actor.sneak_approved:
        message = "Once the fight has begun, a sneak attack needs the GM's `approveSneak` first."
        raise Refusal(Code.NEEDS_APPROVAL, message, "sneak")
    declared = size_up(play.game, command)
    using.mark_blind(play, declared.actor, declared.use, declared.target)

    to_hit = working(Term(code="d100", value=play.roll(100, declared.actor)), *declared.to_hit)
    to_dodge = working(Term(code="d100", value=play.roll(100, declared.target)), *declared.to_dodge)
    margin = to_hit.total - to_dodge.total
    result = declared.result(margin)
    damage = dealt = taken = None
    if result.hit:
        damage = declared.damage_roll(play.roll(20, declared.actor), result.critical)
        dealt, taken = declared.dealt(damage, result)
    using.mark_used(play, actor.name, declared.use, using.perks_in(to_hit, declared.critical_at, damage))
    play.record(
        Attacked(
            actor=declared.actor,
            target=declared.target,
            weapon=declared.weapon,
            sneak=command.sneak,
            to_hit=to_hit,
            to_dodge=to_dodge,
            margin=margin,
            hit=result.hit,
            critical=result.critical,
            critical_at=declared.critical_at,
            damage_roll=damage,
            dealt=dealt,
            damage_taken=taken,
        )
    )
    if dealt is not None:
        at_zero = Status.DOWN if command.non_lethal else Status.DEAD
        health.hurt(play, declared.target, dealt, at_zero)
        triggers.after_hit(play, declared.attackers, result.critical, declared.use, at_zero)
    turns.finish_turn(play)


def approve_sneak(play: Play[Fight], command: ApproveSneak) -> None:
    actor = play.game.find(command.actor, "actor")
    turns.require_active(actor)
    if actor.sneak_approved:
        raise Refusal(Code.NOTHING_TO_DO, f"{actor.name} already has approval for one sneak attack.", "actor")
    play.record(SneakApproved(actor=actor.name))
