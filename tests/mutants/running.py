"""What runs inside the snapshot: `python -m tests.mutants.running measure|trial REQUEST ANSWER`."""

import json
import resource
import signal
import sys
import time
from collections import defaultdict
from pathlib import Path

import pytest

OPTIONS = ["--quiet", "--tb=no", "-p", "no:cacheprovider", "-p", "no:xdist"]
MOST_MEMORY = 4 * 2**30


class Measuring:
    """A pytest plugin that notes how long each passing test takes, and which lines it runs."""

    def __init__(self, tracer):
        self.tracer, self.seconds, self.failed = tracer, {}, set()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self.tracer.switch_context(item.nodeid)
        began = time.process_time()
        result = yield
        self.seconds[item.nodeid] = time.process_time() - began
        self.tracer.switch_context("")
        return result

    def pytest_runtest_logreport(self, report):
        if not report.passed:
            self.failed.add(report.nodeid)


def measure(files, sources):
    import coverage

    tracer = coverage.Coverage(data_file=None, config_file=False, include=sources)
    plugin = Measuring(tracer)
    with tracer.collect():
        pytest.main([*OPTIONS, "--continue-on-collection-errors", *files], [plugin])
    data, lines = tracer.get_data(), defaultdict(lambda: defaultdict(list))
    for file in data.measured_files():
        source = str(Path(file).relative_to(Path.cwd()))
        for line, tests in data.contexts_by_lineno(file).items():
            for test in tests:
                lines[test][source].append(line)
    return {
        test: {"seconds": seconds, "passed": test not in plugin.failed, "lines": lines[test]}
        for test, seconds in plugin.seconds.items()
    }


class Runaway(BaseException):
    """Not an `Exception`, so that the code under test does not catch it."""


class Trying:
    """A pytest plugin that runs only the chosen tests, in their order, and notes the first failure."""

    def __init__(self, tests):
        self.tests, self.failure = tests, None

    def pytest_collection_modifyitems(self, items):
        collected = {item.nodeid: item for item in items}
        items[:] = [collected[test] for test in self.tests if test in collected]

    def pytest_runtest_logreport(self, report):
        if report.failed and not self.failure:
            self.failure = {"test": report.nodeid, "seconds": report.duration}

    def pytest_collectreport(self, report):
        if report.failed:
            self.failure = {"test": self.tests[0], "seconds": 0}


def run_away(*_):
    raise Runaway


def trial(batches, processor_seconds):
    """The first failure, if any. An endless loop is found by processor time, which no load can stretch."""
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    signal.signal(signal.SIGPROF, run_away)
    for tests in batches:
        signal.setitimer(signal.ITIMER_PROF, processor_seconds, 1)
        plugin = Trying(tests)
        status = pytest.main([*OPTIONS, "--exitfirst", tests[0].partition("::")[0]], [plugin])
        signal.setitimer(signal.ITIMER_PROF, 0)
        if status == pytest.ExitCode.USAGE_ERROR:  # conftest.py could not import the mutant.
            return {"test": tests[0], "seconds": 0}
        if plugin.failure:
            return plugin.failure
    return None


if __name__ == "__main__":
    job, request, answer = sys.argv[1:]
    found = {"measure": measure, "trial": trial}[job](**json.loads(Path(request).read_text()))
    Path(answer).write_text(json.dumps(found))
