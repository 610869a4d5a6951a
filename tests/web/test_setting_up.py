"""A GM sets up without reading an error twice, and phones on the GM's network just work."""

import re

import pytest
import segno
from playwright.sync_api import expect

from tests.support import waits
from tests.support.browsing import PHONE, expect_usable, press, sit, submit, tool
from tests.support.fight import but
from tests.support.nukaloha import ghoul, joe
from tests.support.servers import free_port, serving

pytestmark = pytest.mark.browser

SPECIAL = "STR 5, PER 7, END 5, CHA 4, INT 4, AGI 5, LCK 4"
MODULES = """(canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return Array.from({ length: data.length / 4 }, (_, place) => Number(data[place * 4] === 0));
}"""


def paste(page, system, text):
    page.goto(f"/new?system={system}")
    page.get_by_label("Paste sheets").fill(text)
    press(page, "Read the sheets")


def test_the_good_sheets_are_taken_and_the_bad_one_is_opened_for_mending(page):
    sheets = {"Ann": SPECIAL, "Bo": SPECIAL.replace("PER 7, ", ""), "Cy": f"{SPECIAL}\nPerks: Gunslingr"}
    paste(page, "fallout2d20", "\n\n".join(f"Name: {n}\nSide: us\nLevel 1\n{s}" for n, s in sheets.items()))
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("heading")).to_have_text("Bo")
    expect(dialog.locator("label")).to_have_text(["PER"])
    expect_usable(page)
    dialog.get_by_label("PER").fill("9")
    submit(page)
    expect(page.locator(".listing strong")).to_have_text(["Ann", "Cy", "Bo"])
    expect(page.locator(".listing li").last).to_contain_text("PER 9")
    expect(page.locator("#review")).to_contain_text('Did you mean "Gunslinger"?')
    expect(page.locator("#review")).not_to_contain_text(re.compile(r"[Ll]ine \d"))
    press(page, "Open the table")
    expect(page.locator(".combatant")).to_have_count(3)
    expect(page.locator("main")).not_to_contain_text("fallout2d20/", use_inner_text=True)


def test_a_fault_in_the_text_quotes_and_selects_its_line(page):
    paste(page, "fallout2d20", f"Name: Ann\nLevel 1\n{SPECIAL}\nSTR: 6")
    expect(page.locator(".refusal")).to_contain_text("“STR: 6”")
    selected = "(box) => box.value.slice(box.selectionStart, box.selectionEnd)"
    assert page.get_by_label("Paste sheets").evaluate(selected) == "STR: 6"


def test_a_form_puts_a_foe_on_the_other_side_and_each_refusal_beside_its_field(page):
    page.goto("/new?system=nukaloha")
    press(page, "Fill in a form")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Name", exact=True).fill("Ghoul")
    dialog.get_by_label("NPC", exact=True).check()
    expect(dialog.get_by_label("Side", exact=True)).to_have_value("enemies")
    for label in ("STR", "AGL", "Level", "Max HP"):
        dialog.get_by_label(label, exact=True).fill("5")
    press(dialog, "Keep this sheet")
    expect(dialog.locator(".field .refusal")).to_have_text(["PER is required.", "LCK is required."])
    for label in ("PER", "LCK"):
        dialog.get_by_label(label, exact=True).fill("5")
    dialog.locator("[data-name=weapons] > summary").click()
    press(dialog, "Add to weapons")
    dialog.locator("[data-name=weapons]").get_by_label("Name", exact=True).fill("Claws")
    press(dialog, "Keep this sheet")
    expect(dialog.locator("[data-name=kind] .refusal")).to_have_text("Kind is required.")


def test_a_forum_sheet_opened_as_a_party_is_sent_to_the_right_place(page):
    page.goto("/")
    file = {"name": "joe.txt", "mimeType": "", "buffer": b"[b]Name:[/b] Joe\n[b]STR:[/b] 5"}
    page.locator("#saved").set_input_files(file)
    expect(page.locator("#start-error")).to_contain_text("press “New table”")


