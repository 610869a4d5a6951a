"""A campaign in the browser: one link for each person, a library, and the next encounter."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, expect_usable, press, sit, submit
from tests.support.campaigns import Campaign
from tests.support.casts import cast_of
from tests.support.fight import but
from tests.support.nukaloha import ghoul, joe

pytestmark = pytest.mark.browser

LIBRARY = Path(__file__).parents[2] / "docs/examples/library.yaml"
MARLOWE, TILLY, _, HOUND = cast_of("fallout2d20")
SHEET = "Name: Ann\nSide: us\nLevel 1\nSTR 5, PER 7, END 5, CHA 4, INT 4, AGI 5, LCK 4"


def follow(page, campaign, person):
    page.goto(f"/c/{campaign.id}#{campaign.links[person]}")
    return page


def use(page, button, search=""):
    press(page.locator("#gm"), "Library")
    page.get_by_label("Search the library").fill(search)
    press(page, button)
    return page.get_by_role("dialog").last


def test_a_new_table_makes_a_campaign_whose_links_open_the_next_encounter_too(device):
    gm, phone = device(), device(**PHONE)
    gm.goto("/new?system=fallout2d20")
    gm.get_by_label("Paste sheets").fill(SHEET)
    press(gm, "Read the sheets")
    expect(gm.locator(".listing strong")).to_have_text(["Ann"])
    press(gm, "Open the table")
    press(gm, "Save your link")
    own = gm.get_by_label("Your link, for").input_value()
    submit(gm)
    gm.reload()
    press(gm, "Invite players")
    expect(gm.locator("#reminder")).to_be_empty()
    gm.get_by_label("Who plays Ann?").fill("Mia")
    press(gm.get_by_role("dialog"), "Invite")
    expect(gm.locator(".invitation")).to_have_count(1)
    expect(gm.locator(".invitation")).to_contain_text("Mia plays Ann")
    link = gm.get_by_role("textbox", name="Mia's link").input_value()
    press(gm, "Close")

    phone.goto(link)
    expect(phone.locator("#acting h2")).to_have_text("Ann")
    assert "rkp_" not in phone.url
    press(gm, "Next encounter")
    gm.get_by_label("Title").fill("Night two")
    press(gm, "Open the next encounter")
    expect(gm.locator("#title")).to_have_text("Night two")
    phone.evaluate("dispatchEvent(new Event('online'))")
    phone.get_by_role("link", name="Go to the next encounter").click()
    expect(phone.locator("#title")).to_have_text("Night two")

    for holder, heading in ((link, "Night two"), (own, "Library")):
        cleared = device(**PHONE)
        cleared.goto(holder)
        expect(cleared.get_by_role("heading", name=heading)).to_be_visible()
        expect_usable(cleared)


def test_the_home_page_puts_what_waits_on_you_first(page, api, table):
    campaign = Campaign(api)
    campaign.invite("Mia")
    for title, first in (("Yours", "Joe"), ("Theirs", "Ghoul")):
        quest = campaign.open(joe, ghoul, title=title)
        quest.send("assignSeat Mia Joe")
        quest.send(f"start {first}")
    table.send("endTurn Joe")
    sit(page, table, "Mia")
    expect(follow(page, campaign, "Mia").locator("#tables li")).to_have_count(2)
    expect(page.get_by_role("heading", name="Library")).to_be_hidden()
    page.goto("/")
    expect(page.locator("#tables strong")).to_have_text(["Yours", "Theirs", "The cannery"])
    expect(page.locator("#tables li").first).to_contain_text("Waiting on you")
    expect(page.locator("#tables li").last).to_contain_text("Waiting for Ghoul")
    expect_usable(page)

    # A chat's link to a table names nobody.
    page.goto(f"/t/{quest.id}")
    expect(page.locator("#about")).to_contain_text("Mia's seat")


def test_a_gm_who_tries_a_players_link_or_an_old_one_keeps_their_own(page, api):
    campaign = Campaign(api)
    campaign.invite("Mia")
    old = campaign.links["GM"]
    campaign.links["GM"] = campaign.do("replaceLink", select="person { link }", name="GM")["person"]["link"]
    for person in ("GM", "Mia"):
        expect(follow(page, campaign, person).locator("#about")).to_contain_text(person)
    page.goto(f"/c/{campaign.id}#{old}")
    expect(page.locator("#trouble")).to_contain_text("replaced or revoked")
    page.goto("/")
    page.locator("#campaigns li", has_text="GM").get_by_role("link").click()
    expect(page.get_by_role("heading", name="People")).to_be_visible()


def test_a_gm_replaces_and_revokes_a_link(device, api):
    campaign = Campaign(api)
    campaign.invite("Mia")
    gm = follow(device(), campaign, "GM")
    press(gm, "Replace the link: Mia")
    submit(gm)
    expect(gm.get_by_role("textbox", name="Mia's link")).not_to_have_value(re.compile(campaign.links["Mia"]))
    expect(follow(device(), campaign, "Mia").locator("#trouble")).to_contain_text("replaced or revoked")
    press(gm, "Revoke: Mia")
    submit(gm)
    assert campaign.ask("people { revoked }") == [{"revoked": False}, {"revoked": True}]


def test_the_library_is_filled_searched_and_used_at_the_table(page, api, tmp_path):
    campaign = Campaign(api, "fallout2d20")
    table = campaign.open(but(MARLOWE, caps=100), TILLY)
    (tmp_path / "notes.txt").write_text("Bring snacks.")
    follow(page, campaign, "GM").get_by_label("Add files or a zip").set_input_files(
        [LIBRARY, tmp_path / "notes.txt"]
    )
    expect(page.locator("#library")).to_contain_text("11 entries went in.")
    expect(page.locator("#library details", has_text="1 skipped: No sheet")).to_contain_text("notes.txt")
    press(page, "Remove Bent Key")
    submit(page)
    expect(page.locator("#library .listing li")).to_have_count(10)
    page.get_by_label("Among").select_option("Foes")
    expect(page.locator("#library .badge")).to_have_text(["sheet", "sheet", "group of foes"])
    page.locator("#tables a").click()

    use(page, "Add Wharf Pack", "wha")
    submit(page)
    expect(page.locator(".combatant")).to_have_count(6)
    dialog = use(page, "Grant Spark Cell", "cell")
    dialog.get_by_label("To").select_option("party")
    dialog.get_by_label("How many").fill("4+2dc")
    expect_usable(page)
    submit(page)
    dialog = use(page, "Sell Arc Pistol")
    dialog.get_by_label("To").select_option("Marlowe")
    dialog.get_by_label("How many").fill("2")
    press(dialog, "Sell")
    expect(dialog.locator(".refusal")).to_contain_text("120")
    dialog.get_by_label("Caps paid in all").fill("90")
    submit(page)
    use(page, "Roll Strongbox", "strong")
    submit(page)
    press(page.locator("#acting"), re.compile("Grant the .* that was found"))
    page.get_by_role("dialog").get_by_label("Tilly").check()
    submit(page)

    kinds = [next(iter(entry["command"])) for entry in table.entries("GM") if "command" in entry]
    assert kinds[-8:] == [*["join"] * 4, "grant", "trade", "rollOn", "grant"]
    assert json.loads(table.query("party", "GM"))["combatants"][0]["sheet"]["caps"] == 10
    expect(page.locator("#alarms")).to_be_empty()


def test_a_roll_table_is_typed_as_its_box_shows(page, api):
    follow(page, Campaign(api, "fallout2d20"), "GM").get_by_text("Type or paste").click()
    box = page.get_by_label("A roll table, rows")
    box.fill(box.get_attribute("placeholder"))
    page.get_by_label("its name").fill("Old Well")
    press(page, "Add it")
    expect(page.locator("#library .listing li")).to_contain_text("Old Well roll table2 rows")


def test_a_trade_takes_counts_and_its_prices_settle_the_caps(page, api):
    pins, keepsake = (
        {"kind": "misc", "name": "Pin", "count": 5, "price": 2},
        {"kind": "misc", "name": "Locket"},
    )
    table = api.open(but(MARLOWE, caps=1, items=[pins, keepsake]), TILLY, ruleset="fallout2d20")
    sit(page, table, "GM").get_by_label("Act for").select_option("Marlowe")
    expect(page.locator("#acting h2")).to_have_text("Marlowe")
    page.evaluate("document.querySelectorAll('.groups details').forEach(fold => fold.open = true)")
    press(page, "Trade: sell")
    page.get_by_label("Pin (5").fill("3")
    submit(page)
    expect(page.locator("#latest")).to_contain_text("trades Pin ×3 for caps ×6")
    expect(page.locator("#alarms")).to_be_empty()


def test_a_test_that_is_asked_for_waits_on_its_players(device, api):
    table = api.open(MARLOWE, TILLY, ruleset="fallout2d20")
    table.seat("Mia", "Marlowe")
    gm, phone = sit(device(), table, "GM"), sit(device(**PHONE), table, "Mia")
    table.send("askTest sneak")
    expect(gm.locator("#awaited")).to_have_text("Your turn: Big Tilly")
    expect(gm.get_by_role("button", name=re.compile("^Test "))).to_be_visible()
    phone.goto("/")
    expect(phone.locator("#tables li")).to_contain_text("Waiting on you Marlowe")


def test_a_table_with_no_campaign_is_moved_into_one_and_its_links_go_on_working(device, table):
    gm, phone = sit(device(), table, "GM"), device(**PHONE)
    press(gm, "Put in a campaign")
    press(gm, "Move this table")
    press(gm.locator("#gm"), "Next encounter")
    gm.get_by_label("Title").fill("Too soon")
    press(gm, "Open the next encounter")
    expect(gm.locator(".refusal")).to_contain_text("End the fight first")
    expect(sit(phone, table, "Mia").locator("#acting h2")).to_have_text("Joe")


def test_a_link_for_a_home_screen_keeps_its_secret_in_the_address(device, api):
    campaign = Campaign(api)
    campaign.invite("Mia")
    earlier = campaign.open(joe, ghoul)
    campaign.next(earlier)
    phone = follow(device(**PHONE), campaign, "Mia")
    press(phone, "My seat")
    phone.get_by_role("link", name="add it to a home screen").click()
    expect(phone.locator("#reminder")).to_contain_text("home screen")
    assert phone.url == f"{api.url}/c/{campaign.id}#{campaign.links['Mia']}"
    # With a start_url, the app would open without the link.
    manifest = api.http.get("/static/manifest.json").json()
    assert "start_url" not in manifest
    assert {api.http.get(f"/static/{icon['src']}").status_code for icon in manifest["icons"]} == {200}

    campaign.invite("Newcomer")
    late = follow(device(), campaign, "Newcomer")
    late.get_by_role("link", name="Campaign").click()
    late.get_by_text("Earlier encounters").click()
    late.locator("#past a").click()
    expect(late).to_have_url(f"{api.url}/e/{earlier.id}")
