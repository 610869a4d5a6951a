"""Roll tables. The command holds every row, so its entry shows that they were fixed before the dice."""

from collections.abc import Mapping
from functools import cache
from itertools import accumulate
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from rollkeeper.base import limits
from rollkeeper.base.model import NOT_BOOL, Label, Model, Note, Positive, Text, ThingName
from rollkeeper.base.names import fold, unique
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.rules.commands.roster import keep_secret
from rollkeeper.rules.dice.notation import Notation, Roll, parse
from rollkeeper.rules.engine.command import Command
from rollkeeper.rules.engine.event import Exposure
from rollkeeper.rules.engine.play import Play
from rollkeeper.rules.party.things import Thing
from rollkeeper.rules.state.register import Find, Register, RegisterEvent, SecretKind

MOST_ROWS = 1_000
# In one command: its tables and their size, how deep they are followed, and the rows that come up.
MOST_TABLES = 50
MOST_CHARACTERS = 250_000
DEEPEST = 5
MOST_RESULTS = 500
FINDS_KEPT = 20

_Total = Annotated[int, Field(ge=-limits.SIDES, le=limits.SIDES), NOT_BOOL]


def _notation(text: str) -> Notation:
    try:
        notation = parse(text)
    except Refusal as refusal:
        raise ValueError(f"cannot be rolled. {refusal.message}") from None
    if notation.label:
        raise ValueError(f'ends in "{notation.label}", which is no part of a roll')
    return notation


def _rollable(text: str) -> str:
    _notation(text)
    return text


def _countable(text: str) -> str:
    if not 1 <= _notation(text).highest <= limits.STACK:
        raise ValueError(f"should come to between 1 and {limits.STACK:,}")
    return text


class TableRow(Model):
    """One row of a roll table. It has a range or a weight."""

    lowest: _Total | None = Field(None, alias="from")
    """The lowest total for which it comes up."""
    highest: _Total | None = Field(None, alias="to")
    """The highest, if it has more than one. Rows whose ranges overlap come up together."""
    weight: Positive | None = None
    """Its share of the chances, in a table with no ranges. Without this, 1."""
    result: Note | None = None
    """What it says."""
    thing: ThingName | None = None
    """What is found."""
    table: ThingName | None = None
    """Another table to roll on."""
    count: Annotated[Label, AfterValidator(_countable)] | None = None
    """How many of the thing, or how many rolls on that table: a number, or dice such as `14+7dc`."""

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if not (self.result or self.thing or self.table):
            raise ValueError("needs a result, a thing or a table")
        if self.thing and self.table:
            raise ValueError("names both a thing and a table. Give each a row, with the same range")
        if self.count and not (self.thing or self.table):
            raise ValueError("has a count, but no thing or table")
        if self.highest is not None and (self.lowest is None or self.lowest > self.highest):
            raise ValueError("needs a range that runs from low to high")
        if self.lowest is not None and self.weight:
            raise ValueError("has both a range and a weight. Keep one")
        return self


class RollTable(Model):
    """A table to roll on."""

    name: ThingName
    """What it is called."""
    dice: Annotated[Label, AfterValidator(_rollable)] | None = None
    """What is rolled against its ranges. Without this, one die that reaches its last row."""
    rows: Annotated[tuple[TableRow, ...], Field(min_length=1, max_length=MOST_ROWS)]
    """Its rows."""

    @model_validator(mode="after")
    def _can_be_rolled(self) -> Self:
        ranged = {row.lowest is not None for row in self.rows}
        if len(ranged) > 1:
            raise ValueError("has a range on some rows and not on others")
        if self.dice and ranged == {False}:
            raise ValueError("has dice, so each row needs a range")
        lowest, highest = min(low for low, _ in self.ranges), max(high for _, high in self.ranges)
        if not self.dice and lowest != 1:
            raise ValueError(f"begins at {lowest}, so it needs its dice, such as 2d20")
        notation = _notation(self.dice or f"1d{highest}")
        for number, (low, high) in enumerate(self.ranges, 1):
            if high < notation.lowest or low > notation.highest:
                raise ValueError(f"rolls {notation.canonical}, which never reaches row {number}")
        return self

    @property
    def ranges(self) -> list[tuple[int, int]]:
        ends = accumulate(row.weight or 1 for row in self.rows)
        return [
            (end - (row.weight or 1) + 1, end)
            if row.lowest is None
            else (row.lowest, row.lowest if row.highest is None else row.highest)
            for row, end in zip(self.rows, ends, strict=True)
        ]

    @property
    def notation(self) -> Notation:
        return parse(self.dice or f"1d{max(high for _, high in self.ranges)}")


