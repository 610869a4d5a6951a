"""What the models promise, under names that outlast any move of the code.

A ledger and the store leave out whatever equals its default, so a changed default would change old games.
"""

import json
from pathlib import Path

from rollkeeper.base import limits
from rollkeeper.ledger.writer import Head
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.state.register import Register
from rollkeeper.store.access import Access
from rollkeeper.store.record import Header

FLOORS = ("minimum", "minLength", "minItems")
CEILINGS = ("maximum", "maxLength", "maxItems")
# The limits that a replay meets.
RULES_LIMITS = (
    *("COMBATANTS", "SEATS", "EFFECTS", "EFFECT_MODIFIERS", "SHEET_CHARACTERS", "LIST_ITEMS", "OPEN_SECRETS"),
    *("OPEN_DISPUTES", "ENTRIES", "UNDO_DEPTH", "NOTATION_CHARACTERS", "NOTATION_NESTING", "DICE", "SIDES"),
    *(
        "DRAWS",
        "RULES",
        "PERK_RULES",
        "RULE_CONDITIONS",
        "RULE_AMOUNT",
        "TRIGGERS",
        "TRIGGER_DICE",
        "STACK",
        "XP",
    ),
)


def released():
    """What `described` gave for each ruleset when it was released, by the ruleset's id."""
    return {
        file.name.removesuffix(".models.json").replace("-", "/"): json.loads(file.read_text(encoding="utf-8"))
        for file in sorted(Path(__file__).parent.glob("*/*.models.json"))
    }


def described(ruleset):
    """The facts about each field, by its path, such as `command attack.modifiers[].stat`."""
    known = catalogue(ruleset)
    models = {f"command {key}": command for key, command in known.commands.items()}
    models |= {f"event {kind}": event for kind, event in known.events.items()}
    models |= {"sheet": ruleset.sheet, "options": ruleset.options, "game": ruleset.game}
    models |= {"table": Register, "head": Head, "access": Access, "header": Header}
    facts = {}
    for name, model in models.items():
        schema = model.model_json_schema()
        _gather(facts, name, schema, schema.get("$defs", {}))
    for key, command in known.commands.items():
        flags = {
            "undoable": command.undoable,
            "harmless": command.reveals_no_sheet,
            "windsUp": command.allowed_when_full,
        }
        facts[f"command {key}"] |= flags | {"sender": command.sender.name}
    for kind, event in known.events.items():
        facts[f"event {kind}"]["exposure"] = event.exposure.name
    for words in ("stats", "attack_kinds", "statuses"):
        facts[words] = {"enum": list(getattr(ruleset, words))}
    vocabulary = ruleset.vocabulary
    for words in ("stats", "words", "numbers", "damage_types", "costs"):
        facts[f"rule {words}"] = {"enum": list(getattr(vocabulary, words))}
    facts |= {f"rule at {moment}": {"enum": list(stats)} for moment, stats in vocabulary.moments.items()}
    facts |= {f"rule most {stat}": {"const": most} for stat, most in vocabulary.most.items()}
    return facts | {f"limit {name}": {"const": getattr(limits, name)} for name in RULES_LIMITS}


def _gather(facts, path, schema, definitions):
    own = facts.setdefault(path, {})
    own |= {key: schema[key] for key in ("default", "const", "enum", *FLOORS, *CEILINGS) if key in schema}
    if (name := schema.get("$ref", "").rpartition("/")[2]) in definitions:
        # Without itself, so that a model that holds its own kind comes to an end.
        _gather(facts, path, definitions[name], {k: v for k, v in definitions.items() if k != name})
    for choice in schema.get("anyOf", ()):
        _gather(facts, path, choice, definitions)
    if "items" in schema:
        _gather(facts, f"{path}[]", schema["items"], definitions)
    for field, inner in schema.get("properties", {}).items():
        facts[f"{path}.{field}"] = {"required": True} if field in schema.get("required", ()) else {}
        _gather(facts, f"{path}.{field}", inner, definitions)
