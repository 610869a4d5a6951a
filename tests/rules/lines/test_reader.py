import shlex

import pytest

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.lines import read_line, read_words, usage
from rollkeeper.rules.lines.words import split
from rollkeeper.rules.registry import find_ruleset
from tests.support.fight import but
from tests.support.nukaloha import HIT_FOR_62, ghoul, joe, nukaloha

NUKALOHA = find_ruleset("nukaloha")
SHOT = {"actor": "Joe", "target": "Ghoul 1", "weapon": "Pistol"}
PSYCHO = {"stat": "damage", "value": 10, "source": "Psycho"}
STATS = {"str": 1, "per": 2, "agl": 3, "lck": 4, "level": 5, "maxHp": 6}


def sent(line):
    return read_line(NUKALOHA, line).as_sent()


def refused(line):
    with pytest.raises(Refusal) as caught:
        read_line(NUKALOHA, line)
    return caught.value


@pytest.mark.parametrize(
    "line",
    [
        'attack Joe "Ghoul 1" Pistol sneak',
        "attack Joe 'Ghoul 1' Pistol sneak",
        "Attack Joe “Ghoul 1” Pistol Sneak",
        "attack Joe ‘Ghoul 1’ Pistol sneak=yes",
        "attack Joe „Ghoul 1“ Pistol sneak non-lethal=no",
        '  attack sneak\tJoe\u00a0Pistol target="Ghoul 1"\n',
        "attack {actor: Joe, target: Ghoul 1, weapon: Pistol, sneak: true}",
        '{"attack": {"actor": "Joe", "target": "Ghoul 1", "weapon": "Pistol", "sneak": true}}',
        "{“attack”: {“actor”: “Joe”, “target”: “Ghoul 1”, “weapon”: “Pistol”, “sneak”: true}}",
    ],
)
def test_one_attack_can_be_typed_in_many_ways(line):
    assert sent(line) == {"attack": SHOT | {"sneak": True}}


@pytest.mark.parametrize("name", ["endTurn", "end-turn", "END_TURN", "endturn", "end turn"])
def test_a_commands_name_takes_any_case_and_separator(name):
    assert sent(f"{name} joe") == {"endTurn": {"actor": "joe"}}


LINES = [
    ("undo", {}),
    ("undo wrong target", {"reason": "wrong target"}),
    ("end they fled", {"reason": "they fled"}),
    ("roll 2d6 + 3 stealth", {"notation": "2d6 + 3 stealth"}),
    ("roll d6cs=6", {"notation": "d6cs=6"}),
    ("roll secret 2d6 + 3", {"notation": "2d6 + 3", "secret": True}),
    ("roll 1d20 secret", {"notation": "1d20", "secret": True}),
    ('roll "1d20 secret door" actor=Joe', {"notation": "1d20 secret door", "actor": "Joe"}),
    ('correct Joe hp=12 reason="wrong row"', {"name": "Joe", "hp": 12, "reason": "wrong row"}),
    ("correct Joe sheet.str=6 a perk", {"name": "Joe", "sheet": {"str": 6}, "reason": "a perk"}),
    (
        "correct Joe max-hp=9 status=Down x",
        {"name": "Joe", "sheet": {"maxHp": 9}, "status": "down", "reason": "x"},
    ),
    ("damage Joe 5 fell off the roof", {"target": "Joe", "amount": 5, "reason": "fell off the roof"}),
    ("addSeat Mia Joe", {"name": "Mia", "combatants": ["Joe"]}),
    ('addSeat Mia Joe, Ash "Smith, J"', {"name": "Mia", "combatants": ["Joe", "Ash", "Smith, J"]}),
    ('reorder order=Joe,"Ghoul 1" order=Ash late', {"order": ["Joe", "Ghoul 1", "Ash"], "reason": "late"}),
    ("markAway Joe away=no", {"name": "Joe", "away": False}),
    ("changeOptions turnSeconds=off holiday", {"options": {"turnSeconds": 0}, "reason": "holiday"}),
    (
        "addEffect Joe Psycho modifiers=damage+10:Psycho until.turnEndOf=Joe",
        {"target": "Joe", "name": "Psycho", "modifiers": [PSYCHO], "until": {"turnEndOf": "Joe"}},
    ),
    (
        'addEffect Joe Rage modifiers=damage+10/melee:Psycho,tohit-5:"Red mist"',
        {"target": "Joe", "name": "Rage"}
        | {"modifiers": [PSYCHO | {"only": "melee"}, {"stat": "toHit", "value": -5, "source": "Red mist"}]},
    ),
    (
        "join Rat pests npc str=1 per=2 agl=3 lck=4 level=5 maxHp=6",
        {"name": "Rat", "side": "pests", "npc": True, "sheet": STATS},
    ),
    (
        "join Rat pests '{str: 1, per: 2, agl: 3, lck: 4, level: 5, maxHp: 6}'",
        {"name": "Rat", "side": "pests", "sheet": STATS},
    ),
]


