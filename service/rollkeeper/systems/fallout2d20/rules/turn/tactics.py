"""The simpler actions: aim, draw, interact, defend, rally, ready and pass. Also standing orders."""

from typing import Literal

from rollkeeper.base.model import Label, Text, ThingName
from rollkeeper.base.names import find
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.engine.event import Event, Glimpsed, OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.perks.perk import PerkNames
from rollkeeper.rules.perks.situation import situation
from rollkeeper.rules.perks.using import at_hand, choose, usable
from rollkeeper.rules.state.modifiers import Term, bonuses
from rollkeeper.systems.fallout2d20.rules import numbers, workload
from rollkeeper.systems.fallout2d20.rules.character.skills import Attribute, Skill
from rollkeeper.systems.fallout2d20.rules.checks import skill_tests
from rollkeeper.systems.fallout2d20.rules.checks.points import ApUse
from rollkeeper.systems.fallout2d20.rules.checks.skill_tests import Effort, Purpose
from rollkeeper.systems.fallout2d20.rules.fight import Fight
from rollkeeper.systems.fallout2d20.rules.perks import paying, triggers
from rollkeeper.systems.fallout2d20.rules.perks.paying import Payer
from rollkeeper.systems.fallout2d20.rules.turn import actions, movement
from rollkeeper.systems.fallout2d20.rules.turn.actions import ActionKind


class Aim(ActorCommand):
    """Minor action: re-roll one d20 of this turn's first attack."""

    key = "aim"
    reveals_no_sheet = True


class Draw(ActorCommand):
    """Minor action: draw a stowed weapon, or pick up a dropped one."""

    key = "draw"

    weapon: ThingName
    """One of the actor's weapons."""
    use: PerkNames = ()
    """The perks to use, such as one that makes it free."""


class Interact(ActorCommand):
    """Minor action: open a door, press a button."""

    key = "interact"
    reveals_no_sheet = True

    label: Label
    """What the actor does."""


class Defend(Effort, ActorCommand):
    """Major action: AGI + Athletics against one's own Defense, for +1 Defense until one's next turn."""

    key = "defend"

    extra_defense: bool = False
    """On a success, spend 2 AP for +1 more, if there are that many."""


class Rally(Effort, ActorCommand):
    """Major action: END + Survival at difficulty 0, for the AP."""

    key = "rally"


class Ready(ActorCommand):
    """Major action: hold a major action, to be sent in another's turn when its trigger comes."""

    key = "ready"
    reveals_no_sheet = True

    trigger: Label
    """What the actor waits for."""


class Pass(ActorCommand):
    """Major action: do nothing. Only `endTurn` ends the turn."""

    key = "pass"
    reveals_no_sheet = True


class UsePerk(ActorCommand):
    """Major action: use an ability that is an action of its own."""

    key = "usePerk"
    needs = "perks"

    perk: ThingName
    """One of the actor's perks that has a rule at `use`."""


class StandingOrders(ActorCommand):
    """Decide ahead what cannot be asked in the middle of another's command. It takes no action."""

    key = "standingOrders"

    parry: bool | None = None
    """Spend 1 AP to parry each melee attack, while there are AP and a Parry weapon."""
    luck_when_dying: bool | None = None
    """Spend Luck to re-roll the failed d20s of a failing test against death."""


class WeaponDrawn(Event):
    """A combatant took a weapon in hand."""

    type: Literal["weaponDrawn"] = "weaponDrawn"
    actor: str
    """Who."""
    weapon: Text
    """The weapon."""

    def apply(self, game: Fight) -> Fight:
        drawn = game.changing_weapon(self.actor, self.weapon, stowed=False)
        return drawn.changing_sheet(self.actor, in_hand=self.weapon)

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.actor)


class Interacted(OpenEvent):
    """A combatant did something to their surroundings."""

    type: Literal["interacted"] = "interacted"
    actor: str
    """Who."""
    deed: str
    """What."""


class Defended(OpenEvent):
    """A combatant's Defense rose until their next turn starts."""

    type: Literal["defenseRaised"] = "defenseRaised"
    actor: str
    """Who."""
    amount: int
    """By how much."""

    def apply(self, game: Fight) -> Fight:
        return game.changing_turn(self.actor, defending=game[self.actor].turn.defending + self.amount)


class Readied(OpenEvent):
    """A combatant holds a major action until its trigger comes, or their next turn does."""

    type: Literal["actionReadied"] = "actionReadied"
    actor: str
    """Who."""
    trigger: str
    """What they wait for."""

    def apply(self, game: Fight) -> Fight:
        actor = game[self.actor]
        extra = actor.turn.majors + actor.stunned > 1
        return game.changing_turn(self.actor, trigger=self.trigger, readied_as_extra=extra)


