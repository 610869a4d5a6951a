"""Things for a library: Foundry's items, and what a row of gear leaves unsaid."""

from rollkeeper.base.model import Json
from rollkeeper.sheets.remarks import Remarks
from rollkeeper.sheets.vocabulary import Vocabulary
from rollkeeper.systems.fallout2d20.importing.foundry import body, items, weapons
from rollkeeper.systems.fallout2d20.importing.foundry.export import Export
from rollkeeper.systems.fallout2d20.importing.terms import limbs, medicine_called
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Anatomy
from rollkeeper.systems.fallout2d20.rules.character.apparel import ROBOT_LAYERS
from rollkeeper.systems.fallout2d20.rules.character.sheet import ItemKind
from rollkeeper.systems.fallout2d20.rules.character.skills import Skill


def read_item(document: Json, words: Vocabulary, remarks: Remarks) -> tuple[str, Json] | None:
    item = Export(document, remarks)
    if item.type == "weapon":
        return "weapons", weapons.loose_weapon(item, words)
    if item.type == "ammo":
        return "ammo", weapons.loose_ammo(item)
    if item.type in ("apparel", "robot_armor"):
        items.warn_of_mods(item)
        return "apparel", body.apparel_of(item)
    if item.type in ("consumable", *items.ODDMENTS) and (fields := items.item_of(item, words)):
        return "items", fields | {"count": 1}
    return None


def plain_thing(listed_in: str, thing: Json, words: Vocabulary) -> Json:
    name = str(thing.get("name"))
    if (
        listed_in == "items"
        and thing.get("kind") in (None, ItemKind.CHEM)
        and (kind := medicine_called(name))
    ):
        return thing | {"kind": kind, "name": None}
    if listed_in == "items":
        return {"kind": ItemKind.CHEM if words.entry("chems", name) else ItemKind.MISC} | thing
    if listed_in == "ammo":
        return {"count": 1} | thing
    if listed_in == "apparel" and isinstance(covered := thing.get("locations"), list):
        anatomy = Anatomy.HANDY if thing.get("layer") in ROBOT_LAYERS else Anatomy.HUMANOID
        return thing | {
            "locations": [place for word in covered for place in limbs(str(word), anatomy) or [word]]
        }
    if listed_in == "weapons" and thing.get("skill") == Skill.MELEE:
        # A creature's attack is no thing, so the word means Melee Weapons.
        return thing | {"skill": Skill.MELEE_WEAPONS}
    if (
        listed_in == "weapons"
        and thing.get("skill") in (Skill.EXPLOSIVES, Skill.THROWING)
        and "ammo" not in thing
    ):
        return {"ammoKind": name} | thing
    return thing
