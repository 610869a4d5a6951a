"""What a Fallout 2d20 rule may say. docs/systems/fallout2d20-perks.md explains each word."""

from pydantic.alias_generators import to_camel

from rollkeeper.rules.perks.vocabulary import Vocabulary
from rollkeeper.systems.fallout2d20.rules.character.skills import Attribute, Skill
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageEffects, DamageType, Qualities

SHEET_STATS = ("maxHp", "luckPoints")
# Those of a test that no sum of it shows. The first three count as it is made, and the rest if it needs them.
TEST_STATS = ("d20s", "d20Cost", "complicationRange", "d20Rerolls", "complications")
# Those of an attack that count as it is declared.
WEAPON_STATS = ("aim", "ammo", "blast", "fireRate", "range")
# Those that count when its damage is rolled, and those that count only if it then has a use for them.
HIT_STATS = (*DamageEffects.model_fields, "arc")
LATE_STATS = ("damageRerolls", "locationRerolls", "criticalAt", "extraTargets")

_GAINS = ("ap", "gmAp", "hp", "effect")
_ON_A_FOE = (*_GAINS, "injury", "stun", "prone", "foeEffect", "damage", "selfDamage")

VOCABULARY = Vocabulary(
    stats=(
        *("attribute", "targetNumber", "difficulty", "darkness", *TEST_STATS),
        *("forbidden", "calledShot", *WEAPON_STATS, "damageDice", "meleeBonus", *HIT_STATS, *LATE_STATS),
        *("defense", "dr", "injuredAt", "initiative", "healing", "regained", *SHEET_STATS),
        *("minorActionCost", "majorActionCost", "secondAction", "freeDraw", "defendCost", "apLimit"),
    ),
    sheet_stats=SHEET_STATS,
    moments={
        "fightStart": _GAINS,
        "turnStart": (*_GAINS, "selfDamage", "zoneDamage"),
        "sprint": _GAINS,
        "taken": _GAINS,
        "use": (*_GAINS, "selfDamage", "zoneDamage"),
        "failure": (*_GAINS, "selfDamage"),
        "complication": (*_GAINS, "selfDamage"),
        "hit": _ON_A_FOE,
        "critical": _ON_A_FOE,
        "kill": (*_GAINS, "splashDamage"),
    },
    most={
        **dict.fromkeys(("ap", "gmAp", "effect", "foeEffect"), 100),
        **dict.fromkeys(("damage", "selfDamage", "zoneDamage", "splashDamage"), 50),
        "hp": 10_000,
        "injury": 3,
        "stun": 1,
        "prone": 1,
    },
    words=(
        *(word.value for word in (*Attribute, *Skill, *DamageType)),
        *map(to_camel, (*Qualities.model_fields, *DamageEffects.model_fields)),
        *("attack", "defend", "firstAid", "rally", "stopPersistent", "dying", "sleep", "opposed", "draw"),
        *("heal", "treat", "stabilise", "tagged", "sight", "bought", "paidGm", "moved"),
        *("ranged", "heavy", "oneHanded", "aimed", "sneakAttack", "beyondRange", "extraAmmo"),
        *("called", "head", "torso", "arm", "leg"),
    ),
    sheet_numbers=(*(attribute.value for attribute in Attribute), "level", "injuredArms"),
    action_numbers=("fireRate", "weaponDamage", "distance", "bandsOff", "effects", "complications"),
    damage_types=tuple(kind.value for kind in DamageType),
    triggers_roll=True,
    built_on_the_foe=("difficulty",),
    names_perks_beside_dice=True,
    costs=("luck", "ap", "ammo"),
    passive=(
        *("defense", "dr", "injuredAt", "initiative", "regained", "majorActionCost", "secondAction"),
        *("apLimit", "fightStart", "turnStart", "sprint", "taken"),
    ),
)
