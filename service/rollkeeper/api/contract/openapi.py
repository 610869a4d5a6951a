"""The OpenAPI document of the REST routes."""

import json
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from threading import Lock

from rollkeeper.api.body_limit import IMPORT_PATH
from rollkeeper.api.contract import bodies
from rollkeeper.api.contract.definitions import Definitions
from rollkeeper.api.contract.shapes import list_of
from rollkeeper.api.problems import PROBLEM_JSON, HttpProblem, status_for
from rollkeeper.api.published import Example
from rollkeeper.api.replies import Actions, ActionWithOdds, Created, Keys, StateDisplay
from rollkeeper.base.model import Json, Model
from rollkeeper.base.refusal import Code
from rollkeeper.referee import Acknowledgement, CommandParams, SheetParams, Stocked, Testimony, Update, Upload

_TEXT: Json = {"type": "string"}
_STATUS: Json = {"type": "object", "properties": {"status": _TEXT}, "required": ["status"]}
_BEARER: Json = {"security": [{"bearer": []}]}
_PERHAPS_BEARER: Json = {"security": [{"bearer": []}, {}]}

_READ_ERRORS = (401, 403, 404, 410, 422, 429, 503)
_WRITE_ERRORS = (400, 401, 403, 409, 410, 413, 422, 429, 503)


_making = Lock()


def openapi_text() -> str:
    """It lists the installed systems, so a server makes its own. That is slow, and so is done only once."""
    with _making:
        return _text()


@cache
def _text() -> str:
    return json.dumps(openapi(), indent=2, ensure_ascii=False) + "\n"


def openapi() -> Json:
    known = Definitions("#/components/schemas/")
    paths = _encounters(known) | _service(known)
    problem = known.output(HttpProblem)
    bearer = {"type": "http", "scheme": "bearer", "description": "A token, a link or a client key."}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Rollkeeper",
            "version": version("rollkeeper"),
            "description": "A second door onto the referee. The main API is GraphQL, at `/graphql`.",
        },
        "paths": paths,
        "components": {
            "securitySchemes": {"bearer": bearer},
            "responses": {
                str(status): _reply(_codes_of(status), problem, PROBLEM_JSON)
                for status in sorted({*_READ_ERRORS, *_WRITE_ERRORS, 500})
            },
            "schemas": {name: _defaults_in_words(schema) for name, schema in known.all.items()},
        },
    }


def _defaults_in_words(schema: Json) -> Json:
    """Given a `default`, one generator makes the field required, and another always sends it."""
    fields = {}
    for name, field in schema.get("properties", {}).items():
        fields[name] = {key: value for key, value in field.items() if key != "default"}
        if field.get("default") is not None and name not in schema.get("required", ()):
            default = f"Default: `{json.dumps(field['default'])}`."
            fields[name]["description"] = f"{field.get('description', '')} {default}".lstrip()
    return schema | {"properties": fields} if fields else schema


def _encounters(known: Definitions) -> Json:
    params = known.input_shape(CommandParams)
    encounter = _parameter("id", "path", {"description": "The encounter's id."} | _TEXT, required=True)
    campaign = _parameter("id", "path", {"description": "The campaign's id."} | _TEXT, required=True)
    retry = _parameter("Idempotency-Key", "header", params["properties"]["requestId"])
    reading = _PERHAPS_BEARER | {"parameters": [encounter, *_query(params, ("asSeat", "asUser"))]}

    def asking(name: str, summary: str, reply: type[Model], **query: str) -> Json:
        more = (
            _parameter(key, "query", {"description": about} | _TEXT, key == "line")
            for key, about in query.items()
        )
        return {
            "get": _operation(name, summary)
            | reading
            | {"parameters": [*reading["parameters"], *more]}
            | _responses(_reply(summary, known.output(reply)), _READ_ERRORS)
        }

    created = _reply("The encounter, with the GM's token.", known.output(Created))
    export = _reply("JSON Lines, each line as ledger-line.schema.json has it.", _TEXT, "application/jsonl")
    return {
        "/v1/encounters": {
            "post": _operation("createEncounter", "Open an encounter from a file without steps.")
            | _PERHAPS_BEARER
            | {"parameters": [retry], "requestBody": _body(bodies.encounter_file(known))}
            | _responses(created | _header("Location", "Where its state is."), _WRITE_ERRORS, 201)
        },
        "/v1/encounters/{id}": {
            "get": _operation("getState", "The encounter as the caller's seat sees it, or a spectator.")
            | reading
            | _responses(_reply("The state.", bodies.state(known)), _READ_ERRORS),
            "delete": _operation("deleteEncounter", "Delete it, as its founder or its owning client.")
            | _BEARER
            | {"parameters": [encounter]}
            | _responses(
                {"description": "It is closed, and will be erased in 30 days."},
                (401, 403, 404, 410, 503),
                204,
            ),
        },
        "/v1/encounters/{id}/commands": {
            "post": _operation("sendCommand", "Send one command. A refusal draws no die.")
            | _BEARER
            | {"parameters": [encounter, retry], "requestBody": _body(bodies.command(known))}
            | _responses(_reply("It is in the ledger.", bodies.outcome(known)), (*_WRITE_ERRORS, 404))
        },
        "/v1/campaigns/{id}/library": {
            "post": _operation("addToLibrary", "For a GM's link: fill a campaign's library from files.")
            | _BEARER
            | {"parameters": [campaign], "requestBody": _body(known.input_shape(Upload))}
            | _responses(_reply("What went in.", known.output(Stocked)), _WRITE_ERRORS)
        },
        "/v1/witnessed/{id}": {
            "get": _operation(
                "getTestimony", "What this server has seen of another's encounter, as its witness."
            )
            | {"parameters": [encounter]}
            | _responses(_reply("Its testimony.", known.output(Testimony)), (404, 503)),
            "post": _operation(
                "updateWitness", "For another Rollkeeper: send entries, and ask for an answer."
            )
            | _PERHAPS_BEARER
            | {"parameters": [encounter], "requestBody": _body(known.input_shape(Update))}
            | _responses(_reply("How far its copy has got.", known.output(Acknowledgement)), _WRITE_ERRORS),
        },
        "/v1/encounters/{id}/party": {
            "get": _operation("getParty", "The party as it stands, as a file that opens a new encounter.")
            | reading
            | _responses(_reply("An encounter file.", bodies.encounter_file(known)), _READ_ERRORS)
        },
        "/v1/encounters/{id}/actions": asking(
            "getActions",
            "What the caller's seat can do now.",
            Actions,
            actor="Only this combatant's.",
            command="Only those of this command, such as `attack`.",
            table="If `true`, only the table's, after those of any `actor`.",
        ),
        "/v1/encounters/{id}/action": asking(
            "getAction",
            "One action again, with its odds, or else its refusal.",
            ActionWithOdds,
            line="Its line, followed by the values chosen so far.",
            actionId="Its id, which tells apart two that have one line.",
        ),
        "/v1/encounters/{id}/display": asking(
            "getDisplay",
            "Meters, conditions and places.",
            StateDisplay,
            combatant="Only this one, with its sheet.",
        ),
        "/v1/encounters/{id}/ledger": {
            "get": _operation("exportLedger", "The whole ledger, for `rollkeeper verify`.")
            | reading
            | _responses(export | _header("Rollkeeper-Entries", "How many entries follow."), _READ_ERRORS)
        },
    }


