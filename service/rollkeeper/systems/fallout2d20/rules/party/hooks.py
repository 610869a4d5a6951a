"""Handling a thing is a minor action, within one's zone."""

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.party.hooks import Handling, Place
from rollkeeper.systems.fallout2d20.rules.fight import Fight
from rollkeeper.systems.fallout2d20.rules.turn import actions


def _require_same_zone(_: Fight, here: Place, there: Place) -> None:
    if here != there:
        message = f"That needs the same zone, and zone {there[0]} is not. `move` there first."
        raise Refusal(Code.OUT_OF_RANGE, message)


HANDLING = Handling(
    pay=lambda play, name: actions.take_minor(play, name, actions.ActionKind.INTERACT),
    place_of=lambda fighter: (fighter.sheet.zone,),
    require_reach=_require_same_zone,
)
