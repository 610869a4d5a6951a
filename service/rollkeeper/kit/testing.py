"""For a system's own tests. They need the system installed, and neither a server nor Redis."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

from rollkeeper.base.documents import parse_document
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Refusal
from rollkeeper.ledger.contents import Submission
from rollkeeper.ledger.entry import canonical
from rollkeeper.ledger.signing import Keyring
from rollkeeper.ledger.verifier import verify
from rollkeeper.ledger.writer import Head, Writer
from rollkeeper.rules.commands.fights import Start
from rollkeeper.rules.commands.hosting import FIRST_GM
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import Command, Sender
from rollkeeper.rules.engine.decide import Past, unopened
from rollkeeper.rules.engine.event import Event
from rollkeeper.rules.files.dry_run import DryRun
from rollkeeper.rules.files.setup import Setup
from rollkeeper.rules.lines import read_line
from rollkeeper.rules.registry import demo_of, find_ruleset, read_setup
from rollkeeper.rules.state.game import Game
from rollkeeper.views.offers.choices import worth_trying
from rollkeeper.views.words.events import text_of
from rollkeeper.views.words.sentence import describe

_MOST_TURNS = 200


class Fight:
    """An encounter whose dice the test chooses. Each combatant is written as in an encounter file."""

    def __init__(self, system: str, *combatants: Json) -> None:
        self._run = DryRun(read_setup({"ruleset": system, "combatants": combatants}))

    def play(self, line: str, dice: Sequence[int] = ()) -> str:
        """Send a line as the GM, and get what happened in words. It must draw exactly these dice."""
        command = read_line(self._run.encounter.ruleset, line)
        return " ".join(map(text_of, self._run.step(command, dice)))

    @property
    def game(self) -> Game[Any]:
        return self._run.encounter.game

    def __getitem__(self, name: str) -> Any:
        return self.game[name]


def play_at_random(system: str, fights: int = 20) -> set[str]:
    """Play the system's demo with seeded choices and dice, and return the keys of the commands played.

    It fails on a refusal after a die, an event that is unlisted or has no words, or a ledger that is wrong.
    """
    demo = demo_of(find_ruleset(system))
    assert demo, f"{system} needs a demo.yaml in its package, to say who fights."
    played: set[str] = set()
    for seed in range(fights):
        table = _RandomTable(read_setup(parse_document(demo)), random.Random(seed))
        played.update(table.fight())
        problems = verify(table.ledger()).problems
        assert not problems, f"Do the rules read a clock, a global or dice of their own? {problems[0]}"
    return played


class _RandomTable:
    def __init__(self, setup: Setup, chance: random.Random) -> None:
        self._chance, self._past, self._head = chance, Past(), Head()
        self._writer = Writer(Keyring(chance.randbytes(32), [chance.randbytes(32)]), chance.randbytes)
        self._encounter = unopened(setup.ruleset, "a" * 24, setup.opening)
        self._entries: list[Json] = []
        for _, command in setup.commands():
            self._send(command)

    def fight(self) -> Iterator[str]:
        self._send(Start())
        for _ in range(_MOST_TURNS):
            if not (awaited := self._encounter.waiting_for):
                return
            gm, actor = self._encounter.register.seat(FIRST_GM), self._encounter.game[awaited[0]]
            commands = list(worth_trying(self._encounter, gm, actor, None))
            for command in self._chance.sample(commands, len(commands)):
                try:
                    self._send(command)
                except Refusal:
                    continue
                yield command.key
                break

    def ledger(self) -> bytes:
        closing = self._writer.closing(self._encounter.register.id, self._head)
        return b"\n".join(map(canonical, (*self._entries, closing)))

    def _send(self, command: Command) -> None:
        seat = None if command.sender is Sender.HOST else self._encounter.register.seat(FIRST_GM)
        for part in command.parts(self._encounter):
            written = self._writer.write(self._head, self._encounter, Submission(part, seat), 0, self._past)
            self._past.keep(written.outcome)
            self._head, self._encounter = written.head, written.outcome.after
            self._entries.append(written.entry)
            for event in written.outcome.events:
                self._check(event)
            for each in self._encounter.game.combatants:
                strays = vars(each).keys() - type(each).model_fields.keys()
                assert not strays, f"{type(each).__name__} has no field {min(strays)} to change."

    def _check(self, event: Event) -> None:
        kind = type(event)
        listed = catalogue(self._encounter.ruleset).events.get(event.type)
        assert listed is kind, f"List {kind.__name__} in `events`."
        text_of(event)
        assert describe.dispatch(kind) is not describe.dispatch(Event), f"{kind.__name__} has no words."
