"""What the pages ask of the server, by count. tests/bench has the times."""

import gzip
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rollkeeper.api import pages
from tests.support import waits
from tests.support.browsing import PHONE, expect_idle, press, sit
from tests.support.latency import slow_network

pytestmark = pytest.mark.browser


def asked_by(page):
    """The names of its queries from now on."""
    names = []
    page.on("request", lambda request: names.extend(re.findall(r'"query (\w+)', request.post_data or "")))
    return names


def test_an_invitation_takes_three_round_trips_and_an_attack_one_to_reach_another_player(device, api, table):
    table.seat("Kai")
    with slow_network(api.url, waits.LATENCY_FOR_COUNTING) as network:
        mia, kai = device(**PHONE), device(**PHONE)
        assert waits.from_invitation_to_acting(network, mia, table, "Mia").round_trips == 3
        sit(kai, table, "Kai", network.url).wait_for_load_state("networkidle")
        expect(mia.locator(".odds")).to_contain_text("to hit")
        assert waits.from_tap_to_result(network, mia, kai, seq=7).round_trips == 1
        for page in (mia, kai):
            page.close()


def test_a_hidden_page_keeps_up_with_the_fight_and_asks_for_its_menu_when_it_is_seen(page, table):
    def hide(hidden):
        page.evaluate(
            """(value) => { Object.defineProperty(document, "hidden", { value, configurable: true });
            document.dispatchEvent(new Event("visibilitychange")) }""",
            hidden,
        )

    table.send("pass Joe")
    sit(page, table, "Mia").wait_for_load_state("networkidle")
    asked = asked_by(page)
    hide(True)
    table.send("pass Ghoul")
    expect(page).to_have_title(re.compile("^Your turn"))
    expect(page.locator("#entry-7")).to_be_attached()
    assert asked == []
    hide(False)
    expect(page.locator(".odds")).to_contain_text("to hit")
    assert asked == ["Menu", "Weigh"]


def test_a_gms_tools_are_read_when_they_are_unfolded_and_kept_current_while_they_are(page, table):
    sit(page, table, "GM").wait_for_load_state("networkidle")
    asked, tools = asked_by(page), page.locator("#gm")
    table.send("addHouseRule rule={name: Fog}")
    expect(page.locator("#entry-6")).to_be_attached()
    assert asked == []
    tools.get_by_text("Rules", exact=True).click()
    expect(tools.get_by_role("button", name="End a house rule")).to_be_visible()
    table.send("endHouseRule Fog")
    expect(tools.get_by_role("button", name="End a house rule")).to_have_count(0)


def test_a_form_cannot_be_sent_before_its_parameters_have_come(page, table):
    held = []
    sit(page, table, "Mia")
    page.route("**/graphql", lambda r: held.append(r) if "Preview" in r.request.post_data else r.continue_())
    with page.expect_request("**/graphql"):
        press(page, "Roll dice")
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_text("Opening…")).to_be_visible()
    expect(dialog.locator(".submit button")).to_be_hidden()
    held.pop().continue_()
    expect(dialog.locator("[data-name=notation]")).to_be_visible()
    expect(dialog.get_by_text("Opening…")).to_be_hidden()


def test_a_seat_that_is_renamed_plays_on(page, table):
    table.send("pass Joe")
    sit(page, table, "Mia")
    table.send("renameSeat Mia Maya")
    table.send("pass Ghoul")
    expect(page.locator("#awaited")).to_have_text("Your turn: Joe")
    page.locator(waits.ATTACK).click()
    expect(page.locator("#entry-9")).to_contain_text("Joe attacks")
    expect_idle(page)
    expect(page.locator("#alarms")).to_be_empty()


@pytest.mark.parametrize("name", [path.parent.name for path in Path(pages._STATIC).glob("*/page.js")])
def test_a_pages_script_and_styles_are_each_one_file_that_is_sent_once(api, name):
    for path in (f"/static/{name}/all.js", f"/static/{name}/all.css"):
        plain = api.http.get(path, headers={"Accept-Encoding": "identity"}).raise_for_status()
        assert not re.search(r"^(@import|import|export)\b", plain.text, re.MULTILINE)
        assert "script-src 'self'" in plain.headers["content-security-policy"]
        with api.http.stream("GET", path) as packed:
            assert gzip.decompress(b"".join(packed.iter_raw())) == plain.content
        assert api.http.get(path, headers={"If-None-Match": plain.headers["etag"]}).status_code == 304
