"""An encounter's webhooks, from its GM's seat."""

from rollkeeper.base.model import Json
from rollkeeper.clients.client.seat import Seat

_WEBHOOK = "id host format failing stopped lastFailure { time reason }"


def webhooks_of(seat: Seat) -> list[Json]:
    return list(seat.ask(f"webhooks {{ {_WEBHOOK} }}")["webhooks"])


def add_webhook(seat: Seat, url: str, written_in: str | None) -> Json:
    """The webhook, with its `secret`."""
    added = _mutate(seat, "addWebhook", f"secret webhook {{ {_WEBHOOK} }}", url=url, format=written_in)
    return {**added["webhook"], "secret": added["secret"]}


def try_webhook(seat: Seat, webhook: str) -> Json:
    return dict(_mutate(seat, "testWebhook", f"webhook {{ {_WEBHOOK} }}", id=webhook)["webhook"])


def remove_webhook(seat: Seat, webhook: str) -> None:
    _mutate(seat, "removeWebhook", id=webhook)


def set_discord_id(seat: Seat, discord_id: str | None) -> None:
    _mutate(seat, "setDiscordId", discordId=discord_id)


def _mutate(seat: Seat, name: str, fields: str = "", **given: object) -> Json:
    return seat.server.mutate_named(name, seat.token, {"encounterId": seat.encounter, **given}, fields)
