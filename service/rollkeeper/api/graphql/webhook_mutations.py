"""Adding, testing and removing webhooks, and giving the id by which a Discord post mentions a seat."""

import strawberry

from rollkeeper.api.graphql.context import Context
from rollkeeper.api.graphql.mutating import ENCOUNTER, Fields, mutation
from rollkeeper.api.graphql.payloads import Done, UserError
from rollkeeper.api.graphql.webhooks import FORMAT, Webhook
from rollkeeper.base.model import Json
from rollkeeper.referee import SLOW_QUESTION, WebhookFormat, WebhookList

_FOLLOWED: Fields = {
    "encounterId": (strawberry.ID | None, "The encounter. A client key leaves it out for all of its own.")
}
_ONE: Fields = _FOLLOWED | {"id": (strawberry.ID, "The webhook.")}


@strawberry.type(description="What became of a request about a webhook.")
class WebhookPayload:
    user_errors: list[UserError] = strawberry.field(description="Empty, unless it was refused.")
    webhook: Webhook | None = strawberry.field(default=None, description="The webhook as it now stands.")
    secret: str | None = strawberry.field(
        default=None, description="From `addWebhook`: the `whsec_` secret with which its messages are signed."
    )


async def _list_for(context: Context, given: Json) -> WebhookList:
    referee = context.referee
    # Each may look up a name or call another server.
    referee.costly_reads.charge(SLOW_QUESTION)
    if "encounterId" in given:
        return referee.webhooks_of(await referee.read(given["encounterId"], context.caller()))
    return await referee.client_webhooks(context.caller())


async def _add(context: Context, given: Json) -> WebhookPayload:
    wanted = WebhookFormat(given["format"]) if "format" in given else None
    added = await (await _list_for(context, given)).add(given["url"], wanted)
    return WebhookPayload(user_errors=[], webhook=Webhook.of(added.webhook), secret=added.secret)


async def _test(context: Context, given: Json) -> WebhookPayload:
    tested = await (await _list_for(context, given)).test(given["id"])
    return WebhookPayload(user_errors=[], webhook=Webhook.of(tested))


async def _remove(context: Context, given: Json) -> Done:
    await (await _list_for(context, given)).remove(given["id"])
    return Done(user_errors=[])


async def _set_discord_id(context: Context, given: Json) -> Done:
    caller = context.caller(given.get("asSeat"), given.get("asUser"))
    reader = await context.referee.read(given["encounterId"], caller)
    await context.referee.set_discord_id(reader, given.get("discordId"))
    return Done(user_errors=[])


WEBHOOK_MUTATIONS = (
    mutation(
        "addWebhook",
        "For a GM or a client key: have an address told of all that follows. A repeat adds nothing.",
        _FOLLOWED
        | {
            "url": (str, "A public HTTPS address, such as a Discord channel's webhook."),
            "format": (FORMAT | None, "What to send it. By default, that is told from the address."),
        },
        WebhookPayload,
        _add,
    ),
    mutation(
        "testWebhook",
        "Send a webhook one message now. `failing` then says how that went. Success resumes a stopped one.",
        _ONE,
        WebhookPayload,
        _test,
    ),
    mutation("removeWebhook", "Send a webhook nothing more.", _ONE, Done, _remove),
    mutation(
        "setDiscordId",
        "For any seat: be mentioned in the posts of Discord webhooks, whenever the fight awaits you.",
        ENCOUNTER
        | {
            "discordId": (str | None, "Your Discord user's id. Null takes it back."),
            "asSeat": (str | None, "For a client key: the seat, by name."),
            "asUser": (str | None, "For a client key: the seat, by its external id."),
        },
        Done,
        _set_discord_id,
    ),
)
