"""A host that writes a ledger in memory, honestly or not. The same seed gives the same ledger."""

import json
import random

from rollkeeper.ledger.contents import Submission
from rollkeeper.ledger.entry import canonical, hash_of
from rollkeeper.ledger.receipt import Receipt
from rollkeeper.ledger.signing import Purpose, statement
from rollkeeper.ledger.writer import Head, Writer
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.command import Command, Sender
from rollkeeper.rules.engine.decide import Past, unopened
from rollkeeper.rules.lines import read_line
from rollkeeper.rules.registry import read_setup
from rollkeeper.rules.secrecy.sight import Sight
from tests.support.servers import KEYRING

ENCOUNTER = "example2encounter3id4567"


class Host:
    def __init__(self, *combatants, ruleset="nukaloha", seed=0, keyring=KEYRING, **file):
        setup = read_setup({"ruleset": ruleset, "combatants": combatants, **file})
        self.writer = Writer(keyring, random.Random(seed).randbytes)
        self.head, self.past, self.entries = Head(), Past(), []
        self.encounter = unopened(setup.ruleset, ENCOUNTER, setup.opening)
        self.now = 1_800_000_000_000
        for _, command in setup.commands():
            self.send(command)

    def send(self, command, seat="GM", entropy=None, saw=None):
        """A line, JSON or a `Command`. With `entropy` alone, the sender has seen the last entry."""
        ruleset = self.encounter.ruleset
        if not isinstance(command, Command):
            command = (
                read_line(ruleset, command)
                if isinstance(command, str)
                else catalogue(ruleset).read_command(command)
            )
        sender = None if seat is None or command.sender is Sender.HOST else self.encounter.register.seat(seat)
        for part in command.parts(self.encounter):
            sent = Submission(part, sender, entropy=entropy, saw=entropy and (saw or self.head.hash))
            written = self.writer.write(self.head, self.encounter, sent, self.now, self.past)
            self.past.keep(written.outcome)
            self.head, self.encounter = written.head, written.outcome.after
            self.entries.append(written.entry)
        self.now += 1000
        return self.entries[-1]

    def lines(self, gm=True):
        """A copy of the export, parsed."""
        seen = map(Sight(self.encounter, gm).entry, self.entries)
        return json.loads(json.dumps([*seen, self.writer.closing(ENCOUNTER, self.head)]))

    def export(self, gm=True):
        return saved(self.lines(gm))

    def receipt(self, seq=0):
        return str(Receipt.of(self.entries[seq - 1]))


def saved(lines):
    return b"".join(canonical(line) + b"\n" for line in lines)


def signed_again(lines, keyring=KEYRING):
    """What a host with the real key makes of lines that it has changed: a flawless chain."""
    *entries, closing = lines
    for before, entry in zip([None, *entries], entries, strict=False):
        if before:
            entry["prev"] = before["hash"]
        entry["hash"] = hash_of(entry)
        signed = statement(Purpose.ENTRY, entry["encounter"], entry["seq"], entry["hash"])
        entry["signature"] = keyring.sign(keyring.current, signed)
    closing |= {"closes": entries[-1]["seq"], "hash": entries[-1]["hash"]}
    signed = statement(Purpose.CLOSING, closing["encounter"], closing["closes"], closing["hash"])
    closing["signature"] = keyring.sign(keyring.current, signed)
    return saved(lines)
