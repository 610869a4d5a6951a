"""How Fallout 2d20's commands are offered."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rollkeeper.base.names import lookup
from rollkeeper.rules.engine.event import Event
from rollkeeper.systems.fallout2d20.display import dice_of, name_of
from rollkeeper.systems.fallout2d20.rules.care.first_aid import Goal
from rollkeeper.systems.fallout2d20.rules.care.items import STIMPAK_HP, called
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.skills import CREATURE_SKILLS, Skill
from rollkeeper.systems.fallout2d20.rules.checks.points import ApSpent, LuckSpent
from rollkeeper.systems.fallout2d20.rules.turn.actions import ActionTaken
from rollkeeper.systems.fallout2d20.rules.views import PausedAttack
from rollkeeper.views.offers.hints import Ask, Candidate, Group, Offer, Offers, Scene
from rollkeeper.views.offers.shapes import ParameterKind as Kind
from rollkeeper.views.offers.shared import (
    ATTACK,
    USE_ITEM,
    allies,
    enemies,
    in_need,
    names,
    needing,
    one_of,
    perks,
)


def _targets(scene: Scene) -> list[str]:
    return enemies(scene, lambda other: abs(other.sheet.zone - scene.actor.sheet.zone))


def _weapons(scene: Scene) -> list[str]:
    actor: Fighter = scene.actor
    in_hand = actor.in_hand
    return names(sorted(actor.sheet.arms, key=lambda weapon: weapon is not in_hand))


def _burst_targets(scene: Scene) -> list[str]:
    weapon = lookup(scene.actor.sheet.arms, scene.values["weapon"])
    return _targets(scene) if weapon and weapon.effects.burst else []


def _items(scene: Scene) -> Iterator[Candidate]:
    """The actor's, and what a fallen friend may carry for their own sake."""
    fallen = (scene.game[name] for name in allies(scene, lambda ally: ally.present and not ally.active))
    theirs = (item for ally in fallen for item in ally.sheet.items if item.kind in STIMPAK_HP)
    items = {called(item): name_of(item) for item in (*scene.actor.sheet.items, *theirs)}
    return (Candidate(*item) for item in items.items())


def _skills(scene: Scene) -> list[Skill]:
    return [skill for skill in Skill if (skill in CREATURE_SKILLS) == scene.actor.sheet.creature]


def _dice(scene: Scene) -> Iterator[Candidate]:
    for die in dice_of(PausedAttack.of(scene.game.paused)) if scene.game.paused else ():
        yield Candidate(int(die.value), die.label, die.face, die.sides)


def _others(scene: Scene) -> list[str]:
    return allies(scene, lambda ally: ally is not scene.actor)


def _aid(label: str, goal: Goal, worth_it: Callable[[Fighter], object] = lambda _: True) -> Offer:
    return Offer(
        label=f"First aid: {label}", group=Group.HELP, fixed={"goal": goal}, varies=("wake",)
    ).asking(
        target=Ask(label="Patient", among=lambda scene: allies(scene, worth_it)),
        item=Ask(among=_items),
        wake=Ask(main=goal is not Goal.TREAT),
    )


def _standing_order(label: str, key: str, without: str) -> Offer:
    return Offer(label=f"Standing order: {label}", requires=needing(key), without=(without,), button=False)


def _cost(_: Scene, __: str, events: Sequence[Event]) -> Iterator[str]:
    for event in events:
        if isinstance(event, ActionTaken):
            yield (
                "Readied action" if event.triggered_by else "Major action" if event.major else "Minor action"
            )
    if ap := sum(event.amount for event in events if isinstance(event, ApSpent)):
        yield f"{ap} AP"
    if luck := sum(isinstance(event, LuckSpent) for event in events):
        yield f"{luck} Luck"


_ZONE = Ask(
    label="Zone",
    kind=Kind.ZONE,
    among=lambda scene: [scene.actor.sheet.zone + step for step in (0, -1, 1, -2, 2)],
    between=lambda _: (-10_000, 10_000),
)
_MOVEMENT = Offer(group=Group.MOVE, requires=needing("to")).asking(to=_ZONE, prone=Ask(label="End prone"))
_MAIN = Ask(main=True)

