"""Seeded perks for Fallout 2d20: the catalogue's, and others made of any words."""

from rollkeeper.rules.registry import find_ruleset
from rollkeeper.systems.fallout2d20.rules.character.anatomy import LOCATIONS
from tests.support.fallout2d20 import modifier
from tests.support.fallout2d20_play import some
from tests.support.fight import but

RULESET = find_ruleset("fallout2d20")
KNOWN = RULESET.vocabulary
NAMES = {
    section: sorted({entry["name"] for entry in entries.values()})
    for section, entries in RULESET.perk_catalogue().items()
}


def random_rule(chance, stats=KNOWN.stats, moments=tuple(KNOWN.moments)):
    conditions = some(
        chance, 0.15, when=chance.choice(["ranged", "melee", "attack"]), unless=chance.choice(KNOWN.words)
    )
    conditions |= some(chance, 0.1, per=chance.choice(KNOWN.numbers))
    if moments and chance.random() < 0.4:
        moment = chance.choice(moments)
        outcome = chance.choice(KNOWN.moments[moment])
        more = {"modifiers": [modifier("defense", 1)]} if outcome.lower().endswith("effect") else {}
        more |= some(chance, 0.3, roll=2, damageType=chance.choice(KNOWN.damage_types))
        return {"at": moment, "stat": outcome, "add": 1} | conditions | more
    stat, operation = (
        chance.choice(stats),
        chance.choice(["add", "add", "add", "percent", "set", "floor", "cap"]),
    )
    rule = {"stat": stat, operation: chance.randint(-1, 2) * (50 if operation == "percent" else 1)}
    return rule if stat in KNOWN.sheet_stats else rule | conditions


def random_perk(chance, name, **kinds):
    rules = [random_rule(chance, **kinds) for _ in range(3)]
    if any(rule.get("at", rule["stat"]) in (*KNOWN.sheet_stats, *KNOWN.passive) for rule in rules):
        return {"name": name, "rules": rules}
    cost = some(chance, 0.5, luck=1, ap=1, ammo=1)
    return {"name": name, "rules": rules} | some(chance, 0.25, cost=cost, timesATurn=1, chosen=True)


def with_random_perks(chance, combatant):
    sheet = combatant["sheet"]
    perks = [{"name": name, "rank": chance.randint(1, 2)} for name in chance.sample(NAMES["perks"], 12)]
    perks += [random_perk(chance, f"Knack {letter}") for letter in "ABC"]
    weapons = [weapon | {"perks": chance.sample(NAMES["qualities"], 1)} for weapon in sheet["weapons"]]
    chems = [{"kind": "chem", "name": name} for name in chance.sample(NAMES["chems"], 3)]
    pieces = [{"location": place, "hp": 4} for place in LOCATIONS[sheet.get("anatomy", "humanoid")][:3]]
    armor = some(chance, 0.3, powerArmor={"pieces": pieces})
    return but(combatant, perks=perks, weapons=weapons, items=[*sheet["items"], *chems], **armor)


def using_perks(chance, game, sent):
    """The command, naming some of its actor's perks, or else one that only perks allow."""
    ((key, fields),) = sent.items()
    if "actor" not in fields:
        return sent
    actor, perks = {"actor": fields["actor"]}, game[fields["actor"]].sheet.perks
    optional = [perk.name for perk in perks if perk.optional]
    use = {"use": chance.sample(optional, min(len(optional), chance.randint(0, 2)))}
    if (
        key in ("attack", "test", "defend", "firstAid", "reroll", "resume", "draw", "sleep")
        and chance.random() < 0.9
    ):
        return {key: fields | use}
    if chance.random() < 0.8 or not perks:
        return sent
    abilities = [perk.name for perk in perks if any(rule.at == "use" for rule in perk.rules)] or [
        perks[0].name
    ]
    return chance.choice(
        [
            {"usePerk": actor | {"perk": abilities[0]}},
            {"rerollLocation": actor | use},
            {"useItem": actor | {"item": "chem"}},
            {"sprint": actor},
        ]
    )