def test_a_link_outlasts_a_new_name_and_is_not_offered_once_it_is_dead(page, api):
    table = api.open(joe, ghoul)
    press(sit(page, table, "GM"), "Invitations")
    page.get_by_label("Who plays Joe").fill("Mia")
    press(page.get_by_role("dialog"), "Invite")
    link = page.get_by_label("Mia's link", exact=True).input_value()
    table.tokens["Mia"] = link.split("#")[1]
    table.send("roll 1d6", "Mia")
    table.send("renameSeat Mia Maya")
    table.send("renameSeat GM Boss")
    page.reload()
    page.get_by_label("Seat", exact=True).select_option("Maya")
    expect(page.locator(".entry .seq")).to_have_text(["#5"])
    press(page, "Invitations")
    expect(page.get_by_label("Maya's link", exact=True)).to_have_value(link)
    press(page, "Close")
    table.send("reissueSeat Maya")
    press(page, "Invitations")
    expect(page.get_by_role("dialog")).to_contain_text("replaced on another device")


def test_a_gm_reads_and_takes_back_a_hidden_combatant_and_copies_a_round(page, api):
    table = api.open(joe, ghoul, but(ghoul, maxHp=4321) | {"name": "Lurker", "hidden": True})
    for line in ("start Joe", "pass Joe", "pass Ghoul", "pass Joe", "roll 1d6", "pass Ghoul", "pass Joe"):
        table.send(line)
    press(sit(page, table, "GM"), "Lurker's sheet")
    expect(page.get_by_role("dialog")).to_contain_text("4321")
    press(page, "Close")
    press(page.locator("#pending"), "Take back")
    submit(page)
    assert (table.state("GM")["secrets"], len(table.state()["combatants"])) == ([], 2)

    dialog = tool(page, "Fight", "Hazard")
    press(dialog, "1d6")
    dialog.locator(".submit button").click()
    expect(dialog.locator("[data-name=targets] .refusal")).to_have_text("This needs at least one.")
    press(page, "Close")

    press(page, "Details of entry 9")
    press(page.locator("#entry-9"), "Copy as a post")
    press(page, "Its whole round")
    expect(page.get_by_label("The post")).to_have_value(
        table.query("post(fromSeq: 8, toSeq: 10, format: bbcode)")
    )


def test_a_deleted_table_leaves_a_players_list(page, table):
    sit(page, table, "Mia").goto("/")
    expect(page.locator("#tables")).to_contain_text("The cannery")
    table.api.mutate("deleteEncounter", table.tokens["GM"], "deletedId", encounterId=table.id)
    page.reload()
    expect(page.locator("#ended")).to_contain_text("Deleted")
    expect(page.locator("#mine")).to_be_hidden()


def test_a_phone_scans_an_invitation_to_another_address_and_plays_over_plain_http(
    device, table, redis_url, tmp_path
):
    port = free_port()
    table.send("reissueSeat Mia")
    with serving(tmp_path, redis_url, port=str(port), public_url=f"http://plain.test:{port}") as (url, _):
        gm, phone, addresses = device(), device(**PHONE), []
        for page in (gm, phone):
            page.on("request", lambda request: addresses.append(request.url.partition("#")[0]))
        press(sit(gm, table, "GM", url), "Invitations")
        press(gm, "New link for Mia")
        link = gm.get_by_label("Mia's link", exact=True).input_value()
        assert link.startswith(f"http://plain.test:{port}/t/{table.id}#rks_")
        code = [module for row in segno.make_qr(link).matrix_iter(border=4) for module in row]
        assert gm.get_by_role("img", name="A QR code of Mia's link").evaluate(MODULES) == code
        expect_usable(gm)

        phone.goto(link)
        phone.locator(waits.ATTACK).click()
        expect(phone.locator("#result")).to_contain_text("Joe attacks")
        assert phone.evaluate("isSecureContext") is False
        press(phone, "My seat")
        expect(phone.get_by_label("Your link", exact=False).first).to_have_value(link)
        sizes = phone.locator("input, select, textarea").evaluate_all(
            "all => all.map(e => getComputedStyle(e).fontSize)"
        )
        assert set(sizes) == {"16px"}
        assert not any("rks_" in address for address in addresses)
        gm.close()
        phone.close()
