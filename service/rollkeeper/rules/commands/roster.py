"""Who is in the encounter."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, Field

from rollkeeper.base import limits
from rollkeeper.base.model import NOT_BOOL, Model, Name, Text
from rollkeeper.base.names import fold, unique
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.effects import LastingEffect
from rollkeeper.rules.commands.health import StatusChanged
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Event, Exposure
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.engine.switches import ADDED, needs
from rollkeeper.rules.perks.vocabulary import plain
from rollkeeper.rules.state.game import Combatant, Effect, Game, Sheet, Status
from rollkeeper.rules.state.goods import with_natural_weapons
from rollkeeper.rules.state.register import Register, RegisterEvent, Secret, SecretKind

if TYPE_CHECKING:
    from rollkeeper.rules.engine.ruleset import Encounter


class Join(Command):
    """Add a combatant. It never moves the current turn."""

    key = "join"
    reveals_no_sheet = True

    name: Name
    """A name that nobody else in the encounter has."""
    side: Name
    """Whose side they are on."""
    npc: bool = False
    """Whether the GM plays them."""
    sheet: Sheet
    """Their character sheet."""
    count: Annotated[int, Field(ge=1), NOT_BOOL] = 1
    """How many: 6 makes Ghoul 1 to Ghoul 6. Later ones go on from the highest, except in version 1."""
    hidden_sheet: bool = False
    """Show players a health band in place of this NPC's numbers."""
    hidden: bool = False
    """Keep this NPC out of sight, and out of the fight, until it is revealed."""
    status: Annotated[Status | None, needs("party"), ADDED] = None
    """Their status, if not what their hit points make it."""
    effects: Annotated[
        tuple[LastingEffect, ...],
        Field(max_length=limits.EFFECTS),
        AfterValidator(unique),
        needs("between_fights"),
        ADDED,
    ] = ()
    """The effects on them that last until they are cured."""

    def under_a_free_name(self, encounter: "Encounter") -> "Join":
        """A second Protectron is Protectron 2."""
        unseen = encounter.register.secrets if self.hidden else ()
        if self.count > 1 or fold(self.name) not in _names(*encounter.game.combatants, *unseen):
            return self
        stem = self.but(name=self.name[: limits.NAME - 8].strip())
        return self.but(name=f"{stem.name} {max(1, stem._last_number(encounter)) + 1}")

    def parts(self, encounter: "Encounter") -> tuple[Command, ...]:
        if self.count == 1:
            return (self,)
        if self.count > limits.COMBATANTS:
            raise too_many_combatants("count")
        last = self._last_number(encounter) if encounter.ruleset.shared_switches.count_goes_on else 0
        if len(f"{self.name} {last + self.count}") > limits.NAME:
            message = f"With its number, that name is over the limit of {limits.NAME} characters."
            raise Refusal(Code.LIMIT_EXCEEDED, message, "name")
        return tuple(self.but(name=f"{self.name} {last + n}", count=1) for n in range(1, self.count + 1))

    def _last_number(self, encounter: "Encounter") -> int:
        """Going on from the numbers of those who lie in wait would tell the players of them."""
        game, ruleset = encounter.game, encounter.ruleset
        last = _highest_number(self.name, _names(*game.combatants, *encounter.register.secrets))
        in_sight = last if self.hidden else _highest_number(self.name, _names(*game.combatants))
        if in_sight < last and not ruleset.has("lurkers_yield_names"):
            message = (
                f"Their numbers would tell of a hidden {self.name}. Choose another name. {ruleset.way_out}"
            )
            raise Refusal(Code.NAME_TAKEN, message, "name")
        return in_sight


class Remove(Command):
    """Take a combatant out of the fight. They stay listed, as `out`."""

    key = "remove"
    reveals_no_sheet = True

    name: Name
    """Who."""


class Joined(Event):
    """A combatant joined. Its sheet is in the `join` command."""

    type: Literal["joined"] = "joined"
    name: str
    """Who."""
    side: Text
    """Their side."""
    npc: bool
    """Whether the GM plays them."""

    def veiled(self) -> Event:
        return self


class SecretKept(RegisterEvent):
    """This entry commits to a secret, which cannot be changed unseen before it is revealed."""

    exposure = Exposure.OPEN

    type: Literal["secretKept"] = "secretKept"
    secret_kind: SecretKind
    """What it hides."""

    def mark(self, register: Register) -> Register:
        return register.but(secrets=(*register.secrets, Secret(seq=register.seq, kind=self.secret_kind)))


class LayInWait(Event):
    """A hidden combatant is ready to be revealed."""

    exposure = Exposure.WITH_COMMAND

    type: Literal["layInWait"] = "layInWait"
    name: str
    """Who."""


def too_many_combatants(field: str | None = None) -> Refusal:
    message = f"An encounter is limited to {limits.COMBATANTS} combatants. Start another for the rest."
    return Refusal(Code.LIMIT_EXCEEDED, message, field)


def keep_secret(play: Play[Any], kind: SecretKind) -> None:
    if len(play.register.secrets) >= limits.OPEN_SECRETS:
        message = f"An encounter is limited to {limits.OPEN_SECRETS:,} unrevealed secrets. Reveal some."
        raise Refusal(Code.LIMIT_EXCEEDED, message)
    play.record(SecretKept(secret_kind=kind))


def _names(*others: Combatant | Secret) -> set[str]:
    return {fold(other.name) for other in others if other.name}