class OrdersGiven(Event):
    """A combatant's standing orders changed."""

    type: Literal["ordersGiven"] = "ordersGiven"
    actor: str
    """Whose."""
    parries: bool
    """Whether they parry when they can."""
    luck_when_dying: bool
    """Whether they spend Luck to stay alive."""

    def apply(self, game: Fight) -> Fight:
        return game.changing(self.actor, parries=self.parries, luck_when_dying=self.luck_when_dying)


def aim(play: Play[Fight], command: Aim) -> None:
    actions.take_minor(play, command.actor, ActionKind.AIM)


def draw(play: Play[Fight], command: Draw) -> None:
    actor = actions.take_minor_if_fighting(play, command.actor, ActionKind.DRAW, command.use).actor
    weapon = find(actor.sheet.weapons, command.weapon, f"weapon of {actor.name}'s", "weapon")
    if not actor.can_use(weapon.but(stowed=False)):
        raise Refusal(Code.AGAINST_THE_RULES, f"{actor.name} has no uninjured arm. Treat one first.", "actor")
    play.record(WeaponDrawn(actor=actor.name, weapon=weapon.name))


def interact(play: Play[Fight], command: Interact) -> None:
    actor = actions.take_minor(play, command.actor, ActionKind.INTERACT).actor
    play.record(Interacted(actor=actor.name, deed=command.label))


def defend(play: Play[Fight], command: Defend) -> None:
    actor, penalty = actions.take_major(play, command.actor, ActionKind.DEFEND)
    difficulty = (*play.game.defense_of(actor), *bonuses(command.modifiers, "defense"), *penalty)
    planned = skill_tests.ordinary(
        play.game, actor, command, Skill.ATHLETICS, Attribute.AGI, difficulty, "defend"
    )
    passed, surplus = skill_tests.make(play, planned, command, Purpose.DEFEND)
    if passed:
        price = numbers.AP_FOR_MORE_DEFENSE
        if command.extra_defense:
            price += paying.count(play, planned.payer, planned.perks.terms("defendCost", price))
        more = surplus.buy(int(command.extra_defense), ApUse.DEFENSE, each=max(1, price))
        play.record(Defended(actor=actor.name, amount=numbers.DEFEND + more))
    surplus.save()


def rally(play: Play[Fight], command: Rally) -> None:
    actor, penalty = actions.take_major(play, command.actor, ActionKind.RALLY)
    difficulty = (Term(code="rally", value=numbers.RALLY_DIFFICULTY), *penalty)
    planned = skill_tests.ordinary(
        play.game, actor, command, Skill.SURVIVAL, Attribute.END, difficulty, "rally"
    )
    _, surplus = skill_tests.make(play, planned, command, Purpose.RALLY)
    surplus.save()


def ready(play: Play[Fight], command: Ready) -> None:
    actor = actions.take_major(play, command.actor, ActionKind.READY).actor
    if actor.turn.trigger:
        raise Refusal(Code.AGAINST_THE_RULES, "Only one action can be readied at a time.", "actor")
    play.record(Readied(actor=actor.name, trigger=command.trigger))


def sprint(play: Play[Fight], command: movement.Sprint) -> None:
    movement.sprint(play, command)
    triggers.set_off(play, situation(play.game, play.game.find(command.actor)), "sprint")


def use_perk(play: Play[Fight], command: UsePerk) -> None:
    actor = actions.take_major_if_fighting(play, command.actor, ActionKind.USE_PERK).actor
    (perk,) = choose(actor, at_hand(play.game, actor), [command.perk], "perk")
    perks = situation(play.game, actor, use=(perk.name,)).only(perk.name)
    if not perks.triggers("use"):
        message = f"{actor.name}'s {perk.name} is no action to take now. Name it in an action's `use`."
        raise Refusal(Code.NOTHING_TO_DO, message, "perk")
    payer = Payer(actor.name, usable(play.game, actor, [perk.name]))
    paying.require_affordable(play.game, payer)
    play.expect(lambda: workload.of_using(play.game, [each.rule for each in perks.waiting_for("use")]))
    triggers.set_off(play, perks, "use", payer=payer)


def pass_action(play: Play[Fight], command: Pass) -> None:
    actions.take_major(play, command.actor, ActionKind.PASS)


def standing_orders(play: Play[Fight], command: StandingOrders) -> None:
    actor = play.game.find(command.actor, "actor")
    parries = actor.parries if command.parry is None else command.parry
    lucky = actor.luck_when_dying if command.luck_when_dying is None else command.luck_when_dying
    if (parries, lucky) == (actor.parries, actor.luck_when_dying):
        raise Refusal(Code.NOTHING_TO_DO, f"That would change neither of {actor.name}'s standing orders.")
    play.record(OrdersGiven(actor=actor.name, parries=parries, luck_when_dying=lucky))