@pytest.mark.parametrize(("line", "fields"), LINES)
def test_a_line_means_what_it_says(line, fields):
    assert sent(line) == {line.split()[0]: fields}


@pytest.mark.parametrize(("line", "fields"), LINES)
def test_a_shell_may_split_the_line_first(line, fields):
    assert read_words(NUKALOHA, [line]).as_sent() == {line.split()[0]: fields}
    assert read_words(NUKALOHA, shlex.split(line)).as_sent() == {line.split()[0]: fields}


@pytest.mark.parametrize(
    ("ruleset", "line", "fields"),
    [
        ("d100", "move Ash 5,-7", {"to": {"x": 5, "y": -7}}),
        ("d100", "move Ash to.x=5 to.y=7", {"to": {"x": 5, "y": 7}}),
        ("fallout2d20", "move Ash 2 prone", {"to": 2, "prone": True}),
        ("fallout2d20", "test Ash small-guns 3", {"skill": "smallGuns", "difficulty": 3}),
        ("fallout2d20", "first aid Ash Joe Heal", {"target": "Joe", "goal": "heal"}),
    ],
)
def test_each_system_has_lines_of_its_own(ruleset, line, fields):
    assert list(read_line(find_ruleset(ruleset), line).as_sent().values()) == [{"actor": "Ash"} | fields]


def test_apostrophes_are_not_quotes():
    assert sent("attack O'Neil 'Ghoul 1' \"Joe's gun\"")["attack"] == SHOT | {
        "actor": "O'Neil",
        "weapon": "Joe's gun",
    }
    assert sent("end it's Joe's turn, 'tis said")["end"] == {"reason": "it's Joe's turn, 'tis said"}
    assert sent("remove ‘Joe’s dog’")["remove"] == {"name": "Joe’s dog"}


def test_a_curled_apostrophe_finds_the_name_with_a_straight_one():
    fight = nukaloha(joe | {"name": "O'Neil"}, ghoul)
    fight.attack(**sent("attack o’neil Ghoul Pistol")["attack"], dice=HIT_FOR_62)
    assert fight["Ghoul"].hp == 200 - 62


def test_free_text_is_kept_as_typed():
    assert sent('end he said  "run", [OOC] a 6" gap') == {"end": {"reason": 'he said  "run", [OOC] a 6" gap'}}


def test_quotes_keep_a_name_from_being_an_option():
    assert sent('attack Joe "Sneak" Pistol') == {"attack": SHOT | {"target": "Sneak"}}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("attack Joe Ghoul", "weapon is required."),
        ("attack Joe Ghoul 1 Pistol", "'Pistol' is left over. Put quotes around"),
        ("attack Joe Ghoul Pistol snek", 'Did you mean "sneak"?'),
        ("attack Joe Ghoul wepon=Pistol", 'Did you mean "weapon"?'),
        ('attack Joe "Ghoul 1 Pistol', "never closed"),
        ("attack Joe Ghoul Pistol sneak sneak=no", "sneak is given twice"),
        ("attack Joe Ghoul Pistol modifiers=damage+10", "as in damage+10:Psycho"),
        ("attack Joe Ghoul Pistol modifiers=speed+1:Jet", 'cannot be "speed"'),
        ("correct Joe hp= 12 oops", "hp is empty"),
        ("correct Joe hp=+5 oops", "not a change"),
        ("join Ann players sheet.weapons[0].wpn=5", "a list is given whole"),
        ("correct Joe sheet={str: 5 oops", "never closed"),
        ("correct Joe sheet={str: 5} str=6 oops", "sheet.str is given twice"),
        ("damage Joe lots fell", "amount should be a whole number"),
        ("roll 1d20 secret door", "write secret=yes"),
        ("uphold 7 no need to undo", "write undo=yes"),
        ("uphold 7 don't undo", "write undo=yes"),
        ("undo 3", "would only be the reason"),
        ("skip Joe", "left over"),
    ],
)
def test_a_doubtful_line_is_refused_with_its_usage(line, cause):
    message = refused(line).message
    assert cause in message
    assert message.endswith(f" Usage: {usage(catalogue(NUKALOHA).commands[line.split()[0]])}")


