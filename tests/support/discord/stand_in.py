"""Discord's REST API and gateway, as far as the bot uses them, and a gate before the Rollkeeper server.

Discord allows 3 seconds for an interaction's first answer. Here no clock decides that: the gate passes
nothing while an interaction is unanswered, so a bot that did any slow work first would never answer.
"""

import asyncio
import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import aiohttp
from aiohttp import web
from discord.utils import snowflake_time, time_snowflake

from tests.support.discord import limits
from tests.support.discord.limits import Invalid, require

TOKEN = "the.bots.token"
BOT = {"id": "900", "username": "Rollkeeper", "discriminator": "0", "avatar": None, "bot": True}
COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5
EPHEMERAL, LOADING = 1 << 6, 1 << 7
PUBLIC_THREAD, PRIVATE_THREAD = 11, 12
_FORWARDED = ("Authorization", "Accept", "Content-Type", "Rollkeeper-User")
_PRIVILEGED_INTENTS = 1 << 1 | 1 << 8 | 1 << 15


@dataclass
class Exchange:
    """An interaction, and what the bot has made of it."""

    sent: dict
    # The message that its `@original` means.
    message: dict | None = None
    answer: dict | None = None
    edits: int = 0
    followups: list = field(default_factory=list)


class Refused(Exception):
    """Discord's answer of an error: a status, a code and a message."""


class Throttled(Exception):
    """Discord's answer of 429: a code, and the seconds to wait."""


def _json(body, status=200):
    # discord.py reads JSON only under exactly this type.
    return web.Response(body=json.dumps(body).encode(), status=status, content_type="application/json")


