"""The picker: its forms, and presses that come twice or late."""

import copy
import json

from tests.support.casts import cast_of
from tests.support.discord.people import Reply, controls_of
from tests.support.nukaloha import ghoul, joe

STALE = "out of date, so nothing was done"


def marlowes_turn(room, **options):
    room.open("fallout2d20", **options).table.send("start", asSeat="GM")
    return room.kai.slash("turn")


def attacks(room):
    return [command["attack"] for command in room.commands() if "attack" in command]


def test_an_attack_shows_its_cost_and_odds_and_is_sent_as_shown(room):
    form = marlowes_turn(room).press("Attack")
    assert form.buttons[0] == "Attack (Major action)"
    called = (
        form.choose("Target", "Lot Hound").choose("Options", "Called shot").choose("Called shot", "[Hh]ead")
    )
    odds = room.table.query(f"odds(attack: {{line: {json.dumps(called.line)}}}) {{ hit {{ percent }} }}")
    assert f"**{odds['hit']['percent']:.0f}%** to hit" in called.text
    assert called.text != form.text
    assert "location" not in called.choose("Called shot", "Leave it out").line
    assert "Done" in room.kai.slash("turn").press("Attack").choose("Target", "Lot Hound").press("Attack").text
    assert attacks(room) == [
        {"actor": "Marlowe", "target": "Lot Hound", "weapon": "Projectionist's revolver"}
    ]


def test_a_paused_attack_shows_its_dice_and_takes_a_reroll_of_some(room):
    form = marlowes_turn(room).press("Attack").choose("Options", "☐ Pause")
    assert 'pause="yes"' in form.line
    paused = form.press("Attack")
    faces = [die["face"] for die in room.table.query("state { dice { face } }")["dice"]]
    room.settle()
    assert f"**Rolled:** {faces[0]}" in paused.text
    assert f"**Rolled:** {faces[0]}" in room.statuses[0]["content"]
    assert paused.buttons == ["Keep the dice"]
    reroll = paused.choose("Every action", "Re-roll")
    assert [label.split(": ")[1].split()[0] for label in reroll.options("Dice")] == list(map(str, faces))
    again = reroll.choose("Dice", "").press("Re-roll")
    assert room.commands()[-1]["reroll"]["which"] == [1]
    kept = again.press("Keep the dice")
    # After a hit it has options, and so a form.
    if "Back" in kept.buttons:
        kept.press("Keep the dice")
    assert "resume" in room.commands()[-1]


def test_a_double_press_acts_once(room):
    form = marlowes_turn(room, startingAp=6).press("Attack")
    presses = [room.kai.start_press(form.message, "Attack") for _ in range(2)]
    for press in presses:
        Reply(room.kai, press)
    assert "Done, as entry" in form.press("Attack").text
    assert len(attacks(room)) == 1
    room.settle()


def test_a_double_press_rolls_once_though_a_roll_changes_nothing(room):
    form = marlowes_turn(room).choose("Every action", "Roll dice").choose("Dice", "…").submit(notation="3d6")
    assert form.press("Roll dice").text == form.press("Roll dice").text
    assert [command for command in room.commands() if "roll" in command] == [{"roll": {"notation": "3d6"}}]


def test_a_stale_button_says_so_and_does_nothing(room):
    menu = marlowes_turn(room)
    form = room.kai.slash("turn").press("Attack")
    room.table.send("damage Marlowe 1 a falling sign", asSeat="GM")
    seq = room.table.query("seq")
    assert STALE in form.press("Attack").text
    assert STALE in menu.press("End turn").text
    assert room.table.query("seq") == seq


def test_someone_elses_roll_makes_no_button_stale(room):
    menu = marlowes_turn(room)
    room.mia.slash("roll", dice="1d6")
    assert "Done" in menu.press("End turn").text
    assert STALE in menu.press("End turn").text


def test_a_send_button_sends_only_the_choices_that_it_was_drawn_with(room):
    form = marlowes_turn(room).press("Attack")
    later = form.choose("Target", "Lot Hound")
    mixed = copy.deepcopy(later.message) | {"components": form.message["components"]}
    assert STALE in room.kai.press(mixed, "Attack").text
    assert attacks(room) == []


