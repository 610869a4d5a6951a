"""How a Fallout 2d20 fight describes itself."""

from collections.abc import Iterator, Sequence

from rollkeeper.base.model import Model
from rollkeeper.rules.dice import combat
from rollkeeper.rules.perks.situation import situation
from rollkeeper.systems.fallout2d20.rules import numbers
from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS
from rollkeeper.systems.fallout2d20.rules.character.apparel import Apparel
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.sheet import Item, Sheet
from rollkeeper.systems.fallout2d20.rules.character.skills import MELEE_SKILLS, Skill
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType, Weapon
from rollkeeper.systems.fallout2d20.rules.combat.damage import Blow, Harm, dr_against
from rollkeeper.systems.fallout2d20.rules.fight import zone_name
from rollkeeper.systems.fallout2d20.rules.views import (
    CombatantView,
    PausedAttack,
    PausedTarget,
    PausedTest,
    StateView,
)
from rollkeeper.systems.fallout2d20.words.turns import asked_in_words, counted
from rollkeeper.views.display import (
    Condition,
    DieView,
    Display,
    Meter,
    Place,
    Row,
    Section,
    fields_in_words,
    in_words,
    label_of,
)
from rollkeeper.views.words.sentence import listed, words
from rollkeeper.views.words.things import kind_label

_GOODS = {"price": "caps", "weight": "lb"}


def name_of(item: Item) -> str:
    return item.name or kind_label(item.kind)


def dice_of(paused: PausedAttack, worth: Sequence[int] | None) -> Iterator[DieView]:
    if not paused.after_damage:
        yield from _d20s(paused.faces, worth)
        return
    for place, face in enumerate(paused.faces, 1):
        label = f"{combat.value_of(face)}{' + effect' if combat.is_effect(face) else ' damage'}"
        yield DieView(value=str(place), label=label, face=face, sides=combat.SIDES)


def d20s_of(paused: PausedTest) -> Iterator[DieView]:
    return _d20s(paused.faces, paused.worth)


def _d20s(faces: Sequence[int], worth: Sequence[int] | None) -> Iterator[DieView]:
    for place, face in enumerate(faces):
        counts = f": {counted(worth[place], 'success', 'successes')}" if worth else ""
        yield DieView(value=str(place + 1), label=f"{face}{counts}", face=face, sides=20)


def place_of(zone: int | None) -> Place:
    return Place(label=zone_name(zone).removeprefix("the ").capitalize(), zone=zone)


def _fighter(view: CombatantView) -> Fighter | None:
    if view.sheet is None:
        return None
    return Fighter(id=0, name=view.name, side=view.side, npc=view.npc, sheet=view.sheet)


def _pounds(fighter: Fighter) -> str:
    return f"{round(fighter.load, 1).normalize():f} of {fighter.most_load} lb"


def _meters(view: CombatantView) -> Iterator[Meter]:
    if view.on_turn and (turn := view.this_turn):
        for size, taken in (("Minor", turn.minor_actions), ("Major", turn.major_actions)):
            yield Meter(label=f"{size} action", value=int(not taken and not view.stunned), max=1)
    if view.most_luck or view.luck_points:
        yield Meter(label="Luck", value=view.luck_points or 0, max=view.most_luck)
    if view.radiation:
        yield Meter(label="Radiation", value=view.radiation)
    for weapon in view.weapons or ():
        if weapon.ammo is not None:
            yield Meter(label=f"{weapon.name} ammo", value=weapon.ammo, of=weapon.name)
    if view.sheet and view.sheet.power_armor:
        for piece in view.sheet.power_armor.pieces:
            yield Meter(label=f"Power armor, {words(piece.location)}", value=piece.hp, of="Power armor")


