"""How Fallout 2d20's commands are offered."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from rollkeeper.base import limits
from rollkeeper.base.names import lookup
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.perks.perk import Cost
from rollkeeper.rules.perks.rule import Rule
from rollkeeper.rules.perks.using import PerkUsed, at_hand
from rollkeeper.rules.state.game import Status
from rollkeeper.systems.fallout2d20.display import d20s_of, dice_of, name_of, place_of
from rollkeeper.systems.fallout2d20.rules.care.first_aid import Goal
from rollkeeper.systems.fallout2d20.rules.care.items import STIMPAK_HP, called
from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS, Location
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.sheet import ItemKind
from rollkeeper.systems.fallout2d20.rules.character.skills import CREATURE_SKILLS, Attribute, Skill
from rollkeeper.systems.fallout2d20.rules.checks.points import ApSpent, LuckSpent
from rollkeeper.systems.fallout2d20.rules.perks.vocabulary import TEST_STATS
from rollkeeper.systems.fallout2d20.rules.turn.actions import ActionTaken
from rollkeeper.systems.fallout2d20.rules.views import PausedAttack, PausedTest
from rollkeeper.systems.fallout2d20.words.turns import asked_in_words
from rollkeeper.views.display import fields_in_words
from rollkeeper.views.offers.hints import Ask, Candidate, Group, Offer, Offers, Scene
from rollkeeper.views.offers.shapes import ParameterKind as Kind
from rollkeeper.views.offers.shared import (
    ATTACK,
    USE_ITEM,
    allies,
    anyone_or_the_party,
    enemies,
    fields_to_clear,
    in_need,
    names,
    needing,
    one_of,
    other_allies,
    perks,
)

_OF_A_TEST = {
    *("attribute", "targetNumber", "difficulty", "darkness", *TEST_STATS),
    *("healing", "defendCost", "failure", "complication"),
}
_OF_ONE_ACTION = {
    *("attack", "ranged", "heavy", "oneHanded", "aimed", "sneakAttack", "beyondRange", "extraAmmo", "called"),
    *(
        "defend",
        "firstAid",
        "heal",
        "treat",
        "stabilise",
        "rally",
        "stopPersistent",
        "dying",
        "sleep",
        "draw",
    ),
}


def _targets(scene: Scene) -> list[str]:
    return enemies(scene, lambda other: abs(other.sheet.zone - scene.actor.sheet.zone))


def _weapons(scene: Scene) -> list[str]:
    actor: Fighter = scene.actor
    in_hand = actor.in_hand
    return names(sorted(actor.sheet.arms, key=lambda weapon: weapon is not in_hand))


def _ammo(scene: Scene) -> int | None:
    weapon = lookup(scene.actor.sheet.arms, scene.values["weapon"])
    return weapon.ammo if weapon else None


def _burst_targets(scene: Scene) -> list[str]:
    weapon = lookup(scene.actor.sheet.arms, scene.values["weapon"])
    return _targets(scene) if weapon and weapon.effects.burst else []


def _items(scene: Scene, kinds: Collection[ItemKind] = tuple(ItemKind)) -> Iterator[Candidate]:
    """The actor's, and what a fallen friend may carry for their own sake."""
    fallen = (scene.game[name] for name in allies(scene, lambda ally: ally.present and not ally.active))
    theirs = (item for ally in fallen for item in ally.sheet.items if item.kind in STIMPAK_HP)
    # Using a keepsake would only destroy it.
    own = (
        i for i in scene.actor.sheet.items if i.kind is not ItemKind.MISC or i.heal or i.rules or i.modifiers
    )
    items = {called(item): name_of(item) for item in (*own, *theirs) if item.kind in kinds}
    return (Candidate(*item) for item in items.items())


def _skills(scene: Scene) -> list[Skill]:
    return [skill for skill in Skill if (skill in CREATURE_SKILLS) == scene.actor.sheet.creature]


def _attributes() -> list[Candidate]:
    return [Candidate(each, each.upper() if len(each) == 3 else None) for each in Attribute]


