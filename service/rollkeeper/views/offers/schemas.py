"""The JSON Schema of a parameter that is an object, with the words that its ruleset knows as `examples`."""

import json
from collections.abc import Iterable
from functools import cache

from rollkeeper.base.model import Model
from rollkeeper.rules.engine.ruleset import Ruleset

NAMES = json.dumps({"type": "array", "items": {"type": "string"}})


@cache
def schema_of(ruleset: Ruleset, model: type[Model]) -> str:
    schema = model.model_json_schema()
    shapes = schema.get("$defs", {}) | {model.__name__: schema}
    for shape, fields in _known_words(ruleset).items():
        for key, words in fields.items() if shape in shapes else ():
            shapes[shape]["properties"][key]["examples"] = sorted(words)
    return json.dumps(schema, ensure_ascii=False, separators=(",", ":"))


def _known_words(ruleset: Ruleset) -> dict[str, dict[str, Iterable[str | list[str]]]]:
    known = ruleset.vocabulary
    outcomes = (outcome for moment in known.moments.values() for outcome in moment)
    conditions = [[word] for word in known.words]
    return {
        "Modifier": {"stat": ruleset.stats, "only": ruleset.attack_kinds},
        "Perk": {"name": {perk["name"] for perk in ruleset.perk_catalogue().get("perks", {}).values()}},
        "Comparison": {"number": known.numbers, "percentOf": known.numbers},
        "Rule": {
            "at": known.moments,
            "stat": {*known.stats, *outcomes},
            "damageType": known.damage_types,
            "per": [[number] for number in known.numbers],
            **dict.fromkeys(("when", "whenAny", "unless"), conditions),
        },
    }
