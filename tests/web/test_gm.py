"""The GM's tools, and the files that a GM brings."""

import pytest
import yaml
from playwright.sync_api import expect

from tests.support.browsing import PHONE, expect_usable, press, sit, submit, tool
from tests.support.casts import cast_of
from tests.support.nukaloha import ghoul, joe

pytestmark = pytest.mark.browser


def test_the_gm_acts_for_an_npc_that_is_awaited_after_many_players_and_for_anyone_else(page, api):
    table = api.open(joe | {"count": 7}, ghoul | {"count": 9})
    table.send(f"addSeat Mia combatants={[f'Joe {number}' for number in range(1, 8)]}".replace("'", '"'))
    table.send("start")
    sit(page, table, "GM")
    expect(page.locator("#awaited")).to_have_text("Your turn: Ghoul 1, Ghoul 2, Ghoul 3 and 6 more")
    expect(page.locator(".odds")).to_contain_text("to hit")
    page.get_by_label("Act for").select_option("Ghoul 9")
    expect(page.locator("#acting h2")).to_have_text("Ghoul 9")
    press(page, "Attack")
    expect(page.locator(".entry").first).to_contain_text("Ghoul 9 attacks Joe 1")


def test_the_gm_writes_a_house_rule_changes_the_order_and_sees_what_undo_will_void(device, api):
    table = api.open(*cast_of("fallout2d20"), ruleset="fallout2d20")
    table.send("start")
    phone = sit(device(**PHONE), table, "GM")
    dialog = tool(phone, "Rules", "Add a house rule")
    dialog.get_by_label("Name").fill("Fog")
    dialog.locator("[data-name=rules] > summary").click()
    press(dialog, "Add to rules")
    expect(dialog.locator("[data-name=stat] option[value=difficulty]")).to_be_attached()
    dialog.get_by_label("Stat").fill("difficulty")
    dialog.get_by_label("Add", exact=True).fill("1")
    expect_usable(phone)
    submit(phone)
    expect(phone.locator("#acting").get_by_role("button", name="Fog")).to_have_attribute(
        "title", "+1 difficulty"
    )

    *first, before, last = table.query("state { order }")["order"]
    dialog = tool(phone, "Corrections", "Change the order")
    press(dialog, f"{last} goes earlier")
    dialog.get_by_label("Reason").fill("Miscounted")
    submit(phone)
    assert table.query("state { order }")["order"] == [*first, last, before]

    expect(phone.locator("#entry-8")).to_be_attached()
    tool(phone, "Corrections", "Undo").get_by_label("The GM changes the options").check()
    submit(phone)
    expect(phone.locator("#acting").get_by_role("button", name="Fog")).to_have_count(0)
    expect(phone.locator("#alarms")).to_be_empty()


def test_the_gm_types_a_command_weighs_an_attack_out_of_turn_and_copies_a_secret(page, table):
    press(sit(page, table, "GM"), "Type a command")
    line = page.get_by_label("The command")
    line.fill("attack Ghoul Joe Claws")
    expect(page.locator(".usages code")).to_contain_text(["attack ACTOR TARGET"])
    press(page, "Show the odds")
    expect(page.locator("dialog .odds")).to_contain_text("to hit")
    expect_usable(page)
    line.fill('roll 1d20 label="An ambush" secret=yes')
    submit(page)
    press(page, "Details of entry 6")
    press(page.locator("#entry-6"), "Copy as a post")
    expect(page.get_by_label("The post")).to_contain_text("Receipt")
    expect(page.get_by_label("The post")).not_to_contain_text("An ambush")
    page.get_by_label("With my secrets").check()
    expect(page.get_by_label("The post")).to_contain_text("An ambush")
    press(page, "Close")

    expect(tool(page, "Secrets", "Reveal everything")).to_be_visible()
    assert len(table.query("state { secrets { entry } }")["secrets"]) == 1


def test_a_move_on_the_map_offers_the_way_to_someone(page, api):
    ash, _, drone = cast_of("d100")
    table = api.open(ash, drone | {"sheet": drone["sheet"] | {"position": {"x": 30, "y": 0}}}, ruleset="d100")
    table.send("start")
    table.send("reorder turn=Ash reason=Staged")
    press(sit(page, table, "GM").locator("#acting"), "Move")
    press(page, "West, 10 m")
    press(page, "Towards Drone")
    submit(page)
    expect(page.locator(".key li", has_text="Ash")).to_contain_text("10 m east")
    expect(page.locator("#acting .meters dt", has_text="Actions")).to_have_count(1)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_is_decoded_by_the_server_wherever_it_is_chosen(page, encoding):
    text = yaml.safe_dump({"ruleset": "nukaloha", "combatants": [joe | {"name": "Zoë"}]}, allow_unicode=True)
    file = {"name": "party.yaml", "mimeType": "", "buffer": text.encode(encoding)}
    page.goto("/")
    page.locator("#saved").set_input_files(file)
    press(page, "Open the table")
    expect(page.locator("#order strong").first).to_have_text("Zoë")
    page.goto("/new?system=nukaloha")
    page.locator("[type=file]").set_input_files(file)
    expect(page.locator(".listing strong")).to_have_text("Zoë")


def test_warnings_say_whose_sheet_they_are_about_and_each_weapon_has_its_line(page):
    page.goto("/new?system=nukaloha")
    page.get_by_label("Paste sheets").fill(
        "Name: Joe\nSide: us\nSTR 5, PER 7, AGI 5, LUC 4\nLevel 1 | HP: 80\nHat: a red one\n"
        "Weapons:\n- Pistol (ranged, WPN 12)\n- Bat (melee, WPN 9)"
    )
    press(page, "Read the sheets")
    expect(page.locator(".warnings summary")).to_have_text("1 warning on Joe's sheet")
    expect(page.locator(".warnings li")).to_be_visible()
    expect(page.locator(".summary dd p")).to_contain_text(["Pistol", "Bat"])
