"""What keeps a table's evidence safe: deleting and reopening it, its founder, and its witness."""

import strawberry

from rollkeeper.api.graphql.context import Context
from rollkeeper.api.graphql.mutating import ENCOUNTER, mutation
from rollkeeper.api.graphql.payloads import Deletion, Done
from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.referee import SLOW_QUESTION


async def _delete(context: Context, given: Json) -> Deletion:
    await context.referee.delete(given["encounterId"], context.bearer)
    return Deletion(user_errors=[], deleted_id=strawberry.ID(given["encounterId"]))


async def _reopen(context: Context, given: Json) -> Done:
    await context.referee.reopen(given["encounterId"], context.bearer)
    return Done(user_errors=[])


async def _hand_over(context: Context, given: Json) -> Done:
    await context.referee.hand_over(given["encounterId"], context.bearer, given["seat"])
    return Done(user_errors=[])


async def _add_witness(context: Context, given: Json) -> Done:
    referee = context.referee
    reader = await referee.read(given["encounterId"], context.caller())
    referee.costly_reads.charge(SLOW_QUESTION + reader.seq)
    await referee.add_witness(reader, given["url"], given.get("key"))
    return Done(user_errors=[])


async def _remove_witness(context: Context, given: Json) -> Done:
    await context.referee.remove_witness(await context.referee.read(given["encounterId"], context.caller()))
    return Done(user_errors=[])


KEEPING_MUTATIONS = (
    mutation(
        "deleteEncounter",
        f"For its founder or its client: close an encounter, and erase it in {limits.DELETED_DAYS} days.",
        ENCOUNTER,
        Deletion,
        _delete,
    ),
    mutation(
        "reopenEncounter", "Take a deletion back, before the encounter is erased.", ENCOUNTER, Done, _reopen
    ),
    mutation(
        "handOverEncounter",
        "Make another GM the founder, who alone may delete it, and whose seat no other may revoke.",
        ENCOUNTER | {"seat": (str, "A GM's seat, by name.")},
        Done,
        _hand_over,
    ),
    mutation(
        "addWitness",
        "For a GM: have another Rollkeeper keep a copy of the public ledger, and answer before every roll.",
        ENCOUNTER
        | {
            "url": (str, "That server's address, such as https://dice.example.org."),
            "key": (str | None, "One of its client keys, if it needs one."),
        },
        Done,
        _add_witness,
    ),
    mutation(
        "removeWitness",
        "For a GM: revoke the witness's seat, which shows for ever.",
        ENCOUNTER,
        Done,
        _remove_witness,
    ),
)
