"""The last check: the rules, given the same command and dice, give the same events."""

from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.base.refusal import Refusal
from rollkeeper.ledger.contents import Submission, contents
from rollkeeper.ledger.entry import canonical, deal_of
from rollkeeper.ledger.report import Flaw, Flawed
from rollkeeper.rules.commands.hosting import Open
from rollkeeper.rules.commands.patches import changes
from rollkeeper.rules.commands.roster import SecretKept
from rollkeeper.rules.dice.source import ScriptedDice
from rollkeeper.rules.engine.catalogue import catalogue
from rollkeeper.rules.engine.decide import Outcome, Past, decide, unopened
from rollkeeper.rules.engine.ruleset import Encounter
from rollkeeper.rules.registry import all_rulesets
from rollkeeper.rules.state.register import SecretKind

# The summaries of the two kinds of secret that leave the game as it was.
_BYSTANDERS = [SecretKept(secret_kind=kind) for kind in (SecretKind.ROLL, SecretKind.COMBATANT)]


class Replay:
    """It stops, for good, at the first unopened body that may have changed the game."""

    def __init__(self) -> None:
        self.encounter: Encounter | None = None
        self.past = Past()
        self.stopped = False

    def add(self, entry: Json) -> Outcome | None:
        """The outcome, if the entry could be replayed."""
        if self.stopped:
            return None
        if self.encounter and "secret" in entry and "body" not in entry:
            self._pass_over(self.encounter, entry)
            return None
        try:
            outcome = self._decide(self.encounter or _unopened(entry), entry)
        except Refusal as refusal:
            raise Flawed(Flaw.RULES_BROKEN, f"The rules refuse it. {refusal.message}") from None
        except (ArithmeticError, AssertionError, LookupError, RuntimeError, TypeError, ValueError) as error:
            # An honest host would have failed in the same way, and written nothing.
            raise Flawed(Flaw.RULES_BROKEN, f"The rules cannot play it: {type(error).__name__}.") from error
        _compare(outcome, entry)
        self.past.keep(outcome)
        self.encounter = outcome.after
        return outcome

    def _pass_over(self, encounter: Encounter, entry: Json) -> None:
        for event in _BYSTANDERS:
            if entry["events"] == [event.as_json()]:
                register = event.mark(encounter.register.but(seq=entry["seq"]))
                self.encounter = Encounter(encounter.ruleset, register, encounter.game)
                return
        self.stopped = True

    def _decide(self, encounter: Encounter, entry: Json) -> Outcome:
        command = catalogue(encounter.ruleset).read_command(
            entry.get("body", entry)["command"], from_host=True
        )
        seat = next((seat for seat in encounter.register.seats if seat.name == entry["seat"]), None)
        if seat is None and entry["seat"] is not None:
            raise Flawed(Flaw.RULES_BROKEN, f"It comes from {shown(entry['seat'])}, which is no seat.")
        if len(parts := command.parts(encounter)) > 1 and parts[0] is not command:
            raise Flawed(Flaw.RULES_BROKEN, "It holds several commands in one.")
        Submission(command, seat, entropy=entry.get("entropy"), saw=entry.get("saw")).check()
        dealt = deal_of(entry)
        dice = ScriptedDice([draw["face"] for draw in dealt["draws"]] if dealt else ())
        outcome = decide(encounter, command, seat, dice, entry["time"], self.past, replaying=True)
        dice.finish()
        return outcome


def _unopened(entry: Json) -> Encounter:
    opening = entry.get("command", {}).get("open")
    named = opening.get("ruleset") if isinstance(opening, dict) else None
    for ruleset in all_rulesets():
        if ruleset.id == named:
            command = catalogue(ruleset).read_command(entry["command"], from_host=True)
            assert isinstance(command, Open)
            return unopened(ruleset, entry["encounter"], command)
    message = (
        f"Its ruleset is {shown(named)}, which is not installed here or failed to load, "
        "so its rules were not replayed. Install that system's package, or a newer Rollkeeper."
    )
    raise Flawed(Flaw.UNKNOWN_RULESET, message)


def _compare(outcome: Outcome, entry: Json) -> None:
    dealt = deal_of(entry)
    public, body = contents(outcome, dealt["card"] if dealt else "")
    expected = public | {"body": body}
    found = {key: entry[key] for key in ("round", "command", "events", "deal") if key in entry} | {
        "body": None
    }
    if "secret" in entry:
        found["secret"] = {key: value for key, value in entry["secret"].items() if key != "commitment"}
        found["body"] = {key: value for key, value in entry["body"].items() if key != "salt"}
    try:
        # As bytes, because to Python true equals 1.
        same = canonical(found) == canonical(expected)
    except TypeError:
        raise Flawed(Flaw.RULES_BROKEN, "The rules give a result that no ledger can hold.") from None
    if not same:
        change = next(changes(found, expected), None)
        detail = (
            f": {shown(change.field)} is {_quoted(change.before)}, and should be {_quoted(change.after)}"
            if change
            else ""
        )
        raise Flawed(Flaw.RULES_BROKEN, f"The rules give another result{detail}.")


def _quoted(json: str) -> str:
    """JSON escapes only some of the characters that a terminal obeys."""
    return "".join(c if c.isprintable() else f"\\u{ord(c):04x}" for c in json[:80])
