from tests.support.fight import refused
from tests.support.nukaloha import ghoul, in_round_two, joe, leilani, nukaloha


def three(**options):
    return in_round_two(joe, ghoul, leilani, **options)


def test_a_turn_lapses_after_two_days_and_the_next_gets_two_of_its_own():
    fight = three()
    for hours, turn in [(47.9, "Joe"), (0.1, "Ghoul"), (47.9, "Ghoul"), (0.1, "Leilani")]:
        fight.wait(hours)
        assert fight.game.turn == turn


def test_after_a_whole_round_of_skips_the_clock_stops_until_someone_acts():
    fight = three()
    fight.wait(10_000)
    assert (fight.game.round, fight.game.turn, fight.state.deadline) == (3, "Joe", None)
    fight.pass_(actor="Joe")
    fight.wait(48)
    assert fight.game.turn == "Leilani"
    assert fight.state.deadline


def test_the_clock_can_be_off():
    fight = three(turn_seconds=0)
    fight.wait(10_000)
    assert (fight.game.turn, fight.state.deadline) == ("Joe", None)


def test_in_forum_mode_a_late_turn_is_only_marked_and_the_gm_skips_it():
    fight = three(lapse="gm")
    assert [event.type for event in fight.wait(500)] == ["turnOverdue"]
    assert (fight.game.turn, fight.state.overdue) == ("Joe", True)
    fight.skip()
    assert (fight.game.turn, fight.state.overdue) == ("Ghoul", False)


def test_an_overdue_player_may_still_act_and_undo_passes_over_the_mark():
    fight = three(lapse="gm")
    fight.pass_(actor="Joe")
    fight.wait(500)
    fight.undo()
    assert (fight.game.turn, fight.state.overdue) == ("Joe", False)


def test_a_pause_keeps_the_time_that_was_left():
    fight = three()
    fight.wait(40)
    fight.pause_clock()
    fight.wait(500)
    fight.resume_clock()
    fight.wait(7.9)
    assert fight.game.turn == "Joe"
    fight.wait(0.1)
    assert fight.game.turn == "Ghoul"


def test_play_goes_on_during_a_pause_and_the_next_turn_is_whole():
    fight = three()
    fight.wait(40)
    fight.pause_clock()
    fight.pass_(actor="Joe")
    assert (fight.state.clock_paused, fight.state.deadline) == (True, None)
    fight.resume_clock()
    fight.wait(47)
    assert fight.game.turn == "Ghoul"


def test_an_extension_is_for_this_turn_alone():
    fight = three()
    fight.extend_turn(seconds=7200)
    for hours, turn in [(49.9, "Joe"), (0.1, "Ghoul"), (48, "Leilani")]:
        fight.wait(hours)
        assert fight.game.turn == turn


def test_the_gms_other_doings_do_not_wind_the_clock():
    fight = three()
    fight.wait(40)
    fight.add_effect(target="Joe", name="Buzz")
    fight.roll(notation="1d6", dice=[1])
    fight.wait(8)
    assert fight.game.turn == "Ghoul"


def test_someone_away_is_skipped_at_once_until_they_are_back():
    fight = three()
    fight.mark_away(name="Joe")
    assert (fight.game.turn, fight.event("turnSkipped").skip_cause) == ("Ghoul", "away")
    fight.pass_(actor="Ghoul")
    fight.pass_(actor="Leilani")
    assert (fight.game.round, fight.game.turn) == (3, "Ghoul")
    fight.mark_away(name="Joe", away=False)
    fight.pass_(actor="Ghoul")
    fight.pass_(actor="Leilani")
    assert fight.game.turn == "Joe"


def test_with_everyone_away_the_fight_waits():
    fight = in_round_two(joe, ghoul)
    fight.mark_away(name="Joe")
    fight.mark_away(name="Ghoul")
    assert (fight.game.round, fight.game.turn) == (2, "Ghoul")


def test_the_gm_can_change_the_length_of_a_turn():
    fight = three()
    fight.change_options(options={"turnSeconds": 3600}, reason="Everyone is online")
    fight.wait(1)
    assert fight.game.turn == "Ghoul"


def test_no_seat_can_send_the_clocks_own_command():
    with refused("UNKNOWN_COMMAND"):
        three().lapse()


def test_the_rest_get_a_whole_turn_when_the_initiator_they_waited_for_is_removed():
    fight = nukaloha(joe, ghoul, leilani)
    fight.start(initiator="Joe")
    fight.wait(47)
    fight.remove(name="Joe")
    assert fight.wait(47) == []


def test_an_overdue_turn_gets_a_new_deadline_when_the_table_goes_back_to_skipping():
    fight = three(lapse="gm")
    fight.wait(500)
    fight.change_options(options={"lapse": "skip"}, reason="We have a bot now")
    fight.wait(48)
    assert fight.game.turn == "Ghoul"


def test_a_dry_run_cannot_wait_past_the_end_of_the_calendar():
    fight = three()
    with refused("LIMIT_EXCEEDED", "years"):
        for _ in range(80):
            fight.wait(1_000_000)
