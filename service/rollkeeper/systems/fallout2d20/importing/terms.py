"""The words of a Fallout 2d20 sheet that its models alone do not explain."""

import re
from collections.abc import Mapping

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.slots import slots, squash
from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS, Anatomy, Location
from rollkeeper.systems.fallout2d20.rules.character.sheet import Item, ItemKind, Origin, Size
from rollkeeper.systems.fallout2d20.rules.character.skills import USUAL_ATTRIBUTE, Attribute, Skill
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageType

SPECIAL = ("str", "per", "end", "cha", "int", "agi", "lck")
SYNONYMS = (
    "body, body attr",
    "initiative, init, ini",
    "thrown, throwable",
    "defense, defence, def",
    "melee bonus, melee damage",
    "luck points, lp",
    "radiation, rads, rad",
    "origin, race, species",
    "anatomy, body type",
    "immunities, immune, immune to, immunity",
    "tags, tag, tag skills, tagged skills, tagged",
    "lockpick, lockpicking",
    "dr, armor, armour, damage resistance, resistance, resistances",
    "types, damage type, type",
    "damage, cd, dc, combat dice",
    "fire rate, fr, rof, rate, rate of fire",
    "ammo, ammunition, shots, rounds",
    "two handed, 2handed",
    "repair kit, robot repair kit",
    "physical, phys",
    "locations, location, covers",
)
# Athletics attacks with a bow.
ATTACK_ATTRIBUTE = USUAL_ATTRIBUTE | {Skill.ATHLETICS: Attribute.AGI}
WEAPON_KEYWORDS = ("suppressed", "silenced", "bladed")
TAG_MARK = r"[*■◼◾▪⬛★✓✔☑☒✅†]\ufe0f?|\((?:tag|tagged|t)\)|\[(?:tag|tagged|t|x)\]|\btag(?:ged)?$"
# The book prints a picture of a combat die, which people type in many ways.
COMBAT_DICE = re.compile(
    r"(?<![\w.])(\d{1,3}) {0,2}(?:(?:cd|dc|d6)\b|(?:@fos)?\[(?:cd|dc|d6)\])", re.IGNORECASE
)

# The abilities that are fields of a sheet. They are known by name alone.
ABILITY_FIELDS: dict[str, Json] = {
    "big": {"size": Size.BIG},
    "little": {"size": Size.LITTLE},
    "forcedevolution": {"origin": Origin.SUPER_MUTANT},
    **{name: {"origin": Origin.GHOUL} for name in ("ghoul", "feralghoul", "necroticposthuman")},
    "robot": {"origin": Origin.ROBOT},
}
_ORIGINS: dict[tuple[str, ...], Json] = {
    ("handy", "gutsy", "nanny"): {"origin": Origin.ROBOT, "anatomy": Anatomy.HANDY},
    ("robot", "protectron", "assaultron", "securitron", "robobrain"): {"origin": Origin.ROBOT},
    ("supermutant", "nightkin"): {"origin": Origin.SUPER_MUTANT},
    ("ghoul",): {"origin": Origin.GHOUL},
    ("human", "vault", "survivor", "brotherhood", "wastelander", "raider"): {"origin": Origin.HUMAN},
}
_MEDICINES = {
    "stimpakdiluted": ItemKind.DILUTED_STIMPAK,
    "radawaydiluted": ItemKind.DILUTED_RAD_AWAY,
    "robotrepairkit": ItemKind.REPAIR_KIT,
}


def medicine_called(name: str) -> ItemKind | None:
    """The kind of an item that is known by its name alone, such as "Stimpak (Diluted)"."""
    kind = _MEDICINES.get(squash(name)) or slots(Item)["kind"].choose(name)
    return ItemKind(kind) if kind else None


def origin_in(text: str) -> Json | None:
    """The fields that an origin in free text, such as "Mister Handy", stands for."""
    plain = squash(text[:200])
    return next((fields for words, fields in _ORIGINS.items() if any(word in plain for word in words)), None)


def keywords_in(text: str) -> list[str]:
    """A Mutated Mammal is both, and Hunter asks for each."""
    words = re.findall(r"super mutant|[^\W_][\w'’-]{1,60}", text[: limits.LABEL].lower())
    return [word for word in dict.fromkeys(words) if word not in ("and", "or", "of")][: limits.LIST_ITEMS]


def dr_rows(body: Mapping[Location, Mapping[DamageType, int]]) -> list[Json]:
    """The DR at every location of a body, with one row for those that are alike."""
    alike: dict[tuple[int, ...], list[Location]] = {}
    for place, dr in body.items():
        if any(values := tuple(max(0, dr[kind]) for kind in DamageType)):
            alike.setdefault(values, []).append(place)
    return [
        {"locations": None if len(places) == len(body) else places}
        | dict(zip(DamageType, values, strict=True))
        for values, places in alike.items()
    ]


def limbs(word: str, anatomy: Anatomy) -> list[Location]:
    """The locations that a word such as `torso` or `legs` covers."""
    plain = squash(word)
    own = LOCATIONS[anatomy]
    if exact := [place for place in own if squash(place) == plain]:
        return exact
    return [place for place in own if plain.endswith("s") and plain[:-1] and plain[:-1] in squash(place)]
