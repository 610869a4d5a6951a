"""A table's witness, its founder, and a table that is closed."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from rollkeeper import verify
from tests.support import waits
from tests.support.browsing import PHONE, expect_idle, expect_usable, press, sit, submit
from tests.support.nukaloha import ghoul, joe
from tests.support.proxy import Proxy
from tests.support.receivers import LOOPBACK
from tests.support.site import site_in
from tests.support.witnesses import WITNESS_KEY, Cheat, ask_of, caught_up, witness_in

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def witness(tmp_path_factory):
    with witness_in(tmp_path_factory.mktemp("witness")) as site:
        yield site.api


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with site_in(tmp_path_factory.mktemp("host"), webhook_networks=LOOPBACK) as site:
        yield site


def run(operator, *arguments):
    """In a thread, since Playwright's loop holds this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(operator.run, *arguments).result()


def fight(host, *combatants, **more):
    table = host.api.open(*combatants or (joe, ghoul), **more)
    table.seat("Mia", "Joe")
    table.send("start Joe")
    return table


def test_a_gm_adds_a_witness_whose_rolls_show_as_witnessed_and_removes_it(device, host, witness):
    table = fight(host)
    gm, mia = sit(device(), table, "GM", host.api.url), sit(device(**PHONE), table, "Mia", host.api.url)
    press(gm.locator("#gm"), "Witness")
    gm.get_by_label("Its address").fill(witness.url)
    expect_usable(gm)
    submit(gm)
    expect(mia.locator("#custody a")).to_have_attribute("href", f"{witness.url}/e/{table.id}")
    expect_idle(mia)

    mia.locator(waits.ATTACK).click()
    expect(mia.locator("#result")).to_contain_text(re.compile("Joe attacks.*Witnessed"))
    expect(mia.locator("#entry-9 .badge")).to_have_text(["Witnessed"])
    expect(mia.locator("#entry-8")).to_be_hidden()
    expect_idle(mia)
    expect(mia.locator("#alarms")).to_be_empty()
    assert table.entries()[8]["saw"] == table.entries()[6]["hash"]
    expect_usable(mia)

    mia.get_by_role("link", name="Receipt for entry 9").click()
    expect(mia.locator(".grade")).to_have_text("Witnessed Witness")
    expect(mia.locator(".keys")).to_contain_text(WITNESS_KEY)
    caught_up(witness, table)
    mia.locator("#custody a").click()
    expect(mia.locator("#testimony")).to_contain_text("every answer was used (1)")
    expect(mia.locator(".verdict h2")).to_have_text("The receipt and its dice check out")
    expect(mia.locator(".verdict")).to_contain_text("From this witness's copy")
    expect_usable(mia)

    press(gm.locator("#gm"), "Witness")
    submit(gm)
    expect(mia.locator("#testimony")).to_contain_text("the GM removed this witness", timeout=15_000)
    expect(gm.locator("#custody")).to_contain_text("The GM has removed a witness")
    mia.goto(f"{witness.url}/r/{table.send('roll 1d20')['receipt']}")
    expect(mia.locator("#custody .bad")).to_contain_text("not vouch for this receipt. It had been removed")


def test_a_roll_that_the_witness_may_have_answered_is_awaited(page, host, witness):
    table = fight(host)
    with Proxy(int(witness.url.rpartition(":")[2])) as line:
        assert ask_of(table, "addWitness", url=f"http://127.0.0.1:{line.port}") is None
        sit(page, table, "Mia", host.api.url)
        line.drop(b'"answer"', count=10_000)
        page.locator(waits.ATTACK).click()
        expect(page.locator("#sending")).to_contain_text("Your roll is saved")
        expect(page.locator("#custody")).to_contain_text("Nothing rolls")
        line.drop(b"", count=0)
        expect(page.locator("#result")).to_contain_text("Joe attacks", timeout=60_000)
        expect(page.locator("#sending")).to_be_empty(timeout=60_000)
        expect_idle(page)
        assert caught_up(witness, table)["answers"] == 1


