"""A chat bot for Rollkeeper that keeps no storage. docs/bot-authors/bots.md walks through it.

    ROLLKEEPER_CLIENT_KEY=rkc_... python bot.py [--server URL] [--history FILE]

Type `user: message`, or `#channel user: message`. It is a lesson in the API, and `rollkeeper discord`
is a bot to install.
"""

import argparse
import json
import os
import re
import secrets
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import httpx

HELP = """!fight RULESET  opens this channel's encounter, with you as its GM
!sheet TEXT     brings in your character (here, type \\n for a new line)
!npc TEXT       brings in one of the GM's
!7.1            presses the first button under post 7
!COMMAND        any other command, such as !start, !undo or !roll 2d6"""

LONGEST_POST = 2000
MOST_BUTTONS = 10
PAUSES = (0.25, 1, 3, 10)
RECEIPT = re.compile(r"rk1-([a-z2-7]{24})-(\d+)-")

ENTRY = f"seq secret receipt post(maxLength: {LONGEST_POST}) encounter {{ id externalId }}"
PAYLOAD = "userErrors { code message } encounter { id } entries { seq entropy saw receipt }"
OPEN = (
    f"mutation($it: CreateEncounterFromFileInput!) {{ createEncounterFromFile(input: $it) {{ {PAYLOAD} }} }}"
)
SEND = f"""mutation($it: SendLineInput!) {{
    sendLine(input: $it) {{ {PAYLOAD} events {{ ... on Joined {{ name }} }} }} }}"""
FIND = """query($channel: String!, $user: String) {
    encounterByExternalId(externalId: $channel, asUser: $user) {
        id ruleset seq hash viewerSeat
        state { waitingFor seats { name gm revoked combatants externalId } } } }"""
IMPORT = """query($ruleset: String!, $text: String!, $npc: Boolean!) {
    importSheets(ruleset: $ruleset, text: $text, npc: $npc) { combatants { line } warnings } }"""
CHOICES = "query($id: ID!, $actor: String!) { encounter(id: $id) { choices(actor: $actor) { kind line } } }"
SECRET = """query($id: ID!, $user: String!, $seq: Int!) {
    encounter(id: $id, asUser: $user) { post(toSeq: $seq, ownView: true) } }"""
LEDGER = f"""query($id: ID!, $after: String!) {{
    encounter(id: $id) {{ ledger(after: $after) {{ nodes {{ {ENTRY} }} }} }} }}"""
OWNED = (
    "query($after: String) { encounters(after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }"
)
FOLLOW = f"subscription($after: [BookmarkInput!]) {{ clientEntries(after: $after) {{ {ENTRY} }} }}"


class Chat:
    """Stands in for a chat service, which gives messages their ids and keeps their history."""

    def __init__(self, file):
        self._file = file
        kept = file.read_text(encoding="utf-8").splitlines() if file and file.exists() else []
        self.history = [json.loads(line) for line in kept]
        self._unanswered = [said for said in self.history[-1:] if said["kind"] == "message"]

    def messages(self):
        # A chat delivers a message again if the bot stopped before answering it.
        yield from self._unanswered
        sys.stdin.reconfigure(errors="replace")
        for line in sys.stdin:
            if typed := re.fullmatch(r"(?:#(\S+) +)?([^:]+?) *: *(.*)", line.strip()):
                channel, user, text = typed[1] or "table", typed[2], typed[3].replace("\\n", "\n")
                yield self._keep("message", channel, user=user, **self._pressed(channel, text))
            elif line.strip():
                print("Type `user: message`, as in `mara: !help`.", flush=True)

    def post(self, channel, text, seq, buttons):
        self._keep("post", channel, text=text, seq=seq, buttons=buttons)
        drawn = "".join(f"\n  [{seq}.{number}] {line}" for number, line in enumerate(buttons, start=1))
        print(f"--- #{channel}\n{text}{drawn}", flush=True)

    def whisper(self, channel, user, text):
        """For one user's eyes only: a refusal to the GM may speak of a secret."""
        self._keep("whisper", channel, user=user, text=text)
        print(f"--- to {user}\n{text}", flush=True)

    def _pressed(self, channel, text):
        """A button stands for its line, and says at which entry it was drawn."""
        for post in (said for said in self.history if said["kind"] == "post" and said["channel"] == channel):
            for number, line in enumerate(post["buttons"], start=1):
                if text == f"!{post.get('seq')}.{number}":
                    return {"text": f"!{line}", "drawnAt": post["seq"]}
        return {"text": text}

    def _keep(self, kind, channel, **rest):
        said = {"id": secrets.token_hex(8), "kind": kind, "channel": channel, **rest}
        self.history.append(said)
        if self._file:
            with self._file.open("a", encoding="utf-8") as stream:
                stream.write(json.dumps(said) + "\n")
        return said


class Refused(Exception):
    def __init__(self, code, message):
        super().__init__(message)
        self.code = code


