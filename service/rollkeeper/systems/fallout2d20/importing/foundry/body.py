"""An actor's damage resistance and injuries, by location."""

import re
from dataclasses import dataclass

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.names import fold
from rollkeeper.base.reading import read, shown
from rollkeeper.sheets.remarks import doubt
from rollkeeper.systems.fallout2d20.importing.foundry.effects import Actor
from rollkeeper.systems.fallout2d20.importing.foundry.export import Export, free_name, whole
from rollkeeper.systems.fallout2d20.importing.foundry.items import warn_of_mods
from rollkeeper.systems.fallout2d20.importing.foundry.traits import is_immune
from rollkeeper.systems.fallout2d20.importing.terms import dr_rows, limbs
from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS, Anatomy, Location
from rollkeeper.systems.fallout2d20.rules.character.apparel import ROBOT_LAYERS, Apparel, Layer, counting
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType

# In the order of `LOCATIONS`.
_PARTS = ("head", "torso", "armL", "armR", "legL", "legR")
_LAYERS = {layer.value: layer for layer in Layer if layer not in (*ROBOT_LAYERS, Layer.FRAME)}
_ROBOT_LAYERS = {"plating": Layer.PLATING, "armor": Layer.ROBOT_ARMOR}
_TREATED, _OPEN = 1, 2
_MOST_INJURIES = 5


@dataclass(frozen=True)
class Piece:
    """Something that is worn."""

    item: Export
    layer: str
    parts: tuple[str, ...]
    dr: dict[DamageType, int]


def protection(actor: Actor, anatomy: Anatomy) -> Json:
    """The DR that Foundry shows, and the power armor whose pieces are a part of it."""
    pieces, named = _equipped(actor), actor.draft.words.ruleset.has("apparel")
    places = dict(zip(_PARTS, LOCATIONS[anatomy], strict=True))
    worn: dict[str, list[Piece]] = {part: [] for part in _PARTS}
    if actor.is_npc:
        dr = {kind: _stored(actor, kind, anatomy) for kind in DamageType}
        better = [p for p in pieces if any(p.dr[k] > dr[k][part] for k in p.dr for part in p.parts)]
        if named:
            worn = _worn(actor, [piece for piece in pieces if piece not in better], quietly=True)
        heading = "An NPC has the DR on its sheet, which is less than that of"
        actor.leave_out(
            f"{heading} these, so they are carried" if named else heading, (p.item for p in better)
        )
    else:
        worn = _worn(actor, pieces)
        dr = {kind: {part: _derived(actor, worn[part], part, kind) for part in _PARTS} for kind in DamageType}
    frame = _frame(actor, pieces)
    powered = any(piece.item.is_on("powerArmor.powered") for piece in frame)
    plates = _plates(frame, powered)
    fitted = []
    for part, place in places.items():
        plate = plates.get(part)
        own = (
            {kind: min(n, dr[kind][part]) if powered else n for kind, n in plate.dr.items()} if plate else {}
        )
        for kind in DamageType:
            # Of a player's DR, only what no apparel gives may stand for a perk.
            beyond = max(0, dr[kind][part] - (0 if actor.is_npc else _apparel(actor, worn[part], kind)))
            plated = own.get(kind, 0) * powered
            actor.draft.totals["dr", place, kind] = max(0, min(dr[kind][part], beyond + plated))
        hp = max(0, whole(plate.item.get("health.value")) or 0) if plate else 0
        if plate and powered and not hp:
            plate.item.warn("It is damaged, and gives no DR here, though it does in Foundry.")
            for kind, amount in own.items():
                dr[kind][part] -= amount
                actor.draft.totals["dr", place, kind] -= amount
        fitted += [{"location": place, "hp": hp} | {str(kind): n for kind, n in own.items()}] if plate else []
    actor.keep(*(piece.item for piece in plates.values()))
    actor.keep(*(piece.item for piece in frame if piece.item.is_on("powerArmor.isFrame")))
    body = {place: {kind: dr[kind][part] for kind in DamageType} for part, place in places.items()}
    sheet: Json = {"powerArmor": {"powered": powered, "pieces": fitted} if frame else None}
    if named:
        counted = {piece.item for each in worn.values() for piece in each}
        idle = {piece.item for piece in pieces if not any(piece.dr.values()) and piece.layer != "powerArmor"}
        framed = {
            piece.item
            for piece in frame
            if piece.item.is_on("powerArmor.isFrame") or piece in plates.values()
        }
        sheet["apparel"] = _wardrobe(actor, anatomy, counted | idle | framed, framed, powered)
        for piece in sheet["apparel"]:
            if piece["worn"] and piece["layer"] is Layer.POWER_ARMOR:
                # An NPC's sheet may give a piece less DR than its item has.
                plate_dr = next((each for each in fitted if each["location"] in piece["locations"]), {})
                piece |= {kind: plate_dr[kind] for kind in map(str, DamageType) if kind in plate_dr}
        sheet["drLost"] = _take_off_apparel(actor, body, sheet) or None
    actor.leave_out("These are worn, but add no DR, and were left out", (piece.item for piece in pieces))
    return sheet | {"dr": dr_rows(body)}


