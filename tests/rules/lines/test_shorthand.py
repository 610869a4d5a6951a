"""What may be left out or shortened, and what the ledger then gets."""

from functools import partial

import pytest

from rollkeeper.base.refusal import Code
from rollkeeper.rules.lines import read_line, write_line
from rollkeeper.rules.lines.help import commands_of
from rollkeeper.rules.lines.shorthand import asked_in_full, readings, spelt_out, with_own_actor
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.views.odds.attack import attack_odds
from tests.support.fight import Fight, but, refused
from tests.support.party import NORA, PIPER, RAIDER


@pytest.fixture
def fight():
    boss = RAIDER | {"name": "Boss", "hiddenSheet": True}
    boss = but(boss, rolls=[{"name": "roar", "notation": "1d6"}])
    fight = Fight("fallout2d20", NORA, PIPER | {"name": "Piper Wright"}, RAIDER | {"count": 12}, boss)
    fight.add_seat(name="Ann", combatants=["Nora"])
    fight.add_seat(name="Ben", combatants=["Piper Wright"])
    return fight


def spelt(fight, seat, line):
    encounter, seat = fight.run.encounter, fight.register.seat(seat)
    read = partial(read_line, encounter.ruleset, line)
    return write_line(spelt_out(next(readings(read)), read, Sight(encounter, seat.gm), seat))


@pytest.mark.parametrize(
    ("seat", "typed", "meant"),
    [
        ("Ann", "give Pip Com", 'give Nora "Piper Wright" "Combat Rifle"'),
        ("Ann", "useItem stim Piper", 'useItem Nora stimpak "Piper Wright"'),
        ("Ann", "attack Boss Pistol", "attack Nora Boss Pistol"),
        ("Ben", "attack Boss", 'attack "Piper Wright" Boss Pistol'),
        ("GM", "attack Piper Boss", 'attack "Piper Wright" Boss Pistol'),
        ("GM", "awardXp No 5", "awardXp Nora 5"),
        (
            "GM",
            "addEffect No Dazed until.turnEndOf=Pip",
            'addEffect Nora Dazed until.turnEndOf="Piper Wright"',
        ),
        ("Ann", "endTurn Boss", "endTurn Boss"),
        ("Ann", "roll scav+1", "roll label=scavenge actor=Nora 2d20+1"),
        ("Ann", "roll roar", "roll roar"),
    ],
)
def test_the_ledger_gets_full_names(fight, seat, typed, meant):
    assert spelt(fight, seat, typed) == meant


def test_a_name_is_completed_in_a_rulings_correction(fight):
    fight.dispute(entry=2, note="Piper was hurt", seat="Ann")
    typed = f"uphold {fight.register.seq} correct.name=Pip correct.hp=3 agreed"
    assert 'correct.name="Piper Wright"' in spelt(fight, "GM", typed)


def test_what_is_ambiguous_is_refused_with_the_candidates(fight):
    with refused(Code.UNKNOWN_NAME, "Raider 1, Raider 2"):
        spelt(fight, "GM", "remove Raid")
    with refused(Code.INVALID_INPUT, "Pistol, Combat Rifle"):
        spelt(fight, "Ann", "attack Boss")


def test_a_number_does_not_begin_a_longer_one(fight):
    for name in ("Raider 1", "Raider 10", "Raider 11"):
        fight.dismiss(name=name)
    assert spelt(fight, "GM", 'remove "Raider 1"') == 'remove "Raider 1"'


def test_nothing_of_a_hidden_sheet_is_completed_for_a_player(fight):
    fight.start()
    fight.damage(target="Boss", amount=99, reason="a fall")
    fight.end(reason="they flee")
    assert spelt(fight, "GM", "loot Nora Boss items=Pis") == "loot Nora Boss Pistol"
    assert spelt(fight, "Ann", "loot Nora Boss items=Pis") == "loot Nora Boss Pis"
    with refused(Code.HIDDEN):
        spelt(fight, "GM", "roll roar")


def test_help_lists_what_the_seat_and_the_version_have(fight):
    def keys(ruleset, seat):
        return {one.key for one in commands_of(find_ruleset(ruleset), fight.register.seat(seat))}

    asked = {"attack", "give", "dismiss"}
    assert keys("fallout2d20", "GM") >= asked
    assert keys("fallout2d20", "Ann") & asked == {"attack", "give"}
    assert keys("fallout2d20/1", "GM") & asked == {"attack"}


def odds(fight, seat, line):
    encounter, seat = fight.run.encounter, seat and fight.register.seat(seat)
    sight = Sight(encounter, gm=bool(seat and seat.gm))
    command = with_own_actor(partial(read_line, encounter.ruleset, f"attack {line}"), sight, seat)
    found = asked_in_full(attack_odds, sight, command)
    return found.actor, found.target, found.weapon


@pytest.mark.parametrize(("seat", "typed"), [("Ben", "No"), ("GM", "Pip No"), (None, "Pip No Pis")])
def test_odds_are_asked_for_as_briefly_as_an_attack_is_made_and_out_of_turn(fight, seat, typed):
    assert odds(fight, seat, typed) == ("Piper Wright", "Nora", "Pistol")


@pytest.mark.parametrize("typed", ["Bo Pistol", "Bo Nora Pi", "Bo Nora Nothing"])
def test_a_short_name_gets_no_odds_from_a_hidden_sheet(fight, typed):
    with refused(Code.HIDDEN):
        odds(fight, "Ann", typed)


def test_a_perk_and_a_nickname_in_quotes_are_known_by_their_beginnings(fight):
    fight.join(**but(NORA, perks=["Better Criticals"], agi=10) | {"name": '"Happy" Tommy'})
    fight.start()
    meant = spelt(fight, "GM", "attack Happy Boss Pistol use=Bett")
    assert "Tommy" in meant
    assert meant.endswith('use="Better Criticals"')
