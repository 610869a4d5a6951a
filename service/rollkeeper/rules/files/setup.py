"""An encounter file, read: the commands that open an encounter and fill it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from rollkeeper.base import limits
from rollkeeper.base.model import Label, Model
from rollkeeper.base.reading import Faults
from rollkeeper.base.refusal import Refusal
from rollkeeper.rules.commands.hosting import Open
from rollkeeper.rules.commands.roster import Join, too_many_combatants
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.ruleset import Ruleset


class EncounterFile(Model):
    """An encounter file, before its ruleset has read the options and the sheets."""

    title: Label = "Untitled encounter"
    """What the encounter is called."""
    ruleset: str
    """Its rules, such as `nukaloha`."""
    saved_from: Label | None = None
    """For a saved party, the receipt of the last entry before it was saved."""
    left_behind: tuple[str, ...] = ()
    """For a saved party, what it had that this file could not hold, in words. Opening the file ignores it."""
    options: Any = None
    """The house rules."""
    private: bool = False
    """Whether only its seats may read it."""
    combatants: tuple[Any, ...] | None = None
    """Who is there from the start."""


@dataclass(frozen=True)
class Setup:
    ruleset: Ruleset
    opening: Open
    joins: tuple[Command, ...]

    @classmethod
    def read(cls, ruleset: Ruleset, file: EncounterFile) -> "Setup":
        if len(file.combatants or ()) > limits.COMBATANTS:
            raise too_many_combatants("combatants")
        known = catalogue(ruleset)
        joins = []
        with Faults() as faults:
            with faults.part():
                options = known.read(ruleset.options, {} if file.options is None else file.options, "options")
            for index, combatant in enumerate(file.combatants or ()):
                with faults.part():
                    joins.append(known.read(known.commands[Join.key], combatant, f"combatants[{index}]"))
        founders = sum(join.count for join in joins if isinstance(join, Join))
        if founders > limits.COMBATANTS:
            raise too_many_combatants("combatants")
        fields = {"title": file.title, "ruleset": ruleset.id, "options": options, "private": file.private}
        opening = known.read(known.commands[Open.key], fields | {"founders": founders})
        assert isinstance(opening, Open)
        return cls(ruleset, opening, tuple(joins))

    def commands(self) -> Iterator[tuple[int | None, Command]]:
        """Each with the index of the combatant that it adds."""
        yield None, self.opening
        yield from enumerate(self.joins)

    @contextmanager
    def blaming(self, index: int | None) -> Iterator[None]:
        """Make a refusal point at the combatant in the file that caused it."""
        try:
            yield
        except Refusal as refusal:
            if index is None:
                raise
            field = ".".join(filter(None, (f"combatants[{index}]", refusal.field)))
            raise Refusal(refusal.code, refusal.message, field) from None