OFFERS = Offers(
    commands={
        "resume": Offer(label="Keep the dice", group=Group.ANSWER, primary=True),
        "reroll": Offer(label="Re-roll", group=Group.ANSWER).asking(
            which=Ask(label="Dice to re-roll", kind=Kind.DIE, among=_dice)
        ),
        "rerollLocation": Offer(label="Re-roll the location", group=Group.ANSWER),
        "attack": replace(ATTACK, foremost=("pause", "buyDice", "payGm", "extraAmmo")).asking(
            target=Ask(among=_targets),
            weapon=Ask(kind=Kind.CHOICE, among=_weapons),
            location=Ask(label="Called shot"),
            pause=Ask(label="Pause for re-rolls"),
            burstTargets=Ask(among=_burst_targets),
        ),
        "aim": Offer(group=Group.ATTACK, when=lambda s: not (s.actor.turn.aimed or s.actor.turn.attacked)),
        "move": _MOVEMENT,
        "sprint": _MOVEMENT,
        "firstAid": (
            _aid("heal", Goal.HEAL, in_need),
            _aid("treat", Goal.TREAT),
            _aid("stabilise", Goal.STABILISE),
        ),
        "assist": Offer(group=Group.HELP).asking(target=Ask(among=_others)),
        "commandNpc": Offer(label="Command an NPC", group=Group.HELP).asking(
            target=Ask(among=_others), order=_MAIN
        ),
        "stopPersistent": Offer(
            label="Stop Persistent damage", group=Group.HELP, requires=needing("target")
        ).asking(target=Ask(among=allies)),
        "useItem": USE_ITEM.asking(item=Ask(among=_items)),
        "draw": Offer(group=Group.THINGS).asking(
            weapon=one_of(lambda s: (w for w in s.actor.sheet.weapons if w.stowed))
        ),
        "interact": Offer(group=Group.THINGS).asking(
            label=Ask(label="What", sample=lambda _: "Uses something nearby")
        ),
        "usePerk": Offer(label="Use {}", each="perk").asking(
            perk=one_of(lambda scene: scene.actor.sheet.perks)
        ),
        "test": Offer(label="Skill test").asking(
            skill=Ask(among=_skills),
            difficulty=_MAIN,
            label=Ask(label="What for"),
            helpers=Ask(among=_others),
        ),
        "ready": Offer(label="Ready an action").asking(trigger=Ask(sample=lambda _: "An enemy acts")),
        "standingOrders": (
            _standing_order("parry", "parry", without="luckWhenDying"),
            _standing_order("Luck when dying", "luckWhenDying", without="parry"),
        ),
        "defend": Offer(),
        "rally": Offer(),
        "luckOfTheDraw": Offer().asking(detail=Ask(sample=lambda _: "Something useful is at hand")),
        "luckyTiming": Offer(group=Group.TURN),
        "pass": Offer(
            group=Group.TURN, when=lambda scene: not (scene.actor.turn.majors or scene.actor.stunned)
        ),
        "takeComplication": Offer(label="Take AP for a complication", group=Group.FIGHT),
        "hazard": Offer(group=Group.FIGHT).asking(dice=Ask(label="Combat dice")),
        "refillLuck": Offer(label="Refill Luck", group=Group.COMBATANTS),
        "setAp": (
            Offer(label="Set the party's AP", requires=needing("party"), without=("gm",)),
            Offer(label="Set the GM's AP", requires=needing("gm"), without=("party",)).asking(
                gm=Ask(label="GM")
            ),
        ),
        "setAmmo": Offer(about="target").asking(weapon=Ask(among=_weapons)),
        "addInjury": Offer(label="Add an injury", about="target"),
        "removeInjury": Offer(label="Remove an injury", about="target"),
        "setConditions": Offer(about="target", requires=needing("stunned")).asking(
            stunned=Ask(among=lambda scene: [scene.actor.stunned, not scene.actor.stunned]),
            inReachOf=Ask(among=lambda scene: names(scene.game.beside(scene.actor)), trusted=True),
        ),
    },
    asks={
        "use": Ask(
            label="Perks",
            among=lambda scene: perks(scene, scene.game.paused and scene.game.paused.weapon),
            main=True,
        ),
        "buyDice": Ask(label="Buy d20s"),
        "payGm": Ask(label="Pay the GM for them"),
    },
    cost=_cost,
)
