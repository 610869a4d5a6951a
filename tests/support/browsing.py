"""What a person does at the table in a browser."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
_AXE = Path(__file__).parents[2] / ".venv/web-tools/node_modules/axe-core/axe.min.js"
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--no-proxy-server",
    # Loopback under another name is no secure context, just as plain HTTP is not. No other name resolves.
    "--host-resolver-rules=MAP plain.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    """The one on PATH, or else Playwright's own."""
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=_FLAGS)


def press(within, name):
    within.get_by_role("button", name=name).first.click()


def sit(page, table, seat, server=""):
    page.goto(f"{server}/t/{table.id}#{table.tokens[seat]}")
    expect(page.locator("#connection")).to_have_text("Live")
    return page


def tool(page, group, name):
    """Open one of the GM's tools."""
    page.locator("#gm summary", has_text=group).evaluate("summary => summary.parentElement.open = true")
    press(page.locator("#gm"), name)
    return page.get_by_role("dialog")


def expect_idle(page):
    """No command is on its way, and no menu."""
    expect(page.locator(":is(body, #acting)[aria-busy=true]")).to_have_count(0)


def submit(page):
    page.locator("dialog .submit button").last.click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def expect_usable(page):
    """axe-core finds nothing serious, and nothing is wider than the screen."""
    page.evaluate(f"window.axe ? 0 : (() => {{ {_AXE.read_text('utf-8')} }})()")
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], node["html"]) for fault in serious for node in fault["nodes"]] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
