"""The JSON Schemas of what is put together from several models: files, commands and ledger lines."""

from pydantic import TypeAdapter

from rollkeeper.api.contract.definitions import Definitions
from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.ledger.entry import Closing, Entry
from rollkeeper.rules.commands.roster import Join
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.files.setup import EncounterFile
from rollkeeper.rules.files.steps import Wait
from rollkeeper.rules.registry import versions_of

DIALECT = "https://json-schema.org/draft/2020-12/schema"


def encounter_file_schema(ruleset: Ruleset) -> Json:
    known = Definitions()
    return {"$schema": DIALECT} | file_with_steps(known, ruleset) | {"$defs": known.all}


def file_with_steps(known: Definitions, ruleset: Ruleset) -> Json:
    dice = {"description": "The faces, in the order drawn."} | list_of({"type": "integer"})
    step = one_key(commands(known, ruleset) | {"wait": known.input(Wait)}, beside={"dice": dice})
    steps = {"description": "What `resolve` plays. A file that opens an encounter has none."} | list_of(step)
    return encounter_file(known, ruleset, {"steps": steps})


def ledger_line_schema() -> Json:
    about = {"title": "LedgerLine", "description": "One line of an export: an entry, or the closing line."}
    return {"$schema": DIALECT} | about | TypeAdapter(Entry | Closing).json_schema()


def encounter_file(known: Definitions, ruleset: Ruleset, beside: Json) -> Json:
    shape = known.input_shape(EncounterFile)
    joins = list_of(known.input(catalogue(ruleset).commands[Join.key])) | {"maxItems": limits.COMBATANTS}
    fitted = {
        "ruleset": {"enum": [ruleset.name, *versions_of(ruleset)]},
        "options": known.input(ruleset.options),
        "combatants": joins,
    }
    fields = {
        name: {"description": field["description"]} | fitted.get(name, field)
        for name, field in shape["properties"].items()
    }
    about = {"title": f"{ruleset.prefix}EncounterFile", "description": f"An encounter of {ruleset.title}."}
    return shape | about | {"properties": fields | beside}


def commands(known: Definitions, ruleset: Ruleset) -> Json:
    return {key: known.input(command) for key, command in catalogue(ruleset).for_seats.items()}


def one_key(choices: Json, beside: Json) -> Json:
    """An object with exactly one of `choices`, and any of `beside`."""
    return {
        "type": "object",
        "properties": choices | beside,
        "additionalProperties": False,
        # Under `then`, because generators of clients take a bare `oneOf` for a union, and drop the fields.
        "if": {"type": "object"},
        "then": {"oneOf": [{"required": [key]} for key in choices]},
    }


def extended(shape: Json, fields: Json) -> Json:
    """With more fields, all of them required."""
    return shape | {"properties": shape["properties"] | fields, "required": [*shape["required"], *fields]}


def list_of(item: Json) -> Json:
    return {"type": "array", "items": item}
