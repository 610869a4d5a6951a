"""What the checks found, in words that claim no more than the ledger proves."""

from collections.abc import Iterator, Sequence

from rollkeeper.ledger.fairness import Fairness, Luck
from rollkeeper.ledger.report import Grade, Report, WitnessSeen
from rollkeeper.rules.engine.bends import Bend
from rollkeeper.views.words.sentence import listed, quoted

GRADE_NAMES = {
    Grade.WITNESSED: "witnessed",
    Grade.WITNESSED_SEALED: "witnessed, but still sealed",
    Grade.CUT_BY_SENDER: "cut by the sender",
    Grade.CUT_BY_TABLE: "cut by the table",
    Grade.UNCUT: "uncut",
}

GRADE_MEANINGS = {
    Grade.WITNESSED: (
        "If the witness is independent of the host, nobody could foresee or choose these dice. Only the "
        "witness's own page shows whether the host has since held a roll back."
    ),
    Grade.WITNESSED_SEALED: (
        "A witness answered before these dice, for a command that is still hidden. The host could have "
        "chosen them by changing that command after the answer, but the reveal would show it."
    ),
    Grade.CUT_BY_SENDER: (
        "If that player confirms the entropy as theirs, and is independent of the host, nobody could foresee "
        "or choose these dice. The host saw them first, and could have withheld them."
    ),
    Grade.CUT_BY_TABLE: (
        "The host could foresee these dice. If a player who cut is independent of the host, it could steer "
        "them only by spending cards or reordering actions, in plain sight."
    ),
    Grade.UNCUT: "The host could have chosen these dice. Without the host's help, nobody else could.",
}

BEND_NAMES = {
    Bend.CIRCUMSTANCE: "typed a circumstance, such as a difficulty, a distance or cover",
    Bend.HIDDEN_SHEET: "changed a combatant whose sheet is hidden",
    Bend.COMBATANT: "harmed, healed or changed a combatant",
    Bend.EFFECT: "added or ended an effect",
    Bend.RULES: "changed the rules in mid-fight",
    Bend.ORDER: "changed the order or the turn",
    Bend.SKIP: "skipped a turn, or marked someone away or back",
    Bend.CLOCK: "stopped, started or extended the clock",
    Bend.ACTED_FOR_A_PLAYER: "acted for a player's character",
    Bend.REINFORCEMENT: "brought someone in during a fight",
    Bend.REMOVAL: "took someone out of a fight",
    Bend.SUPPLIES: "gave or took things or points in mid-fight",
    Bend.ENDING: "ended a fight",
    Bend.FREE_ROLL: "rolled outside the rules in mid-fight",
    Bend.UNDO: "undid play",
    Bend.ROLLED_AGAIN: "rolled again after an undo",
    Bend.SEATING: "changed who plays whom in mid-fight",
    Bend.SEAT_TAKEN: "revoked or reissued a seat",
    Bend.WITNESS_REMOVED: "removed the witness",
    Bend.UNREVEALED_ROLL: "made a secret roll that is not yet revealed",
    Bend.UNREVEALED_RULING: "ruled on a hidden roll without revealing it",
    Bend.OTHER: "used another of the GM's powers",
}


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def grade_text(grade: Grade, seats: Sequence[str]) -> str:
    by = f" ({listed(seats)})" if seats else ""
    return f"The dice are {GRADE_NAMES[grade]}{by}. {GRADE_MEANINGS[grade]}"


def _verdict_lines(report: Report) -> Iterator[str]:
    entries = counted(report.entries, "entry", "entries")
    if report.lacks_only_rules:
        yield f"INCOMPLETE: the chain, the signatures and every die on show hold for all {entries}."
        yield f"{report.problems[0].code}: {report.problems[0].message}"
    elif report.problems:
        yield "FAILED"
        for problem in report.problems:
            where = "" if problem.seq is None else f"Entry {problem.seq}, "
            yield f"{where}{problem.code}: {problem.message}"
        yield f"{entries} passed."
    elif report.unopened:
        yield f"PENDING: the chain, the signatures and every die on show hold for all {entries}."
        yield f"The rules were replayed to entry {report.replayed}."
        waiting = counted(len(report.unopened), "entry stays", "entries stay")
        yield (
            f"{waiting} sealed until the GM reveals a secret, first entry {report.unopened[0]}. "
            "Verify again then."
        )
    else:
        yield (
            f"VERIFIED: the chain, the signatures, the cards, the dice and the rules hold for all {entries}."
        )


