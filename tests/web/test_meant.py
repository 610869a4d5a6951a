"""The page's check that an entry holds what was sent raises no false alarm, and misses no change."""

import random
from collections import Counter

import pytest

from rollkeeper.rules.lines import read_line
from rollkeeper.rules.registry import find_ruleset, newest_rulesets
from tests.support.offers import actions_of, line_of, random_values, seated, some_actions

pytestmark = pytest.mark.browser

DIFFERENCES = """async (cases) => {
  const { differenceFrom, meantBy } = await import("/static/table/meant.js");
  return cases.map(([action, given, held]) =>
    differenceFrom(held, meantBy(action, new Map(Object.entries(given)))));
}"""


def differences(page, cases):
    page.goto("/")
    return page.evaluate(DIFFERENCES, [list(case) for case in cases])


def played(ruleset):
    """Each action, the values given to it, and the commands of its entries."""
    sent = Counter()
    for seed in range(4):
        host, chance = seated(ruleset, seed), random.Random(seed)
        sheet = host.encounter.game.combatants[0].sheet.as_json()
        host.send({"join": {"name": 'O\'Neil "Doc" \\ a=b', "side": "us", "sheet": sheet}})
        for _ in range(40):
            menu, actions = some_actions(host, chance, sent)
            action = chance.choice(actions).model_dump(mode="json")
            line = line_of(action, given := random_values(action, chance))
            parts = read_line(ruleset, line).parts(host.encounter)
            yield action, given, [part.as_sent() for part in parts]
            host.send(line, menu.seat.name)
            sent[action["command"]] += 1
            if not 0 < len(host.encounter.game.combatants) <= 12:
                break


def other_than(value):
    if isinstance(value, dict):
        return value | ({"x": value["x"] + 1} if "x" in value else {"name": "Another"})
    if isinstance(value, bool):
        return not value
    return value + 1 if isinstance(value, int) else value * 2


def tampered(action, given, commands):
    """With each value that was sent changed or dropped, and each that was not sent added."""
    ((key, held),) = commands[0].items()
    for parameter in action["parameters"] if len(commands) == 1 else ():
        if (name := parameter["name"]) not in given:
            yield action, given, [{key: held | {name: True}}]
        elif name in held and parameter["kind"] != "object":
            yield action, given, [{key: held | {name: other_than(held[name])}}]
            yield action, given, [{key: {field: held[field] for field in held.keys() - {name}}}]


@pytest.mark.parametrize("ruleset", newest_rulesets(), ids=lambda ruleset: ruleset.name)
def test_an_honest_entry_passes_and_any_changed_value_is_caught(page, ruleset):
    honest = list(played(ruleset))
    false = [case for each in honest for case in tampered(*each)]
    found = zip(honest + false, differences(page, honest + false), strict=True)
    wrong = [(case[1:], fault) for n, (case, fault) in enumerate(found) if bool(fault) == (n < len(honest))]
    assert wrong == []
    kinds = {p["kind"] for action, given, _ in honest for p in action["parameters"] if p["name"] in given}
    assert kinds >= {"text", "flag", "choice", "number", "combatant"}


def test_what_the_server_writes_out_in_full_raises_no_alarm(page):
    ruleset = find_ruleset("fallout2d20")
    host = seated(ruleset)
    host.send("awardXp Marlowe 9000")
    host.send("roll 1d20 secret")
    host.send(f"dispute {host.encounter.register.seq} too lucky", "Player")

    def case(command, seat, actor=None, **given):
        action = next(each for each in actions_of(host.encounter, seat, actor) if each["command"] == command)
        parts = read_line(ruleset, line_of(action, given)).parts(host.encounter)
        return action, given, [part.as_sent() for part in parts]

    honest = [
        *(
            case("levelUp", "Player", "Marlowe", skill="sneak", perk=perk)
            for perk in ("toughness", "Yodelling")
        ),
        case("reject", "GM", dispute=str(host.encounter.register.seq), note="No", revealRoll="yes"),
        case("grant", "GM", target="Marlowe", item="Jet", count="2"),
    ]
    action, given, _ = honest[0]
    *passed, caught = differences(page, [*honest, (action, given, honest[1][2])])
    assert (passed, caught) == ([None] * 4, "holds another perk than you sent")
