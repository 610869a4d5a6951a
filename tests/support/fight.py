"""A fight kept in memory, so that a test reads like a moment at the table."""

from contextlib import contextmanager

import pytest
from pydantic.alias_generators import to_camel

from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.files.dry_run import DryRun
from rollkeeper.rules.registry import read_setup
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.views.words.events import text_of


def but(combatant, **sheet):
    """A combatant with some fields of its sheet replaced."""
    return combatant | {"sheet": combatant["sheet"] | {to_camel(key): value for key, value in sheet.items()}}


@contextmanager
def refused(code, saying=""):
    with pytest.raises(Refusal) as caught:
        yield
    assert caught.value.code == code, caught.value.message
    assert saying in caught.value.message


class Fight:
    """`fight.end_turn(actor="Joe", dice=[2, 1])` sends `endTurn`, as the GM unless `seat` is given."""

    def __init__(self, ruleset, *combatants, **options):
        options = {to_camel(key): value for key, value in options.items()}
        self.run = DryRun(read_setup({"ruleset": ruleset, "options": options, "combatants": combatants}))
        self.events = []

    def send(self, key, /, dice=(), seat="GM", **fields):
        sent = {key: {to_camel(name.rstrip("_")): value for name, value in fields.items()}}
        self.events = self.run.step(catalogue(self.run.encounter.ruleset).read_command(sent), dice, seat)
        return self.events

    def __getattr__(self, key):
        return lambda **fields: self.send(to_camel(key.rstrip("_")), **fields)

    def attack(self, actor, target, weapon=None, **fields):
        """With the actor's first weapon, unless another is named."""
        weapon = weapon or self[actor].sheet.weapons[0].name
        return self.send("attack", actor=actor, target=target, weapon=weapon, **fields)

    def wait(self, hours, dice=()):
        self.events = self.run.wait(round(hours * 3_600_000), dice)
        return self.events

    def __getitem__(self, name):
        return self.game[name]

    @property
    def game(self):
        return self.run.encounter.game

    @property
    def register(self):
        return self.run.encounter.register

    @property
    def state(self):
        return Sight(self.run.encounter, gm=True).state()

    def event(self, kind):
        """The one event of this type that the last command produced."""
        (found,) = (event for event in self.events if event.type == kind)
        return found

    @property
    def text(self):
        return " ".join(map(text_of, self.events))
