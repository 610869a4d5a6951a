import re

import pytest
from playwright.sync_api import expect

from rollkeeper import verify
from tests.support.casts import cast_of, each_system
from tests.support.nukaloha import ghoul, joe
from tests.support.servers import free_port, serving

pytestmark = pytest.mark.browser


def watch(page, table, server=""):
    page.goto(f"{server}/e/{table.id}")
    expect(page.locator("#connection")).to_have_text("Live")


def expect_log(page, seqs):
    expect(page.locator(".entry .seq")).to_have_text([f"#{seq}" for seq in seqs])


def take_seat(page, token):
    page.get_by_label("A seat's token").fill(token)
    page.keyboard.press("Enter")


def test_a_turn_arrives_live(page, table):
    watch(page, table)
    expect(page.locator("#awaited")).to_have_text("Waiting for Joe")
    expect(page.get_by_role("timer")).to_have_text(re.compile("(2 d 0|1 d 23) h left"))
    expect(page.locator("#fairness")).to_contain_text("No dice have been rolled.")

    reply = table.send("attack Joe Ghoul Pistol", "Mia")

    expect_log(page, range(6, 0, -1))
    entry, faces = page.locator("#entry-6"), [draw["face"] for draw in table.entries()[5]["deal"]["draws"]]
    expect(entry.locator(".told")).to_contain_text("Joe attacks Ghoul with Pistol")
    expect(entry.locator(".face")).to_have_text(list(map(str, faces)))
    expect(page.get_by_role("log")).to_contain_text("Joe attacks Ghoul")
    expect(page.locator("#awaited")).to_have_text("Waiting for Ghoul")
    hp = table.state()["combatants"][1]["hp"]
    expect(page.locator(".combatant[aria-current] .hp")).to_have_text(f"{hp} / 200 HP")
    entry.get_by_role("link", name="Receipt").click()
    assert page.url.endswith(f"/r/{reply['receipt']}")


@each_system
def test_every_system_shows_its_order_and_who_is_awaited(page, api, system):
    table = api.open(*cast_of(system), ruleset=system)
    table.send("start")
    state = table.state()
    watch(page, table)
    expect_log(page, range(state["seq"], 0, -1))
    expect(page.locator(".combatant[aria-current]")).to_have_count(len(state["waitingFor"]))
    assert page.locator(".who strong").all_text_contents()[: len(state["order"])] == state["order"]


def test_bookkeeping_is_folded_away(page, table):
    reply = table.send("attack Joe Ghoul Pistol")
    ended = next(event["text"] for event in reply["events"] if event["type"] == "turnEnded")
    watch(page, table)
    expect(page.locator("#entry-6").get_by_text(ended)).to_be_hidden()
    page.get_by_role("button", name="Details of entry 6").press("Enter")
    expect(page.locator("#entry-6").get_by_text(ended)).to_be_visible()


def test_a_restarted_server_leaves_no_gap_and_no_repeat(page, table, complaints, redis_url, tmp_path):
    port = str(free_port())
    with serving(tmp_path, redis_url, port=port) as (url, _):
        watch(page, table, url)
        expect(page.locator("#fairness")).to_contain_text("No dice")
        table.send("pauseClock")
        expect_log(page, range(6, 0, -1))
    expect(page.locator("#connection")).to_have_text("Reconnecting")
    table.send("roll 1d6")
    table.send("roll 1d8")
    with serving(tmp_path, redis_url, port=port):
        expect(page.locator("#connection")).to_have_text("Live")
        table.send("roll 1d10")
        expect_log(page, range(9, 0, -1))
        page.close()
    complaints[:] = [complaint for complaint in complaints if "ERR_CONNECTION" not in complaint]


def test_it_keeps_up_under_a_proxys_path_even_with_no_websockets(page, table, api):
    def proxy(route):
        assert route.request.url.startswith(f"{api.url}/games/")
        route.fulfill(response=route.fetch(url=route.request.url.replace("/games/", "/")))

    page.route("**/*", proxy)
    page.route_web_socket("**/games/graphql", lambda socket: socket.on_message(lambda _: socket.close()))
    page.goto(f"/games/e/{table.id}")
    expect_log(page, range(5, 0, -1))
    table.send("attack Joe Ghoul Pistol")
    page.get_by_role("link", name="Receipt for entry 6").click()
    expect(page.locator(".verdict h2")).to_have_text("The receipt and its dice check out")
    page.unroute_all(behavior="wait")


def test_a_history_that_changed_while_the_page_was_away_is_pointed_out(page, table):
    def another_history(route):
        if "query Missed" not in route.request.post_data:
            return route.continue_()
        answer = route.fetch().json()
        answer["data"]["encounter"]["entry"]["hash"] = "0" * 64
        return route.fulfill(json=answer)

    page.route("**/graphql", another_history)
    page.route_web_socket("**/graphql", lambda socket: socket.on_message(lambda _: socket.close()))
    page.goto(f"/e/{table.id}")
    expect(page.locator("#trouble")).to_contain_text("no longer holds entry 5 as this page saw it")
    expect(page.locator("#connection")).to_have_text("Stopped")
    expect_log(page, range(5, 0, -1))


