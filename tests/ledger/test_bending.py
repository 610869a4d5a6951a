import pytest

import rollkeeper
from rollkeeper.base.refusal import Refusal
from rollkeeper.ledger.fairness import Tally
from rollkeeper.rules.commands.hosting import Reseal
from rollkeeper.rules.engine.bends import SHARED_BENDS, Bend, Harmless
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import ActorCommand
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.views.words.audit import BEND_NAMES, fairness_text
from rollkeeper.views.words.events import text_of
from tests.support.host import Host
from tests.support.nukaloha import ghoul, joe

SYSTEMS = ("nukaloha", "d100", "fallout2d20")
RAGE = "attack Ghoul Joe Unarmed modifiers=toHit-100:Rage"


def table(version=3):
    """The Ghoul's sheet is hidden, Mia plays Joe, and it is the Ghoul's turn."""
    host = Host(joe, ghoul | {"hiddenSheet": True}, ruleset=f"nukaloha/{version}")
    host.send("addSeat Mia combatants=Joe")
    host.send("start")
    host.send("pass Joe", "Mia")
    return host


def report(host, gm=False):
    tally = Tally(None)
    for entry in host.lines(gm)[:-1]:
        tally.add(entry)
    return tally.report()


def bends(host, gm=False):
    return {bend.kind: bend.count for bend in report(host, gm).bends}


def said(host, entry):
    return " ".join(text_of(catalogue(host.encounter.ruleset).read_event(e)) for e in entry["events"])


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_command_of_a_gm_is_counted_or_harmless_for_a_reason(system):
    ruleset = find_ruleset(system)
    judged = {**SHARED_BENDS, **ruleset.bends}
    commands = catalogue(ruleset).for_seats
    assert {key for key, command in commands.items() if not issubclass(command, ActorCommand)} <= set(judged)
    assert set(judged) <= set(commands)
    assert all(each.reason for each in judged.values() if isinstance(each, Harmless))
    assert set(BEND_NAMES) == set(Bend)


def test_a_modifier_in_a_sealed_attack_is_marked_and_counted_without_its_value():
    host = table()
    host.send(RAGE)
    seen = host.lines(gm=False)[-2]
    assert {"type": "typedIn", "seat": "GM", "typed": ["modifiers"]} in seen["events"]
    assert "Typed in by GM: a modifier." in said(host, seen)
    assert "Rage" not in str(seen)
    assert [(r.gm_modifiers, r.unseen_gm_entries) for r in (report(host), report(host, True))] == [(1, 0)] * 2
    assert rollkeeper.verify(host.export()).ok


def test_an_effects_own_rules_are_marked_and_counted_as_modifiers():
    host = table()
    host.send({"addEffect": {"target": "Ghoul", "name": "Rage", "rules": [{"stat": "toHit", "add": 100}]}})
    assert {"type": "typedIn", "seat": "GM", "typed": ["modifiers"]} in host.lines(gm=False)[-2]["events"]
    assert report(host).gm_modifiers == 1


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_version_counts_what_the_reader_can_see_and_owns_up_to_the_rest(version):
    host = table(version)
    assert "typedIn" not in str(host.send(RAGE))
    assert [(r.gm_modifiers, r.unseen_gm_entries) for r in (report(host), report(host, True))] == [
        (0, 1),
        (1, 0),
    ]
    assert "could not look into 1 of the GM's entries" in fairness_text(report(host))
    host.send("reveal Ghoul")
    assert (report(host).gm_modifiers, report(host).unseen_gm_entries) == (1, 0)


def test_a_players_modifier_is_marked_but_only_a_gms_is_counted_under_any_name():
    host = Host(joe, ghoul, options={"playerModifiers": True})
    host.send("addSeat Mia combatants=Joe")
    assert "Typed in by Mia" in said(
        host, host.send("attack Joe Ghoul Pistol modifiers=toHit-99:Rain", "Mia")
    )
    host.send("renameSeat GM Overseer")
    host.send("addEffect Ghoul Rage modifiers=toHit+100:Rage", "Overseer")
    assert report(host).gm_modifiers == 1


