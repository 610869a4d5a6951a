"""The picker's two screens, drawn from `actions` and `action`: a menu, and one action's form."""

import json
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import NamedTuple, Self

import discord

from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.discord.controls import LONGEST_VALUE, Control, Item, button, option, select, view_of
from rollkeeper.clients.discord.text import (
    DICE,
    STANDING,
    clipped,
    dice_of,
    die_of,
    escaped,
    pages_of,
    standing_of,
)

_OPTION = "{ value label face }"
STATE = f"seq state {{ waitingFor {DICE} {STANDING} }}"
COMBATANT = f"combatant(name: $actor) {{ place {{ label }} {STANDING} }}"
LISTED = "id command actor label group cost primary line upFront { name } asksMore"
DETAILED = f"""actor label help cost
    parameters {{ name label help kind required secondary many most default min max within around {{ label }}
        options {_OPTION} guesses {_OPTION} }}
    odds {{ hit {{ percent }} critical {{ percent }} drop {{ percent }} damage {{ mean {{ decimal }} }}
        leftOut {{ text }} }}"""

# The first character of an option's value says what choosing it does, and the rest says with what.
VALUE, LEAVE_OUT, TYPE, OPEN, YES, NO = "=-?#+!"
# A menu's subject when it has no combatant.
TABLE = "table"

_LONGEST_FOOTER = 2048
_FREE_FORM = ("text", "point", "object")
_LONGEST_RANGE = 24
# Of a message's five rows, the form's other two hold its remaining options and its buttons.
_SELECTS = 3
_BUTTONS = 5

Value = str | list[str]


class Screen(NamedTuple):
    embed: discord.Embed
    view: discord.ui.View


@dataclass(frozen=True)
class FormValues:
    """An action's line and the values chosen so far. It is kept in the form's footer, and nowhere else."""

    start: str
    given: dict[str, Value] = field(default_factory=dict)

    @classmethod
    def shown_in(cls, message: discord.Message) -> Self:
        start, *pairs = (message.embeds[0].footer.text or "").split("\n")
        return cls(start, {name: json.loads(value) for name, value in (p.split("=", 1) for p in pairs)})

    def but(self, name: str, value: Value | None) -> Self:
        return replace(self, given={k: v for k, v in (self.given | {name: value}).items() if v})

    def joined(self, between: str = " ") -> str:
        pairs = (f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in self.given.items())
        return between.join((self.start, *pairs))

    @property
    def digest(self) -> str:
        return sha256(self.joined().encode()).hexdigest()[:12]


def menu(control: Control, found: Json, actor: str | None, actors: dict[str, str], page: int = 0) -> Screen:
    """`control.subject` says whose it is. `actors` are those whom the seat can turn to."""
    actions, state = found["actions"], found["state"]
    lines = [f"**Now:** {standing_of(found['combatant'])}"] if actor else []
    if shared := standing_of(state):
        lines.append(f"**Table:** {shared}")
    if state["waitingFor"]:
        lines.append(f"**Waiting for:** {escaped(', '.join(state['waitingFor']))}")
    quick = [a for a in actions if a["primary"] or a["command"] == "endTurn"][:_BUTTONS]
    buttons = [button(control.to("quick", a["id"]), a["label"], a["primary"]) for a in quick]
    listed = [
        option(VALUE + a["id"], a["label"], " · ".join(filter(None, (a["group"], a["cost"]))))
        for a in actions
    ]
    others = [option(VALUE + key, name) for key, name in actors.items() if name != actor]
    view = view_of(
        buttons,
        [select(control.to("action"), "Every action…", listed, page)] if listed else [],
        [select(control.to("actor"), "Act for…", others, page)] if others else [],
    )
    return Screen(_embed(actor or "The table", lines + dice_of(state)), view)


def form(
    control: Control, found: Json, filled: FormValues, focus: str = "", page: int | None = None
) -> Screen:
    """`control.subject` is the action's id. `focus` names a parameter that must have a row, at that page."""
    action = found["action"]
    parameters = action["parameters"]
    for each in parameters:
        if each["required"] and each["name"] not in filled.given:
            filled = filled.but(each["name"], each["default"])
    main = [p for p in parameters if not p["secondary"]]
    rows = [p for p in main if _listed(p)][:_SELECTS]
    if opened := [p for p in parameters if p["name"] == focus and p not in rows and _listed(p)]:
        rows = rows[: _SELECTS - 1] + opened
    typed = [p for p in main if not _listed(p)][: _BUTTONS - 2]
    rest = [_way_to(p, filled) for p in parameters if p not in rows and p not in typed]
    lacking = [p["label"] for p in parameters if p["required"] and p["name"] not in filled.given]
    send = action["label"] + (f" ({action['cost']})" if action["cost"] else "")
    view = view_of(
        *([_select(control, p, filled, page if p["name"] == focus else None)] for p in rows),
        [select(control.to("pick"), "Options…", rest, None if focus else page)] if rest else [],
        [
            button(control.to("send", filled.digest), send, primary=True, disabled=bool(lacking)),
            *(button(control.to("type", p["name"]), f"{p['label']}…") for p in typed),
            button(control.to("back"), "Back"),
        ],
    )
    lines = [
        f"*{escaped(action['help'].replace('`', ''))}*",
        *dice_of(found["state"]),
        *_odds(action["odds"]),
    ]
    lines += [f"**{escaped(p['label'])}:** {escaped(_hint(p))}" for p in typed]
    if lacking:
        lines.append(f"**Still needed:** {escaped(', '.join(lacking))}")
    if len(footer := filled.joined("\n")) > _LONGEST_FOOTER:
        raise Refusal(Code.LIMIT_EXCEEDED, "That is more than this form can hold. Send it with /do.")
    title = f"{action['actor']}: {action['label']}" if action["actor"] else action["label"]
    return Screen(_embed(title, lines).set_footer(text=footer), view)


