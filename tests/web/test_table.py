import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, expect_idle, expect_usable, press, sit, submit
from tests.support.nukaloha import ghoul, joe

pytestmark = pytest.mark.browser


def kinds(table):
    return [node["kind"] for node in table.query('ledger(after: "5") { nodes { kind } }')["nodes"]]


def is_command(route):
    return "mutation Send" in route.request.post_data


def test_an_attack_shows_its_odds_first_and_a_double_tap_makes_one(device, api, table):
    phone = sit(device(**PHONE), table, "Mia", api.url.replace("127.0.0.1", "plain.test"))
    expect(phone.locator("#awaited")).to_have_text("Your turn: Joe")
    attack = '{nukaloha: {actor: "Joe", target: "Ghoul", weapon: "Pistol"}}'
    odds = table.query(f"odds(attack: {attack}) {{ hit {{ percent }} }}")
    expect(phone.locator(".odds")).to_contain_text(f"{odds['hit']['percent']:.0f}% to hit")
    phone.locator("#acting > form .submit button").first.dblclick()
    expect(phone.locator("#latest")).to_contain_text("Joe attacks Ghoul")
    expect_idle(phone)
    assert kinds(table) == ["attack"]
    assert table.entries()[5]["saw"] == table.entries()[4]["hash"]
    expect(phone.locator("#alarms")).to_be_empty()


@pytest.mark.parametrize("reloads", [False, True])
def test_a_command_whose_answer_is_cut_off_counts_once(page, table, complaints, reloads):
    def cut_off(route):
        if not is_command(route):
            return route.continue_()
        route.fetch()
        return route.abort() if cutting else route.continue_()

    cutting = True
    sit(page, table, "Mia")
    page.route("**/graphql", cut_off)
    press(page, "Roll")
    page.locator("[data-name=notation] input").fill("3d6")
    page.keyboard.press("Enter")
    expect(page.locator("#sending")).to_contain_text("No answer yet")
    if reloads:
        page.goto("about:blank")
    cutting = False
    if reloads:
        page.goto(f"/t/{table.id}")
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, "My seat")
    expect(page.get_by_role("button", name="Save my receipts (1)")).to_be_visible()
    assert kinds(table) == ["roll"]
    page.unroute_all(behavior="ignoreErrors")
    complaints[:] = [complaint for complaint in complaints if "ERR_FAILED" not in complaint]


def test_a_tab_that_has_fallen_behind_does_not_act_on_a_later_turn(page, table):
    page.route_web_socket("**/graphql", lambda socket: socket.on_message(lambda _: None))
    page.goto(f"/t/{table.id}#{table.tokens['Mia']}")
    expect(page.locator(".odds")).to_contain_text("to hit")
    table.send("pass Joe", "Mia")
    table.send("pass Ghoul")
    page.locator("#acting > form .submit button").first.click()
    expect(page.locator("#trouble")).to_contain_text("The game moved on")
    assert kinds(table) == ["pass", "pass"]


def test_a_refusal_stands_beside_its_cause_and_loses_nothing(page, table):
    press(sit(page, table, "Mia"), "Roll")
    notation = page.locator("[data-name=notation]")
    notation.locator("input").fill("2d")
    page.keyboard.press("Enter")
    expect(notation.get_by_role("alert")).to_be_visible()
    expect(notation.locator("input")).to_have_value("2d")
    expect_usable(page)


def roll(page, notation, label=""):
    press(page, "Roll dice")
    page.locator("[data-name=notation] input").fill(notation)
    page.get_by_label("What for").fill(label)
    submit(page)


@pytest.mark.parametrize(
    ("sent", "swapped", "alarm"),
    [
        (r'"entropy":"\w+"', '"entropy":"chosen"', "does not hold the randomness that you sent"),
        ("to sneak", "for fun", "holds another label than you sent"),
        ("3d6", "2d6", "holds another notation than you sent"),
    ],
)
def test_an_entry_that_is_not_what_was_sent_is_pointed_out(page, table, sent, swapped, alarm):
    page.route("**/graphql", lambda r: r.continue_(post_data=re.sub(sent, swapped, r.request.post_data)))
    roll(sit(page, table, "Mia"), "3d6", "to sneak")
    expect(page.locator("#alarms")).to_contain_text(alarm)


def test_a_saved_roll_typed_by_its_name_raises_no_alarm(page, table):
    table.send('correct Joe sheet.rolls=[{name: Sneak, notation: "1d20+3"}] reason=Saved')
    roll(sit(page, table, "Mia"), "sneak + 1")
    expect(page.locator("#entry-7")).to_contain_text("Sneak")
    expect(page.locator("#alarms")).to_be_empty()


@pytest.mark.parametrize("vouched_for", [False, True])
def test_a_lost_receipt_is_pointed_out_though_a_later_one_is_held(page, table, vouched_for):
    def rewritten(route):
        answer = route.fetch().json()
        for node in answer["data"]["encounter"]["ledger"]["nodes"]:
            if "-8-" not in node["receipt"]:
                node["receipt"] = "another"
        route.fulfill(json=answer)

    sit(page, table, "Mia")
    for seq in (6, 7, 8):
        roll(page, "1d6")
        if vouched_for and seq == 7:
            page.reload()
            expect(page.locator("#connection")).to_have_text("Live")
            expect(page.locator("#alarms")).to_be_empty()
    page.route("**/graphql", lambda r: rewritten(r) if "query Held" in r.request.post_data else r.continue_())
    page.reload()
    expect(page.locator("#alarms")).to_contain_text(
        "no longer holds entry 6, for which you have a receipt, nor 1"
    )


