"""What Discord's API asks of whoever posts to a webhook, and what its answers mean."""

import re
from importlib.metadata import version

import httpx
from pydantic import BaseModel, Field, ValidationError

from rollkeeper.referee.notify.posting import Reply

# Discord may block a request whose agent has any other form.
USER_AGENT = f"DiscordBot (rollkeeper, {version('rollkeeper')})"
PATH = re.compile(r"/api(?:/v\d+)?(?P<webhook>/webhooks/\d+/[\w-]+)/?")

_INVALID_FORM = 50035
# An empty message, automatic moderation, and the filter of harmful links.
_BLOCKED = (50006, 200000, 240000)
# The fields that differ from one post to the next.
_MESSAGE_FIELDS = {"content", "allowed_mentions"}
_ADD_AGAIN = "Add the address again, ending in ?thread_id= and the id of {}. The posts that wait go there."
_NO_SUCH_THREAD = f"Discord knows no such thread. {_ADD_AGAIN.format('one in that channel')}"
_ADVICE = {
    10003: _NO_SUCH_THREAD,
    160005: "The thread is locked. Unlock it, and send a test.",
    220001: f"That is a forum channel. {_ADD_AGAIN.format('one of its posts')}",
}


class Rejection(BaseModel):
    """The body of a 400."""

    code: int = Field(0, ge=0, lt=10**7)
    # By the field at fault.
    errors: dict[str, object] = {}

    @classmethod
    def read(cls, body: bytes) -> "Rejection":
        try:
            return cls.model_validate_json(body)
        except ValidationError:
            return cls()

    @property
    def is_of_the_text(self) -> bool:
        """One that is not known to be may be of the address, and so of every post."""
        in_the_message = bool(self.errors) and self.errors.keys() <= _MESSAGE_FIELDS
        return self.code in _BLOCKED or (self.code == _INVALID_FORM and in_the_message)

    @property
    def advice(self) -> str:
        if self.is_of_the_text:
            return "Discord blocked the text of a post. Check the filters of your Discord server."
        if "thread_id" in self.errors:
            return _NO_SUCH_THREAD
        code = f", with its error code {self.code}" if self.code else ""
        return _ADVICE.get(self.code, f"Discord refused the post{code}. Check the address, and send a test.")


def endpoint(url: httpx.URL) -> httpx.URL:
    """Where to post, for an address as it was given.

    A copied address has no version, which means version 6, whose `Retry-After` is in milliseconds. And unless
    it is asked to wait, Discord reports no error for a message that it fails to save.
    """
    if found := PATH.fullmatch(url.path):
        url = url.copy_with(path=f"/api/v10{found['webhook']}")
    return url.copy_set_param("wait", "true")


def is_same_webhook(one: httpx.URL, other: httpx.URL) -> bool:
    """Whichever threads they name."""
    return endpoint(one).copy_with(query=None) == endpoint(other).copy_with(query=None)


def pause_in(reply: Reply) -> str:
    """The seconds for which its rate limit now allows no post, as a header has them."""
    if reply.status == 429:
        return reply.headers.get("retry-after", "")
    spent = reply.headers.get("x-ratelimit-remaining") == "0"
    return reply.headers.get("x-ratelimit-reset-after", "") if spent else ""
