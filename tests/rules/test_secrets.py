import pytest

from rollkeeper import verify
from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.secrecy.sight import Sight
from tests.support.fight import but, refused
from tests.support.host import Host
from tests.support.nukaloha import ghoul, joe, modifier

sure_shot = but(joe, modifiers=[modifier("toHit", 100)])
boss = but(ghoul, max_hp=900) | {"hiddenSheet": True}
lurker = ghoul | {"name": "Lurker", "hidden": True}


def public_state(host):
    return Sight(host.encounter, gm=False).state()


def report(host):
    found = verify(host.export(gm=False))
    return found.verdict, found.replayed, found.unopened


def test_against_a_hidden_sheet_players_get_the_dice_who_whom_the_result_and_a_band():
    host = Host(sure_shot, boss)
    dealt = host.send("attack Joe Ghoul Pistol")["body"]["events"]
    public = host.lines(gm=False)[3]
    told = [e for e in public["events"] if e["type"] in ("glimpsed", "healthSeen")]
    assert told == [
        {"type": "glimpsed", "standsFor": "attacked", "subject": "Joe", "against": "Ghoul", "landed": True},
        {
            "type": "glimpsed",
            "standsFor": "hurt",
            "subject": "Ghoul",
            "dealt": next(e["dealt"] for e in dealt if "dealt" in e),
        },
        {"type": "healthSeen", "name": "Ghoul", "health": "hurt"},
    ]
    assert (len(public["deal"]["draws"]), "body" in public, "command" in public) == (3, False, False)


@pytest.mark.parametrize(
    ("hp", "band"),
    [(900, "unhurt"), (451, "hurt"), (450, "wounded"), (226, "wounded"), (225, "critical"), (0, "fallen")],
)
def test_a_hidden_sheet_shows_a_band_in_place_of_numbers(hp, band):
    (view,) = public_state(Host(but(boss, hp=hp))).combatants
    assert (view.health, view.hp, view.max_hp, view.sheet) == (band, None, None, None)


def test_replay_stops_at_a_hidden_sheet_until_it_is_revealed_and_never_for_the_gm():
    host = Host(sure_shot, boss)
    host.send("attack Joe Ghoul Pistol")
    host.send("roll 1d6")
    assert report(host) == ("pending", 2, (3, 4))
    assert verify(host.export()).verdict == "verified"
    host.send("reveal ghoul")
    assert report(host) == ("verified", 6, ())
    assert public_state(host).combatants[1].max_hp == 900


def test_an_entry_that_touches_no_hidden_sheet_stays_open():
    host = Host(sure_shot, boss, ghoul | {"name": "Other"})
    assert "secret" not in host.send("attack Joe Other Pistol")


def test_an_entry_that_touches_two_opens_with_the_second():
    host = Host(joe, boss | {"count": 2})
    host.send('attack "Ghoul 1" "Ghoul 2" Claws')
    host.send('reveal "Ghoul 1"')
    assert report(host)[2] == (4, 5)


def test_a_hidden_combatant_has_no_turn_and_is_no_target_until_it_is_revealed():
    host = Host(joe, ghoul, lurker)
    host.send("attack Joe Ghoul Pistol")
    with refused("UNKNOWN_NAME"):
        host.send("attack Ghoul Lurker Claws")
    assert public_state(host).waiting_for == ("Ghoul",)
    assert report(host) == ("pending", 5, (4,))
    host.send("reveal Lurker")
    assert public_state(host).waiting_for == ("Ghoul", "Lurker")
    assert report(host)[0] == "verified"


def test_it_can_appear_with_its_sheet_still_hidden():
    host = Host(joe, lurker | {"hiddenSheet": True})
    host.send("reveal Lurker")
    assert [(c.name, c.hp) for c in public_state(host).combatants] == [("Joe", 150), ("Lurker", None)]
    assert report(host) == ("pending", 3, (3, 4))
    host.send("reveal Lurker")
    assert report(host)[0] == "verified"


def test_it_can_be_revealed_without_ever_entering():
    host = Host(joe, lurker)
    host.send("reveal Lurker enter=false")
    assert (len(public_state(host).combatants), report(host)[0]) == (1, "verified")


def test_a_secret_roll_hides_its_card_and_dice_even_from_the_player_who_made_it():
    host = Host()
    host.send("addSeat Mia")
    host.send("roll 1d20 secret=true label=Listening", seat="Mia", entropy="abc")
    host.send("roll 1d6")
    public = host.lines(gm=False)[2]
    assert public.keys().isdisjoint({"deal", "body", "command"})
    assert report(host) == ("pending", 4, (3,))
    host.send("reveal entry=3")
    assert report(host)[0] == "verified"


def test_a_reason_is_withheld_with_the_correction_that_it_explains():
    host = Host(joe, boss)
    host.send('correct Ghoul hp=777 reason="It has 777"')
    assert "777" not in str(host.lines(gm=False)[3]["events"])
    assert host.lines(gm=False)[3]["events"][0] == {"type": "overridden"}


def test_one_secret_cannot_be_guessed_from_its_commitment():
    one, other = Host(boss, seed=1), Host(boss, seed=2)
    assert one.entries[1]["secret"]["commitment"] != other.entries[1]["secret"]["commitment"]


def test_a_hidden_combatant_tells_nothing_by_sharing_a_word_with_a_hidden_sheet():
    host = Host(joe, boss, lurker | {"side": "Ghoul"})
    assert host.entries[-1]["events"] == [{"type": "secretKept", "secretKind": "combatant"}]


def told(host, line):
    """The refusal that a player gets."""
    with pytest.raises(Refusal) as caught:
        host.send(line)
    return Sight(host.encounter, gm=False).refusal(caught.value)


@pytest.mark.parametrize("name", ["Ed", "Pist", "Weapon", "Jo", "Joe"])
def test_a_refusal_is_not_withheld_because_a_hidden_name_lies_inside_its_words(name):
    host = Host(joe | {"name": "Joe 2"}, boss | {"name": name})
    assert 'Did you mean "Pistol"?' in told(host, f'attack "Joe 2" {name} Pistl').message


@pytest.mark.parametrize("name", ["Ed", "Joe 2", "(It)", "鬼"])
def test_a_refusal_that_draws_on_a_hidden_sheet_is_withheld(name):
    refusal = told(Host(joe, boss | {"name": name}), f'attack "{name}" Joe Claw')
    assert (refusal.code, "Claws" in refusal.message) == ("HIDDEN", False)


def test_that_someone_with_a_hidden_sheet_is_dead_is_said_plainly():
    host = Host(joe, but(boss, hp=0), ghoul | {"name": "Other"})
    assert told(host, "attack Joe Ghoul Pistol").message == "Ghoul is dead. Choose someone else."
    assert told(host, "attack Ghoul Joe Claws").code == "CANNOT_ACT"


@pytest.mark.parametrize("secret", ["roll secret 1d20", {"join": lurker}, {"join": boss}])
def test_a_body_opens_only_to_a_state_that_has_seen_it_revealed(secret):
    """A reader's state may be older than the entries that it is asked about."""
    host = Host(joe)
    before = host.encounter
    entry = host.send(secret)
    kept = host.encounter
    host.send("reveal all")
    opened = ["body" in Sight(state, gm=False).entry(entry) for state in (before, kept, host.encounter)]
    assert opened == [False, False, True]
