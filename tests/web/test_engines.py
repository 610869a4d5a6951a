"""The pages in the browsers that are not Chromium."""

import pytest

from rollkeeper import verify
from tests.support.api import Table
from tests.support.engines import firefox, webkit
from tests.support.servers import eventually

pytestmark = pytest.mark.engines

MOST_COMMANDS = 200
EXPECTED = "#acting > form:not(:has(.tray)) .submit button"


def settle(browser, seq):
    """Until nothing more is to come that would move a button."""
    shown = (f"#entry-{seq}", "#latest:not([hidden])")
    eventually(lambda: all(map(browser.has, shown)) and not browser.has("[aria-busy=true], .odds.stale"), 60)


def take_a_step(browser, table):
    """Whatever the page lays open, and otherwise end the turn."""
    seq = table.query("seq")
    settle(browser, seq)
    browser.tap(*([EXPECTED] if browser.has(EXPECTED) else ["#acting .action", "End turn"]))
    eventually(lambda: f"#{seq + 1}" in browser.text("#result"))


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_gm_invites_a_player_who_fights_to_the_end_and_checks_a_receipt(api, engine, tmp_path):
    with engine(tmp_path) as browser:
        browser.goto(api.url)
        browser.tap("[aria-label='Sample fight in Fallout 2d20']")
        eventually(lambda: browser.evaluate("location.search").startswith("?seat="))
        table = Table(api, browser.evaluate("location.pathname").split("/")[-1], {})
        gms = browser.evaluate("location.href")

        settle(browser, table.query("seq"))
        browser.tap("#acting button", "Invite players")
        browser.tap("dialog form.inline input")
        browser.type("Mia\ue007")
        eventually(lambda: browser.has("dialog canvas"))
        mias = browser.evaluate("document.querySelector('dialog .invitation textarea').value")
        browser.tap("dialog button", "Close")
        take_a_step(browser, table)

        seated = gms
        for _ in range(MOST_COMMANDS):
            if not (awaited := table.state()["waitingFor"]):
                break
            if seated != (wanted := mias if awaited[0] == "Marlowe" else gms):
                browser.goto(api.url)
                browser.goto(seated := wanted)
            take_a_step(browser, table)
        eventually(lambda: browser.text("#awaited") == "The fight is over")
        assert (browser.text("#alarms"), browser.text("#trouble")) == ("", "")

        browser.tap(".entry .links a")
        eventually(
            lambda: "check out" in browser.text(".verdict h2") or "checks" in browser.text(".verdict h2")
        )
    assert verify(table.export()).verdict == "verified"
    assert any(entry["seat"] == "Mia" and "entropy" in entry for entry in table.entries())
