"""The root of all writing: for each system a way to open an encounter and a way to send it a command."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from strawberry.tools import create_type

from rollkeeper.api.graphql.campaign_mutations import CAMPAIGN_MUTATIONS
from rollkeeper.api.graphql.context import Context
from rollkeeper.api.graphql.derive import input_fields, input_object, input_type
from rollkeeper.api.graphql.imports import text_or_bytes
from rollkeeper.api.graphql.keeping import KEEPING_MUTATIONS
from rollkeeper.api.graphql.mutating import ENCOUNTER, Fields, mutation
from rollkeeper.api.graphql.payloads import Done, Payload, payload_of
from rollkeeper.api.graphql.webhook_mutations import WEBHOOK_MUTATIONS
from rollkeeper.api.naming import description_of
from rollkeeper.base.model import Json
from rollkeeper.base.reading import read
from rollkeeper.referee import CommandParams, CreationParams, RawCommand
from rollkeeper.rules.commands.roster import Join
from rollkeeper.rules.engine.catalogue import SHARED_COMMANDS, catalogue
from rollkeeper.rules.engine.command import Command, Sender
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.registry import newest_rulesets, read_setup


def _sending(name: str, description: str, command: Fields, raw: Callable[[Json], RawCommand]) -> Any:
    async def send(context: Context, given: Json) -> Payload:
        params = read(CommandParams, {key: value for key, value in given.items() if key not in own})
        return payload_of(
            await context.referee.send(given["encounterId"], raw(given), params, context.bearer)
        )

    own = ENCOUNTER | command
    return mutation(name, description, own | input_fields(CommandParams), Payload, send)


def _one_of(name: str, commands: Iterable[type[Command]]) -> Fields:
    choices = {command.key: (input_type(command) | None, description_of(command)) for command in commands}
    return {"command": (input_object(name, "One command.", choices, one_of=True), "What to do.")}


def _send_command(ruleset: Ruleset) -> Any:
    return _sending(
        f"send{ruleset.prefix}Command",
        f"Send any command to an encounter of {ruleset.title}.",
        _one_of(f"{ruleset.prefix}CommandInput", catalogue(ruleset).for_seats.values()),
        lambda given: RawCommand(given["command"], ruleset=ruleset),
    )


def _creating(
    name: str, description: str, own: Fields, file: Callable[[Context, Json], Awaitable[object]]
) -> Any:
    async def open_encounter(context: Context, given: Json) -> Payload:
        params = read(CreationParams, {key: value for key, value in given.items() if key not in own})
        setup = read_setup(await file(context, {key: value for key, value in given.items() if key in own}))
        return payload_of(await context.referee.create(setup, params, context.bearer))

    return mutation(name, description, own | input_fields(CreationParams), Payload, open_encounter)


def _create_encounter(ruleset: Ruleset) -> Any:
    async def file(_: Context, given: Json) -> Json:
        return given | {"ruleset": ruleset.name}

    join = input_type(catalogue(ruleset).commands[Join.key])
    fields: Fields = {
        "title": (str | None, "What it is called."),
        "options": (input_type(ruleset.options) | None, "The house rules."),
        "private": (bool | None, "Whether only its seats may read it. Default: `false`."),
        "combatants": (list[join] | None, "Who is there from the start."),  # type: ignore[valid-type]
    }
    description = f"Open an encounter of {ruleset.title}. The payload's `token` is the GM's."
    return _creating(f"create{ruleset.prefix}Encounter", description, fields, file)


async def _parsed(context: Context, given: Json) -> object:
    return await context.referee.parse_file(text_or_bytes(given.get("file"), given.get("base64"), "file"))


async def _set_client_data(context: Context, given: Json) -> Done:
    reader = await context.referee.read(given["encounterId"], context.caller())
    await context.referee.set_client_data(reader, given.get("data"))
    return Done(user_errors=[])


async def _release_external_id(context: Context, given: Json) -> Done:
    reader = await context.referee.read(given["encounterId"], context.caller())
    await context.referee.release_external_id(reader)
    return Done(user_errors=[])


Mutation = create_type(
    "Mutation",
    [
        *map(_create_encounter, newest_rulesets()),
        _creating(
            "createEncounterFromFile",
            "Open an encounter of any system. The payload's `token` is the GM's.",
            {
                "file": (str | None, "The text of an encounter file without steps, in JSON or YAML."),
                "base64": (str | None, "In place of `file`: the file's bytes, in whatever encoding."),
            },
            _parsed,
        ),
        *map(_send_command, newest_rulesets()),
        _sending(
            "sendCommand",
            "Send a command that is the same in every system.",
            _one_of("CommandInput", (c for c in SHARED_COMMANDS if c.sender is not Sender.HOST)),
            lambda given: RawCommand(given["command"]),
        ),
        _sending(
            "sendLine",
            "Send any command of any system, as one line of text.",
            {"line": (str, "Such as `attack Joe Ghoul Pistol`, or a `Choice`'s `line`.")},
            lambda given: RawCommand(line=given["line"]),
        ),
        *KEEPING_MUTATIONS,
        *CAMPAIGN_MUTATIONS,
        mutation(
            "setClientData",
            "For a client key: keep a little text on its encounter, outside the ledger.",
            ENCOUNTER | {"data": (str | None, "It replaces what was kept. Null clears that.")},
            Done,
            _set_client_data,
        ),
        mutation(
            "releaseExternalId",
            "For a client key: free its encounter's external id for a new encounter. A repeat does nothing.",
            ENCOUNTER,
            Done,
            _release_external_id,
        ),
        *WEBHOOK_MUTATIONS,
    ],
    description="Writing. A refusal comes in the payload's `userErrors`, and draws no die.",
)
