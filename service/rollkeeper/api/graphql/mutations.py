"""The root of all writing: for each system a way to open an encounter and a way to send it a command."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Annotated, Any

import strawberry
from strawberry.tools import create_type

from rollkeeper.api.graphql.context import Context, Info, about
from rollkeeper.api.graphql.derive import input_fields, input_object, input_type
from rollkeeper.api.graphql.imports import text_or_bytes
from rollkeeper.api.graphql.payloads import Deletion, Payload, deletion_of, payload_of
from rollkeeper.api.naming import capitalised, description_of
from rollkeeper.core.model import Json
from rollkeeper.inputs.reading import read
from rollkeeper.referee import CreationTerms, RawCommand, Reply, Terms
from rollkeeper.systems.registry import CURRENT, read_setup
from rollkeeper.table.commands.roster import Join
from rollkeeper.table.engine.catalogue import SHARED_COMMANDS, catalogue
from rollkeeper.table.engine.command import Command, Sender
from rollkeeper.table.engine.ruleset import Ruleset

Fields = dict[str, tuple[Any, str]]


def _mutation(
    name: str, description: str, fields: Fields, work: Callable[[Context, Json], Awaitable[Reply]]
) -> Any:
    given = input_object(f"{capitalised(name)}Input", f"The input of `{name}`.", fields)

    async def resolve(info: Info, input: Annotated[Any, about("The request.", given)]) -> Payload:  # noqa: A002
        return await payload_of(work(info.context, input))

    resolve.__name__ = name
    return strawberry.mutation(resolve, name=name, description=description)


def _sending(name: str, description: str, command: Fields, raw: Callable[[Json], RawCommand]) -> Any:
    async def send(context: Context, given: Json) -> Reply:
        terms = read(Terms, {key: value for key, value in given.items() if key not in own})
        return await context.referee.send(given["encounterId"], raw(given), terms, context.bearer)

    own: Fields = {"encounterId": (strawberry.ID, "The encounter.")} | command
    return _mutation(name, description, own | input_fields(Terms), send)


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
    async def open_encounter(context: Context, given: Json) -> Reply:
        terms = read(CreationTerms, {key: value for key, value in given.items() if key not in own})
        setup = read_setup(await file(context, {key: value for key, value in given.items() if key in own}))
        return await context.referee.create(setup, terms, context.bearer, context.address)

    return _mutation(name, description, own | input_fields(CreationTerms), open_encounter)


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


def _delete_encounter() -> Any:
    fields: Fields = {"encounterId": (strawberry.ID, "The encounter.")}
    given = input_object("DeleteEncounterInput", "The input of `deleteEncounter`.", fields)

    async def delete_encounter(info: Info, input: Annotated[Any, about("The request.", given)]) -> Deletion:  # noqa: A002
        encounter, context = input["encounterId"], info.context
        return await deletion_of(encounter, context.referee.delete(encounter, context.bearer))

    description = "Delete an encounter and its ledger for good, as its GM or the client that opened it."
    return strawberry.mutation(delete_encounter, name="deleteEncounter", description=description)


Mutation = create_type(
    "Mutation",
    [
        *map(_create_encounter, CURRENT),
        _creating(
            "createEncounterFromFile",
            "Open an encounter of any system. The payload's `token` is the GM's.",
            {
                "file": (str | None, "The text of an encounter file without steps, in JSON or YAML."),
                "base64": (str | None, "In place of `file`: the file's bytes, in whatever encoding."),
            },
            _parsed,
        ),
        *map(_send_command, CURRENT),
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
        _delete_encounter(),
    ],
    description="Writing. A refusal comes in the payload's `userErrors`, and draws no die.",
)