def test_a_roll_that_the_witness_never_had_is_refused_and_not_sent_again(page, host, tmp_path):
    table = fight(host)
    with witness_in(tmp_path) as leaving:
        assert ask_of(table, "addWitness", url=leaving.api.url) is None
        caught_up(leaving.api, table)
    sit(page, table, "Mia", host.api.url)
    seq, sent = table.query("seq"), []
    page.on("request", lambda request: "mutation" in (request.post_data or "") and sent.append(request))
    press(page, "Roll dice")
    press(page, "1d6")
    page.locator("dialog .submit button").click()
    expect(page.locator("dialog .refusal")).to_contain_text(re.compile("will not try again.*witness"))
    page.reload()
    expect(page.locator("#custody")).to_contain_text("cannot be reached")
    assert (table.query("seq"), len(sent)) == (seq, 1)


def test_a_witnesss_page_leads_with_its_word_and_says_how_old_its_state_is(page, host, witness):
    hiding, private = fight(host, joe, ghoul | {"hiddenSheet": True}), fight(host, private=True)
    for table in (hiding, private):
        ask_of(table, "addWitness", url=witness.url)
        table.send("attack Joe Ghoul Pistol")
        said = caught_up(witness, table)
        page.goto(f"{witness.url}/e/{table.id}")
        expect(page.locator("#testimony")).to_have_text(said["text"])
        if table is hiding:
            expect(page.locator("#custody")).to_contain_text(f"are as of entry {said['replayed']}.")
            expect(page.locator("#entry-9")).to_contain_text("Joe attacks Ghoul")
            table.send("reveal Ghoul")
            expect(page.locator("#entry-10")).to_be_attached()
            expect(page.locator("#custody")).not_to_contain_text("are as of")
            expect_usable(page)

    cheat = Cheat(witness, joe, ghoul)
    cheat.ask("roll 1d20")
    page.goto(f"{witness.url}/e/{cheat.copy.id}")
    expect(page.locator("#custody .warn")).to_contain_text("has not yet shown the roll")
    cheat.ask("roll 1d100")
    expect(page.locator("#custody .bad")).to_contain_text("does not vouch")


def test_a_founder_hands_over_and_the_heir_deletes_and_reopens(device, table):
    table.seat("Bo", gm=True)
    gm, bo, mia = (sit(device(), table, seat) for seat in ("GM", "Bo", "Mia"))
    gm.get_by_text("Keeping and deleting").click()
    press(gm, "Hand over to another GM")
    gm.get_by_label("Its new founder").select_option("Bo")
    submit(gm)
    expect(gm.locator("#gm")).to_contain_text("Only its founder, Bo, can delete")

    bo.get_by_text("Keeping and deleting").click()
    press(bo, "Delete this table")
    expect(bo.get_by_role("dialog")).to_contain_text("For 30 days")
    submit(bo)
    for page in (gm, mia):
        expect(page.locator("#custody")).to_contain_text("It will be erased on")
        expect(page.locator("#custody button")).to_have_text(
            ["Save the party", re.compile("Download the ledger")]
        )
        expect(page.locator("#acting")).to_be_hidden()
    with mia.expect_download() as downloading:
        press(mia, "Download the ledger")
    assert verify(downloading.value.path().read_bytes()).entries == 6
    expect_usable(mia)

    press(bo, "Reopen it")
    mia.locator(waits.ATTACK).click()
    expect(bo.locator("#entry-7")).to_contain_text("Joe attacks")


def test_a_restore_is_explained_and_one_without_the_keys_closes_the_table(page, host, tmp_path):
    table, backup = fight(host), tmp_path / "backup"
    run(host.operator, "backup", backup)
    host.lose_everything()
    run(host.operator, "restore", backup)
    table.send("roll 1d6")
    sit(page, table, "Mia", host.api.url)
    for part in ("#missed", "#entry-6"):
        expect(page.locator(part)).to_contain_text(re.compile("from a backup.*Compare your receipts"))

    keys = {"secret": "77" * 32, "signing_keys": "71" * 32}
    with site_in(tmp_path, **keys) as other:
        run(other.operator.but(**keys), "restore", backup)
        sit(page, table, "GM", other.api.url)
        expect(page.locator("#custody")).to_contain_text("restored without its keys")
        expect(page.locator("#custody button")).to_have_text(
            ["Save the party", "Download the ledger, with secrets"]
        )
        page.close()
