"""Plays the scripts in scenes/, for the ties, thresholds and rulings that random play would miss.

A scene is an encounter file with `steps`. A step is a command, as a line or as JSON, which must be accepted.
Or it has `try`, a command that may be refused; `send`, with the `dice` that it must begin with; or `wait`,
in seconds. `try` and `send` take a `seat`. A line in `send` may be sent several `times`, with each number
in place of `{}`. Mia plays the first combatant. A scene that is `underEveryPerk` is played once for each
set of perks that `every_perk` gives, which that combatant has.
"""

from collections import ChainMap
from itertools import count
from pathlib import Path

import yaml

from rollkeeper.base.refusal import Refusal
from rollkeeper.ledger import deck
from rollkeeper.rules.commands.clock import Lapse, due_at
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.decide import decide
from rollkeeper.rules.lines import read_line
from tests.golden.perks import every_perk
from tests.golden.recording import Recorder
from tests.support.fight import but
from tests.support.host import ENCOUNTER

SCENES = Path(__file__).with_name("scenes")


def staged(ruleset):
    """Each scene's name and its host."""
    files = sorted(SCENES.glob(f"{ruleset.name}*.yaml"))
    scenes = ChainMap(*(yaml.safe_load(file.read_text(encoding="utf-8")) for file in files))
    for name, scene in _under_perks(scenes, ruleset):
        host = Recorder(*scene["combatants"], ruleset=ruleset.id, options=scene.get("options"))
        for first in host.encounter.game.combatants[:1]:
            host.send({"addSeat": {"name": "Mia", "combatants": [first.name]}})
        for step in scene["steps"]:
            try:
                _play(host, step)
            except Refusal as refusal:
                refusal.add_note(f"In the scene {name}: {step}")
                raise
        yield name, host


def _under_perks(scenes, ruleset):
    for name, scene in scenes.items():
        if not scene.get("underEveryPerk"):
            yield name, scene
            continue
        for part, perks in every_perk(ruleset.vocabulary).items():
            first, *others = scene["combatants"]
            yield f"{name}-{part}", scene | {"combatants": [but(first, perks=perks), *others]}


def _play(host, step):
    if isinstance(step, str) or not step.keys() & {"try", "send", "wait"}:
        host.send(step)
    elif "wait" in step:
        host.now += step["wait"] * 1000
        while (due := due_at(host.encounter.game)) and due <= host.now:
            host.send(Lapse())
    elif "try" in step:
        sent = step["try"]
        host.attempt(_read(host, sent) if isinstance(sent, str) else sent, step.get("seat", "GM"))
    elif "times" in step:
        for number in range(1, step["times"] + 1):
            host.send(step["send"].format(number))
    else:
        command = _read(host, step["send"])
        if "dice" in step:
            _cut_for(host, command, step["dice"])
        host.send(command, step.get("seat", "GM"))


def _read(host, sent):
    ruleset = host.encounter.ruleset
    return read_line(ruleset, sent) if isinstance(sent, str) else catalogue(ruleset).read_command(sent)


def _cut_for(host, command, faces):
    """Whoever knows the next card can search for a cut that deals these faces. A face of 0 is any."""
    head, encounter = host.head, host.encounter
    trial = decide(encounter, command, encounter.register.seat("GM"), _Loaded(faces), host.now, host.past)
    wanted = [(draw.sides, face) for draw, face in zip(trial.draws[: len(faces)], faces, strict=True)]
    card = deck.card_at(host.writer.keyring.secret, ENCOUNTER, head.epoch, head.card)
    for entropy in map(str, count()):
        dice = deck.deal(card, head.card, deck.cut_with(head.cut, entropy))
        if all(face in (dice.roll(sides), 0) for sides, face in wanted):
            host.send("cut", "Mia", entropy=entropy)
            return


class _Loaded:
    def __init__(self, faces):
        self._faces = iter(faces)

    def roll(self, sides):
        return next(self._faces, 0) or 1
