"""The bot as a process of its own, and a channel with a fight in it."""

import json
import os
import secrets
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.api import Table
from tests.support.casts import cast_of
from tests.support.discord.people import Channel
from tests.support.discord.stand_in import TOKEN, Discord
from tests.support.servers import eventually, new_client_key

SITE = "http://127.0.0.1:1/games"


class Bot:
    def __init__(self, api, stand_in, key, log):
        self.api, self.discord, self.key, self.log, self.process = api, stand_in, key, log, None

    def launch(self, **variables):
        given = {"ROLLKEEPER_DISCORD_TOKEN": TOKEN, "ROLLKEEPER_CLIENT_KEY": self.key} | variables
        url, launcher = self.discord.url, Path(__file__).with_name("launcher.py")
        command = [sys.executable, launcher, url, "discord", "--server", f"{url}/gate", "--public-url", SITE]
        with self.log.open("ab") as log:
            return subprocess.Popen(command, env=os.environ | given, stdout=log, stderr=log)

    def start(self):
        self.discord.socket = None
        self.process = self.launch()
        eventually(lambda: self.discord.socket is not None or self.process.poll() is not None, 60)
        assert self.process.poll() is None, (self.log.read_text(), self.discord.violations)

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def running_bot(api, redis_url, folder):
    with Discord(api.url).running() as stand_in:
        bot = Bot(api, stand_in, new_client_key(redis_url, f"discord-{secrets.token_hex(4)}"), folder / "log")
        bot.start()
        try:
            yield bot
        finally:
            bot.kill()


class Room(Channel):
    """A channel with a GM and two players in it."""

    def __init__(self, bot, thread=False):
        super().__init__(bot.discord, thread)
        self.bot = bot
        self.gm, self.kai, self.mia = map(self.person, ("Mara", "Kai", "Mia"))

    def find(self, suffix=""):
        """Its encounter, for the test's own reading and for moves made elsewhere."""
        query = "query($id: String!) { encounterByExternalId(externalId: $id) { id } }"
        found = self.bot.api.data(query, self.bot.key, id=f"discord/{self.id}{suffix}")
        return Table(self.bot.api, found["id"], {"GM": self.bot.key})

    def open(self, system, *combatants, **options):
        """Kai plays the first combatant, and Mia the second unless that is an NPC."""
        cast = combatants or cast_of(system)
        file = {"ruleset": system, "title": "A fight", "combatants": cast, "options": options}
        assert "You are the GM" in self.gm.slash("fight open", file=json.dumps(file).encode()).text
        for player, combatant in zip((self.kai, self.mia), cast, strict=False):
            if not combatant.get("npc"):
                self.gm.slash("fight seat", user=player, character=combatant["name"])
        self.table = self.find()
        return self

    def settle(self, table=None):
        """Wait until the bot has noted all as posted, and check that it was, once and in order."""
        table = table or self.table
        seq = table.query("seq", "GM")

        def noted():
            progress = json.loads(table.query("clientData", "GM") or "{}")
            rolls_only = "/rolls" in table.query("externalId", "GM")
            return progress.get("posted") == seq and (rolls_only or progress["shown"] == seq)

        eventually(noted)
        assert self.posted[-seq:] == list(range(1, seq + 1))

    def commands(self):
        return [entry["command"] for entry in self.table.entries() if "command" in entry]