def test_an_unknown_command_gets_the_nearest():
    refusal = refused("atack Joe Ghoul Pistol")
    assert (refusal.code, refusal.message[-22:]) == (Code.UNKNOWN_COMMAND, 'Did you mean "attack"?')


@pytest.mark.parametrize("line", ["lapse", "rotateKey", '{"lapse": {}}'])
def test_the_hosts_commands_cannot_be_typed(line):
    assert refused(line).code is Code.UNKNOWN_COMMAND


def test_an_empty_line_lists_commands():
    assert "attack" in refused(" ").message


def test_usage_says_the_reason_last():
    commands = catalogue(NUKALOHA).commands
    assert usage(commands["damage"]) == "damage TARGET AMOUNT REASON... [corrects=N]"
    assert usage(commands["useItem"]) == "useItem ACTOR ITEM [TARGET]"


@pytest.mark.parametrize("filler", ["'a ", "[", '"', "a,", " “", "{a: ", "x=", ",«"])
def test_a_huge_line_is_refused(filler):
    assert len(refused("addSeat Mia combatants=" + filler * 100_000).message) < 1_000


@pytest.mark.parametrize(
    "notation",
    ["{1d8!,1d6!}kh1", "{1d8,1d6}", "{d20,d20}kl1+2", "{ 1d8, 1d6 }kh1", "{(1d4+1),d%}kh1", "{4dF,2}kh1"],
)
def test_a_group_of_dice_is_not_taken_for_json(notation):
    assert sent(f"roll {notation}") == {"roll": {"notation": notation}}
    assert read_words(NUKALOHA, ["roll", notation]).notation == notation
    assert sent(f"roll secret {notation}") == {"roll": {"notation": notation, "secret": True}}


@pytest.mark.parametrize("line", ["roll DICE", "correct Joe sheet.rolls.wild.notation=DICE a wild card"])
def test_a_group_of_dice_is_refused_for_what_it_is(line):
    fight = nukaloha(but(joe, rolls=[{"name": "wild", "notation": "1d6"}]), ghoul)
    with pytest.raises(Refusal, match="groups rolls as Roll20"):
        fight.run.step(read_line(NUKALOHA, line.replace("DICE", "{1d8!,1d6!}kh1")))


@pytest.mark.parametrize("fields", ["{notation: 1d6}", '{"notation": "1d6"}', "{ notation : 1d6 }"])
def test_a_roll_still_takes_its_fields_as_an_object(fields):
    assert sent(f"roll {fields}") == {"roll": {"notation": "1d6"}}


def test_an_object_after_a_command_with_one_field_is_that_field():
    ruleset, fog = find_ruleset("nukaloha"), "{name: Fog, rules: [{stat: toHit, add: -5}]}"
    assert read_line(ruleset, f"addHouseRule {fog}") == read_line(ruleset, f"addHouseRule rule={fog}")


def test_an_object_that_a_shell_kept_whole_is_still_an_object():
    assert read_words(find_ruleset("nukaloha"), ["roll", "{notation: 1d6, label: A d6}"]).label == "A d6"


def test_a_line_may_have_as_many_words_as_the_manual_says_and_no_more():
    assert len(list(split("a " * 5_000))) == 5_000
    with pytest.raises(Refusal, match="5,000"):
        list(split("a " * 5_001))
