import pytest

from rollkeeper.base import limits
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.dice.notation import parse

SPELLINGS = {
    "1d20": ["d20", "1D20", " 1 d 20 ", "1 d20", "01d020", "+d20", "--d20", "１ｄ２０", "\ufeff1d20\r\n"],
    "1d20 - 2": ["1d20-2", "1d20−2", "1d20 – 2", "1d20\xa0-\t2"],
    "1d20 + -5": ["1d20+-5"],
    "2d6 * 2 / 3": ["2d6×2÷3"],
    "-(1d4 + 1) * 2": ["- ( d4+1 )*2"],
    "1d100": ["d%"],
    "4dF": ["4df", "4DF"],
    "4dc": ["4DC", "4cd", "cd4", "4 CD"],
    "4d6kh3": ["4d6k3", "4d6 k3", "4d6 KH 3"],
    "2d20kl1": ["2d20kl", "2d20 kl"],
    "4d6dl1": ["4d6d1", "4d6d", "4d6dl", "4d6pl1", "4d6 dl1"],
    "4d6dh1dl2": ["4d6ph1d2", "4d6 dh dl2"],
    "2d6!": ["2d6x", "2d6 !"],
    "2d6!!kh1": ["2d6!!k", "2d6 !!kh"],
    "2d6ro1": ["2d6ro=1"],
    "2d6rr<=2": ["2d6 rr <= 2", "2d6rr≤2"],
    "4dFro=-1": ["4dfro=-1"],
    "4d6min2max5kh3": ["4d6mi2ma5k3", "4d6kh3max5min2"],
    "5d10cs=10": ["5d10cs10"],
    "1d6[Fire] + 2[STR]": ["d6 [ Fire ]+2[STR]"],
}


def refusal_of(text):
    with pytest.raises(Refusal) as refused:
        parse(text)
    return refused.value


@pytest.mark.parametrize(("canonical", "spellings"), SPELLINGS.items())
def test_every_spelling_of_a_roll_has_the_same_canonical_form(canonical, spellings):
    for text in (canonical, *spellings):
        assert (parse(text).canonical, parse(text).label) == (canonical, None), text


@pytest.mark.parametrize(
    "label",
    [
        "Please Work",
        "kick the door",
        "2nd attack",
        "vs Ghoul 2",
        "DC 15",
        "DX",
        "max damage",
        "half-orc (raging)!",
        "attack #2",
        "İstanbul 🎲",
    ],
)
@pytest.mark.parametrize("roll", ["1d20", "1d20 + 5"])
def test_words_after_a_roll_are_its_label_as_typed(roll, label):
    notation = parse(f"{roll} {label}")
    assert (notation.canonical, notation.label) == (roll, label)


def test_anything_may_be_a_label_after_a_hash():
    assert parse("1d20# fire +5, d6").label == "fire +5, d6"
    assert parse("1d20 #").label is None


@pytest.mark.parametrize(
    "rest",
    [
        *("5", "５", "(5)", ", 5", "\u200b5", "d6", "2d6", "d 6", "dF", "cd4", "4dc", "min 10"),
        *("fire +5", "fire − 5", "fire +(d4)", "fire 2d6", "fire x2", "fire >=10", "stats k3"),
        *("fire +5 # ouch", "+ 2 k3", "+ 2 kh", "+ 2 !", "+ 2 d6", "+ 2 CD"),
    ],
)
def test_a_label_may_not_hide_part_of_the_roll(rest):
    refusal = refusal_of(f"1d20 {rest}")
    assert refusal.code == Code.INVALID_NOTATION
    assert "looks like part of the roll" in refusal.message


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("1d6r1", "ro1 for once, or rr1"),
        ("1d6 r<3", "ro<3 for once, or rr<3"),
        ("1d6 r 1", "looks like part of the roll"),
        ("1d6e6", "write 1d6!"),
        ("1d6!>4", "only the top face explodes"),
        ("2d6x2", "2d6 * 2"),
        ("2d6 x 2", "2d6 * 2"),
        ("2d20<=10", "cs<=10"),
        ("2d20 >= 10", "cs>=10"),
        ("1d20+5 adv", "2d20kh1"),
        ("4d6kh3kl1", "one keep"),
        ("4d6kh3dl1", "one keep"),
        ("4d6dl1kh2", "one keep"),
        ("4d6kh3ro1", "write 4d6ro1kh3"),
        ("4d6kh3!", "write 4d6!kh3"),
        ("4d6!ro1", "write 4d6ro1!"),
        ("4d6min2rr1", "write 4d6rr1min2"),
        ("4d6cs>3kh2", "write 4d6kh2cs>3"),
        ("2d6ro1ro2", "ro<3"),
        ("2d6!!!", "one ! or one !!"),
        ("2d6cs1cs2", "one cs"),
        ("2d6cs", "needs a number"),
        ("2d6min2min3", "one min"),
        ("2d6min5max2", "minimum is above the maximum"),
        ("1d1!", "never stop"),
        ("1d1rr1", "never stop"),
        ("1d6rr<7", "never stop"),
        ("1dFrr<=1", "never stop"),
        ("4dckh1", "no modifiers"),
        ("4cd4", "twice"),
        ("1d0", "no faces"),
        ("1d6/0", "could be 0"),
        ("6/(1d2-1)", "could be 0"),
        ("6/1dc", "could be 0"),
        ("6/1d6cs6", "could be 0"),
        ("6/1d6!dl1", "could be 0"),
        ("", "Expected dice or a number"),
        ("1d20 +", "Expected dice or a number"),
        ("fireball", '"fireball"'),
        ("(1d6", 'Expected ")"'),
        ("1d6)", "closes nothing"),
        ("1d6[]", "as a tag"),
        ("1d6[fire", "as a tag"),
        ("1d6*1.5", "Numbers are whole"),
        ("1d20fire", '"fire"'),
        ("1d20 one\ntwo", "one line"),
        ("1d20[one\ttwo]", "one line"),
        ("1d20 # \x1b[2J", "cannot be printed"),
        ("1d20 # \u202e02", "cannot be printed"),
        ("1d20 # \udc80", "cannot be printed"),
    ],
)
def test_unclear_notation_is_refused_with_the_way_out(text, hint):
    refusal = refusal_of(text)
    assert refusal.code == Code.INVALID_NOTATION
    assert hint in refusal.message


@pytest.mark.parametrize(
    ("within", "past", "limit"),
    [
        ("1d6 " + "a" * 496, "1d6 " + "a" * 497, "500 characters"),
        ("+".join(["d6"] * 125), "+".join(["d6"] * 126), "500 characters"),
        ("(" * 20 + "1" + ")" * 20, "(" * 21 + "1" + ")" * 21, "20 deep"),
        ("600d6+400d6", "600d6+401d6", "1,000 dice"),
        ("1d1000000", "1d1000001", "1,000,000 sides"),
        ("118d6!+82d6", "118d6!+83d6", "12,000"),
        ("1d6min101000000", "1d6min101000001", "101,000,000"),
        (str(limits.SAFE_INTEGER), str(limits.SAFE_INTEGER + 1), "limit on a total"),
        (f"-{limits.SAFE_INTEGER - 6}-1d6", f"-{limits.SAFE_INTEGER - 5}-1d6", "limit on a total"),
    ],
    ids=lambda text: text[:20],
)
def test_each_limit_is_reached_and_then_refused_by_name(within, past, limit):
    canonical = parse(within).canonical
    assert parse(canonical).canonical == canonical
    refusal = refusal_of(past)
    assert refusal.code == Code.LIMIT_EXCEEDED
    assert limit in refusal.message