def _conditions(view: CombatantView) -> Iterator[Condition]:
    turn = view.this_turn
    facts = {
        "Prone": view.prone,
        "Stunned": view.stunned,
        f"Cover {view.cover}": view.cover,
        f"In reach of {listed(view.in_reach_of or ())}": view.in_reach_of,
        f"Marked by {view.marked_by}": view.marked_by,
        "Aiming": turn and turn.aimed and view.on_turn,
        f"Defending +{turn and turn.defending}": turn and turn.defending,
        f"Assisting {turn and turn.assisting}": turn and turn.assisting,
        "Parries": view.parries,
        "Spends Luck when dying": view.luck_when_dying,
    }
    yield from (Condition(label=label) for label, holds in facts.items() if holds)
    if turn and turn.trigger:
        yield Condition(label="Action readied", help=turn.trigger)
    for injury in view.injuries or ():
        yield Condition(label=f"{label_of(injury.location)} injured{', treated' if injury.treated else ''}")
    for left in view.persistent_turns or ():
        yield Condition(label="Persistent damage", help=f"Turns left: {left}")
    if view.asked_test:
        yield Condition(label="Asked for a test", help=f"{asked_in_words(view.asked_test)}.")
    if test := view.paused_test:
        needed = f" Target {test.target_number}, difficulty {test.successes_needed}." if test.worth else ""
        dice = f"d20s: {'; '.join(die.label for die in d20s_of(test))}.{needed}"
        yield Condition(label=f"Test paused: it {'passes' if test.passed else 'fails'}", help=dice)
        if test.worth:
            yield Condition(label=f"Target number {test.target_number}, difficulty {test.successes_needed}")
    if (fighter := _fighter(view)) and not view.npc:
        if fighter.can_level_up:
            yield Condition(label=f"Has the XP for level {fighter.sheet.level + 1}")
        if fighter.load > fighter.most_load:
            yield Condition(
                label="Overloaded", help=f"{_pounds(fighter)}. What that costs is left to the GM."
            )


def _sections(view: CombatantView) -> Iterator[Section]:
    wearer = _fighter(view)
    assert wearer is not None
    sheet = wearer.sheet
    derived = {"Defense": view.defense, "Initiative": view.initiative, "Melee bonus": wearer.melee_bonus}
    yield Section(label="Combat", rows=tuple(Row(label=k, value=str(v)) for k, v in derived.items()))
    yield Section(label="Skills", rows=tuple(_skills(sheet)))
    yield Section(label="Weapons", rows=tuple(map(_weapon, sheet.weapons)))
    yield Section(label="Damage resistance", rows=tuple(_resistance(wearer.but(effects=view.effects or ()))))
    yield Section(label="Apparel", rows=tuple(map(_apparel, sheet.as_written().apparel)))
    yield Section(label="Items", rows=tuple(_item(item) for item in sheet.items if item.count))
    yield Section(label="Load", rows=(Row(label="Carried", value=_pounds(wearer)),) if wearer.load else ())
    yield Section(label="Notes", rows=tuple(Row(label=note, value="") for note in sheet.notes))


def _skills(sheet: Sheet) -> Iterator[Row]:
    for skill in Skill:
        if (rank := sheet.rank_in(skill)) or skill in sheet.tags:
            yield Row(label=label_of(skill), value=f"{rank}, tag" if skill in sheet.tags else str(rank))


def _weapon(weapon: Weapon) -> Row:
    parts = (
        f"{weapon.damage} CD {in_words(weapon.types)}",
        fields_in_words(weapon.effects),
        words(weapon.skill),
        "" if weapon.skill in MELEE_SKILLS else f"{weapon.range} range",
        fields_in_words(weapon.qualities),
        fields_in_words(
            weapon, "name", "damage", "types", "effects", "skill", "range", "qualities", "notes", *_GOODS
        ),
        *_goods(weapon),
    )
    return Row(label=weapon.name, value=", ".join(filter(None, parts)), help="; ".join(weapon.notes) or None)


def _item(item: Item) -> Row:
    does = (fields_in_words(item, "kind", "name", "count", "note", *_GOODS), *_goods(item), item.note)
    return Row(label=name_of(item), value=str(item.count), help=", ".join(filter(None, does)) or None)


