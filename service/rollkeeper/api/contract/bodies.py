"""The JSON Schemas of REST's bodies that differ by system."""

from rollkeeper.api.contract import shapes
from rollkeeper.api.contract.definitions import Definitions
from rollkeeper.api.naming import name_of
from rollkeeper.api.replies import Heading, Written
from rollkeeper.base.model import Json
from rollkeeper.referee import CommandParams, CreationParams
from rollkeeper.rules.commands.roster import Join
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.registry import newest_rulesets, versions_of


def encounter_file(known: Definitions) -> Json:
    params = known.input_shape(CreationParams)["properties"]
    files = (shapes.encounter_file(known, ruleset, params) for ruleset in newest_rulesets())
    return {"oneOf": [known.define(file["title"], file) for file in files]}


def file_with_steps(known: Definitions) -> Json:
    files = {f"{r.prefix}FileWithSteps": shapes.file_with_steps(known, r) for r in newest_rulesets()}
    return {"oneOf": [known.define(name, file | {"title": name}) for name, file in files.items()]}


def resolution(known: Definitions) -> Json:
    text = {"type": "string"}
    refusal = {"code": text, "message": text, "field": text}
    step = {
        "events": {"description": "What happened, unless it was refused."} | shapes.list_of(_event(known)),
        "refused": {"description": "Why it was refused, if it was."} | _object(refusal, "code", "message"),
    }
    views = {f"{r.prefix}ResolvedState": known.output_shape(r.state_view) for r in newest_rulesets()}
    states = [known.define(name, shape | {"title": name}) for name, shape in views.items()]
    fields = {
        "signed": {"description": "Always false: the sender chose the dice.", "type": "boolean"},
        "ruleset": {"description": "The system and the version that played it."} | text,
        "steps": {"description": "One for each step of the file."} | shapes.list_of(_object(step)),
        "state": {"description": "The state afterwards, as a GM sees it.", "anyOf": states},
    }
    return known.define(
        "Resolution", {"description": "An encounter file, played."} | _object(fields, *fields)
    )


def _object(fields: Json, *required: str) -> Json:
    return {"type": "object", "properties": fields, "required": [*required]}


def command(known: Definitions) -> Json:
    params = known.input_shape(CommandParams)["properties"]
    by_system = {
        f"{ruleset.prefix}Command": {"description": f"One command of {ruleset.title}, with its terms."}
        | shapes.one_key(shapes.commands(known, ruleset), params)
        for ruleset in newest_rulesets()
    }
    return {"anyOf": [known.define(name, schema) for name, schema in by_system.items()]}


def outcome(known: Definitions) -> Json:
    events = {"description": "What happened, with its working."} | shapes.list_of(_event(known))
    return known.define("Written", shapes.extended(known.output_shape(Written), {"events": events}))


def state(known: Definitions) -> Json:
    heading, states = known.output_shape(Heading), []
    for ruleset in newest_rulesets():
        fields = heading["properties"] | {
            "ruleset": heading["properties"]["ruleset"] | {"enum": versions_of(ruleset)}
        }
        shape = shapes.extended(known.output_shape(ruleset.state_view), fields)
        states.append(known.define(name_of(ruleset.state_view), shape))
    return {"oneOf": states}


def imported_sheets(known: Definitions) -> Json:
    joins = [known.input(catalogue(ruleset).commands[Join.key]) for ruleset in newest_rulesets()]
    fields = {
        "combatants": {"description": "Each is fit for `join`, and for an encounter file's `combatants`."}
        | shapes.list_of({"anyOf": joins}),
        "warnings": {"description": "What was not understood, or was given a default."}
        | shapes.list_of({"type": "string"}),
    }
    return known.define("ImportedSheets", {"description": "What was read."} | _object(fields, *fields))


def _event(known: Definitions) -> Json:
    text = {"text": {"description": "The event in words, as one line of plain text.", "type": "string"}}
    events = dict.fromkeys(
        event for ruleset in newest_rulesets() for event in catalogue(ruleset).events.values()
    )
    kinds = [
        known.define(name_of(event), shapes.extended(known.output_shape(event), text)) for event in events
    ]
    about = "Something that happened. Later releases add types: of one that is unknown, show the `text`."
    return known.define("Event", {"description": about, "anyOf": kinds})