def _service(known: Definitions) -> Json:
    sheets = known.input_shape(SheetParams)
    plain = {
        "/v1/keys": ("getKeys", "The keys that sign ledgers.", known.output(Keys), ()),
        "/examples.json": ("getExamples", "Example GraphQL operations.", list_of(known.output(Example)), ()),
        "/openapi.json": ("getOpenApi", "This document.", {"type": "object"}, ()),
        "/healthz": ("checkAlive", "Whether the process is alive.", _STATUS, ()),
        "/readyz": ("checkReady", "Whether it can reach its store.", _STATUS, (503,)),
    }
    file = {"description": "The file as it is. Its `Content-Type` is not read."} | _body(
        _TEXT | {"format": "binary"}, "application/octet-stream"
    )
    system = _parameter("name", "path", {"description": "The system's name."} | _TEXT, required=True)
    schemas = {"schema": ("getFileSchema", "encounter files"), "sheet-schema": ("getSheetSchema", "sheets")}
    measures = _reply("In Prometheus's text format.", _TEXT, "text/plain")
    return {
        IMPORT_PATH: {
            "post": _operation("importSheets", "Read a forum post, CSV, JSON, YAML or a Foundry VTT actor.")
            | {"parameters": _query(sheets, sheets["properties"]), "requestBody": file}
            | _responses(
                _reply("What was read.", bodies.imported_sheets(known)), (400, 409, 413, 422, 429, 503)
            )
        },
        "/v1/resolve": {
            "post": _operation("resolve", "Play a file's steps with its own dice, and store nothing.")
            | {"requestBody": _body(bodies.file_with_steps(known))}
            | _responses(_reply("What happened.", bodies.resolution(known)), (400, 409, 413, 422, 429, 503))
        },
        **{
            path: {"get": _operation(name, summary) | _responses(_reply(summary, schema), errors)}
            for path, (name, summary, schema, errors) in plain.items()
        },
        **{
            f"/v1/rulesets/{{name}}/{path}": {
                "get": _operation(name, f"The JSON Schema of a system's {what}.")
                | {"parameters": [system]}
                | _responses(_reply("The schema.", {"type": "object"}), (status_for(Code.UNKNOWN_RULESET),))
            }
            for path, (name, what) in schemas.items()
        },
        "/metrics": {"get": _operation("getMetrics", "This process's metrics.") | _responses(measures, ())},
    }


def _operation(name: str, summary: str) -> Json:
    return {"operationId": name, "summary": summary}


def _parameter(name: str, place: str, field: Json, required: bool = False) -> Json:
    """A parameter is left out where a field would be null."""
    schema = field["anyOf"][0] if "anyOf" in field else {k: v for k, v in field.items() if k != "description"}
    about = field["description"]
    return {"name": name, "in": place, "description": about, "required": required, "schema": schema}


def _query(shape: Json, names: Iterable[str]) -> list[Json]:
    required = shape.get("required", ())
    return [_parameter(name, "query", shape["properties"][name], name in required) for name in names]


def _body(schema: Json, kind: str = "application/json") -> Json:
    return {"required": True, "content": {kind: {"schema": schema}}}


def _reply(description: str, schema: Json, kind: str = "application/json") -> Json:
    return {"description": description, "content": {kind: {"schema": schema}}}


def _header(name: str, description: str) -> Json:
    return {"headers": {name: {"description": description, "schema": _TEXT}}}


def _responses(success: Json, errors: Iterable[int], status: int = 200) -> Json:
    refusals = {str(error): {"$ref": f"#/components/responses/{error}"} for error in sorted({*errors, 500})}
    return {"responses": {str(status): success} | refusals}


def _codes_of(status: int) -> str:
    codes = [code for code in Code if status_for(code) == status] or [Code.LIMIT_EXCEEDED]
    return f"Refused with {', '.join(f'`{code}`' for code in codes)}."
