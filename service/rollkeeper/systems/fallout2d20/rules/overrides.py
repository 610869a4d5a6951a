"""The GM's hand, where a patch to a sheet is clumsy or cannot reach."""

from typing import Annotated, Literal

from pydantic import Field

from rollkeeper.base import limits
from rollkeeper.base.model import NOT_BOOL, SHORT_LIST, Name, Points, ThingName
from rollkeeper.base.names import find
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands import health, turns
from rollkeeper.rules.engine.command import Override
from rollkeeper.rules.engine.event import OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party.members import one_or_all
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location
from rollkeeper.systems.fallout2d20.rules.character.fighter import StunCause
from rollkeeper.systems.fallout2d20.rules.character.sheet import Injury
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType, Rating
from rollkeeper.systems.fallout2d20.rules.checks.points import PoolsSet
from rollkeeper.systems.fallout2d20.rules.combat import damage, injuries
from rollkeeper.systems.fallout2d20.rules.combat.damage import Blow, Harm
from rollkeeper.systems.fallout2d20.rules.combat.hits import AmmoChanged
from rollkeeper.systems.fallout2d20.rules.combat.persistent import PersistentStopped
from rollkeeper.systems.fallout2d20.rules.fight import ActionPoints, Fight
from rollkeeper.systems.fallout2d20.rules.turn.movement import ReachChanged

ActionCount = Annotated[int, Field(ge=0, le=2), NOT_BOOL]


class Damage(health.Damage):
    """Deal damage outside an attack: a trap, a fall, a radioactive pool."""

    type: DamageType | None = None
    """The type whose DR it meets. Without this it ignores DR."""
    location: Location | None = None
    """Where it falls. Without this it meets the lowest DR on the body, and is never a critical hit."""


class Heal(health.Heal):
    """Restore hit points, up to the maximum, or lift radiation."""

    radiation: bool = False
    """Lift this much radiation, which heals no HP."""


class SetAp(Override):
    """Set either pool of Action Points."""

    key = "setAp"

    party: Annotated[int, Field(ge=0, le=numbers.PARTY_AP_LIMIT), NOT_BOOL] | None = None
    """The party's."""
    gm: Points | None = None
    """The GM's."""


class SetAmmo(Override):
    """Set one weapon's ammo."""

    key = "setAmmo"

    target: Name
    """Whose weapon."""
    weapon: ThingName
    """The weapon."""
    ammo: Points
    """The shots that it has."""


class AddInjury(Override):
    """Give a combatant an injury, with all that it does at once."""

    key = "addInjury"

    target: Name
    """Who."""
    location: Location
    """Where."""
    treated: bool = False
    """Whether it is already treated."""


class RemoveInjury(Override):
    """Take one injury away, an untreated one first."""

    key = "removeInjury"

    target: Name
    """Whose."""
    location: Location
    """Where."""


class SetConditions(Override):
    """Correct what lasts only this fight, and so is on no sheet."""

    key = "setConditions"

    target: Name
    """Who."""
    stunned: bool | None = None
    """Whether they lack the normal actions of this turn, if it is theirs, or else of their next."""
    defending: Rating | None = None
    """What Defend adds to their Defense."""
    minor_actions: ActionCount | None = None
    """The minor actions that they have taken this turn."""
    major_actions: ActionCount | None = None
    """The major actions that they have taken this turn."""
    moved: bool | None = None
    """Whether they have made this turn's movement."""
    aimed: bool | None = None
    """Whether their next attack this turn is aimed."""
    in_reach_of: Annotated[tuple[Name, ...], SHORT_LIST] | None = None
    """Everyone whose reach they are in."""
    stop_persistent: bool = False
    """End all Persistent damage on them."""


