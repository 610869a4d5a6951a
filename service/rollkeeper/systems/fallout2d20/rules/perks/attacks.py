"""What perks may ask of an attack, and what they add to its damage."""

from collections.abc import Iterator

from pydantic.alias_generators import to_camel

from rollkeeper.rules.perks.situation import Situation, situation, weapon_words
from rollkeeper.rules.perks.vocabulary import plain
from rollkeeper.rules.state.modifiers import Term, working
from rollkeeper.systems.fallout2d20.rules.character.anatomy import Location, part_of
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.skills import Skill
from rollkeeper.systems.fallout2d20.rules.character.weapons import (
    DamageEffects,
    DamageType,
    Qualities,
    Range,
    Weapon,
)
from rollkeeper.systems.fallout2d20.rules.combat import damage
from rollkeeper.systems.fallout2d20.rules.fight import Attempt, Fight
from rollkeeper.systems.fallout2d20.rules.perks.vocabulary import HIT_STATS, LATE_STATS

BANDS = tuple(Range)

_BLADES = {
    *("axe", "bayonet", "blade", "bladed", "buzzsaw", "chainsaw", "cleaver", "cutlass", "dagger", "hatchet"),
    *("katana", "knife", "knives", "machete", "ripper", "saber", "sabre", "saw", "scythe", "shishkebab"),
    *("sickle", "switchblade", "sword", "tomahawk"),
}
_FIRES = {
    *("blowtorch", "firebomb", "firebreath", "flame", "flamer", "flamethrower", "flaming", "incendiary"),
    *("incinerator", "molotov", "napalm", "shishkebab"),
}
_CAMEL = {name: to_camel(name) for part in (Qualities, DamageEffects) for name in part.model_fields}
_DAMAGE_TYPES = frozenset(DamageType)


def band_between(one: Fighter, other: Fighter) -> int:
    return min(abs(one.sheet.zone - other.sheet.zone), len(BANDS) - 1)


def words_of(weapon: Weapon, melee: bool, sneak: bool, called: Location | None, band: int) -> Iterator[str]:
    yield from ("attack", "sight", "melee" if melee else "ranged", *weapon.types)
    yield from weapon_words(weapon.name, (*weapon.keywords, *weapon.notes))
    yield from (_CAMEL[name] for name, has in (vars(weapon.qualities) | vars(weapon.effects)).items() if has)
    name = {plain(word) for word in (weapon.name, *weapon.name.split())}
    marked = {plain(word) for keyword in (*weapon.keywords, *weapon.notes) for word in keyword.split()}
    facts = {
        "bladed": not _BLADES.isdisjoint(name | marked),
        # A fire axe is named for what it fights.
        "incendiary": "fire" in marked or not _FIRES.isdisjoint(name | marked),
        "heavy": weapon.skill is Skill.BIG_GUNS,
        "oneHanded": not weapon.qualities.two_handed,
        "sneakAttack": sneak,
        "beyondRange": not melee and band > BANDS.index(weapon.range),
    }
    yield from (word for word, holds in facts.items() if holds)
    if called:
        yield from ("called", part_of(called).name.lower())


def with_numbers(perks: Situation, weapon: Weapon, band: int) -> Situation:
    off = abs(band - BANDS.index(weapon.range))
    return perks.given(fireRate=weapon.fire_rate, weaponDamage=weapon.damage, distance=band, bandsOff=off)


def of_attacker(game: Fight, attempt: Attempt, victim: Fighter | None = None) -> Situation:
    attacker, target = game[attempt.actor], victim or game[attempt.target]
    perks = situation(game, attacker, target, words=attempt.words, gear=attempt.weapon.perks, use=attempt.use)
    # A perk's own change to the weapon is not for the next to ask about.
    weapon = next((w for w in attacker.sheet.weapons if w.name == attempt.weapon.name), attempt.weapon)
    perks = with_numbers(perks, weapon, band_between(attacker, target))
    return perks.given("extraAmmo") if attempt.extra_ammo else perks


def of_victim(game: Fight, words: tuple[str, ...], attacker: Fighter, victim: Fighter) -> Situation:
    """Without the damage types, which are given one at a time as each meets DR."""
    return situation(game, victim, attacker, words=(word for word in words if word not in _DAMAGE_TYPES))


def perk_terms(game: Fight, attempt: Attempt) -> tuple[Term, ...]:
    perks = of_attacker(game, attempt)
    if not perks.rules:
        return ()
    attacker, target = game[attempt.actor], game[attempt.target]
    dice = perks.terms("meleeBonus", attacker.melee_bonus) if attempt.melee else []
    dice += perks.terms("damageDice", working(*attempt.dice, *dice).total)
    own = dict(vars(attempt.weapon.effects))
    if "criticalAt" in perks.rules:
        own["criticalAt"] = damage.critical_at(target, of_victim(game, attempt.words, attacker, target))
    changed = filter(perks.rules.__contains__, (*HIT_STATS, *LATE_STATS))
    others = [term for stat in changed for term in perks.terms(stat, own.get(stat, 0))]
    # A weapon that is Vicious already gains nothing by a perk that makes it so.
    return (
        *dice,
        *(t for t in others if not (t.value > 0 and own.get(t.code) is True and t.code != "radioactive")),
    )
