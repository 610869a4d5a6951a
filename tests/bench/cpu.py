"""The CPU time of a server and its workers, which other load on the machine changes little. Linux only."""

import time
from contextlib import contextmanager
from pathlib import Path


def _milliseconds(pid):
    # The id that clock_getcpuclockid(3) gives. The times in /proc count only hundredths of a second.
    own = time.clock_gettime((~pid << 3) | 2) * 1000
    children = (each.read_text().split() for each in Path(f"/proc/{pid}/task").glob("*/children"))
    return own + sum(_milliseconds(int(child)) for listed in children for child in listed)


class Cpu:
    """The mean of the spans that it has timed, in milliseconds."""

    def __init__(self, server):
        self._pid, self._spans = server.pid, []
        # In milliseconds a second.
        self.at_rest = 0

    def discount_rest(self, wait):
        """A server looks at its clocks and sockets all the time. In a long span that adds up."""
        before, began = _milliseconds(self._pid), time.monotonic()
        wait()
        self.at_rest = (_milliseconds(self._pid) - before) / (time.monotonic() - began)

    @contextmanager
    def timing(self):
        before, began = _milliseconds(self._pid), time.monotonic()
        yield
        self._spans.append(_milliseconds(self._pid) - before - self.at_rest * (time.monotonic() - began))

    def take(self):
        spans, self._spans = self._spans, []
        return sum(spans) / len(spans)