def report_lines(report: Report, pinned: bool) -> Iterator[str]:
    """The verdict first."""
    yield from _verdict_lines(report)
    if report.title is not None:
        yield f"{quoted(report.title)}, encounter {report.encounter}, under {report.ruleset}."
    elif not report.lacks_only_rules:
        return
    yield f"Signed by {', then '.join(report.keys)}."
    if not pinned:
        yield "Anyone can sign a ledger with a key of their own: give the host's as --key to be sure of it."
    if report.receipts:
        yield f"{counted(report.receipts, 'receipt is', 'receipts are')} in this history."
    yield from map(_witness_line, report.witnesses)
    if report.ok:
        for grade, count in report.grades.items():
            if count:
                yield f"{counted(count, 'roll')} {GRADE_NAMES[grade]}. {GRADE_MEANINGS[grade]}"
        if report.cut_by:
            yield f"Seats that cut: {listed(report.cut_by)}. The ledger cannot show who held them."


def _witness_line(witness: WitnessSeen) -> str:
    removed = f" The GM removed it in entry {witness.removed_at}." if witness.removed_at else ""
    unsound = "" if witness.sound else " Not every roll was answered, or not every answer was used."
    return (
        f"A witness with the key {witness.key} came in entry {witness.since}, and answered "
        f"{counted(witness.rolls, 'roll')}.{unsound}{removed} Check that key with whoever runs it."
    )


def fairness_text(report: Fairness) -> str:
    rolled = sum(die.count for die in report.dice)
    averages = "; ".join(
        f"{counted(d.count, f'd{d.sides}')} averaged {d.mean:.1f}, against an expected {d.expected_mean:g}"
        for d in report.dice
    )
    parts = [f"{averages}.", _luck_text(report)] if rolled else ["No dice have been rolled."]
    if report.secret_rolls:
        parts.append(f"Not counted: {counted(report.secret_rolls, 'secret roll')}.")
    parts.append(
        f"The GM undid {counted(report.undone_rolls, 'of these rolls', 'of these rolls')}. "
        f"In the whole encounter: {counted(report.undone_entries, 'entry', 'entries')} undone, "
        f"{counted(report.overrides, 'override')} by the GM, {counted(report.reseals, 'reseal')} by the host."
    )
    return " ".join((*parts, *_bending_text(report), *_reseal_text(report)))


def _bending_text(report: Fairness) -> Iterator[str]:
    yield f"The GM typed modifiers into {counted(report.gm_modifiers, 'command')}."
    if report.unseen_gm_entries:
        yield (
            f"This report could not look into {report.unseen_gm_entries:,} of the GM's entries, which are "
            "sealed and may hold more."
        )
    if report.bends:
        done = "; ".join(f"{BEND_NAMES[bend.kind]} ({bend.count:,})" for bend in report.bends)
        yield f"The GM also {done}. Each may be fair play, and each can bend a fight with fair dice."
    if rulings := report.unrevealed_rulings:
        where = f"{'entry' if len(rulings) == 1 else 'entries'} {', '.join(map(str, rulings))}"
        yield f"Players cannot check the ruling in {where}, because the GM has not revealed the roll."


def _reseal_text(report: Fairness) -> Iterator[str]:
    if restarts := report.reseals - report.restores:
        yield (
            f"The host says that its storage restarted {counted(restarts, 'time')}, "
            "which should lose nothing."
        )
    if report.restores:
        yield (
            f"The host restored a backup {counted(report.restores, 'time')}. Whatever was played after "
            "the backup was made is gone, and could be rolled again."
        )
    if report.reseals:
        yield (
            "A reseal replaces the dice still to come. Compare your receipts with the ledger: "
            "one that it lacks proves that play was lost or changed."
        )


def _luck_text(report: Fairness) -> str:
    if report.chance is None:
        return "That is too few dice to say anything about them."
    if report.luck is Luck.ORDINARY:
        share = round(report.chance * 100)
        return f"This is ordinary luck: fair dice stray at least this far in about {share} of 100 encounters."
    if report.luck is Luck.UNUSUAL:
        return (
            "This is unusual luck: fair dice stray this far about once "
            f"in {round(1 / report.chance, -2):,.0f} "
            "encounters. Among many players and many fights it happens to someone, "
            "and it is no proof of anything."
        )
    return (
        "This is very unusual: fair dice stray this far less than once in 10,000 encounters. "
        "Counts cannot show why. Verify the ledger, look at the grades of the rolls, "
        "and cut with every command."
    )
