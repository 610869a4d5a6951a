import json
import re
import textwrap

import pytest
from playwright.sync_api import expect

from rollkeeper.ledger.signing import Keyring
from tests.support.host import Host, saved, signed_again
from tests.support.servers import KEYRING

pytestmark = pytest.mark.browser

NO_ED25519 = """
const importKey = crypto.subtle.importKey.bind(crypto.subtle);
crypto.subtle.importKey = (...given) =>
  given[2] === "Ed25519" ? Promise.reject(new DOMException("", "NotSupportedError")) : importKey(...given);
"""


@pytest.fixture
def receipt(table):
    return table.send("attack Joe Ghoul Pistol", "Mia", entropy="abc", saw=table.query("hash"))["receipt"]


@pytest.fixture
def lines(table, receipt):
    return [json.loads(line) for line in table.export().splitlines()]


def choose(page, ledger):
    page.locator("#drop [type=file]").set_input_files(
        {"name": "fight.jsonl", "mimeType": "", "buffer": ledger}
    )


def expect_verdict(page, headline):
    expect(page.locator(".verdict h2")).to_have_text(headline)


def state_of(page, check):
    return page.locator(".check", has=page.get_by_text(check, exact=True)).locator(".state")


def faces_in(entry):
    return [str(draw["face"]) for draw in entry["deal"]["draws"]]


def test_a_receipt_is_explained_and_verified(page, receipt, lines):
    page.goto(f"/r/{receipt}")
    expect_verdict(page, "The receipt and its dice check out")
    expect(page.locator(".check .state")).to_have_text(["holds"] * 7 + ["not checked here"])
    expect(page.locator(".check").last).to_contain_text("the server's word, or rollkeeper verify's")
    expect(page.locator(".roll .face")).to_have_text(faces_in(lines[5]))
    expect(page.locator(".grade")).to_have_text("Cut by the sender Mia")
    expect(page.locator(".keys")).to_contain_text(f"{KEYRING.current} This host lists it as its own")
    expect(page.locator("#explanation")).to_contain_text("Joe attacks Ghoul with Pistol")
    expect(page.locator("#explanation .error")).to_have_count(0)


def test_the_dice_come_from_the_checked_ledger_whatever_the_server_says_of_them(page, receipt, lines):
    def lie(route):
        answer = route.fetch().json()
        if explained := answer["data"].get("explainReceipt"):
            explained["entry"]["draws"][0]["face"] = 101
        route.fulfill(json=answer)

    page.route("**/graphql", lie)
    page.goto(f"/r/{receipt}")
    expect(page.locator(".roll .face")).to_have_text(faces_in(lines[5]))
    expect(page.locator("#explanation .error")).to_contain_text("The server's account differs")


def test_a_host_that_serves_a_false_die_under_its_real_key_is_caught(page, receipt, lines):
    draw = lines[5]["deal"]["draws"][0]
    dealt, draw["face"] = draw["face"], draw["face"] % 100 + 1
    page.route("**/ledger", lambda route: route.fulfill(body=signed_again(lines)))
    page.goto(f"/r/{receipt}")
    expect_verdict(page, "The ledger fails at entry 6")
    expect(page.locator(".verdict")).to_contain_text(f"shows {draw['face']}, but the card deals {dealt}.")
    expect(state_of(page, "Cuts and dice")).to_have_text("fails")
    expect(page.locator(".face, .check.held")).to_have_count(0)


def test_a_file_with_a_changed_value_fails_at_that_entry(page, receipt, lines):
    page.goto(f"/r/{receipt}")
    expect_verdict(page, "The receipt and its dice check out")
    lines[2]["command"]["join"]["sheet"]["maxHp"] += 1
    choose(page, saved(lines))
    expect_verdict(page, "The ledger fails at entry 3")
    expect(page.locator(".verdict")).to_contain_text("From the file fight.jsonl")
    expect(page.locator(".verdict")).to_be_focused()
    expect(state_of(page, "Chain")).to_have_text("fails")


def test_a_receipt_shows_that_history_was_rewritten(page, receipt, lines):
    lines[5]["time"] += 1
    page.goto(f"/r/{receipt}")
    choose(page, signed_again(lines))
    expect_verdict(page, "The receipt does not match this ledger")
    expect(page.locator(".verdict")).to_contain_text("there are two histories")


def test_a_receipt_outlives_its_encounter_if_someone_kept_the_ledger(page):
    host = Host()
    host.send("roll 3d6")
    page.goto(f"/r/{host.receipt()}")
    expect(page.locator("#trouble")).to_contain_text("no longer holds its encounter")
    choose(page, host.export())
    expect_verdict(page, "The receipt and its dice check out")
    expect(page.locator(".grade")).to_have_text("Uncut")


def test_a_secret_roll_is_not_said_to_have_been_checked(page, table):
    page.goto(f"/r/{table.send('roll 1d20 secret=true')['receipt']}")
    expect_verdict(page, "The receipt checks out, but its dice are still sealed")
    expect(state_of(page, "Commitments")).to_have_text("pending")
    expect(page.locator(".face")).to_have_count(0)


def test_a_receipt_that_is_cut_short_is_called_that(page, receipt):
    page.goto(f"/r/{receipt[:-9]}")
    expect(page.locator("#trouble")).to_contain_text("That is not a receipt")