def apparel_of(item: Export, anatomy: Anatomy | None = None) -> Json:
    """With no anatomy, it is for the body that its kind of apparel is made for."""
    robot, theirs = item.type == "robot_armor", item.text("apparelType")
    if not (layer := (_ROBOT_LAYERS if robot else _LAYERS).get(theirs)):
        raise doubt(item.where, f"system.apparelType is {shown(theirs)}, which is no kind of apparel.")
    own = LOCATIONS[anatomy or (Anatomy.HANDY if robot else Anatomy.HUMANOID)]
    covered = [place for part, place in zip(_PARTS, own, strict=True) if item.is_on(f"location.{part}")]
    fields: Json = {
        "name": item.name,
        "layer": layer,
        "locations": own[:1] if layer is Layer.HEADGEAR else covered,
    }
    if layer is Layer.POWER_ARMOR and item.is_on("powerArmor.isFrame"):
        fields |= {"layer": Layer.FRAME, "locations": None}
    elif layer is Layer.POWER_ARMOR:
        fields |= {"hp": max(0, item.number("health.value")), "maxHp": item.number("health.max") or None}
    dr = {str(kind): item.number(f"resistance.{kind}") for kind in DamageType if kind != "poison"}
    return fields | dr | {"carry": whole(item.get("carry")) or 0} | item.goods()


def _wardrobe(
    actor: Actor, anatomy: Anatomy, worn: set[Export], framed: set[Export], powered: bool
) -> list[Json]:
    found: dict[str, Json] = {}
    for item in actor.carrying("apparel", "robot_armor")[: limits.LIST_ITEMS]:
        with item.left_out_if_faulty():
            fields = apparel_of(item, anatomy if item in worn else None)
            fields |= {"name": free_name(item.name, found), "worn": item in worn}
            if fields["layer"] is Layer.FRAME:
                fields["unpowered"] = item in framed and not powered
            elif fields["layer"] is Layer.POWER_ARMOR and item in worn - framed:
                # With no health it takes no hits, and so is plain armor.
                fields |= {"layer": Layer.ARMOR, "hp": None}
            read(Apparel, fields)
            found[fold(fields["name"])] = fields
            actor.keep(item)
            if (quantity := whole(item.get("quantity"))) not in (None, 1):
                item.warn(f"Its quantity is {quantity}, but the sheet has one of it.")
    return list(found.values())


def _take_off_apparel(actor: Actor, body: dict[Location, dict[DamageType, int]], sheet: Json) -> list[Json]:
    """Leave in `body` what the rules will not add again. Returns by how much they would add too much."""
    apparel = [Apparel.model_validate(fields) for fields in sheet["apparel"]]
    suit = sheet["powerArmor"] or {}
    plates = {piece["location"]: piece for piece in suit.get("pieces", ()) if suit["powered"]}
    excess = {place: dict.fromkeys(DamageType, 0) for place in body}
    for place, amounts in body.items():
        for kind, total in amounts.items():
            given = sum(piece.dr(kind, place) for piece in counting(apparel, kind, place))
            given = max(0, given - plates.get(place, {}).get(kind, 0))
            amounts[kind], excess[place][kind] = max(0, total - given), max(0, given - max(0, total))
            actor.draft.totals["dr", place, kind] = min(amounts[kind], actor.draft.totals["dr", place, kind])
    return dr_rows(excess)


def _frame(actor: Actor, pieces: list[Piece]) -> list[Piece]:
    """The frame and what is on it."""
    wears = actor.draft.words.has_perks and actor.type != "robot"
    return [piece for piece in pieces if piece.layer == "powerArmor" and wears]


def _plates(frame: list[Piece], powered: bool) -> dict[str, Piece]:
    plates: dict[str, Piece] = {}
    for piece in reversed(frame):
        if piece.item.is_on("powerArmor.isFrame") or piece.item.is_on("powerArmor.powered") != powered:
            continue
        if piece.item.is_on("health.max") or piece.item.is_on("health.value"):
            plates |= dict.fromkeys(piece.parts, piece)
        elif powered:
            piece.item.warn("It has no health, so it gives its DR and takes no hits.")
    return plates


def _stored(actor: Actor, kind: DamageType, anatomy: Anatomy) -> dict[str, int]:
    """An NPC's DR is typed by location. Older versions had one number, which a sheet may still hold."""
    by_part = {part: actor.number(f"body_parts.{part}.resistance.{kind}") for part in _PARTS}
    path = f"resistance.{kind}" + ".value" * isinstance(actor.stored(f"resistance.{kind}"), dict)
    if not (written := actor.get(path)) or (old := whole(written)) == 0 or is_immune(written):
        return by_part
    if old is None or any(by_part.values()):
        why = "it is no whole number" if old is None else "the DR by location was used"
        actor.warn(f"system.{path} is {shown(written)}, which was left out: {why}.")
        return by_part
    if actor.stored(f"body_parts.torso.resistance.{kind}") is not None:
        actor.warn(f"Every location has 0 {kind} DR, so the older system.{path}, {old}, was used.")
    covered = _covered(actor, kind, anatomy)
    return {part: old * (place in covered) for part, place in zip(_PARTS, LOCATIONS[anatomy], strict=True)}


