import json
import os
import re
import runpy
import secrets
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from rollkeeper.ledger.verifier import verify
from tests.support.api import Table
from tests.support.casts import cast_of
from tests.support.servers import eventually, new_client_key

DOCS = Path(__file__).parents[3] / "docs"
BOT = DOCS / "examples" / "bot.py"
CONVERSATION = re.search(r"```text\n(.*?)```", (DOCS / "bot-authors/bots.md").read_text(), re.DOTALL)[1]


class Room:
    """A chat with the bot in it."""

    def __init__(self, api, key, history):
        self.api, self.key, self.history = api, key, history

    @contextmanager
    def bot(self):
        command = [sys.executable, BOT, "--server", self.api.url, "--history", self.history]
        env = os.environ | {"ROLLKEEPER_CLIENT_KEY": self.key}
        with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
            try:
                yield process
            finally:
                process.kill()

    def say(self, lines):
        """To a bot that starts, hears them and stops."""
        with self.bot() as process:
            process.communicate(lines.encode(), timeout=60)
            assert process.returncode == 0

    def said(self, kind):
        whole_lines = self.history.read_text().split("\n")[:-1]
        return [said for said in map(json.loads, whole_lines) if said["kind"] == kind]

    def posted(self, channel="table"):
        return [int(re.match(r"#(\d+)", p["text"])[1]) for p in self.said("post") if p["channel"] == channel]

    def table(self, channel="table"):
        query = "query($channel: String!) { encounterByExternalId(externalId: $channel) { id } }"
        return Table(self.api, self.api.data(query, self.key, channel=channel)["id"], {"GM": self.key})


@pytest.fixture
def room(api, redis_url, tmp_path):
    return Room(api, new_client_key(redis_url, f"bot-{secrets.token_hex(4)}"), tmp_path / "chat.jsonl")


def test_the_manuals_conversation_plays_a_fight_in_which_players_cut(room):
    room.say(CONVERSATION)
    table = room.table()
    *_, pressed, clawed, rolled = table.entries()
    assert room.posted() == list(range(1, rolled["seq"] + 1))
    assert pressed["command"] == {"attack": {"actor": "Joe", "target": "Ghoul", "weapon": "Pistol"}}
    assert [entry["seat"] for entry in (pressed, clawed, rolled)] == ["kai", "mara", "kai"]
    report = verify(table.export(), receipts=[post["text"] for post in room.said("post")])
    assert (report.ok, report.grades["cutBySender"]) == (True, 2)


def test_after_a_restart_it_posts_what_it_missed_once_and_follows_on(room):
    room.say("mara: !fight d100\n#cellar kai: !fight nukaloha\n")
    table, cellar = room.table(), room.table("cellar")
    for elsewhere in (table, table, cellar):
        elsewhere.send("roll 1d6", asSeat="GM")
    file = json.dumps({"ruleset": "d100"})
    room.api.mutate("createEncounterFromFile", room.key, file=file, externalId="attic")
    with room.bot():
        eventually(lambda: len(room.said("post")) >= 8)
        cellar.send("roll 1d6", asSeat="GM")
        eventually(lambda: len(room.said("post")) >= 9)
    room.say("mara: !roll 1d6\n")
    assert [room.posted(c) for c in ("table", "cellar", "attic")] == [[1, 2, 3, 4, 5], [1, 2, 3, 4], [1]]


def test_a_message_that_was_played_but_not_answered_is_not_rolled_again(room):
    room.say(CONVERSATION)
    *before, answer = room.history.read_text().splitlines(keepends=True)
    room.history.write_text("".join(before))
    seq, whispers = room.table().query("seq"), room.said("whisper")
    room.say("")
    assert room.table().query("seq") == seq
    assert room.said("post")[-1]["text"] == json.loads(answer)["text"]
    assert (room.posted(), room.said("whisper")) == (list(range(1, seq + 1)), whispers)


def test_users_can_do_only_what_their_seats_allow_and_are_told_in_private(room):
    room.say(CONVERSATION)
    seq, earlier = room.table().query("seq"), len(room.said("whisper"))
    npc = CONVERSATION.splitlines()[2].replace("mara", "kai").replace("Ghoul", "Ally")
    room.say(f"kai: !undo\nkai: !fight d100\n{npc}\nzed: !pass Joe\n#void zed: !start\nzed: hello\n")
    told = [whisper["text"] for whisper in room.said("whisper")[earlier:]]
    causes = [
        "Only the GM",
        "has its encounter and its GM",
        "Only the GM",
        "no seat here",
        "no encounter yet",
    ]
    assert [cause in text for cause, text in zip(causes, told, strict=True)] == [True] * 5, told
    assert room.table().query("seq") == seq


def test_a_lost_reply_is_retried_with_the_same_id_and_entropy(room):
    room.say(CONVERSATION)
    example, sent, seq = runpy.run_path(str(BOT)), [], room.table().query("seq")

    def lose_the_first_reply(response):
        if b"sendLine" in response.request.content:
            sent.append(response.request.content)
            if len(sent) == 1:
                raise httpx.ReadError("reset")

    hooks, headers = {"response": [lose_the_first_reply]}, {"Authorization": f"Bearer {room.key}"}
    with httpx.Client(base_url=room.api.url, headers=headers, event_hooks=hooks, trust_env=False) as http:
        bot = example["Bot"](example["Rollkeeper"](http), example["Chat"](room.history))
        bot.hear({"id": "m1", "channel": "table", "user": "kai", "text": "!roll 1d20"})
    assert sent == [sent[0]] * 2
    assert room.table().query("seq") == room.posted()[-1] == seq + 1


def test_end_turn_is_always_a_button_and_a_double_press_acts_once(room):
    marlowe, _, keeper, _ = map(json.dumps, cast_of("fallout2d20"))
    room.say(f"mara: !fight fallout2d20\nkai: !sheet {marlowe}\nmara: !npc {keeper}\nmara: !start\n")
    table, post = room.table(), room.said("post")[-1]
    assert len(table.query('choices(actor: "Marlowe") { line }')) > len(post["buttons"])
    assert "endTurn Marlowe" in post["buttons"]
    room.say(f"kai: !{post['seq']}.1\n" * 2)
    assert table.query("seq") == post["seq"] + 1
    assert "out of date" in room.said("whisper")[-1]["text"]


def test_the_gm_alone_is_shown_a_secret_roll(room):
    room.say(f"{CONVERSATION}kai: !roll secret 1d20 pickpocket\n")
    told = [said for kind in ("post", "whisper") for said in room.said(kind) if "pickpocket" in said["text"]]
    assert [(said["kind"], said["user"]) for said in told] == [("whisper", "mara")]
