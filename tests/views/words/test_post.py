import random
import re
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from rollkeeper.base.names import fold
from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.dice.source import DealtDice
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.decide import Past, decide
from rollkeeper.rules.engine.event import Glimpsed
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.views.words.events import text_of
from rollkeeper.views.words.markup import PostFormat, length_of
from rollkeeper.views.words.post import post
from rollkeeper.views.words.story import Passage, Story, points_of, sequels_of
from tests.support.casts import cast_of, each_system
from tests.support.fight import Fight, refused
from tests.support.nukaloha import HIT_FOR_62, ghoul, in_round_two, joe, leilani
from tests.support.random_play import random_command

RECEIPT = f"rk1-{'a' * 24}-9-{'b' * 52}-{'c' * 103}"
SITE = "https://dice.example"
LINKS = [f"{SITE}/e/{'a' * 24}", f"{SITE}/r/{RECEIPT}"]
WORKING = (
    "To-Hit: d100 64 + PER 7×10 + LCK 4×10 = 174. To-Dodge: d100 53 + AGL 6×10 + LCK 1×10 = 123. Attack: 51. "
    "Damage: d20 15 + PER 7 + WPN 12 + level 14×2 = 62."
)


def story(entries, state, **more):
    """`entries` maps each seq to its events."""
    about = defaultdict(list)
    for seq, events in entries.items():
        for event in events:
            about[event.refers_to()].append((seq, event))
    passages = [Passage(seq, points_of(events), sequels_of(about[seq])) for seq, events in entries.items()]
    return Story(passages, state, "a" * 24, RECEIPT, **more)


def latest(fight, **more):
    return story({fight.register.seq: fight.events}, fight.state, **more)


@pytest.fixture
def shot():
    fight = in_round_two(joe, ghoul, leilani, turn_seconds=0)
    fight.attack("Joe", "Ghoul", dice=HIT_FOR_62)
    return fight


def test_a_post_gives_the_roll_its_working_hp_who_is_next_and_the_receipt(shot):
    assert post(latest(shot), PostFormat.PLAIN).splitlines() == [
        "#9 Joe attacks Ghoul with Pistol: 174 against 123, a hit for 62. " + WORKING,
        "· Ghoul takes 62 damage and has 138 HP.",
        "HP: Joe (150/150), Ghoul (138/200), Leilani (90/90)",
        "Next: Ghoul, in round 2.",
        f"Receipt: {RECEIPT}",
    ]


@pytest.mark.parametrize(
    ("written_in", "last_line"),
    [
        (PostFormat.PLAIN, f"Receipt: {LINKS[1]}"),
        (PostFormat.DISCORD, f"**Receipt:** <{LINKS[1]}>"),
        (PostFormat.BBCODE, f"[b]Receipt:[/b] [url]{LINKS[1]}[/url] {RECEIPT}"),
    ],
)
def test_with_a_public_address_the_receipt_is_a_link(shot, written_in, last_line):
    text = post(latest(shot, public_url=f"{SITE}/"), written_in)
    assert text.splitlines()[-1] == last_line
    assert LINKS[0] in text


def test_a_post_that_fits_exactly_loses_nothing(shot):
    whole = post(latest(shot), PostFormat.DISCORD)
    assert post(latest(shot), PostFormat.DISCORD, length_of(whole)) == whole


def test_a_shorter_post_drops_the_working_keeps_the_totals_and_says_so(shot):
    text = post(latest(shot), PostFormat.PLAIN, 450)
    assert "174 against 123, a hit for 62.\n" in text
    assert "Left out to fit: the working, the HP of 1 more.\n" in text


def test_a_length_too_small_is_refused_with_one_that_will_do(shot):
    with pytest.raises(Refusal) as caught:
        post(latest(shot), PostFormat.BBCODE, 100)
    needed = int(re.search(r"needs (\d+)", caught.value.message)[1])
    assert length_of(post(latest(shot), PostFormat.BBCODE, needed)) == needed
    with refused("LIMIT_EXCEEDED"):
        post(latest(shot), PostFormat.BBCODE, needed - 1)