def _dice(scene: Scene) -> Iterator[Candidate]:
    test, attack = scene.actor.open_test, scene.game.paused
    shown = attack and PausedAttack.of(scene.game, attack)
    for die in d20s_of(PausedTest.of(test)) if test else dice_of(shown, shown.worth) if shown else ():
        yield Candidate(int(die.value), die.label, die.face, die.sides)


def _bears_on_a_test(rule: Rule, *words: str) -> bool:
    """Whether it could count in a test of which these words, and no other action's, are true."""
    others = _OF_ONE_ACTION.difference(words)
    return (
        (rule.at or rule.stat) in _OF_A_TEST
        and others.isdisjoint(rule.when)
        and not (rule.when_any and others.issuperset(rule.when_any))
        and set(words).isdisjoint(rule.unless)
    )


def _perks_for(*words: str) -> Ask:
    return Ask(
        label="Perks", among=lambda s: perks(s, bears=lambda rule: _bears_on_a_test(rule, *words)), main=True
    )


def _perks_now(scene: Scene) -> Iterator[Candidate]:
    """In an attack, or in answer to a pause."""
    if scene.actor.open_test:
        return perks(scene, bears=_bears_on_a_test)
    return perks(scene, scene.game.paused and scene.game.paused.weapon)


def _asked(scene: Scene) -> list[Candidate]:
    asked = scene.actor.conditions.asked
    return [Candidate(asked.skill, asked_in_words(asked))] if asked else []


def _new_perks(scene: Scene) -> list[str]:
    catalogued = (perk["name"] for perk in scene.encounter.ruleset.perk_catalogue()["perks"].values())
    return sorted({*catalogued, *names(scene.actor.sheet.perks)})


def _rows_of_dr(scene: Scene) -> Iterator[Candidate]:
    return (Candidate(n, fields_in_words(row)) for n, row in enumerate(scene.actor.sheet.as_written().dr, 1))


def _unseen(scene: Scene, fighter: Fighter) -> bool:
    """The scene then holds a stand-in, which says nothing of their body."""
    return not scene.seat.gm and scene.encounter.register.hides(fighter.id)


def _body(fighter: Fighter) -> Collection[Location]:
    return LOCATIONS[fighter.sheet.anatomy]


def _injured(fighter: Fighter) -> Collection[Location]:
    return [injury.location for injury in fighter.sheet.injuries]


def _injured_or_plated(fighter: Fighter) -> Collection[Location]:
    return tuple(Location) if fighter.sheet.power_armor else _injured(fighter)


def _locations(of: Callable[[Fighter], Collection[Location]], label: str | None = None) -> Ask:
    """Only those of the target, or of all the targets, since most locations are on other kinds of body."""

    def among(scene: Scene) -> list[Location]:
        if "targets" in scene.values:
            targets = [scene.game.find(name, "targets") for name in scene.values["targets"]]
        else:
            targets = [scene.named_by("target")]
        possible = [of(target) for target in targets if not _unseen(scene, target)]
        return [location for location in Location if all(location in each for each in possible)]

    return Ask(label=label, among=among)


def _might_need(scene: Scene, goal: Goal) -> bool:
    if goal is Goal.STABILISE:
        return bool(allies(scene, lambda ally: ally.status is Status.DYING))
    return goal is Goal.HEAL or bool(allies(scene, lambda ally: ally.sheet.injuries or _unseen(scene, ally)))


def _aid(label: str, goal: Goal, worth_it: Callable[[Fighter], object] = lambda _: True) -> Offer:
    return Offer(
        label=f"First aid: {label}",
        group=Group.HELP,
        when=lambda scene: _might_need(scene, goal),
        fixed={"goal": goal},
        without=() if goal is Goal.TREAT else ("location",),
        varies=("wake",),
    ).asking(
        target=Ask(label="Patient", among=lambda scene: allies(scene, worth_it)),
        location=_locations(_injured),
        item=Ask(among=lambda scene: _items(scene, STIMPAK_HP)),
        wake=Ask(main=goal is not Goal.TREAT),
        use=_perks_for("firstAid", goal),
    )


def _standing_order(label: str, key: str, without: str) -> Offer:
    return Offer(label=f"Standing order: {label}", requires=needing(key), without=(without,), button=False)


