"""How the d100 system's commands are offered."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rollkeeper.rules.engine.event import Event
from rollkeeper.systems.d100.display import place_of
from rollkeeper.systems.d100.rules.actions import ActionsCounted
from rollkeeper.systems.d100.rules.movement import step_towards
from rollkeeper.systems.d100.rules.sheet import Position
from rollkeeper.systems.d100.rules.splits import most_to_armor
from rollkeeper.views.display import Place
from rollkeeper.views.offers.hints import Ask, Candidate, Group, Offer, Offers, Scene
from rollkeeper.views.offers.shared import ATTACK, USE_ITEM, allies, enemies, in_need, one_of

_COMPASS = {"North": (0, 1), "East": (1, 0), "South": (0, -1), "West": (-1, 0)}


def _targets(scene: Scene) -> list[str]:
    return enemies(scene, lambda other: scene.actor.metres_to(other) or 0)


def _distance_if_unknown(scene: Scene) -> tuple[str, ...]:
    name = scene.values.get("target") or next(iter(_targets(scene)), scene.actor.name)
    return ("distance",) if scene.actor.metres_to(scene.game.find(str(name), "target")) is None else ()


def _steps(scene: Scene) -> Iterator[Candidate]:
    game, actor = scene.game, scene.actor
    steps: dict[Position, str] = {}
    for name in (*_targets(scene), *allies(scene)):
        if step := step_towards(game, actor, game[name]):
            steps.setdefault(step, f"Towards {name}")
    yield from (Candidate(step.as_json(), label) for step, label in steps.items())
    here, speed = actor.sheet.position or Position(x=0, y=0), game.speed_of(actor)
    for way, (east, north) in _COMPASS.items():
        yield Candidate({"x": here.x + east * speed, "y": here.y + north * speed}, f"{way}, {speed} m")


def _stride(scene: Scene) -> tuple[Place, int] | None:
    here = scene.actor.sheet.position
    return (place_of(here), scene.game.speed_of(scene.actor)) if here else None


def _cost(scene: Scene, _: str, events: Sequence[Event]) -> Iterator[str]:
    for event in events:
        if isinstance(event, ActionsCounted):
            yield "1 action" if (spent := scene.game.actions_left - event.left) == 1 else f"{spent} actions"


OFFERS = Offers(
    commands={
        "splitDamage": Offer(group=Group.ANSWER, primary=True, when=lambda scene: scene.game.split).asking(
            toArmor=Ask(
                among=lambda scene: (
                    [most_to_armor(scene.game, scene.game.split), 0] if scene.game.split else []
                ),
                between=lambda scene: (0, scene.actor.durability),
            )
        ),
        "attack": replace(ATTACK, requires=_distance_if_unknown).asking(
            target=Ask(among=_targets),
            weapon=one_of(lambda scene: scene.actor.sheet.weapons),
            distance=Ask(
                label="Distance in metres",
                among=lambda scene: [scene.game.options.reach] if _distance_if_unknown(scene) else [],
                between=lambda _: (0, sys.maxsize),
            ),
        ),
        "useItem": USE_ITEM,
        "move": Offer(group=Group.MOVE).asking(to=Ask(among=_steps, reach=_stride)),
        "firstAid": Offer(group=Group.HELP).asking(target=Ask(label="Patient", among=allies, main=True)),
        "recover": Offer(group=Group.HELP, when=lambda scene: in_need(scene.actor)),
        "preferSplit": Offer(
            label="Split damage while away", when=lambda scene: scene.game.options.player_splits_damage
        ),
        "repairArmor": Offer(about="target").asking(armor=one_of(lambda scene: scene.actor.sheet.armor)),
    },
    cost=_cost,
)
