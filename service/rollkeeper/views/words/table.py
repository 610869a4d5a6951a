"""The events around a fight, in words: seats, secrets, corrections, disputes and the deck."""

from rollkeeper.rules.commands import corrections, disputes, hosting, roster, seats, undo
from rollkeeper.rules.secrecy import reveals
from rollkeeper.views.words.changes import fields_changed, values_changed
from rollkeeper.views.words.sentence import Sentence, because, describe, listed, named, quoted


@describe.register
def _(e: hosting.Opened) -> Sentence:
    return Sentence(f"The encounter {quoted(e.title)} opens under {e.ruleset}.")


@describe.register
def _(e: hosting.DeckCut) -> Sentence:
    return Sentence(f"{named(e.seat)} cuts the deck.")


@describe.register
def _(e: hosting.Resealed) -> Sentence:
    restored = e.reseal_cause is hosting.ResealCause.RESTORED
    why = "the encounter was restored from a backup" if restored else "its store restarted or failed over"
    return Sentence(f"The host seals new cards, because {why}.")


@describe.register
def _(e: hosting.KeyRotated) -> Sentence:
    return Sentence("The host hands the ledger on to a new signing key.")


@describe.register
def _(e: seats.SeatAdded) -> Sentence:
    role = "as a GM" if e.gm else f"to play {listed(e.combatants)}" if e.combatants else "as a player"
    return Sentence(f"{named(e.seat)} is seated {role}.")


@describe.register
def _(e: seats.SeatAssigned) -> Sentence:
    return Sentence(f"{named(e.seat)} now plays {listed(e.combatants) or 'nobody'}.")


@describe.register
def _(e: seats.SeatRevoked) -> Sentence:
    return Sentence(f"{named(e.seat)}'s seat is revoked.")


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
    return Sentence(f"The GM {verdict} the dispute over entry {e.entry}.", f"Note: {quoted(e.note)}.")


@describe.register
def _(e: seats.SeatRenamed) -> Sentence:
    return Sentence(f"The seat {named(e.seat)} is now called {named(e.new_name)}.")