def _unpaid(scene: Scene, events: Sequence[Event]) -> list[Cost]:
    """What the chosen perks will cost if they take effect, which most do only after the dice."""
    game, actor = scene.game, scene.actor
    chosen = {*scene.values.get("use", ()), scene.values.get("perk")}
    paused = actor.open_test or game.paused
    paid = {
        *(paused.paid if paused else ()),
        *(event.perk for event in events if isinstance(event, PerkUsed)),
    }
    weapon = (
        game.paused.weapon if game.paused else lookup(actor.sheet.weapons, scene.values.get("weapon", ""))
    )
    among = at_hand(game, actor, weapon.perks if weapon else ())
    return [perk.cost for perk in among if perk.cost and perk.name in chosen - paid]


def _cost(scene: Scene, key: str, events: Sequence[Event]) -> Iterator[str]:
    for event in events:
        if isinstance(event, ActionTaken):
            yield (
                "Readied action" if event.triggered_by else "Major action" if event.major else "Minor action"
            )
    unpaid = _unpaid(scene, events) if "use" in scene.values or key == "usePerk" else []
    if ap := sum(e.amount for e in events if isinstance(e, ApSpent)) + sum(cost.ap for cost in unpaid):
        yield f"{ap} AP"
    if luck := sum(isinstance(event, LuckSpent) for event in events) + sum(cost.luck for cost in unpaid):
        yield f"{luck} Luck"


_ZONE = Ask(
    label="Zone",
    kind=Kind.ZONE,
    among=lambda scene: [
        Candidate(zone, place_of(zone).label)
        for zone in (scene.actor.sheet.zone + step for step in (0, -1, 1, -2, 2))
    ],
    between=lambda _: (-10_000, 10_000),
)
_MOVEMENT = Offer(group=Group.MOVE, requires=needing("to")).asking(to=_ZONE, prone=Ask(label="End prone"))
_MAIN = Ask(main=True)
_ATTRIBUTE = Ask(among=lambda _: _attributes())
_RESTING = Ask(label="Who", among=anyone_or_the_party)

