"""Words that fit Discord's limits, and in which users' text stays text."""

from collections.abc import Iterable
from textwrap import wrap

from rollkeeper.base.model import Json
from rollkeeper.views.words.markup import MARKUPS, PostFormat, length_of

MESSAGE = 2000
# Of the fields below, as a GraphQL selection.
STANDING = "meters { label value max } conditions { label }"
DICE = "dice { label face }"

# Safe anywhere but at the start of a line.
escaped = MARKUPS[PostFormat.DISCORD].text


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def pages_of(lines: Iterable[str], longest: int = MESSAGE) -> list[str]:
    pages: list[str] = []
    for line in lines:
        # Half as many characters fit whatever they are.
        for part in [line] if length_of(line) <= longest else wrap(line, longest // 2):
            if pages and length_of(pages[-1]) + length_of(part) < longest:
                pages[-1] += f"\n{part}"
            else:
                pages.append(part)
    return pages


def standing_of(holder: Json) -> str:
    """The meters, place and conditions of a combatant or of the state."""
    meters = [
        f"{meter['label']} {meter['value']}" + ("" if meter["max"] is None else f"/{meter['max']}")
        for meter in holder["meters"]
    ]
    others = [each["label"] for each in (holder.get("place"), *holder["conditions"]) if each]
    return escaped(" · ".join(meters + others))


def die_of(die: Json) -> str:
    return str(die["face"]) if die["label"] == str(die["face"]) else f"{die['face']} ({die['label']})"


def dice_of(state: Json) -> list[str]:
    """A line for the roll that awaits an answer, if one does."""
    return [f"**Rolled:** {escaped(', '.join(map(die_of, state['dice'])))}"] if state["dice"] else []