def test_a_crowd_is_shown_by_pages(room):
    room.open("nukaloha", joe, ghoul | {"count": 30}).table.send("start Joe", asSeat="GM")
    form = room.kai.slash("turn").press("Attack")
    assert form.options("Target") == [f"Target: Ghoul {n}" for n in range(1, 25)] + ["More…"]
    form = form.choose("Target", "More").choose("Target", "Ghoul 30")
    assert form.options("Target")[-2:] == ["Target: Ghoul 30", "More…"]
    form.press("Attack")
    assert attacks(room)[0]["target"] == "Ghoul 30"

    table = room.gm.slash("turn").choose("Act for", "More").choose("Act for", "Ghoul 29")
    assert table.text.startswith("Ghoul 29")
    while "Hazard" not in table.options("Every action"):
        table = table.choose("Every action", "More")
    hazard = table.choose("Every action", "Hazard").choose("Targets", "Ghoul 2$", "More")
    hazard = hazard.choose("Targets", "Ghoul 27", "Joe").choose("Dice", "…").submit(dice="1d4")
    hazard.press("Hazard")
    assert room.commands()[-1]["hazard"]["targets"] == ["Ghoul 2", "Ghoul 27", "Joe"]
    room.settle()


def test_numbers_text_and_objects_are_typed_and_a_bad_one_keeps_the_form(room):
    marlowes_turn(room)
    form = room.gm.slash("turn").choose("Every action", "More").choose("Every action", "Deal damage")
    assert form.buttons == ["Amount…", "Reason…", "Back"]
    assert "Still needed:** Target, Amount, Reason" in form.text
    form = form.choose("Target", "Marlowe")
    refused = form.press("Amount").submit(amount="lots")
    assert "amount" in refused.message["content"]
    assert (refused.line, refused.buttons) == (form.line, form.buttons)
    reason = 'A "sign",\tfalling `now` @everyone \\o/'
    refused.press("Amount").submit(amount="3").press("Reason").submit(reason=reason).press("Deal damage")
    assert room.commands()[-1] == {
        "damage": {"target": "Marlowe", "amount": 3, "reason": reason.expandtabs(1)}
    }

    form = room.gm.slash("turn").press("Attack").choose("Options", "Modifiers")
    form.submit(modifiers="damageDice+2:Psycho").press("Attack")
    assert attacks(room)[0]["modifiers"] == [{"stat": "damageDice", "value": 2, "source": "Psycho"}]


def test_a_point_is_suggested_or_typed(room):
    ash, _, drone = cast_of("d100")
    room.open("d100", ash, drone).table.send("start", asSeat="GM")
    room.table.send("reorder turn=Ash to begin", asSeat="GM")
    form = room.kai.slash("turn").choose("Every action", "^Move")
    (menu,) = (c["placeholder"] for c in controls_of(form.message) if "options" in c)
    assert len(form.options(menu)) > 1
    form.choose(menu, "…$").submit(to="-2, 1").press("Move")
    assert room.commands()[-1] == {"move": {"actor": "Ash", "to": {"x": -2, "y": 1}}}


def test_a_hidden_sheet_gives_guesses_and_no_odds(room):
    marlowe, _, keeper, _ = cast_of("fallout2d20")
    room.open("fallout2d20", marlowe, keeper | {"hiddenSheet": True}).table.send("start", asSeat="GM")
    form = room.kai.slash("turn").press("Attack").choose("Options", "Called shot")
    assert "to hit" not in form.text
    assert "A guess" in str(form.message["components"])


def test_the_longest_names_fit_every_control(room):
    name = "*_@" * 26
    weapon = {"name": "W" * 80, "kind": "ranged", "wpn": 1}
    hero = joe | {"name": f"A{name}", "sheet": joe["sheet"] | {"weapons": [weapon]}}
    room.open("nukaloha", hero, ghoul | {"name": name[:76], "count": 40}).table.send("start", asSeat="GM")
    assert "Done" in room.kai.slash("turn").press("Attack").press("Attack").text
    assert room.gm.slash("turn").options("Act for")
    room.settle()
    assert room.statuses[0]["content"].endswith("/show tells of anyone.")