def _embed(title: str, lines: list[str]) -> discord.Embed:
    return discord.Embed(title=clipped(escaped(title), 256), description=next(iter(pages_of(lines)), None))


def _listed(parameter: Json) -> list[tuple[str, str, str | None]]:
    """The values that can be chosen from a list, each with its label and a remark."""
    low, high = parameter["min"], parameter["max"]
    if not parameter["options"] and None not in (low, high) and high - low < _LONGEST_RANGE:
        return [(str(number), str(number), None) for number in range(low, high + 1)]
    remarks = {"options": None, "guesses": "A guess: a hidden sheet may not allow it"}
    return [
        (each["value"], each["label"] if each["face"] is None else die_of(each), remark)
        for key, remark in remarks.items()
        for each in parameter[key]
        if len(VALUE + each["value"]) <= LONGEST_VALUE
    ]


def _select(control: Control, parameter: Json, filled: FormValues, page: int | None) -> Item:
    name, label = parameter["name"], parameter["label"]
    given = filled.given.get(name, [])
    chosen = [given] if isinstance(given, str) else given
    # The server lists the chosen one first, which would shuffle the pages at each choice.
    listed = sorted(_listed(parameter), key=lambda each: _natural(each[0]))
    options = [
        option(VALUE + value, f"{label}: {shown}", remark, value in chosen) for value, shown, remark in listed
    ]
    free_form = parameter["kind"] in _FREE_FORM
    several = parameter["many"] and not free_form
    if free_form:
        options.insert(0, option(TYPE + name, f"{label}…", _hint(parameter)))
    if given and not (parameter["required"] or several):
        options.insert(0, option(LEAVE_OUT + name, "Leave it out"))
    most = max(parameter["most"] or len(options), len(chosen)) if several else None
    placeholder = f"{label}: {', '.join(chosen) or parameter['default'] or '…'}"
    return select(control.to("picks" if several else "pick", name), placeholder, options, page, most)


def _natural(value: str) -> list[str]:
    """Ghoul 2 before Ghoul 10."""
    return [word.zfill(12) if word.isdecimal() else word.casefold() for word in value.split()]


def _way_to(parameter: Json, filled: FormValues) -> discord.SelectOption:
    """A flag is turned over at once. Any other parameter opens, as a list or else as a dialog."""
    name, label, now = parameter["name"], parameter["label"], parameter["default"]
    if parameter["kind"] == "flag" and now:
        does, label = (NO, f"☑ {label}") if now == "yes" else (YES, f"☐ {label}")
    else:
        does, label = OPEN if _listed(parameter) else TYPE, f"{'✎ ' if name in filled.given else ''}{label}…"
    return option(does + name, label, _hint(parameter))


def _hint(parameter: Json) -> str:
    bounds = ""
    if parameter["min"] is not None and parameter["max"] is not None:
        bounds = f"{parameter['min']} to {parameter['max']}. "
    elif parameter["around"] and parameter["within"] is not None:
        bounds = f"x,y within {parameter['within']} of {parameter['around']['label']}. "
    elif parameter["kind"] == "object":
        bounds = "JSON or YAML. "
    return bounds + str(parameter["help"]).replace("`", "")


def _odds(odds: Json | None) -> list[str]:
    if odds is None:
        return []
    figures = [
        f"**{_percent(odds['hit'])}** to hit",
        f"**{odds['damage']['mean']['decimal']:.1f}** mean damage",
    ]
    for key, words in (("critical", "critical"), ("drop", "to drop them")):
        if odds[key]["percent"]:
            figures.append(f"**{_percent(odds[key])}** {words}")
    return [" · ".join(figures), *(f"*{escaped(each['text'])}*" for each in odds["leftOut"])]


def _percent(chance: Json) -> str:
    """Never rounded to a certainty that it is not."""
    exact = chance["percent"]
    return "over 99%" if 99 < exact < 100 else "under 1%" if 0 < exact < 1 else f"{exact:.0f}%"