def test_a_long_reason_is_shortened_before_any_working_goes(shot):
    entries = {9: shot.events, 10: shot.undo(reason="why " * 500)}
    text = post(story(entries, shot.state), PostFormat.PLAIN, 2000)
    assert WORKING in text
    assert re.search(r'undoes entry 9: "(why ){49}why…"\.', text)
    assert "Left out to fit: the ends of long text." in text


def test_the_largest_fight_starts_within_discords_length():
    fight = Fight("nukaloha", joe, ghoul | {"count": 199})
    fight.start()
    text = post(latest(fight), PostFormat.DISCORD, 2000)
    assert "Joe, Ghoul 1, Ghoul 2 and 197 more, in round 1" in text


def test_an_entry_of_mere_bookkeeping_still_has_its_line():
    fight = in_round_two(joe, ghoul)
    fight.extend_turn(seconds=60)
    assert re.match(
        r"#7 The turn lapses on \d{4}-\d\d-\d\d at \d\d:\d\d UTC\.\n", post(latest(fight), PostFormat.PLAIN)
    )


PIECES = [
    *(
        "@everyone",
        "@here",
        "<@1>",
        "<@&2>",
        "<#3>",
        "</roll:4>",
        "<t:5>",
        "<:a:6>",
        "@Mia",
        "&#64;",
        "&commat;",
    ),
    *(
        "**",
        "*",
        "_",
        "__",
        "~~",
        "||",
        "`",
        "```",
        "\\",
        "> ",
        "# ",
        "-# ",
        "1. ",
        "[x](y)",
        "![",
        "<b>",
        "<!--",
    ),
    *(
        "[b]",
        "[/b]",
        "[/i]",
        "[url=x]",
        "[*]",
        "[",
        "]",
        "http://",
        "www.",
        "a.io",
        "mailto:x",
        ":smile:",
        ":",
    ),
    *(
        '"',
        "”",
        "'",
        "#7 Joe rolls 20.",
        "Receipt: ",
        "· ",
        "🎲",
        "é",
        "\u200b",
        "\xa0",
        " ",
        "Joe",
        "7",
        ".",
    ),
]
awkward = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join).filter(str.strip)
OWN_START = re.compile(
    r"(#\d+( \([a-z0-9#, ]+\))?|·|(HP|Next)( as of #\d+)?:|Follow:|Left out to fit:|Receipt:) "
)
LIVE = re.compile(r"[@\[\]]|<[^\d=\s]|://|:\w+:|\w\.\w|&#?\w+;")
MARKDOWN = MarkdownIt("commonmark").enable(["strikethrough", "table"])


def played(system, names, said, seed):
    """A fight in which everything that a user names or says is awkward."""
    # Numbered, since two sides that differ only in punctuation are refused.
    sides = [f"{number}{name[:70]}" for number, name in enumerate(names)]
    cast = [
        one
        | {"name": name, "side": sides[one["side"] == cast_of(system)[0]["side"]]}
        | {"sheet": one["sheet"] | {"weapons": [one["sheet"]["weapons"][0] | {"name": names[-1]}]}}
        for one, name in zip(cast_of(system), names, strict=False)
    ]
    encounter, past, chance, entries = Fight(system, *cast).run.encounter, Past(), random.Random(seed), {}
    note = f"{said}\n\n{said}\r\n{said * 3}"
    scripted = [
        {"start": {}},
        {"roll": {"notation": "2d6[*x* @y]+1", "label": said}},
        {"damage": {"target": names[0], "amount": 1, "reason": note}},
        {"undo": {"reason": note}},
        {"dispute": {"entry": 2, "note": note, "onBehalfOf": names[1]}},
    ]
    known = catalogue(encounter.ruleset)
    for step in range(14):
        command = known.read_command(scripted[step]) if step < 5 else random_command(encounter, chance, cast)
        try:
            outcome = decide(
                encounter, command, encounter.register.seats[0], DealtDice(chance.randbytes(32)), 0, past
            )
        except Refusal:
            assert step >= 5
            continue
        past.keep(outcome)
        encounter = outcome.after
        entries[encounter.register.seq] = outcome.events
    return story(entries, Sight(encounter, gm=True).state(), public_url=SITE)


