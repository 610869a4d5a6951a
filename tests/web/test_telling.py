"""You always know what happened to you, and a secret is marked wherever a GM sees it."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import waits
from tests.support.browsing import PHONE, expect_idle, expect_usable, press, sit, submit
from tests.support.casts import cast_of
from tests.support.fight import but
from tests.support.latency import slow_network
from tests.support.nukaloha import ghoul, joe

pytestmark = pytest.mark.browser


def forgive(complaints, *expected):
    complaints[:] = [each for each in complaints if not any(words in each for words in expected)]


def test_a_player_who_comes_back_is_told_first_what_touched_their_character(device, table):
    table.send("pass Joe", "Mia")
    table.send("damage Joe 65 a falling crate")
    table.send("roll 1d6", "Mia")
    for line in ("pass Ghoul", "skip", "heal Ghoul 1 mending", "roll 1d4", "pass Ghoul"):
        table.attempt(line)
    phone = sit(device(**PHONE), table, "Mia")
    expect(phone.locator("#awaited")).to_have_text("Your turn: Joe")
    expect(phone.locator("#clock")).to_have_text(re.compile(r"Round 3 · .* left"))
    expect(phone.locator("#missed h2")).to_have_text("Since your last turn")
    expect(phone.locator("#missed li")).to_contain_text(["goes on without Joe", "Joe takes 65", "Ghoul"])
    expect(phone.locator("#missed li.yours").last).to_be_in_viewport()
    expect(phone.locator("#entry-7 .new")).to_be_attached()
    expect(phone.locator(":is(#entry-6, #entry-8) .new")).to_have_count(0)
    expect_usable(phone)
    phone.locator(waits.ATTACK).click()
    expect(phone.locator("#result")).to_contain_text("Joe attacks")
    expect(phone.locator("#missed, .new")).to_have_count(0)


@pytest.mark.parametrize(
    ("seat", "screen"), [("Mia", PHONE), ("GM", {"viewport": {"width": 1280, "height": 800}})]
)
def test_the_result_of_ones_own_command_is_in_view_after_a_dialog_and_a_reload(
    device, api, table, seat, screen
):
    with slow_network(api.url, 0.4) as network:
        page = sit(device(**screen), table, seat, network.url)
        press(page, "Roll dice")
        page.locator("[data-name=notation] input").fill("3d6")
        page.evaluate("scrollTo(0, 5000)")
        submit(page)
        for _ in ("at once", "after a reload"):
            expect(page.locator("#result .face")).to_have_count(3)
            expect(page.locator("#result")).to_be_in_viewport(ratio=1)
            page.wait_for_timeout(400)
            page.reload()
        page.close()


def test_a_tap_that_comes_too_late_says_so_where_it_is_seen(device, table):
    phone = device(**PHONE)
    phone.route_web_socket("**/graphql", lambda socket: socket.on_message(lambda _: None))
    phone.goto(f"/t/{table.id}#{table.tokens['Mia']}")
    expect(phone.locator(".odds")).to_contain_text("to hit")
    table.send("skip")
    press(phone, "Pass")
    expect(phone.locator("#awaited")).to_have_text("Waiting for Ghoul")
    expect_idle(phone)
    expect(phone.locator("#trouble")).to_contain_text("The game moved on")
    expect(phone.locator("#trouble")).to_be_in_viewport(ratio=1)


def test_offline_nothing_is_sent_then_or_later(page, table, complaints):
    sit(page, table, "Mia").wait_for_load_state("networkidle")
    page.context.set_offline(True)
    page.locator(waits.ATTACK).click()
    expect(page.locator(".refusal")).to_have_text("Nothing was sent, because this device was offline.")
    page.context.set_offline(False)
    page.reload()
    expect(page.locator(".odds")).to_contain_text("to hit")
    assert table.query("seq") == 5
    forgive(complaints, "ERR_INTERNET_DISCONNECTED")


def test_a_command_with_no_answer_can_be_stopped(page, table, complaints):
    sit(page, table, "Mia")
    page.route("**/graphql", lambda r: r.abort() if "mutation" in r.request.post_data else r.continue_())
    press(page, "Pass")
    press(page, "Stop sending")
    expect(page.locator("#trouble")).to_contain_text("no longer being sent")
    page.unroute_all()
    page.reload()
    expect(page.locator(".odds")).to_contain_text("to hit")
    assert table.query("seq") == 5
    forgive(complaints, "ERR_FAILED")


def test_a_woken_page_does_not_call_a_dead_socket_live(page, table):
    dead = []

    def relay(socket):
        server = socket.connect_to_server()
        server.on_message(lambda message: socket in dead or socket.send(message))
        sockets.append(socket)

    sockets = []
    page.route_web_socket("**/graphql", relay)
    sit(page, table, "Mia")
    dead += sockets
    table.send("roll 1d6")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert page.locator("#connection").text_content() == "Checking"
    expect(page.locator("#entry-6")).to_be_attached(timeout=12_000)
    expect(page.locator("#connection")).to_have_text("Live")


def test_a_page_whose_script_never_came_says_so(page, table, complaints):
    page.route("**/all.js", lambda route: route.abort())
    page.goto(f"/t/{table.id}")
    expect(page.get_by_text("This page has not loaded")).to_be_hidden()
    page.evaluate("document.getAnimations().forEach((wait) => wait.finish())")
    expect(page.get_by_text("This page has not loaded")).to_be_visible()
    forgive(complaints, "ERR_FAILED")


def test_a_spectator_is_shown_what_the_table_shows(device, api):
    table = api.open(*cast_of("fallout2d20"), ruleset="fallout2d20")
    table.seat("Kai")
    table.send("start Marlowe")
    table.send("addInjury Marlowe leftLeg reason=Staged")
    table.send("attack Marlowe 'Toll Keeper' pause=yes".replace("'", '"'))
    seated, watching = sit(device(), table, "Kai"), device()
    watching.goto(f"/e/{table.id}")
    for part in ("#standing", "#map", ".tray"):
        expect(watching.locator(part)).to_have_text(seated.locator(part).text_content())
    for words in ("Party AP", "Luck", "Left leg injured", "attack is paused", "Major action", "Middle zone"):
        expect(watching.locator(".table")).to_contain_text(words)
    press(watching, "Marlowe")
    expect(watching.get_by_role("dialog")).to_contain_text("Damage resistance")
    expect_usable(watching)


def test_a_secret_is_marked_wherever_a_gm_sees_it_and_only_then(page, api):
    table = api.open(joe, but(ghoul, maxHp=321) | {"name": "Kahuna", "hidden": True, "hiddenSheet": True})
    table.send("reveal Kahuna")
    public, secret = table.send("roll 1d6"), table.send("roll 1d20 secret=yes")
    sit(page, table, "GM")
    expect(page.locator("#entry-4")).to_contain_text("Kahuna appears")
    expect(page.locator("#entry-4 .meta .secret, #entry-4 .told .veiled")).to_have_count(0)
    expect(page.locator("#entry-6 .meta .secret")).to_have_text("Hidden from players")

    page.goto(f"/e/{table.id}")
    expect(page.locator("#fairness .secret")).to_have_text("Counts secret rolls")
    page.get_by_label("Whose dice").select_option(label="Combatant: Joe")
    expect(page.locator("#fairness .secret")).to_have_count(0)

    for reply, marks in ((secret, 1), (public, 0)):
        page.goto(f"/r/{reply['receipt']}")
        expect(page.locator(".verdict h2")).to_have_text("The receipt and its dice check out")
        for mark in (".verdict .veiled", ".roll .secret", "#explained .secret"):
            expect(page.locator(mark)).to_have_count(marks)