def _apparel(piece: Apparel) -> Row:
    parts = (
        f"{'worn' if piece.worn else 'carried'} {words(piece.layer)}",
        *(f"{amount} {kind}" for kind in DamageType if (amount := getattr(piece, kind))),
        fields_in_words(piece, "name", "layer", "worn", "note", *DamageType, *_GOODS),
        *_goods(piece),
    )
    return Row(label=piece.name, value=", ".join(filter(None, parts)), help=piece.note)


def _goods(thing: Model) -> Iterator[str]:
    for key, unit in _GOODS.items():
        if (amount := getattr(thing, key)) is not None:
            yield f"{amount} {unit}"


def _resistance(wearer: Fighter) -> Iterator[Row]:
    """With the perks, modifiers and effects that count whatever the attack."""
    guard = situation(None, wearer)
    for location in LOCATIONS[wearer.sheet.anatomy]:
        blow = Blow(target=wearer.name, harm=Harm.HIT, amount=0, location=location, guard=guard)
        sums = {
            kind: dr_against(wearer, blow, kind, None) for kind in DamageType if not wearer.immune_to(kind)
        }
        each = {kind: sums[kind].total if kind in sums else "immune to" for kind in DamageType}
        extras = ", ".join(
            f"{term.source} {term.value:+} {kind}"
            for kind, dr in sums.items()
            for term in dr.terms
            if term.source
        )
        if listed := ", ".join(f"{dr} {kind}" for kind, dr in each.items() if dr):
            yield Row(label=label_of(location), value=listed, help=f"With {extras}" if extras else None)


def _state_meters(view: StateView) -> Iterator[Meter]:
    yield Meter(label="Party AP", value=view.ap.party, max=max(view.ap.party, numbers.PARTY_AP_LIMIT))
    yield Meter(label="GM's AP", value=view.ap.gm)
    if view.complications:
        yield Meter(label="Complications", value=view.complications)


def _state_conditions(view: StateView) -> Iterator[Condition]:
    if paused := view.paused_attack:
        stage = "the damage is rolled" if paused.after_damage else "it hits" if paused.hit else "it misses"
        hidden = {c.name for c in view.combatants if c.hidden_sheet}
        yield Condition(
            label=f"{paused.actor}'s attack is paused: {stage}",
            help=f"Free re-rolls: {paused.free_rerolls}. Any other costs a Luck point.",
            secret=paused.actor in hidden,
        )
        yield from _at_the_pause(paused, view.paused_target, hidden)


def _at_the_pause(paused: PausedAttack, known: PausedTarget | None, hidden: set[str]) -> Iterator[Condition]:
    secret = known is not None and not hidden.isdisjoint((known.actor, known.target))
    if paused.after_damage:
        if known and known.location:
            yield Condition(label=f"Location: {words(known.location)}", secret=secret)
        elif paused.location_die:
            yield Condition(
                label=f"Location die: {paused.location_die}", help="The target's sheet is hidden."
            )
        return
    if (number := (known or paused).target_number) is not None:
        public = paused.target_number is not None and paused.actor not in hidden
        yield Condition(label=f"Target number {number}", secret=secret and not public)
    if known:
        yield Condition(
            label=f"Needs {counted(known.successes_needed, 'success', 'successes')}", secret=secret
        )


def _paused_dice(view: StateView) -> Iterator[DieView]:
    if paused := view.paused_attack:
        yield from dice_of(paused, (view.paused_target or paused).worth)


DISPLAY = Display(
    meters=_meters,
    conditions=_conditions,
    place=lambda view: place_of(view.zone),
    sections=_sections,
    covered=(
        *("skills", "tags", "melee", "guns", "other", "weapons", "items", "notes", "dr", "dr_lost"),
        *("immunities", "injuries", "defense", "initiative", "melee_bonus", "luck_points", "radiation"),
        *("zone", "cover", "prone", "apparel", "carry_bonus"),
    ),
    state_meters=_state_meters,
    state_conditions=_state_conditions,
    dice=_paused_dice,
)
