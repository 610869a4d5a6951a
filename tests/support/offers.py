"""A client that knows no rules: it reads actions as JSON, and writes lines."""

import json

import pytest

from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.views.offers.menu import Menu, variants_of
from tests.support.casts import cast_of
from tests.support.host import Host


async def _never():
    pass


def _at_once(coroutine):
    """With no event loop, since Playwright's may be running."""
    with pytest.raises(StopIteration) as done:
        coroutine.send(None)
    return done.value.value


def menu_of(encounter, seat="GM", now=0):
    seat = encounter.register.seat(seat)
    return Menu(Sight(encounter, seat.gm), seat, now, _never)


def offered_by(menu, *which):
    return _at_once(menu.actions(*which))


def listed(menu, *which):
    return [offered.action for offered in offered_by(menu, *which)]


def narrowed(menu, *line):
    return _at_once(menu.action(*line)).action


def actions_of(encounter, seat="GM", actor=None):
    return [action.model_dump(mode="json") for action in listed(menu_of(encounter, seat), actor)]


def values_of(parameter, chance):
    """Its options and its bounds. Text that has no suggestions is awkward, and then as long as it may be."""
    values = [option["value"] for option in parameter["options"]]
    if parameter["many"] and values:
        values = list(map(json.loads, values)) if parameter["kind"] == "object" else values
        return [[value] for value in values] + [values[: parameter["most"]]]
    values += [str(bound) for bound in (parameter["min"], parameter["max"]) if bound is not None]
    if parameter["kind"] == "text" and not values:
        text = f"""{chance.getrandbits(40):x} "a=b", O'Neil"""
        return [text, text.ljust(parameter["maxLength"], "x")]
    return values


def given_to(action, chance, varied=None, value=None):
    """The required parameters at their defaults, and one at `value`."""
    given = {
        p["name"]: p["default"] or values_of(p, chance)[0] for p in action["parameters"] if p["required"]
    }
    return given | ({varied: value} if varied else {})


def line_of(action, given):
    return " ".join((action["line"], *(f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in given.items())))


def random_values(action, chance):
    choices = [(p["name"], values) for p in action["parameters"] if (values := values_of(p, chance))]
    if not choices or chance.random() < 0.2:
        return given_to(action, chance)
    name, values = chance.choice(choices)
    return given_to(action, chance, name, chance.choice(values))


def seated(ruleset, seed=0, **options):
    cast = cast_of(ruleset.name)
    cast[-1] |= {"hiddenSheet": True}
    if "player_splits_damage" in ruleset.options.model_fields:
        options["playerSplitsDamage"] = True
    host = Host(*cast, ruleset=ruleset.id, seed=seed, options={"turnSeconds": 60} | options)
    host.send({"addSeat": {"name": "Player", "combatants": [c["name"] for c in cast if not c.get("npc")]}})
    return host


def some_actions(host, chance, sent):
    """Those of one command, for one seat. It leans to the fight itself, and to what it has sent least."""
    encounter = host.encounter
    commands = {way.command.key: way for way in variants_of(encounter.ruleset)}
    state = Sight(encounter, gm=False).state()
    actor = chance.choice(state.waiting_for or [c.name for c in state.combatants])
    # A player out of turn can do little but roll and dispute.
    seats = [s for s in encounter.register.seats if not s.revoked and (s.gm or actor in s.combatants)]
    menu = menu_of(encounter, chance.choice(seats[:2]).name, host.now)
    # Where a turn outlasts its attack, there is no other until someone ends it.
    weights = {
        key: 8 * w.offer.primary + 3 * (key == "endTurn") + (1 + 3 * (w.owner == "actor")) / (1 + sent[key])
        for key, w in commands.items()
    }
    for key in sorted(commands, key=lambda key: -(chance.random() ** (1 / weights[key]))):
        if offered := listed(menu, actor if commands[key].owner else None, key):
            return menu, offered
    raise AssertionError("A seat can always roll.")