class Rollkeeper:
    def __init__(self, http):
        self._http = http

    def ask(self, document, **variables):
        """Retries send the very same request, so its id and its entropy stay the same."""
        for pause in PAUSES:
            try:
                return self._ask_once(document, variables)
            except Refused as refused:
                if refused.code not in ("UNAVAILABLE", "OUTCOME_UNKNOWN"):
                    raise
            time.sleep(pause)
        return self._ask_once(document, variables)

    def subscribe(self, document, **variables):
        request, headers = {"query": document, "variables": variables}, {"Accept": "text/event-stream"}
        with self._http.stream("POST", "/graphql", json=request, headers=headers, timeout=60) as stream:
            if not stream.headers.get("content-type", "").startswith("text/event-stream"):
                raise Refused("UNAVAILABLE", f"{stream.status_code} {stream.read()[:200]}")
            for line in stream.iter_lines():
                if line.startswith("data: {"):
                    yield self._result(json.loads(line.removeprefix("data:")))

    def _ask_once(self, document, variables):
        try:
            answer = self._http.post("/graphql", json={"query": document, "variables": variables}).json()
        except (httpx.TransportError, ValueError):
            message = "The dice server did not answer. If that was played, its post will follow."
            raise Refused("OUTCOME_UNKNOWN", message) from None
        return self._result(answer)

    @staticmethod
    def _result(answer):
        result = next(iter((answer.get("data") or {}).values()), None)
        # An error beside a result concerns one field, such as a post that is too long.
        if result is None and (errors := answer.get("errors")):
            raise Refused(errors[0]["extensions"]["code"], errors[0]["message"])
        for error in (result or {}).get("userErrors", ()):
            raise Refused(error["code"], error["message"])
        return result


