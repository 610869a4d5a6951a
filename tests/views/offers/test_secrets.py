"""What a player is offered, shown or refused is the same, whatever a hidden sheet holds."""

import pytest

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.engine.choices import check
from rollkeeper.rules.lines import read_line
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.views import display
from tests.support.casts import cast_of
from tests.support.fight import but
from tests.support.host import Host
from tests.support.offers import actions_of

ROBOT = {"origin": "robot", "anatomy": "handy", "dr": [], "injuries": [{"location": "arm1"}]}
OTHER_SHEETS = {
    "fallout2d20": [ROBOT, {"injuries": [{"location": "leftLeg"}], "defense": 3, "weapons": [], "items": []}],
    "nukaloha": [{"weapons": [], "items": [], "agl": 1}],
    "d100": [{"weapons": [], "armor": [], "speed": 0, "dex": 1}],
}
each_version = pytest.mark.parametrize("ruleset", [f"{name}/{n}" for name in OTHER_SHEETS for n in (1, 2)])


def table_with(ruleset, sheet):
    """Pat, on turn, with a friend and a foe whose sheets are hidden."""
    pat = cast_of(ruleset.partition("/")[0])[0] | {"name": "Pat", "side": "us"}
    if "fallout" in ruleset:
        pat = but(pat, items=[{"kind": kind} for kind in ("stimpak", "repairKit", "food")])
    hidden = but(pat, **sheet) | {"npc": True, "hiddenSheet": True}
    host = Host(pat, hidden | {"name": "Friend"}, hidden | {"name": "Foe", "side": "them"}, ruleset=ruleset)
    host.send("addSeat Player combatants=Pat")
    host.send("start Pat")
    if "nukaloha" not in ruleset:
        host.send("reorder order=Pat,Friend,Foe turn=Pat reason=Alike")
    return host


def tables(ruleset):
    return [table_with(ruleset, sheet) for sheet in ({}, *OTHER_SHEETS[ruleset.partition("/")[0]])]


def seen_by_the_player(host):
    views = Sight(host.encounter, gm=False).state().combatants
    shown = (display.meters_of, display.conditions_of, display.place_of, display.sections_of)
    return actions_of(host.encounter, "Player"), [show(view) for view in views for show in shown]


@each_version
def test_what_is_offered_and_shown_does_not_change_when_only_a_hidden_sheet_does(ruleset):
    first, *others = hosts = tables(ruleset)
    assert "attack" in [action["command"] for action in seen_by_the_player(first)[0]]
    for after in (None, "correct Foe hp=0 reason=Fallen"):
        for host in hosts if after else ():
            host.send(after)
        assert all(seen_by_the_player(other) == seen_by_the_player(first) for other in others)
    assert all(other.encounter.game["Friend"] != first.encounter.game["Friend"] for other in others)


@pytest.mark.parametrize(
    "line",
    [
        "useItem Pat food Friend",
        "useItem Pat stimpak Friend treat=head",
        "useItem Pat repairKit Friend treat=head",
        "firstAid Pat Friend treat location=head",
        "firstAid Pat Friend treat extraHealing=1",
        "firstAid Pat Friend heal item=food",
        "attack Pat Foe Unarmed location=leftWing",
        "attack Pat Foe Unarmed location=head extraAmmo=3",
    ],
)
def test_a_refusal_is_the_same_whatever_the_hidden_sheet(line):
    said = set()
    for host in tables("fallout2d20/1"):
        command, seat = read_line(host.encounter.ruleset, line), host.encounter.register.seat("Player")
        with pytest.raises(Refusal) as real:
            check(host.encounter, command, seat)
        said.add(Sight(host.encounter, gm=False).refusal_of(command, seat, real.value).args)
    assert len(said) == 1


def test_a_players_own_mistake_is_still_explained():
    host = table_with("fallout2d20", ROBOT)
    command, seat = (
        read_line(host.encounter.ruleset, "attack Pat Foe Sword"),
        host.encounter.register.seat("Player"),
    )
    with pytest.raises(Refusal) as real:
        check(host.encounter, command, seat)
    assert Sight(host.encounter, gm=False).refusal_of(command, seat, real.value).args == real.value.args


def test_what_a_hidden_sheet_might_forbid_is_a_guess():
    actions = {a["label"]: a for a in actions_of(table_with("fallout2d20", {}).encounter, "Player")}
    (location,) = (p for p in actions["Attack"]["parameters"] if p["name"] == "location")
    assert location["options"] == []
    assert {"head", "optics"} < {guess["value"] for guess in location["guesses"]}


def test_the_gm_is_told_what_the_players_cannot_see():
    host = table_with("fallout2d20", ROBOT | {"prone": True})
    pat, _, foe = Sight(host.encounter, gm=True).state().combatants
    assert {c.label: c.secret for c in display.conditions_of(foe)} == {"Prone": False, "Arm1 injured": True}
    assert all(each.secret for each in (*display.meters_of(foe), *display.sections_of(foe)))
    assert not any(each.secret for each in (*display.meters_of(pat), *display.sections_of(pat)))


def test_a_ruling_offers_to_reveal_a_roll_only_while_it_is_hidden():
    def asked():
        rulings = (a for a in actions_of(host.encounter) if a["command"] in ("reject", "uphold"))
        return ["revealRoll" in [parameter["name"] for parameter in a["parameters"]] for a in rulings]

    host = table_with("nukaloha/3", {})
    host.send("dispute 1 A poor title", "Player")
    host.send(f"dispute {host.send('attack Pat Foe Unarmed')['seq']} Too lucky", "Player")
    assert asked() == [True, True]
    host.send("reveal all=true")
    assert asked() == [False, False]
