"""All that one version of a system accepts and writes. Once it is released, this must never differ.

The models are shared by all versions and only grow, so whatever a version lacks is left out here.
"""

import gzip
import json
from functools import cache
from pathlib import Path

from pydantic.json_schema import GenerateJsonSchema

from rollkeeper.base import limits
from rollkeeper.base.slots import unwrapped
from rollkeeper.rules.engine.catalogue import catalogue
from tests.golden.models import CEILINGS, FLOORS, RULES_LIMITS

_FACTS = ("type", "pattern", "default", "const", *FLOORS, *CEILINGS)


def released_pins():
    """What `pin_of` gave for each ruleset when it was released, by the ruleset's id."""
    return {
        file.name.removesuffix(".pin.json.gz").replace("-", "/"): json.loads(
            gzip.decompress(file.read_bytes())
        )
        for file in sorted(Path(__file__).parent.glob("*/*.pin.json.gz"))
    }


def write_pin(folder, ruleset):
    text = json.dumps(pin_of(ruleset), indent=0, sort_keys=True)
    file = folder / f"{ruleset.name}-{ruleset.version}.pin.json.gz"
    file.write_bytes(gzip.compress(text.encode(), mtime=0))


def pin_of(ruleset):
    """The facts about each command, event, field, word and perk, by a path such as `command attack.sneak`."""
    known = catalogue(ruleset)
    models = {f"command {key}": kind for key, kind in known.commands.items() if ruleset.has(kind.needs)}
    models |= {f"event {key}": kind for key, kind in known.events.items()}
    facts = {}
    for name, model in models.items():
        schema = schema_in(ruleset, model)
        _gather(facts, name, schema, schema.get("$defs", {}), ())
    facts |= {f"modifier {words}": getattr(ruleset, words) for words in ("stats", "attack_kinds")}
    facts |= {"statuses": ruleset.statuses}
    facts |= {f"limit {name}": getattr(limits, name) for name in RULES_LIMITS}
    if ruleset.has("perks"):
        facts |= _perks_of(ruleset)
    return json.loads(json.dumps(facts))


def differences(now, then):
    for path in sorted(now.keys() | then.keys()):
        if path not in then:
            yield f"{path} is new"
        elif path not in now:
            yield f"{path} is gone"
        elif now[path] != then[path]:
            yield f"{path} was {then[path]}, and is {now[path]}"


def _perks_of(ruleset):
    known = ruleset.vocabulary
    lists = ("stats", "sheet_stats", "words", "numbers", "sheet_numbers", "damage_types", "costs", "passive")
    return {
        **{f"rule {name} {word}": True for name in lists for word in getattr(known, name)},
        **{f"rule at {at} {stat}": known.most[stat] for at, stats in known.moments.items() for stat in stats},
        "rule roll": known.triggers_roll,
        **{
            f"catalogue {section} {name}": perk
            for section, perks in ruleset.perk_catalogue().items()
            for name, perk in perks.items()
        },
    }


@cache
def schema_in(ruleset, model):
    """The model's JSON Schema, without the fields that this version lacks."""

    class OfOneVersion(GenerateJsonSchema):
        def model_schema(self, schema):
            described = super().model_schema(schema)
            for name, field in schema["cls"].model_fields.items():
                key, notes = field.alias or name, list(_notes_on(field))
                if not all(ruleset.has(note.switch) for note in notes if hasattr(note, "switch")):
                    del described["properties"][key]
                    continue
                added = (pair for note in notes for pair in getattr(note, "choices", ()))
                if lacking := [choice for choice, switch in added if not ruleset.has(switch)]:
                    described["properties"][key]["lacks"] = lacking
            return described

    return model.model_json_schema(schema_generator=OfOneVersion)


def _notes_on(field):
    *notes, _ = unwrapped(field.rebuild_annotation())
    return notes


def _gather(facts, path, schema, definitions, lacking):
    own, lacking = facts.setdefault(path, {}), schema.get("lacks", lacking)
    if schema.get("type") == "null":
        own["nullable"] = True
        return
    own |= {key: schema[key] for key in _FACTS if key in schema}
    if "enum" in schema:
        own["enum"] = sorted((choice for choice in schema["enum"] if choice not in lacking), key=str)
    while own.get("maximum") in lacking:
        own["maximum"] -= 1
    if (name := schema.get("$ref", "").rpartition("/")[2]) in definitions:
        # Without itself, so that a model that holds its own kind comes to an end.
        others = {key: other for key, other in definitions.items() if key != name}
        _gather(facts, path, definitions[name], others, lacking)
    for choice in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        _gather(facts, path, choice, definitions, lacking)
    if "items" in schema:
        _gather(facts, f"{path}[]", schema["items"], definitions, lacking)
    for field, inner in schema.get("properties", {}).items():
        facts[f"{path}.{field}"] = {"required": True} if field in schema.get("required", ()) else {}
        _gather(facts, f"{path}.{field}", inner, definitions, ())