def read_as_markdown(text):
    """What a reader sees, having checked that the only spans are the post's own."""
    opening, inline, closing = MARKDOWN.parse(text)
    assert (opening.type, closing.type) == ("paragraph_open", "paragraph_close")
    kinds = "".join(SPANS.get(t.type, "?") for t in inline.children if t.type != "text" or t.content)
    assert all(re.fullmatch(r"(Btb)?t(Iti|Ltl)?", line) for line in kinds.split("\n")), kinds
    assert [token.attrs["href"] for token in inline.children if token.type == "link_open"] in (LINKS, [])
    # Discord's spoilers are no part of CommonMark.
    assert "|" not in re.sub(r"\\.", "", text)
    return "".join("\n" if token.type == "softbreak" else token.content for token in inline.children)


SPANS = {"text": "t", "softbreak": "\n", "link_open": "L", "link_close": "l"}
SPANS |= {"strong_open": "B", "strong_close": "b", "em_open": "I", "em_close": "i"}


def read_as_bbcode(text):
    # Only here is the receipt printed again beside its link.
    text = text.replace(f"[/url] {RECEIPT}", "[/url]")
    for line in text.split("\n"):
        assert re.fullmatch(r"(\[b\][^][]+\[/b\])?[^][]+(\[(i|url)\][^][]+\[/\3\])?", line), line
    return re.sub(r"\[/?\w+\]", "", text)


READERS = {PostFormat.PLAIN: str, PostFormat.DISCORD: read_as_markdown, PostFormat.BBCODE: read_as_bbcode}


@each_system
@settings(max_examples=25)
@given(
    names=st.lists(awkward, min_size=4, max_size=4, unique_by=fold),
    said=awkward,
    seed=st.integers(0, 1000),
    share=st.integers(30, 100),
)
def test_awkward_text_stays_text_at_any_length(system, names, said, seed, share):
    told = played(system, names, said, seed)
    plain = post(told, PostFormat.PLAIN)
    for written_in, read in READERS.items():
        whole = post(told, written_in)
        assert read(whole) == plain
        longest = length_of(whole) * share // 100
        try:
            text = post(told, written_in, longest)
        except Refusal as refusal:
            longest = int(re.search(r"needs ([\d,]+)", refusal.message)[1].replace(",", ""))
            text = post(told, written_in, longest)
        assert len(text.encode("utf-16-le")) <= 2 * longest
        seen = read(text)
        assert all(map(OWN_START.match, seen.splitlines()))
        assert not LIVE.search(seen.replace(LINKS[0], "").replace(LINKS[1], ""))
        assert ("\nLeft out to fit: " in seen) == (text != whole)
        assert seen.endswith(RECEIPT)
        assert totals_missing(told, seen) == []


def totals_missing(told, seen):
    """The lines that hold a result and are not in the post, whatever became of the users' own text."""

    def bare(text):
        return re.sub(r'"[^"]*"|\W', "", text)

    lines = [bare(line) for line in seen.splitlines()]
    headlines = [
        p.sentence.headline for passage in told.passages for p in passage.points if not p.sets_the_scene
    ]
    return [headline for headline in headlines if not any(bare(headline) in line for line in lines)]


@pytest.mark.parametrize("kind", ["attacked", "attackTested"])
def test_an_attack_on_a_hidden_sheet_reads_alike_in_every_system(kind):
    seen = Glimpsed(stands_for=kind, subject="Joe", against="Boss", landed=True)
    assert text_of(seen) == "Joe attacks Boss: a hit. The working is hidden."
