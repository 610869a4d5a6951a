"""A webhook's receiver, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.support.servers import eventually

LOOPBACK = "127.0.0.0/8"


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes
    status: int

    @property
    def json(self):
        return json.loads(self.body)


class Receiver:
    """`answer` is given each request's JSON, and returns a status and headers. It may block."""

    def __init__(self, tls=None):
        self.attempts, self.answer = [], lambda _: (200, {})
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                status, headers = receiver.answer(json.loads(body))
                given = {name.lower(): value for name, value in self.headers.items()}
                receiver.attempts.append(Received(self.path, given, body, status))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/hook/s3cret-path"
        self.discord_url = f"http://127.0.0.1:{self.port}/api/webhooks/42/to-ken"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def fail(self, status, **headers):
        self.answer = lambda _: (status, {name.replace("_", "-"): value for name, value in headers.items()})

    def mend(self):
        self.fail(200)

    @property
    def accepted(self):
        """Each message once, in the order in which it first arrived."""
        once = {}
        for attempt in list(self.attempts):
            if attempt.status == 200:
                once.setdefault(attempt.headers["webhook-id"], attempt.json)
        return list(once.values())

    def data_of(self, kind):
        return [event["data"] for event in self.accepted if event["type"] == kind]

    def wait_for(self, kind, count=1, seconds=20):
        eventually(lambda: len(self.data_of(kind)) >= count, seconds)
        return self.data_of(kind)

    def catch_up(self, table, seconds=20):
        """All of an entry's events come before the next entry's, so this rolls one more and waits for it."""
        seq = table.send("roll 1d6")["seq"]
        awaited = (table.id, seq)
        eventually(
            lambda: awaited in ((d["encounterId"], d["seq"]) for d in self.data_of("entry.added")), seconds
        )
        return seq


WEBHOOK = "id host format failing stopped lastFailure { time reason }"
_PAYLOAD = f"userErrors {{ code message field }} secret webhook {{ {WEBHOOK} }}"


def ask_of_webhooks(table, name, seat="GM", **given):
    selection = "userErrors { code message field }" if name in ("removeWebhook", "setDiscordId") else _PAYLOAD
    return table.api.mutate(name, table.tokens.get(seat), selection, encounterId=table.id, **given)


def add_webhook(table, url, **more):
    added = ask_of_webhooks(table, "addWebhook", url=url, **more)
    assert added["userErrors"] == []
    return added["webhook"] | {"secret": added["secret"]}


def webhooks_of(table):
    return table.query(f"webhooks {{ {WEBHOOK} }}", "GM")