def _covered(actor: Actor, kind: DamageType, anatomy: Anatomy) -> list[Location]:
    """These locations are free text, such as "All" or "Torso, legs"."""
    text = actor.text(f"resistance.{kind}.locations").strip("()")
    if text.lower() in ("", "all", "0"):
        return list(LOCATIONS[anatomy])
    # "All except head, arms" names what is bare.
    named, *excepted = re.split(r"\b(?:except|but|not)\b", text, maxsplit=1, flags=re.IGNORECASE)
    found = {word.strip(): limbs(word, anatomy) for word in re.split(r"[,;/&]| and ", named) if word.strip()}
    unknown = [text] if excepted else [word for word, places in found.items() if not places]
    actor.warn_of(f"The {kind} DR was left out at these locations, which were not understood", unknown)
    return [] if excepted else [place for places in found.values() for place in places]


def _equipped(actor: Actor) -> list[Piece]:
    pieces = []
    for item in actor.carrying("apparel", "robot_armor"):
        if not item.is_on("equipped"):
            continue
        with item.left_out_if_faulty():
            layer = item.text("apparelType")
            parts = tuple(part for part in _PARTS if item.is_on(f"location.{part}"))
            dr = {kind: item.number(f"resistance.{kind}") for kind in DamageType if kind != "poison"}
            pieces.append(Piece(item, layer, ("head",) if layer == "headgear" else parts, dr))
            warn_of_mods(item)
    return pieces


def _worn(actor: Actor, pieces: list[Piece], quietly: bool = False) -> dict[str, list[Piece]]:
    """What counts at each location, as Foundry chooses it: of two in one layer, the first."""
    own = [piece for piece in pieces if (piece.item.type == "robot_armor") == (actor.type == "robot")]

    def layer(name: str) -> list[Piece]:
        return [piece for piece in own if piece.layer == name]

    def on_top(candidates: list[Piece]) -> dict[str, Piece]:
        return {part: piece for piece in reversed(candidates) for part in piece.parts}

    if actor.type == "robot":
        outer, inner = on_top(layer("armor")), on_top(layer("plating")[:1])
    else:
        power = layer("powerArmor")
        powered = [piece for piece in power if piece.item.is_on("powerArmor.powered")]
        if not actor.draft.words.has_perks:
            actor.warn_of("Power armor's rules besides DR are left to the GM", (p.item.name for p in powered))
        outer = on_top([p for p in powered if not p.item.is_on("powerArmor.isFrame")] + layer("armor"))
        # An outfit is not worn with armor, unless that is a helmet.
        if outer.keys() <= {"head"}:
            outer |= on_top(layer("outfit")[:1])
        outer, inner = on_top(layer("headgear")[:1]) | outer, on_top(layer("clothing")[:1])
    counted = {piece.item for piece in (*outer.values(), *inner.values())}
    protective = [piece.item for piece in pieces if any(piece.dr.values())]
    actor.keep(*counted.intersection(protective))
    if not quietly:
        actor.leave_out(
            "As in Foundry, these give no DR, being unpowered, unsuitable or displaced", protective
        )
    return {part: [side[part] for side in (outer, inner) if part in side] for part in _PARTS}


def _apparel(actor: Actor, worn: list[Piece], kind: DamageType) -> int:
    layers = [piece.dr.get(kind, 0) for piece in worn]
    return sum(layers) if actor.type == "robot" else max(layers, default=0)


def _derived(actor: Actor, worn: list[Piece], part: str, kind: DamageType) -> int:
    total = _apparel(actor, worn, kind) + actor.number(f"resistance.{kind}")
    return actor.derived(f"body_parts.{part}.resistance.{kind}", total)


def injuries(actor: Actor, anatomy: Anatomy) -> list[Json]:
    found: list[Json] = []
    for part, place in zip(_PARTS, LOCATIONS[anatomy], strict=True):
        marks = actor.get(f"body_parts.{part}.injuries")
        for mark, count in ((_OPEN, "injuryOpenCount"), (_TREATED, "injuryTreatedCount")):
            listed = list(map(whole, marks[:_MOST_INJURIES])).count(mark) if isinstance(marks, list) else 0
            counted = actor.number(f"body_parts.{part}.{count}") if actor.is_npc else 0
            if counted > _MOST_INJURIES:
                raise doubt(actor.where, f"system.body_parts.{part}.{count} is over {_MOST_INJURIES}.")
            found += [{"location": place, "treated": mark == _TREATED}] * (counted or listed)
    return found
