"""REST: a thin second door onto the same commands."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

import orjson
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Send

from rollkeeper.api.body_limit import CAMPAIGN_PATH, IMPORT_PATH, WITNESS_PATH
from rollkeeper.api.callers import bearer_in, caller_of
from rollkeeper.api.contract.openapi import openapi_text
from rollkeeper.api.contract.systems import file_schema, sheet_schema
from rollkeeper.api.hangups import unless_hung_up
from rollkeeper.api.published import examples
from rollkeeper.api.replies import ActionWithOdds, Created, Heading, Keys, StateDisplay, Written
from rollkeeper.base.documents import decode, parse_json
from rollkeeper.base.model import Json
from rollkeeper.base.reading import read
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.referee import (
    SLOW_QUESTION,
    Caller,
    CommandParams,
    CreationParams,
    Pace,
    RawCommand,
    Reader,
    Referee,
    SheetParams,
    Update,
    Upload,
    unquoted,
)
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.registry import find_ruleset, read_setup
from rollkeeper.views.words.events import event_json

_COMMAND_PARAMS = frozenset(field.alias or name for name, field in CommandParams.model_fields.items())
_CREATION_PARAMS = frozenset(field.alias or name for name, field in CreationParams.model_fields.items())
# What a reply holds depends on who asked, and may be a token.
_UNCACHED = {"Cache-Control": "no-store"}
_COSTLY_STATE = 1 << 20

log = logging.getLogger(__name__)


class _Export(StreamingResponse):
    async def stream_response(self, send: Send) -> None:
        """It is too late for a status, so the response is left unfinished, which every client notices."""
        try:
            await super().stream_response(send)
        except Refusal as refusal:
            log.warning("An export broke off: %s", refusal.message)


def json_response(content: object, status: int = 200) -> Response:
    return Response(orjson.dumps(content), status, _UNCACHED, "application/json")


def routes(referee: Referee) -> list[Route]:
    async def create_encounter(request: Request) -> Response:
        file, params = await _body_and_params(request, _CREATION_PARAMS)
        setup, bearer = read_setup(file), _bearer(request)
        reply = await referee.create(setup, read(CreationParams, params), bearer)
        created = Created(id=reply.reader.id, **Written.of(reply).as_json())
        response = json_response(created.as_json(), 201)
        response.headers["Location"] = f"/v1/encounters/{created.id}"
        return response

    async def send_command(request: Request) -> Response:
        command, params = await _body_and_params(request, _COMMAND_PARAMS)
        encounter = request.path_params["id"]
        reply = await referee.send(
            encounter, RawCommand(command), read(CommandParams, params), _bearer(request)
        )
        events = [event_json(event) for view in reply.views() for event in view.events]
        return json_response(Written.of(reply).as_json() | {"events": events})

    async def open_reader(request: Request) -> Reader:
        query = request.query_params
        caller = caller_of(_bearer(request), query.get("asSeat"), query.get("asUser"))
        return await referee.read(request.path_params["id"], caller)

    async def state(request: Request) -> Response:
        reader = await open_reader(request)
        if cost := reader.stored_bytes // _COSTLY_STATE * SLOW_QUESTION:
            referee.costly_reads.charge(cost)
        view, pace, combatants = reader.state(), Pace(), []
        for combatant in view.combatants:
            await pace.pause()
            combatants.append(orjson.Fragment(combatant.model_dump_json()))
        rest = view.but(combatants=()).model_dump(mode="json")
        return json_response(
            (await Heading.of(reader)).model_dump(mode="json") | rest | {"combatants": combatants}
        )

    async def encounter(request: Request) -> Response:
        if request.method != "DELETE":
            return await state(request)
        await referee.delete(request.path_params["id"], _bearer(request))
        return Response(status_code=204)

    async def ledger(request: Request) -> Response:
        reader = await open_reader(request)
        referee.costly_reads.charge(reader.seq)
        await reader.require_whole()
        headers = {
            "Content-Disposition": f'attachment; filename="{reader.id}.jsonl"',
            "Rollkeeper-Entries": str(reader.seq),
        }
        return _Export(reader.export(), headers=_UNCACHED | headers, media_type="application/jsonl")

    async def party(request: Request) -> Response:
        return json_response(await (await open_reader(request)).party())

    return [
        Route("/v1/encounters/{id}/commands", send_command, methods=["POST"]),
        Route("/v1/encounters", create_encounter, methods=["POST"]),
        Route("/v1/encounters/{id}", encounter, methods=["GET", "DELETE"]),
        Route("/v1/encounters/{id}/ledger", ledger),
        Route("/v1/encounters/{id}/party", party),
        *_for_screens(referee, open_reader),
        *_with_nothing_stored(referee),
        Route(f"{CAMPAIGN_PATH}{{id}}/library", partial(_stock_library, referee), methods=["POST"]),
        Route(f"{WITNESS_PATH}{{id}}", partial(_witnessed, referee), methods=["GET", "POST"]),
        Route("/v1/keys", lambda _: json_response(Keys(keys=tuple(referee.public_keys)).as_json())),
        Route("/openapi.json", lambda _: Response(openapi_text(), media_type="application/json")),
        Route("/examples.json", lambda _: json_response([example.as_json() for example in examples()])),
    ]


def _with_nothing_stored(referee: Referee) -> list[Route]:
    async def sheets(request: Request) -> Response:
        params = read(SheetParams, dict(request.query_params))
        referee.costly_reads.charge(SLOW_QUESTION)
        found = await unless_hung_up(referee.read_sheets(await request.body(), params))
        return json_response({"combatants": found.combatants, "warnings": found.warnings})

    async def resolve(request: Request) -> Response:
        referee.costly_reads.charge(SLOW_QUESTION)
        return json_response(await unless_hung_up(referee.resolve(await request.body())))

    return [Route(IMPORT_PATH, sheets, methods=["POST"]), Route("/v1/resolve", resolve, methods=["POST"])]


def _for_screens(referee: Referee, open_reader: Callable[[Request], Awaitable[Reader]]) -> list[Route]:
    async def actions(request: Request) -> Response:
        reader, query = await open_reader(request), request.query_params
        referee.costly_reads.charge(SLOW_QUESTION)
        table = query.get("table") == "true"
        offered = await unless_hung_up(
            referee.actions(reader, query.get("actor"), query.get("command"), table)
        )
        # A sheet's schema is many times the size of all the rest.
        lean = {"parameters": {"__all__": {"json_schema", "current"}}}
        return json_response(
            {"actions": [each.action.model_dump(mode="json", exclude=lean) for each in offered]}
        )

    async def action(request: Request) -> Response:
        reader, query = await open_reader(request), request.query_params
        referee.costly_reads.charge(SLOW_QUESTION)
        offered = await unless_hung_up(referee.action(reader, query.get("line", ""), query.get("actionId")))
        odds = await referee.action_odds(reader, offered)
        return json_response(ActionWithOdds(**vars(offered.action), odds=odds).model_dump(mode="json"))

    async def display(request: Request) -> Response:
        reader, name = await open_reader(request), request.query_params.get("combatant")
        shown = StateDisplay.of(reader.state(), None if name is None else reader.combatant(name))
        return json_response(shown.model_dump(mode="json"))

    return [
        Route("/v1/encounters/{id}/actions", actions),
        Route("/v1/encounters/{id}/action", action),
        Route("/v1/encounters/{id}/display", display),
        Route("/v1/rulesets/{name}/schema", partial(_of_a_system, file_schema)),
        Route("/v1/rulesets/{name}/sheet-schema", partial(_of_a_system, sheet_schema)),
    ]


async def _stock_library(referee: Referee, request: Request) -> Response:
    member = await referee.campaign(Caller(_bearer(request)), request.path_params["id"])
    referee.costly_reads.charge(SLOW_QUESTION)
    upload = read(Upload, parse_json(decode(await request.body())))
    return json_response((await referee.stock_library(member, upload)).model_dump(mode="json"))


async def _witnessed(referee: Referee, request: Request) -> Response:
    encounter = request.path_params["id"]
    if request.method != "POST":
        return json_response((await referee.testimony(encounter)).model_dump(mode="json"))
    # Only a server sends this. A byte that is not UTF-8 fails its entry's hash.
    update = read(Update, parse_json((await request.body()).decode(errors="replace")))
    return json_response((await referee.witness(encounter, update, _bearer(request))).as_json())


def _of_a_system(schema: Callable[[Ruleset], str], request: Request) -> Response:
    return Response(schema(find_ruleset(request.path_params["name"])), media_type="application/json")


def _bearer(request: Request) -> str | None:
    return bearer_in(request.headers.get("authorization"))


async def _body_and_params(request: Request, names: frozenset[str]) -> tuple[object, Json]:
    """The body without the parameters that stand beside its content, and those parameters."""
    body = parse_json(decode(await request.body()))
    params = {name: body.pop(name) for name in names.intersection(body)} if isinstance(body, dict) else {}
    if (key := request.headers.get("idempotency-key")) is not None:
        beside = params.get("requestId")
        if beside is not None and not (isinstance(beside, str) and unquoted(beside) == unquoted(key)):
            raise Refusal(Code.INVALID_INPUT, "Idempotency-Key and requestId differ. Send one.", "requestId")
        params["requestId"] = key
    return body, params
