"""An explanation, in words."""

from rollkeeper.ledger.report import Verdict
from rollkeeper.referee.read.entry_view import EntryView
from rollkeeper.referee.read.scans import Explanation
from rollkeeper.rules.lines import write_line
from rollkeeper.rules.secrecy.sight import moment
from rollkeeper.views.words.audit import grade_text
from rollkeeper.views.words.events import rule_behind, sentences
from rollkeeper.views.words.sentence import named, quoted


def rules_applied(found: Explanation) -> list[str]:
    events = EntryView(found.reader, found.entry).events if found.entry else []
    return list(dict.fromkeys(filter(None, map(rule_behind, events))))


def explanation_text(found: Explanation) -> str:
    if found.entry is None:
        return found.problem.message if found.problem else ""
    view = EntryView(found.reader, found.entry)
    lines = [_who_and_when(view), *(sentence.text for sentence in sentences(view.events))]
    if view.draws:
        dice = ", ".join(f"d{draw['sides']} {draw['face']}" for draw in view.draws)
        lines.append(f"Card {found.entry['card']} dealt: {dice}.")
    lines += [f"Rule: {rule}" for rule in rules_applied(found)]
    if found.grade:
        lines.append(grade_text(found.grade, found.cut_by))
    lines.append(_checked(found, view))
    for entry in found.later:
        about = (e for e in EntryView(found.reader, entry).events if e.refers_to() == found.entry["seq"])
        lines += [f"Later, in entry {entry['seq']}: {sentence.text}" for sentence in sentences(about)]
    return "\n".join(lines)


def _who_and_when(view: EntryView) -> str:
    entry, command = view.entry, view.command
    who = f"the seat {named(entry['seat'])}" if entry["seat"] else "the host"
    through = ", through a client key," if "client" in entry else ""
    what = quoted(write_line(command)) if command else f"a sealed {view.kind} command"
    return (
        f"Entry {entry['seq']}: {who}{through} sent {what} on "
        f"{moment(entry['time']):%Y-%m-%d at %H:%M:%S} UTC."
    )


def _checked(found: Explanation, view: EntryView) -> str:
    if found.problem:
        return f"Checked again now, the ledger fails at entry {found.problem.seq}. {found.problem.message}"
    held = (
        "the chain, the signatures, the card and the dice" if view.draws else "the chain and the signatures"
    )
    checked = f"Checked by the server within the last day, and this entry is unchanged: {held} hold"
    if found.verdict is Verdict.VERIFIED:
        return f"{checked}, and replaying the rules gives this result."
    return f"{checked}. The rest is pending until the GM reveals a secret."
