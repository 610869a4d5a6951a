"""A GM adds a Discord channel, and a player on a phone asks to be mentioned there."""

import pytest
from playwright.sync_api import expect

from tests.support.api import Api
from tests.support.browsing import PHONE, expect_usable, press, sit
from tests.support.nukaloha import ghoul, joe
from tests.support.receivers import LOOPBACK, Receiver
from tests.support.servers import eventually, local_redis, serving

pytestmark = pytest.mark.browser

MIA = "123456789012345678"


@pytest.fixture
def api(tmp_path):
    """One that may reach loopback, on a Redis that no other server delivers from."""
    with local_redis(tmp_path) as store, serving(tmp_path, store, webhook_networks=LOOPBACK) as (url, _):
        yield Api(url)


@pytest.fixture
def warm():
    """Nothing here needs the worker."""


def test_a_player_is_mentioned_in_the_channel_that_the_gm_added_and_tested(device, api):
    table = api.open(joe, ghoul)
    table.seat("Mia", "Joe")
    gm, phone = sit(device(), table, "GM"), sit(device(**PHONE), table, "Mia")
    with Receiver() as channel:
        press(gm, "Notifications")
        address, dialog = gm.get_by_label("A webhook's address"), gm.get_by_role("dialog")
        address.fill("https://discord.com/channels/1/2")
        press(gm, "Add the webhook")
        expect(dialog.locator("[data-name=url] .refusal")).to_contain_text("not a webhook's address")
        expect(address).to_have_value("https://discord.com/channels/1/2")
        address.fill(f"http://127.0.0.1:{channel.port}/api/webhooks/1/s3cret")
        press(gm, "Add the webhook")

        channel.fail(503)
        press(gm, "Send a test")
        expect(dialog).to_contain_text("It answered 503")
        expect(dialog.get_by_text("Failing")).to_be_visible()
        expect_usable(gm)
        channel.mend()
        press(gm, "Send a test")
        expect(dialog.get_by_text("Failing")).to_have_count(0)
        assert "s3cret" not in gm.content()

        press(phone, "My seat")
        phone.get_by_label("Your Discord id").fill(MIA)
        phone.get_by_role("button", name="Save", exact=True).click()
        expect(phone.get_by_text("You will be mentioned.")).to_be_visible()
        expect_usable(phone)
        table.send("start Joe")
        eventually(lambda: any(f"<@{MIA}>" in post["content"] for post in channel.accepted))

        press(gm, "Remove")
        expect(dialog.get_by_role("listitem")).to_have_count(0)
