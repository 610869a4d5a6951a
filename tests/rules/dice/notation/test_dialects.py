"""Habits from other dice tools: refused where they would roll something else, and nowhere else."""

import pytest
from typer.testing import CliRunner

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.main import application
from rollkeeper.rules.dice.notation import parse


def hint_for(text):
    with pytest.raises(Refusal) as refused:
        parse(text)
    assert refused.value.code == Code.INVALID_NOTATION
    return refused.value.message


@pytest.mark.parametrize(
    ("label", "hint"),
    [
        ("t8", "write cs>=8"),
        ("T8, stealth", "write cs>=8"),
        ("tl3", "write cs<=3"),
        ("k3t8", "write cs>=8"),
        ("t8 f1", '"f1" deducts failures'),
        ("t7ds10", "twice"),
        ("ie", "write !"),
        ("ie10 fire", "if 10 is the top face"),
        ("e", "only once"),
        ("xo fire", "only once"),
        ("ra6", "only once"),
        ("ir2", "write rr<=2"),
        ("irg9", "write rr>=9"),
        ("rg9", "write ro>=9"),
        ("km3", "dh and dl"),
        ("adv1", "dl1 (and roll 1 more)"),
        ("b1", "botches"),
        ("b t8", "botches"),
        ("cf1", "fumbles"),
        ("even", "even or odd"),
        ("!p", "Roll20"),
        ("mt", "matching"),
        ("sd", "sorts"),
        ("p1", "by their value"),
        ("rol1", "Avrae"),
    ],
)
@pytest.mark.parametrize("roll", ["5d10", "5d10 + 2", "5d10[cold]"])
def test_a_label_that_begins_with_another_tools_modifier_is_one_only_in_version_1(roll, label, hint):
    assert hint in hint_for(f"{roll} {label}")
    assert parse(f"{roll} {label}", strict=False).label == label
    assert parse(f"{roll} # {label}").label == label


@pytest.mark.parametrize(
    ("text", "hint", "in_version_1"),
    [
        ("3#1d12", 'Roll "1d12" by itself', "3"),
        ("3 # D20+5 bite", 'Roll "D20+5 bite"', "3"),
        ("6#(2+4dF)", "repeats a roll", "6"),
        ("2#cd4", "repeats a roll", "2"),
        ("1d8 ! sneaking", "write # in its place", "1d8!"),
        ("1d4 + 1d8 !! 2nd try", "write !! straight after", "1d4 + 1d8!!"),
        ("1d20cs>19+5", "write 1d20 + 5.", "1d20cs>19 + 5"),
        ("5+d20cs20-1d4", "write 5 + 1d20 - 1d4.", "5 + 1d20cs=20 - 1d4"),
        ("(1d20cs>19)+5", "write (1d20) + 5.", "(1d20cs>19) + 5"),
        ("2d20kh1cs>19+5", "write 2d20kh1 + 5.", "2d20kh1cs>19 + 5"),
    ],
)
def test_what_means_something_else_elsewhere_is_rolled_only_in_version_1(text, hint, in_version_1):
    assert hint in hint_for(text)
    assert parse(text, strict=False).canonical == in_version_1


@pytest.mark.parametrize(
    "text",
    [
        *("1d20cs>=15", "1d20cs>=15 to hit", "5d10cs>=8 + 1", "1d8cs>=6 + 1d10cs>=6", "1d20cs>=15 * 2d6 + 1"),
        *("1d6 !", "1d8! sneaking", "1d8 ! + 2 fire", "4d6 ! k3 stats", "1d8 ! # sneaking", "1d8 !sneaking"),
        *("3 # flat damage", "3 # DC 15", "1d4 # 1d6 next time", "2d6mi2", "4d6!pl1", "2d6rr1"),
        *("1d20 t-rex bite", "1d20 I attack", "1d20 odd noise", "1d20 even so", "1d20 Ms Marvel"),
        *("1d20 e-mail", "1d20 i.e. luck", "1d20 die", "1d20 sad", "1d20 C3PO", "1d20 vs t8", "1d20 bé"),
    ],
)
def test_what_means_what_it_rolls_is_read_alike_in_every_version(text):
    assert parse(text) == parse(text, strict=False)


@pytest.mark.parametrize(
    ("text", "offered", "never"),
    [
        ("3d6>3", ["cs>3", "cs>=3"], []),
        ("3d6 < 3", ["cs<3", "cs<=3"], []),
        ("3d6>=3", ["cs>=3"], ["cs>3"]),
        ("2d8r<2", ["ro<2", "rr<2", "ro<=2", "rr<=2"], []),
        ("4d6 r2", ["ro2", "rr2", "ro<=2"], []),
        ("4d6df=1", ["deducts failures"], ["dl1"]),
        ("4d6cs>3df=1", ["deducts failures"], ["dl1"]),
        ("4d6k>3", ["by their value"], ["cs>"]),
        ("5d10t8", ["cs>=8"], []),
        ("1d6!>4", [], ["write"]),
        ("1d6e1", [], ["write"]),
        ("1d6!!6", ["write 1d6!!."], []),
        ("2d6x>2", [], ["*"]),
        ("4d6 k3 ! stats", ["write # in its place"], ["4d6!kh3"]),
        ("1d20 + 5 ! sneaking", ["write # in its place"], []),
    ],
)
def test_a_hint_does_not_change_the_roll(text, offered, never):
    hint = hint_for(text)
    assert [spelling for spelling in offered + never if spelling in hint] == offered


@pytest.mark.parametrize("command", ["roll", "odds"])
def test_the_command_line_is_strict(command):
    result = CliRunner().invoke(application(("roll", "odds")), [command, "5d10", "t8", "--json"])
    assert result.exit_code != 0
    assert "cs>=8" in result.stdout