def test_nothing_hidden_reaches_a_players_page_and_the_gm_sees_it_marked(device, api):
    hidden = ghoul | {"hiddenSheet": True, "sheet": ghoul["sheet"] | {"maxHp": 987_654}}
    table = api.open(joe, hidden, ghoul | {"name": "Lurker", "hidden": True})
    table.seat("Mia", "Joe")
    table.send("start Ghoul")
    mia, received = device(**PHONE), []
    mia.on("requestfinished", lambda request: "graphql" in request.url and received.append(request))
    frames = []
    mia.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    sit(mia, table, "Mia")
    gm = sit(device(), table, "GM")
    gm.locator("#acting > form .submit button").first.click()
    expect(mia.locator("#awaited")).to_have_text("Your turn: Joe")
    expect(mia.locator(".odds")).to_contain_text("No odds can be told")
    press(mia.locator("#order"), "Ghoul")
    expect(mia.get_by_role("dialog")).to_contain_text("keeps this sheet hidden")

    seen = "\n".join([mia.content(), *frames, *(request.response().text() for request in received)])
    assert "Ghoul attacks Joe" in seen
    for secret in (r"\b987,?654\b", "Lurker", "Claws"):
        assert re.search(secret, gm.content())
        assert not re.search(secret, seen)
    expect(gm.locator("#order")).to_contain_text("Sheet hidden from players")
    expect(gm.locator(".entry").first).to_contain_text(re.compile("[Hh]idden from players"))

    press(gm.locator("#pending li", has_text="Lurker"), "Reveal")
    submit(gm)
    expect(mia.locator("#order")).to_contain_text("Lurker")


def test_a_player_disputes_an_entry_and_copies_it_and_the_gm_rules(device, table):
    table.send("damage Joe 5 a trap")
    mia, gm = sit(device(**PHONE), table, "Mia"), sit(device(), table, "GM")
    press(mia, "Details of entry 6")
    press(mia.locator("#entry-6"), "Copy as a post")
    expect(mia.get_by_label("The post")).to_have_value(table.query("post(format: bbcode)"))
    press(mia, "Close")
    press(mia.locator("#entry-6"), "Dispute")
    mia.locator("[data-name=note]").get_by_role("textbox").fill("<b>What trap?</b>")
    submit(mia)
    press(gm.locator("#pending"), "Reject")
    gm.locator("[data-name=note]").get_by_role("textbox").fill("The one by the door")
    submit(gm)
    expect(mia.locator("#entry-6")).to_contain_text("Dispute rejected in #8")
    expect(mia.locator("#entry-7")).to_contain_text("<b>What trap?</b>")


def test_a_browser_remembers_its_seats_and_one_moves_to_another_device(device, table):
    laptop = sit(sit(device(), table, "GM"), table, "Mia")
    expect(laptop.locator("#about")).to_contain_text("Mia's seat")
    press(laptop, "My seat")
    phone = device(**PHONE)
    phone.goto(laptop.get_by_label("Your link").input_value())
    expect(phone.locator("#awaited")).to_have_text("Your turn: Joe")
    tab = laptop.context.new_page()
    tab.goto("/")
    expect(tab.locator("#tables .badge")).to_have_text(["Mia", "Waiting on you", "GM"])
    expect(tab.locator("#systems li").first).to_be_visible()
    expect_usable(tab)
    tab.get_by_role("link", name="The cannery").last.click()
    expect(tab.locator("#gm")).to_be_visible()


def test_a_sheet_is_filled_in_on_a_phone_and_outlasts_a_reload(device):
    phone = device(**PHONE)
    phone.goto("/new?system=nukaloha")
    press(phone, "Fill in a form")
    dialog = phone.get_by_role("dialog")
    for label, value in {
        "Name": "Joe",
        "STR": 5,
        "PER": 7,
        "AGL": 5,
        "LCK": 4,
        "Level": 3,
        "Max HP": 77,
    }.items():
        dialog.get_by_label(label, exact=True).fill(str(value))
    expect_usable(phone)
    submit(phone)
    phone.reload()
    expect(phone.get_by_role("list", name="Combatants")).to_contain_text("Max HP 77")
    expect_usable(phone)
    press(phone, "Open the table")
    expect(phone.locator(".combatant .hp")).to_have_text("77 / 77 HP")


def test_a_player_moves_on_the_picture_and_taps_a_die_to_roll_it_again(device):
    phone = device(**PHONE, color_scheme="dark")
    phone.goto("/")
    press(phone, "Sample fight in Fallout 2d20")
    phone.locator("#acting > form .submit button").click()
    expect(phone.locator("#awaited")).to_have_text("Your turn: Marlowe")
    expect_idle(phone)
    press(phone, "Move to zone 1")
    submit(phone)
    expect(phone.locator(".zones li", has_text="Zone 1")).to_contain_text("Marlowe")

    phone.get_by_text("Options", exact=True).click()
    phone.get_by_label("Pause for re-rolls").check()
    phone.locator("#acting > form .submit button").click()
    phone.locator(".tray input").last.check()
    expect_idle(phone)
    expect_usable(phone)
    phone.locator("form:has(.tray) .submit button").first.click()
    expect(phone.locator(".entry .meta").first).to_contain_text("reroll")
    expect(phone.locator(".entry").first.locator(".face")).to_have_count(1)
    expect(phone.locator("#acting .meters")).to_contain_text("Luck4 / 5")
