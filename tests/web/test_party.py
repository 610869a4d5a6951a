"""Perks, things, and what a party does between fights."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browsing import PHONE, expect_idle, expect_usable, press, sit, submit
from tests.support.casts import cast_of
from tests.support.fight import but

pytestmark = pytest.mark.browser

MARLOWE, TILLY, KEEPER, HOUND = cast_of("fallout2d20")
SURE = {"name": "Sure", "rules": [{"stat": "difficulty", "set": 0}]}


def drive_in(api, *others, **sheet):
    table = api.open(but(MARLOWE, **sheet), *others, ruleset="fallout2d20")
    table.seat("Mia", "Marlowe")
    table.send("start Marlowe")
    return table


def last_command(table):
    return next(entry["command"] for entry in reversed(table.entries()) if "command" in entry)


def test_a_player_takes_a_chem_and_uses_a_perk_at_a_pause(device, api):
    table = drive_in(api, HOUND, perks=["Finesse", SURE], items=[{"kind": "chem", "name": "Psycho"}])
    phone = sit(device(**PHONE), table, "Mia")
    press(phone, "Use Psycho")
    submit(phone)
    press(phone.locator("#acting"), "Psycho")
    expect(phone.get_by_role("dialog")).to_contain_text("+2 damage dice")
    press(phone, "Close")

    attack = phone.get_by_role("form", name="Attack")
    expect(attack.get_by_label("Lot Hound 7 / 7 HP")).to_be_checked()
    attack.get_by_text("Options").click()
    attack.get_by_label("Pause for re-rolls").check()
    expect(attack.locator("summary").first).to_have_text("Options · Pause for re-rolls")
    press(attack, "Attack")
    press(phone, "Keep the dice")
    reroll = phone.get_by_role("form", name="Re-roll")
    expect(reroll.locator(".square")).to_have_count(7)
    reroll.get_by_label("Finesse").check()
    reroll.locator(".tray input").first.check()
    expect(reroll.get_by_role("button")).to_have_text("Re-rollFinesse (1 a fight)")
    expect_usable(phone)
    press(reroll, "Re-roll")
    expect(phone.locator("#acting .meters")).to_contain_text("Finesse0 / 1")
    assert last_command(table) == {"reroll": {"actor": "Marlowe", "which": [1], "use": ["Finesse"]}}
    expect(phone.locator("#alarms")).to_be_empty()


def test_a_shot_can_be_called_at_a_hidden_sheet_and_a_sheet_says_what_is_left_to_the_gm(page, api):
    table = drive_in(api, KEEPER | {"hiddenSheet": True}, perks=["Whistling"])
    press(sit(page, table, "Mia"), "Marlowe's sheet")
    expect(page.get_by_text("Left to the GM")).to_be_visible()
    press(page, "Close")
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Called shot").select_option(label="Head (may be refused)")
    press(page, "Attack")
    expect(page.locator("#entry-6")).to_contain_text("Sealed")
    assert table.entries("GM")[5]["body"]["command"]["attack"]["location"] == "head"


def test_a_change_starts_from_the_sheet_and_sends_only_what_differs(device, api):
    table = drive_in(api, HOUND, perks=["Gunslinger"])
    phone, gm = sit(device(**PHONE), table, "Mia"), sit(device(), table, "GM")
    phone.locator("summary", has_text="Other").click()
    press(phone, "Propose a change")
    dialog = phone.get_by_role("dialog")
    strength = dialog.get_by_label("STR", exact=True)
    expect(strength).to_have_value("5")
    for fold in ("Weapons", "Perks", "Skills"):
        dialog.locator("[data-name=sheet] > details > summary", has_text=fold).click()
    dialog.get_by_label("Small guns").fill("5")
    strength.fill("")
    press(dialog, "Propose a change")
    expect(dialog.locator("[data-name=str] .refusal")).to_have_text("This needs a value.")
    strength.fill("6")
    expect_usable(phone)
    submit(phone)
    assert last_command(table)["propose"]["sheet"] == {"str": 6, "skills": {"smallGuns": 5}}
    press(gm.locator("#pending"), "Accept")
    submit(gm)

    gm.get_by_label("Act for").select_option("Marlowe")
    gm.locator("#acting summary", has_text="Corrections").click()
    press(gm, "Change the sheet")
    expect(gm.get_by_label("STR", exact=True)).to_have_value("6")
    gm.locator("[data-name=weapons] > summary").click()
    gm.get_by_label("Damage", exact=True).fill("6")
    gm.get_by_label("Reason").fill("A new barrel")
    submit(gm)
    (changed,) = (event["changes"] for event in table.entries()[-1]["events"] if "changes" in event)
    assert [change["field"] for change in changed] == ["sheet.weapons[0].damage"]


def test_a_sheet_that_changes_while_its_form_is_open_keeps_that_change(device, api):
    club = {"name": "Club", "skill": "meleeWeapons", "damage": 3}
    table = drive_in(api, TILLY, KEEPER)
    gm = sit(device(), table, "GM")
    gm.get_by_label("Act for").select_option("Marlowe")
    gm.locator("#acting summary", has_text="Corrections").click()
    press(gm, "Change the sheet")
    gm.locator("[data-name=weapons] > summary").click()
    gm.get_by_label("Damage", exact=True).fill("6")
    gm.get_by_label("Caps", exact=True).fill("7")
    gm.get_by_label("Reason").fill("A new barrel")
    table.send({"grant": {"target": "Marlowe", "weapons": [club], "item": "caps", "count": 500}})
    for told in ("The game moved on", "sheet.caps is now 5"):
        gm.locator("dialog .submit button").last.click()
        expect(gm.get_by_role("dialog")).to_contain_text(told)
    submit(gm)
    sheet = next(each["sheet"] for each in table.state("GM")["combatants"] if each["name"] == "Marlowe")
    assert ([weapon["damage"] for weapon in sheet["weapons"]], sheet["caps"]) == ([6, 3], 7)


def test_a_party_loots_shares_and_fights_again_and_is_saved_and_its_table_deleted(device, api):
    table = drive_in(api, TILLY, but(KEEPER, caps=12))
    table.send('correct "Toll Keeper" hp=0 reason=Fallen')
    phone, gm = sit(device(**PHONE, color_scheme="dark"), table, "Mia"), sit(device(), table, "GM")
    for button, told in (("Loot", "12"), ("Give", "Big Tilly")):
        phone.evaluate("document.querySelectorAll('.groups details').forEach(fold => fold.open = true)")
        press(phone, button)
        for choice in ("Big Tilly", "Caps") if button == "Give" else ():
            phone.get_by_role("dialog").get_by_label(choice).check()
        submit(phone)
        expect(phone.locator("#latest")).to_contain_text(told)
    expect(gm.locator(".entry .meta").first).to_contain_text("give")
    press(gm.locator("#acting"), "Award XP")
    gm.get_by_role("dialog").get_by_label("Marlowe").check()
    gm.get_by_label("Amount").fill("40")
    submit(gm)
    press(gm.locator("#acting"), "Clear away the fallen")
    submit(gm)
    expect(phone.locator(".combatant")).to_have_count(2)

    press(gm, "Bring in combatants")
    gm.get_by_label("Paste sheets").fill(json.dumps(HOUND))
    press(gm, "Read the sheets")
    expect(gm.get_by_role("button", name="Edit Lot Hound")).to_be_visible()
    submit(gm)
    press(gm, "Start the fight")
    expect(phone.locator("#standing h2")).to_have_text("Round 1 of fight 2")
    expect_idle(gm)
    phone.close()

    gm.get_by_text("Keeping and deleting").click()
    with gm.expect_download() as saving:
        press(gm, "Save the party")
    press(gm, "Delete this table")
    press(gm, "Delete it")
    expect(gm.locator("#custody")).to_contain_text("This table is closed")
    gm.goto("/")
    expect(gm.locator("#systems li").first).to_be_visible()
    expect(gm.locator("#mine")).to_be_hidden()
    gm.locator("#saved").set_input_files(saving.value.path())
    gm.get_by_label("Title", exact=True).fill("The second night")
    press(gm, "Open the table")
    expect(gm.get_by_role("heading", level=1)).to_have_text("The second night")
    press(gm.locator("#order"), "Marlowe")
    expect(gm.get_by_role("dialog")).to_contain_text("XP earned40")
