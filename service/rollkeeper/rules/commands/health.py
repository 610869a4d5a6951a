"""Losing and regaining hit points."""

from enum import StrEnum
from typing import Annotated, Any, Literal

from rollkeeper.base.model import Name, PositivePoints
from rollkeeper.base.refusal import Code
from rollkeeper.rules.engine.command import Override
from rollkeeper.rules.engine.event import Event, Glimpsed, GlimpsedByName, OpenEvent, OpenRefusal
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.party.members import one_or_all
from rollkeeper.rules.state.game import Combatant, Game, Status


class Health(StrEnum):
    """Hit points as a band: all, over half, over a quarter, some, or none."""

    UNHURT = "unhurt"
    HURT = "hurt"
    WOUNDED = "wounded"
    CRITICAL = "critical"
    FALLEN = "fallen"


def health_of(combatant: Combatant) -> Health:
    hp, most = combatant.hp, combatant.max_hp
    if hp == 0:
        return Health.FALLEN
    if hp >= most:
        return Health.UNHURT
    return Health.HURT if hp * 2 > most else Health.WOUNDED if hp * 4 > most else Health.CRITICAL


class Damage(Override):
    """Deal damage outside an attack: a trap, a fall."""

    key = "damage"

    target: Name
    """Who takes it."""
    amount: PositivePoints
    """How much."""


class Heal(Override):
    """Restore hit points, up to the maximum."""

    key = "heal"

    target: Name
    """Who is healed. From version 3, `party` is every player character."""
    amount: PositivePoints
    """How much."""


class Hurt(Event):
    """A combatant lost hit points."""

    type: Literal["hurt"] = "hurt"
    name: str
    """Who."""
    amount: int
    """The damage, which may be more than they had left."""
    hp: int
    """What they have now."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.changing(self.name, hp=self.hp)

    def veiled(self) -> Event:
        return Glimpsed(stands_for=self.type, subject=self.name, dealt=self.amount)


class Healed(GlimpsedByName):
    """A combatant regained hit points."""

    type: Literal["healed"] = "healed"
    amount: int
    """The healing, which may be more than they had lost."""
    hp: int
    """What they have now."""
    amount_gained: Annotated[int | None, needs("exact_gains"), ADDED] = None
    """The hit points that they got back. Versions 1 and 2 do not record it."""

    def without_perks(self) -> Event:
        return self.but(amount=self.amount_gained)

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.changing(self.name, hp=self.hp)


class StatusChanged(OpenEvent):
    """A combatant dropped, died, woke or left."""

    type: Literal["statusChanged"] = "statusChanged"
    name: str
    """Who."""
    status: Status
    """What they are now."""

    def apply(self, game: Game[Any]) -> Game[Any]:
        return game.changing(self.name, status=self.status, sits_out=False)


class HealthSeen(OpenEvent):
    """How a combatant with a hidden sheet looks after an entry."""

    type: Literal["healthSeen"] = "healthSeen"
    name: str
    """Who."""
    health: Health
    """Their hit points, as a band."""


def require_present(target: Combatant, field: str = "target") -> None:
    """The dead and the out can be neither hurt nor helped."""
    if target.status in (Status.DEAD, Status.OUT):
        message = f"{target.name} is {target.status}. Choose someone else."
        raise OpenRefusal(Code.INVALID_TARGET, message, field)


def hurt(play: Play[Any], name: str, amount: int, at_zero: Status | None = None) -> None:
    """Take hit points. At 0 the combatant becomes `at_zero`, or else what its ruleset says."""
    target = play.game[name]
    hp = max(0, target.hp - amount)
    play.record(Hurt(name=name, amount=amount, hp=hp))
    if hp == 0 and amount > 0 and target.status is not (status := at_zero or target.status_at_zero()):
        play.record(StatusChanged(name=name, status=status))


def restore(play: Play[Any], name: str, amount: int) -> None:
    """Give back hit points, up to the maximum."""
    target = play.game[name]
    hp = min(target.max_hp, target.hp + amount)
    gained = hp - target.hp if play.ruleset.has("exact_gains") else None
    play.record(Healed(name=name, amount=amount, hp=hp, amount_gained=gained))


def mend(play: Play[Any], name: str, amount: int) -> None:
    """Restore hit points, and with them wake the down and the dying."""
    restore(play, name, amount)
    if play.game[name].hp > 0 and play.game[name].status in (Status.DOWN, Status.DYING):
        play.record(StatusChanged(name=name, status=Status.ACTIVE))


def damage(play: Play[Any], command: Damage) -> None:
    target = play.game.find(command.target, "target")
    require_present(target)
    hurt(play, target.name, command.amount)


def heal(play: Play[Any], command: Heal) -> None:
    for target in one_or_all(play, command.target, "target"):
        require_present(target)
        mend(play, target.name, command.amount)