class RollOn(Command):
    """Roll on a table. Its rows land in the same entry as the dice, so they cannot be chosen after."""

    key = "rollOn"
    needs = "library"
    undoable = False
    reveals_no_sheet = True

    table: ThingName
    """The table, by its name."""
    tables: Annotated[tuple[RollTable, ...], Field(max_length=MOST_TABLES), AfterValidator(unique)] = ()
    """That table, and those that its rows name. A campaign's library fills these in."""
    secret: bool = False
    """For the GM's eyes only, rows and all, until it is revealed."""


class TableRolled(RegisterEvent):
    """Dice were rolled on a table, whose rows are in the command."""

    exposure = Exposure.WITH_COMMAND
    needs = "library"
    type: Literal["tableRolled"] = "tableRolled"
    table: Text
    """Which table."""
    row_count: int
    """How many rows it has."""
    roll: Roll
    """The dice and their total."""
    rows: tuple[int, ...]
    """The rows that came up, counted from 1."""
    results: tuple[Text, ...]
    """What they say."""
    found: tuple[Thing, ...]
    """What they find."""
    count_rolls: tuple[Roll, ...]
    """The dice for their counts."""

    def mark(self, register: Register) -> Register:
        finds = {fold(find.name): find for find in register.finds}
        for thing in self.found:
            earlier = finds.pop(fold(thing.name), None)
            count = min(limits.STACK, thing.count + (earlier.count if earlier else 0))
            finds[fold(thing.name)] = Find(name=thing.name, count=count)
        return register.but(finds=tuple(finds.values())[-FINDS_KEPT:])


def roll_on(play: Play[Any], command: RollOn) -> None:
    tables = {fold(table.name): table for table in command.tables}
    for name in (command.table, *(row.table for table in command.tables for row in table.rows)):
        if name and fold(name) not in tables:
            message = (
                f'No table is called "{name}". Add it to the campaign\'s library, or give it in `tables`.'
            )
            raise Refusal(Code.UNKNOWN_NAME, message, "table")
    _require_bounded(command, tables)
    if command.secret:
        keep_secret(play, SecretKind.ROLL)
    _roll(play, tables[fold(command.table)], tables, depth=1)


def _require_bounded(command: RollOn, tables: Mapping[str, RollTable]) -> None:
    @cache
    def most(name: str, depth: int) -> int:
        """The rows that one roll could bring up. Every twenty dice count as one."""
        table, edges = tables[name], []
        for row, (low, high) in zip(table.rows, table.ranges, strict=True):
            count = parse(row.count or "1")
            further = most(fold(row.table), depth + 1) if row.table and depth < DEEPEST else 0
            results = 1 + count.most_dice // 20 + count.highest * further
            edges += [(low, results), (high + 1, -results)]
        return table.notation.most_dice // 20 + max(accumulate(change for _, change in sorted(edges)))

    size = len(command.model_dump_json(exclude_defaults=True))
    if size > MOST_CHARACTERS or most(fold(command.table), 1) > MOST_RESULTS:
        message = (
            f"A roll is limited to {MOST_CHARACTERS:,} characters of tables and {MOST_RESULTS} results, "
            "and this could pass that. Roll on one of the tables that it names."
        )
        raise Refusal(Code.LIMIT_EXCEEDED, message, "table")


def _roll(play: Play[Any], table: RollTable, tables: Mapping[str, RollTable], depth: int) -> None:
    roll = table.notation.roll(play.dice(None))
    places = [n for n, (low, high) in enumerate(table.ranges, 1) if low <= roll.total <= high]
    rows = [table.rows[place - 1] for place in places]
    counts = [(row, parse(row.count or "1").roll(play.dice(None))) for row in rows]
    play.record(
        TableRolled(
            table=table.name,
            row_count=len(table.rows),
            roll=roll,
            rows=tuple(places),
            results=tuple(said for row in rows if (said := row.result or row.table)),
            found=tuple(
                Thing(name=row.thing, count=n.total) for row, n in counts if row.thing and n.total > 0
            ),
            count_rolls=tuple(count for _, count in counts if count.pools),
        )
    )
    for row, count in counts:
        if row.table and depth < DEEPEST:
            for _ in range(count.total):
                _roll(play, tables[fold(row.table)], tables, depth + 1)
