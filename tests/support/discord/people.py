"""People in a channel, who can do only what Discord's own client would let them."""

import copy
import re

import discord

from tests.support.discord.stand_in import (
    AUTOCOMPLETE,
    COMMAND,
    COMPONENT,
    EPHEMERAL,
    MODAL_SUBMIT,
    PRIVATE_THREAD,
    PUBLIC_THREAD,
    Refused,
)
from tests.support.servers import eventually

_SUBCOMMAND, _USER, _ATTACHMENT = 1, 6, 11
VOICE = 2


def controls_of(message):
    return [child for row in message["components"] for child in row["components"]]


class Channel:
    def __init__(self, stand_in, thread=False):
        self.discord, self.id = stand_in, stand_in.new_id()
        self.payload = {"id": self.id, "name": "wasteland", "type": 0, "position": 0}
        if thread:
            about = {
                "archived": False,
                "auto_archive_duration": 60,
                "archive_timestamp": "2026-01-01T00:00:00",
            }
            self.payload |= {
                "type": PUBLIC_THREAD,
                "parent_id": "1",
                "owner_id": "2",
                "thread_metadata": about,
            }
            self.payload |= {"message_count": 0, "member_count": 1}
        self.bot_may = discord.Permissions.text()
        self.bot_may.view_channel, self.bot_may.manage_threads = True, False
        self.bot_is_member = False
        stand_in.channels[self.id] = self

    def admit_bot(self, method):
        """An interaction's `app_permissions` tell of neither a thread's members nor its lock."""
        kind, moderates = self.payload["type"], self.bot_may.manage_threads
        if kind == PRIVATE_THREAD and not (self.bot_is_member or moderates):
            raise Refused(403, 50001, "Missing Access")
        if kind == VOICE and method == "GET" and not self.bot_may.connect:
            raise Refused(403, 50001, "Missing Access")
        if method != "GET" and self.payload.get("thread_metadata", {}).get("locked") and not moderates:
            raise Refused(403, 160005, "Thread is locked")

    def person(self, name, username=None, **permissions):
        return Person(self, name, username or name.lower(), discord.Permissions(**permissions))

    @property
    def messages(self):
        return self.discord.public(self.id)

    @property
    def posts(self):
        return [message for message in self.messages if "Receipt:" in message["content"]]

    @property
    def statuses(self):
        return [message for message in self.messages if message["content"].startswith("**Fight:**")]

    @property
    def posted(self):
        """The number of each entry that has been told."""
        return [int(seq) for post in self.posts for seq in re.findall(r"(?m)^\*\*#(\d+)", post["content"])]


