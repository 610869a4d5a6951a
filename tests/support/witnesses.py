"""A witness on loopback, and a host written by hand, which can cheat."""

from contextlib import contextmanager, suppress
from copy import deepcopy

from rollkeeper.base.refusal import Refusal
from rollkeeper.ledger.answers import WitnessAnswer, intent_of
from rollkeeper.ledger.contents import Submission
from rollkeeper.ledger.signing import Keyring
from rollkeeper.referee.witness.messages import Question
from rollkeeper.referee.write import witnessed
from rollkeeper.referee.write.entries import add_entries
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.decide import unopened
from rollkeeper.rules.lines import read_line
from rollkeeper.store.access import Access, Witness
from rollkeeper.store.changeset import Changeset
from rollkeeper.store.record import Header, Record
from tests.support.api import Table
from tests.support.host import ENCOUNTER, Host
from tests.support.servers import KEYRING, eventually
from tests.support.site import site_in

WITNESS_KEYS = {"secret": "3e" * 32, "signing_keys": "31" * 32}
_KEYRING = Keyring(b"", [bytes.fromhex(WITNESS_KEYS["signing_keys"])])
WITNESS_KEY = _KEYRING.current


@contextmanager
def witness_in(folder, witness="open", **settings):
    with site_in(folder, witness=witness, **WITNESS_KEYS, **settings) as site:
        site.operator = site.operator.but(**WITNESS_KEYS)
        yield site


def ask_of(table, name, seat="GM", **given):
    """The refusal, if any."""
    reply = table.api.mutate(
        name, table.tokens.get(seat), "userErrors { code message }", encounterId=table.id, **given
    )
    return next(iter(reply["userErrors"]), None)


def heard_by(witness, encounter):
    return witness.http.get(f"/v1/witnessed/{encounter}").raise_for_status().json()


def caught_up(witness, table):
    """The witness's testimony, once it has all of the ledger."""
    seq = table.query("seq", "GM")
    eventually(lambda: heard_by(witness, table.id)["entries"] == seq)
    return heard_by(witness, table.id)


class Cheat(Host):
    """It speaks the protocol a step at a time. Its own ledger always passes an ordinary verifier."""

    def __init__(self, witness, *combatants, **more):
        super().__init__(*combatants, **more)
        self.witness = witness
        self.send("addSeat Ann Joe")
        self.send("addSeat Witness")
        self.send("cut", "Witness", entropy=f"key:{WITNESS_KEY}")
        self.copy = Table(witness, ENCOUNTER, {})

    def tell(self, **more):
        *entries, closing = self.lines(gm=False)
        update = {"entries": entries, "closing": closing["signature"]} | more
        return self.witness.http.post(f"/v1/witnessed/{ENCOUNTER}", json=update).json()

    def ask(self, line, seat="GM", keyring=KEYRING, **more):
        """The answer, or None if it was refused."""
        intent = intent_of(seat, read_line(self.encounter.ruleset, line).as_sent(), None, None)
        seq, saw = self.head.seq, self.head.hash
        signature = keyring.sign(
            keyring.current, Question.statement(ENCOUNTER, WITNESS_KEY, seq, saw, intent)
        )
        question = {"seq": seq, "saw": saw, "intent": intent, "signature": signature}
        return self.tell(question=question, **more).get("answer")

    def cut(self, answer):
        self.send("cut", "Witness", entropy=answer)

    def roll(self, line="roll 1d20"):
        self.cut(self.ask(line))
        return self.send(line)

    def saved_game(self):
        return self.head, self.encounter, deepcopy(self.past), list(self.entries)

    def restore(self, saved):
        self.head, self.encounter, past, entries = saved
        self.past, self.entries = deepcopy(past), list(entries)

    def testimony(self):
        return heard_by(self.witness, ENCOUNTER)


def signed_answer(host, number, line, seat="GM"):
    """The witness's answer for that line, were it sent next."""
    intent = intent_of(seat, read_line(host.encounter.ruleset, line).as_sent(), None, None)
    return str(WitnessAnswer.signed(_KEYRING, WITNESS_KEY, ENCOUNTER, number, host.head.hash, intent))


def played_again_witnessed(host):
    """A ledger's lines, with as many of that host's commands as the new dice allow."""
    ruleset, writer, answers = host.encounter.ruleset, host.writer, 0
    commands = [
        catalogue(ruleset).read_command(e.get("body", e)["command"], from_host=True) for e in host.entries
    ]
    ledger = Changeset(
        Record(Header(ruleset=ruleset.id), Access(), unopened(ruleset, ENCOUNTER, commands[0])), ""
    )
    for entry, command in zip(host.entries, commands, strict=True):
        now, register = entry["time"], ledger.record.encounter.register
        if register.seq == register.opened_at > 0:
            sent = Submission(command, register.seats[0])
            witnessed.seat_witness(writer, ledger, sent, Witness(url="", key=WITNESS_KEY), now)
        seat = next((seat for seat in register.seats if seat.name == entry["seat"]), None)
        sent, trial = Submission(command, seat, False, entry.get("entropy"), entry.get("saw")), ledger.fork()
        with suppress(Refusal):
            add_entries(writer, trial, sent, now)
            if trial.rolls and ledger.record.access.witness:
                witnessed.save_roll(writer, ledger, trial, sent, now, [], "")
            else:
                ledger.extend(trial)
        while ledger.record.access.saved_roll:
            answers += 1
            asked = (ledger.record.head.hash, witnessed.intent_in(ledger.record))
            answer = WitnessAnswer.signed(_KEYRING, WITNESS_KEY, ENCOUNTER, answers, *asked)
            witnessed.finish_roll(writer, ledger, str(answer), now)
    return [*ledger.entries, writer.closing(ENCOUNTER, ledger.record.head)]
