"""Reading Fallout 2d20 sheets as people keep them."""

from rollkeeper.sheets.dialect import Dialect
from rollkeeper.sheets.experience import XP_READERS
from rollkeeper.systems.fallout2d20.importing import (
    ammo,
    attacks,
    fields,
    nature,
    perks,
    power_armor,
    resistance,
    terms,
    things,
)
from rollkeeper.systems.fallout2d20.importing.builders.character import plain_sheet
from rollkeeper.systems.fallout2d20.importing.foundry.actor import is_actor, read_actor

DIALECT = Dialect(
    synonyms=terms.SYNONYMS,
    labels=resistance.LABELS | nature.LABELS,
    initials=terms.SPECIAL,
    everyday=("body", "mind", "melee", "guns", "other", "cover", "speech", "zone", "initiative"),
    mark=terms.TAG_MARK,
    split=lambda text, words: (
        attacks.split_attack_line(text, words)
        or power_armor.split_line(text, words)
        or nature.split_type_line(text, words)
        or resistance.split_dr_line(text, words)
    ),
    readers={
        **XP_READERS,
        "rank": nature.read_rank,
        "modifiers": nature.read_abilities,
        "keywords": nature.read_keywords,
        "origin": nature.read_origin,
        "powerArmor": power_armor.read_pieces,
        "str": power_armor.read_strength,
        "hp": power_armor.read_hp,
        "meleeBonus": fields.read_melee_bonus,
        "skills": fields.read_skill,
        "tags": fields.read_tags,
        "luckPoints": fields.read_luck_points,
        "dr": resistance.read_dr,
        "drLost": resistance.read_dr,
        "weapons": attacks.read_attacks,
        "ammo": ammo.read_ammo,
        "items": nature.read_loot,
    },
    read_perk=perks.read_perk,
    weapon_keywords=terms.WEAPON_KEYWORDS,
    required=fields.required,
    settle=fields.settle,
    is_export=is_actor,
    read_export=read_actor,
    plain_sheet=plain_sheet,
    read_item=things.read_item,
    plain_thing=things.plain_thing,
)
