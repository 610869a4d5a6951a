"""The status message: how the fight stands, as a spectator sees it."""

from datetime import datetime

from discord.utils import format_dt

from rollkeeper.base.model import Json
from rollkeeper.clients.discord.text import DICE, MESSAGE, STANDING, dice_of, escaped, pages_of, standing_of

STATE = f"""phase fight round order waitingFor deadline overdue clockPaused {STANDING} {DICE}
    combatants {{ name side status health hp place {{ label }} {STANDING} }}"""
_CUT_SHORT = "\n… and more than fits. /show tells of anyone."


def status_of(title: str, state: Json) -> str:
    lines = [f"**Fight:** {escaped(title)}", _moment(state), *dice_of(state)]
    if shared := standing_of(state):
        lines.append(f"**Table:** {shared}")
    place = {name: number for number, name in enumerate(state["order"])}
    for each in sorted(state["combatants"], key=lambda each: place.get(each["name"], len(place))):
        mark = "▶" if each["name"] in state["waitingFor"] else "·"
        # A hidden sheet has a band of health in place of its meters.
        notes = [each["health"] if each["hp"] is None else "", standing_of(each)]
        told = " · ".join(filter(None, notes))
        lines.append(f"{mark} **{escaped(each['name'])}** ({escaped(each['side'])}): {told}")
    first, *rest = pages_of(lines, MESSAGE - len(_CUT_SHORT))
    return first + _CUT_SHORT if rest else first


def _moment(state: Json) -> str:
    if state["phase"] == "setup":
        return "Players bring characters with /sheet, and the GM with /npc. The GM starts with **Take turn**."
    if state["phase"] != "fighting":
        return "The fight is over. The GM can start another, or free the channel with /fight close."
    clock = ""
    if state["overdue"] or state["clockPaused"]:
        clock = " The turn is overdue." if state["overdue"] else " The clock is paused."
    elif state["deadline"]:
        clock = f" Time runs out {format_dt(datetime.fromisoformat(state['deadline']), 'R')}."
    return (f"Round {state['round']}." if state["round"] else "Before round 1.") + clock