def test_older_entries_come_on_demand_and_a_link_reaches_any_of_them(page, table):
    for _ in range(35):
        table.send("roll 1d6")
    watch(page, table)
    expect_log(page, range(40, 10, -1))
    page.get_by_role("button", name="Show older entries").click()
    expect_log(page, range(40, 0, -1))
    expect(page.locator("#entry-10")).to_be_focused()
    expect(page.get_by_role("button", name="Show older entries")).to_be_hidden()

    page.goto("/")
    page.goto(f"/e/{table.id}#entry-3")
    expect(page.locator("#entry-3")).to_be_focused()
    expect(page.locator("#entry-3")).to_be_in_viewport()
    page.get_by_role("button", name="Back to the newest").click()
    expect_log(page, range(40, 10, -1))


def test_filters_narrow_the_log_and_hold_for_new_entries(page, table):
    table.send("pass Joe", "Mia")
    table.send("pass Ghoul")
    table.send("roll 1d6", "Mia")
    watch(page, table)
    filters = page.get_by_role("form", name="Filter the log")
    filters.get_by_label("Seat").select_option("Mia")
    expect_log(page, [8, 6])
    table.send("roll 1d6")
    table.send("pass Joe", "Mia")
    expect_log(page, [10, 8, 6])
    filters.get_by_label("Kind").select_option("pass")
    expect_log(page, [10, 6])
    filters.get_by_label("Round").fill("2")
    page.keyboard.press("Enter")
    expect_log(page, [10])
    filters.get_by_label("Combatant").select_option("Ghoul")
    expect(page.get_by_text("No entry matches")).to_be_visible()


def test_undoing_overriding_and_disputing_are_marked_both_live_and_afterwards(page, table):
    table.send("attack Joe Ghoul Pistol", "Mia")
    watch(page, table)
    expect_log(page, range(6, 0, -1))
    table.send("undo")
    table.send("damage Joe 5 a trap")
    table.send({"dispute": {"entry": 8, "note": "What trap?"}}, "Mia")
    for _ in ("live", "afterwards"):
        expect(page.locator("#entry-6 .badge")).to_have_text(["Undone in #7"])
        expect(page.locator("#entry-6 .told")).to_have_css("text-decoration-line", "line-through")
        expect(page.locator("#entry-7 .badge")).to_have_text(["GM", "GM undo"])
        expect(page.locator("#entry-8 .badge")).to_have_text(["GM", "GM override", "Disputed in #9"])
        expect(page.locator("#pending")).to_have_text("Mia disputes entry 8, and awaits a ruling.")
        page.reload()


def test_a_hidden_sheet_shows_a_band_and_sealed_entries_open_when_it_is_revealed(page, api):
    table = api.open(joe, ghoul | {"hiddenSheet": True})
    watch(page, table)
    expect(page.locator(".combatant .hp")).to_have_text(["150 / 150 HP", "unhurt"])
    expect(page.locator("#entry-3 .badge")).to_have_text(["GM", "Sealed: the GM keeps part of it hidden"])
    table.send("reveal Ghoul")
    expect(page.locator(".combatant .hp")).to_have_text(["150 / 150 HP", "200 / 200 HP"])
    expect(page.locator("#entry-3 .badge")).to_have_text(["GM", "Revealed in #4"])


def test_a_private_encounter_takes_a_token_which_stays_in_the_tab_and_out_of_addresses(page, api, table):
    private = api.open(joe, ghoul | {"hiddenSheet": True}, private=True)
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.on("websocket", lambda socket: addresses.append(socket.url))
    page.goto(f"/e/{private.id}")
    expect(page.locator("#token-error")).to_contain_text("This encounter is private.")
    take_seat(page, table.tokens["GM"])
    expect(page.locator("#token-error")).to_have_text("That token is for another encounter.")
    take_seat(page, private.tokens["GM"])
    expect(page.locator(".combatant .hp")).to_have_text(["150 / 150 HP", "200 / 200 HP"])
    private.send("roll 1d6 secret=true")
    page.get_by_role("link", name="Receipt for entry 4").click()
    expect(page.locator(".verdict h2")).to_have_text("The receipt and its dice check out")
    assert not any("rks_" in address for address in addresses)

    other_tab = page.context.new_page()
    other_tab.goto(f"/e/{private.id}")
    expect(other_tab.locator("#token-error")).to_contain_text("This encounter is private.")


def test_a_revoked_seat_is_told_so(page, table):
    watch(page, table)
    page.get_by_role("button", name="Take a seat").click()
    take_seat(page, table.tokens["Mia"])
    expect(page.locator("#about")).to_contain_text("seen by Mia")
    expect(page.locator("#connection")).to_have_text("Live")
    table.send("revokeSeat Mia")
    expect(page.locator("#token-error")).to_contain_text("was revoked")
    expect(page.locator("#connection")).to_have_text("Stopped")