class Bot:
    def __init__(self, api, chat):
        self.api, self.chat = api, chat
        self._posting = threading.RLock()
        # Each post ends in a receipt, which names its entry. So the chat itself says where to resume.
        self.posted = {}
        for said in chat.history:
            if said["kind"] == "post":
                encounter, seq = RECEIPT.findall(said["text"])[-1]
                self.posted[encounter] = int(seq)

    def hear(self, message):
        if not message["text"].startswith("!"):
            return
        line = message["text"][1:]
        word, rest = re.fullmatch(r"(\S*)\s*(.*)", line, re.DOTALL).groups()
        try:
            if word == "help":
                self.answer(message, HELP)
            elif word == "fight":
                self.open(message, rest)
            elif word in ("sheet", "npc"):
                self.bring_in(message, rest, npc=word == "npc")
            else:
                self.send(message, line)
        except Refused as refused:
            stale = refused.code == "STATE_CHANGED"
            self.answer(
                message, "That button is out of date, so nothing was done." if stale else str(refused)
            )

    def answer(self, message, text):
        self.chat.whisper(message["channel"], message["user"], text)

    def open(self, message, ruleset):
        """The channel is the encounter's external id, so asking twice gives the same one."""
        file = json.dumps({"ruleset": ruleset or "nukaloha", "title": message["channel"]})
        table = self.api.ask(FIND, channel=message["channel"])
        if table and sum(seat["gm"] for seat in table["state"]["seats"]) > 1:
            raise Refused("TAKEN", "This channel has its encounter and its GM. `!start` begins a fight.")
        self.api.ask(OPEN, it={"file": file, "externalId": message["channel"]})
        self.seat(message, self.find(message), gm=True)

    def bring_in(self, message, sheet, npc):
        table = self.find(message)
        read = self.api.ask(IMPORT, ruleset=table["ruleset"], text=sheet, npc=npc)
        if not npc:
            self.seat(message, table)
        joined = []
        for number, combatant in enumerate(read["combatants"]):
            # Only a GM may add a combatant. The bot does it for a player's own, and for nobody else's.
            who = {"asUser": message["user"]} if npc else {"asSeat": "GM"}
            reply = self.command(table, combatant["line"], requestId=f"{message['id']}/{number}", **who)
            joined += [event["name"] for event in reply["events"] if event]
        if not npc:
            seat = seat_at(self.find(message, as_sender=True))
            given = {"name": seat["name"], "combatants": list(dict.fromkeys(seat["combatants"] + joined))}
            self.command(table, json.dumps({"assignSeat": given}), requestId=message["id"], asSeat="GM")
        if read["warnings"]:
            self.answer(message, "\n".join(read["warnings"]))

    def seat(self, message, table, gm=False):
        """The user is the seat's external id, so seating them twice gives the same one."""
        line = json.dumps({"addSeat": {"name": message["user"], "gm": gm}})
        self.command(table, line, externalId=message["user"], asSeat="GM")

    def send(self, message, line):
        table = self.find(message, as_sender=True)
        cut = {} if seat_at(table)["gm"] else {"entropy": secrets.token_hex(16), "saw": table["hash"]}
        # A second press is a message of its own, so only `expectedSeq` keeps it from acting again.
        terms = {"requestId": message["id"], "asUser": message["user"], "expectedSeq": message.get("drawnAt")}
        entry = self.command(table, line, **terms, **cut)["entries"][0]
        # An older entry answers a message that was delivered twice, and holds the first delivery's entropy.
        if entry["seq"] > table["seq"] and any(entry[field] != sent for field, sent in cut.items()):
            raise Refused("TAMPERED", f"The server changed the cut that I sent. Receipt: {entry['receipt']}")

    def command(self, table, line, **terms):
        reply = self.api.ask(SEND, it={"encounterId": table["id"], "line": line, **terms})
        self.catch_up(table["id"])
        return reply

    def find(self, message, as_sender=False):
        try:
            table = self.api.ask(
                FIND, channel=message["channel"], user=message["user"] if as_sender else None
            )
        except Refused as refused:
            if refused.code != "UNKNOWN_NAME":
                raise
            raise Refused(refused.code, "You have no seat here yet. Bring a character: `!sheet`.") from None
        if table is None:
            raise Refused("NO_FIGHT", "This channel has no encounter yet. Try `!fight nukaloha`, or `!help`.")
        return table

    def follow(self):
        """Post what no message here caused: a turn that lapsed, or a move made in another client."""
        while True:
            try:
                after = [{"encounterId": owned, "seq": self.posted.get(owned, 0)} for owned in self.owned()]
                for entry in self.api.subscribe(FOLLOW, after=after):
                    if entry["seq"] > self.posted.get(entry["encounter"]["id"], 0) + 1:
                        self.catch_up(entry["encounter"]["id"])
                    self.tell(entry)
            except httpx.ReadTimeout:
                continue
            except (Refused, httpx.TransportError) as error:
                print(f"Following again shortly: {error}", file=sys.stderr)
            time.sleep(2)

    def owned(self):
        page = {"pageInfo": {"hasNextPage": True, "endCursor": None}}
        while page["pageInfo"]["hasNextPage"]:
            page = self.api.ask(OWNED, after=page["pageInfo"]["endCursor"])
            yield from (node["id"] for node in page["nodes"])

    def catch_up(self, encounter):
        with self._posting:
            after = str(self.posted.get(encounter, 0))
            while entries := self.api.ask(LEDGER, id=encounter, after=after)["ledger"]["nodes"]:
                for entry in entries:
                    self.tell(entry)
                after = str(entries[-1]["seq"])

    def tell(self, entry):
        """The one place that posts. It takes only the next entry, so there is no gap and no repeat."""
        encounter = entry["encounter"]
        with self._posting:
            if entry["seq"] != self.posted.get(encounter["id"], 0) + 1:
                return
            # An encounter that another program made with this key has no channel.
            if channel := encounter["externalId"]:
                text = entry["post"] or f"#{entry['seq']} could not be posted.\nReceipt: {entry['receipt']}"
                table = self.api.ask(FIND, channel=channel)
                if entry["secret"]:
                    self.tell_gms(channel, table, entry["seq"])
                buttons = self.buttons(table) if entry["seq"] == table["seq"] else []
                self.chat.post(channel, text, entry["seq"], buttons)
            self.posted[encounter["id"]] = entry["seq"]

    def tell_gms(self, channel, table, seq):
        """The channel gets a spectator's view, in which a secret roll has no result."""
        for seat in table["state"]["seats"]:
            if seat["gm"] and not seat["revoked"] and (user := seat["externalId"]):
                self.chat.whisper(
                    channel, user, self.api.ask(SECRET, id=table["id"], user=user, seq=seq)["post"]
                )

    def buttons(self, table):
        choices = []
        for actor in table["state"]["waitingFor"][:MOST_BUTTONS]:
            try:
                choices += self.api.ask(CHOICES, id=table["id"], actor=actor)["choices"]
            except Refused as refused:
                # Buttons are public, and would give a hidden sheet away.
                if refused.code not in ("HIDDEN", "LIMIT_EXCEEDED"):
                    raise
        # However many others there are, the way to end the turn must be among those shown.
        ends = [choice["line"] for choice in choices if choice["kind"] in ("endTurn", "pass")]
        others = [choice["line"] for choice in choices if choice["line"] not in ends]
        return others[: max(0, MOST_BUTTONS - len(ends))] + ends


def seat_at(table):
    return next(seat for seat in table["state"]["seats"] if seat["name"] == table["viewerSeat"])


def main():
    parser = argparse.ArgumentParser(description="A Rollkeeper bot, with the terminal for its chat.")
    parser.add_argument("--server", default="http://127.0.0.1:8020")
    parser.add_argument("--history", type=Path, help="where the stand-in chat keeps its messages")
    given = parser.parse_args()
    key = os.environ.get("ROLLKEEPER_CLIENT_KEY", "").strip()
    if not key:
        sys.exit("Set ROLLKEEPER_CLIENT_KEY to a key from `rollkeeper clients add NAME`.")
    headers, proxied = {"Authorization": f"Bearer {key}"}, given.server.startswith("https:")
    http = httpx.Client(base_url=given.server, headers=headers, timeout=30, trust_env=proxied)
    chat = Chat(given.history)
    bot = Bot(Rollkeeper(http), chat)
    try:
        next(bot.owned(), None)
    except Refused as refused:
        sys.exit(f"{given.server}: {refused}")
    threading.Thread(target=bot.follow, daemon=True).start()
    with suppress(KeyboardInterrupt):
        for message in chat.messages():
            bot.hear(message)


if __name__ == "__main__":
    main()
