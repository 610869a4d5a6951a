"""The service without HTTP: the one write path, and every way to read or follow an encounter.

These names are all that the API may use: `Referee`, what it takes, and what it returns.
"""

from rollkeeper.referee.access import Caller
from rollkeeper.referee.campaigns.library import Stocked, Upload
from rollkeeper.referee.campaigns.members import Member, NewCampaign
from rollkeeper.referee.facade import Referee
from rollkeeper.referee.notify.managing import WebhookList
from rollkeeper.referee.pace import Pace, visitors_pace
from rollkeeper.referee.read.custody import Custody
from rollkeeper.referee.read.entry_view import EntryView
from rollkeeper.referee.read.posting import entries_between, post_of
from rollkeeper.referee.read.questions import ReviewParams, SheetParams
from rollkeeper.referee.read.rates import SLOW_QUESTION
from rollkeeper.referee.read.reader import Reader
from rollkeeper.referee.read.scans import Explanation
from rollkeeper.referee.read.wording import explanation_text, rules_applied
from rollkeeper.referee.requests import CommandParams, CreationParams, RawCommand, unquoted
from rollkeeper.referee.settings import Settings
from rollkeeper.referee.witness.messages import Acknowledgement, Update
from rollkeeper.referee.witness.testimony import Testimony
from rollkeeper.referee.write.reply import Reply
from rollkeeper.store.library import LibraryItem
from rollkeeper.store.webhooks import Webhook, WebhookFormat

__all__ = [
    "SLOW_QUESTION",
    "Acknowledgement",
    "Caller",
    "CommandParams",
    "CreationParams",
    "Custody",
    "EntryView",
    "Explanation",
    "LibraryItem",
    "Member",
    "NewCampaign",
    "Pace",
    "RawCommand",
    "Reader",
    "Referee",
    "Reply",
    "ReviewParams",
    "Settings",
    "SheetParams",
    "Stocked",
    "Testimony",
    "Update",
    "Upload",
    "Webhook",
    "WebhookFormat",
    "WebhookList",
    "entries_between",
    "explanation_text",
    "post_of",
    "rules_applied",
    "unquoted",
    "visitors_pace",
]
