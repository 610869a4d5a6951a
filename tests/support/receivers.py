"""A webhook's receiver, on loopback."""

import json
import math
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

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
    """`answer` is given each request's JSON, and returns a status, headers and any body. It may block."""

    def __init__(self, tls=None):
        self.attempts, self.answer = [], lambda _: (200, {})
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                status, headers, *told = receiver.respond(self.path, json.loads(body))
                given = {name.lower(): value for name, value in self.headers.items()}
                receiver.attempts.append(Received(self.path, given, body, status))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.writelines(told)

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

    def respond(self, path, message):
        return self.answer(message)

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


class DiscordChannel(Receiver):
    """Discord's Execute Webhook, from its documentation of that, of versions, rate limits and error codes."""

    def __init__(self):
        super().__init__()
        self.forum, self.threads, self.filtered = False, {"7"}, []
        # So many posts in so many seconds, by `clock`.
        self.rate, self.clock = (1_000, 2), time.time
        # A limit that it shares with others, of which no header gives warning.
        self.busy_until = 0
        self._used, self._reset = 0, 0

    def respond(self, path, message):
        address, now, (most, seconds) = urlsplit(path), self.clock(), self.rate
        version = int(re.fullmatch(r"/api(?:/v(\d+))?/webhooks/42/to-ken", address.path)[1] or 6)
        if now >= self._reset:
            self._used, self._reset = 0, now + seconds
        self._used += 1
        headers = {
            "X-RateLimit-Limit": str(most),
            "X-RateLimit-Remaining": str(max(0, most - self._used)),
            "X-RateLimit-Reset-After": f"{self._reset - now:.3f}",
        }
        if (wait := max(self.busy_until, self._reset if self._used > most else 0) - now) > 0:
            return 429, headers | {"Retry-After": str(math.ceil(wait if version >= 8 else wait * 1000))}
        if error := self._error_in(parse_qs(address.query).get("thread_id", [None])[0], message):
            return 400, headers, json.dumps({"message": "Discord's own words"} | error).encode()
        status, more, *told = self.answer(message)
        return status, headers | more, *told

    def _error_in(self, thread, message):
        if thread is None and self.forum:
            return {"code": 220001}
        if thread and not thread.isdecimal():
            return {"code": 50035, "errors": {"thread_id": {"_errors": []}}}
        if thread and thread not in self.threads:
            return {"code": 10003}
        return {"code": 200000} if any(word in message["content"] for word in self.filtered) else None

    @property
    def posts(self):
        return [attempt.json["content"] for attempt in self.attempts if attempt.status == 200]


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
