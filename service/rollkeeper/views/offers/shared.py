"""Hints for the commands that all systems share, and for those that most have."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.names import find, lookup
from rollkeeper.base.slots import slots
from rollkeeper.rules.dice.notation import parse
from rollkeeper.rules.party.members import PARTY
from rollkeeper.rules.party.things import weapons_of
from rollkeeper.rules.perks.rule import Rule
from rollkeeper.rules.secrecy.reveals import name_behind
from rollkeeper.rules.secrecy.stand_ins import blank_sheets
from rollkeeper.rules.state.game import Combatant, Sheet, Status, allied
from rollkeeper.rules.state.register import SecretKind
from rollkeeper.views.display import label_of, price_of
from rollkeeper.views.offers.hints import Ask, Candidate, Group, Hints, LeftOut, Offer, Scene
from rollkeeper.views.offers.shapes import ParameterKind as Kind


def names(things: Iterable[Any]) -> list[str]:
    return [thing.name for thing in things]


def enemies(scene: Scene, distance: Callable[[Any], int] = lambda _: 0) -> list[str]:
    """The active first, and then the nearest."""
    others = (other for other in scene.game.combatants if not allied(scene.actor, other))
    return names(sorted(others, key=lambda other: (not other.active, distance(other))))


def allies(scene: Scene, worth_it: Callable[[Any], object] = lambda _: True) -> list[str]:
    """The actor first."""
    side = (other for other in scene.game.combatants if allied(scene.actor, other) and worth_it(other))
    return names(sorted(side, key=lambda other: other is not scene.actor))


def other_allies(scene: Scene) -> list[str]:
    return allies(scene, lambda ally: ally is not scene.actor)


def in_need(combatant: Combatant) -> bool:
    return combatant.hp < combatant.max_hp or combatant.status is Status.DOWN


def one_of(things: Callable[[Scene], Iterable[Any]], label: str | None = None) -> Ask:
    """A choice of things that have names, and are not combatants."""
    return Ask(label=label, kind=Kind.CHOICE, among=lambda scene: names(things(scene)))


def needing(*keys: str) -> Callable[[Scene], tuple[str, ...]]:
    return lambda _: keys


def anyone_or_the_party(scene: Scene) -> list[Candidate]:
    everyone = [Candidate(combatant.name) for combatant in scene.game.combatants]
    whole = scene.encounter.ruleset.has("between_fights") and not lookup(scene.game.combatants, PARTY)
    return [*everyone, Candidate(PARTY, "Each of the party")] if whole else everyone


def perks(
    scene: Scene, weapon: Any = None, bears: Callable[[Rule], bool] = lambda rule: rule.at != "use"
) -> Iterator[Candidate]:
    """Those that count only when they are named, and have a rule that `bears` on this action."""
    if scene.actor is None:
        return
    sheet = scene.actor.sheet
    weapon = weapon or lookup(weapons_of(sheet), str(scene.values.get("weapon", "")))
    for perk in (*sheet.perks, *getattr(weapon, "perks", ()), *scene.game.options.house_rules):
        if perk.optional and any(map(bears, perk.rules)):
            price = price_of(perk)
            yield Candidate(perk.name, f"{perk.name} ({price})" if price else perk.name)


def _modifier(scene: Scene) -> Json:
    return {"stat": next(iter(scene.encounter.ruleset.stats), ""), "value": 0, "source": "Any"}


def _blank_sheet(scene: Scene) -> Iterator[Candidate]:
    sheet = blank_sheets(scene.encounter.ruleset)[0]
    yield Candidate(sheet.model_dump(mode="json", exclude_defaults=True), "A plain sheet")


def _raised_numbers(scene: Scene) -> Iterator[Candidate]:
    for key, value in scene.actor.sheet.model_dump(exclude_defaults=True).items():
        if type(value) is int:
            yield Candidate({key: value + 1}, f"{label_of(key)}: {value + 1}")


def fields_to_clear(scene: Scene, never: Iterable[str] = ()) -> Iterator[Candidate]:
    """`never` names those that the sheet requires, though its model does not say so."""
    sheet: Sheet = scene.actor.sheet
    required = {*never, *(slot.key for slot in slots(type(sheet)).values() if slot.required)}
    given = sheet.model_dump(exclude_defaults=True)
    return (Candidate(key, label_of(key)) for key in given if key not in required)


def _flipped_options(scene: Scene) -> Iterator[Candidate]:
    for key, value in scene.game.options.as_json().items():
        if isinstance(value, bool):
            yield Candidate({key: not value}, f"{label_of(key)}: {'off' if value else 'on'}")
    yield Candidate({"turnSeconds": 0}, "No clock")
    yield Candidate({"turnSeconds": 24 * 60 * 60}, "A day for each turn")


def _saved_rolls(scene: Scene) -> Iterator[Candidate]:
    """Each with its name as its label. Those of a hidden sheet would show what it holds."""
    for roll in () if scene.encounter.register.hides(scene.actor.id) else scene.actor.sheet.rolls:
        labelled = roll.notation if parse(roll.notation).label else f"{roll.notation} # {roll.name}"
        yield Candidate(labelled, roll.name)


def _active(scene: Scene) -> list[str]:
    return names(combatant for combatant in scene.game.combatants if combatant.active)


def _room(scene: Scene) -> tuple[int, int]:
    lurking = sum(secret.kind is SecretKind.COMBATANT for secret in scene.encounter.register.secrets)
    return 1, limits.COMBATANTS - len(scene.game.combatants) - lurking


def _secrets(scene: Scene) -> Iterator[Candidate]:
    for secret in scene.encounter.register.secrets:
        whose = name_behind(secret, scene.game)
        yield Candidate(
            secret.seq,
            f"{whose} (hidden {secret.kind})" if whose else f"The secret of entry {secret.seq}",
        )


def _disputes(scene: Scene) -> Iterator[Candidate]:
    """One about a hidden roll comes first, so that the form opens with the offer to reveal it."""
    register = scene.encounter.register
    for dispute in sorted(register.disputes, key=lambda dispute: not register.secrets_of(dispute.entry)):
        yield Candidate(dispute.seq, f"{dispute.seat}'s, about entry {dispute.entry}")


def _played(scene: Scene) -> list[str]:
    return list(find(scene.encounter.register.seats, scene.values["name"], "seat", "name").combatants)


def _lurkers(scene: Scene) -> list[Candidate]:
    return [
        Candidate(secret.seq, secret.name)
        for secret in scene.encounter.register.secrets
        if secret.kind is SecretKind.COMBATANT
    ]


def _undoable(scene: Scene) -> Iterator[Candidate]:
    return (Candidate(move.seq, f"Entry {move.seq}") for move in reversed(scene.encounter.register.undoable))


_TEXT = Ask(kind=Kind.TEXT)
_MAIN = Ask(main=True)
_SEAT = one_of(lambda scene: scene.encounter.register.seats, "Seat")
_PLAYS = Ask(label="Plays", trusted=True, main=True)
_WHO = Ask(label="Who")
_DISPUTE = Ask(kind=Kind.CHOICE, among=_disputes)
_REVEAL = Ask(label="Reveal the hidden roll", main=True)
SHEET_CHANGE = Ask(among=_raised_numbers, current=lambda scene: scene.actor.sheet.as_written().as_json())
_CORRECTIONS = ("hp", "status", "side", "sheet", "clear")


def _correcting(key: str, label: str, ask: Ask | None = None) -> Offer:
    others = tuple(other for other in _CORRECTIONS if other != key)
    others += () if key == "sheet" else ("set", "learn")
    asks = {key: ask} if ask else {}
    return Offer(label=label, about="name", requires=needing(key), without=others, asks=asks)


ATTACK = Offer(
    group=Group.ATTACK,
    primary=True,
    expected=lambda scene: scene.actor.name in scene.encounter.waiting_for,
    asks={"target": Ask(among=enemies)},
)
USE_ITEM = Offer(
    label="Use {}",
    group=Group.THINGS,
    each="item",
    requires=needing("target"),
    asks={
        "item": one_of(lambda scene: scene.actor.sheet.items),
        "target": Ask(label="On", among=allies),
    },
)

ASKS = {
    "clear": Ask(label="Reset", among=fields_to_clear),
    "corrects": Ask(kind=Kind.ENTRY, between=lambda scene: (1, scene.encounter.register.seq)),
    "modifiers": Ask(sample=_modifier),
    "side": _TEXT,
    "use": Ask(label="Perks", among=perks, main=True),
}

COMMANDS: Hints = {
    "endTurn": Offer(group=Group.TURN),
    "start": Offer(label="Start the fight", group=Group.FIGHT, primary=True, without=("with",)).asking(
        initiator=Ask(among=_active, trusted=True),
        without=Ask(label="Who sits it out", among=_active, main=True),
    ),
    "bringIn": Offer(label="Bring back in", group=Group.FIGHT).asking(
        name=Ask(label="Who", among=lambda s: names(c for c in s.game.combatants if c.status is Status.OUT))
    ),
    "skip": Offer(label="Skip the turn", group=Group.FIGHT),
    "end": Offer(label="End the fight", group=Group.FIGHT),
    "roll": (
        Offer(label="Roll dice", help="Say what it is for, and that is fixed before the dice fall.").asking(
            notation=Ask(
                label="Dice", kind=Kind.TEXT, among=lambda _: ("1d20", "2d20", "1d100", "1d6", "2d6")
            ),
            label=Ask(label="What for", main=True),
            actor=Ask(label="For", among=lambda scene: scene.plays, trusted=True),
        ),
        Offer(label="Roll {}", about="actor", each="notation", without=("label",), button=False).asking(
            notation=Ask(among=_saved_rolls)
        ),
    ),
    "say": Offer(label="Write in the log").asking(
        actor=Ask(label="Spoken by", among=lambda scene: scene.plays, trusted=True), secret=_MAIN
    ),
    "newNight": Offer(label="Begin a new night"),
    "add": LeftOut("It takes a name from a campaign's library, which a menu does not read."),
    "rollOn": LeftOut("It takes a name from a campaign's library, which a menu does not read."),
    "cut": LeftOut("It only carries `entropy`, which a client can send with any other command."),
    "join": Offer(label="Add a combatant", group=Group.COMBATANTS).asking(
        name=_TEXT,
        side=Ask(
            kind=Kind.TEXT, among=lambda s: dict.fromkeys((*(c.side for c in s.game.combatants), "enemies"))
        ),
        sheet=Ask(among=_blank_sheet),
        npc=Ask(label="NPC", main=True),
        count=Ask(between=_room),
        effects=Ask(sample=lambda _: {"name": "Any"}),
    ),
    "remove": Offer(label="Take out of the fight", group=Group.COMBATANTS).asking(name=_WHO),
    "addEffect": Offer(label="Add an effect", group=Group.COMBATANTS).asking(
        name=_TEXT, modifiers=Ask(sample=_modifier, main=True), untilCured=_MAIN
    ),
    "cure": Offer(group=Group.COMBATANTS, about="target").asking(
        name=one_of(lambda scene: (effect for effect in scene.actor.effects if effect.until_cured), "Effect")
    ),
    "undo": Offer(group=Group.CORRECTIONS, requires=needing("backTo")).asking(
        backTo=Ask(label="Back to before", kind=Kind.ENTRY, among=_undoable), reason=_MAIN
    ),
    "damage": Offer(label="Deal damage"),
    "heal": Offer().asking(target=Ask(among=anyone_or_the_party)),
    "correct": (
        _correcting(
            "hp",
            "Set HP",
            Ask(label="HP", between=lambda s: (0, s.actor.max_hp), current=lambda s: s.actor.hp),
        ),
        _correcting("status", "Set status"),
        _correcting("side", "Change side", Ask(kind=Kind.TEXT, current=lambda scene: scene.actor.side)),
        _correcting("sheet", "Change the sheet", SHEET_CHANGE),
        _correcting("clear", "Reset part of the sheet"),
    ),
    "endEffect": Offer(label="End an effect", about="target").asking(
        name=one_of(lambda scene: scene.actor.effects, "Effect")
    ),
    "reorder": (
        Offer(label="Move the turn", requires=needing("turn"), without=("order",)),
        Offer(label="Change the order", requires=needing("order"), without=("turn", "round")).asking(
            order=Ask(
                kind=Kind.OBJECT,
                among=lambda scene: [Candidate(list(scene.game.order), "As it stands")],
                current=lambda scene: list(scene.game.order),
            )
        ),
    ),
    "reveal": (
        Offer(
            label="Reveal a secret", group=Group.SECRETS, requires=needing("entry"), without=("name", "all")
        ).asking(entry=Ask(label="Secret", kind=Kind.CHOICE, among=_secrets, trusted=True)),
        Offer(
            label="Take back a hidden combatant",
            help="They never join. The players can then read the entry that hid them, sheet and all.",
            group=Group.SECRETS,
            fixed={"enter": False},
            requires=needing("entry"),
            without=("name", "all"),
        ).asking(entry=Ask(label="Who", kind=Kind.CHOICE, among=_lurkers, trusted=True)),
        Offer(label="Reveal everything", group=Group.SECRETS, fixed={"all": True}, without=("name", "entry")),
    ),
    "pauseClock": Offer(label="Pause the clock", group=Group.CLOCK),
    "resumeClock": Offer(label="Resume the clock", group=Group.CLOCK),
    "extendTurn": Offer(label="Extend the turn", group=Group.CLOCK),
    "markAway": Offer(label="Mark away or back", group=Group.CLOCK).asking(
        name=Ask(label="Who", trusted=True), away=_MAIN
    ),
    "addSeat": Offer(label="Add a seat", group=Group.SEATS).asking(
        name=_TEXT, combatants=_PLAYS, gm=Ask(label="GM")
    ),
    "assignSeat": Offer(label="Change whom a seat plays", group=Group.SEATS).asking(
        name=_SEAT, combatants=replace(_PLAYS, current=_played)
    ),
    "reissueSeat": Offer(
        label="Reissue a seat", help="It gets a new link, and its old one stops working.", group=Group.SEATS
    ).asking(name=_SEAT),
    "renameSeat": Offer(label="Rename a seat", group=Group.SEATS).asking(name=_SEAT),
    "revokeSeat": Offer(label="Revoke a seat", group=Group.SEATS).asking(name=_SEAT),
    "dispute": Offer(label="Dispute an entry", group=Group.DISPUTES).asking(
        entry=Ask(
            kind=Kind.ENTRY,
            among=lambda scene: [scene.encounter.register.seq],
            between=lambda scene: (1, scene.encounter.register.seq),
        ),
        onBehalfOf=_TEXT,
    ),
    "uphold": Offer(label="Uphold a dispute", group=Group.DISPUTES).asking(
        dispute=_DISPUTE, undo=_MAIN, revealRoll=_REVEAL
    ),
    "reject": Offer(label="Reject a dispute", group=Group.DISPUTES).asking(
        dispute=_DISPUTE, revealRoll=_REVEAL
    ),
    "changeOptions": Offer(label="Change the options", group=Group.RULES).asking(
        options=Ask(among=_flipped_options, current=lambda scene: scene.game.options.as_json())
    ),
    "addHouseRule": Offer(label="Add a house rule", group=Group.RULES).asking(
        rule=Ask(among=lambda _: [Candidate({"name": "House rule"}, "One that is left to the GM")])
    ),
    "endHouseRule": Offer(label="End a house rule", group=Group.RULES).asking(
        name=one_of(lambda scene: scene.game.options.house_rules, "House rule")
    ),
}
