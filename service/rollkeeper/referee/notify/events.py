"""What a webhook in the standard format is sent. Every reader here is a spectator."""

from collections.abc import Iterator

from rollkeeper.base.model import Json
from rollkeeper.ledger.waits import Wait
from rollkeeper.referee.notify.sender import Failure, Message
from rollkeeper.referee.read.entry_view import EntryView
from rollkeeper.referee.read.reader import Reader
from rollkeeper.rules.commands.disputes import Disputed
from rollkeeper.rules.commands.fights import FightEnded
from rollkeeper.rules.secrecy.sight import moment
from rollkeeper.views.words.events import sentences


async def about_entry(view: EntryView, wait: Wait) -> list[Message]:
    entry = view.entry
    common = _heading(view.reader) | {"seq": entry["seq"]}
    return [_message(kind, entry["hash"], entry["time"], common | data) for kind, data in _events(view, wait)]


async def reminder(reader: Reader, deadline: int) -> list[Message]:
    data = _heading(reader) | {"seq": reader.seq} | _awaiting(reader.state().waiting_for, deadline)
    return [_message("turn.reminder", f"{reader.id} {deadline}", reader.deps.now(), data)]


def trial(now: int) -> Message:
    return _message("webhook.test", str(now), now, {})


def must_stop(failure: Failure) -> bool:
    return failure.status == 410


def _events(view: EntryView, wait: Wait) -> Iterator[tuple[str, Json]]:
    text = "\n".join(sentence.text for sentence in sentences(view.events))
    yield (
        "entry.added",
        {"kind": view.kind, "seat": view.entry["seat"], "text": text, "receipt": view.receipt},
    )
    if wait.late:
        yield "turn.lapsed", {"waitingFor": wait.late}
    for event in view.events:
        if isinstance(event, Disputed):
            yield "dispute.opened", {"entry": event.entry, "seat": event.seat, "note": event.note}
        elif isinstance(event, FightEnded):
            yield "fight.ended", {"winner": event.winner, "reason": event.reason}
    if wait.awaited:
        yield "turn.awaited", _awaiting(wait.awaited, wait.deadline)


def _heading(reader: Reader) -> Json:
    return {"encounterId": reader.id, "title": reader.title}


def _awaiting(names: tuple[str, ...], deadline: int | None) -> Json:
    return {"waitingFor": names, "deadline": None if deadline is None else moment(deadline)}


def _message(kind: str, about: str, time: int, data: Json) -> Message:
    return Message(f"{kind} {about}", {"type": kind, "timestamp": moment(time), "data": data})
