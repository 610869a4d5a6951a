"""A server whose log and metrics a test can read."""

import os
import re
from contextlib import ExitStack, contextmanager

from tests.support.api import Api
from tests.support.servers import serving


class Watched(Api):
    def __init__(self, url, log):
        super().__init__(url)
        self._log = log

    def faults(self):
        """The errors and tracebacks that it has logged since this was last asked."""
        return [line for line in self._log if re.search("error|traceback|exception", line, re.IGNORECASE)]

    @property
    def followers(self):
        return float(re.search(r"^rollkeeper_\w*followers (.+)", self.http.get("/metrics").text, re.M)[1])


@contextmanager
def watching(folder, redis_url, **settings):
    path = folder / "log"
    with ExitStack() as stack:
        # A server inherits its standard error.
        own = os.dup(2)
        try:
            with path.open("a") as log:
                os.dup2(log.fileno(), 2)
            url, _ = stack.enter_context(serving(folder / "data", redis_url, **settings))
        finally:
            os.dup2(own, 2)
            os.close(own)
        yield Watched(url, stack.enter_context(path.open()))
