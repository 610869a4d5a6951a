import random
from functools import cache
from importlib.resources import files

import pytest

from rollkeeper.base.documents import parse_document
from rollkeeper.base.refusal import Refusal
from rollkeeper.base.slots import Takes, slots
from rollkeeper.rules.commands.clock import Lapse
from rollkeeper.rules.commands.hosting import Reseal, ResealCause
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.lines import read_line, usage, write_line
from rollkeeper.rules.registry import all_rulesets, find_ruleset
from rollkeeper.rules.state.modifiers import Modifier

AWKWARD = [
    *(
        "Joe",
        "Ghoul 1",
        "O'Neil",
        "'Tis",
        "dogs'",
        "Joe’s",
        "“Doc”",
        '"Doc" M',
        "‘a’",
        "«b»",
        '6"',
        "a\\",
        "\\n",
    ),
    *(
        "sneak",
        "Secret",
        "undo",
        "npc",
        "turn",
        "effect x",
        "hp=3",
        "a=b c",
        "=",
        "Smith, J",
        ",",
        "a:b",
        ':"',
    ),
    *(
        "[OOC]",
        "{x}",
        "[",
        "}",
        "12",
        "#3",
        "-1",
        "+2",
        "null",
        "true",
        "5,7",
        "a  b",
        "a\u00a0b",
        "鬼",
        "🎲",
    ),
]
COMMANDS = [(ruleset, key) for ruleset in all_rulesets() for key in catalogue(ruleset).for_seats]


def random_fields(model, ruleset, chance):
    if model is Modifier:
        only = chance.choice([None, *ruleset.attack_kinds])
        source, value = random_text(chance), chance.randint(-9, 9)
        return {"stat": chance.choice(ruleset.stats), "value": value, "source": source, "only": only}
    given = [slot for slot in slots(model).values() if slot.required or chance.random() < 0.35]
    return {
        slot.key: [random_value(slot, ruleset, chance) for _ in range(chance.randint(0, 2))]
        if slot.many
        else random_value(slot, ruleset, chance)
        for slot in given
    }


@cache
def demo_sheets(ruleset):
    """A Fallout sheet that is wholly random is seldom valid."""
    demo = parse_document((files("rollkeeper.systems") / ruleset.name / "demo.yaml").read_text())
    return [combatant["sheet"] for combatant in demo["combatants"]]


def random_text(chance):
    return chance.choice(["", " "]).join(chance.choices(AWKWARD, k=chance.choice([1, 1, 2, 3])))


def random_value(slot, ruleset, chance):
    match slot.takes:
        case Takes.FLAG:
            return chance.random() < 0.5
        case Takes.NUMBER:
            return chance.randint(-3 if slot.signed else 1, 3)
        case Takes.CHOICE:
            return chance.choice(slot.choices)
        case Takes.OBJECT if slot.model is ruleset.sheet and chance.random() < 0.5:
            return chance.choice(demo_sheets(ruleset))
        case Takes.OBJECT:
            return random_fields(slot.model, ruleset, chance)
        case Takes.PROSE if chance.random() < 0.2:
            return f"{random_text(chance)}\n\t{random_text(chance)}"
        case _:
            return random_text(chance)


@pytest.mark.parametrize(("ruleset", "key"), COMMANDS, ids=[f"{r.name}-{key}" for r, key in COMMANDS])
def test_every_command_reads_back_from_its_line(ruleset, key):
    known, chance, valid = catalogue(ruleset), random.Random(key), 0
    for _ in range(2_000):
        try:
            command = known.read_command({key: random_fields(known.commands[key], ruleset, chance)})
        except Refusal:
            continue
        line = write_line(command)
        assert "\n" not in line
        assert read_line(ruleset, line) == command, line
        if (valid := valid + 1) == 60:
            break
    assert valid >= 10


@pytest.mark.parametrize(("ruleset", "key"), COMMANDS, ids=[f"{r.name}-{key}" for r, key in COMMANDS])
def test_usage_names_every_field(ruleset, key):
    command = catalogue(ruleset).commands[key]
    text = usage(command).lower().replace("_", "")
    for slot in slots(command).values():
        spellings = [slot.key, "|".join(slot.choices), ",".join(slot.inner)]
        assert any(spelling.lower() in text for spelling in spellings if spelling)


@pytest.mark.parametrize(
    "line",
    [
        'attack O\'Neil "Ghoul 1" Pistol sneak',
        "roll 2d6 + 3 stealth",
        "roll secret 1d20",
        "undo",
        "end they fled",
        'end "turn of the tide"',
        "correct Joe hp=12 sheet.str=6 wrong row",
        "addSeat Mia Joe Ash",
        "markAway Joe away=no",
        'reorder order=Joe,"Ghoul 1" late post',
        "addEffect Joe Psycho modifiers=damage+10/melee:Psycho until.turnEndOf=Joe",
    ],
)
def test_a_line_is_written_as_people_say_it(line):
    assert write_line(read_line(find_ruleset("nukaloha"), line)) == line


def test_the_hosts_commands_are_written_too():
    cause = next(iter(ResealCause))
    assert (write_line(Lapse()), write_line(Reseal(cause=cause))) == ("lapse", f"reseal {cause}")