def test_a_circumstance_in_a_sealed_command_is_marked_and_counted():
    host = Host(joe, ghoul | {"hiddenSheet": True})
    assert "Typed in by GM: sneak." in said(host, host.send("attack Ghoul Joe Unarmed sneak=true"))
    assert (bends(host), report(host).gm_modifiers) == ({"circumstance": 1}, 0)


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(
    ("lines", "counted"),
    [
        (["attack Ghoul Joe Unarmed", "renameSeat Mia Ann"], {}),
        (["correct Ghoul hp=5 reason=why"], {"hiddenSheet": 1}),
        (["propose Ghoul sheet.str=9", "accept 7"], {"hiddenSheet": 1}),
        (["end reason=truce", "propose Ghoul sheet.str=9", "accept 8"], {"ending": 1, "hiddenSheet": 1}),
        (["end reason=truce", "start initiator=Ghoul"], {"ending": 1, "circumstance": 1}),
        (["correct Joe hp=5 reason=why"], {"combatant": 1}),
        (["addEffect Joe Rage"], {"effect": 1}),
        (["addEffect Ghoul Rage"], {"hiddenSheet": 1}),
        (["addSeat Onlooker"], {}),
        (["addSeat Bo combatants=Joe"], {"seating": 1}),
        (["changeOptions options.playerModifiers=true reason=why"], {"rules": 1}),
        (["pass Ghoul", "reorder turn=Ghoul reason=why"], {"order": 1}),
        (["pass Ghoul", "skip"], {"skip": 1}),
        (["pass Ghoul", "attack Joe Ghoul Pistol"], {"actedForAPlayer": 1}),
        (["pass Ghoul", "endTurn Joe"], {"actedForAPlayer": 1}),
        ([{"join": ghoul | {"name": "Rat"}}], {"reinforcement": 1}),
        ([{"join": ghoul | {"name": "Rat", "hidden": True}}, "reveal Rat"], {"reinforcement": 1}),
        (["grant Joe caps count=5"], {"supplies": 1}),
        (["end reason=truce", "grant Ghoul caps count=5"], {"ending": 1, "hiddenSheet": 1}),
        (["attack Ghoul Joe Unarmed", "undo", "attack Ghoul Joe Unarmed"], {"undo": 1, "rolledAgain": 1}),
        (["reissueSeat Mia"], {"seatTaken": 1}),
        (["roll 1d6 secret=true"], {"freeRoll": 1, "unrevealedRoll": 1}),
        (["roll 1d6 secret=true", "reveal all=true"], {"freeRoll": 1}),
        (["end reason=truce", "grant Joe caps count=5", "roll 1d6"], {"ending": 1}),
    ],
)
def test_every_reader_gets_the_same_count_of_what_can_bend_a_fight(version, lines, counted):
    host = table(version)
    for line in lines:
        host.send(line)
    assert bends(host) == bends(host, gm=True) == counted


def test_whoever_is_left_out_of_a_fight_is_counted():
    host = Host(joe, ghoul, joe | {"name": "Ann"})
    host.send("start without=Ann")
    assert bends(host) == {"removal": 1}


def duel(system, weapon, version=3, **sheet):
    """Mia plays Joe, who goes first against a Boss whose sheet is hidden."""
    sheet |= {"maxHp": 500, "weapons": [weapon | {"name": "Gun"}]}
    boss = {"name": "Boss", "side": "foes", "npc": True, "hiddenSheet": True, "sheet": sheet}
    host = Host({"name": "Joe", "side": "party", "sheet": sheet}, boss, ruleset=f"{system}/{version}")
    host.send("addSeat Mia combatants=Joe")
    return host


def shootout(first, version=3):
    host = duel("d100", {"kind": "rifle", "stat": "dex", "damage": "1d4"}, version, str=1, dex=1, wis=1)
    host.send("start")
    if host.encounter.game.turn != first:
        host.send(f"endTurn {host.encounter.game.turn}", "Mia" if first == "Boss" else "GM")
    return host


@pytest.mark.parametrize(
    ("seat", "actor", "target", "counted"),
    [("GM", "Boss", "Joe", {"circumstance": 1}), ("Mia", "Joe", "Boss", {})],
)
def test_a_distance_in_a_sealed_shot_is_marked_whoever_types_it_and_the_gms_is_counted(
    seat, actor, target, counted
):
    host = shootout(actor)
    host.send(f"attack {actor} {target} Gun distance=0", seat)
    seen = host.lines(gm=False)[-2]
    assert "command" not in seen
    assert f"Typed in by {seat}: distance." in said(host, seen)
    assert bends(host) == bends(host, gm=True) == counted
    assert rollkeeper.verify(host.export()).ok


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_version_counts_a_distance_without_marking_it(version):
    host = shootout("Boss", version)
    assert "typedIn" not in str(host.send("attack Boss Joe Gun distance=5"))
    assert (bends(host), bends(host, gm=True)) == ({}, {"circumstance": 1})


