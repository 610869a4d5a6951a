"""A client that knows no rules: it reads actions as JSON, and writes lines."""

import asyncio
import json

from rollkeeper.offers.menu import Menu
from rollkeeper.table.secrecy.sight import Sight


async def _never():
    pass


def menu_of(encounter, seat="GM", now=0):
    seat = encounter.table.seat(seat)
    return Menu(Sight(encounter, seat.gm), seat, now, _never)


def listed(menu, *which):
    return [offered.action for offered in asyncio.run(menu.actions(*which))]


def narrowed(menu, *line):
    return asyncio.run(menu.action(*line)).action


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


def line_of(action, chance, varied=None, value=None):
    """With the required parameters at their defaults, and one at `value`."""
    given = {
        p["name"]: p["default"] or values_of(p, chance)[0] for p in action["parameters"] if p["required"]
    }
    given |= {varied: value} if varied else {}
    return " ".join((action["line"], *(f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in given.items())))


def random_line(action, chance):
    choices = [(p["name"], values) for p in action["parameters"] if (values := values_of(p, chance))]
    if not choices or chance.random() < 0.2:
        return line_of(action, chance)
    name, values = chance.choice(choices)
    return line_of(action, chance, name, chance.choice(values))