class Person:
    def __init__(self, channel, name, username, permissions):
        self.channel, self.discord, self.id = channel, channel.discord, channel.discord.new_id()
        self.user = {
            "id": self.id,
            "username": username,
            "global_name": name,
            "discriminator": "0",
            "avatar": None,
        }
        self.member = {"roles": [], "joined_at": None, "flags": 0, "permissions": str(permissions.value)}

    def slash(self, command, **options):
        """An attachment is given as its bytes, and a user as a `Person`."""
        return Reply(self, self.start(COMMAND, self._invocation(command, options)))

    def suggestions(self, command, **focused):
        exchange = self.start(AUTOCOMPLETE, self._invocation(command, focused, focused=True))
        return [choice["value"] for choice in eventually(lambda: exchange.answer)["data"]["choices"]]

    def press(self, message, label):
        return Reply(self, self.start_press(message, label))

    def start_press(self, message, label):
        (found,) = (c for c in controls_of(message) if c.get("label", "").startswith(label))
        assert not found.get("disabled"), found
        return self.start(COMPONENT, {"custom_id": found["custom_id"], "component_type": 2}, message)

    def start(self, kind, data, message=None):
        number, channel = self.discord.new_id(), self.channel
        sent = {"id": number, "token": f"t{number}", "application_id": "900", "type": kind, "data": data}
        sent |= {"guild_id": "800", "channel_id": channel.id, "channel": channel.payload, "version": 1}
        sent |= {"member": self.member | {"user": self.user}, "app_permissions": str(channel.bot_may.value)}
        sent |= {"attachment_size_limit": 10 << 20} | ({"message": copy.deepcopy(message)} if message else {})
        return self.discord.interact(sent)

    def _invocation(self, command, given, **marks):
        name, _, sub = command.partition(" ")
        registered = self.discord.commands[name]
        leaf = next(o for o in registered["options"] if o["name"] == sub) if sub else registered
        declared, resolved, options = {o["name"]: o for o in leaf.get("options", ())}, {}, []
        assert marks or all(key in given for key, option in declared.items() if option.get("required"))
        for key, value in given.items():
            kind = declared[key]["type"]
            assert not marks or declared[key]["autocomplete"]
            if kind == _ATTACHMENT:
                value, content = self.discord.new_id(), value
                self.discord.files[value], url = content, f"{self.discord.url}/files/{value}"
                file = {"id": value, "filename": "sheet", "size": len(content), "url": url, "proxy_url": url}
                resolved["attachments"] = {value: file}
            elif kind == _USER:
                resolved |= {"users": {value.id: value.user}, "members": {value.id: dict(value.member)}}
                value = value.id
            options.append({"name": key, "type": kind, "value": value, **marks})
        options = [{"name": sub, "type": _SUBCOMMAND, "options": options}] if sub else options
        return {"id": registered["id"], "name": name, "type": 1, "options": options, "resolved": resolved}


class Reply:
    """The bot's finished answer: a message that only the asker sees, or a dialog."""

    def __init__(self, person, exchange):
        self.person, self.exchange = person, exchange

        def finished():
            assert person.discord.violations == []
            return exchange.answer and (exchange.answer["type"] == 9 or exchange.edits)

        eventually(finished)
        # As it was drawn, whatever becomes of it later.
        self.message = copy.deepcopy(exchange.message)
        assert self.message is None or self.message["flags"] & EPHEMERAL

    @property
    def text(self):
        messages = [self.message, *self.exchange.followups]
        embeds = [e for message in messages for e in message["embeds"]]
        parts = [e.get(key, "") for e in embeds for key in ("title", "description")]
        return "\n".join([*(message["content"] for message in messages), *parts]).strip()

    @property
    def line(self):
        return self.message["embeds"][0]["footer"]["text"].replace("\n", " ")

    @property
    def buttons(self):
        return [c["label"] for c in controls_of(self.message) if "label" in c and not c.get("disabled")]

    def options(self, menu):
        return [option["label"] for option in self._select(menu)["options"]]

    def press(self, label):
        return self.person.press(self.message, label)

    def choose(self, menu, *labels):
        """Each label is a regular expression, which finds the first option that fits it."""
        select = self._select(menu)
        assert select["min_values"] <= len(labels) <= select["max_values"]
        values = [
            next(o["value"] for o in select["options"] if re.search(each, o["label"])) for each in labels
        ]
        data = {"custom_id": select["custom_id"], "component_type": 3, "values": values}
        return Reply(self.person, self.person.start(COMPONENT, data, self.message))

    def submit(self, **typed):
        dialog, answers = self.exchange.answer["data"], []
        for label in dialog["components"]:
            box = label["component"]
            value = typed.pop(box["custom_id"], box.get("value") or "")
            assert box.get("required", True) <= len(value) <= box.get("max_length", 4000)
            answers.append(
                {"type": 18, "component": {"type": 4, "custom_id": box["custom_id"], "value": value}}
            )
        assert not typed, dialog
        data = {"custom_id": dialog["custom_id"], "components": answers}
        return Reply(self.person, self.person.start(MODAL_SUBMIT, data, self.exchange.sent.get("message")))

    def _select(self, menu):
        (found,) = (c for c in controls_of(self.message) if c.get("placeholder", "").startswith(menu))
        assert not found.get("disabled")
        return found
