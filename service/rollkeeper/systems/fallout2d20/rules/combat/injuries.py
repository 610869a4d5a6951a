"""Injuries: taking them, what each does at once, and treating and reopening them."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Literal

from rollkeeper.base import limits
from rollkeeper.base.model import Text
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.health import StatusChanged
from rollkeeper.rules.dice import combat
from rollkeeper.rules.engine.event import GlimpsedByName, OpenEvent
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.state.game import Status
from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS, Location, Part, part_of
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter, StunCause
from rollkeeper.systems.fallout2d20.rules.character.sheet import Injury, Size
from rollkeeper.systems.fallout2d20.rules.fight import Fight
from rollkeeper.systems.fallout2d20.rules.turn import movement


class InjuryCause(StrEnum):
    """What caused an injury: a critical hit, dropping to 0 HP, a hit while dying, the GM or a perk."""

    CRITICAL = "critical"
    DROPPED = "dropped"
    DYING = "dying"
    GM = "gm"
    PERK = "perk"


class InjuryEvent(GlimpsedByName):
    name: str
    """Whose injury it is."""
    injury: Injury
    """The injury, as it is now."""

    def _replacing(self, game: Fight, old: Injury, *new: Injury) -> Fight:
        injuries = game[self.name].sheet.injuries
        at = injuries.index(old)
        return self._with(game, (*injuries[:at], *new, *injuries[at + 1 :]))

    def _with(self, game: Fight, injuries: tuple[Injury, ...]) -> Fight:
        bled = game[self.name].hurt_in(Part.TORSO)
        game = game.changing_sheet(self.name, injuries=injuries)
        if game.turn == self.name and not bled and game[self.name].hurt_in(Part.TORSO):
            return game.changing_turn(self.name, newly_bleeding=True)
        return game


class Injured(InjuryEvent):
    """A combatant took an injury."""

    type: Literal["injured"] = "injured"
    injury_cause: InjuryCause
    """Why."""
    fatal: bool = False
    """Whether it kills outright, as any does a Little creature."""

    def apply(self, game: Fight) -> Fight:
        game = self._with(game, (*game[self.name].sheet.injuries, self.injury))
        return game.changing(self.name, hp=0) if self.fatal else game


class InjuryTreated(InjuryEvent):
    """An injury's penalty was lifted."""

    type: Literal["injuryTreated"] = "injuryTreated"

    def apply(self, game: Fight) -> Fight:
        return self._replacing(game, self.injury.but(treated=False), self.injury)


class InjuryStrained(InjuryEvent):
    """Damage fell on a treated injury, which an Effect reopens."""

    type: Literal["injuryStrained"] = "injuryStrained"
    combat_die: int
    """The die, as a d6 face."""

    def apply(self, game: Fight) -> Fight:
        return self._replacing(game, self.injury.but(treated=True), self.injury)


class InjuryCleared(InjuryEvent):
    """An injury is gone."""

    type: Literal["injuryCleared"] = "injuryCleared"

    def apply(self, game: Fight) -> Fight:
        return self._replacing(game, self.injury)


class WeaponDropped(GlimpsedByName):
    """An injured arm let go of its weapon, which now needs a `draw`."""

    type: Literal["weaponDropped"] = "weaponDropped"
    weapon: Text
    """The weapon."""

    def apply(self, game: Fight) -> Fight:
        return game.changing_weapon(self.name, self.weapon, stowed=True).changing_sheet(
            self.name, in_hand=self.weapon
        )


class Stunned(OpenEvent):
    """A combatant loses the normal actions of their next turn."""

    type: Literal["stunTaken"] = "stunTaken"
    name: str
    """Who."""
    stun_cause: StunCause
    """Why. Treating a head injury gives back the actions that it took."""

    def apply(self, game: Fight) -> Fight:
        field = "later_stuns" if game.turn == self.name else "stuns"
        causes = dict.fromkeys((*getattr(game[self.name].conditions, field), self.stun_cause))
        return game.changing_conditions(self.name, **{field: tuple(causes)})


def require_location(fighter: Fighter, location: Location, field: str = "location") -> None:
    if not fighter.has(location):
        message = (
            f"{fighter.name} has no {location}. Choose from: {', '.join(LOCATIONS[fighter.sheet.anatomy])}."
        )
        raise Refusal(Code.INVALID_INPUT, message, field)


def chosen(
    fighter: Fighter, among: Sequence[Injury], wanted: Sequence[Location], what: str, field: str
) -> list[Injury]:
    """One injury for each location wanted. `what` words the refusal: "untreated injury"."""
    rest, found = list(among), []
    for location in wanted:
        injury = next((injury for injury in rest if injury.location is location), None)
        if injury is None:
            others = ", ".join(dict.fromkeys(injury.location for injury in rest)) or "nowhere"
            raise Refusal(
                Code.NOTHING_TO_DO, f"{fighter.name} has no {what} at {location}, but at: {others}.", field
            )
        rest.remove(injury)
        found.append(injury)
    return found


def untreated(fighter: Fighter) -> list[Injury]:
    return [injury for injury in fighter.sheet.injuries if not injury.treated]


def stun(play: Play[Fight], name: str, cause: StunCause) -> None:
    if play.game.fighting and play.game[name].status is not Status.DEAD:
        play.record(Stunned(name=name, stun_cause=cause))


def injure(play: Play[Fight], name: str, injury: Injury, cause: InjuryCause) -> None:
    before = play.game[name]
    if len(before.sheet.injuries) >= limits.LIST_ITEMS:
        return
    fatal = before.sheet.size is Size.LITTLE and before.status is not Status.DEAD
    play.record(Injured(name=name, injury=injury, injury_cause=cause, fatal=fatal))
    if fatal:
        play.record(StatusChanged(name=name, status=Status.DEAD))
    elif not injury.treated:
        _take_effect(play, before, injury.location)


def treat(play: Play[Fight], name: str, injury: Injury) -> None:
    play.record(InjuryTreated(name=name, injury=injury.but(treated=True)))


def strain(play: Play[Fight], name: str, location: Location) -> None:
    for injury in play.game[name].sheet.injuries:
        if injury.treated and injury.location is location:
            before, face = play.game[name], play.roll(combat.SIDES, name)
            reopens = combat.is_effect(face)
            play.record(InjuryStrained(name=name, injury=injury.but(treated=not reopens), combat_die=face))
            if reopens:
                _take_effect(play, before, location)


def _take_effect(play: Play[Fight], before: Fighter, location: Location) -> None:
    """What happens at once. The lasting penalties are read from the sheet where each applies."""
    part = part_of(location)
    if part is Part.HEAD:
        stun(play, before.name, StunCause.INJURY)
    elif part is Part.LEG:
        movement.fall(play, before.name)
    elif before.good_arms[:1] == (location,) and (weapon := before.in_hand):
        play.record(WeaponDropped(name=before.name, weapon=weapon.name))
