"""Seeded values for any model, read off its JSON Schema, so that a new command or field is played too."""

from tests.golden.pins import schema_in

# Where a table's usual numbers are not from 0 to 5. Bounds in the schema narrow these.
USUAL = {
    **dict.fromkeys(("str", "per", "end", "cha", "int", "agi", "agl", "dex", "wis", "lck", "body"), (3, 12)),
    **dict.fromkeys(("x", "y", "value", "accuracy", "rangedMargin", "penalty"), (-3, 3)),
    **dict.fromkeys(("amount", "hp", "heal", "repair", "durability", "toArmor", "distance"), (0, 12)),
    **dict.fromkeys(("zone", "to"), (-1, 3)),
    **dict.fromkeys(("count", "turns", "which", "extraAmmo", "missFortune", "difficulty"), (0, 3)),
    **dict.fromkeys(("xp", "firstAidNeeds", "ammo"), (0, 75)),
    "maxHp": (6, 40),
    "maxDurability": (8, 14),
    "criticalAt": (40, 95),
    "upToMetres": (1, 40),
}


class Inventor:
    """Each has its own taste in optional fields, so that rare ones meet each other in some game."""

    def __init__(self, ruleset, chance):
        self.ruleset, self.chance = ruleset, chance
        self._taste = {}

    def likes(self, field):
        if field not in self._taste:
            self._taste[field] = self.chance.choice([0, 0, 0.1, 0.1, 0.3, 0.8])
        return self.chance.random() < self._taste[field]

    def invent(self, model, words, always=()):
        """`words` holds the choices for a field, by its name, or a function that makes its whole value."""
        root = schema_in(self.ruleset, model)

        def value(schema, field):
            if callable(make := words.get(field)):
                return make()
            if "$ref" in schema:
                return value(root["$defs"][schema["$ref"].rpartition("/")[2]], field)
            if "anyOf" in schema:
                return value(schema["anyOf"][0], field)
            if schema["type"] == "array":
                return [value(schema["items"], field) for _ in range(self.chance.choice([1, 1, 2, 3]))]
            if schema["type"] == "object":
                required = (*schema.get("required", ()), *always)
                return {
                    name: value(inner, name)
                    for name, inner in schema["properties"].items()
                    if name in required or self.likes(f"{schema['title']}.{name}")
                }
            return self._plain(schema, field, words)

        return value(root, "")

    def _plain(self, schema, field, words):
        if schema["type"] == "boolean":
            return self.chance.random() < 0.85
        if choices := words.get(field) or schema.get("enum"):
            return self.chance.choice(choices)
        if schema["type"] == "integer":
            low, high = USUAL.get(field, (0, 5))
            return self.chance.randint(
                max(low, schema.get("minimum", low)), min(high, schema.get("maximum", high))
            )
        return "Because"