OFFERS = Offers(
    commands={
        "resume": Offer(label="Keep the dice", group=Group.ANSWER, primary=True),
        "reroll": Offer(label="Re-roll", group=Group.ANSWER).asking(
            which=Ask(label="Dice to re-roll", kind=Kind.DIE, among=_dice)
        ),
        "takeTest": Offer(label="Test {}", group=Group.ANSWER, primary=True, each="skill").asking(
            skill=Ask(among=_asked), keep=Ask(label="Keep the dice, whatever they show"), use=_perks_for()
        ),
        "rerollLocation": Offer(label="Re-roll the location", group=Group.ANSWER),
        "attack": replace(ATTACK, foremost=("pause", "buyDice", "payGm", "extraAmmo")).asking(
            target=Ask(among=_targets),
            weapon=Ask(kind=Kind.CHOICE, among=_weapons),
            location=_locations(_body, "Called shot"),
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
        "assist": Offer(group=Group.HELP).asking(
            target=Ask(among=other_allies),
            attribute=Ask(among=lambda scene: _attributes() if "skill" in scene.values else ()),
        ),
        "commandNpc": Offer(label="Command an NPC", group=Group.HELP).asking(
            target=Ask(among=other_allies), order=_MAIN
        ),
        "stopPersistent": Offer(
            label="Stop Persistent damage", group=Group.HELP, requires=needing("target")
        ).asking(target=Ask(among=allies), use=_perks_for("stopPersistent")),
        "useItem": USE_ITEM.asking(item=Ask(among=_items), treat=_locations(_injured_or_plated)),
        "draw": Offer(group=Group.THINGS).asking(
            weapon=one_of(lambda s: (w for w in s.actor.sheet.weapons if w.stowed)),
            use=Ask(
                label="Perks",
                among=lambda s: perks(s, bears=lambda r: r.stat in ("freeDraw", "minorActionCost")),
                main=True,
            ),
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
            helpers=Ask(among=other_allies),
            pause=Ask(label="Pause for re-rolls", main=True),
            use=_perks_for(),
        ),
        "askTest": Offer(label="Ask for a test").asking(
            skill=Ask(among=lambda _: [skill for skill in Skill if skill not in CREATURE_SKILLS]),
            difficulty=_MAIN,
            label=Ask(label="What for", main=True),
            targets=Ask(
                label="Only of", among=lambda s: names(c for c in s.game.combatants if c.active), trusted=True
            ),
        ),
        "newNight": Offer(
            label="Begin a new night", help="The GM's AP start again, and finds that nobody took are gone."
        ),
        "withdrawTest": Offer(label="Stop waiting for a test"),
        "levelUp": Offer(
            label="Go up a level",
            help="It adds a hit point, a rank in a skill and a perk. For a player, the GM must accept it.",
            careful=True,
            group=Group.ANSWER,
            when=lambda scene: (
                scene.actor.can_level_up and not any(p.name == scene.actor.name for p in scene.game.proposals)
            ),
            requires=lambda scene: () if scene.actor.sheet.creature else ("skill",),
            button=False,
        ).asking(
            skill=Ask(among=_skills),
            perk=Ask(kind=Kind.TEXT, among=_new_perks, trusted=True, main=True),
            attribute=replace(_ATTRIBUTE, label="Attribute, if the perk raises one", main=True),
        ),
        "rest": Offer().asking(actor=_RESTING),
        "sleep": Offer().asking(actor=_RESTING),
        "repairArmor": Offer(group=Group.COMBATANTS, about="target"),
        "nameArmor": Offer(label="Make apparel of DR", group=Group.COMBATANTS, about="target").asking(
            name=Ask(kind=Kind.TEXT),
            row=Ask(label="Which DR", kind=Kind.CHOICE, among=_rows_of_dr, main=True),
        ),
        "ready": Offer(label="Ready an action").asking(trigger=Ask(sample=lambda _: "An enemy acts")),
        "standingOrders": (
            _standing_order("parry", "parry", without="luckWhenDying"),
            _standing_order("Luck when dying", "luckWhenDying", without="parry"),
        ),
        "defend": Offer().asking(use=_perks_for("defend")),
        "rally": Offer().asking(use=_perks_for("rally")),
        "luckOfTheDraw": Offer().asking(detail=Ask(sample=lambda _: "Something useful is at hand")),
        "luckyTiming": Offer(group=Group.TURN),
        "pass": Offer(
            group=Group.TURN, when=lambda scene: not (scene.actor.turn.majors or scene.actor.stunned)
        ),
        "takeComplication": Offer(label="Take AP for a complication", group=Group.FIGHT),
        "hazard": Offer(group=Group.FIGHT).asking(
            dice=Ask(label="Combat dice", between=lambda _: (1, limits.COUNT)), location=_locations(_body)
        ),
        "refillLuck": Offer(label="Refill Luck", group=Group.COMBATANTS),
        "setAp": (
            Offer(label="Set the party's AP", requires=needing("party"), without=("gm",)).asking(
                party=Ask(label="AP", current=lambda scene: scene.game.ap.party)
            ),
            Offer(label="Set the GM's AP", requires=needing("gm"), without=("party",)).asking(
                gm=Ask(label="AP", current=lambda scene: scene.game.ap.gm)
            ),
        ),
        "setAmmo": Offer(about="target").asking(weapon=Ask(among=_weapons), ammo=Ask(current=_ammo)),
        "addInjury": Offer(label="Add an injury", about="target").asking(location=_locations(_body)),
        "removeInjury": Offer(label="Remove an injury", about="target").asking(location=_locations(_injured)),
        "setConditions": Offer(about="target", requires=needing("stunned")).asking(
            stunned=Ask(
                among=lambda scene: [scene.actor.stunned, not scene.actor.stunned],
                current=lambda scene: scene.actor.stunned,
            ),
            inReachOf=Ask(among=lambda scene: names(scene.game.beside(scene.actor)), trusted=True),
        ),
    },
    asks={
        "use": Ask(label="Perks", among=lambda scene: _perks_now(scene) if scene.actor else (), main=True),
        "clear": Ask(label="Reset", among=lambda scene: fields_to_clear(scene, never=Attribute)),
        "attribute": _ATTRIBUTE,
        "helpingAttribute": _ATTRIBUTE,
        "buyDice": Ask(label="Buy d20s"),
        "payGm": Ask(label="Buy d20s by giving the GM AP"),
    },
    cost=_cost,
)
