"""Things that change hands. Handling one is a minor action, within one's zone."""

from collections.abc import Mapping

from rollkeeper.base.model import Json, Model
from rollkeeper.rules.engine.event import OutOfRange
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party.hooks import Handling, Place
from rollkeeper.rules.party.things import Lot
from rollkeeper.rules.perks.perk import PerkCatalogue, entry_for
from rollkeeper.systems.fallout2d20.rules.character.ammo import Ammo
from rollkeeper.systems.fallout2d20.rules.character.sheet import KIND_NAMES, ItemKind
from rollkeeper.systems.fallout2d20.rules.character.skills import MELEE_SKILLS, Skill
from rollkeeper.systems.fallout2d20.rules.character.weapons import Weapon
from rollkeeper.systems.fallout2d20.rules.fight import Fight, zone_name
from rollkeeper.systems.fallout2d20.rules.turn import actions


def _require_same_zone(_: Fight, here: Place, there: Place, name: str) -> None:
    if here != there:
        where = f"{name} is in {zone_name(there[0])}"
        raise OutOfRange.of(where, "that needs the same zone. `move` there first.", None)


def _as_loot(play: Play[Fight], thing: Model) -> Model:
    """An enemy's sheet seldom counts ammo, and its gun must not become one that never runs out."""
    if not (isinstance(thing, Weapon) and thing.ammo is None and thing.ammo_kind is None):
        return thing
    thrown = thing.skill in (Skill.EXPLOSIVES, Skill.THROWING) or thing.qualities.thrown
    if (thing.skill in MELEE_SKILLS and not thrown) or not play.ruleset.has("loot_counts_ammo"):
        return thing
    return thing.but(ammo=int(thrown))


def _as_new(play: Play[Fight], lot: Lot) -> Lot:
    """A second grenade adds to the first one's count."""
    weapon = lot.thing
    if not (isinstance(weapon, Weapon) and weapon.is_its_own_ammo and play.ruleset.has("library")):
        return lot
    return Lot(
        "ammo", Ammo(name=weapon.name, count=1 if weapon.ammo is None else weapon.ammo), weapon.but(ammo=None)
    )


def _chem_called(catalogue: Mapping[str, PerkCatalogue], name: str) -> Json | None:
    if (entry := entry_for(name, catalogue.get("chems", {}))) is None:
        return None
    return {"kind": ItemKind.CHEM, "name": entry["name"].partition(" / ")[0]}


HANDLING = Handling(
    pay=lambda play, name: actions.take_minor(play, name, actions.ActionKind.INTERACT),
    place_of=lambda fighter: (fighter.sheet.zone,),
    require_reach=_require_same_zone,
    as_loot=_as_loot,
    item_called=_chem_called,
    plain_item={"kind": ItemKind.MISC},
    as_new=_as_new,
    kind_names=KIND_NAMES,
)
