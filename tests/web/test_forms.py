"""Nothing is sent unseen, what was typed is kept, and a decision has what it needs beside it."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import waits
from tests.support.browsing import PHONE, expect_idle, expect_usable, press, sit, submit, tool
from tests.support.casts import cast_of
from tests.support.fight import but
from tests.support.latency import slow_network

pytestmark = pytest.mark.browser

MARLOWE, TILLY, KEEPER, HOUND = cast_of("fallout2d20")
ASH, _, DRONE = cast_of("d100")


def drive_in(api, *others, **sheet):
    table = api.open(but(MARLOWE, **sheet), *others, ruleset="fallout2d20")
    table.seat("Mia", "Marlowe")
    table.send("start Marlowe")
    return table


def far_apart(api):
    near, far = {"x": 0, "y": 0}, {"x": 60, "y": 0}
    table = api.open(but(ASH, position=near), but(DRONE, position=far) | {"count": 2}, ruleset="d100")
    table.seat("Mia", "Ash")
    table.send("start")
    table.attempt("reorder turn=Ash reason=Staged")
    return table


def test_the_second_tap_of_a_double_tap_lands_on_nothing(device, api):
    table = drive_in(api, HOUND, items=[{"kind": "chem", "name": "Psycho"}])
    phone, seq = sit(device(**PHONE), table, "Mia"), table.query("seq")
    # The tap comes in the very frame in which the button does.
    phone.evaluate("""() => { window.landed = new Promise((resolve) => {
      (function look() {
        const button = document.querySelector("dialog form:not([hidden]) .submit button");
        if (!button) return requestAnimationFrame(look);
        const { x, y } = button.getBoundingClientRect();
        resolve(button.contains(document.elementFromPoint(x + 20, y + 20)));
      })();
    }) }""")
    press(phone, "Use Psycho")
    assert phone.evaluate("landed") is False
    submit(phone)
    assert table.query("seq") == seq + 1


def test_a_form_starts_from_the_current_value_and_a_harmful_choice_has_none(page, table):
    sit(page, table, "GM")
    for group, name in (("Seats", "Reissue a seat"), ("Combatants", "Take out of the fight")):
        dialog = tool(page, group, name)
        expect(dialog.get_by_role("radio")).not_to_have_count(0)
        expect(dialog.locator(":checked")).to_have_count(0)
        press(dialog, "Close")

    dialog = tool(page, "Seats", "Change whom a seat plays")
    dialog.get_by_label("Ghoul").check()
    dialog.get_by_label("Mia").check()
    expect(dialog.get_by_label("Joe")).to_be_checked()
    submit(page)
    assert table.state()["seats"][1]["combatants"] == ["Joe", "Ghoul"]

    page.get_by_label("Act for").select_option("Joe")
    page.locator("#acting summary", has_text="Corrections").click()
    press(page, "Set HP")
    expect(page.get_by_label("HP", exact=True)).to_have_value("150")


def test_all_that_an_attack_sends_is_on_show_and_its_button_names_it(device, api):
    table = drive_in(api, KEEPER, HOUND, perks=["Better Criticals"])
    phone = sit(device(**PHONE), table, "Mia")
    attack = phone.get_by_role("form", name="Attack")
    attack.get_by_label("Better Criticals").check()
    attack.get_by_text("Options").click()
    attack.locator("[data-name=extraAmmo]").get_by_label("1").check()
    expect(attack.locator(".stale")).to_have_count(0)
    expect(attack.get_by_label("Better Criticals")).to_be_checked()
    attack.get_by_label("Lot Hound").first.check()
    expect(phone.locator(waits.ATTACK)).to_have_text(
        re.compile("Lot Hound · .*revolver · Better Crit.*1 Luck")
    )
    table.send('correct "Lot Hound" status=dead hp=0 reason=Fallen')
    expect(attack.locator("[data-name=target] label", has_text="Lot Hound")).not_to_contain_text("HP")


def test_accepting_shows_the_sheet_before_and_after_and_then_the_result(page, table):
    table.send("propose Joe sheet.str=6", "Mia")
    before = table.state()["combatants"][0]["sheet"]["str"]
    press(sit(page, table, "GM").locator("#pending"), "Accept")
    expect(page.locator(".differences tr").last.locator("th, td")).to_have_text(["STR", str(before), "6"])
    expect_usable(page)
    submit(page)
    expect(page.locator("#result").get_by_text(f"STR was {before}, now 6")).to_be_in_viewport()


def test_a_slow_answer_takes_neither_the_caret_nor_what_was_typed(page, api):
    table = far_apart(api)
    with slow_network(api.url, 0.4) as network:
        press(sit(page, table, "Mia", network.url).locator("#acting"), "Move")
        page.get_by_label("East (x)").fill("-3")
        page.keyboard.press("Tab")
        page.keyboard.type("-")
        expect(page.locator("dialog .stale")).to_have_count(0)
        page.keyboard.type("4")
        expect(page.get_by_label("North (y)")).to_be_focused()
        submit(page)
        assert table.state()["combatants"][0]["sheet"]["position"] == {"x": -3, "y": -4}
        page.close()


def test_escape_and_back_ask_before_a_form_is_lost_and_back_stays_at_the_table(page, table):
    page.goto("/")
    press(sit(page, table, "Mia"), "Roll dice")
    notation = page.locator("[data-name=notation] input")
    notation.fill("4d6kh3")
    for leave in (lambda: page.keyboard.press("Escape"), lambda: page.evaluate("history.back()")) * 2:
        leave()
        press(page, "Keep editing")
        expect(notation).to_have_value("4d6kh3")
    press(page, "Close")
    press(page, "Discard")
    press(page, "My seat")
    page.evaluate("history.back()")
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, "My seat")
    press(page, "Close")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.evaluate("history.back()")
    expect(page.locator("#systems")).to_be_visible()


def test_back_returns_to_the_logs_filters_and_place(page, table):
    for _ in range(36):
        table.send("roll 1d6", "Mia")
    page.goto(f"/e/{table.id}")
    page.get_by_label("Seat", exact=True).select_option("Mia")
    expect(page.locator(".entry")).to_have_count(30)
    press(page, "Show older entries")
    page.get_by_role("link", name="Receipt for entry 7").click()
    expect(page.locator(".verdict")).to_be_visible()
    for _ in ("from a receipt", "from a link to an entry"):
        page.go_back()
        expect(page.get_by_label("Seat", exact=True)).to_have_value("Mia")
        expect(page.locator(".entry")).to_have_count(36)
        expect(page.locator("#entry-7")).to_be_in_viewport()
        page.evaluate("location.hash = 'entry-2'")
        expect(page.locator("#entry-2")).to_be_focused()


def test_a_removed_house_rule_and_a_typed_query_outlast_a_reload(page):
    page.goto("/new?system=nukaloha")
    for removes in (False, True):
        page.locator("[data-name=options] > summary").click()
        page.locator("[data-name=houseRules] > summary").click()
        press(page.locator("[data-name=houseRules]"), "Remove" if removes else "Add to house rules")
        if not removes:
            page.locator("[data-name=houseRules]").get_by_label("Name").fill("Fog")
        page.reload()
    page.locator("[data-name=options] > summary").click()
    expect(page.locator("[data-name=houseRules] > summary")).to_have_text("House rules")

    page.goto("/graphql")
    expect(page.get_by_label("Operation")).to_have_value(re.compile("mutation"))
    page.get_by_label("Operation").fill("{ keys }")
    press(page, "Next example")
    page.reload()
    page.get_by_label("Example").select_option(index=0)
    expect(page.get_by_label("Operation")).to_have_value("{ keys }")


def test_a_pause_shows_the_target_number_and_each_d20s_worth_and_takes_one_die(device, api):
    table = drive_in(api, KEEPER, perks=[{"name": "Sure", "rules": [{"stat": "difficulty", "set": 0}]}])
    table.send('attack Marlowe "Toll Keeper" pause=yes', "Mia")
    phone = sit(device(**PHONE), table, "Mia")
    expect(phone.locator("#acting")).to_contain_text(re.compile(r"Target number \d+"))
    expect(phone.locator(".tray .chip")).to_have_text([re.compile(r"\d+[012] success")] * 2)
    for die in phone.locator(".tray input").all():
        die.check()
    expect(phone.locator(".tray :checked")).to_have_count(1)
    press(phone, "Keep the dice")
    expect(phone.locator("#acting")).to_contain_text(re.compile("Location: (head|torso|left|right)"))


def test_the_map_has_room_to_retreat_and_distances_and_a_missing_attack_says_why(device, api):
    table = far_apart(api)
    table.send("correct Ash sheet.weapons=[{name: Knife, kind: melee, stat: str, damage: 1d4}] reason=Staged")
    phone = sit(device(**PHONE), table, "Mia")
    expect(phone.locator("#acting .note")).to_contain_text(re.compile("Attack is not on offer.*60"))
    expect(phone.locator(".key li", has_text="Drone")).to_contain_text(["60 m"] * 2)
    plan = phone.locator(".plan")
    box, (one, other) = plan.bounding_box(), plan.locator(".token.bad").all()
    assert box["height"] > 180
    assert abs(one.bounding_box()["y"] - other.bounding_box()["y"]) > 15
    plan.click(position={"x": 2, "y": box["height"] / 2})
    submit(phone)
    assert table.state()["combatants"][0]["sheet"]["position"]["x"] <= -9


def test_a_hidden_body_says_why_it_cannot_be_looted_and_a_saved_roll_is_named(page, api):
    table = drive_in(api, KEEPER | {"hiddenSheet": True}, rolls=[{"name": "Sneak", "notation": "2d20"}])
    table.send('correct "Toll Keeper" hp=0 reason=Fallen')
    sit(page, table, "Mia")
    expect(page.locator("#acting .note")).to_contain_text(re.compile("Loot is not on offer.*hidden"))
    page.evaluate("document.querySelectorAll('.groups details').forEach(fold => fold.open = true)")
    press(page, "Roll Sneak")
    submit(page)
    expect(page.locator("#result")).to_contain_text(re.compile("Marlowe.*Sneak"))
    expect_idle(page)
    expect(page.locator("#alarms")).to_be_empty()
    press(page, "Write in the log")
    page.get_by_label("Text").fill("I pocket the key.")
    submit(page)
    expect(page.locator("#result")).to_contain_text("I pocket the key.")


def test_a_second_attack_starts_from_the_first_ones_target(page, api):
    table = api.open(MARLOWE, *(but(foe, max_hp=500) for foe in (KEEPER, HOUND)), ruleset="fallout2d20")
    for line in ("start Marlowe", "setAp party=6 reason=saved"):
        table.send(line)
    attack = sit(page, table, "GM").get_by_role("form", name="Attack")
    target = attack.locator("[data-name=target] input:not(:checked)").get_attribute("value")
    attack.get_by_role("radio", name=target).check()
    first = attack.element_handle()
    attack.locator(".submit button").click()
    first.wait_for_element_state("hidden")
    expect_idle(page)
    expect(attack.get_by_role("radio", name=target)).to_be_checked()
