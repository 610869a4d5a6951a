"""`rollkeeper roll`: roll dice notation, or work it out from faces that were rolled at a table."""

import re
import secrets
from typing import Annotated

import typer

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.output import AsJson, print_result, refusals
from rollkeeper.rules.dice.notation import Notation, Roll, parse
from rollkeeper.rules.dice.source import DealtDice, ScriptedDice
from rollkeeper.views.words.notation import working

NotationWords = Annotated[
    list[str], typer.Argument(metavar="NOTATION", help="Such as 4d6kh3+2. Quote any ! * < > ( ) or # in it.")
]
# The -2 of `rollkeeper roll 1d20 -2` is notation, not an option.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}

_OPTION = re.compile(r"--[a-z]{3}[a-z-]*(?==|$)")
_FACE = re.compile(r"[0-9]{1,9}")


def roll(
    words: NotationWords,
    dice: Annotated[
        str | None,
        typer.Option(metavar="4,2,2", help="Use these faces, in the order in which they are drawn."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Roll dice notation and show the working. No ledger records it."""
    with refusals(as_json):
        notation = parse(notation_text(words))
        rolled = (
            notation.roll(DealtDice(secrets.token_bytes(32))) if dice is None else _replay(notation, dice)
        )
    text = f"{rolled.label}: {working(rolled)}" if rolled.label else working(rolled)
    print_result(as_json, rolled.as_json() | {"label": rolled.label, "text": working(rolled)}, text)


def notation_text(words: list[str]) -> str:
    """The words as one text. A mistyped option is refused, so that it cannot pass for a label."""
    for word in words:
        if option := _OPTION.match(word):
            raise Refusal(Code.INVALID_INPUT, f"There is no option {option[0]}. See --help.")
    return " ".join(words)


def _replay(notation: Notation, listed: str) -> Roll:
    faces = listed.strip().removeprefix("[").removesuffix("]").replace(",", " ").split()
    if not all(map(_FACE.fullmatch, faces)):
        raise Refusal(Code.INVALID_INPUT, "--dice takes faces, which are whole numbers, as in 4,2,2.", "dice")
    dice = ScriptedDice([int(face) for face in faces])
    rolled = notation.roll(dice)
    dice.finish()
    return rolled