def test_over_plain_http_nothing_is_checked_here(page, api, receipt):
    page.goto(f"{api.url.replace('127.0.0.1', 'plain.test')}/r/{receipt}")
    expect_verdict(page, "Not checked here")
    expect(page.locator(".check .state")).to_have_text(["not checked here"] * 8)
    expect(page.locator(".face")).to_have_count(0)
    expect(page.locator("#explanation")).to_contain_text("Joe attacks Ghoul with Pistol")


def test_without_ed25519_the_signatures_are_not_checked_here(page, receipt):
    page.add_init_script(NO_ED25519)
    page.goto(f"/r/{receipt}")
    expect_verdict(page, "Signatures not checked here")
    expect(state_of(page, "Signatures")).to_have_text("not checked here")
    expect(state_of(page, "Cuts and dice")).to_have_text("holds")
    expect(state_of(page, "Receipt")).to_have_text("in part")


def test_a_ledger_dropped_on_the_front_page_under_a_strangers_key_is_not_vouched_for(page):
    host = Host(keyring=Keyring(bytes(32), [bytes(32)]))
    page.goto("/")
    dragged = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'a')); return data; }",
        host.export().decode(),
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": dragged})
    expect_verdict(page, "The ledger holds together, under a key that is not this host's")
    choose(page, b"Name,HP\nJoe,150\n")
    expect_verdict(page, "This is not a ledger")


def test_the_front_page_opens_whatever_is_pasted(page, api, table, receipt):
    for pasted, path in {
        f" {table.id.upper()} ": f"/e/{table.id}",
        f"See https://example.org/games/e/{table.id}#entry-2.": f"/e/{table.id}#entry-2",
        f"[url]{receipt[:70]} {receipt[70:]}[/url]": f"/r/{receipt}",
        f"> marks_man wrote:\n> {receipt[:70]}\n> {receipt[70:]}": f"/r/{receipt}",
        table.tokens["Mia"]: f"/t/{table.id}?seat=Mia",
    }.items():
        page.goto("/")
        page.get_by_role("textbox").fill(pasted)
        page.keyboard.press("Enter")
        expect(page).to_have_url(api.url + path)
    page.goto("/")
    page.get_by_role("textbox").fill("the ghoul fight")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("That holds no receipt")


def paste(page, text):
    page.goto("/")
    page.get_by_role("textbox").fill(text)
    page.keyboard.press("Enter")


def differences(page, text):
    """The words that only the paste has, and those that only the ledger has. The verdict never changes."""
    paste(page, text)
    expect(page.locator(".posted")).to_be_visible()
    expect(page.locator(".verdict h2")).to_have_text(re.compile("^The receipt (and its dice )?checks? out"))
    return [" ".join(page.locator(f".posted {mark}").all_text_contents()) for mark in ("del", "ins")]


@pytest.fixture
def trapped(table, receipt):
    table.send("damage Joe 5 a trap at example.org")
    return table


@pytest.mark.parametrize("markup", ["plain", "discord", "bbcode"])
def test_an_honest_post_has_no_difference_however_it_is_quoted_and_wrapped(page, trapped, markup):
    post = trapped.query(f"post(fromSeq: 6, format: {markup})")
    *lines, last = post.splitlines()
    wrapped = [part for line in lines for part in textwrap.wrap(line, 30, break_on_hyphens=False)]
    assert differences(page, "\n".join(f"> {line}" for line in [*wrapped, *textwrap.wrap(last, 30)])) == [
        "",
        "",
    ]


def test_each_edit_of_a_post_is_marked_word_by_word(page, trapped):
    post = trapped.query("post(fromSeq: 6)")
    assert differences(page, "GM wrote: " + post.replace("Joe takes 5", "Joe takes -5")) == [
        "GM wrote: -5",
        "5",
    ]
    assert differences(page, "#3\n" + post.replace("#7", "He ducks.\n#7 (undone in #18)")) == [
        "#3 He ducks. (undone in #18)",
        "",
    ]
    dropped = next(line for line in post.splitlines() if "Joe takes 5" in line)
    only_pasted, missing = differences(page, post.replace(f"{dropped}\n", ""))
    assert (only_pasted, sorted(missing.split())) == ("", sorted(dropped.split()))
    trapped.send("undo")
    assert differences(page, post)[1] == "(undone in #8)"


def test_a_gms_own_post_is_marked_and_a_paste_is_not_shown_at_a_later_visit(page, table):
    reply = table.send("roll 1d20 secret=yes")
    paste(page, table.tokens["GM"])
    expect(page.locator("#gm")).to_be_visible()
    for own_view in ("false", "true"):
        assert differences(page, table.query(f"post(ownView: {own_view})", "GM")) == ["", ""]
        expect(page.locator("#post .secret")).to_have_count(int(own_view == "true"))
    page.reload()
    expect(page.locator(".posted")).to_be_visible()
    page.goto("/")
    page.goto(f"/r/{reply['receipt']}")
    expect_verdict(page, "The receipt and its dice check out")
    expect(page.locator("#post")).to_be_hidden()


def test_two_posts_give_a_choice(page, table, receipt):
    paste(page, f"{table.query('post(toSeq: 5)')}\n\n{table.query('post')}")
    expect(page.locator("#receipts a")).to_have_text(["Entry 5", "Entry 6"])
    page.get_by_role("link", name="Entry 6").click()
    expect(page.locator("#post h2")).to_have_text("The ledger's own words for entry 6")
    expect(page.locator(".posted :is(del, ins)")).to_have_count(0)
