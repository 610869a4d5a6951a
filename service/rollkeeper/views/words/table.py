"""The events around a fight, in words: seats, secrets, corrections, disputes and the deck."""

from rollkeeper.ledger.answers import is_named_as_a_witness
from rollkeeper.rules.commands import corrections, disputes, hosting, roster, seats, undo
from rollkeeper.rules.engine.ruleset import Ruleset
from rollkeeper.rules.registry import find_ruleset
from rollkeeper.rules.secrecy import marks, reveals
from rollkeeper.views.words.changes import fields_changed, values_changed
from rollkeeper.views.words.sentence import Sentence, because, describe, listed, named, quoted, rule_of, words


def rules_in_words(ruleset: Ruleset) -> str:
    return f"{ruleset.title}, version {ruleset.version}"


@describe.register
def _(e: hosting.Opened) -> Sentence:
    return Sentence(f"The encounter {quoted(e.title)} opens under {rules_in_words(find_ruleset(e.ruleset))}.")


@describe.register
def _(e: hosting.DeckCut) -> Sentence:
    return Sentence(f"{named(e.seat)} cuts the deck.", routine=is_named_as_a_witness(e.seat))


@describe.register
def _(e: hosting.Resealed) -> Sentence:
    if e.reseal_cause is hosting.ResealCause.RESTORED:
        return Sentence(
            "The host restored this encounter from a backup, and replaced the dice still to come.",
            "Whatever was played after that backup is gone. Compare your receipts with this log.",
        )
    return Sentence(
        "The host's storage restarted, so the host replaced the dice still to come.",
        "Nothing should be missing. To be sure, compare your receipts with this log.",
    )


@rule_of.register
def _(e: hosting.Resealed) -> str:
    return (
        "Dice are dealt from cards that the host seals in advance. A restart or a restored backup can lose "
        "the latest entries, whose cards someone has seen, so the host seals new ones. A host could also do "
        "this to be rid of a roll, and the cause given is only its word. Check the last receipt that you got "
        "before this entry: if the ledger lacks it, play was lost or changed."
    )


@describe.register
def _(e: marks.TypedIn) -> Sentence:
    what = ", ".join("a modifier" if field == "modifiers" else words(field) for field in e.typed)
    return Sentence(f"Typed in by {named(e.seat)}: {what}.")


@rule_of.register
def _(e: marks.TypedIn) -> str:
    return (
        "What is typed into a command comes from no sheet, so everyone is told of it, even where the working "
        "is hidden. The fairness report counts the GM's."
    )


@describe.register
def _(e: hosting.KeyRotated) -> Sentence:
    return Sentence("The host hands the ledger on to a new signing key.")


@describe.register
def _(e: seats.SeatAdded) -> Sentence:
    if is_named_as_a_witness(e.seat) and not (e.gm or e.combatants):
        return Sentence(f"{named(e.seat)} takes a seat, and plays nobody.")
    role = "as a GM" if e.gm else f"to play {listed(e.combatants)}" if e.combatants else "as a player"
    return Sentence(f"{named(e.seat)} is seated {role}.")


@describe.register
def _(e: seats.SeatAssigned) -> Sentence:
    return Sentence(f"{named(e.seat)} now plays {listed(e.combatants) or 'nobody'}.")


@describe.register
def _(e: seats.SeatRevoked) -> Sentence:
    unanswered = " It answers for no later roll." * is_named_as_a_witness(e.seat)
    return Sentence(f"{named(e.seat)}'s seat is revoked.{unanswered}")


@describe.register
def _(e: seats.SeatReissued) -> Sentence:
    return Sentence(f"{named(e.seat)}'s seat gets a new token.")


@describe.register
def _(e: roster.SecretKept) -> Sentence:
    what = {"sheet": "A hidden sheet", "combatant": "A hidden combatant", "roll": "A secret roll or note"}[
        e.secret_kind
    ]
    return Sentence(f"{what} is committed to the ledger.")


@describe.register
def _(e: roster.LayInWait) -> Sentence:
    return Sentence(f"{named(e.name)} lies in wait.")


@describe.register
def _(e: reveals.Appeared) -> Sentence:
    return Sentence(f"{named(e.name)} appears, as committed in entry {e.entry}.")


@describe.register
def _(e: reveals.Revealed) -> Sentence:
    return Sentence(f"The GM reveals the secret of entry {e.entry}.")


@describe.register
def _(e: corrections.Overridden) -> Sentence:
    what = f"The GM corrects entry {e.corrects}" if e.corrects else "The GM steps in"
    return Sentence(f"{what}{because(e.reason)}")


@describe.register
def _(e: corrections.Corrected) -> Sentence:
    return Sentence(
        f"The GM changes {named(e.name)}: {fields_changed(e.changes)}.", values_changed(e.changes)
    )


@describe.register
def _(e: corrections.OptionsChanged) -> Sentence:
    return Sentence(f"The GM changes the options: {fields_changed(e.changes)}.", values_changed(e.changes))


@describe.register
def _(e: corrections.TurnMoved) -> Sentence:
    return Sentence(f"The GM makes it round {e.round}{'' if e.acted is None else ', and moves the turn'}.")


@describe.register
def _(e: undo.Undone) -> Sentence:
    return Sentence(f"The GM undoes entry {e.entry}{because(e.reason)}")


@describe.register
def _(e: undo.RolledAgain) -> Sentence:
    return Sentence(f"These dice replace the undone roll in entry {e.entry}.")


@describe.register
def _(e: disputes.Disputed) -> Sentence:
    behalf = f", for {named(e.on_behalf_of)}," if e.on_behalf_of else ""
    return Sentence(f"{named(e.seat)}{behalf} disputes entry {e.entry}.", f"Note: {quoted(e.note)}.")


@describe.register
def _(e: disputes.Ruled) -> Sentence:
    verdict = "upholds" if e.upheld else "rejects"
    hidden = ", and does not reveal the hidden roll" if e.stays_hidden else ""
    # Versions 1 and 2 do not record which it is.
    caveat = " If that entry is sealed, the GM has not revealed it." if e.stays_hidden is None else ""
    return Sentence(
        f"The GM {verdict} the dispute over entry {e.entry}{hidden}.", f"Note: {quoted(e.note)}.{caveat}"
    )


@describe.register
def _(e: seats.SeatRenamed) -> Sentence:
    return Sentence(f"The seat {named(e.seat)} is now called {named(e.new_name)}.")
