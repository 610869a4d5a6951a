import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from rollkeeper import verify
from tests.support.browsing import PHONE, expect_idle, expect_usable, press, submit
from tests.support.installing import SKIRMISH, serving_with, with_skirmish

pytestmark = pytest.mark.browser

MOST_COMMANDS = 200


@pytest.fixture(scope="module")
def with_the_example(tmp_path_factory, redis_url):
    with serving_with(with_skirmish(tmp_path_factory.mktemp("skirmish")), redis_url) as url:
        yield url


def set_up(gm, system, server):
    """From the home page: paste the sample's sheets, and mend the last to be one NPC, not two."""
    gm.goto(f"{server}/")
    gm.locator(f"a[href$='system={system}']").click()
    package = SKIRMISH / system if server else files(f"rollkeeper.systems.{system}")
    gm.get_by_label("Paste sheets").fill((package / "demo.yaml").read_text())
    press(gm, "Read the sheets")
    gm.get_by_role("button", name="Edit").last.click()
    gm.get_by_role("dialog").get_by_label("Count", exact=True).first.fill("1")
    submit(gm)
    press(gm, "Open the table")


def invite(gm, name):
    dialog = gm.get_by_role("dialog")
    dialog.get_by_label("Who plays").first.fill(name)
    press(dialog, "Invite")
    expect(dialog).to_contain_text(f"{name} plays")
    link = dialog.get_by_label(f"{name}'s link", exact=True)
    expect(link).to_have_value(re.compile("/t/.*#rkp_"))
    expect_idle(gm)
    return link.input_value()


def latest(page):
    return int(page.locator(".entry .seq").first.text_content()[1:])


def take_a_step(page):
    """Whatever the page lays open, and otherwise end the turn. Returns the new entry's number."""
    before = latest(page)
    expected = page.locator("#acting > form:not(:has(.tray)) .submit button")
    ending = page.locator("#acting").get_by_role("button", name=re.compile("^(End turn|Pass)")).last
    (expected.first if expected.count() else ending).click()
    expect(page.locator(f"#entry-{before + 1}")).to_be_attached()
    expect_idle(page)
    return latest(page)


@pytest.mark.parametrize("system", ["nukaloha", "fallout2d20", "d100", "skirmish"])
def test_a_gm_and_two_players_go_from_the_home_page_to_the_end_of_a_fight(device, system, request):
    gm, mia, kai = pages = device(), device(**PHONE), device(color_scheme="dark")
    set_up(gm, system, request.getfixturevalue("with_the_example") if system == "skirmish" else "")
    press(gm, "Invite players")
    for player, name in ((mia, "Mia"), (kai, "Kai")):
        player.goto(invite(gm, name))
        expect(player.locator("#about")).to_contain_text(f"{name}'s seat")
        assert "rkp_" not in player.url
    press(gm, "Close")
    expect(gm.locator(".entry").first).to_contain_text("Kai")

    seq, looked_at = take_a_step(gm), set()
    for _ in range(MOST_COMMANDS):
        for page in pages:
            expect(page.locator(f"#entry-{seq}")).to_be_attached()
        if gm.locator("#awaited").text_content() == "The fight is over":
            break
        awaited = next(page for page in pages if "Your turn" in page.locator("#awaited").text_content())
        if awaited not in looked_at:
            looked_at.add(awaited)
            expect(awaited.locator(".odds.stale")).to_have_count(0)
            expect_usable(awaited)
        seq = take_a_step(awaited)
    expect(mia.locator("#awaited")).to_have_text("The fight is over")
    assert [page.locator("#alarms").text_content() for page in pages] == ["", "", ""]

    kai.get_by_role("link", name="Audit page").click()
    with kai.expect_download() as downloading:
        press(kai, "Download ledger")
    ledger = downloading.value.path().read_bytes()
    # The example is installed only for its server.
    assert verify(ledger).lacks_only_rules if system == "skirmish" else verify(ledger).verdict == "verified"
    assert b'"entropy"' in ledger