class Discord:
    def __init__(self, server):
        self.server = server
        self.commands, self.messages, self.exchanges, self.files = {}, {}, {}, {}
        self.channels, self.violations, self.requests = {}, [], []
        # The headers and the body of each request that has passed the gate.
        self.passed = []
        # How long ago a new message seems to have been sent.
        self.backdated = timedelta()
        # By the nonces of "the past few minutes".
        self.nonces = {}
        # Each is given a request's method, path and body before it is served, and may raise `Refused`.
        self.hooks = []
        self.gate_shut, self._streams = False, []
        self.socket, self._sequence, self._last_id = None, 0, 0
        self._ids = threading.Lock()

    def new_id(self):
        with self._ids:
            self._last_id = max(self._last_id + 1, time_snowflake(datetime.now(UTC)))
            return str(self._last_id)

    def add_message(self, channel, body, author=BOT, flags=0):
        number = int(self.new_id()) - (self.backdated // timedelta(milliseconds=1) << 22)
        message = {"id": str(number), "channel_id": channel, "author": author, "type": 0, "flags": flags}
        message |= {"timestamp": datetime.now(UTC).isoformat(), "edited_timestamp": None, "content": ""}
        message |= {key: [] for key in ("embeds", "components", "attachments", "mentions", "mention_roles")}
        message |= dict.fromkeys(("tts", "pinned", "mention_everyone"), False)
        _edit(message, body)
        allowed = body.get("allowed_mentions", {}).get("users", ())
        message["pinged"] = [user for user in allowed if f"<@{user}>" in message["content"]]
        self.messages[message["id"]] = message
        return message

    def public(self, channel):
        return [
            m for m in [*self.messages.values()] if m["channel_id"] == channel and not m["flags"] & EPHEMERAL
        ]

    def interact(self, sent):
        exchange = self.exchanges[sent["token"]] = Exchange(sent)
        asyncio.run_coroutine_threadsafe(self._dispatch("INTERACTION_CREATE", sent), self._loop).result()
        return exchange

    def break_subscriptions(self):
        while self._streams:
            self._loop.call_soon_threadsafe(self._streams.pop().abort)

    @contextmanager
    def running(self):
        self._loop = asyncio.new_event_loop()
        thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        try:
            yield self
        finally:
            asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            thread.join()
            self._loop.close()

    async def _start(self):
        app = web.Application(client_max_size=16 << 20)
        app.router.add_get("/gateway", self._gateway)
        app.router.add_get("/files/{name}", self._file)
        app.router.add_route("*", "/api/v10{path:.*}", self._rest)
        app.router.add_route("*", "/gate{path:/.*}", self._gate)
        self._session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout())
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _stop(self):
        await self._runner.cleanup()
        await self._session.close()

    # Slow work

    async def _until_answered(self):
        def unanswered():
            return (e for e in [*self.exchanges.values()] if not e.answer and e.sent["type"] != AUTOCOMPLETE)

        while self.gate_shut or any(unanswered()):  # noqa: ASYNC110
            await asyncio.sleep(0.005)

    async def _file(self, request):
        await self._until_answered()
        return web.Response(body=self.files[request.match_info["name"]])

    async def _gate(self, request):
        body, path = await request.read(), request.raw_path.removeprefix("/gate")
        await self._until_answered()
        headers = {name: value for name, value in request.headers.items() if name in _FORWARDED}
        self.passed.append((headers, body))
        try:
            self._run_hooks(request.method, path, body.decode(errors="replace"))
        except Refused as refused:
            return web.Response(status=refused.args[0])
        async with self._session.request(
            request.method, self.server + path, data=body, headers=headers
        ) as got:
            response = web.StreamResponse(status=got.status, headers={"Content-Type": got.content_type})
            self._streams += [request.transport] if got.content_type == "text/event-stream" else []
            with suppress(ConnectionError):
                await response.prepare(request)
                async for chunk in got.content.iter_any():
                    await response.write(chunk)
            return response

    def _run_hooks(self, *request):
        for hook in [*self.hooks]:
            hook(*request)

    # The gateway

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            said = json.loads(frame.data)
            if said["op"] == 1:
                await socket.send_json({"op": 11, "d": None})
            elif said["op"] == 2:
                if said["d"]["token"] != TOKEN or said["d"]["intents"] & _PRIVILEGED_INTENTS:
                    self.violations.append("It identified with the wrong token, or a privileged intent.")
                ready = {
                    "v": 10,
                    "user": BOT,
                    "guilds": [],
                    "session_id": "1",
                    "resume_gateway_url": self.url,
                }
                await socket.send_json({"op": 0, "t": "READY", "s": 0, "d": ready})
                self.socket = socket
        return socket

    async def _dispatch(self, event, data):
        self._sequence += 1
        await self.socket.send_json({"op": 0, "t": event, "s": self._sequence, "d": data})

    # REST

    async def _rest(self, request):
        method, path, text = request.method, request.match_info["path"], await request.text()
        body = json.loads(text) if text else dict(request.query)
        self.requests.append((method, path, body))
        routes = {
            "GET /users/@me": lambda _: BOT,
            "GET /oauth2/applications/@me": self._application,
            "PUT /applications/900/commands": self._register,
            r"GET /channels/(\d+)": lambda _, channel: self.channels[channel].payload | {"guild_id": "800"},
            r"GET /channels/(\d+)/messages": self._history,
            r"POST /channels/(\d+)/messages": self._create,
            r"PATCH /channels/\d+/messages/(\d+)": self._change_post,
            r"DELETE /channels/\d+/messages/(\d+)": self._delete,
            r"POST /interactions/\d+/(\w+)/callback": self._answer,
            r"POST /webhooks/900/(\w+)": self._follow_up,
            r"PATCH /webhooks/900/(\w+)/messages/@original": self._change_original,
            r"DELETE /webhooks/900/(\w+)/messages/@original": self._delete_original,
        }
        try:
            by_token = path.startswith(("/interactions", "/webhooks"))
            if not by_token and request.headers.get("Authorization") != f"Bot {TOKEN}":
                raise Refused(401, 0, "401: Unauthorized")
            self._run_hooks(method, path, text)
            if found := re.match(r"/channels/(\d+)", path):
                self.channels[found[1]].admit_bot(method)
            for pattern, serve in routes.items():
                if found := re.fullmatch(pattern, f"{method} {path}"):
                    answer = serve(body, *found.groups())
                    return web.Response(status=204) if answer is None else _json(answer)
            raise Invalid("the stand-in has no such route")
        except Invalid as invalid:
            self.violations.append(f"{method} {path}: {invalid}")
            return _json({"code": 50035, "message": f"Invalid Form Body: {invalid}"}, 400)
        except Refused as refused:
            status, code, message = refused.args
            return _json({"code": code, "message": message}, status)
        except Throttled as throttled:
            code, seconds = throttled.args
            response = _json({"code": code, "message": "Slow down", "retry_after": seconds}, 429)
            # Without `Via`, discord.py takes it for a ban by Cloudflare.
            response.headers.update({"Retry-After": str(seconds), "Via": "1.1 google"})
            return response

    def _application(self, _):
        about = {"id": "900", "name": "Rollkeeper", "description": "", "icon": None, "verify_key": ""}
        return about | {"bot_public": False, "bot_require_code_grant": False, "owner": BOT}

    def _register(self, commands):
        for command in commands:
            limits.check_command(command)
        self.commands = {c["name"]: c | {"id": self.new_id(), "application_id": "900"} for c in commands}
        return list(self.commands.values())

    def _history(self, query, channel):
        """Newest first. With no privileged intent, only the bot's own messages have their content."""
        require(1 <= int(query["limit"]) <= 100, "a page is 1 to 100 messages")
        found = [m for m in self.public(channel) if int(m["id"]) > int(query["after"])][: int(query["limit"])]
        return [m if m["author"] == BOT else m | {"content": ""} for m in reversed(found)]

    def _create(self, body, channel):
        limits.check_message(body)
        require(body.get("content") or body.get("embeds"), "a message cannot be empty")
        if not (body.get("enforce_nonce") and body["nonce"] in self.nonces):
            self.nonces[body["nonce"]] = self.add_message(channel, body)
        return self.nonces[body["nonce"]]

    def _known(self, message_id):
        if message_id not in self.messages:
            raise Refused(404, 10008, "Unknown Message")
        return self.messages[message_id]

    def _change(self, body, message_id):
        limits.check_message(body)
        return _edit(self._known(message_id), body)

    def _change_post(self, body, message_id):
        """Discord does not say how many edits of an old message it allows, so this allows none."""
        if datetime.now(UTC) - snowflake_time(int(message_id)) > timedelta(hours=1):
            raise Throttled(30046, 3_600)
        return self._change(body, message_id)

    def _delete(self, _, message_id):
        del self.messages[self._known(message_id)["id"]]

    def _answer(self, body, token):
        exchange, kind, data = self.exchanges[token], body["type"], body.get("data") or {}
        sent = exchange.sent
        require(exchange.answer is None, "an interaction is answered once")
        allowed = {COMMAND: {4, 5, 9}, COMPONENT: {4, 5, 9}, MODAL_SUBMIT: {4, 5}, AUTOCOMPLETE: {8}}[
            sent["type"]
        ]
        require(kind in allowed | ({6, 7} if "message" in sent else set()), f"{kind} cannot answer that")
        check = {
            4: limits.check_message,
            7: limits.check_message,
            8: limits.check_choices,
            9: limits.check_modal,
        }
        check.get(kind, bool)(data)
        if kind in (4, 5):
            flags = data.get("flags", 0) | (LOADING if kind == 5 else 0)
            exchange.message = self.add_message(sent["channel_id"], data, flags=flags)
        elif kind in (6, 7):
            exchange.message = _edit(self._known(sent["message"]["id"]), data)
        exchange.answer = body
        return {"interaction": {"id": sent["id"], "type": sent["type"]}}

    def _answered(self, token):
        require(self.exchanges[token].message, "the interaction has no message yet")
        return self.exchanges[token]

    def _follow_up(self, body, token):
        limits.check_message(body)
        exchange = self._answered(token)
        exchange.followups.append(
            self.add_message(exchange.sent["channel_id"], body, flags=body.get("flags", 0))
        )
        return exchange.followups[-1]

    def _change_original(self, body, token):
        exchange = self._answered(token)
        self._change(body, exchange.message["id"])["flags"] &= ~LOADING
        exchange.edits += 1
        return exchange.message

    def _delete_original(self, _, token):
        exchange = self._answered(token)
        self._delete(None, exchange.message["id"])
        exchange.edits += 1


def _edit(message, body):
    message |= {key: body[key] or [] for key in ("embeds", "components") if key in body}
    message |= {"content": (body["content"] or "").strip()} if "content" in body else {}
    return message
