"""Debian's Firefox and WebKit, which Playwright cannot drive. Each is spoken to in its own WebDriver."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

import httpx
from websockets.sync.client import connect

from tests.support.servers import eventually, free_port

# Where the first match lies, once a tap there would reach it.
_SPOT = """(() => {
  const found = [...document.querySelectorAll(%s)].find((e) => e.textContent.includes(%s) && e.offsetParent);
  found?.scrollIntoView({ block: "center" });
  const { x, y, width, height } = found?.getBoundingClientRect() ?? {};
  const spot = [Math.round(x + width / 2), Math.round(y + height / 2)];
  return found?.contains(document.elementFromPoint(...spot)) ? spot : null;
})()"""


class Engine:
    """What a person does, by real pointer and key events. Both protocols take those in one form."""

    def text(self, selector):
        return self.evaluate(f"document.querySelector({json.dumps(selector)})?.textContent ?? ''")

    def has(self, selector):
        return self.evaluate(f"document.querySelector({json.dumps(selector)}) !== null")

    def tap(self, selector, text=""):
        x, y = eventually(lambda: self.evaluate(_SPOT % (json.dumps(selector), json.dumps(text))), 60)
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.perform({"type": "pointer", "id": "mouse", "actions": steps})

    def type(self, text):
        steps = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self.perform({"type": "key", "id": "keyboard", "actions": steps})


class _Firefox(Engine):
    def __init__(self, connection):
        self._connection = connection
        self._call("session.new", capabilities={})
        self._context = self._call("browsingContext.getTree")["contexts"][0]["context"]

    def _call(self, method, **params):
        self._connection.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._connection.recv(60))
        assert answer["type"] == "success", answer
        return answer["result"]

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def evaluate(self, expression):
        asked = {"expression": f"JSON.stringify({expression})", "target": {"context": self._context}}
        return json.loads(self._call("script.evaluate", **asked, awaitPromise=False)["result"]["value"])

    def perform(self, source):
        self._call("input.performActions", context=self._context, actions=[source])


class _WebKit(Engine):
    def __init__(self, http):
        self._http, self.session = http, "/session"
        self.session += f"/{self._call('', capabilities={})['sessionId']}"

    def _call(self, path, **params):
        answer = self._http.post(self.session + path, json=params)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def goto(self, url):
        self._call("/url", url=url)

    def evaluate(self, expression):
        return self._call("/execute/sync", script=f"return {expression}", args=[])

    def perform(self, source):
        self._call("/actions", actions=[source])


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _running(command, port, home):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | {"HOME": str(home)}, **quiet) as process:
        try:
            eventually(lambda: _listens(port), 60)
            yield
        finally:
            process.terminate()


@contextmanager
def firefox(folder):
    port = free_port()
    # Whatever is not for loopback goes to a proxy that is not there.
    proxy = {"type": 1, "socks": "127.0.0.1", "socks_port": free_port(), "failover_direct": False}
    settings = (f'user_pref("network.proxy.{name}", {json.dumps(value)});\n' for name, value in proxy.items())
    (folder / "user.js").write_text("".join(settings))
    command = ["firefox-esr", "--headless", "--profile", folder, f"--remote-debugging-port={port}"]
    with _running(command, port, folder), connect(f"ws://127.0.0.1:{port}/session", proxy=None) as connection:
        yield _Firefox(connection)


@contextmanager
def webkit(folder):
    port = free_port()
    with (
        _running(["WebKitWebDriver", f"--port={port}"], port, folder),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as http,
    ):
        browser = _WebKit(http)
        try:
            yield browser
        finally:
            http.delete(browser.session)
