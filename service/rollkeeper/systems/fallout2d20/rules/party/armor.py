"""The GM's commands for armor: mending what Breaking destroyed, and making apparel of a row of DR."""

from typing import Literal

from rollkeeper.base.model import Name, Positive, Text, ThingName
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import GlimpsedByName
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party import things
from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS
from rollkeeper.systems.fallout2d20.rules.character.apparel import Apparel, Layer
from rollkeeper.systems.fallout2d20.rules.character.sheet import Origin
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType
from rollkeeper.systems.fallout2d20.rules.fight import Fight


class RepairArmor(Command):
    """Give back all the DR that Breaking has destroyed, on a combatant and on their apparel."""

    key = "repairArmor"
    needs = "apparel"

    target: Name
    """Whose."""


class NameArmor(Command):
    """Make worn apparel of one row of a sheet's `dr`, so that it can be taken off, given and looted."""

    key = "nameArmor"
    needs = "apparel"

    target: Name
    """Whose."""
    name: ThingName
    """What the apparel is called."""
    row: Positive = 1
    """Which row, counted from 1."""
    clothing: bool = False
    """It goes under armor, as clothing or as a robot's plating."""


class DrRestored(GlimpsedByName):
    """The DR that Breaking had destroyed is back."""

    needs = "apparel"
    type: Literal["drRestored"] = "drRestored"


class ArmorNamed(GlimpsedByName):
    """A row of DR became a piece of apparel."""

    needs = "apparel"
    type: Literal["armorNamed"] = "armorNamed"
    item: Text
    """What it is called."""


def repair_armor(play: Play[Fight], command: RepairArmor) -> None:
    owner = play.game.find(command.target, "target")
    sheet = owner.sheet.as_written()
    if not sheet.dr_lost and not any(piece.dr_lost for piece in sheet.apparel):
        raise Refusal(Code.NOTHING_TO_DO, f"Breaking has destroyed none of {owner.name}'s DR.", "target")
    mended = sheet.but(dr_lost=(), apparel=tuple(piece.but(dr_lost=()) for piece in sheet.apparel))
    play.announce(DrRestored(name=owner.name), play.game.with_combatant(owner.but(sheet=mended).readied()))


def name_armor(play: Play[Fight], command: NameArmor) -> None:
    owner = play.game.find(command.target, "target")
    sheet = owner.sheet.as_written()
    if command.row > len(sheet.dr):
        raise Refusal(Code.INVALID_INPUT, f"{owner.name} has {len(sheet.dr)} rows of DR with no name.", "row")
    row, robot = sheet.dr[command.row - 1], sheet.origin is Origin.ROBOT
    outer, inner = (Layer.ROBOT_ARMOR, Layer.PLATING) if robot else (Layer.ARMOR, Layer.CLOTHING)
    piece = Apparel(
        name=command.name,
        layer=inner if command.clothing else outer,
        locations=row.locations or LOCATIONS[sheet.anatomy],
        worn=True,
        **{kind.value: getattr(row, kind) for kind in DamageType},
    )
    if worn := next((other for other in sheet.apparel if other.worn and other.clashes_with(piece)), None):
        raise Refusal(Code.AGAINST_THE_RULES, f"{owner.name} could not wear it with {worn.name}.", "row")
    bare = owner.but(sheet=sheet.but(dr=(*sheet.dr[: command.row - 1], *sheet.dr[command.row :])))
    dressed = things.holding(bare, things.Lot(things.APPAREL, piece))
    named = ArmorNamed(name=owner.name, item=dressed.sheet.apparel[-1].name)
    play.announce(named, play.game.with_combatant(dressed))
