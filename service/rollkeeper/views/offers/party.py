"""Hints for the commands of a party that lasts: things, experience, proposals and hazards."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from rollkeeper.base.slots import Slot, slots
from rollkeeper.rules.party.members import is_party, party_of
from rollkeeper.rules.party.things import CAPS, LISTS, Lot, called, carried, lists_in, loose, matching
from rollkeeper.rules.state.game import Combatant, Phase
from rollkeeper.views.offers.hints import Ask, Candidate, Group, Hints, Offer, Scene
from rollkeeper.views.offers.shapes import ParameterKind as Kind
from rollkeeper.views.offers.shared import (
    SHEET_CHANGE,
    anyone_or_the_party,
    enemies,
    names,
    needing,
    one_of,
    other_allies,
)
from rollkeeper.views.words.things import kind_label, thing_name

_SUGGESTIONS = 10
_TRADERS = 3
_TO = Ask(label="To", among=anyone_or_the_party)


def _listed(lots: Iterable[Lot], priced: bool = False) -> Iterator[Candidate]:
    for name, lot in {lot.name: lot for lot in lots}.items():
        label = name if lot.thing.name else kind_label(name)
        price = lot.only(1).price
        details = [f"{lot.count:,}"] * (lot.count > 1) + [
            "no price" if price is None else f"at {price:,} cap{'s' * (price != 1)}"
        ] * priced
        yield Candidate(name, f"{label} ({told})" if (told := ", ".join(details)) else label)


def _carried(scene: Scene, by: str = "actor") -> Iterator[Candidate]:
    return _listed(lot for lot in carried(scene.named_by(by)) if lot.count)


def _held(scene: Scene) -> tuple[int, int]:
    lots = matching(list(carried(scene.actor)), str(scene.values.get("item", "")))
    return 1, max([1, *(lot.count for lot in lots)])


def _stacks(owners: Iterable[Combatant]) -> Iterator[Lot]:
    for owner in owners:
        yield from (Lot("items", item) for item in owner.sheet.common_items())
        yield from (lot for lot in carried(owner) if lot.stacks)


def _known_by_name(scene: Scene) -> Iterator[Candidate]:
    if is_party(scene.game, str(scene.values.get("target"))):
        return _listed(lot.only(1) for lot in _stacks(party_of(scene.game)[:_SUGGESTIONS]))
    return _listed(_stacks([scene.named_by("target")]))


def _finds(scene: Scene) -> Iterator[Candidate]:
    finds = scene.encounter.register.finds
    return (Candidate(find.name, f"{thing_name(find.name)} ×{find.count:,}") for find in finds)


def _wares(owner: Combatant) -> list[Lot]:
    return [lot for lot in carried(owner) if lot.count and lot.field != CAPS]


def _has_goods(combatant: Combatant) -> bool:
    return any(lot.count for lot in carried(combatant))


def _traders(scene: Scene) -> list[str]:
    """Those who joined last, since a trader is seldom there from the start."""
    return names(c for c in reversed(scene.game.combatants) if c.npc and c.active and _has_goods(c))[
        :_TRADERS
    ]


def _for_sale(scene: Scene) -> list[Lot]:
    if "with" in scene.values:
        return _wares(scene.named_by("with"))
    return [lot.only(1) for lot in _stacks([scene.actor]) if lot.field != CAPS]


def _purse(payer: Combatant) -> tuple[int, int]:
    return 0, payer.sheet.caps or 0


def _trading(label: str, buying: bool, partner: bool) -> Offer:
    def requires(scene: Scene) -> tuple[str, ...]:
        """The GM must name a sum if no price would settle it."""
        payer = scene.actor if buying else scene.named_by("with") if partner else None
        prices = [lot.only(1).price for lot in (_for_sale(scene) if buying else _wares(scene.actor))]
        settled = any(
            price is not None and (not payer or price <= (payer.sheet.caps or 0)) for price in prices
        )
        goods, caps = ("buys", "pays") if buying else ("sells", "earns")
        return (goods,) if settled else (goods, caps)

    return Offer(
        label=f"Trade: {label}",
        help="The prices settle the caps, unless you name the sum. What has no price, or is too dear, "
        "is listed once you have.",
        group=Group.THINGS,
        about="target",
        when=lambda scene: not scene.actor.npc and scene.game.phase is not Phase.FIGHTING,
        each="with" if partner else None,
        requires=requires,
        # A swap is a purchase that also sells, so a sale need not try every ware.
        without=("with", *LISTS, *(["earns"] if buying else ["pays", "buys"])),
        asks={
            "with": Ask(among=_traders),
            "buys": Ask(among=lambda scene: _listed(_for_sale(scene), priced=True), main=True, counted=True),
            "sells": Ask(
                among=lambda scene: _listed(_wares(scene.actor), priced=True), main=True, counted=True
            ),
            "pays": Ask(label="Caps paid in all", between=lambda scene: _purse(scene.actor), main=True),
            "earns": Ask(
                label="Caps earned in all",
                between=(lambda scene: _purse(scene.named_by("with"))) if partner else None,
                main=True,
            ),
        },
    )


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
        things = {called(thing): loose(thing) for sheet in sheets for thing in getattr(sheet, field)}
        for name, thing in islice(things.items(), _SUGGESTIONS):
            yield Candidate(thing.model_dump(mode="json", exclude_defaults=True), name)
        if not things:
            yield Candidate(_plainest(slots(scene.encounter.ruleset.sheet)[field]), "A plain one")

    return Offer(
        label=f"Grant new {field}",
        group=Group.COMBATANTS,
        when=lambda scene: field in lists_in(scene.encounter.ruleset),
        requires=needing(field),
        without=("item", "count", "countDice", "found", *(other for other in LISTS if other != field)),
        asks={"target": _TO, field: Ask(among=like_those_here)},
    )


def _beaten(scene: Scene) -> list[str]:
    return [name for name in enemies(scene) if not scene.game[name].active]


def _may_be_spoils(scene: Scene) -> bool:
    return not scene.actor.npc and scene.game.phase is Phase.ENDED and bool(_beaten(scene))


def _apparel(worn: bool) -> Ask:
    return one_of(lambda scene: (piece for piece in scene.actor.sheet.apparel if piece.worn == worn), "What")


# A button for each thing and each ally would crowd out the fight.
_HANDLING = Offer(group=Group.THINGS, button=False, careful=True)
_ITEM, _COUNT = Ask(label="What", among=_carried), Ask(label="How many", main=True)
_HELD = replace(_COUNT, between=_held)
_PROPOSAL = Ask(
    label="Proposal",
    kind=Kind.CHOICE,
    among=lambda scene: (Candidate(p.entry, f"{p.name}'s, in entry {p.entry}") for p in scene.game.proposals),
)

COMMANDS: Hints = {
    "give": _HANDLING.asking(target=Ask(label="To", among=other_allies), item=_ITEM, count=_HELD),
    "drop": _HANDLING.asking(item=_ITEM, count=_HELD),
    "pickUp": _HANDLING.asking(
        item=Ask(label="What", among=lambda scene: dict.fromkeys(pile.name for pile in scene.game.ground))
    ),
    "loot": Offer(group=Group.THINGS, expected=_may_be_spoils).asking(
        items=Ask(label="Only", among=lambda scene: _carried(scene, "from")), **{"from": Ask(among=_beaten)}
    ),
    "propose": Offer(label="Propose a change", button=False, requires=needing("sheet")).asking(
        sheet=SHEET_CHANGE, note=Ask(main=True)
    ),
    "accept": Offer(label="Accept a proposal", group=Group.COMBATANTS).asking(entry=_PROPOSAL),
    "refuse": Offer(label="Refuse a proposal", group=Group.COMBATANTS).asking(entry=_PROPOSAL),
    "grant": (
        Offer(
            label="Grant caps or supplies",
            group=Group.COMBATANTS,
            requires=needing("item"),
            without=("found", *LISTS),
        ).asking(
            target=_TO,
            item=Ask(label="What", among=_known_by_name),
            count=_COUNT,
            countDice=Ask(label="Or roll how many", kind=Kind.TEXT, among=lambda _: ("1d6", "2d20")),
        ),
        Offer(
            label="Grant the {} that was found",
            group=Group.ANSWER,
            when=lambda scene: scene.encounter.register.finds,
            each="found",
            without=("item", "count", "countDice", *LISTS),
        ).asking(target=Ask(label="To"), found=Ask(among=_finds)),
        *map(_granting, LISTS),
    ),
    "trade": (
        _trading("buy from {}", buying=True, partner=True),
        _trading("sell to {}", buying=False, partner=True),
        _trading("buy supplies", buying=True, partner=False),
        _trading("sell", buying=False, partner=False),
    ),
    "equip": replace(_HANDLING, label="Put on").asking(item=_apparel(worn=False)),
    "unequip": replace(_HANDLING, label="Take off").asking(item=_apparel(worn=True)),
    "take": Offer(label="Take away", group=Group.COMBATANTS, about="target").asking(item=_ITEM, count=_HELD),
    "awardXp": Offer(label="Award XP", group=Group.COMBATANTS).asking(
        name=Ask(label="Who", among=anyone_or_the_party)
    ),
    "dismiss": (
        Offer(group=Group.COMBATANTS, requires=needing("name")).asking(name=Ask(label="Who")),
        Offer(
            label="Clear away the fallen",
            help="Every NPC who is dead or out leaves the table, with whatever has not been looted.",
            group=Group.COMBATANTS,
            without=("name",),
        ),
    ),
    "clearGround": Offer(label="Clear the ground", group=Group.COMBATANTS),
    "hazard": Offer(group=Group.FIGHT).asking(
        dice=Ask(kind=Kind.TEXT, among=lambda _: ("1d6", "2d6", "2d10"))
    ),
}
