"""Seeded perks for any ruleset, read off its vocabulary. Each is named for what it does, as in `cap dr`."""

from rollkeeper.rules.perks.vocabulary import OWNERS

OPERATIONS = ("add", "percent", "set", "floor", "cap")
KEYWORDS = ("Dark", "mutated", "axe")


def perk_names(vocabulary):
    changes = (f"{operation} {stat}" for stat in vocabulary.stats for operation in OPERATIONS)
    triggers = (f"{moment} {stat}" for moment, stats in vocabulary.moments.items() for stat in stats)
    return list(changes), list(triggers)


def every_perk(vocabulary):
    """Sets of perks, by name, which between them have each operation, stat and trigger."""
    amounts = dict(zip(OPERATIONS, (3, -30, 9, 11, 10), strict=True))
    sets = {"operations": [{"stat": _damage(vocabulary), how: amount} for how, amount in amounts.items()]}
    # A few at a time, since some get in each other's way. Nobody attacks where that is forbidden.
    stats = [stat for stat in vocabulary.stats if stat != "forbidden"]
    for part in range(3):
        sets[f"stats-{part + 1}"] = [{"stat": stat, "add": 1} for stat in stats[part::3]]
    for moment, outcomes in vocabulary.moments.items():
        sets[moment] = [
            {"at": moment, "stat": stat, "add": 1} | _modifiers(stat, vocabulary) for stat in outcomes
        ]
    return {
        name: [{"name": _name_of(rule), "rules": [rule]} for rule in rules] for name, rules in sets.items()
    }


def _name_of(rule):
    return f"{rule.get('at') or next(how for how in OPERATIONS if how in rule)} {rule['stat']}"


def _damage(vocabulary):
    return "damageDice" if vocabulary.triggers_roll else "damage"


def _modifiers(stat, vocabulary):
    modifiers = [{"stat": _damage(vocabulary), "value": 1, "source": "Because"}]
    return {"modifiers": modifiers} if stat.lower().endswith("effect") else {}


def effects_of_perks(stored, vocabulary):
    """Each operation, stat and trigger that counted in these events. One branch serves many of them."""
    changes, triggers = perk_names(vocabulary)
    named = set(_sources(stored))
    return named.intersection(triggers) | {w for name in named.intersection(changes) for w in name.split()}


def _sources(stored):
    if isinstance(stored, dict):
        yield from (stored[key] for key in ("source", "perk") if isinstance(stored.get(key), str))
        stored = list(stored.values())
    for inner in stored if isinstance(stored, list) else ():
        yield from _sources(inner)


class PerkInventor:
    """What it makes may be invalid, as a cost on a passive perk is. The caller reads it, and tries again."""

    def __init__(self, ruleset, inventor):
        self.known, self.chance, self.likes = ruleset.vocabulary, inventor.chance, inventor.likes
        self.changes, self.triggers = perk_names(self.known)
        sections = ruleset.perk_catalogue()
        self.listed = sorted(
            {entry["name"] for part in ("perks", "qualities") for entry in sections.get(part, {}).values()}
        )

    def perk(self):
        chance = self.chance
        if self.listed and self.likes("listed perks"):
            return {"name": chance.choice(self.listed)}
        name = chance.choice(chance.choice([self.changes, self.triggers]))
        limits = {"timesATurn": 1, "timesAFight": chance.randint(1, 3), "chosen": True}
        if self.known.costs:
            limits["cost"] = {chance.choice(self.known.costs): chance.randint(1, 2)}
        perk = {"name": name, "rank": chance.randint(1, 3), "rules": [self.rule(name)]}
        return perk | {field: value for field, value in limits.items() if self._now_and_then(field)}

    def rule(self, name=None):
        chance, known = self.chance, self.known
        name = name or chance.choice(self.changes)
        how, stat = name.split()
        if how in OPERATIONS:
            amounts = (-50, 30, 150) if how == "percent" else (-1, 0, 1, 1, 2, 3, 7)
            rule = {"stat": stat, how: chance.choice(amounts)}
        else:
            rule = {"at": how, "stat": stat, "add": chance.randint(1, min(3, known.most[stat]))}
            rule |= self._details_of_trigger(stat)
        words = (*known.words, *(f"{owner}.{word}" for owner in OWNERS for word in KEYWORDS))
        bounds = {"number": chance.choice(known.numbers)}
        bounds[chance.choice(["atLeast", "atMost", "below"])] = chance.choice([1, 5, 50, 100])
        conditions = {
            "when": [chance.choice(words)],
            "whenAny": chance.sample(words, 4),
            "unless": [chance.choice(words)],
            "provided": [bounds | chance.choice([{}, {"percentOf": "maxHp"}])],
            "per": [chance.choice(["rank", chance.choice(known.numbers)])],
        }
        rule |= {field: value for field, value in conditions.items() if self._now_and_then(field)}
        return rule | ({"every": 2} if "per" in rule and chance.random() < 0.5 else {})

    def _details_of_trigger(self, stat):
        chance, known, details = self.chance, self.known, _modifiers(stat, self.known)
        if known.triggers_roll and chance.random() < 0.3:
            details["roll"] = 3
        if known.damage_types and stat.lower().endswith("damage") and chance.random() < 0.5:
            details["damageType"] = chance.choice(known.damage_types)
        return details

    def _now_and_then(self, field):
        """Seldom enough that most rules count."""
        return self.likes(f"perk {field}") and self.chance.random() < 0.5