def test_the_fairness_report_counts_faces_and_is_not_asked_for_at_every_roll(page, table):
    asked = []
    page.on(
        "request", lambda request: "query Fairness" in (request.post_data or "") and asked.append(request)
    )
    page.clock.install()
    watch(page, table)
    expect(page.locator("#fairness")).to_contain_text("No dice")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    for _ in range(6):
        table.send("roll 2d4")
    expect(page.locator("#entry-11")).to_be_visible()
    page.clock.fast_forward("10:00")
    faces = [draw["face"] for entry in table.entries()[5:] for draw in entry["deal"]["draws"]]
    counts = [f"{face}: {faces.count(face)} rolled, 3 expected" for face in range(1, 5)]
    expect(page.locator(".chart .unseen")).to_have_text(counts)
    assert len(asked) <= 3
    page.get_by_label("Whose dice").select_option(label="Seat: Mia")
    expect(page.locator("#fairness")).to_contain_text("No dice")


def test_the_fairness_report_follows_an_entry_that_rolls_nothing(page, table):
    page.clock.install()
    watch(page, table)
    expect(page.locator("#fairness")).to_contain_text("typed modifiers into 0 commands")
    table.send("addEffect Ghoul Rage modifiers=toHit+100:Rage")
    expect(page.locator("#entry-6")).to_be_visible()
    page.clock.fast_forward("10:00")
    expect(page.locator("#fairness")).to_contain_text("typed modifiers into 1 command.")


def test_the_downloaded_ledger_verifies_and_so_does_the_latest_receipt(page, table):
    watch(page, table)
    with page.expect_download() as downloading:
        page.get_by_role("button", name="Download ledger").click()
    report = verify(downloading.value.path().read_bytes())
    assert (report.verdict, report.entries) == ("verified", 5)
    page.get_by_role("button", name="Verify").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Entry 5")
    expect(page.locator(".verdict h2")).to_have_text("The receipt checks out")


def test_markup_in_names_stays_text_and_a_long_one_fits_a_phone(page, api):
    name, title = "<script>alert(1)</script>", "<img src=x onerror=alert(1)>" + "W" * 200
    table = api.open(joe | {"name": name, "side": "<b>us</b>"}, ghoul | {"name": "غول" * 26}, title=title)
    table.seat("<i>Mia</i>", name)
    table.send({"attack": {"actor": name, "target": "غول" * 26, "weapon": "Pistol"}}, "<i>Mia</i>")
    page.set_viewport_size({"width": 320, "height": 640})

    def expect_plain_and_narrow():
        expect(page.locator("main :is(script, img, b, i)")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 320

    watch(page, table)
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    expect(page.locator(".who strong bdi").first).to_have_text(name)
    expect(page.locator("#entry-5 .told")).to_contain_text(name)
    expect_plain_and_narrow()
    page.get_by_role("link", name="Receipt for entry 5").click()
    expect(page.locator(".die .by").first).to_have_text(name)
    expect_plain_and_narrow()


def test_an_unknown_encounter_says_so(page):
    page.goto(f"/e/{'a' * 24}")
    expect(page.get_by_role("heading", level=1)).to_have_text("This encounter cannot be shown")
    expect(page.locator("#trouble")).to_contain_text("encounter")


def test_the_log_agrees_with_its_filters_after_back_and_after_an_outage(page, table):
    table.send("roll 1d6", "Mia")
    watch(page, table)
    page.get_by_label("Seat", exact=True).select_option("Mia")
    expect_log(page, [6])
    page.goto("/")
    page.go_back()
    expect(page.get_by_label("Seat", exact=True)).to_have_value("Mia")
    expect_log(page, [6])

    page.route("**/graphql", lambda route: route.fulfill(body="The proxy has no server."))
    page.get_by_label("Seat", exact=True).select_option("")
    expect(page.locator("#trouble")).to_contain_text("cannot be reached")
    expect(page.locator("#entry-6")).to_be_hidden()
    page.unroute_all()
    expect_log(page, range(6, 0, -1))
    expect(page.locator("#trouble")).to_be_empty()


def test_a_failed_first_request_is_retried_and_an_entrys_link_works_again(page, table):
    page.route("**/graphql", lambda route: route.fulfill(body="The proxy has no server."), times=1)
    watch(page, table)
    for _ in range(2):
        page.get_by_role("link", name="Entry 3", exact=True).click()
        expect(page.locator("#entry-3")).to_be_focused()


def test_the_rounds_of_different_fights_are_kept_apart(page, table):
    for line in ("pass Joe", "end a truce", "start Joe", "pass Joe"):
        table.send(line)
    watch(page, table)
    expect(page.locator("#entry-6 .meta")).to_contain_text("fight 1, round 1")
    page.get_by_label("Kind").select_option("pass")
    page.get_by_label("Round", exact=True).last.fill("1")
    page.keyboard.press("Enter")
    expect_log(page, [9])
    page.get_by_label("Fight", exact=True).select_option("Fight 1")
    expect_log(page, [6])
