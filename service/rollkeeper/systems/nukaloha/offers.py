"""How Nukaloha's commands are offered."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.state.game import Phase
from rollkeeper.views.offers.hints import Group, LeftOut, Offer, Offers, Scene
from rollkeeper.views.offers.shared import ATTACK, USE_ITEM, one_of


def _cost(scene: Scene, key: str, _: Sequence[Event]) -> Iterator[str]:
    if key == "attack" or (
        key in ("useItem", "pass", "give", "drop", "pickUp") and scene.game.phase is Phase.FIGHTING
    ):
        yield "The turn"


OFFERS = Offers(
    commands={
        "attack": replace(ATTACK, varies=("sneak",)).asking(
            weapon=one_of(lambda scene: scene.actor.sheet.arms)
        ),
        "useItem": USE_ITEM,
        "pass": Offer(group=Group.TURN),
        "endTurn": LeftOut("It is another name for `pass`."),
        "approveSneak": Offer(label="Approve a sneak attack", group=Group.FIGHT),
    },
    cost=_cost,
)
