"""Seeded Fallout 2d20 combatants and commands, with random options."""

from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS
from rollkeeper.systems.fallout2d20.rules.character.sheet import ItemKind
from rollkeeper.systems.fallout2d20.rules.character.weapons import DamageEffects, DamageType, Qualities
from rollkeeper.systems.fallout2d20.rules.ruleset import FALLOUT_2D20
from tests.support.fallout2d20 import BAT, PISTOL, modifier
from tests.support.fight import but


def some(chance, odds, **fields):
    return {key: value for key, value in fields.items() if chance.random() < odds}


def random_apparel(chance):
    layer = chance.choice(["clothing", "outfit", "armor", "armor", "headgear", "frame", "powerArmor"])
    piece = {"name": layer.title(), "layer": layer, "worn": chance.random() < 0.8}
    piece |= {"physical": chance.randint(0, 2), "energy": chance.randint(0, 2)}
    return piece | ({"locations": ["torso"], "maxHp": 3} if layer == "powerArmor" else {})


def random_combatant(chance, combatant):
    weapons = [
        weapon
        | {
            "effects": some(chance, 0.3, **dict.fromkeys(DamageEffects.model_fields, True) | {"piercing": 1}),
            "qualities": some(chance, 0.2, **dict.fromkeys(Qualities.model_fields, True)),
            "types": chance.sample(list(DamageType), chance.randint(1, 2)),
        }
        for weapon in (PISTOL | {"ammo": 60, "damage": 4}, BAT)
    ]
    items = [{"kind": kind, "count": 2} for kind in chance.sample(list(ItemKind), 2)]
    traits = (
        some(
            chance,
            0.3,
            origin=chance.choice(["ghoul", "robot", "superMutant"]),
            anatomy=chance.choice(list(LOCATIONS)),
            size=chance.choice(["big", "little"]),
            rank="major",
            linger=True,
        )
        | some(chance, 0.2, zone=1)
        | some(chance, 0.5, cover=2)
    )
    if "body" not in combatant["sheet"]:
        traits |= {"agi": 8, "skills": {"smallGuns": 5, "meleeWeapons": 6, "medicine": 4, "survival": 4}}
    items.append({"kind": "stimpak", "count": 3, "modifiers": [modifier("defense", -1)], "turns": 1})
    return but(
        combatant, weapons=weapons, items=items, dr=[dict.fromkeys(DamageType, 1)], max_hp=15, **traits
    )


def sensible_step(fighter, chance):
    """Without these, most commands would be refused for want of an action, and the rarer rules never met."""
    actor = {"actor": fighter.name}
    if fighter.turn.majors or fighter.stunned:
        return {"endTurn": actor}
    if fighter.conditions.persistent:
        return {"stopPersistent": actor | {"buyDice": 2, "payGm": not fighter.npc}}
    if fighter.turn.minors:
        return None
    if open_wounds := [injury.location for injury in fighter.sheet.injuries if not injury.treated]:
        return {"useItem": actor | {"item": "stimpak", "treat": [chance.choice(open_wounds)]}}
    return {"aim": actor}


def own_command(game, chance):
    """One of this system's commands, mostly from whoever is awaited, with random options."""
    anyone, other = chance.choice(game.combatants), chance.choice(game.combatants)
    actor = FALLOUT_2D20.awaited(game)[0] if game.fighting and chance.random() < 0.85 else anyone.name
    if not game.paused and chance.random() < 0.6 and (step := sensible_step(game[actor], chance)):
        return step
    location = chance.choice([i.location for i in other.sheet.injuries] or LOCATIONS[other.sheet.anatomy])
    effort = some(chance, 0.12, buyDice=chance.randint(1, 3), payGm=True, stackedDeck=True, missFortune=1)
    extras = some(chance, 0.15, extraAmmo=chance.randint(0, 3), extraDamage=chance.randint(0, 3))
    if game.paused and chance.random() < 0.8:
        which = [chance.randint(1, 3) for _ in range(chance.choice([1, 1, 2]))]
        return chance.choice(
            [{"reroll": {"actor": actor, "which": which}}, {"resume": {"actor": actor} | extras}]
        )
    at, override = {"actor": actor, "target": other.name}, {"target": other.name, "reason": "Because."}
    tricks = some(
        chance, 0.06, location=location, sneak=True, parry=True, throw=True, burstTargets=[anyone.name]
    )
    weapon = {"weapon": chance.choice(["Pistol", "Pistol", "Bat", "Unarmed"]), "pause": chance.random() < 0.4}
    care = some(chance, 0.4, item="stimpak", wake=True, extraHealing=2)
    opponent = some(chance, 0.5, opponent={"name": other.name, "skill": "sneak"} | effort, free=True)
    harm = some(chance, 0.6, type=chance.choice(list(DamageType)), location=location)
    conditions = some(
        chance, 0.4, stunned=True, majorActions=0, aimed=True, inReachOf=[actor], stopPersistent=True
    )
    return chance.choice(
        [
            *[{"attack": at | weapon | effort | extras | tricks}] * 30,
            *[{"endTurn": {"actor": actor}}] * 4,
            {"firstAid": at | {"goal": chance.choice(["heal", "treat", "stabilise"])} | care | effort},
            {"useItem": at | {"item": "stimpak", "treat": [location]}},
            {"test": {"actor": actor, "skill": "repair"} | opponent | effort},
            {"defend": {"actor": actor, "extraDefense": True} | effort},
            {"move": {"actor": actor, "to": 0} | some(chance, 0.3, cover=2, prone=True)},
            {"sleep": {"actor": actor, "extraInjuries": 2} | effort},
            {"standingOrders": {"actor": anyone.name, "parry": True, "luckWhenDying": True}},
            {"takeComplication": {}},
            {"draw": {"actor": actor, "weapon": "Bat"}},
            {"interact": {"actor": actor, "label": "Kicks a can"}},
            {"ready": {"actor": actor, "trigger": "Anything"}},
            {"stopPersistent": at | effort},
            {"damage": override | {"amount": chance.randint(1, 9)} | harm},
            {"setAp": {"party": 6, "gm": 6, "reason": "Because."}},
            {"setAmmo": override | {"weapon": "Pistol", "ammo": chance.choice([0, 1, 50])}},
            {"addInjury": override | {"location": location, "treated": True}},
            {"removeInjury": override | {"location": location}},
            {"setConditions": override | conditions},
            {
                "correct": {
                    "name": other.name,
                    "reason": "Because.",
                    "sheet": {"anatomy": "handy", "weapons": [BAT]},
                }
            },
        ]
    )
