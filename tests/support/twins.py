"""Playing the same steps, with the same dice, at two tables that differ only in what is hidden."""

import json
import random
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from rollkeeper.base.refusal import Refusal
from rollkeeper.ledger.contents import Submission
from rollkeeper.ledger.writer import Writer
from rollkeeper.referee.requests import RawCommand
from rollkeeper.referee.write.entries import add_entries
from rollkeeper.rules.engine.decide import unopened
from rollkeeper.rules.lines.shorthand import readings, spelt_out
from rollkeeper.rules.registry import read_setup
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.store.access import Access
from rollkeeper.store.changeset import Changeset
from rollkeeper.store.record import Header, Record
from tests.support.servers import KEYRING
from tests.support.twin_casts import WORD, WORDS, Step, any_step, twins

# With no randomness, every table has the same deck.
_WRITER = Writer(KEYRING, bytes)
SEAT_THE_PLAYER = Step("GM", "addSeat Mia Pat", {})


class Table(NamedTuple):
    """The service's write path, with no store. A step gives another table, and leaves this one as it was."""

    written: Changeset
    games: dict
    word: str

    @classmethod
    def of(cls, file, word):
        setup = read_setup(file)
        encounter = unopened(setup.ruleset, "a" * 24, setup.opening)
        written = Changeset(Record(Header(ruleset=setup.ruleset.id), Access(), encounter), "")
        for index, command in setup.commands():
            seat = None if index is None else written.record.encounter.register.seat("GM")
            add_entries(_WRITER, written, Submission(command, seat), 0)
        return cls(written, written.games, word).after(SEAT_THE_PLAYER)

    @property
    def encounter(self):
        return self.written.record.encounter

    @property
    def sight(self):
        return Sight(self.encounter, gm=False)

    def after(self, step):
        seat = self.encounter.register.seat(step.seat)
        read = partial(RawCommand(line=step.line.replace(WORD, self.word)).read, self.encounter.ruleset)
        command = spelt_out(next(readings(read)), read, Sight(self.encounter, seat.gm), seat)
        written = Changeset(self.written.record, "", self.games)
        add_entries(_WRITER, written, Submission(command, seat, **step.params), 0)
        return Table(written, self.games | written.games, self.word)

    def attempt(self, step):
        try:
            return self.after(step)
        except Refusal as refusal:
            return refusal


# What anyone who stood there would see, by the type of the event that tells the GM of it.
_SEEN = {
    **dict.fromkeys(("attacked", "attackTested"), ("hit",)),
    **dict.fromkeys(("hurt", "apSpent"), ("amount",)),
    **dict.fromkeys(("healed", "injured", "injuryTreated", "injuryStrained", "complicated"), ("name",)),
    **dict.fromkeys(("armorStruck", "weaponDropped", "stunTaken", "fellProne"), ("name",)),
    "struck": ("dealt",),
    "actionTaken": ("major",),
    "apGained": ("apLeft",),
    "statusChanged": ("status",),
}


def outcomes(table):
    """Of the latest step: the dice, what was seen to happen, and what it left everyone with.

    It is taken from what the GM is told, so that it owes nothing to the filter that is under test.
    """
    entries, state = table.written.entries, Sight(table.encounter, gm=True).state()
    events = [event for entry in entries for event in entry.get("body", entry)["events"]]
    seen = {**_SEEN}
    if not table.encounter.ruleset.id.endswith("/3"):
        # The released versions show that a hidden sheet had a part in an entry, though not what part.
        seen |= {"effectEnded": ("target",), "effectAdded": ("target",)}
    paused = getattr(table.encounter.game, "paused", None)
    return (
        # The dice that one may still roll are as plain as those that one has rolled.
        paused and (state.paused_attack, len(paused.perk_terms_for("locationRerolls"))),
        [entry.get("deal", {}).get("draws") for entry in entries],
        [(e["type"], *map(e.get, seen[e["type"]])) for e in events if e["type"] in seen],
        [event["skillTest"]["passed"] for event in events if event["type"] == "skillTested"],
        [e["amount"] for e in events if e["type"] == "apGained" and e["apSource"] != "perk"],
        state.order,
        [c.health if c.hidden_sheet else _what_they_have(c) for c in state.combatants],
    )


def _what_they_have(combatant):
    sheet = combatant.sheet
    effects = [([(m.stat, m.value) for m in e.modifiers], e.countdown) for e in combatant.effects]
    return combatant.hp, effects, [thing.name for thing in (*sheet.weapons, *sheet.items)], sheet.xp_earned


class Played(NamedTuple):
    step: Step
    before: tuple
    # At each table: the table after it, or its refusal.
    results: tuple

    @property
    def allowed(self):
        return [isinstance(result, Table) for result in self.results]

    @property
    def alike(self):
        """Whether it was allowed at both tables, and a character would have seen the same."""
        return all(self.allowed) and outcomes(self.results[0]) == outcomes(self.results[1])


def opened(ruleset, chance):
    """A released version refuses to hide some sheets, so this tries until both tables open."""
    for _ in range(200):
        with suppress(Refusal):
            pair = twins(ruleset, chance)
            return pair, tuple(map(Table.of, pair.files, WORDS))
    raise AssertionError(f"{ruleset} opens no table with a hidden sheet.")


def game(ruleset, seed, steps):
    """The two files, and each step. Play goes on only from steps that look alike, so they stay twins."""
    chance = random.Random(f"{ruleset} {seed}")
    pair, tables = opened(ruleset, chance)
    played = []
    for _ in range(steps):
        step = any_step(pair, tables[0].sight.state(), chance)
        played.append(Played(step, tables, tuple(table.attempt(step) for table in tables)))
        if played[-1].alike:
            tables = played[-1].results
    return pair.files, played


def within(value):
    """Every object in some JSON."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from within(inner)


def as_json(value):
    return json.loads(json.dumps(value, default=lambda model: model.model_dump(mode="json")))
