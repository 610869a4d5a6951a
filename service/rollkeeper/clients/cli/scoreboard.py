"""The state of a fight, for the terminal."""

from rich.table import Table
from rich.text import Text

from rollkeeper.base.model import Json


def scoreboard(state: Json) -> Table:
    """`state` is in the form that the API gives it."""
    title = {"setup": "Before the fight", "ended": "The fight is over"}.get(state["phase"])
    caption = f"The turn lapses at {state['deadline']}" if state["deadline"] else None
    table = Table(
        "", "Name", "Side", "HP", "Status", title=title or f"Round {state['round']}", caption=caption
    )
    places = {name: place for place, name in enumerate(state["order"])}
    for c in sorted(state["combatants"], key=lambda c: places.get(c["name"], len(places))):
        hp = c["health"] if c["hp"] is None else f"{c['hp']}/{c['maxHp']}"
        awaited = "next" if c["name"] in state["waitingFor"] else ""
        table.add_row(*map(Text, (awaited, c["name"], c["side"], hp, c["status"])))
    return table


def standing(shown: Json) -> str:
    """The place, meters and conditions of a combatant or of the table, as the API words them."""
    place = [shown["place"]["label"]] if shown.get("place") else []
    meters = (
        f"{m['label']} {m['value']}" + ("" if m["max"] is None else f"/{m['max']}") for m in shown["meters"]
    )
    return ", ".join((*place, *meters, *(condition["label"] for condition in shown["conditions"])))


def sheet(combatant: Json) -> Table:
    table = Table(show_header=False, box=None)
    for section in combatant["sections"]:
        table.add_row(Text(section["label"], style="bold"))
        for row in section["rows"]:
            table.add_row(Text(f"  {row['label']}"), Text(row["value"]), Text(row["help"] or ""))
    return table
