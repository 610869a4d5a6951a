"""Hints for the commands of a party that lasts: things, experience, proposals and hazards."""

from collections.abc import Iterable, Iterator
from itertools import islice

from rollkeeper.base.slots import Slot, slots
from rollkeeper.rules.party.things import LISTS, Lot, called, carried, lists_of
from rollkeeper.views.display import label_of
from rollkeeper.views.offers.hints import Ask, Candidate, Group, Hints, Offer, Scene
from rollkeeper.views.offers.shapes import ParameterKind as Kind
from rollkeeper.views.offers.shared import SHEET_CHANGE, allies, enemies, needing

_SUGGESTIONS = 10


def _listed(lots: Iterable[Lot]) -> Iterator[Candidate]:
    for name, lot in {lot.name: lot for lot in lots}.items():
        label = name if lot.thing.name else label_of(name)
        yield Candidate(name, f"{label} ({lot.count:,})" if lot.count > 1 else label)


def _carried(scene: Scene, by: str = "actor") -> Iterator[Candidate]:
    return _listed(lot for lot in carried(scene.named_by(by)) if lot.count)


def _known_by_name(scene: Scene) -> Iterator[Candidate]:
    common = (Lot("items", item) for item in scene.actor.sheet.common_items())
    return _listed((*common, *(lot for lot in carried(scene.actor) if lot.stacks)))


def _plainest(slot: Slot) -> object:
    """A value by which to find that the first thing of its kind can be granted too."""
    if slot.model:
        return {
            each.key: _plainest(each) for each in slot.inner.values() if each.required or each.key == "name"
        }
    if slot.choices:
        return slot.choices[0]
    return "New" if slot.key == "name" else 1


def _granting(field: str) -> Offer:
    def like_those_here(scene: Scene) -> Iterator[Candidate]:
        sheets = (combatant.sheet.as_written() for combatant in scene.game.combatants)
        things = {called(thing): thing for sheet in sheets for thing in getattr(sheet, field)}
        for name, thing in islice(things.items(), _SUGGESTIONS):
            yield Candidate(thing.model_dump(mode="json", exclude_defaults=True), name)
        if not things:
            yield Candidate(_plainest(slots(scene.encounter.ruleset.sheet)[field]), "A plain one")

    return Offer(
        label=f"Grant new {field}",
        group=Group.COMBATANTS,
        about="target",
        when=lambda scene: field in lists_of(scene.encounter.ruleset.sheet),
        requires=needing(field),
        without=("item", "count", *(other for other in LISTS if other != field)),
        asks={field: Ask(among=like_those_here)},
    )


# A button for each thing and each ally would crowd out the fight.
_HANDLING = Offer(group=Group.THINGS, button=False)
_ITEM, _COUNT = Ask(label="What", among=_carried), Ask(label="How many", main=True)
_PROPOSAL = Ask(
    label="Proposal",
    kind=Kind.CHOICE,
    among=lambda scene: (Candidate(p.entry, f"{p.name}'s, in entry {p.entry}") for p in scene.game.proposals),
)

COMMANDS: Hints = {
    "give": _HANDLING.asking(target=Ask(label="To", among=allies), item=_ITEM, count=_COUNT),
    "drop": _HANDLING.asking(item=_ITEM, count=_COUNT),
    "pickUp": _HANDLING.asking(
        item=Ask(label="What", among=lambda scene: dict.fromkeys(pile.name for pile in scene.game.ground))
    ),
    "loot": Offer(group=Group.THINGS).asking(
        items=Ask(label="Only", among=lambda scene: _carried(scene, "from")), **{"from": Ask(among=enemies)}
    ),
    "propose": Offer(label="Propose a change", button=False, requires=needing("sheet")).asking(
        sheet=SHEET_CHANGE, note=Ask(main=True)
    ),
    "accept": Offer(label="Accept a proposal", group=Group.COMBATANTS).asking(entry=_PROPOSAL),
    "refuse": Offer(label="Refuse a proposal", group=Group.COMBATANTS).asking(entry=_PROPOSAL),
    "grant": (
        Offer(group=Group.COMBATANTS, about="target", requires=needing("item"), without=LISTS).asking(
            item=Ask(label="What", among=_known_by_name), count=_COUNT
        ),
        *map(_granting, LISTS),
    ),
    "take": Offer(label="Take away", group=Group.COMBATANTS, about="target").asking(item=_ITEM, count=_COUNT),
    "awardXp": Offer(label="Award XP", group=Group.COMBATANTS).asking(name=Ask(label="Who")),
    "dismiss": (
        Offer(group=Group.COMBATANTS, requires=needing("name")).asking(name=Ask(label="Who")),
        Offer(label="Clear away the fallen", group=Group.COMBATANTS, without=("name",)),
    ),
    "clearGround": Offer(label="Clear the ground", group=Group.COMBATANTS),
    "hazard": Offer(group=Group.FIGHT).asking(
        dice=Ask(kind=Kind.TEXT, among=lambda _: ("1d6", "2d6", "2d10"))
    ),
}