@pytest.mark.parametrize(
    ("lines", "marked", "counted"),
    [
        (["start initiator=Boss", "attack Boss Joe Gun oneHanded=true"], ["oneHanded"], {"circumstance": 2}),
        (["assist Boss Joe skill=sneak"], ["skill"], {"circumstance": 1}),
        (["test Boss sneak helpers=Joe"], ["helpers"], {"circumstance": 1, "actedForAPlayer": 1}),
        (["rest Boss 50"], ["amount"], {"circumstance": 1}),
        (["levelUp Boss skill=smallGuns"], [], {"combatant": 1}),
    ],
)
def test_what_the_gm_says_of_a_hidden_fallout_sheet_is_counted(lines, marked, counted):
    special = dict.fromkeys(("str", "per", "end", "cha", "int", "agi", "lck", "level"), 5)
    host = duel("fallout2d20", {"skill": "smallGuns", "damage": 1}, **special)
    for line in lines:
        host.send(line)
    events = host.lines(gm=False)[-2]["events"]
    assert [field for event in events for field in event.get("typed", ())] == marked
    assert bends(host) == bends(host, gm=True) == counted


def test_removing_the_witness_is_told_apart_from_revoking_a_player():
    host = Host(joe, ghoul)
    host.send("addSeat Watcher")
    host.send("cut", "Watcher", entropy=f"key:{'a' * 64}")
    host.send("revokeSeat Watcher")
    assert bends(host) == {"witnessRemoved": 1}


def dispute(host, line):
    return host.send(f"dispute {host.send(line)['seq']} That cannot be", "Mia")["seq"]


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("line", [RAGE, "roll 1d6 secret=true"])
def test_a_ruling_that_leaves_a_roll_hidden_is_reported_until_the_roll_is_revealed(version, line):
    host = table(version)
    ruling = host.send(f"reject {dispute(host, line)} no")
    assert ("does not reveal the hidden roll" if version == 3 else "has not revealed") in said(host, ruling)
    assert f"cannot check the ruling in entry {ruling['seq']}," in fairness_text(report(host))
    host.send("reveal all=true")
    assert report(host).unrevealed_rulings == ()


@pytest.mark.parametrize("ruling", ["reject", "uphold"])
@pytest.mark.parametrize("line", [RAGE, "roll 1d6 secret=true"])
def test_a_ruling_can_reveal_the_roll_and_no_other_secret(ruling, line):
    host = table()
    other = host.send({"join": ghoul | {"name": "Rat", "hiddenSheet": True}})["seq"]
    opened = dispute(host, line)
    ruled = host.send(f"{ruling} {opened} revealRoll=true See for yourself")
    assert "revealRoll" not in ruled["command"][ruling]
    assert "hidden" not in said(host, ruled)
    assert "body" in host.lines(gm=False)[opened - 2]
    assert host.encounter.register.hides(other)
    assert rollkeeper.verify(host.export()).ok


def test_there_is_nothing_to_reveal_of_an_open_roll():
    host = table()
    with pytest.raises(Refusal, match="not known to hold a hidden roll"):
        host.send(f"reject {dispute(host, 'roll 1d6')} revealRoll=true no")


def test_a_note_that_says_reveal_reveals_nothing():
    host = table()
    host.send(f"reject {dispute(host, RAGE)} reveal nothing, I will")
    assert host.encounter.register.secrets


def test_a_disputed_roll_is_remembered_however_many_follow(monkeypatch):
    monkeypatch.setattr("rollkeeper.rules.commands.disputes._HIDDEN_ROLLS_REMEMBERED", 1)
    host = table()
    opened = dispute(host, RAGE)
    for line in ("pass Joe", RAGE, "pass Joe", RAGE):
        host.send(line)
    assert len(host.encounter.register.hidden_rolls) == 2
    assert host.send(f"reject {opened} no")["events"][0]["staysHidden"]


@pytest.mark.parametrize(
    ("cause", "word", "other"), [("restored", "backup", "restart"), ("storeChanged", "restart", "backup")]
)
def test_a_reseal_says_what_happened_and_what_to_do(cause, word, other):
    host = Host(joe, ghoul)
    for text in (said(host, host.send(Reseal(cause=cause))), fairness_text(report(host))):
        assert word in text
        assert other not in text
        assert "compare your receipts" in text.lower()