class ConditionsSet(OpenEvent):
    """The GM corrected a combatant's turn. Null leaves a value as it was."""

    type: Literal["conditionsSet"] = "conditionsSet"
    name: str
    """Who."""
    now_stunned: bool | None = None
    """Whether they are stunned."""
    defending: int | None = None
    """What Defend adds to their Defense."""
    minor_actions: int | None = None
    """The minor actions that they have taken."""
    major_actions: int | None = None
    """The major actions that they have taken."""
    has_moved: bool | None = None
    """Whether they have moved."""
    has_aimed: bool | None = None
    """Whether their next attack is aimed."""

    def apply(self, game: Fight) -> Fight:
        if self.now_stunned is not None:
            stuns = (StunCause.GM,) if self.now_stunned else ()
            game = game.changing_conditions(self.name, stuns=stuns, later_stuns=())
        turn = {
            "defending": self.defending,
            "minors": self.minor_actions,
            "majors": self.major_actions,
            "moved": self.has_moved,
            "aimed": self.has_aimed,
            "attacked": False if self.has_aimed else None,
        }
        return game.changing_turn(
            self.name, **{key: value for key, value in turn.items() if value is not None}
        )


def deal_damage(play: Play[Fight], command: Damage) -> None:
    target = play.game.find(command.target, "target")
    health.require_present(target)
    if command.location:
        injuries.require_location(target, command.location)
    types = (command.type,) if command.type else ()
    damage.strike(
        play,
        Blow(target=target.name, harm=Harm.GM, amount=command.amount, types=types, location=command.location),
    )


def heal(play: Play[Fight], command: Heal) -> None:
    if not command.radiation:
        health.heal(play, command)
        return
    for target in one_or_all(play, command.target, "target"):
        health.require_present(target)
        damage.change_radiation(play, target.name, -command.amount)


def set_ap(play: Play[Fight], command: SetAp) -> None:
    if command.party is None and command.gm is None:
        raise Refusal(Code.INVALID_INPUT, "`setAp` needs party, gm or both.")
    old = play.game.ap
    party = old.party if command.party is None else command.party
    play.record(PoolsSet(ap=ActionPoints(party=party, gm=old.gm if command.gm is None else command.gm)))


def set_ammo(play: Play[Fight], command: SetAmmo) -> None:
    owner = play.game.find(command.target, "target")
    weapon = find(owner.sheet.weapons, command.weapon, f"weapon of {owner.name}'s", "weapon")
    play.record(AmmoChanged(name=owner.name, weapon=weapon.name, left=command.ammo))


def add_injury(play: Play[Fight], command: AddInjury) -> None:
    target = play.game.find(command.target, "target")
    health.require_present(target)
    injuries.require_location(target, command.location)
    if len(target.sheet.injuries) >= limits.LIST_ITEMS:
        raise Refusal(Code.LIMIT_EXCEEDED, f"{target.name} is at the limit of {limits.LIST_ITEMS} injuries.")
    injury = Injury(location=command.location, treated=command.treated)
    injuries.injure(play, target.name, injury, injuries.InjuryCause.GM)


def remove_injury(play: Play[Fight], command: RemoveInjury) -> None:
    target = play.game.find(command.target, "target")
    among = sorted(target.sheet.injuries, key=lambda injury: injury.treated)
    (injury,) = injuries.chosen(target, among, [command.location], "injury", "location")
    play.record(injuries.InjuryCleared(name=target.name, injury=injury))


def set_conditions(play: Play[Fight], command: SetConditions) -> None:
    turns.require_fighting(play.game)
    target, recorded = play.game.find(command.target, "target"), len(play.events)
    change = ConditionsSet(
        name=target.name,
        now_stunned=command.stunned,
        defending=command.defending,
        minor_actions=command.minor_actions,
        major_actions=command.major_actions,
        has_moved=command.moved,
        has_aimed=command.aimed,
    )
    if change != ConditionsSet(name=target.name):
        play.record(change)
    if command.in_reach_of is not None:
        others = dict.fromkeys(play.game.find(typed, "inReachOf").name for typed in command.in_reach_of)
        play.record(ReachChanged(name=target.name, in_reach_of=tuple(n for n in others if n != target.name)))
    for _ in target.conditions.persistent if command.stop_persistent else ():
        play.record(PersistentStopped(name=target.name))
    if len(play.events) == recorded:
        raise Refusal(Code.NOTHING_TO_DO, f"That would change nothing about {target.name}.")