def _highest_number(name: str, taken: set[str]) -> int:
    matches = map(re.compile(rf"{re.escape(fold(name))} ([0-9]+)").fullmatch, taken)
    return max((int(match[1]) for match in matches if match), default=0)


def name_on_arrival(game: Game[Any], name: str) -> str:
    """For someone who lay in wait while another took their name: Ghoul 1 comes in as Ghoul 3."""
    if fold(name) not in (taken := _names(*game.combatants)):
        return name
    stem = re.sub(" [0-9]+$", "", name)[: limits.NAME - 8].strip()
    return f"{stem} {max(1, _highest_number(stem, taken)) + 1}"


def join(play: Play[Any], command: Join) -> None:
    lurking = sum(secret.kind is SecretKind.COMBATANT for secret in play.register.secrets)
    if len(play.game.combatants) + lurking >= limits.COMBATANTS:
        raise too_many_combatants()
    unseen = () if play.ruleset.has("lurkers_yield_names") and not command.hidden else play.register.secrets
    if fold(command.name) in _names(*play.game.combatants, *unseen):
        message = f'Someone is already called "{command.name}". Choose another name, or use `count`.'
        raise Refusal(Code.NAME_TAKEN, message, "name")
    if (command.hidden or command.hidden_sheet) and not command.npc:
        message = f"Only an NPC can be hidden. Make {command.name} an NPC, or leave them in sight."
        raise Refusal(Code.INVALID_INPUT, message, "npc")
    if sum(len(each.modifiers) + len(each.rules) for each in command.effects) > limits.EFFECT_MODIFIERS:
        message = f"The effects on {command.name} are limited to {limits.EFFECT_MODIFIERS} modifiers."
        raise Refusal(Code.LIMIT_EXCEEDED, message, "effects")
    require_short(command.sheet)
    combatant = enlist(play, command, play.register.seq)
    require_clear_side(play, combatant)
    if command.hidden:
        keep_secret(play, SecretKind.COMBATANT)
        *others, secret = play.register.secrets
        secret = secret.but(name=command.name, join=command.as_sent()[command.key])
        play.register = play.register.but(secrets=(*others, secret))
        play.undoable = False
        play.record(LayInWait(name=command.name))
        return
    if command.hidden_sheet:
        keep_secret(play, SecretKind.SHEET)
    bring_in(play, combatant)


def enlist(play: Play[Any], command: Join, seq: int) -> Combatant:
    """The combatant that a `join` describes."""
    sheet = command.sheet
    if command.npc and play.ruleset.has("natural_weapons"):
        sheet = with_natural_weapons(sheet)
    effects = tuple(Effect(**vars(each), until_cured=True) for each in command.effects)
    combatant = play.ruleset.combatant(
        id=seq,
        name=command.name,
        side=command.side,
        npc=command.npc,
        sheet=sheet.but(hp=None),
        effects=effects,
    ).readied()
    hp = combatant.max_hp if sheet.hp is None else sheet.hp
    require_within_maximum(combatant, hp, "sheet.hp")
    status = command.status or (Status.ACTIVE if hp else combatant.status_at_zero())
    impossible = (Status.DYING, Status.DEAD) if hp else (Status.ACTIVE,)
    if command.status and (status in impossible or status not in play.ruleset.statuses):
        raise Refusal(Code.INVALID_INPUT, f"{command.name} cannot be {status} at {hp} HP.", "status")
    return combatant.but(hp=hp, status=status)


def require_clear_side(play: Play[Any], combatant: Combatant) -> None:
    """A stray full stop or plural would make friends into enemies."""
    sides = {fold(other.side): other.side for other in play.game.combatants if other.id != combatant.id}
    if not play.ruleset.shared_switches.strict_sides or fold(combatant.side) in sides:
        return
    for side in sides.values():
        if plain(side).removesuffix("s") == plain(combatant.side).removesuffix("s") != "":
            message = (
                f'"{combatant.side}" would be a side of its own. Did you mean "{side}"? If not, rename it.'
            )
            raise Refusal(Code.INVALID_INPUT, message, "side")


def require_short(sheet: Model) -> None:
    """Its lists nest, and `count` copies it, so their own limits do not bound the state."""
    if len(sheet.model_dump_json(exclude_defaults=True)) > limits.SHEET_CHARACTERS:
        message = (
            f"A sheet is limited to {limits.SHEET_CHARACTERS:,} characters of JSON. Leave out some gear."
        )
        raise Refusal(Code.LIMIT_EXCEEDED, message, "sheet")


def require_within_maximum(combatant: Combatant, hp: int, field: str) -> None:
    if hp > combatant.max_hp:
        message = f"{combatant.name} cannot have {hp} HP, which is over their maximum of {combatant.max_hp}."
        raise Refusal(Code.INVALID_INPUT, message, field)


def bring_in(play: Play[Any], combatant: Combatant) -> None:
    joined = Joined(name=combatant.name, side=combatant.side, npc=combatant.npc)
    play.announce(joined, play.game.but(combatants=(*play.game.combatants, combatant)))


def remove(play: Play[Any], command: Remove) -> None:
    combatant = play.game.find(command.name, "name")
    if combatant.status is Status.OUT:
        raise Refusal(Code.NOTHING_TO_DO, f"{combatant.name} is already out.", "name")
    left_beaten = combatant.beaten and play.ruleset.has("the_removed_stay_beaten")
    play.announce(
        StatusChanged(name=combatant.name, status=Status.OUT),
        play.game.changing(combatant.name, left_beaten=left_beaten),
    )
