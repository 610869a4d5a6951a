"""How a d100 fight describes itself."""

from collections.abc import Iterator

from rollkeeper.systems.d100.rules.actions import A_TURN
from rollkeeper.systems.d100.rules.fight import CombatantView, StateView
from rollkeeper.systems.d100.rules.sheet import Position
from rollkeeper.views.display import Condition, Display, Meter, Place


def place_of(position: Position) -> Place:
    x, y = position.x, position.y
    label = f"{abs(x)} m {'west' if x < 0 else 'east'}, {abs(y)} m {'south' if y < 0 else 'north'}"
    return Place(label=label, x=x, y=y, unit="m")


def _meters(view: CombatantView) -> Iterator[Meter]:
    if view.actions_left is not None:
        yield Meter(label="Actions", value=view.actions_left, max=A_TURN)
    for weapon in view.sheet.weapons if view.sheet else ():
        if weapon.ammo is not None:
            yield Meter(label=f"{weapon.name} ammo", value=weapon.ammo, of=weapon.name)
    for piece in view.armor or ():
        yield Meter(label=piece.name, value=piece.durability, max=piece.max_durability)


def _conditions(view: CombatantView) -> Iterator[Condition]:
    if view.damage_to_split:
        yield Condition(label=f"{view.damage_to_split} damage to split", help="Between armor and hit points.")


def _state_conditions(view: StateView) -> Iterator[Condition]:
    if view.split:
        yield Condition(label=f"{view.split.name} has {view.split.amount} damage to split")


DISPLAY = Display(
    meters=_meters,
    conditions=_conditions,
    place=lambda view: view.position and place_of(view.position),
    covered=("position",),
    state_conditions=_state_conditions,
)
