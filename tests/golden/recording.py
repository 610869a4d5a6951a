"""A host that also notes what the rules refuse, which no ledger holds."""

from traceback import walk_tb

from rollkeeper.base.refusal import Refusal
from tests.support.host import Host


class Recorder(Host):
    def __init__(self, *combatants, **file):
        # Each with the lines that led to it, by which alike refusals are known.
        self.refusals = []
        super().__init__(*combatants, **file)

    def attempt(self, command, seat):
        """Whether it was accepted. It is a `Command`, or JSON that may be refused as it is read."""
        try:
            self.send(command, seat)
        except Refusal as refusal:
            place = tuple((frame.f_code.co_filename, line) for frame, line in walk_tb(refusal.__traceback__))
            sent = command if isinstance(command, dict) else command.as_sent()
            noted = {"after": self.head.seq, "seat": seat, "command": sent, "code": refusal.code}
            self.refusals.append((place, noted))
            return False
        return True
