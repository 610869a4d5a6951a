"""A table in memory, with a library beside it, played as the referee would."""

from functools import partial

from rollkeeper.referee.requests import RawCommand
from rollkeeper.rules.library.entries import Library
from rollkeeper.rules.library.spelling import wanted
from rollkeeper.rules.lines.shorthand import readings, spelt_out
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.sheets.library.stocking import read_files
from tests.support.host import Host


def stock_of(text, ruleset="fallout2d20", file="file"):
    return read_files([(file, text.encode() if isinstance(text, str) else text)], find_ruleset(ruleset))


def contents(stock):
    return {entry.name: entry.content for entry in stock.added}


def reasons(stock):
    return {skipped.name or skipped.file: skipped.reason for skipped in stock.skipped}


class HostWithLibrary(Host):
    def __init__(self, entries, *combatants, **file):
        super().__init__(*combatants, **file)
        self.library, self.rounds = Library(entries), []

    def type(self, line, seat="GM"):
        read, sender = (
            partial(RawCommand(line=line).read, self.encounter.ruleset),
            self.encounter.register.seat(seat),
        )
        command, fetched, self.rounds = next(readings(read)), {}, []
        while keys := wanted(command, fetched):
            fetched |= {key: self.library.starting_with(key) for key in keys}
            self.rounds.append(keys)
        return self.send(spelt_out(command, read, Sight(self.encounter, sender.gm), sender, fetched), seat)
